//! The enemies, each a small machine of its own.

use statemachine::state_machine;

use super::geometry::Vec2;
use super::world::Body;

const REACH: f32 = 1.3;

state_machine! {
    pub machine Ghoul(hunt: Hunt<'_>) {
        events { Shot }
        data speed: f32;
        initial Alive;

        state Alive {
            initial Rising;
            on Shot => Dying;

            state Rising { after 1s => Chasing; }
            state Chasing {
                when hunt.is_in_reach() => Striking;
                update(dt) { hunt.approach(*speed * dt); }
            }
            state Striking { after 500ms => Chasing do hunt.strike(); }
        }
        state Dying { after 600ms => Gone; }
        final Gone;
    }
}

/// What a ghoul may touch while it runs: its own position, and the archer.
pub struct Hunt<'a> {
    at: &'a mut Vec2,
    prey: &'a mut Body,
}

impl Hunt<'_> {
    fn is_in_reach(&self) -> bool {
        self.at.distance(self.prey.at) <= REACH
    }

    fn approach(&mut self, distance: f32) {
        *self.at += self.at.toward(self.prey.at) * distance;
    }

    fn strike(&mut self) {
        if self.is_in_reach() {
            self.prey.wound();
        }
    }
}

pub struct Enemy {
    pub at: Vec2,
    pub ghoul: Ghoul,
}

impl Enemy {
    pub fn rise(mut at: Vec2, speed: f32, prey: &mut Body) -> Self {
        let ghoul = Ghoul::start(speed, &mut Hunt { at: &mut at, prey });
        Self { at, ghoul }
    }

    pub fn is_alive(&self) -> bool {
        self.ghoul.is_in(GhoulState::Alive)
    }

    pub fn tick(&mut self, dt: f32, prey: &mut Body) {
        self.ghoul.tick(dt, &mut Hunt { at: &mut self.at, prey });
    }

    pub fn shoot(&mut self, prey: &mut Body) {
        self.ghoul.send(GhoulEvent::Shot, &mut Hunt { at: &mut self.at, prey });
    }
}
