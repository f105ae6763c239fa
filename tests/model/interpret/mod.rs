//! The reference interpreter: the language as plainly as it can be put, with no care for speed.

mod advance;
mod asking;
mod code;
mod entry;
mod errors;
mod kept;
mod run;
mod save;
mod select;
mod show;
mod step;
mod tick;
mod timers;

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, BTreeSet, VecDeque};

use statemachine::{FaultKind, Outcome};

use crate::chart::{Chart, Id};
use crate::feature::Feature;
use crate::rig::call::{Call, Signal, Verb};
use crate::rig::failure::Failure;

/// The lines of each call of a script.
pub type Trace = Vec<Vec<String>>;

/// How often each feature came into play.
pub type Tally = BTreeMap<Feature, u64>;

/// The trace that the driver should print for a script.
pub fn trace(chart: &Chart, is_observed: bool, script: &[Call], tally: &mut Tally) -> Trace {
    let world =
        World { tally: RefCell::new(std::mem::take(tally)), is_observed, ..World::default() };
    let mut machine = Machine::new(chart, &world);
    let mut trace = Vec::new();
    for call in script {
        world.bits.set(world.bits.get() ^ call.flips);
        let outcome = match call.verb {
            Verb::Signal(signal) => {
                machine.dry_run(signal);
                Some(machine.signal(signal))
            }
            Verb::Advance(units) => Some(machine.advance(units)),
            Verb::Tick(units) => Some(machine.tick(units)),
            Verb::Start => {
                machine.start(0);
                machine.stop_if_failed();
                None
            }
            Verb::Save => {
                machine.save();
                None
            }
            Verb::Restart => {
                machine.restart();
                None
            }
            Verb::Stop => {
                machine.stop(0);
                None
            }
        };
        let returned = world.returned.take();
        if world.panicked.get() {
            machine = Machine::new(chart, &world);
        } else {
            world.saw_if(returned.is_some(), Feature::ErrorReturned);
            if let Some((failure, _)) = &returned {
                world.print(failure.line());
            }
            // An error hides the outcome.
            let outcome =
                outcome.map(|own| if returned.is_some() { Outcome::Ignored } else { own });
            if let Some(outcome) = outcome {
                world.print(format!("{outcome:?}"));
            }
        }
        machine.show();
        trace.push(world.lines.take());
        if machine.active.is_empty() {
            break;
        }
    }
    *tally = world.tally.take();
    trace
}

/// What a machine shares with those mounted in it.
#[derive(Default)]
struct World {
    bits: Cell<u8>,
    lines: RefCell<Vec<String>>,
    panicked: Cell<bool>,
    is_observed: bool,
    /// The error of the call that has just ended, and the name of its machine.
    returned: Cell<Option<(Failure, String)>>,
    tally: RefCell<Tally>,
}

impl World {
    fn print(&self, line: String) {
        self.lines.borrow_mut().push(line);
    }

    fn saw(&self, feature: Feature) {
        self.saw_if(true, feature);
    }

    fn saw_if(&self, happened: bool, feature: Feature) {
        if happened {
            *self.tally.borrow_mut().entry(feature).or_default() += 1;
        }
    }
}

struct Machine<'a> {
    chart: &'a Chart,
    world: &'a World,
    active: States<'a>,
    /// What was active inside each state when it last exited.
    records: BTreeMap<Id, Record>,
    kept: Vec<Kept>,
    /// All the time that has passed.
    now: u64,
    /// The states that `is_in!` sees while suspended ones are swapped in to exit.
    active_before_unwinding: Option<BTreeSet<Id>>,
    /// The guards that have run in the current selection.
    asked: BTreeSet<u64>,
    call: Progress,
}

#[derive(Clone, Copy)]
struct Kept {
    event: Signal,
    sent_at: u64,
    deadline: Option<u64>,
}

/// Active states, or one frame of suspended ones, in written order.
type States<'a> = BTreeMap<Id, Live<'a>>;

struct Record {
    states: BTreeSet<Id>,
    /// Those of them that were only on a stack. The tally alone needs this.
    suspended: BTreeSet<Id>,
    /// Whether it has been through a save, for the tally too.
    was_saved: bool,
}

/// All that a state has from its entry to its exit.
#[derive(Default)]
struct Live<'a> {
    datum: Option<Datum>,
    clock: u64,
    /// One for each rule, of which only `after` and `every` use theirs.
    timers: Vec<Timer>,
    updated: bool,
    /// Newest first.
    ring: Vec<(Id, u64)>,
    /// Oldest first.
    frames: Vec<States<'a>>,
    mounted: Option<Box<Machine<'a>>>,
    mounted_is_done: bool,
}

#[derive(Clone, Copy, Default)]
struct Timer {
    fired: bool,
    held_back: bool,
    unspent: u64,
    /// Its length when the rule last had its turn, unless that was zero.
    last_length: Option<u64>,
    meanwhile: Meanwhile,
}

/// What a timer has been through since its rule last had its turn. The tally alone needs this.
#[derive(Clone, Copy, Default)]
#[allow(clippy::struct_excessive_bools, reason = "any of them can happen together")]
struct Meanwhile {
    was_zero: bool,
    skipped: bool,
    suspended: bool,
    saved: bool,
    /// An earlier clause of its state changed its length in this tick.
    changed_within_tick: bool,
}

#[derive(Clone, Copy)]
struct Datum {
    tag: u64,
    bumps: u64,
}

/// What lasts for one call.
#[derive(Default)]
struct Progress {
    dt: u64,
    raised: VecDeque<Stimulus>,
    steps: u32,
    matched: bool,
    transitioned: bool,
    /// The states that were exited, entered, suspended or resumed.
    touched: BTreeSet<Id>,
    fault: Option<Fault>,
    /// Those that no rule has taken, oldest first.
    errors: Vec<Failure>,
    /// How many of them are from earlier steps.
    old_errors: usize,
    /// The states whose `on error` rule has made a transition.
    moved: BTreeSet<Id>,
}

/// What a selection looks for rules for.
#[derive(Clone, Copy)]
enum Stimulus {
    Event(Signal),
    Delegate(Signal),
    Done(Id),
    /// By its `n`.
    Error(u8),
    Always,
}

enum Fault {
    Own(FaultKind, Option<Signal>),
    Mounted,
}

impl<'a> Machine<'a> {
    fn new(chart: &'a Chart, world: &'a World) -> Self {
        Self {
            chart,
            world,
            active: States::new(),
            records: BTreeMap::new(),
            kept: Vec::new(),
            now: 0,
            active_before_unwinding: None,
            asked: BTreeSet::new(),
            call: Progress::default(),
        }
    }

    fn live(&mut self, id: Id) -> &mut Live<'a> {
        self.active.get_mut(&id).expect("the state is active")
    }

    fn active_ids(&self) -> BTreeSet<Id> {
        self.active.keys().copied().collect()
    }

    fn active_children(&self, id: Id) -> Vec<Id> {
        let children = self.chart.states[id].children.iter().copied();
        children.filter(|child| self.active.contains_key(child)).collect()
    }

    fn leaves(&self) -> impl Iterator<Item = Id> {
        self.active.keys().copied().filter(|&id| self.chart.is_leaf(id))
    }
}
