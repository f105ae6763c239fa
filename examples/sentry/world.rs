//! What the sentry senses and acts on.

use std::time::Duration;

use super::combat::{Attack, Fighter};

/// How many paces away the sentry can notice the player.
pub const NOTICE_RANGE: u32 = 6;

pub struct Player {
    /// Paces from the sentry.
    pub distance: u32,
    pub is_running: bool,
    pub hearts: u32,
}

pub struct World {
    pub player: Player,
    /// What has happened and is not printed yet.
    pub news: Vec<String>,
}

impl Default for World {
    fn default() -> Self {
        Self { player: Player { distance: 20, is_running: false, hearts: 2 }, news: Vec::new() }
    }
}

impl World {
    pub fn player_is_near(&self) -> bool {
        self.distance_to_foe().is_some()
    }

    pub fn tell(&mut self, news: impl Into<String>) {
        self.news.push(news.into());
    }
}

impl Fighter for World {
    fn distance_to_foe(&self) -> Option<u32> {
        let Player { distance, hearts, .. } = self.player;
        (hearts > 0 && distance <= NOTICE_RANGE).then_some(distance)
    }

    fn wind_up(&mut self, attack: Attack) {
        self.tell(format!("The sentry winds up a {}.", name(attack)));
    }

    fn freeze(&mut self, attack: Attack, progress: Duration) {
        self.tell(format!("The {} stops {:.1}s in.", name(attack), progress.as_secs_f32()));
    }

    fn carry_on(&mut self, attack: Attack) {
        self.tell(format!("The {} goes on.", name(attack)));
    }

    fn strike(&mut self, attack: Attack) {
        let result = if self.can_reach(attack) {
            self.player.hearts -= 1;
            if self.player.hearts == 0 { "fells the player" } else { "hits" }
        } else {
            "misses"
        };
        self.tell(format!("The {} {result}.", name(attack)));
    }
}

fn name(attack: Attack) -> &'static str {
    match attack {
        Attack::Slash => "slash",
        Attack::Lunge => "lunge",
    }
}
