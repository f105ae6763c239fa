//! What the abilities do: two machines and a behaviour tree.

use bonsai_bt::Behavior::{Action, Sequence, Wait};
use bonsai_bt::{BT, Event, UpdateArgs};
use statemachine::abilities::{Body, Cast, MachineBody, Registry, Status};
use statemachine::state_machine;

use super::scene::{Scene, Spell};

const REACH: f32 = 5.0;
const BLAST: f32 = 50.0;

pub fn register(registry: &mut Registry<Spell>) {
    registry.set_body("stun", || Box::new(MachineBody::<Stun, _>::new((1.0, 5.0))));
    registry.set_body("bash", || Box::new(MachineBody::<Stun, _>::new((0.1, 0.3))));
    registry.set_body("death", || Box::new(MachineBody::<Death>::new(())));
    registry.set_body("grenade", || Box::new(Grenade::new()));
}

state_machine! {
    machine Stun(cx: Cast<'_, Scene<'_>>) {
        data cast_time: f32;
        data stun_time: f32;
        initial Casting;

        // Paying only at the end makes an interrupted cast free.
        state Casting {
            after *cast_time => Done do match cx.commit() {
                Ok(()) => stun_enemies(cx, *stun_time),
                Err(_) => cx.cancel(),
            };
        }
        final Done;
    }
}

fn stun_enemies(cx: &mut Cast<'_, Scene<'_>>, seconds: f32) {
    let say = cx.world.say;
    for enemy in cx.world.enemies_within(REACH) {
        let tags = &mut enemy.character.tags;
        if !tags.has(cx.names["Status.Down"]) {
            tags.add_for(cx.names["Movement.Blocked.Stunned"], seconds, cx.names);
            say(format!("stuns the {} for {seconds} s", enemy.name));
        }
    }
}

state_machine! {
    machine Death(cx: Cast<'_, Scene<'_>>) {
        initial Falling;

        state Falling { after 1s => Dead; }
        final Dead { enter { cx.tags.add(cx.names["Status.Down.Dead"], cx.names); } }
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
    let (say, health) = (cx.world.say, cx.names["Health"]);
    for enemy in cx.world.enemies_within(REACH) {
        let stats = &mut enemy.character.stats;
        stats.set(health, stats.get(health) - BLAST);
        say(format!("hits the {} for {BLAST}", enemy.name));
    }
}
