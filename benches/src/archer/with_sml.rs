//! stateforward-sml has regions and raised events. Its regions take turns and share no step, so a
//! jump is two events: the bow has to be lowered before the legs enter `Jumping`.

use std::hint::black_box;

use super::{DRAW_TIME, DT, Input, JUMP_TIME};
use crate::workload::Checksum;

pub struct Stride(u64);
pub struct Run;
pub struct Jump;
pub struct LowerBow;
pub struct Aim;
pub struct Loose;
pub struct Tick(f32);
pub struct Holster;
pub struct Unholster;
pub struct Recoil;
/// Never sent, but a table with regions does not compile without a rule that leads to `X`.
pub struct Quit;

sml::sml! {
    Archer {
        *Walking + event<Stride> / walk,
        Walking + event<Run> / process(Holster {}) = Running,
        Walking + event<Jump> = Jumping,
        Walking + event<Recoil> / stagger,
        Running + event<Stride> / run,
        Running + event<Run> / process(Unholster {}) = Walking,
        Running + event<Jump> / process(Unholster {}) = Jumping,
        Jumping + on_entry<_> / take_off,
        Jumping + on_exit<_> / touch_down,
        Jumping + event<Stride> / glide,
        Jumping + event<Tick> [is_down] = Walking,
        Jumping + event<Tick> / fly,
        Jumping + event<Recoil> = Walking,

        *Ready + event<Aim> / raise_bow = Drawing,
        Ready + event<Holster> = Empty,
        Empty + event<Unholster> = Ready,
        Empty + event<Quit> = X,
        Drawing + event<Stride> / sway,
        Precise + event<Stride> / sway,
        Drawing + event<Aim> / lower_bow = Ready,
        Precise + event<Aim> / lower_bow = Ready,
        Drawing + event<LowerBow> / lower_for_jump = Ready,
        Precise + event<LowerBow> / lower_for_jump = Ready,
        Drawing + event<Holster> / put_away = Empty,
        Precise + event<Holster> / put_away = Empty,
        Drawing + event<Tick> [is_drawn] = Precise,
        Drawing + event<Tick> / draw,
        Drawing + event<Loose> / (shoot, process(Recoil {})) = Ready,
        Precise + event<Loose> / (snipe, process(Recoil {})) = Ready,
    }
}

#[derive(Default)]
struct World {
    log: Checksum,
    jump_time: f32,
    draw_time: f32,
}

impl ArcherStateMachineContext for &mut World {
    fn walk(&mut self, &Stride(step): &Stride) -> Result<(), ()> {
        self.log.note(step);
        Ok(())
    }
    fn stagger(&mut self, _: &Recoil) -> Result<(), ()> {
        self.log.note(1);
        Ok(())
    }
    fn run(&mut self, &Stride(step): &Stride) -> Result<(), ()> {
        self.log.note(2 * step);
        Ok(())
    }
    fn take_off(&mut self) -> Result<(), ()> {
        self.jump_time = 0.0;
        self.log.note(2);
        Ok(())
    }
    fn touch_down(&mut self) -> Result<(), ()> {
        self.log.note(3);
        Ok(())
    }
    fn glide(&mut self, &Stride(step): &Stride) -> Result<(), ()> {
        self.log.note(4 * step);
        Ok(())
    }
    fn is_down(&self, &Tick(dt): &Tick) -> Result<bool, ()> {
        Ok(self.jump_time + dt >= JUMP_TIME)
    }
    fn fly(&mut self, &Tick(dt): &Tick) -> Result<(), ()> {
        self.jump_time += dt;
        Ok(())
    }
    fn raise_bow(&mut self, _: &Aim) -> Result<(), ()> {
        self.draw_time = 0.0;
        self.log.note(4);
        Ok(())
    }
    fn sway(&mut self, _: &Stride) -> Result<(), ()> {
        self.log.note(6);
        Ok(())
    }
    fn lower_bow(&mut self, _: &Aim) -> Result<(), ()> {
        self.log.note(5);
        Ok(())
    }
    fn lower_for_jump(&mut self, _: &LowerBow) -> Result<(), ()> {
        self.log.note(5);
        Ok(())
    }
    fn put_away(&mut self, _: &Holster) -> Result<(), ()> {
        self.log.note(5);
        Ok(())
    }
    fn is_drawn(&self, &Tick(dt): &Tick) -> Result<bool, ()> {
        Ok(self.draw_time + dt >= DRAW_TIME)
    }
    fn draw(&mut self, &Tick(dt): &Tick) -> Result<(), ()> {
        self.draw_time += dt;
        Ok(())
    }
    fn shoot(&mut self, _: &Loose) -> Result<(), ()> {
        self.log.note(5);
        self.log.note(7);
        Ok(())
    }
    fn snipe(&mut self, _: &Loose) -> Result<(), ()> {
        self.log.note(5);
        self.log.note(8);
        Ok(())
    }
}

pub fn run(inputs: &[Input]) -> u64 {
    let (mut world, dt) = (World::default(), black_box(DT));
    let mut archer = ArcherStateMachine::new(&mut world);
    for &input in inputs {
        let _ = match input {
            Input::Stride(step) => archer.process_event(Stride(step.into())),
            Input::Run => archer.process_event(Run),
            Input::Jump => {
                let _ = archer.process_event(LowerBow);
                archer.process_event(Jump)
            }
            Input::Aim => archer.process_event(Aim),
            Input::Loose => archer.process_event(Loose),
            Input::Tick => archer.process_event(Tick(dt)),
        };
    }
    world.log.0
}
