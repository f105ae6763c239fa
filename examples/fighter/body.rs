//! The context of a fighter: where it is, and how it moves. All of it is integers, so it replays exactly.

use serde::{Deserialize, Serialize};

use super::tuning::{Blow, Tuning};

/// The stage reaches this far to each side, at a height of zero.
pub const EDGE: i32 = 300;
const ARM_LENGTH: i32 = 40;
const HANGING_DEPTH: i32 = 100;
const ABYSS: i32 = -600;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Body {
    pub tuning: Tuning,
    pub x: i32,
    pub y: i32,
    pub rise: i32,
    /// To the left or the right: -1 or 1.
    pub facing: i32,
    /// Where the player holds the stick: -1, 0 or 1.
    pub stick: i32,
    pub health: u32,
    /// The attack that is out, until it has hit.
    pub blow: Option<Blow>,
}

impl Body {
    pub fn new(x: i32) -> Self {
        let facing = -x.signum();
        Self {
            tuning: Tuning::default(),
            x,
            y: 0,
            rise: 0,
            facing,
            stick: 0,
            health: 40,
            blow: None,
        }
    }

    pub fn is_on_ground(&self) -> bool {
        self.y == 0 && self.rise == 0 && self.x.abs() <= EDGE
    }

    pub fn is_at_ledge(&self) -> bool {
        self.x.abs() - EDGE <= ARM_LENGTH && (1 - HANGING_DEPTH..-ARM_LENGTH).contains(&self.y)
    }

    pub fn is_lost(&self) -> bool {
        self.y < ABYSS
    }

    pub fn reaches(&self, other: &Self, blow: Blow) -> bool {
        (0..=blow.reach).contains(&((other.x - self.x) * self.facing))
            && (other.y - self.y).abs() <= blow.reach
    }

    pub fn steer(&mut self) {
        self.x += self.stick * self.tuning.run_speed;
        if self.stick != 0 {
            self.facing = self.stick;
        }
    }

    pub fn dash(&mut self) {
        self.x += self.facing * self.tuning.dash_speed;
    }

    pub fn fall(&mut self) {
        let was_above = self.y >= 0;
        self.rise -= self.tuning.gravity;
        self.y += self.rise;
        if was_above && self.y <= 0 && self.x.abs() <= EDGE {
            (self.y, self.rise) = (0, 0);
        }
    }

    /// It hangs too low to catch the ledge again when it lets go.
    pub fn hang(&mut self) {
        (self.x, self.y, self.rise) = (self.x.signum() * EDGE, -HANGING_DEPTH, 0);
    }
}
