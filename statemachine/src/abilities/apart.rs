//! For an engine that copies and saves each part of a character on its own, as Bevy does components.
//! It is hidden, and `statemachine-bevy` pins the version of this crate.

use super::tags::Holder;
use super::{Abilities, Ability, Effects, Registry, Tags, Target};

#[doc(hidden)]
impl<B: ?Sized> Abilities<B> {
    /// A copy without the runs and the effects that those hold. Each body is made anew at its next start.
    #[must_use]
    pub fn __without_runs(&self) -> Self {
        let mut effects = self.effects.clone();
        effects.stacks.retain(|state| state.holder.is_none());
        effects.outgoing.clear();
        // What follows from the stacks has to be worked out again.
        effects.revision = 0;
        let granted = self.granted.iter().map(Ability::unstarted).collect();
        Self { granted, running: 0, runs_started: self.runs_started, effects }
    }

    /// Takes in `tags` that were copied or loaded apart from these abilities. What runs held that are
    /// not here is dropped, and the next call works out anew what the effects hold.
    pub fn __rejoin(&mut self, registry: &Registry<B>, tags: &mut Tags) {
        let is_over = |&ability: &_| self.run_of(ability).is_none();
        while let Some(ability) = { tags.abilities_with_claims().find(is_over) } {
            tags.forget(ability);
        }
        tags.release_all(Holder::Effects);
        self.effects.revision = 0;
        self.make_room(registry, tags);
    }

    /// Changes the source of each effect.
    pub fn __map_targets(&mut self, mut map: impl FnMut(Target) -> Target) {
        for state in self.effects.stacks.iter_mut() {
            state.application.source = state.application.source.map(&mut map);
        }
    }
}

#[doc(hidden)]
impl Effects<'_> {
    /// What an update does for a character that has no run, and so needs no world.
    pub fn __advance(&mut self, dt: f32) {
        if self.book.has_effects() {
            self.advance(dt);
        } else {
            self.tags.advance(dt);
        }
    }

    /// Takes in a reload, and what the game has done to the stats and tags, without passing time.
    pub fn __catch_up(&mut self) {
        if self.book.has_effects() {
            self.catch_up();
        }
    }
}
