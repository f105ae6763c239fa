use statemachine::dynamic::{AnyNested, Behaviour, Nested, Next, StateSet, View};
use statemachine::signals::{Recorder, Signal};
use statemachine::{Machine, Outcome, Receive, Start, state_machine};

use super::probe::{Mind, Probe, World, named, started, states};

state_machine! {
    machine Fuse(world: World) {
        data length: f32;
        initial Burning;

        state Burning {
            enter { world.log.push("enter Burning".into()); }
            exit { world.log.push("exit Burning".into()); }
            after *length => Blown;
        }
        final Blown;
    }
}

fn fuse() -> Nested<Fuse, (f32,)> {
    Nested::new((2.0,))
}

#[test]
fn a_nested_machine_starts_on_each_entry_and_goes_back_when_it_finishes() {
    let (mut mind, mut world, [_, b, _]) = started(4);
    let fuse = mind.add("fuse", Box::new(fuse())).unwrap();
    mind.go_to(b, &mut world).unwrap();
    for _ in 0..2 {
        world.take();
        mind.go_to(fuse, &mut world).unwrap();
        assert_eq!(mind.tick(0.5, &mut world), Outcome::Handled);
        assert_eq!(mind.next_timer(&mut world), Some(1.5));
        assert_eq!(mind.tick(1.5, &mut world), Outcome::Transitioned);
        assert_eq!(world.take(), ["exit B", "enter Burning", "exit Burning", "enter B"]);
    }
}

#[test]
fn removing_its_state_stops_a_nested_machine() {
    let (mut mind, mut world, _) = started(4);
    let fuse = mind.add("fuse", Box::new(fuse())).unwrap();
    mind.go_to(fuse, &mut world).unwrap();
    let mut recorder = Recorder::new();
    mind.remove_observed(fuse, &mut world, &mut recorder).unwrap();
    assert_eq!(world.take(), ["exit A", "enter Burning", "exit Burning", "enter A"]);
    let Signal::Mounted(state, inner) = recorder.take()[0] else {
        panic!("the nested machine exits first")
    };
    assert_eq!((state, inner.typed()), (fuse, Some(Signal::Exiting(FuseState::Burning))));
}

struct Lit(Nested<Fuse, (f32,)>);

impl Behaviour<World> for Lit {
    fn transition(&mut self, _: &World, view: View<'_>) -> Next {
        view.find("Out").filter(|_| self.0.is_finished()).map_or(Next::Stay, Next::To)
    }

    fn runs(&mut self) -> Option<&mut dyn AnyNested<World>> {
        Some(&mut self.0)
    }
}

fn lit_and_out() -> StateSet<dyn Behaviour<World>> {
    let mut states = StateSet::<dyn Behaviour<World>>::new("Lit", Box::new(Lit(fuse())));
    states.add("Out", Box::new(Probe("Out"))).unwrap();
    states
}

state_machine! {
    machine Twin(world: World) {
        initial Lit;
        state Lit runs Fuse(2.0) { on done => Out; }
        state Out;
    }
}

#[test]
fn the_signals_are_those_of_a_macro_machine() {
    fn live<M: Start<Args, World, Time = f32>, Args>(args: Args) -> (M, Recorder<M::State>) {
        let (world, mut recorder) = (&mut World::default(), Recorder::new());
        let mut machine = M::start_observed(args, world, &mut recorder);
        machine.tick_observed(1.0, world, &mut recorder);
        machine.restart_observed(world, &mut recorder);
        machine.tick_observed(2.0, world, &mut recorder);
        (machine, recorder)
    }
    let (mind, mut heard) = live::<Mind, _>((lit_and_out(), 0));
    let expected = live::<Twin, _>(()).1.take_lines();
    assert!(expected.contains(&"Lit => Out (on done(Lit))".into()));
    let expected: Vec<_> =
        expected.iter().map(|line| line.replace("on done(Lit)", "transition")).collect();
    assert_eq!(named(&mut heard, mind.states()), expected);
}

state_machine! {
    machine Shell(world: World) {
        events { Pause, Learn, Leave }
        stack 1;
        initial Thinking;

        state Thinking runs mind: Mind(states(), 4) {
            on Learn do {
                let state = mind.add("D", Box::new(Probe("D"))).unwrap();
                mind.go_to(state, world).unwrap();
            }
            on Pause => push Paused;
            on Leave => Gone;
        }
        state Paused { on Pause => pop; }
        state Gone;
    }
}

#[test]
fn it_can_be_mounted_edited_suspended_and_stopped() {
    let world = &mut World::default();
    let mut shell = Shell::start(world);
    shell.tick(1.0, world);
    shell.send(ShellEvent::Learn, world);
    let learnt = shell.mounted::<Mind>().unwrap().state();
    shell.send(ShellEvent::Pause, world);
    shell.tick(1.0, world);
    shell.send(ShellEvent::Pause, world);
    let mut recorder = Recorder::new();
    shell.send_observed(ShellEvent::Leave, world, &mut recorder);
    assert_eq!(
        world.take(),
        ["enter A", "update A 1", "exit A", "enter D", "suspend D", "resume D", "exit D"]
    );
    let Signal::Mounted(_, inner) = recorder.take()[0] else {
        panic!("the mounted machine exits first")
    };
    assert_eq!(inner.typed(), Some(Signal::Exiting(learnt)));
}

#[test]
fn its_fault_is_the_outcome_of_the_machine_around_it() {
    let world = &mut World { log: Vec::new(), next: Next::To(started(0).2[1]) };
    assert_eq!(Shell::start(world).tick(1.0, world), Outcome::Faulted);
}

state_machine! {
    machine Delayed(world: World) {
        initial Waiting;
        state Waiting { after 1s => Running; }
        state Running runs Mind(lit_and_out(), 0);
    }
}

#[test]
fn the_overshoot_of_an_after_reaches_a_nested_machine() {
    let world = &mut World::default();
    let mut delayed = Delayed::start(world);
    delayed.tick(1.5, world);
    delayed.tick(1.5, world);
    assert_eq!(world.take(), ["enter Burning", "exit Burning", "enter Out"]);
}

state_machine! {
    machine Restless(world: World) {
        events { Again }
        settle 2;
        fault(_fault) { world.log.push("fault".into()); }
        initial Spinning;
        state Spinning {
            enter { raise!(Again); }
            update(_dt) { raise!(Again); }
            on Again do raise!(Again);
        }
    }
}

#[test]
fn a_fault_of_a_nested_machine_is_the_outcome() {
    let (mut mind, mut world, _) = started(0);
    let restless = mind.add("restless", Box::new(Nested::<Restless>::new(()))).unwrap();
    assert_eq!(mind.go_to(restless, &mut world), Ok(Outcome::Faulted));
    assert_eq!((mind.tick(1.0, &mut world), mind.take_fault()), (Outcome::Faulted, None));
    assert_eq!(world.take(), ["exit A", "fault", "fault"]);
}
