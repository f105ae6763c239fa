//! What runs when a state is entered, exited, suspended or resumed, and in which order.

use std::convert::identity;

use super::layout::Layout;
use super::moves::{Exit, Move};
use super::needs::Needs;
use crate::collections::Gather;
use crate::resolve::graph::{Graph, HookKind, ROOT, StateId, StateKind};
use crate::resolve::statechart::{Entry, Inside};

/// A run of more duties than this gets a routine, which the transitions that need it share.
const LONGEST_INLINE_RUN: usize = 2;

/// One thing that a state does on being entered, exited, suspended or resumed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Duty {
    /// Has its future dropped.
    Cancel,
    /// Exits the frames on its stack.
    Unwind,
    /// Notes its history.
    Record,
    /// Starts, stops, suspends or resumes the machine that it runs.
    Mounted,
    /// The `update` that `always_update` owes.
    FinalUpdate,
    /// Its hooks, between their signals.
    Hooks,
    /// The signal that the machine has finished.
    Finished,
    /// Queues the `done` of this state.
    Announce(StateId),
}

/// The duties of one or more states.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Visit {
    Own(HookKind, StateId),
    /// Those of whatever is active below the state.
    Below(HookKind, StateId),
    /// Those of `inner` and of its ancestors below `outer`, in a routine.
    Path {
        kind: HookKind,
        inner: StateId,
        outer: StateId,
    },
    /// Those of the states that its `initial` enters, in a routine.
    Initial(StateId),
}

pub struct Duties<'g> {
    graph: &'g Graph,
    /// By state and then by kind.
    own: Vec<[Vec<Duty>; 4]>,
    /// A state inside has more to do than send signals.
    has_work_below: Vec<[bool; 4]>,
}

impl<'g> Duties<'g> {
    pub fn new(graph: &'g Graph, layout: &Layout, needs: &Needs) -> Self {
        let own = graph
            .state_ids()
            .map(|state| HookKind::ALL.map(|kind| duties(graph, layout, needs, kind, state)));
        let mut duties = Self {
            graph,
            own: own.collect(),
            has_work_below: vec![[false; 4]; graph.states.len()],
        };
        for state in graph.state_ids().rev() {
            let Some(parent) = graph[state].parent else { continue };
            for kind in HookKind::ALL {
                let is_work =
                    |duty: &Duty| !matches!(duty, Duty::Hooks | Duty::Finished | Duty::Unwind);
                duties.has_work_below[parent.0][kind as usize] |= graph.has_hooks(kind, state)
                    || duties.of(kind, state).iter().any(is_work)
                    || duties.has_work_below(kind, state);
            }
        }
        duties
    }

    pub fn of(&self, kind: HookKind, state: StateId) -> &[Duty] {
        &self.own[state.0][kind as usize]
    }

    /// Whether `state` does nothing but run its hooks and send their signals.
    pub fn is_plain(&self, kind: HookKind, state: StateId) -> bool {
        self.of(kind, state) == [Duty::Hooks]
    }

    pub fn has_work_below(&self, kind: HookKind, state: StateId) -> bool {
        self.has_work_below[state.0][kind as usize]
    }

    /// Whether the machine has more to do than send signals.
    pub fn has_work(&self, kind: HookKind) -> bool {
        self.graph.has_hooks(kind, ROOT)
            || self.of(kind, ROOT).contains(&Duty::Cancel)
            || self.has_work_below(kind, ROOT)
    }

    pub fn below(&self, kind: HookKind, state: StateId) -> Option<Visit> {
        (!self.graph[state].children.is_empty()).then_some(Visit::Below(kind, state))
    }

    /// `state` and what is active below it.
    pub fn with_below(&self, kind: HookKind, state: StateId) -> Vec<Visit> {
        let mut visits = vec![Visit::Own(kind, state)];
        visits.extend(self.below(kind, state));
        in_order(kind, visits)
    }

    /// The regions of a parallel, each with what is active in it.
    pub fn regions(&self, kind: HookKind, parallel: StateId) -> Vec<Visit> {
        let mut visits = Vec::new();
        for &region in &self.graph[parallel].children {
            visits.push(Visit::Own(kind, region));
            visits.extend(self.below(kind, region));
        }
        in_order(kind, visits)
    }

    /// `inner` and its ancestors below `outer`.
    pub fn path(&self, kind: HookKind, inner: StateId, outer: StateId) -> Vec<Visit> {
        let mut visits: Vec<Visit> =
            self.graph.path_up(inner, outer).map(|state| Visit::Own(kind, state)).collect();
        visits.reverse();
        in_order(kind, visits)
    }

    /// The exits of a move, or the suspensions of a push.
    pub fn exits(&self, way: &Move) -> Vec<Visit> {
        let kind = if way.is_push() { HookKind::Suspend } else { HookKind::Exit };
        let mut visits = Vec::new();
        for &exit in &way.exits {
            match exit {
                Exit::Below(state) => visits.extend(self.below(kind, state)),
                Exit::Upward(state) => {
                    visits.push(Visit::Own(kind, state));
                    visits.extend(self.shared_path(kind, self.parent(state), way.domain));
                }
            }
        }
        visits
    }

    /// The entries below `state`, which is already entered.
    pub fn entries(&self, state: StateId, inside: &Inside) -> Vec<Visit> {
        match inside {
            _ if self.graph[state].children.is_empty() => Vec::new(),
            Inside::History { .. } => vec![Visit::Below(HookKind::Enter, state)],
            Inside::Initial => self.or_routine(self.initial_entries(state), Visit::Initial(state)),
            Inside::Children(entries) => {
                let mut visits = Vec::new();
                for entry in entries {
                    let Entry { state: inner, inside, .. } = end_of_chain(entry);
                    visits.extend(self.shared_path(HookKind::Enter, self.parent(*inner), state));
                    visits.push(Visit::Own(HookKind::Enter, *inner));
                    visits.extend(self.entries(*inner, inside));
                }
                visits
            }
        }
    }

    pub fn initial_entries(&self, state: StateId) -> Vec<Visit> {
        self.entries(state, &self.graph.initial_inside(state))
    }

    fn parent(&self, state: StateId) -> StateId {
        self.graph[state].parent.unwrap_or(ROOT)
    }

    fn shared_path(&self, kind: HookKind, inner: StateId, outer: StateId) -> Vec<Visit> {
        self.or_routine(self.path(kind, inner, outer), Visit::Path { kind, inner, outer })
    }

    fn or_routine(&self, visits: Vec<Visit>, routine: Visit) -> Vec<Visit> {
        let length = |visit: &Visit| {
            if let &Visit::Own(kind, state) = visit { self.of(kind, state).len() } else { 1 }
        };
        if visits.iter().map(length).sum::<usize>() > LONGEST_INLINE_RUN {
            vec![routine]
        } else {
            visits
        }
    }
}

/// States are entered and resumed in written order, and exited and suspended in reverse.
fn in_order(kind: HookKind, mut written: Vec<Visit>) -> Vec<Visit> {
    if matches!(kind, HookKind::Exit | HookKind::Suspend) {
        written.reverse();
    }
    written
}

fn end_of_chain<'e, 'g>(mut entry: &'e Entry<'g>) -> &'e Entry<'g> {
    while let Inside::Children(children) = &entry.inside {
        let [only] = children.as_slice() else { break };
        entry = only;
    }
    entry
}

fn duties(graph: &Graph, layout: &Layout, needs: &Needs, kind: HookKind, id: StateId) -> Vec<Duty> {
    let state = &graph[id];
    let hooks = (id != ROOT || graph.has_hooks(kind, id)).then_some(Duty::Hooks);
    let mounted = state.mount.as_ref().map(|_| Duty::Mounted);
    let cancel = state.awaits.as_ref().map(|_| Duty::Cancel);
    let duties = match kind {
        HookKind::Enter => {
            let finished = state.parent.filter(|&parent| {
                state.kind == StateKind::Final && needs.is_watched(graph, parent)
            });
            vec![
                hooks,
                graph.ends_machine(id).then_some(Duty::Finished),
                mounted,
                finished.map(Duty::Announce),
            ]
        }
        HookKind::Resume => vec![hooks, mounted],
        HookKind::Suspend => vec![cancel, mounted, hooks],
        HookKind::Exit => {
            let mut last_work = [mounted, state.always_update.map(|_| Duty::FinalUpdate)];
            // A mounted machine stops first, as a child would, unless `update` needs it.
            if state.updates.iter().any(|update| update.body.uses.mount.is_some()) {
                last_work.reverse();
            }
            let record = layout.is_recorded(id).then_some(Duty::Record);
            vec![
                cancel,
                state.stack.map(|_| Duty::Unwind),
                record,
                last_work[0],
                last_work[1],
                hooks,
            ]
        }
    };
    duties.into_iter().gather(identity).collect()
}
