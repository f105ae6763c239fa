//! Putting definitions into a registry, all of them or none.

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::vec::Vec;

use super::effects::EffectRules;
use super::lookup::{Flaw, register};
use super::rulebook::Entry;
use super::rules::Rules;
use super::stats::{Limits, MOST_LINKS};
use super::{
    Definition, DefinitionError, DefinitionKind, Effect, Mistake, Registry, StatBounds, Tag,
};

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Batch {
    pub stats: Vec<StatBounds>,
    pub effects: Vec<Effect>,
    pub abilities: Vec<Definition>,
}

/// What to do with a definition whose tag has one already.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Known {
    Refuse,
    #[cfg(feature = "serde")]
    Replace,
}

/// What each tag of a batch had in a map before.
struct Undo<T>(BTreeMap<Tag, Option<T>>);

const DUPLICATE: Flaw = ("tag", Mistake::Duplicate);

impl<B: ?Sized> Registry<B> {
    pub(super) fn take_in(&mut self, batch: Batch, known: Known) -> Result<(), DefinitionError> {
        let mark = self.book.names.mark();
        let (mut stats, mut effects) = (Undo(BTreeMap::new()), Undo(BTreeMap::new()));
        let checked = self
            .take_in_stats(batch.stats, known, &mut stats)
            .and_then(|()| self.take_in_effects(batch.effects, known, &mut effects))
            .and_then(|()| self.check_abilities(batch.abilities, known));
        let entries = match checked {
            Ok(entries) => entries,
            Err(error) => {
                stats.restore(&mut self.book.stats);
                effects.restore(&mut self.book.effects);
                self.book.names.go_back_to(mark);
                return Err(error);
            }
        };
        self.book.revision += u32::from(!stats.0.is_empty() || !effects.0.is_empty());
        for entry in entries {
            let place = *self.places.entry(entry.rules.tag).or_insert(self.book.abilities.len());
            match self.book.abilities.get_mut(place) {
                Some(earlier) => *earlier = entry,
                None => self.book.abilities.push(entry),
            }
        }
        Ok(())
    }

    fn take_in_stats(
        &mut self,
        stats: Vec<StatBounds>,
        known: Known,
        undo: &mut Undo<(StatBounds, Limits)>,
    ) -> Result<(), DefinitionError> {
        if stats.is_empty() {
            return Ok(());
        }
        let book = &mut self.book;
        for bounds in stats {
            let blame = DefinitionKind::Stat.blame(&bounds.tag);
            let tag = register("tag", &bounds.tag, &mut book.names).map_err(&blame)?;
            let limits = Limits::new(&bounds, &mut book.names).map_err(&blame)?;
            undo.insert(&mut book.stats, tag, (bounds.clone(), limits), known).map_err(blame)?;
        }
        for (bounds, limits) in book.stats.values() {
            let is_too_long = |&(_, stat): &_| book.links_from(stat, MOST_LINKS - 1).is_none();
            if let Some((field, _)) = limits.stats().find(is_too_long) {
                return Err(DefinitionKind::Stat.blame(&bounds.tag)((
                    field,
                    Mistake::BoundsItself,
                )));
            }
        }
        Ok(())
    }

    fn take_in_effects(
        &mut self,
        effects: Vec<Effect>,
        known: Known,
        undo: &mut Undo<(Effect, EffectRules)>,
    ) -> Result<(), DefinitionError> {
        let book = &mut self.book;
        let can_pause = effects.iter().any(|effect| !effect.paused_by.is_empty());
        for effect in effects {
            let blame = DefinitionKind::Effect.blame(&effect.tag);
            let rules = EffectRules::new(&effect, &mut book.names).map_err(&blame)?;
            undo.insert(&mut book.effects, rules.tag, (effect.clone(), rules), known)
                .map_err(blame)?;
        }
        match can_pause.then(|| book.effect_in_a_loop_of_pauses()).flatten() {
            Some(tag) => {
                let blame = DefinitionKind::Effect.blame(&book.effects[&tag].0.tag);
                Err(blame(("paused_by", Mistake::PausesItself)))
            }
            None => Ok(()),
        }
    }

    fn check_abilities(
        &mut self,
        definitions: Vec<Definition>,
        known: Known,
    ) -> Result<Vec<Entry>, DefinitionError> {
        let (mut entries, mut seen) = (Vec::new(), BTreeSet::new());
        for definition in definitions {
            let checked = self.check_ability(&definition, known, &mut seen);
            let (rules, maker) = checked.map_err(DefinitionKind::Ability.blame(&definition.tag))?;
            entries.push(Entry { definition, rules, maker });
        }
        if known != Known::Refuse {
            // An ability of another file may apply an effect that has changed.
            for entry in self.book.abilities.iter().filter(|entry| !seen.contains(&entry.rules.tag))
            {
                let blame = DefinitionKind::Ability.blame(&entry.definition.tag);
                entry.rules.check_effects(&self.book).map_err(blame)?;
            }
        }
        Ok(entries)
    }

    fn check_ability(
        &mut self,
        definition: &Definition,
        known: Known,
        seen: &mut BTreeSet<Tag>,
    ) -> Result<(Rules, Option<usize>), Flaw> {
        let rules = Rules::new(definition, &mut self.book.names)?;
        if (known == Known::Refuse && self.places.contains_key(&rules.tag))
            || !seen.insert(rules.tag)
        {
            return Err(DUPLICATE);
        }
        rules.check_effects(&self.book)?;
        let maker = definition.body.as_ref().map(|name| {
            self.maker_named(name).ok_or_else(|| ("body", Mistake::UnknownBody(name.clone())))
        });
        Ok((rules, maker.transpose()?))
    }
}

impl<T> Undo<T> {
    fn insert(
        &mut self,
        map: &mut BTreeMap<Tag, T>,
        tag: Tag,
        value: T,
        known: Known,
    ) -> Result<(), Flaw> {
        if self.0.contains_key(&tag) || (known == Known::Refuse && map.contains_key(&tag)) {
            return Err(DUPLICATE);
        }
        self.0.insert(tag, map.insert(tag, value));
        Ok(())
    }

    fn restore(self, map: &mut BTreeMap<Tag, T>) {
        for (tag, earlier) in self.0 {
            map.remove(&tag);
            map.extend(earlier.map(|value| (tag, value)));
        }
    }
}
