//! Sets the fighters up, plays the script, and writes down what the observer hears.

use std::cell::RefCell;
use std::error::Error;

use statemachine::abilities::{Character, Ending, Names, Notice, Registry, Tag};

use super::bodies;
use super::scene::{Fighter, Scene, Spell};

const STEP: f32 = 0.1;
const FRAMES: u8 = 85;

/// The frame, who tries, and what.
const SCRIPT: &[(u8, &str, &str)] = &[
    (0, "mage", "Ability.Stun"),
    (2, "mage", "Ability.Walk"),
    (4, "goblin", "Ability.Bash"),
    (10, "mage", "Ability.Stun"),
    (25, "goblin", "Ability.Bash"),
    (25, "archer", "Ability.Walk"),
    (30, "mage", "Ability.Stun"),
    (35, "mage", "Ability.Grenade"),
    (50, "mage", "Ability.Grenade"),
    (70, "mage", "Ability.Stun"),
];

pub fn tell() -> Result<String, Box<dyn Error>> {
    let mut registry = Registry::<Spell>::new();
    bodies::register(&mut registry);
    registry.load(include_str!("abilities.toml"), toml::from_str)?;
    let names = registry.names();

    let fighter = |name, position| -> Result<Fighter, Box<dyn Error>> {
        let mut character = Character::new();
        registry.abilities().try_for_each(|ability| character.grant(ability, &registry))?;
        character.stats.set(names["Health"], 40.0);
        Ok(Fighter { name, position, character })
    };
    let mut mage = [fighter("mage", 0.0)?];
    let mut monsters = [fighter("goblin", 2.0)?, fighter("archer", 12.0)?];
    mage[0].character.stats.set(names["Mana"], 100.0);
    mage[0].character.inventory.set(names["Item.Grenade"], 1);

    let mut story = String::new();
    for frame in 0..FRAMES {
        story += &play(frame, &registry, &mut mage[0], &mut monsters);
        for monster in &mut monsters {
            story += &play(frame, &registry, monster, &mut mage);
        }
    }
    let mana = mage[0].character.stats.get(names["Mana"]);
    Ok(format!("{story}The mage has {mana} mana left.\n"))
}

/// One frame of one fighter, and the lines that it adds to the story.
fn play(
    frame: u8,
    registry: &Registry<Spell>,
    me: &mut Fighter,
    enemies: &mut [Fighter],
) -> String {
    let names = registry.names();
    let death = names["Ability.Death"];
    let is_beaten = me.character.stats.get(names["Health"]) <= 0.0;

    let lines = RefCell::new(Vec::new());
    let (time, name) = (f32::from(frame) * STEP, me.name);
    let say = |text: String| lines.borrow_mut().push(format!("{time:.1}s  {name:6}  {text}\n"));
    let mut observer = |notice| describe(notice, death, names).into_iter().for_each(say);
    let mut scene = Scene { position: me.position, enemies, say: &say };

    let mut actor = me.character.actor(registry, &mut scene).observed_by(&mut observer);
    actor.update(STEP);
    for (.., ability) in SCRIPT.iter().filter(|&&(when, who, _)| (when, who) == (frame, name)) {
        _ = actor.try_start(names[ability]);
    }
    if is_beaten {
        _ = actor.try_start(death);
    }
    lines.take().concat()
}

fn describe(notice: Notice, death: Tag, names: &Names) -> Option<String> {
    Some(match notice {
        Notice::Started(run) => format!("starts {}", names.path(run.ability())),
        // Death is asked for on every frame, and refused on all but the first.
        Notice::Refused(ability, why) if ability != death => {
            format!("cannot start {}: {}", names.path(ability), why.describe(names))
        }
        Notice::Committed(run) => format!("commits {}", names.path(run.ability())),
        Notice::Ended(run, Ending::Canceled { by: Some(tag) }) => {
            format!("has {} cancelled by `{}`", names.path(run.ability()), names.path(tag))
        }
        Notice::Ended(run, Ending::Finished) => format!("finishes {}", names.path(run.ability())),
        _ => return None,
    })
}
