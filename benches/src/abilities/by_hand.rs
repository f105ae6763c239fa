//! The one ability that is used, as four numbers.

use super::{CAST_TIME, COOLDOWN, COST, MANA, Rules, STUN_TIME};

pub struct Game;

pub struct Character {
    mana: f32,
    stunned_for: f32,
    cooldown: f32,
    casting_for: Option<f32>,
}

impl Rules for Game {
    type Character = Character;

    fn character(&self) -> Character {
        Character { mana: MANA, stunned_for: 0.0, cooldown: 0.0, casting_for: None }
    }

    fn update(&self, character: &mut Character, dt: f32, hits: &mut u64) {
        character.stunned_for -= dt;
        character.cooldown -= dt;
        character.casting_for = character.casting_for.map(|time| time + dt);
        if character.casting_for.take_if(|time| *time >= CAST_TIME).is_some() {
            character.mana -= COST;
            character.cooldown = COOLDOWN;
            *hits += 1;
        }
    }

    fn stun(&self, character: &mut Character) {
        character.stunned_for = STUN_TIME;
        character.casting_for = None;
    }

    fn try_cast(&self, character: &mut Character) -> bool {
        let Character { mana, stunned_for, cooldown, casting_for } = character;
        let may = casting_for.is_none() && *stunned_for <= 0.0 && *cooldown <= 0.0 && *mana >= COST;
        if may {
            *casting_for = Some(0.0);
        }
        may
    }
}
