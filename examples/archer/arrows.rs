//! Arrows, in the air and in the quiver.

use super::geometry::Vec2;

pub struct Arrow {
    pub at: Vec2,
    pub direction: Vec2,
    pub kind: ArrowKind,
    pub is_spent: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ArrowKind {
    Plain,
    /// Flies on through every enemy in its way.
    Piercing,
}

impl ArrowKind {
    fn speed(self) -> f32 {
        match self {
            Self::Plain => 20.0,
            Self::Piercing => 36.0,
        }
    }
}

impl Arrow {
    pub fn new(from: Vec2, to: Vec2, kind: ArrowKind) -> Self {
        Self { at: from, direction: from.toward(to), kind, is_spent: false }
    }

    pub fn fly(&mut self, dt: f32) {
        self.at += self.direction * (self.kind.speed() * dt);
    }

    pub fn hits(&self, at: Vec2) -> bool {
        !self.is_spent && self.at.distance(at) <= 0.8
    }
}

/// Holds a few arrows, and slowly gets them back.
pub struct Quiver {
    arrows: u8,
    refilling_for: f32,
}

impl Quiver {
    pub const CAPACITY: u8 = 5;
    pub const FULL: Self = Self { arrows: Self::CAPACITY, refilling_for: 0.0 };
    const REFILL_TIME: f32 = 0.8;

    pub fn arrows(&self) -> u8 {
        self.arrows
    }

    pub fn take(&mut self) {
        self.arrows = self.arrows.saturating_sub(1);
    }

    pub fn refill(&mut self, dt: f32) {
        if self.arrows < Self::CAPACITY {
            self.refilling_for += dt;
        }
        if self.refilling_for >= Self::REFILL_TIME {
            self.refilling_for = 0.0;
            self.arrows += 1;
        }
    }
}
