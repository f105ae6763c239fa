//! Where the contents of each state are stored.
//!
//! A machine is a tree of enums, here called cells. A compound state that stores nothing has no
//! variant: its descendants stand directly in the cell around it. So nesting alone costs no byte, and
//! states that exclude each other share their space.

use super::moves::Move;
use super::needs::Needs;
use crate::collections::{Gather, Set};
use crate::resolve::graph::{
    GoalKind, Graph, ROOT, RuleId, StateId, StateKind, Target, Trigger, all_goals,
};
use crate::resolve::patterns::PRIMITIVES;
use crate::tokens::Token;

pub struct Layout {
    pub cells: Vec<Cell>,
    places: Vec<Place>,
    /// The states whose history is used, and whether it is the deep one.
    pub histories: Set<(StateId, bool)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CellId(pub usize);

pub const ROOT_CELL: CellId = CellId(0);

pub struct Cell {
    /// The variant, or the machine, that has this cell as a field.
    pub holder: StateId,
    /// The region that it stands for, if the holder is a parallel.
    pub region: Option<StateId>,
    pub variants: Vec<StateId>,
    /// It holds values that may need dropping, so it has one more variant for the moment in between.
    pub can_be_vacant: bool,
}

struct Place {
    slots: Vec<Slot>,
    /// The cell in which the state, or else its descendants, have their variants.
    cell: CellId,
    /// The cell of its children, if it is compound.
    below: CellId,
    has_values_within: bool,
    is_ticked: bool,
}

/// One thing that an active state stores.
#[derive(Clone, Copy, PartialEq)]
pub enum Slot {
    Data,
    Clock,
    /// The time that an `every` has not spent yet.
    Period(RuleId),
    Timer(RuleId),
    /// The length that a timer had at the last tick, if it can change.
    LastDelay(RuleId),
    /// Whether `update` has run, for `always_update`.
    Updated,
    Ring,
    Stack,
    Mounted,
    /// Whether the mounted machine's finishing has raised `done`.
    Reported,
    /// Whether `run` has a future for this entry. It is not saved.
    Started,
}

impl Layout {
    pub fn new(graph: &Graph, moves: &[Vec<Move>], needs: &Needs) -> Self {
        let mut layout =
            Self { cells: Vec::new(), places: Vec::new(), histories: histories(graph) };
        for state in graph.state_ids() {
            let slots = slots(graph, state, moves, needs);
            let cell = match graph[state].parent {
                Some(parent) if graph.is_parallel(parent) => layout.add_cell(parent, Some(state)),
                Some(parent) => layout.below(parent),
                None => layout.add_cell(ROOT, None),
            };
            let is_compound = graph[state].kind == StateKind::Compound;
            let is_variant = state != ROOT && !(is_compound && slots.is_empty());
            if is_variant {
                layout.cells[cell.0].variants.push(state);
            }
            let below = if is_variant && is_compound { layout.add_cell(state, None) } else { cell };
            layout.places.push(Place {
                slots,
                cell,
                below,
                has_values_within: false,
                is_ticked: false,
            });
        }
        for state in graph.state_ids().skip(1).filter(|&state| !graph[state].fields.is_empty()) {
            for outer in graph.lineage(state).skip(1) {
                layout.places[outer.0].has_values_within = true;
            }
        }
        // That is how it stays when a call is dropped midway.
        layout.cells[ROOT_CELL.0].can_be_vacant = graph.is_async;
        for state in vacating_states(graph) {
            for outer in graph.lineage(state) {
                layout.cells[layout.places[outer.0].cell.0].can_be_vacant = true;
            }
        }
        for state in graph.state_ids().rev() {
            let has_clock =
                layout.slots(state).iter().any(|slot| matches!(slot, Slot::Clock | Slot::Mounted));
            layout.places[state.0].is_ticked = has_clock
                || !graph[state].tick.is_empty()
                || graph[state].children.iter().any(|&child| layout.is_ticked(child));
        }
        layout
    }

    fn add_cell(&mut self, holder: StateId, region: Option<StateId>) -> CellId {
        self.cells.push(Cell { holder, region, variants: Vec::new(), can_be_vacant: false });
        CellId(self.cells.len() - 1)
    }

    pub fn slots(&self, state: StateId) -> &[Slot] {
        &self.places[state.0].slots
    }

    pub fn has(&self, state: StateId, slot: Slot) -> bool {
        self.slots(state).contains(&slot)
    }

    pub fn cell_of(&self, state: StateId) -> CellId {
        self.places[state.0].cell
    }

    pub fn below(&self, state: StateId) -> CellId {
        self.places[state.0].below
    }

    /// Whether a state inside `state` has `data`.
    pub fn has_values_within(&self, state: StateId) -> bool {
        self.places[state.0].has_values_within
    }

    /// Whether a tick has anything to do in `state` or inside it.
    pub fn is_ticked(&self, state: StateId) -> bool {
        self.places[state.0].is_ticked
    }

    pub fn is_variant(&self, state: StateId) -> bool {
        self.cells[self.cell_of(state).0].variants.binary_search(&state).is_ok()
    }

    /// The variants of its cell that mean that `state` is active.
    pub fn variants_of(&self, graph: &Graph, state: StateId) -> &[StateId] {
        let variants = &self.cells[self.cell_of(state).0].variants;
        &variants[variants.partition_point(|&variant| variant < state)
            ..variants.partition_point(|variant| variant.0 < graph[state].end)]
    }

    /// The cells that are fields of the variant of `state`.
    pub fn cells_in(&self, graph: &Graph, state: StateId) -> Vec<CellId> {
        match graph[state].kind {
            StateKind::Compound => vec![self.below(state)],
            _ => graph[state].children.iter().map(|&region| self.cell_of(region)).collect(),
        }
    }

    pub fn has_records(&self) -> bool {
        !self.histories.is_empty()
    }

    /// Whether the history of `state` is used.
    pub fn is_recorded(&self, state: StateId) -> bool {
        self.histories.contains(&(state, false)) || self.histories.contains(&(state, true))
    }

    /// Whether the `initial` of `state` leads to a leaf through states that store nothing.
    pub fn has_constant_initial(&self, graph: &Graph, state: StateId) -> bool {
        let [goal] = graph[state].initial.as_slice() else { return false };
        let is_bare = |inner| self.slots(inner).is_empty() && !graph.is_parallel(inner);
        !goal.is_history()
            && graph.path_up(goal.state, state).all(is_bare)
            && (graph[goal.state].children.is_empty()
                || self.has_constant_initial(graph, goal.state))
    }

    pub fn has_clocks(&self) -> bool {
        self.places
            .iter()
            .gather(|place| &place.slots)
            .any(|slot| matches!(slot, Slot::Clock | Slot::Period(_)))
    }
}

/// The states whose data has to go before the next is built: its drop may show, or `take!` moves it.
fn vacating_states(graph: &Graph) -> impl Iterator<Item = StateId> {
    let dropped = graph
        .state_ids()
        .filter(|&state| !graph[state].fields.iter().all(|field| is_scalar(&field.ty)));
    let taken =
        graph.code().into_iter().gather(|code| &code.uses.takes).map(|(field, _)| field.state);
    dropped.chain(taken).filter(|&state| state != ROOT)
}

fn is_scalar(ty: &[Token]) -> bool {
    matches!(ty, [only] if only.word().is_some_and(|name| PRIMITIVES.contains(&name)))
}

fn slots(graph: &Graph, id: StateId, moves: &[Vec<Move>], needs: &Needs) -> Vec<Slot> {
    let state = &graph[id];
    let is_remembered = state.attributes.forget.is_none()
        && state.parent.is_some_and(|parent| graph[parent].remember.is_some());
    let has_after =
        state.rules.iter().any(|&rule| matches!(graph[rule].trigger, Trigger::After(_)));
    let fixed = [
        (Slot::Data, !state.fields.is_empty()),
        (Slot::Clock, has_after || is_remembered || needs.timed.contains(&id)),
        (Slot::Updated, state.always_update.is_some()),
        (Slot::Ring, state.remember.is_some()),
        (Slot::Stack, state.stack.is_some()),
        (Slot::Mounted, state.mount.is_some()),
        (Slot::Reported, state.mount.is_some() && needs.is_watched(graph, id)),
        (Slot::Started, state.awaits.is_some()),
    ];
    let timers = state.rules.iter().filter_map(|&rule| match graph[rule].trigger {
        Trigger::Every(_) => Some(Slot::Period(rule)),
        Trigger::After(_) if !exits_when_due(graph, rule, &moves[rule.0]) => {
            Some(Slot::Timer(rule))
        }
        _ => None,
    });
    let changing = state.rules.iter().filter(|&&rule| match &graph[rule].trigger {
        Trigger::Every(period) => period.may_change(),
        Trigger::After(delay) => delay.may_change() && graph[rule].target().is_some(),
        _ => false,
    });
    let fixed = fixed.into_iter().filter_map(|(slot, is_used)| is_used.then_some(slot));
    fixed.chain(timers).chain(changing.map(|&rule| Slot::LastDelay(rule))).collect()
}

/// Such an `after` is neither held back nor due twice, so it needs nothing but the clock.
fn exits_when_due(graph: &Graph, id: RuleId, moves: &[Move]) -> bool {
    let rule = &graph[id];
    rule.guard.is_none()
        && rule.attempt.is_none()
        && matches!(rule.target(), Some(Target::Goals(_) | Target::Revert { .. }))
        && moves.iter().all(|option| option.domain != rule.state)
}

fn histories(graph: &Graph) -> Set<(StateId, bool)> {
    let initials = graph.states.iter().map(|state| state.initial.as_slice());
    let goals = initials.chain(graph.targets().map(Target::goals)).gather(all_goals);
    let histories = goals.filter_map(|goal| match goal.kind {
        GoalKind::History { is_deep, .. } => Some((goal.state, is_deep)),
        GoalKind::Enter(_) => None,
    });
    histories.collect()
}
