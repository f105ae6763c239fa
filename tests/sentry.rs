//! The `sentry` example: its story, and each of its rules.

#[path = "../examples/sentry/combat.rs"]
mod combat;
#[path = "../examples/sentry/sentry.rs"]
mod sentry;
#[path = "../examples/sentry/story.rs"]
mod story;
#[path = "../examples/sentry/world.rs"]
mod world;

use std::time::Duration;

use statemachine::Outcome;

use combat::{Attack, Combat, CombatState, CombatSwingData, Fighter};
use sentry::SentryState::{Fight, Patrol, Sleep, Startled, Stunned};
use sentry::{Sentry, SentryEvent, SentryState};
use story::STEP;
use world::{NOTICE_RANGE, World};

const STORY: &str = r#"
 0.0s  Patrol         The sentry walks its round.
 3.0s  Sleep          The sentry nods off.
 3.5s  Sleep          The player sneaks, 2 paces away.
 4.5s  Sleep          The player runs, 3 paces away.
 4.6s  Startled       "Who goes there?"
 5.6s  Fight > Swing  The sentry winds up a lunge.
 6.0s  Stunned        The player bashes with a shield.
 6.0s  Stunned        The lunge stops 0.4s in.
 6.0s  Stunned        The sentry sees stars.
 7.5s  Fight > Swing  The lunge goes on.
 8.1s  Fight > Ready  The lunge hits.
 8.3s  Fight > Ready  The player runs, 20 paces away.
 8.4s  Sleep          The sentry sheathes its sword.
 8.4s  Sleep          The sentry nods off.
13.4s  Patrol         The sentry walks its round.
13.8s  Patrol         The player sneaks, 1 pace away.
13.9s  Startled       "Who goes there?"
14.9s  Fight > Swing  The sentry winds up a slash.
15.5s  Fight > Ready  The slash fells the player.
15.6s  Patrol         The sentry sheathes its sword.
15.6s  Patrol         The sentry walks its round.
"#;

const OUT_OF_RANGE: u32 = NOTICE_RANGE + 1;

struct Scene {
    sentry: Sentry,
    world: World,
}

impl Scene {
    fn patrolling() -> Self {
        let mut world = World::default();
        Self { sentry: Sentry::start(&mut world), world }
    }

    fn asleep() -> Self {
        let mut scene = Self::patrolling();
        assert_eq!(scene.wait(3000), Sleep);
        scene
    }

    /// Lets the player run up to `distance`, and waits until the fight begins.
    fn provoked_from(mut self, distance: u32) -> Self {
        self.world.player.distance = distance;
        self.world.player.is_running = true;
        assert_eq!(self.wait(100), Startled);
        assert_eq!(self.wait(500), Fight);
        self
    }

    fn wait(&mut self, milliseconds: u128) -> SentryState {
        for _ in 0..milliseconds / STEP.as_millis() {
            self.sentry.tick(STEP, &mut self.world);
        }
        self.sentry.state()
    }

    fn bash(&mut self) {
        assert_eq!(self.sentry.send(SentryEvent::Bash, &mut self.world), Outcome::Transitioned);
    }

    fn attack(&self) -> Option<Attack> {
        Some(self.sentry.mounted::<Combat>()?.data::<CombatSwingData>()?.attack)
    }
}

#[test]
fn the_story_is_told_word_for_word() {
    let mut told = Vec::new();
    story::tell(&mut told).unwrap();
    assert_eq!(String::from_utf8(told).unwrap(), STORY.trim_start_matches('\n'));
}

#[test]
fn left_alone_it_patrols_and_sleeps_in_turn() {
    let mut scene = Scene::patrolling();
    assert_eq!(scene.wait(2900), Patrol);
    assert_eq!(scene.wait(100), Sleep);
    assert_eq!(scene.wait(4900), Sleep);
    assert_eq!(scene.wait(100), Patrol);
}

#[test]
fn on_patrol_it_notices_a_sneaking_player() {
    let mut scene = Scene::patrolling();
    scene.world.player.distance = OUT_OF_RANGE;
    assert_eq!(scene.wait(100), Patrol);
    scene.world.player.distance = NOTICE_RANGE;
    assert_eq!(scene.wait(100), Startled);
}

#[test]
fn asleep_it_wakes_only_for_a_player_who_runs_nearby() {
    let mut scene = Scene::asleep();
    scene.world.player.distance = 1;
    assert_eq!(scene.wait(1000), Sleep);

    scene.world.player.distance = OUT_OF_RANGE;
    scene.world.player.is_running = true;
    assert_eq!(scene.wait(1000), Sleep);

    scene.world.player.distance = NOTICE_RANGE;
    assert_eq!(scene.wait(100), Startled);
}

#[test]
fn the_conduit_picks_the_attack_by_distance() {
    for (distance, attack) in [(1, Attack::Slash), (2, Attack::Lunge), (3, Attack::Lunge)] {
        let mut scene = Scene::patrolling().provoked_from(distance);
        scene.wait(500);
        assert_eq!(scene.attack(), Some(attack), "at {distance} paces");
    }
}

#[test]
fn it_holds_its_attack_until_the_player_is_in_reach() {
    let mut scene = Scene::patrolling().provoked_from(4);
    assert_eq!(scene.wait(5000), Fight);
    assert_eq!(scene.attack(), None);

    scene.world.player.distance = 1;
    scene.wait(100);
    assert_eq!(scene.attack(), Some(Attack::Slash));
}

#[test]
fn the_fight_lasts_until_combat_reaches_its_end_state() {
    let mut scene = Scene::patrolling().provoked_from(3);
    scene.wait(500);
    scene.world.player.distance = OUT_OF_RANGE;
    let hearts = scene.world.player.hearts;

    assert_eq!(scene.wait(1000), Fight, "the lunge has to end first");
    assert_eq!(scene.world.news.last().unwrap(), "The lunge misses.");
    assert_eq!(scene.world.player.hearts, hearts);
    assert_eq!(scene.wait(100), Patrol);
    assert!(scene.sentry.mounted::<Combat>().is_none());
}

#[test]
fn after_a_stun_the_swing_goes_on_where_it_stopped() {
    let mut scene = Scene::patrolling().provoked_from(3);
    scene.wait(500 + 700);
    let hearts = scene.world.player.hearts;

    scene.bash();
    // A fresh choice at this distance would be a slash.
    scene.world.player.distance = 1;
    assert_eq!(scene.wait(1400), Stunned);
    assert_eq!(scene.attack(), None);
    assert_eq!(scene.wait(100), Fight);
    assert_eq!(scene.attack(), Some(Attack::Lunge));

    scene.wait(200);
    assert_eq!(scene.world.player.hearts, hearts);
    scene.wait(100);
    assert_eq!(scene.world.player.hearts, hearts - 1);
}

#[test]
fn a_second_bash_starts_the_stun_anew() {
    let mut scene = Scene::asleep();
    scene.bash();
    scene.wait(1000);
    scene.bash();
    assert_eq!(scene.wait(1400), Stunned);
    assert_eq!(scene.wait(100), Sleep);
}

#[test]
fn after_a_fight_it_goes_back_to_what_it_was_doing() {
    for (scene, duty) in [(Scene::patrolling(), Patrol), (Scene::asleep(), Sleep)] {
        let mut scene = scene.provoked_from(NOTICE_RANGE);
        scene.bash();
        assert_eq!(scene.wait(1500), Fight);
        scene.world.player.distance = OUT_OF_RANGE;
        assert_eq!(scene.wait(100), duty, "neither the start nor the stun is remembered");
    }
}

#[test]
fn combat_serves_any_fighter() {
    struct Brawler {
        blows_to_win: u32,
    }

    impl Fighter for Brawler {
        fn distance_to_foe(&self) -> Option<u32> {
            (self.blows_to_win > 0).then_some(1)
        }
        fn wind_up(&mut self, _: Attack) {}
        fn freeze(&mut self, _: Attack, _: Duration) {}
        fn carry_on(&mut self, _: Attack) {}
        fn strike(&mut self, _: Attack) {
            self.blows_to_win -= 1;
        }
    }

    let mut brawler = Brawler { blows_to_win: 3 };
    let mut combat = Combat::start(&mut brawler);
    for _ in 0..100 {
        combat.tick(STEP, &mut brawler);
    }
    assert_eq!((combat.state(), brawler.blows_to_win), (CombatState::Over, 0));
}
