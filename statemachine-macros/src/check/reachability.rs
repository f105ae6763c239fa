//! States that nothing enters.

use super::level;
use crate::collections::Gather;
use crate::errors::{Errors, Level};
use crate::resolve::graph::{ConduitId, Graph, Lint, ROOT, StateId, Target, all_goals};
use crate::resolve::key;
use crate::resolve::statechart::Inside;

const LINT: Lint = Lint::UnreachableState;

pub fn check(graph: &Graph, errors: &mut Errors) {
    if graph.doubts.unsure.contains(&LINT) {
        return;
    }
    let level =
        |state: StateId| level(graph, LINT, &graph[state].attributes, state).unwrap_or(Level::Deny);
    let level: Vec<Level> = graph.state_ids().map(level).collect();
    if level.iter().all(|&level| level == Level::Allow) {
        return;
    }
    let mut search =
        Search { graph, marks: vec![Marks::default(); graph.states.len()], waiting: Vec::new() };
    search.assume(ROOT);
    for state in graph.state_ids() {
        let is_doubted = graph.doubts.names.contains(&key(&graph[state].name));
        if is_doubted || level[state.0] == Level::Allow {
            search.assume(state);
        }
    }
    for conduit in (0..graph.conduits.len()).map(ConduitId) {
        if graph.doubts.names.contains(&key(&graph[conduit].name)) {
            let goals =
                graph.ways_out_of(conduit).into_iter().gather(|way| all_goals(way.target.goals()));
            goals.for_each(|goal| search.assume(goal.state));
        }
    }
    // One missing rule can cut off many states. Name where the gap starts, and assume it mended.
    let mut is_named = vec![false; graph.states.len()];
    for rule in &graph.rules {
        for goal in graph.ways(rule).into_iter().gather(|way| all_goals(way.target.goals())) {
            let entered =
                graph.lineage(goal.state).take_while(|&state| !graph.covers(state, rule.state));
            entered.for_each(|state| is_named[state.0] = true);
        }
    }
    for only_unnamed in [true, false] {
        for state in graph.state_ids().filter(|state| !(only_unnamed && is_named[state.0])) {
            let is_outermost =
                graph[state].parent.is_some_and(|parent| search.marks[parent.0].is_entered);
            if is_outermost && !search.marks[state.0].is_entered {
                let name = &graph[state].name;
                let message = format!(
                    "state `{name}` is never entered; add a rule that leads to it, remove it"
                );
                errors.report_at(level[state.0], LINT, name.span(), &message);
                search.assume(state);
            }
        }
    }
}

#[derive(Clone, Copy, Default)]
struct Marks {
    is_entered: bool,
    took_initial: bool,
    /// History or a ring enters it by its `initial`, provided that it was ever active.
    is_restorable: bool,
}

struct Search<'g> {
    graph: &'g Graph,
    marks: Vec<Marks>,
    /// Entered states whose rules are still to be followed.
    waiting: Vec<StateId>,
}

impl Search<'_> {
    /// Enters `state` as if a rule targeted it, and then everything that this leads to.
    fn assume(&mut self, state: StateId) {
        let graph = self.graph;
        self.enter_initial(state);
        for outer in graph.lineage(state) {
            self.enter(outer);
        }
        while let Some(state) = self.waiting.pop() {
            for rule in graph[state].rules.iter().map(|&rule| &graph[rule]) {
                for way in graph.ways(rule) {
                    let Some(domain) = graph.domain(rule, way.target) else { continue };
                    if matches!(way.target, Target::Revert { .. }) {
                        graph.remembered_tips(domain).into_iter().for_each(|tip| self.restore(tip));
                    }
                    if !matches!(way.target, Target::Pop(_, None)) {
                        self.enter_inside(domain, &graph.inside_domain(domain, way.target.goals()));
                    }
                }
            }
        }
    }

    fn enter(&mut self, state: StateId) {
        if !std::mem::replace(&mut self.marks[state.0].is_entered, true) {
            self.waiting.push(state);
            if self.marks[state.0].is_restorable {
                self.enter_initial(state);
            }
        }
    }

    fn restore(&mut self, state: StateId) {
        self.marks[state.0].is_restorable = true;
        if self.marks[state.0].is_entered {
            self.enter_initial(state);
        }
    }

    fn enter_initial(&mut self, state: StateId) {
        let graph = self.graph;
        if std::mem::replace(&mut self.marks[state.0].took_initial, true) {
            return;
        }
        if graph.is_parallel(state) {
            for &region in &graph[state].children {
                self.enter(region);
                self.enter_initial(region);
            }
        } else {
            self.enter_inside(state, &graph.inside(state, &graph[state].initial));
        }
    }

    fn enter_inside(&mut self, state: StateId, inside: &Inside) {
        match inside {
            Inside::Initial => self.enter_initial(state),
            Inside::Children(entries) => {
                for entry in entries {
                    self.enter(entry.state);
                    self.enter_inside(entry.state, &entry.inside);
                }
            }
            Inside::History { is_deep, fallback } => {
                let graph = self.graph;
                graph[state]
                    .children
                    .iter()
                    .filter(|_| !is_deep)
                    .for_each(|&child| self.restore(child));
                self.enter_inside(state, fallback);
            }
        }
    }
}
