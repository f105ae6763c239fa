//! What the abilities do: a machine and a behaviour tree.

use bonsai_bt::Behavior::{Action, Sequence, Wait};
use bonsai_bt::{BT, Event, UpdateArgs};
use statemachine::abilities::{Application, Body, Cast, MachineBody, Registry, Status};
use statemachine::state_machine;

use super::scene::{Scene, Spell};

const REACH: f32 = 5.0;
const BLAST: f32 = 50.0;

pub fn register(registry: &mut Registry<Spell>) {
    registry.set_body("long cast", || Box::new(MachineBody::<TimedCast, _>::new((1.0,))));
    registry.set_body("short cast", || Box::new(MachineBody::<TimedCast, _>::new((0.1,))));
    registry.set_body("grenade", || Box::new(Grenade::new()));
}

state_machine! {
    machine TimedCast(cx: Cast<'_, Scene<'_>>) {
        data cast_time: f32;
        initial Casting;

        // The commit pays and applies the effects, so an interrupted cast is free and does nothing.
        state Casting {
            after *cast_time => Done do if cx.commit().is_err() {
                cx.cancel();
            };
        }
        final Done;
    }
}

#[derive(Clone)]
enum Step {
    Throw,
    Explode,
}

struct Grenade(BT<Step, ()>);

impl Grenade {
    fn new() -> Self {
        Self(BT::new(Sequence(vec![Action(Step::Throw), Wait(1.0), Action(Step::Explode)]), ()))
    }
}

impl<'a> Body<Scene<'a>> for Grenade {
    fn start(&mut self, _: &mut Cast<'_, Scene<'a>>) -> Status {
        self.0.reset_bt();
        Status::Running
    }

    fn tick(&mut self, dt: f32, cx: &mut Cast<'_, Scene<'a>>) -> Status {
        let outcome = self.0.tick(&Event::from(UpdateArgs { dt }), &mut |step, ()| {
            match step.action {
                Step::Throw if cx.commit().is_err() => return (bonsai_bt::Failure, step.dt),
                Step::Throw => {}
                Step::Explode => explode(cx),
            }
            (bonsai_bt::Success, step.dt)
        });
        match outcome {
            Some((bonsai_bt::Running, _)) => return Status::Running,
            Some((bonsai_bt::Failure, _)) => cx.cancel(),
            _ => {}
        }
        Status::Finished
    }
}

fn explode(cx: &mut Cast<'_, Scene<'_>>) {
    let damage = Application::new(cx.names["Effect.Damage"]).size(BLAST);
    let scene = *cx.world;
    for victim in scene.others_within(REACH) {
        cx.send_effect(victim, damage);
    }
}
