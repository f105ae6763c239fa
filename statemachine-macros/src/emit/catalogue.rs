//! Every method that the core can have: what writes it, which state it is about, and its name.

use super::Emitter;
use super::compact::Stride;
use super::devices::DeviceRoutine;
use super::routines::Function;
use crate::plan::layout::CellId;
use crate::plan::sharing::Family;
use crate::resolve::code::Query;
use crate::resolve::graph::{ConduitId, FieldId, HookKind, ROOT, RuleId, StateId};
use crate::resolve::key;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Routine {
    New,
    Begin,
    End,
    NewIn,
    BeginIn,
    StartAnew,
    Interrupt(HookKind),
    NextTimer,
    EventCause,
    Dispatch(Family),
    /// The same for an event that has waited, which spares `settle` a copy of all the rules.
    DispatchQueued,
    SharedStep(Family),
    CheckSettled,
    Conclude,
    Settle,
    Fault,
    FaultHook,
    NoteStates,
    Leaf,
    Leaves,
    RefuseIfVacant,
    /// Finds the innermost state of a lane that has rules of the family.
    Lane(Family, StateId),
    Offer(Family, StateId),
    CheckBindings(usize, StateId),
    Tick(StateId),
    Update(StateId, usize),
    Delay(RuleId),
    /// The hooks of one kind, between their signals.
    Hooks(HookKind, StateId),
    /// The same for any state, in a large machine.
    HooksByValue(HookKind),
    /// Its arms for the states from this one on.
    HookGroup(HookKind, StateId),
    /// A plain transition in a large machine.
    Go(Stride),
    /// A hook that serves several kinds.
    SharedHook(StateId, usize),
    /// Visits the active states below one.
    Walk(HookKind, StateId),
    EnterInitial(StateId),
    EnterPath {
        outer: StateId,
        inner: StateId,
    },
    ExitPath {
        inner: StateId,
        outer: StateId,
    },
    Unwind(StateId),
    Announce(StateId),
    StartMounted(StateId),
    WatchMounted(StateId),
    Default(FieldId),
    Initial(StateId),
    Record(StateId),
    Restore {
        state: StateId,
        is_deep: bool,
    },
    Remember(StateId),
    Revert(StateId),
    Route(ConduitId),
    RouteActions(ConduitId),
    /// A field of the target of a conduit's branch, by its number.
    BranchValue(ConduitId, usize, usize),
    Chosen(StateId),
    Sync(StateId),
    SwapLevel(StateId),
    Device(DeviceRoutine),
    Query(Query),
    Cell {
        cell: CellId,
        is_mut: bool,
    },
}

impl Emitter<'_> {
    pub(super) fn function(&self, routine: Routine) -> Function {
        match routine {
            Routine::New => self.new_core(),
            Routine::Begin => self.begin(),
            Routine::End => self.end(),
            Routine::NewIn => self.new_in(),
            Routine::BeginIn => self.begin_in(),
            Routine::StartAnew => self.start_anew(),
            Routine::NextTimer => self.next_timer(),
            Routine::EventCause => self.event_cause(),
            Routine::Delay(rule) => self.delay(rule),
            Routine::Chosen(state) => self.chosen_below(state),
            Routine::Sync(state) => self.sync(state),
            Routine::SwapLevel(state) => self.swap_level(state),
            Routine::Hooks(kind, state) => self.hooks(kind, state),
            Routine::HooksByValue(kind) => self.hooks_of_any(kind),
            Routine::HookGroup(kind, first) => self.hook_group(kind, first),
            Routine::Go(stride) => self.go(stride),
            Routine::Interrupt(kind) => self.interrupt(kind),
            Routine::FaultHook => self.fault_hook(),
            Routine::Leaf => self.leaf(),
            Routine::Dispatch(Family::Delegate(delegate)) => self.dispatch_delegate(delegate),
            Routine::Dispatch(family) => self.dispatch(family),
            Routine::DispatchQueued => self.dispatch_queued(),
            Routine::CheckSettled => self.check_settled(),
            Routine::SharedStep(family) => self.shared_step(family),
            Routine::Conclude => self.conclude(),
            Routine::Settle => self.settle(),
            Routine::Fault => self.fault(),
            Routine::NoteStates => self.note_states(),
            Routine::Leaves => self.leaves(),
            Routine::RefuseIfVacant => self.vacancy_check(),
            Routine::Lane(family, lane) => self.lane(family, lane),
            Routine::Offer(Family::Multicast(delegate), state) => {
                self.run_bindings(delegate, state)
            }
            Routine::Offer(family, state) => self.offer(family, state),
            Routine::CheckBindings(delegate, state) => self.check_bindings(delegate, state),
            Routine::Tick(state) => self.tick_state(state),
            Routine::Update(state, index) => self.update(state, index),
            Routine::SharedHook(state, index) => self.shared_hook(state, index),
            Routine::Walk(kind, state) => self.walk(kind, state),
            Routine::EnterInitial(state) => self.enter_initial(state),
            Routine::EnterPath { outer, inner } => self.path(HookKind::Enter, inner, outer),
            Routine::ExitPath { inner, outer } => self.path(HookKind::Exit, inner, outer),
            Routine::Unwind(state) => self.unwind(state),
            Routine::Announce(state) => self.announce(state),
            Routine::StartMounted(state) => self.start_mounted(state),
            Routine::WatchMounted(state) => self.watch_mounted(state),
            Routine::Default(field) => self.default(field),
            Routine::Initial(state) => self.initial(state),
            Routine::Record(state) => self.record(state),
            Routine::Restore { state, is_deep } => self.restore(state, is_deep),
            Routine::Remember(state) => self.remember(state),
            Routine::Revert(state) => self.revert(state),
            Routine::Route(conduit) => self.route(conduit),
            Routine::RouteActions(conduit) => self.route_actions(conduit),
            Routine::BranchValue(conduit, branch, number) => {
                self.branch_value(conduit, branch, number)
            }
            Routine::Device(routine) => self.device_function(routine),
            Routine::Query(query) => self.query(query),
            Routine::Cell { cell, is_mut } => self.cell_accessor(cell, is_mut),
        }
    }

    /// The state that a routine is about, so that the routines of one state stand together.
    pub(super) fn subject(&self, routine: Routine) -> StateId {
        match routine {
            Routine::Lane(_, state)
            | Routine::Offer(_, state)
            | Routine::CheckBindings(_, state)
            | Routine::Tick(state)
            | Routine::Update(state, _)
            | Routine::SharedHook(state, _)
            | Routine::Hooks(_, state)
            | Routine::Chosen(state)
            | Routine::Sync(state)
            | Routine::SwapLevel(state)
            | Routine::Walk(_, state)
            | Routine::EnterInitial(state)
            | Routine::EnterPath { inner: state, .. }
            | Routine::ExitPath { inner: state, .. }
            | Routine::Unwind(state)
            | Routine::Announce(state)
            | Routine::StartMounted(state)
            | Routine::WatchMounted(state)
            | Routine::Default(FieldId { state, .. })
            | Routine::Initial(state)
            | Routine::Record(state)
            | Routine::Restore { state, .. }
            | Routine::Remember(state)
            | Routine::Revert(state)
            | Routine::Query(Query::IsIn(state) | Query::IsDone(state) | Query::TimeIn(state)) => {
                state
            }
            Routine::Cell { cell, .. } => {
                self.layout.cells[cell.0].region.unwrap_or(self.layout.cells[cell.0].holder)
            }
            Routine::Delay(rule) => self.graph[rule].state,
            Routine::Device(routine) => routine.subject(),
            _ => ROOT,
        }
    }

    pub(super) fn describe(&self, routine: Routine) -> String {
        let state = self.names.snake(self.subject(routine));
        let topic = |family| match family {
            Family::Priority => "priority".to_owned(),
            Family::Event => "event".to_owned(),
            Family::Done => "done".to_owned(),
            Family::Answer => "answer".to_owned(),
            Family::Always => "always".to_owned(),
            Family::Delegate(delegate) | Family::Multicast(delegate) => {
                key(&self.graph.delegates[delegate].name)
            }
        };
        match routine {
            Routine::New => "new".to_owned(),
            Routine::Begin => "begin".to_owned(),
            Routine::End => "end".to_owned(),
            Routine::NewIn => "new_in".to_owned(),
            Routine::BeginIn => "begin_in".to_owned(),
            Routine::StartAnew => "start_anew".to_owned(),
            Routine::NextTimer => "next_timer".to_owned(),
            Routine::EventCause => "event_cause".to_owned(),
            Routine::Delay(rule) => format!("delay_of_{}", self.rule_name(rule)),
            Routine::Chosen(_) => format!("chosen_in_{state}"),
            Routine::Sync(_) => format!("sync_{state}"),
            Routine::SwapLevel(_) => format!("swap_level_of_{state}"),
            Routine::Hooks(kind, _) => format!("{}_{state}", kind.name()),
            Routine::HookGroup(kind, first) => {
                format!("{}_{}_or_later", kind.name(), self.names.snake(first))
            }
            Routine::Go(Stride { exits, entries, .. }) => format!("go_up_{exits}_down_{entries}"),
            Routine::HooksByValue(kind) | Routine::Interrupt(kind) => kind.name().to_owned(),
            Routine::FaultHook => "on_fault".to_owned(),
            Routine::Leaf => "leaf".to_owned(),
            Routine::DispatchQueued => "dispatch_queued".to_owned(),
            Routine::CheckSettled => "conclude_unless_settled".to_owned(),
            Routine::Conclude => "conclude".to_owned(),
            Routine::Settle => "settle".to_owned(),
            Routine::Fault => "fault".to_owned(),
            Routine::NoteStates => "note_states".to_owned(),
            Routine::Leaves => "leaves".to_owned(),
            Routine::RefuseIfVacant => "refuse_if_vacant".to_owned(),
            Routine::Dispatch(family) => format!("dispatch_{}", topic(family)),
            Routine::SharedStep(family) => format!("take_{}_step", topic(family)),
            Routine::Lane(family, _) => format!("offer_{}_in_{state}", topic(family)),
            Routine::Offer(family @ Family::Multicast(_), _) => {
                format!("{state}_binds_{}", topic(family))
            }
            Routine::Offer(family, _) => format!("{state}_on_{}", topic(family)),
            Routine::CheckBindings(delegate, _) => {
                format!("{state}_checks_{}", topic(Family::Delegate(delegate)))
            }
            Routine::Tick(_) => format!("tick_{state}"),
            Routine::Update(..) => format!("update_{state}"),
            Routine::SharedHook(id, index) => {
                let kinds: Vec<&str> =
                    self.graph[id].hooks[index].kinds.iter().map(|kind| kind.name()).collect();
                format!("{}_{state}", kinds.join("_or_"))
            }
            Routine::Walk(kind, _) => format!("{}_below_{state}", kind.name()),
            Routine::EnterInitial(_) => format!("enter_initial_of_{state}"),
            Routine::EnterPath { outer, .. } => {
                format!("enter_from_{}_to_{state}", self.names.snake(outer))
            }
            Routine::ExitPath { outer, .. } => {
                format!("exit_from_{state}_to_{}", self.names.snake(outer))
            }
            Routine::Unwind(_) => format!("unwind_{state}"),
            Routine::Announce(_) => format!("announce_{state}_done"),
            Routine::StartMounted(_) => format!("start_mounted_in_{state}"),
            Routine::WatchMounted(_) => format!("watch_mounted_in_{state}"),
            Routine::Default(field) => format!("default_{state}_{}", key(&self.graph[field].name)),
            Routine::Initial(_) => format!("initial_of_{state}"),
            Routine::Record(_) => format!("record_history_of_{state}"),
            Routine::Restore { is_deep, .. } => {
                format!("{}history_of_{state}", if is_deep { "deep_" } else { "" })
            }
            Routine::Remember(_) => format!("remember_in_{state}"),
            Routine::Revert(_) => format!("revert_in_{state}"),
            Routine::Route(conduit) => format!("route_{}", self.names.conduit(conduit)),
            Routine::RouteActions(conduit) => format!("act_in_{}", self.names.conduit(conduit)),
            Routine::BranchValue(conduit, _, number) => {
                format!("{}_value_{number}", self.names.conduit(conduit))
            }
            Routine::Device(routine) => routine.name(state),
            Routine::Query(query) => self.query_name(query).to_string(),
            Routine::Cell { cell, is_mut } => {
                let place =
                    if self.layout.cells[cell.0].region.is_some() { "region" } else { "inside" };
                format!("{place}_{state}{}", if is_mut { "_mut" } else { "" })
            }
        }
    }
}
