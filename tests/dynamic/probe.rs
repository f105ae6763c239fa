//! A state that logs its hooks and answers what the test tells it to.

use statemachine::dynamic::{Behaviour, DynamicMachine, Handle, Next, StateSet, View};
use statemachine::signals::Recorder;
use statemachine::{Machine, Outcome};

#[derive(Default)]
pub struct World {
    pub log: Vec<String>,
    pub next: Next,
}

impl World {
    pub fn take(&mut self) -> Vec<String> {
        std::mem::take(&mut self.log)
    }
}

pub type Mind = DynamicMachine<dyn Behaviour<World>>;

pub struct Probe(pub &'static str);

impl Behaviour<World> for Probe {
    fn enter(&mut self, world: &mut World) {
        world.log.push(format!("enter {}", self.0));
    }

    fn exit(&mut self, world: &mut World) {
        world.log.push(format!("exit {}", self.0));
    }

    fn update(&mut self, dt: f32, world: &mut World) {
        world.log.push(format!("update {} {dt}", self.0));
    }

    fn transition(&mut self, world: &World, _: View<'_>) -> Next {
        world.next
    }

    fn suspend(&mut self, world: &mut World) {
        world.log.push(format!("suspend {}", self.0));
    }

    fn resume(&mut self, world: &mut World) {
        world.log.push(format!("resume {}", self.0));
    }
}

/// The states `A`, which is the default, `B` and `C`.
pub fn states() -> StateSet<dyn Behaviour<World>> {
    let mut states = StateSet::<dyn Behaviour<World>>::new("A", Box::new(Probe("A")));
    for name in ["B", "C"] {
        states.add(name, Box::new(Probe(name))).unwrap();
    }
    states
}

pub fn started(remember: u16) -> (Mind, World, [Handle; 3]) {
    let states = states();
    let handles = ["A", "B", "C"].map(|name| states.find(name).unwrap());
    (Mind::start(states, remember, &mut World::default()), World::default(), handles)
}

/// A tick of one second, in which the active state answers `next`.
pub fn answer(mind: &mut Mind, next: Next) -> Outcome {
    mind.tick(1.0, &mut World { log: Vec::new(), next })
}

/// What `recorder` has heard, with names in place of the handles of `states`.
pub fn named<B: ?Sized>(recorder: &mut Recorder<Handle>, states: &StateSet<B>) -> Vec<String> {
    let rename = |line: String| {
        states.iter().fold(line, |line, (state, name)| line.replace(&state.to_string(), name))
    };
    recorder.take_lines().into_iter().map(rename).collect()
}
