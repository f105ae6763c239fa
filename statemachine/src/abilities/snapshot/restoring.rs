//! From a snapshot to a character. No body and no observer is called.

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::mem;

use super::{SavedApplication, SavedRun, SavedStack, Snapshot};
use crate::__private::Clock;
use crate::abilities::effects::StackState;
use crate::abilities::saving::{Count, Timer, find_ability, find_tag};
use crate::abilities::stats::Side;
use crate::abilities::tags::{Holder, Watch};
use crate::abilities::{Application, Character, Registry, Tag, UnknownName};

impl<B: Clone> Snapshot<B> {
    /// The character as it was, under the numbers that `registry` has now.
    ///
    /// # Errors
    ///
    /// If the snapshot has a name that the registry does not.
    pub fn restore(&self, registry: &Registry<B>) -> Result<Character<B>, UnknownName> {
        let (mut character, names) = (Character::new(), registry.names());
        let Character { abilities, tags, stats, inventory } = &mut character;
        Count::restore(&self.tags, Holder::Game, tags, names)?;
        Timer::restore(&self.timers, tags, names)?;
        for base in &self.stats {
            stats.set(find_tag(names, &base.stat)?, base.value);
        }
        for item in &self.items {
            inventory.set(find_tag(names, &item.tag)?, item.count);
        }
        for path in &self.granted {
            abilities.grant(find_ability(registry, path)?, registry, tags)?;
        }
        abilities.runs_started = self.runs_started;

        let mut watches = Vec::new();
        for run in &self.runs {
            run.restore(&mut character, &mut watches, registry)?;
        }
        self.restore_effects(&mut character, registry)?;
        // Last, or the tags above would count as arriving now.
        for watch in watches {
            character.tags.watch(watch);
        }
        Ok(character)
    }

    fn restore_effects(
        &self,
        character: &mut Character<B>,
        registry: &Registry<B>,
    ) -> Result<(), UnknownName> {
        let (active, names) = (&mut character.abilities.effects, registry.names());
        (active.clock, active.applied) = (self.effect_clock, self.effects_applied);
        for saved in &self.effects {
            active.stacks.push(saved.restore(registry)?);
        }
        for saved in &self.outgoing {
            let effect = find_tag(names, &saved.application.effect)?;
            active.outgoing.push((saved.target, saved.application.restore(effect, registry)?));
        }
        character.effects(registry).follow_the_rulebook();
        for (stats, side) in [(&self.unheard_min, Side::Min), (&self.unheard_max, Side::Max)] {
            for stat in stats {
                character.stats.shaping.mark_unheard(find_tag(names, stat)?, side);
            }
        }
        Ok(())
    }
}

impl<B> Snapshot<B> {
    /// Leaves out what has a name that `registry` does not, and returns those names. This is how a save
    /// outlives the removal of an ability, an effect or a tag from the game.
    pub fn drop_unknown(&mut self, registry: &Registry<B>) -> Vec<UnknownName> {
        let (names, mut dropped) = (registry.names(), Vec::new());
        let mut keep = |found: Result<Tag, UnknownName>| {
            dropped.extend(found.clone().err().filter(|name| !dropped.contains(name)));
            found.is_ok()
        };
        self.granted.retain(|path| keep(find_ability(registry, path)));
        self.runs.retain(|run| keep(find_ability(registry, &run.ability)));
        self.effects.retain(|stack| {
            keep(find_effect(registry, &stack.application.effect))
                && stack.held_by.iter().all(|path| keep(find_ability(registry, path)))
        });
        self.outgoing.retain(|sent| keep(find_effect(registry, &sent.application.effect)));

        let mut has = |path: &str| keep(find_tag(names, path));
        for run in &mut self.runs {
            run.holds.retain(|hold| has(&hold.tag));
            run.canceled_by.retain(|canceler| has(&canceler.tag));
            run.canceled_by.iter_mut().for_each(|it| _ = it.arrived.take_if(|path| !has(path)));
        }
        let applied = self.effects.iter_mut().map(|stack| &mut stack.application);
        for application in applied.chain(self.outgoing.iter_mut().map(|sent| &mut sent.application))
        {
            application.source_stats.retain(|value| has(&value.stat));
        }
        self.tags.retain(|count| has(&count.tag));
        self.items.retain(|count| has(&count.tag));
        self.timers.retain(|timer| has(&timer.tag));
        self.stats.retain(|base| has(&base.stat));
        self.unheard_min.retain(|stat| has(stat));
        self.unheard_max.retain(|stat| has(stat));
        dropped
    }
}

impl<B: Clone> SavedRun<B> {
    fn restore(
        &self,
        Character { abilities, tags, .. }: &mut Character<B>,
        watches: &mut Vec<Watch>,
        registry: &Registry<B>,
    ) -> Result<(), UnknownName> {
        let (ability, names) = (find_ability(registry, &self.ability)?, registry.names());
        abilities.grant(ability, registry, tags)?;
        let index = abilities.position(ability).expect("it has just been granted");
        let state = abilities.begin(index, self.serial, self.target);
        (state.clock, state.is_committed) = (Clock::from_sum(self.elapsed), self.is_committed);
        let granted = &mut abilities.granted[index];
        let body = self.body.as_ref().map(|body| Box::new(body.state.clone()));
        // The saved body may be from before a patch, so it serves only this run.
        granted.next_body = Some(mem::replace(&mut granted.body, body));

        Count::restore(&self.holds, Holder::Ability(ability), tags, names)?;
        for canceler in &self.canceled_by {
            let arrived =
                canceler.arrived.as_ref().map(|path| find_tag(names, path)).transpose()?;
            watches.push(Watch { ability, watched: find_tag(names, &canceler.tag)?, arrived });
        }
        Ok(())
    }
}

impl SavedStack {
    pub(super) fn restore<B: ?Sized>(
        &self,
        registry: &Registry<B>,
    ) -> Result<StackState, UnknownName> {
        let effect = find_effect(registry, &self.application.effect)?;
        Ok(StackState {
            holder: self.held_by.as_ref().map(|path| find_ability(registry, path)).transpose()?,
            last_tick: self.last_tick,
            paused_at: self.paused_at,
            ..StackState::new(self.stack, self.application.restore(effect, registry)?, self.began)
        })
    }
}

impl SavedApplication {
    fn restore<B: ?Sized>(
        &self,
        effect: Tag,
        registry: &Registry<B>,
    ) -> Result<Application, UnknownName> {
        let mut application = Application { size: self.size, source: self.source, ..effect.into() };
        for (slot, saved) in application.source_stats.iter_mut().zip(&self.source_stats) {
            *slot = Some((find_tag(registry.names(), &saved.stat)?, saved.value));
        }
        Ok(application)
    }
}

fn find_effect<B: ?Sized>(registry: &Registry<B>, path: &str) -> Result<Tag, UnknownName> {
    let effect = registry.names().find(path).filter(|&tag| registry.effect(tag).is_some());
    effect.ok_or_else(|| UnknownName::Effect(path.into()))
}
