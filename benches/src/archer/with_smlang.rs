//! smlang's hooks do not get the shared context, so they are actions here.

use std::hint::black_box;

use super::{DRAW_TIME, DT, Input, JUMP_TIME};
use crate::workload::Checksum;

smlang::statemachine! {
    name: Legs,
    temporary_context: &mut World,
    transitions: {
        *Walk + Stride(u64) / walk,
        Walk + Run / holster = Run,
        Walk + Jump / take_off = Jump,
        Walk + Recoil / stagger,
        Run + Stride(u64) / run,
        Run + Run / unholster = Walk,
        Run + Jump / leap = Jump,
        Jump + Stride(u64) / glide,
        Jump + Tick(f32) [is_down] / touch_down = Walk,
        Jump + Tick(f32) / fly,
        Jump + Recoil / fall = Walk,
    }
}

smlang::statemachine! {
    name: Arms,
    temporary_context: &mut World,
    transitions: {
        *Ready + Aim / raise_bow = Drawing,
        Ready + Holster = Empty,
        Empty + Unholster = Ready,
        Drawing | Precise + Stride / sway,
        Drawing | Precise + Aim / lower_bow = Ready,
        Drawing | Precise + Jump / lower_bow = Ready,
        Drawing | Precise + Holster / lower_bow = Empty,
        Drawing + Tick(f32) [is_drawn] = Precise,
        Drawing + Tick(f32) / draw,
        Drawing + Loose / shoot = Ready,
        Precise + Loose / snipe = Ready,
    }
}

pub enum Raised {
    Holster,
    Unholster,
    Recoil,
}

#[derive(Default)]
pub struct World {
    log: Checksum,
    raised: Option<Raised>,
}

struct Timer(f32);

impl LegsStateMachineContext for Timer {
    fn is_down(&self, _: &mut World, dt: &f32) -> Result<bool, ()> {
        Ok(self.0 + dt >= JUMP_TIME)
    }
    fn walk(&mut self, world: &mut World, step: u64) -> Result<(), ()> {
        world.log.note(step);
        Ok(())
    }
    fn run(&mut self, world: &mut World, step: u64) -> Result<(), ()> {
        world.log.note(2 * step);
        Ok(())
    }
    fn glide(&mut self, world: &mut World, step: u64) -> Result<(), ()> {
        world.log.note(4 * step);
        Ok(())
    }
    fn holster(&mut self, world: &mut World) -> Result<(), ()> {
        world.raised = Some(Raised::Holster);
        Ok(())
    }
    fn unholster(&mut self, world: &mut World) -> Result<(), ()> {
        world.raised = Some(Raised::Unholster);
        Ok(())
    }
    fn take_off(&mut self, world: &mut World) -> Result<(), ()> {
        self.0 = 0.0;
        world.log.note(2);
        Ok(())
    }
    fn leap(&mut self, world: &mut World) -> Result<(), ()> {
        world.raised = Some(Raised::Unholster);
        self.0 = 0.0;
        world.log.note(2);
        Ok(())
    }
    fn stagger(&mut self, world: &mut World) -> Result<(), ()> {
        world.log.note(1);
        Ok(())
    }
    fn touch_down(&mut self, world: &mut World, _: f32) -> Result<(), ()> {
        world.log.note(3);
        Ok(())
    }
    fn fly(&mut self, _: &mut World, dt: f32) -> Result<(), ()> {
        self.0 += dt;
        Ok(())
    }
    fn fall(&mut self, world: &mut World) -> Result<(), ()> {
        world.log.note(3);
        Ok(())
    }
}

impl ArmsStateMachineContext for Timer {
    fn is_drawn(&self, _: &mut World, dt: &f32) -> Result<bool, ()> {
        Ok(self.0 + dt >= DRAW_TIME)
    }
    fn raise_bow(&mut self, world: &mut World) -> Result<(), ()> {
        self.0 = 0.0;
        world.log.note(4);
        Ok(())
    }
    fn sway(&mut self, world: &mut World) -> Result<(), ()> {
        world.log.note(6);
        Ok(())
    }
    fn lower_bow(&mut self, world: &mut World) -> Result<(), ()> {
        world.log.note(5);
        Ok(())
    }
    fn draw(&mut self, _: &mut World, dt: f32) -> Result<(), ()> {
        self.0 += dt;
        Ok(())
    }
    fn shoot(&mut self, world: &mut World) -> Result<(), ()> {
        world.log.note(5);
        world.log.note(7);
        world.raised = Some(Raised::Recoil);
        Ok(())
    }
    fn snipe(&mut self, world: &mut World) -> Result<(), ()> {
        world.log.note(5);
        world.log.note(8);
        world.raised = Some(Raised::Recoil);
        Ok(())
    }
}

pub fn run(inputs: &[Input]) -> u64 {
    let (world, dt) = (&mut World::default(), black_box(DT));
    let (mut legs, mut arms) =
        (LegsStateMachine::new(Timer(0.0)), ArmsStateMachine::new(Timer(0.0)));
    macro_rules! send {
        ($($machine:ident: $event:expr),*) => {{ $(let _ = $machine.process_event(world, $event);)* }};
    }
    for &input in inputs {
        match input {
            Input::Stride(step) => {
                send!(legs: LegsEvents::Stride(step.into()), arms: ArmsEvents::Stride)
            }
            Input::Run => send!(legs: LegsEvents::Run),
            Input::Jump => send!(arms: ArmsEvents::Jump, legs: LegsEvents::Jump),
            Input::Aim => send!(arms: ArmsEvents::Aim),
            Input::Loose => send!(arms: ArmsEvents::Loose),
            Input::Tick => send!(legs: LegsEvents::Tick(dt), arms: ArmsEvents::Tick(dt)),
        }
        match world.raised.take() {
            Some(Raised::Holster) => send!(arms: ArmsEvents::Holster),
            Some(Raised::Unholster) => send!(arms: ArmsEvents::Unholster),
            Some(Raised::Recoil) => send!(legs: LegsEvents::Recoil),
            None => {}
        }
    }
    world.log.0
}
