//! The fighters, and what a body sees of the others.

use statemachine::abilities::{Body, Character, Target};

/// The type of every body in this game.
pub type Spell = dyn for<'a> Body<Scene<'a>>;

pub struct Fighter {
    pub name: &'static str,
    pub character: Character<Spell>,
}

/// The world from one fighter's point of view, borrowed for one call.
#[derive(Clone, Copy)]
pub struct Scene<'a> {
    pub me: usize,
    pub positions: &'a [f32],
}

impl Scene<'_> {
    pub fn others_within(&self, reach: f32) -> impl Iterator<Item = Target> + use<'_> {
        let is_near = move |&other: &usize| {
            other != self.me && (self.positions[other] - self.positions[self.me]).abs() <= reach
        };
        (0..self.positions.len()).filter(is_near).map(target)
    }
}

/// A fighter is known to the library by its place in the list.
pub fn target(place: usize) -> Target {
    Target(place as u64)
}

pub fn place_of(target: Target) -> usize {
    usize::try_from(target.0).expect("it was made from a place")
}
