use bevy_app::{FixedUpdate, Update};
use bevy_ecs::prelude::*;
use statemachine::abilities::{Effect, Names, Save, Stats, Tag};
use statemachine_bevy::{
    AbilitiesPlugin, AbilityCommands, AbilityRegistry, AbilitySystems, ApplyEffect, CancelAbility,
    CommitAbility, EndAbility, GrantAbility, GrantedAbilities, HeldTags, ItemCounts, RevokeAbility,
    StatAmounts, TryAbility,
};

use crate::casting::{Game, Stage, Voice};
use crate::rig::{Diary, Rig, assert_logged_once, take_log};

fn casting(mut game: Game) -> Game {
    game.trigger(TryAbility { entity: game.mage, ability: game.fireball });
    assert_eq!(game.app.take_diary(), ["Fireball: started"]);
    game
}

const FINISHED: [&str; 3] = ["the chant stops", "Fireball: committed", "Fireball: finished"];
const CANCELED: [&str; 2] = ["the chant stops", "Fireball: canceled by the game"];

#[test]
fn a_body_runs_in_its_world_and_pays_from_the_components() {
    let mut game = casting(Game::new());
    game.app.frames(3);
    assert!(game.holds(game.mage, "Casting"));
    let granted = game.app.get::<GrantedAbilities<Stage>>(game.mage);
    assert_eq!(granted.get(game.fireball).unwrap().elapsed(), Some(0.375));

    game.app.frames(1);
    assert_eq!(game.app.take_diary(), FINISHED);
    assert!(!game.holds(game.mage, "Casting"));
    assert_eq!(game.app.get::<ItemCounts>(game.mage).get(game.tag("Coal")), 1);
    game.trigger(TryAbility { entity: game.mage, ability: game.fireball });
    assert_eq!(game.app.take_diary(), ["Fireball: short of `Mana` by 10"]);
}

#[test]
fn events_commit_end_and_cancel_an_ability_without_a_body() {
    let mut game = Game::new();
    let (entity, ability) = (game.mage, game.dash);
    game.trigger(EndAbility { entity, ability });
    game.trigger(CancelAbility { entity, ability });
    game.trigger(CommitAbility { entity, ability });
    assert_eq!(game.app.take_diary(), ["Dash: not running"]);

    game.trigger(TryAbility { entity, ability });
    game.trigger(CancelAbility { entity, ability });
    assert_eq!(game.app.take_diary(), ["Dash: started", "Dash: canceled by the game"]);

    game.trigger(TryAbility { entity, ability });
    game.trigger(CommitAbility { entity, ability });
    game.trigger(EndAbility { entity, ability });
    assert_eq!(game.app.take_diary(), ["Dash: started", "Dash: committed", "Dash: finished"]);

    game.app.frames(2);
    game.trigger(TryAbility { entity, ability });
    assert_eq!(game.app.take_diary(), ["Dash: 0.75 s of cooldown left"]);
}

#[test]
fn events_revoke_and_grant() {
    let mut game = casting(Game::new());
    let (entity, ability) = (game.mage, game.fireball);
    game.trigger(RevokeAbility { entity, ability });
    assert_eq!(game.app.take_diary(), CANCELED);
    game.trigger(TryAbility { entity, ability });
    game.trigger(GrantAbility { entity, ability });
    game.trigger(TryAbility { entity, ability });
    assert_eq!(game.app.take_diary(), ["Fireball: not granted", "Fireball: started"]);
}

#[test]
fn a_tag_cancels_a_run() {
    let mut game = casting(Game::new());
    game.stun(game.mage, 0.01);
    game.app.frames(1);
    assert_eq!(game.app.take_diary(), ["the chant stops", "Fireball: canceled by Stunned"]);
}

#[test]
fn timers_run_once_a_frame_with_or_without_abilities() {
    let mut game = Game::new();
    let both = [game.mage, game.app.spawn(HeldTags::default())];
    for entity in both {
        game.stun(entity, 0.5);
    }
    game.app.frames(3);
    assert_eq!(both.map(|entity| game.holds(entity, "Stunned")), [true; 2]);
    game.app.frames(1);
    assert_eq!(both.map(|entity| game.holds(entity, "Stunned")), [false; 2]);
}

#[test]
fn runs_follow_pause_and_speed_in_either_schedule() {
    let plugin = AbilitiesPlugin::<Stage>::new;
    for plugin in [plugin(), plugin().in_schedule(FixedUpdate)] {
        let mut game = casting(Game::with(plugin));
        game.app.clock().pause();
        game.app.frames(8);
        game.app.clock().unpause();
        game.app.clock().set_relative_speed(2.0);
        game.app.frames(1);
        assert!(game.app.take_diary().is_empty());
        game.app.frames(1);
        assert_eq!(game.app.take_diary(), FINISHED);
    }
}

#[test]
fn a_despawn_cancels_every_run() {
    let mut game = casting(Game::new());
    game.trigger(TryAbility { entity: game.mage, ability: game.dash });
    game.app.take_diary();
    game.app.world_mut().despawn(game.mage);
    assert_eq!(game.app.take_diary(), [CANCELED[0], CANCELED[1], "Dash: canceled by the game"]);
}

#[test]
fn removing_or_replacing_the_abilities_or_the_tags_cancels() {
    let changes: [fn(&mut EntityCommands); 3] = [
        |mage| _ = mage.remove::<GrantedAbilities<Stage>>(),
        |mage| _ = mage.insert(GrantedAbilities::<Stage>::default()),
        |mage| _ = mage.insert(HeldTags::default()),
    ];
    for change in changes {
        let mut game = casting(Game::new());
        game.app.command(game.mage, change);
        assert_eq!(game.app.take_diary(), CANCELED);
        assert!(!game.holds(game.mage, "Casting"));
    }
}

#[test]
fn a_try_with_the_spawn_is_not_lost_and_needs_no_stats() {
    let mut game = Game::new();
    let mut commands = game.app.world_mut().commands();
    let abilities = GrantedAbilities::<Stage>::new([game.dash, game.fireball]);
    let mut pupil = commands.spawn(abilities);
    pupil.insert(Voice("a whisper"));
    for ability in [game.dash, game.fireball] {
        pupil.trigger(move |entity| TryAbility { entity, ability });
    }
    game.app.world_mut().flush();
    assert_eq!(game.app.take_diary(), ["Dash: started", "Fireball: short of `Mana` by 20"]);
}

#[test]
fn a_request_that_finds_no_caster_is_dropped_with_a_log_line() {
    let mut game = Game::new();
    let (mage, rock) = (game.mage, game.app.spawn(()));
    game.app.world_mut().despawn(mage);
    game.trigger(TryAbility { entity: mage, ability: game.dash });
    game.trigger(CancelAbility { entity: rock, ability: game.dash });
    game.app.command(mage, |mage| _ = mage.with_actor::<Stage>(|_| unreachable!()));
    let has_none = "the entity has no `GrantedAbilities<Scene>`";
    assert_eq!(
        take_log(),
        [
            format!("WARN dropped a `TryAbility` of `Dash` to {mage}: the entity is gone"),
            format!("WARN dropped a `CancelAbility` of `Dash` to {rock}: {has_none}"),
            format!("WARN dropped a call for its abilities to {mage}: the entity is gone"),
        ]
    );
}

#[test]
fn a_caster_that_lacks_a_component_of_the_world_is_logged() {
    let mut game = casting(Game::new());
    let mage = game.mage;
    game.app.world_mut().entity_mut(mage).remove::<Voice>();
    game.app.frames(2);
    assert_logged_once(&format!("ERROR `GrantedAbilities<Scene>` of {mage} cannot run"));
    game.app.world_mut().despawn(mage);
    assert_logged_once(&format!("ERROR the abilities of {mage} could not be cancelled"));
}

#[test]
fn a_games_own_stats_pay_and_change_only_then() {
    #[derive(Component)]
    struct Mana(f32);

    impl Stats for Mana {
        fn amount(&self, _: Tag, _: &Names) -> f32 {
            self.0
        }

        fn add(&mut self, _: Tag, change: f32, _: &Names) {
            self.0 += change;
        }
    }

    fn watch(changed: Query<&Mana, Changed<Mana>>, mut diary: ResMut<Diary>) {
        changed.iter().for_each(|mana| diary.note(mana.0));
    }

    let mut game = Game::with(AbilitiesPlugin::<Stage, Mana>::new());
    game.app.world_mut().entity_mut(game.mage).insert(Mana(50.0));
    let mut game = casting(game);
    game.app.add_systems(Update, watch.after(AbilitySystems)).frames(8);
    assert_eq!(game.app.take_diary(), ["50", FINISHED[0], FINISHED[1], FINISHED[2], "30"]);
    assert_eq!(game.app.get::<StatAmounts>(game.mage).get(game.tag("Mana")), 30.0);
}

#[test]
fn a_save_is_restored_through_the_actor() {
    let mut game = Game::new();
    let (entity, ability) = (game.mage, game.dash);
    game.trigger(TryAbility { entity, ability });
    game.trigger(CommitAbility { entity, ability });
    let registry = game.app.world().resource::<AbilityRegistry<Stage>>();
    let granted = game.app.get::<GrantedAbilities<Stage>>(entity);
    let save = Save::new(registry, granted, game.app.get::<HeldTags>(entity));

    let entity = game.app.spawn((GrantedAbilities::<Stage>::default(), Voice("an echo")));
    game.app.command(entity, |loaded| {
        loaded.with_actor::<Stage>(move |actor| actor.restore(&save).unwrap());
    });
    game.app.take_diary();
    game.trigger(TryAbility { entity, ability });
    assert_eq!(game.app.take_diary(), ["Dash: 1.00 s of cooldown left"]);
}

#[test]
fn an_effect_without_tags_runs_out_and_ends_with_the_component() {
    let mut game = Game::new();
    let halve = Effect::new("Drain").duration(0.25).multiply("Mana", 0.5);
    let halve =
        game.app.world_mut().resource_mut::<AbilityRegistry<Stage>>().define_effect(halve).unwrap();
    let mana = |game: &Game| game.app.get::<StatAmounts>(game.mage).get(game.tag("Mana"));
    let full = mana(&game);
    for is_removed in [false, true] {
        let world = game.app.world_mut();
        world
            .commands()
            .entity(game.mage)
            .with_actor::<Stage>(move |actor| _ = actor.effects().apply(halve));
        world.flush();
        assert_eq!(mana(&game), full / 2.0);
        if is_removed {
            game.app.world_mut().entity_mut(game.mage).remove::<GrantedAbilities<Stage>>();
        } else {
            game.app.frames(2);
        }
        assert_eq!(mana(&game), full);
    }
}

#[test]
fn a_clone_makes_a_body_of_its_own() {
    let mut game = Game::new();
    let entity = game.app.world_mut().entity_mut(game.mage).clone_and_spawn();
    game.trigger(TryAbility { entity, ability: game.fireball });
    game.app.frames(4);
    assert_eq!(game.app.take_diary().last().unwrap(), "Fireball: finished");
    let mana = game.tag("Mana");
    assert_eq!(
        [game.mage, entity].map(|mage| game.app.get::<StatAmounts>(mage).get(mana)),
        [30.0, 10.0]
    );
}

#[test]
fn a_mere_target_needs_no_component_of_the_bodies_world() {
    let mut game = Game::new();
    let mut registry = game.app.world_mut().resource_mut::<AbilityRegistry<Stage>>();
    let burn = registry
        .define_effect(Effect::new("Burn").duration(9.0).period(0.25).add("Wood", -1.0))
        .unwrap();
    let barrel = game
        .app
        .spawn((GrantedAbilities::<Stage>::default(), StatAmounts::new([(game.tag("Wood"), 9.0)])));
    game.app.world_mut().trigger(ApplyEffect::new(barrel, burn));
    game.app.frames(4);
    assert_eq!(game.app.get::<StatAmounts>(barrel).get(game.tag("Wood")), 7.0);
    game.app.world_mut().despawn(barrel);
    assert!(take_log().is_empty());
}
