use std::hint::black_box;

use statig::prelude::*;

use super::{DT, Input};
use crate::workload::Checksum;

pub enum Event {
    Stride(u64),
    Run,
    Jump,
    Aim,
    Loose,
    Tick(f32),
    Holster,
    Unholster,
    Recoil,
}

#[derive(Default)]
pub struct World {
    log: Checksum,
    raised: Option<Event>,
}

mod locomotion {
    use statig::prelude::*;

    use super::{Event, World};
    use crate::archer::JUMP_TIME;

    pub struct Legs;

    #[state_machine(initial = "State::walk()")]
    impl Legs {
        #[state]
        fn walk(event: &Event, context: &mut World) -> Outcome<State> {
            match event {
                Event::Stride(step) => {
                    context.log.note(*step);
                    Handled
                }
                Event::Run => {
                    context.raised = Some(Event::Holster);
                    Transition(State::run())
                }
                Event::Jump => Transition(State::jump(0.0)),
                Event::Recoil => {
                    context.log.note(1);
                    Handled
                }
                _ => Super,
            }
        }

        #[state]
        fn run(event: &Event, context: &mut World) -> Outcome<State> {
            match event {
                Event::Stride(step) => {
                    context.log.note(2 * step);
                    Handled
                }
                Event::Run => {
                    context.raised = Some(Event::Unholster);
                    Transition(State::walk())
                }
                Event::Jump => {
                    context.raised = Some(Event::Unholster);
                    Transition(State::jump(0.0))
                }
                _ => Super,
            }
        }

        #[state(entry_action = "enter_jump", exit_action = "exit_jump")]
        fn jump(time: &mut f32, event: &Event, context: &mut World) -> Outcome<State> {
            match event {
                Event::Stride(step) => {
                    context.log.note(4 * step);
                    Handled
                }
                Event::Tick(dt) => {
                    *time += dt;
                    if *time >= JUMP_TIME { Transition(State::walk()) } else { Handled }
                }
                Event::Recoil => Transition(State::walk()),
                _ => Super,
            }
        }

        #[action]
        fn enter_jump(context: &mut World) {
            context.log.note(2);
        }

        #[action]
        fn exit_jump(context: &mut World) {
            context.log.note(3);
        }
    }
}

mod mechanics {
    use statig::prelude::*;

    use super::{Event, World};
    use crate::archer::DRAW_TIME;

    /// The shot is noted on exit, since statig runs an action before the exits.
    #[derive(Default)]
    pub struct Arms {
        shot: Option<u64>,
    }

    #[state_machine(initial = "State::ready()")]
    impl Arms {
        #[state]
        fn empty(event: &Event) -> Outcome<State> {
            match event {
                Event::Unholster => Transition(State::ready()),
                _ => Super,
            }
        }

        #[state]
        fn ready(event: &Event) -> Outcome<State> {
            match event {
                Event::Aim => Transition(State::drawing(0.0)),
                Event::Holster => Transition(State::empty()),
                _ => Super,
            }
        }

        #[superstate(entry_action = "enter_aiming", exit_action = "exit_aiming")]
        fn aiming(event: &Event, context: &mut World) -> Outcome<State> {
            match event {
                Event::Stride(_) => {
                    context.log.note(6);
                    Handled
                }
                Event::Aim | Event::Jump => Transition(State::ready()),
                Event::Holster => Transition(State::empty()),
                _ => Super,
            }
        }

        #[state(superstate = "aiming")]
        fn drawing(&mut self, time: &mut f32, event: &Event) -> Outcome<State> {
            match event {
                Event::Tick(dt) => {
                    *time += dt;
                    if *time >= DRAW_TIME { Transition(State::precise()) } else { Handled }
                }
                Event::Loose => {
                    self.shot = Some(7);
                    Transition(State::ready())
                }
                _ => Super,
            }
        }

        #[state(superstate = "aiming")]
        fn precise(&mut self, event: &Event) -> Outcome<State> {
            match event {
                Event::Loose => {
                    self.shot = Some(8);
                    Transition(State::ready())
                }
                _ => Super,
            }
        }

        #[action]
        fn enter_aiming(context: &mut World) {
            context.log.note(4);
        }

        #[action]
        fn exit_aiming(&mut self, context: &mut World) {
            context.log.note(5);
            if let Some(shot) = self.shot.take() {
                context.log.note(shot);
                context.raised = Some(Event::Recoil);
            }
        }
    }
}

pub fn run(inputs: &[Input]) -> u64 {
    let (world, dt) = (&mut World::default(), black_box(DT));
    let mut legs = locomotion::Legs.uninitialized_state_machine().init_with_context(world);
    let mut arms =
        mechanics::Arms::default().uninitialized_state_machine().init_with_context(world);
    for &input in inputs {
        match input {
            Input::Stride(step) => {
                legs.handle_with_context(&Event::Stride(step.into()), world);
                arms.handle_with_context(&Event::Stride(step.into()), world);
            }
            Input::Run => legs.handle_with_context(&Event::Run, world),
            Input::Jump => {
                arms.handle_with_context(&Event::Jump, world);
                legs.handle_with_context(&Event::Jump, world);
            }
            Input::Aim => arms.handle_with_context(&Event::Aim, world),
            Input::Loose => arms.handle_with_context(&Event::Loose, world),
            Input::Tick => {
                legs.handle_with_context(&Event::Tick(dt), world);
                arms.handle_with_context(&Event::Tick(dt), world);
            }
        }
        match world.raised.take() {
            Some(Event::Recoil) => legs.handle_with_context(&Event::Recoil, world),
            Some(raised) => arms.handle_with_context(&raised, world),
            None => {}
        }
    }
    world.log.0
}
