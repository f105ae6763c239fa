//! Characters that each have a poison, a slow and a blessing, and a health that is kept within bounds.

use std::hint::black_box;

use statemachine::abilities::{Character, Effect, NoBody, Registry, StatBounds, Tag};

use super::{CHARACTERS, DT, FRAMES};
use crate::workload::{Checksum, Version, Workload};

const HEALTH: f32 = 1000.0;
const SPEED: f32 = 8.0;
const DAMAGE: f32 = 2.0;
const LASTS: f32 = 4.0;

#[derive(Clone, Copy)]
struct Shape {
    period: f32,
    /// Each character is slowed anew once in this many frames.
    frames_between_slows: usize,
    /// Whether a tag can pause the poison. None ever does.
    can_pause: bool,
}

pub fn effects() -> Workload {
    workload("effect-updates", Shape { period: 0.5, frames_between_slows: 128, can_pause: false })
}

pub fn busy_effects() -> Workload {
    workload("effect-ticks", Shape { period: DT, frames_between_slows: 8, can_pause: true })
}

fn workload(name: &'static str, shape: Shape) -> Workload {
    let versions = vec![
        version("hand-written", shape, move || ByHand(shape)),
        version("statemachine", shape, move || ByRules::new(shape)),
    ];
    Workload { name, unit: "character and frame", versions }
}

trait Game: 'static {
    type Character;

    fn character(&self) -> Self::Character;
    fn update(&self, character: &mut Self::Character, dt: f32);
    fn slow(&self, character: &mut Self::Character);
    fn speed(&self, character: &Self::Character) -> f32;
    fn health(&self, character: &Self::Character) -> f32;
}

fn version<G: Game>(name: &'static str, shape: Shape, game: impl Fn() -> G + 'static) -> Version {
    Version::new(name, CHARACTERS * FRAMES, move || {
        let game = game();
        let mut characters: Vec<_> = (0..CHARACTERS).map(|_| game.character()).collect();
        Box::new(move || {
            let mut checksum = Checksum::default();
            for frame in 0..FRAMES {
                let (dt, mut distance) = (black_box(DT), 0.0);
                for (turn, character) in (frame..).zip(&mut characters) {
                    game.update(character, dt);
                    if turn & (shape.frames_between_slows - 1) == 0 {
                        game.slow(character);
                    }
                    distance += game.speed(character);
                }
                checksum.note(distance.to_bits().into());
            }
            characters.iter().for_each(|it| checksum.note(game.health(it).to_bits().into()));
            checksum.0
        })
    })
}

struct ByHand(Shape);

struct Numbers {
    health: f32,
    max_health: f32,
    base_speed: f32,
    is_sheltered: bool,
    poisoned_for: f32,
    since_tick: f32,
    slowed_for: f32,
    blessed_for: f32,
}

impl Game for ByHand {
    type Character = Numbers;

    fn character(&self) -> Numbers {
        Numbers {
            health: HEALTH,
            max_health: HEALTH,
            base_speed: SPEED,
            is_sheltered: black_box(false),
            poisoned_for: LASTS,
            since_tick: 0.0,
            slowed_for: LASTS,
            blessed_for: LASTS,
        }
    }

    fn update(&self, character: &mut Numbers, dt: f32) {
        if character.poisoned_for > 0.0 && !(self.0.can_pause && character.is_sheltered) {
            character.since_tick += dt.min(character.poisoned_for);
            character.poisoned_for -= dt;
            while character.since_tick >= self.0.period {
                character.since_tick -= self.0.period;
                character.health = (character.health - DAMAGE).max(0.0).min(character.max_health);
            }
        }
        character.slowed_for -= dt;
        character.blessed_for -= dt;
    }

    fn slow(&self, character: &mut Numbers) {
        character.slowed_for = LASTS;
    }

    fn speed(&self, character: &Numbers) -> f32 {
        let blessing = if character.blessed_for > 0.0 { 1.25 } else { 1.0 };
        let slow = if character.slowed_for > 0.0 { 0.5 } else { 1.0 };
        character.base_speed * blessing * slow
    }

    fn health(&self, character: &Numbers) -> f32 {
        character.health
    }
}

struct ByRules {
    registry: Registry<NoBody>,
    effects: [Tag; 3],
    health: Tag,
    speed: Tag,
}

impl ByRules {
    fn new(shape: Shape) -> Self {
        let mut registry = Registry::new();
        let health =
            registry.define_stat(StatBounds::new("Health").min(0.0).max("MaxHealth")).unwrap();
        let poison = Effect::new("Poison").period(shape.period).add("Health", -DAMAGE);
        let effects = [
            poison.holds(["Status.Poisoned"]).paused_by(shape.can_pause.then_some("Sheltered")),
            Effect::new("Slow").multiply("Speed", 0.5).holds(["Status.Slowed"]).stack_limit(1),
            Effect::new("Blessing").percent("Speed", 25.0),
        ];
        let effects = effects.map(|effect| registry.define_effect(effect.duration(LASTS)).unwrap());
        Self { speed: registry.names()["Speed"], registry, effects, health }
    }
}

impl Game for ByRules {
    type Character = Character<NoBody>;

    fn character(&self) -> Self::Character {
        let mut character = Character::new();
        character.stats.set(self.registry.names()["MaxHealth"], HEALTH);
        character.stats.set(self.health, HEALTH);
        character.stats.set(self.speed, SPEED);
        for effect in self.effects {
            character.effects(&self.registry).apply(effect).unwrap();
        }
        character
    }

    #[inline]
    fn update(&self, character: &mut Self::Character, dt: f32) {
        character.actor(&self.registry, &mut ()).update(dt);
    }

    fn slow(&self, character: &mut Self::Character) {
        character.effects(&self.registry).apply(self.effects[1]).unwrap();
    }

    fn speed(&self, character: &Self::Character) -> f32 {
        character.stats.get(self.speed)
    }

    fn health(&self, character: &Self::Character) -> f32 {
        character.stats.get(self.health)
    }
}
