//! What the search and the random walks note as they go.

use alloc::vec::Vec;

use super::model::{Model, Problem, Progress};
use super::store::Route;
use super::{Coverage, Explorable, Watcher};
use crate::__private::Charted;

pub struct Discoveries {
    pub coverage: Coverage,
    /// Each with the first route on which it came up.
    pub problems: Vec<(Problem, Route)>,
    /// Routes whose last step fired some rule for the first time.
    pub first_firings: Vec<Route>,
}

/// What came of a step.
pub struct Taken {
    pub progress: Progress,
    pub has_inner_moved: bool,
    pub dt: f64,
}

impl Discoveries {
    pub fn new<M: Explorable<Cx> + Clone, Cx: Clone>(model: &Model<M, Cx>) -> Self {
        let mut coverage = Coverage::new(M::DESCRIPTION);
        coverage.note_active(M::State::CHART, &model.start.0);
        let mut problems = Vec::new();
        model.check_start(&mut |problem| problems.push((problem, Route::new())));
        Self { coverage, problems, first_firings: Vec::new() }
    }

    /// Takes one step, which is the last of `route`.
    #[inline]
    pub fn perform<M: Explorable<Cx> + Clone, Cx: Clone>(
        &mut self,
        model: &Model<M, Cx>,
        action: usize,
        pair: &mut (M, Cx),
        route: impl Fn() -> Route,
    ) -> Taken {
        let fired_before = self.coverage.distinct();
        let watcher = &mut Watcher::counting(&mut self.coverage);
        let progress = model.perform(action, pair, watcher, &mut |problem| {
            if !self.problems.iter().any(|(known, _)| known.is_like(&problem)) {
                self.problems.push((problem, route()));
            }
        });
        let taken = Taken { progress, has_inner_moved: watcher.has_inner_moved, dt: watcher.dt };
        if self.coverage.distinct() > fired_before {
            self.first_firings.push(route());
        }
        taken
    }
}
