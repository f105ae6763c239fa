//! The fighters, and what a body sees of the others.

use statemachine::abilities::{Body, Character};

/// The type of every body in this game.
pub type Spell = dyn for<'a> Body<Scene<'a>>;

pub struct Fighter {
    pub name: &'static str,
    pub position: f32,
    pub character: Character<Spell>,
}

/// The world from one fighter's point of view, borrowed for one call.
pub struct Scene<'a> {
    pub position: f32,
    pub enemies: &'a mut [Fighter],
    pub say: &'a dyn Fn(String),
}

impl Scene<'_> {
    pub fn enemies_within(&mut self, reach: f32) -> impl Iterator<Item = &mut Fighter> {
        let position = self.position;
        self.enemies.iter_mut().filter(move |enemy| (enemy.position - position).abs() <= reach)
    }
}
