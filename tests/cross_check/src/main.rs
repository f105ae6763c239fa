//! Explores random machines with the explorer and with stateright. Both must find as many configurations, and an equally
//! short path to the same violation.

use std::fmt::Debug;
use std::hash::Hash;

use statemachine::testing::{Explorable, Explorer, FindingKind};
use statemachine::{Outcome, Receive, Start};
use stateright::{Checker, Model, Property};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Event {
    A,
    B,
    C,
    Set(u8),
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
struct World {
    count: u8,
    is_high: bool,
}

const EVENTS: [Event; 5] = [Event::A, Event::B, Event::C, Event::Set(0), Event::Set(1)];

#[derive(Clone, Copy, Debug, PartialEq)]
enum Step {
    Send(Event),
    Flip,
    Tick(u32),
    Wait,
}

struct Peer<M> {
    start: (M, World),
    /// It stops at the first count that is this high.
    limit: u8,
}

trait Subject:
    Explorable<World, Time = u32>
    + Receive<Event, World>
    + Start<(), World>
    + Clone
    + Debug
    + Eq
    + Hash
    + Send
    + Sync
    + 'static
{
}

impl<M> Subject for M where
    M: Explorable<World, Time = u32>
        + Receive<Event, World>
        + Start<(), World>
        + Clone
        + Debug
        + Eq
        + Hash
        + Send
        + Sync
        + 'static
{
}

impl<M: Subject> Model for Peer<M> {
    type State = (M, World);
    type Action = Step;

    fn init_states(&self) -> Vec<Self::State> {
        vec![self.start.clone()]
    }

    fn actions(&self, _: &Self::State, steps: &mut Vec<Step>) {
        steps.extend(EVENTS.map(Step::Send));
        steps.extend([Step::Flip, Step::Tick(0), Step::Tick(1), Step::Wait]);
    }

    fn next_state(&self, state: &Self::State, step: Step) -> Option<Self::State> {
        let (mut machine, mut world) = state.clone();
        let outcome = match step {
            Step::Send(event) => machine.send(event, &mut world),
            Step::Tick(dt) => machine.tick(dt, &mut world),
            Step::Wait => machine.tick(machine.next_timer(&mut world)?, &mut world),
            Step::Flip => {
                world.is_high ^= true;
                Outcome::Handled
            }
        };
        (outcome != Outcome::Faulted).then_some((machine, world))
    }

    fn properties(&self) -> Vec<Property<Self>> {
        vec![Property::always("below the limit", |peer: &Self, (_, world): &(M, World)| {
            world.count < peer.limit
        })]
    }
}

/// The configurations, and the steps to a count of 3.
type Comparison = (usize, Option<usize>);

fn compare<M: Subject>() -> Comparison {
    let mut world = World::default();
    let machine = M::start((), &mut world);
    let report = Explorer::new(machine.clone(), world.clone())
        .events(EVENTS)
        .change("flip", |world| world.is_high ^= true)
        .tick(1)
        .always("below 3", |_, world| world.count < 3)
        .run();
    assert!(report.is_complete(), "{report}");
    let violation =
        report.findings().iter().find(|finding| finding.kind() == FindingKind::Condition);
    let own = (report.configurations(), violation.map(|finding| finding.path().len()));

    let check = |limit| {
        Peer { start: (machine.clone(), world.clone()), limit }
            .checker()
            .threads(1)
            .spawn_bfs()
            .join()
    };
    let path = check(3).discovery("below the limit").map(|path| path.into_actions().len());
    assert_eq!(own, (check(u8::MAX).unique_state_count(), path), "{report}");
    own
}

include!(concat!(env!("OUT_DIR"), "/machines.rs"));

fn main() {
    let results: Vec<Comparison> = COMPARISONS.iter().map(|compare| compare()).collect();
    let counts = || results.iter().map(|(count, _)| count);
    println!(
        "{} machines agree, on {} configurations in all and {} in the largest; {} of them have the violation",
        results.len(),
        counts().sum::<usize>(),
        counts().max().unwrap_or(&0),
        results.iter().filter(|(_, path)| path.is_some()).count(),
    );
}
