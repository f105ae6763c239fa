//! Sets the app up, plays a night in it, and keeps its story.

use std::time::Duration;

use bevy_app::App;
use bevy_ecs::prelude::*;
use bevy_ecs::query::QueryFilter;
use bevy_time::{Time, TimePlugin, TimeUpdateStrategy};
use statemachine::abilities::{Ending, Notice};
use statemachine_bevy::{AbilityNotice, HeldTags, TryAbility};

use crate::caster::{self, Spells};
use crate::ghoul::{self, Distance, Frozen, Hunting, Tally};

const GHOULS: u16 = 10_000;
const SECONDS: u32 = 12;
const FRAMES_PER_SECOND: u32 = 32;

#[derive(Resource, Default)]
struct Story(Vec<String>);

pub fn play() -> Vec<String> {
    let mut app = App::new();
    app.add_plugins((TimePlugin, ghoul::plugin, caster::plugin))
        .insert_resource(TimeUpdateStrategy::ManualDuration(
            Duration::from_secs(1) / FRAMES_PER_SECOND,
        ))
        .init_resource::<Story>()
        .add_observer(tell_of_spells);
    app.world_mut().spawn_batch((0..GHOULS).map(ghoul::ghoul));
    app.update();

    for second in 0..SECONDS {
        if second % 2 == 0 {
            count_ghouls(app.world_mut());
        }
        if second >= 3 {
            app.world_mut().run_system_cached(cast).expect("the caster is there");
        }
        (0..FRAMES_PER_SECOND).for_each(|_| app.update());
    }
    dawn(app.world_mut());
    std::mem::take(&mut app.world_mut().resource_mut::<Story>().0)
}

fn cast(caster: Single<Entity, With<HeldTags>>, spells: Res<Spells>, mut commands: Commands) {
    commands.trigger(TryAbility { entity: *caster, ability: spells.names()["Ability.Nova"] });
}

fn tell_of_spells(heard: On<AbilityNotice>, spells: Res<Spells>, mut commands: Commands) {
    let line = match heard.notice {
        Notice::Started(_) => "the caster chants".into(),
        Notice::Refused(_, why) => format!("no nova: {}", why.describe(spells.names())),
        Notice::Ended(_, Ending::Finished) => "a frost nova bursts".into(),
        Notice::Ended(..) => "the chant is interrupted".into(),
        _ => return,
    };
    commands.queue(move |world: &mut World| tell(world, &line));
}

fn count_ghouls(world: &mut World) {
    let lurking = ghouls::<(Without<Hunting>, Without<Frozen>)>(world).len();
    let (hunting, frozen) =
        (ghouls::<With<Hunting>>(world).len(), ghouls::<With<Frozen>>(world).len());
    let gone = world.resource::<Tally>().gone;
    tell(
        world,
        &format!("{lurking} lurking, {hunting} hunting, {frozen} frozen, {gone} shattered"),
    );
}

/// Despawns the ghouls that are left, whose `exit` hooks count them.
fn dawn(world: &mut World) {
    for ghoul in ghouls::<()>(world) {
        world.despawn(ghoul);
    }
    let Tally { bites, gone } = *world.resource();
    tell(world, &format!("dawn: after {bites} bites, {gone} ghouls have left the field"));
}

fn ghouls<F: QueryFilter>(world: &mut World) -> Vec<Entity> {
    world.query_filtered::<Entity, (With<Distance>, F)>().iter(world).collect()
}

fn tell(world: &mut World, line: &str) {
    let now = world.resource::<Time>().elapsed_secs();
    world.resource_mut::<Story>().0.push(format!("{now:5.2} s  {line}"));
}
