//! Puts notices into words, with what a UI would show at the end of that frame.

use statemachine::abilities::{Character, EffectEnding, Ending, Notice, Registry};

use super::scene::Spell;

pub fn describe(
    notice: Notice,
    character: &Character<Spell>,
    registry: &Registry<Spell>,
) -> Option<String> {
    let names = registry.names();
    let (path, stat) = (|tag| names.path(tag), |name| character.stats.get(names[name]));
    let with_speed = |text: String, effect| match registry.effect(effect) {
        Some(effect) if effect.percent.len() + effect.multiply.len() > 0 => {
            format!("{text}, and has speed {}", stat("Speed"))
        }
        _ => text,
    };
    Some(match notice {
        Notice::Started(run) => format!("starts {}", path(run.ability())),
        Notice::Refused(ability, why) => {
            format!("cannot start {}: {}", path(ability), why.describe(names))
        }
        Notice::Committed(run) => {
            let charges = character.charges(run.ability(), registry).filter(|it| it.most > 1)?;
            format!("has {} of {} charges", charges.left, charges.most)
        }
        Notice::Ended(run, Ending::Canceled { by: Some(tag) }) => {
            format!("has {} cancelled by `{}`", path(run.ability()), path(tag))
        }
        Notice::EffectApplied { effect, .. } => {
            with_speed(format!("gets {}", path(effect)), effect)
        }
        Notice::EffectTicked { effect, .. } => {
            format!("suffers {}, and has health {}", path(effect), stat("Health"))
        }
        Notice::EffectEnded { effect, ending: EffectEnding::Removed { by: Some(by) }, .. } => {
            with_speed(format!("loses {} to {}", path(effect), path(by)), effect)
        }
        Notice::EffectEnded { effect, .. } => with_speed(format!("loses {}", path(effect)), effect),
        Notice::StatAtMin(stat) => format!("has no {} left", path(stat)),
        _ => return None,
    })
}
