//! Sets the fighters up, plays the script, and writes down what the observer hears.

use std::error::Error;
use std::fmt::Write;

use statemachine::abilities::{Character, Notice, Registry};

use super::bodies;
use super::scene::{Fighter, Scene, Spell, place_of, target};
use super::story::describe;

const STEP: f32 = 0.1;
const FRAMES: u8 = 90;

const MAGE: usize = 0;
const GOBLIN: usize = 1;
const ARCHER: usize = 2;
const POSITIONS: [f32; 3] = [0.0, 2.0, 12.0];

/// The frame, who tries, what, and at whom.
const SCRIPT: &[(u8, usize, &str, Option<usize>)] = &[
    (0, MAGE, "Ability.Stun", Some(GOBLIN)),
    (2, MAGE, "Ability.Walk", None),
    (4, GOBLIN, "Ability.Bash", Some(MAGE)),
    (10, MAGE, "Ability.Stun", Some(GOBLIN)),
    (25, GOBLIN, "Ability.Bash", Some(MAGE)),
    (25, ARCHER, "Ability.Arrow", Some(MAGE)),
    (30, MAGE, "Ability.Stun", Some(ARCHER)),
    (32, MAGE, "Ability.Dash", None),
    (37, MAGE, "Ability.Cleanse", None),
    (40, MAGE, "Ability.Dash", None),
    (45, MAGE, "Ability.Dash", None),
    (55, MAGE, "Ability.Dash", None),
    (60, MAGE, "Ability.Grenade", None),
    (75, MAGE, "Ability.Grenade", None),
];

pub fn tell() -> Result<String, Box<dyn Error>> {
    let mut registry = Registry::<Spell>::new();
    bodies::register(&mut registry);
    registry.load(include_str!("abilities.toml"), toml::from_str)?;
    if let Some(warning) = registry.warnings().pop() {
        return Err(warning.into());
    }
    let names = registry.names();

    let fighter = |name| -> Result<Fighter, Box<dyn Error>> {
        let mut character = Character::new();
        registry.abilities().try_for_each(|ability| character.grant(ability, &registry))?;
        character.stats.set(names["MaxHealth"], 40.0);
        character.stats.set(names["Health"], 40.0);
        character.stats.set(names["Speed"], 6.0);
        Ok(Fighter { name, character })
    };
    let mut fighters = [fighter("mage")?, fighter("goblin")?, fighter("archer")?];
    fighters[MAGE].character.stats.set(names["Mana"], 100.0);
    fighters[MAGE].character.inventory.set(names["Item.Grenade"], 1);
    fighters[ARCHER].character.stats.set(names["Attack"], 8.0);

    let mut story = String::new();
    for frame in 0..FRAMES {
        for (who, notice) in play(frame, &registry, &mut fighters) {
            if let Some(line) = describe(notice, &fighters[who].character, &registry) {
                writeln!(
                    story,
                    "{:.1}s  {:6}  {line}",
                    f32::from(frame) * STEP,
                    fighters[who].name
                )?;
            }
        }
    }
    Ok(story)
}

/// One frame, and what each fighter's observer heard in it.
fn play(frame: u8, registry: &Registry<Spell>, fighters: &mut [Fighter]) -> Vec<(usize, Notice)> {
    let (names, mut heard) = (registry.names(), Vec::new());
    for (me, fighter) in fighters.iter_mut().enumerate() {
        let is_beaten = fighter.character.stats.get(names["Health"]) <= 0.0
            && !fighter.character.tags.has(names["Status.Down"]);
        let (scene, observer) =
            (&mut Scene { me, positions: &POSITIONS }, &mut |it| heard.push((me, it)));
        let mut actor = fighter.character.actor(registry, scene).observed_by(observer);
        actor.update(STEP);
        for &(.., ability, aim) in SCRIPT.iter().filter(|line| (line.0, line.1) == (frame, me)) {
            _ = match aim {
                Some(enemy) => actor.try_start_at(names[ability], target(enemy)),
                None => actor.try_start(names[ability]),
            };
        }
        if is_beaten {
            _ = actor.try_start(names["Ability.Death"]);
        }
    }

    // Effects for others arrive once everyone has had their turn.
    for me in 0..fighters.len() {
        while let Some((victim, effect)) = fighters[me].character.next_outgoing(target(me)) {
            let victim = place_of(victim);
            let observer = &mut |notice| heard.push((victim, notice));
            _ = fighters[victim].character.effects(registry).observed_by(observer).apply(effect);
        }
    }
    heard
}
