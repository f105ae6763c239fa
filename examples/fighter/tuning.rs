//! The numbers that a designer changes. Times are in frames, and lengths in centimetres.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Tuning {
    /// How long a press of jump or attack waits for its chance.
    pub input_buffer: u32,
    /// How long after walking off an edge a jump still works.
    pub coyote_time: u32,
    pub dash_time: u32,
    pub dash_cooldown: u32,
    pub getting_up: u32,
    pub invulnerability: u32,
    pub longest_hang: u32,
    pub run_speed: i32,
    pub dash_speed: i32,
    pub jump_speed: i32,
    pub gravity: i32,
    pub jab: Blow,
    pub cross: Blow,
    pub uppercut: Blow,
}

/// The frame data of one attack.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Blow {
    pub startup: u32,
    pub active: u32,
    pub cancel_window: u32,
    pub recovery: u32,
    pub reach: i32,
    pub damage: u32,
    pub stun: u32,
}

impl Default for Tuning {
    fn default() -> Self {
        let jab = Blow {
            startup: 3,
            active: 2,
            cancel_window: 6,
            recovery: 4,
            reach: 90,
            damage: 5,
            stun: 14,
        };
        Self {
            input_buffer: 5,
            coyote_time: 4,
            dash_time: 8,
            dash_cooldown: 45,
            getting_up: 6,
            invulnerability: 30,
            longest_hang: 25,
            run_speed: 8,
            dash_speed: 25,
            jump_speed: 22,
            gravity: 2,
            jab,
            cross: Blow { startup: 4, damage: 8, ..jab },
            uppercut: Blow { startup: 6, active: 3, recovery: 10, damage: 15, stun: 20, ..jab },
        }
    }
}
