//! Something that is wrong with a machine, and the steps that lead there.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::fmt::{self, Debug, Display, Formatter};

use super::liveness::Goal;
use super::model::{Model, Problem};
use super::{Explorable, story};
use crate::{FaultKind, Inspect};

/// A longer story is displayed without its middle.
const MOST_STEPS_SHOWN: usize = 60;

/// Something that the explorer has found. It displays as a story: each step, its rules, and the states after it.
pub struct Finding<M: Inspect> {
    kind: FindingKind,
    message: String,
    /// The states before the first step.
    start: String,
    path: Vec<Step<M>>,
    pub(super) is_shortest: bool,
}

/// What a [`Finding`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum FindingKind {
    /// An `invariant` is false.
    Invariant,
    /// A condition of [`Explorer::always`](super::Explorer::always) is false.
    Condition,
    /// The machine has a [fault](crate::Fault) of another kind.
    Fault,
    /// Its code has failed, and no `on error` rule took the error.
    Error,
    /// Its code has panicked.
    Panic,
    /// It can never come to rest in other states again, though it has not finished.
    DeadEnd,
    /// It can never get to a state of [`Explorer::can_always_reach`](super::Explorer::can_always_reach) again.
    CannotReach,
}

/// One step of a path. It displays as its name, and a wait with its length.
pub struct Step<M: Inspect> {
    pub(super) action: usize,
    pub(super) name: String,
    pub(super) time: Option<M::Time>,
    pub(super) is_wait: bool,
    pub(super) leaves: Vec<M::State>,
    pub(super) states: String,
    pub(super) rules: Vec<String>,
}

impl<M: Inspect> Finding<M> {
    /// What it is.
    #[must_use]
    pub const fn kind(&self) -> FindingKind {
        self.kind
    }

    /// What is wrong, without the story.
    #[must_use]
    pub fn message(&self) -> &str {
        &self.message
    }

    /// The steps that lead there. No path is shorter, unless a random walk has found this one.
    #[must_use]
    pub fn path(&self) -> &[Step<M>] {
        &self.path
    }

    pub(super) const fn is_violation(&self) -> bool {
        !matches!(self.kind, FindingKind::DeadEnd | FindingKind::CannotReach)
    }

    pub(super) fn of_problem<Cx: Clone>(
        model: &Model<M, Cx>,
        problem: &Problem,
        route: &[usize],
    ) -> Self
    where
        M: Explorable<Cx> + Clone,
    {
        let (kind, message) = match problem {
            Problem::Fault(kind @ FaultKind::Invariant(_)) => {
                (FindingKind::Invariant, kind.to_string())
            }
            Problem::Fault(kind) => (FindingKind::Fault, format!("a fault: {kind}")),
            Problem::UnheardFault => {
                (FindingKind::Fault, "a fault in a call that was not given the watcher".to_string())
            }
            Problem::Error(_, text) => (FindingKind::Error, text.clone()),
            Problem::Panic(panic) if panic.place.is_empty() => {
                (FindingKind::Panic, format!("a panic: {}", panic.text))
            }
            Problem::Panic(panic) => {
                (FindingKind::Panic, format!("a panic: {} ({})", panic.text, panic.place))
            }
            Problem::Condition(place) => (
                FindingKind::Condition,
                format!("the condition \"{}\" is broken", model.conditions[*place].0),
            ),
        };
        Self::new(model, kind, message, route)
    }

    pub(super) fn of_loss<Cx: Clone>(
        model: &Model<M, Cx>,
        goal: Goal<M::State>,
        route: &[usize],
    ) -> Self
    where
        M: Explorable<Cx> + Clone,
    {
        let (kind, message) = match goal {
            Goal::Moving => (
                FindingKind::DeadEnd,
                "a dead end: no steps lead to another state any more".to_string(),
            ),
            Goal::State(state) => {
                (FindingKind::CannotReach, format!("no steps lead to `{state}` any more"))
            }
        };
        Self::new(model, kind, message, route)
    }

    fn new<Cx: Clone>(
        model: &Model<M, Cx>,
        kind: FindingKind,
        message: String,
        route: &[usize],
    ) -> Self
    where
        M: Explorable<Cx> + Clone,
    {
        let (start, path) = (story::states(&model.start.0), story::tell(model, route));
        Self { kind, message, start, path, is_shortest: true }
    }
}

impl<M: Inspect> Step<M> {
    /// The name by which [`Explorer::replay`](super::Explorer::replay) knows it: an event, such as `Coin(2)`, the name of a
    /// call or a change, `wait`, `tick`, or `tick` with its length.
    #[must_use]
    pub fn name(&self) -> &str {
        &self.name
    }

    /// How much time passes in it, if it is a wait or a tick.
    #[must_use]
    pub const fn time(&self) -> Option<M::Time> {
        self.time
    }

    /// The active leaves after it.
    #[must_use]
    pub fn leaves(&self) -> &[M::State] {
        &self.leaves
    }
}

impl<M: Inspect> AsRef<str> for Step<M> {
    fn as_ref(&self) -> &str {
        &self.name
    }
}

impl<M: Inspect> Display for Step<M> {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        match self.time.filter(|_| self.is_wait) {
            Some(time) => out.pad(&format!("wait {time:?}")),
            None => out.pad(&self.name),
        }
    }
}

impl<M: Inspect> Debug for Step<M> {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        Display::fmt(self, out)
    }
}

impl<M: Inspect> Display for Finding<M> {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        const START: &str = "at first";
        let hidden = MOST_STEPS_SHOWN / 2..self.path.len().saturating_sub(MOST_STEPS_SHOWN / 2);
        let width = self
            .path
            .iter()
            .map(|step| step.to_string().chars().count())
            .fold(START.len(), usize::max);
        write!(out, "{}\n      {START:width$}  in {}", self.message, self.start)?;
        for (index, step) in self.path.iter().enumerate() {
            if !hidden.contains(&index) {
                write!(out, "\n{:4}. {step:width$}  in {}", index + 1, step.states)?;
                step.rules.iter().try_for_each(|rule| write!(out, "\n        {rule}"))?;
            } else if index == hidden.start {
                write!(out, "\n      … {} more steps", hidden.len())?;
            }
        }
        if !self.is_shortest {
            out.write_str("\n  A random walk has found this, so a shorter path may exist.")?;
        }
        if hidden.is_empty() {
            write!(
                out,
                "\n  explorer.replay({:?})",
                self.path.iter().map(Step::name).collect::<Vec<_>>()
            )?;
        }
        Ok(())
    }
}

impl<M: Inspect> Debug for Finding<M> {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        Display::fmt(self, out)
    }
}

impl<M: Inspect> core::error::Error for Finding<M> {}
