//! Machines that tick in parallel.

use std::collections::HashSet;
use std::sync::Mutex;
use std::thread::{self, ThreadId};
use std::time::{Duration, Instant};

use bevy_app::App;
use bevy_ecs::prelude::*;
use statemachine::signals::Signal;
use statemachine::state_machine;
use statemachine_bevy::{
    EntityMachine, MachinePlugin, MachineSignal, StateMachine, TimeScale, entity_context,
};

use crate::rig::{app_with, frames};

#[derive(Component)]
struct Height(u32);

#[derive(Component)]
struct Ceiling(u32);

#[derive(Component, Default)]
struct Falling;

#[derive(Resource, Default)]
struct Threads {
    seen: Mutex<HashSet<ThreadId>>,
    wait_until: Option<Instant>,
}

impl Threads {
    /// Holds the first thread up until there is a second, which could otherwise come too late.
    fn check_in(&self) {
        self.seen.lock().unwrap().insert(thread::current().id());
        while self.wait_until.is_some_and(|end| Instant::now() < end)
            && self.seen.lock().unwrap().len() < 2
        {
            thread::yield_now();
        }
    }
}

#[derive(Resource, Default)]
struct Story(Vec<String>);

entity_context! {
    struct Air<'a> {
        entity: Entity,
        height: Mut<'a, Height>,
        ceilings: Query<'a, 'a, &'static Ceiling>,
        threads: Res<'a, Threads>,
        commands: Commands<'a, 'a>,
    }
}

state_machine! {
    machine Ball(air: Air<'_>) {
        initial Rising;
        state Rising {
            update(_dt) { air.height.0 += 1; air.threads.check_in(); }
            when air.ceilings.iter().any(|ceiling| air.height.0 >= ceiling.0) => Falling;
        }
        state Falling {
            enter {
                let line = format!("{} bounces", air.entity);
                air.commands.queue(|world: &mut World| world.resource_mut::<Story>().0.push(line));
            }
            update(_dt) { air.height.0 -= 1; }
            after 0.25s => Rising;
        }
    }
}

impl EntityMachine for Ball {
    type Context = Air<'static>;
}

fn juggle(plugin: MachinePlugin<Ball>, threads: Threads, set_up: fn(&mut App, &[Entity])) -> App {
    let mut app = app_with(plugin);
    app.insert_resource(threads).init_resource::<Story>().world_mut().spawn(Ceiling(7));
    let balls = (0..2000).map(|number| (StateMachine::<Ball>::default(), Height(number % 7)));
    let balls: Vec<_> = app.world_mut().spawn_batch(balls).collect();
    set_up(&mut app, &balls);
    frames(&mut app, 12);
    app
}

fn results(app: &mut App) -> (Vec<(Entity, u32, bool)>, Vec<String>) {
    let mut query = app.world_mut().query::<(Entity, &Height, Has<Falling>)>();
    let mut balls: Vec<_> =
        query.iter(app.world()).map(|(ball, height, falls)| (ball, height.0, falls)).collect();
    balls.sort_unstable();
    (balls, std::mem::take(&mut app.world_mut().resource_mut::<Story>().0))
}

fn listen(app: &mut App, _: &[Entity]) {
    app.add_observer(|heard: On<MachineSignal<Ball>>, mut story: ResMut<Story>| {
        if let Signal::Exited(_) | Signal::Entered(_) = heard.signal {
            story.0.push(format!("{} {}", heard.entity, heard.signal));
        }
    });
}

#[test]
fn the_ticks_are_spread_over_threads() {
    let threads = Threads {
        wait_until: Some(Instant::now() + Duration::from_secs(30)),
        ..Threads::default()
    };
    let app = juggle(MachinePlugin::new().in_parallel(), threads, |_, _| {});
    assert!(app.world().resource::<Threads>().seen.lock().unwrap().len() > 1);
}

#[test]
fn signals_and_commands_come_in_the_order_of_the_entities() {
    for set_up in [|_: &mut App, _: &[Entity]| {}, listen] {
        let [in_turn, in_parallel] = [MachinePlugin::new(), MachinePlugin::new().in_parallel()]
            .map(|plugin| results(&mut juggle(plugin, Threads::default(), set_up)));
        assert!(in_turn.1.len() > 2000 && in_turn == in_parallel);
    }
}

#[test]
fn markers_time_scales_and_late_starts_work_as_on_one_thread() {
    let plugin = || MachinePlugin::new().mark::<Falling>(BallState::Falling).start_on_first_tick();
    let [in_turn, in_parallel] = [plugin(), plugin().in_parallel()].map(|plugin| {
        let (balls, mut story) = results(&mut juggle(plugin, Threads::default(), |app, balls| {
            balls
                .iter()
                .step_by(3)
                .for_each(|&ball| _ = app.world_mut().entity_mut(ball).insert(TimeScale(0.5)));
            listen(app, balls);
        }));
        story.sort_unstable();
        (balls, story)
    });
    assert!(in_turn.0.iter().any(|&(.., falls)| falls) && in_turn == in_parallel);
}
