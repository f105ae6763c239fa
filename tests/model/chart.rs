//! A machine definition as data: what the generator makes, and the printer and interpreter read.

use std::rc::Rc;

use crate::rig::call::{Name, Signal};
use crate::rig::failure::Failure;

/// A state's place in written order.
pub type Id = usize;

/// The machine's own body.
pub const ROOT: Id = 0;

pub struct Chart {
    pub name: String,
    pub is_mounted: bool,
    pub time: TimeType,
    pub events: Events,
    pub queue: Option<usize>,
    pub settle: Option<u32>,
    pub has_fault_hook: bool,
    pub has_dry_run: bool,
    pub manner: Manner,
    pub states: Vec<State>,
    pub conduits: Vec<Conduit>,
}

#[derive(Clone, Copy)]
pub struct Manner {
    /// It has `error Failure;`.
    pub fails: bool,
    pub is_async: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum TimeType {
    F32,
    F64,
    Duration,
    U32,
    U64,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Events {
    /// `events { … }`, which is `Clone` only if the machine has regions.
    Own,
    /// `events = Event;`
    Shared,
}

#[derive(Default)]
pub struct State {
    pub kind: Kind,
    pub parent: Option<Id>,
    pub children: Vec<Id>,
    pub initial: Vec<Entry>,
    pub data: Option<Data>,
    pub remember: Option<usize>,
    pub stack: Option<usize>,
    pub forget: bool,
    /// `time_in!` names it.
    pub is_timed: bool,
    pub always_update: bool,
    pub mount: Option<Rc<Chart>>,
    pub hooks: Vec<Hook>,
    pub rules: Vec<Rule>,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Kind {
    #[default]
    State,
    Parallel,
    Final,
}

/// The one field that a state may have.
pub enum Data {
    Default(Code),
    Required,
}

pub struct Hook {
    pub moments: Vec<Moment>,
    pub code: Code,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Moment {
    Enter,
    Exit,
    Suspend,
    Resume,
}

pub struct Rule {
    pub trigger: Trigger,
    pub guard: Option<Guard>,
    /// Its `try`.
    pub attempt: Option<Code>,
    /// The `for` of a `defer`, in units.
    pub kept_for: Option<u8>,
    pub reenter: bool,
    pub target: Option<Target>,
    pub action: Option<Code>,
}

pub enum Trigger {
    On(Pattern),
    Priority(Pattern),
    Defer(Pattern),
    /// Sends on the given event, or else the one that matched.
    Forward(Pattern, Option<Signal>),
    Bind(Pattern),
    /// A binding of the query `mood`, whose value is this number plus the reading.
    Query(Pattern, u64, Reading),
    Done(Id),
    /// The pattern has no names, and is about the error's `n`.
    Error(Pattern),
    Always,
    When,
    /// Binds `n` to the context's bits.
    WhenLet,
    After(Length),
    Every(Length),
    /// An `update` block, which takes its turn among the rules as one that always matches.
    Update,
}

pub struct Pattern {
    /// The alternatives; none stands for `_`.
    pub names: Vec<Name>,
    pub binds_n: bool,
    pub n_at_most: Option<u8>,
}

/// The delay of an `after` or the period of an `every`, in units.
pub enum Length {
    Fixed(u8),
    /// The choice that the reading counts to, going round and round.
    Changing {
        by: Reading,
        choices: Vec<u8>,
    },
}

/// A number of ring entries.
#[derive(Clone, Copy)]
pub enum Amount {
    Fixed(u8),
    /// The context's lowest two bits.
    LowBits,
}

pub enum Target {
    States(Vec<Entry>),
    Conduit(usize),
    Push(Vec<Entry>),
    /// Here and below, the entries are the `else`, and may be none.
    Pop(Vec<Entry>),
    Last(Vec<Entry>),
    Revert(Amount, Vec<Entry>),
}

pub enum Entry {
    State { id: Id, field: Option<Field> },
    History { of: Id, deep: bool, fallback: Vec<Entry> },
}

pub enum Field {
    Fresh(Code),
    TakenFrom(Id),
}

pub struct Conduit {
    pub written_in: Id,
    /// It takes `n`.
    pub has_parameter: bool,
    pub condition: Option<Guard>,
    pub branches: Vec<Branch>,
}

pub struct Branch {
    pub guard: Option<Guard>,
    pub target: Target,
    pub action: Option<Code>,
}

/// Tests the parity of a reading, and changes nothing.
pub struct Guard {
    pub number: u64,
    pub reading: Reading,
    pub odd: bool,
}

/// A hook, an action or a field: it traces its label and readings, and then has its effects.
pub struct Code {
    pub label: String,
    /// Unique among a machine and those mounted in it; also tags the datum that a field makes.
    pub number: u64,
    pub readings: Vec<Reading>,
    pub effects: Vec<Effect>,
}

#[derive(Clone, Copy)]
pub enum Reading {
    Bit(u8),
    AllBits,
    IsIn(Id),
    IsDone(Id),
    TimeIn(Id),
    Datum(Id),
    /// How many data exist, suspended ones included.
    LiveData,
    /// The place in written order of the first leaf of the machine mounted in this state.
    MountedLeaf(Id),
    N,
    Dt,
}

#[derive(Clone, Copy)]
pub enum Effect {
    Flip(u8),
    Bump(Id),
    Take(Id),
    Raise(Signal),
    /// Calls a delegate of the machine mounted in this state, and awaits it or not.
    PokeMounted(Id, bool),
    /// Ends the code with an error while this bit is set.
    FailIf(u8),
    /// Awaits a future that yields now and then.
    Pause,
}

impl Rule {
    /// A transition with no guard and no action.
    pub fn bare(trigger: Trigger, target: Target) -> Self {
        Self {
            trigger,
            guard: None,
            attempt: None,
            kept_for: None,
            reenter: false,
            target: Some(target),
            action: None,
        }
    }
}

impl Trigger {
    pub fn binds_n(&self) -> bool {
        match self {
            Self::On(it)
            | Self::Priority(it)
            | Self::Defer(it)
            | Self::Forward(it, _)
            | Self::Bind(it)
            | Self::Query(it, ..)
            | Self::Error(it) => it.binds_n,
            other => matches!(other, Self::WhenLet),
        }
    }

    pub fn length(&self) -> Option<&Length> {
        match self {
            Self::After(length) | Self::Every(length) => Some(length),
            _ => None,
        }
    }
}

/// What a target gives a conduit that takes `n`: a reading, and a number that sets the regions apart.
#[derive(Clone, Copy)]
pub struct Argument(pub Reading, pub u64);

impl Argument {
    pub fn new(sees_n: bool, place: usize) -> Self {
        Self(if sees_n { Reading::N } else { Reading::AllBits }, place as u64)
    }
}

impl Pattern {
    pub fn matches(&self, signal: Signal) -> bool {
        let fits = !signal.name.has_n() || self.n_at_most.is_none_or(|most| signal.n <= most);
        self.names.is_empty() || (self.names.contains(&signal.name) && fits)
    }
}

impl Code {
    pub fn failure(&self) -> Failure {
        Failure::of(self.number)
    }
}

impl Entry {
    /// The state that the entry names.
    pub fn state(&self) -> Id {
        match *self {
            Self::State { id, .. } | Self::History { of: id, .. } => id,
        }
    }
}

impl Chart {
    /// The state and then its ancestors, out to the machine.
    pub fn lineage(&self, id: Id) -> impl Iterator<Item = Id> {
        std::iter::successors(Some(id), |&id| self.states[id].parent)
    }

    /// Whether `id` is `outer` or lies inside it.
    pub fn contains(&self, outer: Id, id: Id) -> bool {
        self.lineage(id).any(|ancestor| ancestor == outer)
    }

    /// Whether the entry lies strictly inside `outer`, where `history P` is a child of `P`.
    pub fn holds(&self, outer: Id, entry: &Entry) -> bool {
        let is_outer_itself = matches!(entry, Entry::State { id, .. } if *id == outer);
        !is_outer_itself && self.contains(outer, entry.state())
    }

    /// The innermost state that stays active when a rule of `source` goes to `entries`.
    pub fn domain(&self, source: Id, reenter: bool, entries: &[Entry]) -> Id {
        let holds_all = |outer| entries.iter().all(|entry| self.holds(outer, entry));
        if !reenter && holds_all(source) {
            return source;
        }
        let mut ancestors = self.lineage(source).skip(1);
        ancestors.find(|&id| !self.is_parallel(id) && holds_all(id)).unwrap_or(ROOT)
    }

    pub fn stack_owner(&self, source: Id) -> Option<Id> {
        self.lineage(source).find(|&id| self.states[id].stack.is_some())
    }

    pub fn ring_owner(&self, source: Id) -> Option<Id> {
        self.lineage(source).find(|&id| self.states[id].remember.is_some())
    }

    /// Whether a conduit takes a parameter, or leads to one that does.
    pub fn decides_anew(&self, conduit: usize) -> bool {
        let Conduit { has_parameter, branches, .. } = &self.conduits[conduit];
        *has_parameter
            || branches
                .iter()
                .any(|it| matches!(it.target, Target::Conduit(next) if self.decides_anew(next)))
    }

    pub fn is_parallel(&self, id: Id) -> bool {
        self.states[id].kind == Kind::Parallel
    }

    pub fn has_clock(&self, id: Id) -> bool {
        let state = &self.states[id];
        let is_remembered =
            !state.forget && state.parent.is_some_and(|it| self.states[it].remember.is_some());
        is_remembered
            || state.is_timed
            || state.rules.iter().any(|it| matches!(it.trigger, Trigger::After(_)))
    }

    pub fn is_leaf(&self, id: Id) -> bool {
        self.states[id].children.is_empty()
    }

    pub fn has_regions(&self) -> bool {
        self.ids().any(|id| self.is_parallel(id))
    }

    pub fn ids(&self) -> std::ops::Range<Id> {
        ROOT..self.states.len()
    }

    pub fn state_name(&self, id: Id) -> String {
        if id == ROOT { self.name.clone() } else { format!("S{id}") }
    }

    /// The machines mounted directly in this one, each once.
    pub fn mounted_charts(&self) -> Vec<&Rc<Chart>> {
        let mut charts: Vec<_> = self.states.iter().filter_map(|s| s.mount.as_ref()).collect();
        charts.sort_by_key(|chart| &chart.name);
        charts.dedup_by_key(|chart| &chart.name);
        charts
    }
}
