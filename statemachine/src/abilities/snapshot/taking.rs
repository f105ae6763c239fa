//! From a character to a snapshot.

use alloc::string::String;

use super::{
    Canceler, Outgoing, SavedApplication, SavedBody, SavedRun, SavedStack, Snapshot, Value,
};
use crate::abilities::amounts::finite;
use crate::abilities::effects::StackState;
use crate::abilities::saving::{Count, Timer};
use crate::abilities::stats::Side;
use crate::abilities::tags::Holder;
use crate::abilities::{
    Abilities, Ability, Amounts, Application, Character, Names, Registry, Tags,
};
use crate::known_version::KnownVersion;

impl<B: Clone> Character<B> {
    /// All of it by name, for a save file. For a rollback in memory, a clone is much faster.
    #[must_use]
    pub fn snapshot(&self, registry: &Registry<B>) -> Snapshot<B> {
        Snapshot::new(registry, &self.abilities, &self.tags, &self.stats, &self.inventory)
    }
}

impl<B: Clone> Snapshot<B> {
    /// Saves the parts of a character that are kept apart. For stats or items of the game's own type,
    /// pass `&Amounts::new()` and save those beside it.
    #[must_use]
    pub fn new(
        registry: &Registry<B>,
        abilities: &Abilities<B>,
        tags: &Tags,
        stats: &Amounts<f32>,
        items: &Amounts<u32>,
    ) -> Self {
        let (names, effects) = (registry.names(), &abilities.effects);
        let path = |tag| String::from(names.path(tag));
        let unheard = |wanted| {
            let stats = stats.shaping.unheard().filter(|&(_, side)| side == wanted);
            stats.map(|(stat, _)| path(stat)).collect()
        };
        let stacks = effects.stacks.iter().map(|state| SavedStack::of(state, names));
        let outgoing = effects.outgoing.iter().map(|&(target, ref application)| Outgoing {
            target,
            application: SavedApplication::of(application, names),
        });
        let bases =
            stats.bases().map(|(stat, base)| Value { stat: path(stat), value: finite(base) });
        Self {
            version: KnownVersion,
            granted: abilities.iter().map(|ability| path(ability.tag())).collect(),
            runs: abilities.iter().filter_map(|it| SavedRun::of(it, tags, names)).collect(),
            runs_started: abilities.runs_started,
            tags: Count::all(tags, Holder::Game, names),
            timers: Timer::all(tags, names),
            stats: bases.collect(),
            unheard_min: unheard(Side::Min),
            unheard_max: unheard(Side::Max),
            items: items.iter().map(|(item, count)| Count { tag: path(item), count }).collect(),
            effect_clock: effects.clock,
            effects: stacks.collect(),
            effects_applied: effects.applied,
            outgoing: outgoing.collect(),
        }
    }
}

impl<B: Clone> SavedRun<B> {
    fn of(ability: &Ability<B>, tags: &Tags, names: &Names) -> Option<Self> {
        let (state, path) = (ability.state.as_ref()?, |tag| String::from(names.path(tag)));
        let watches = tags.watches().iter().filter(|watch| watch.ability == ability.tag());
        let cancelers =
            watches.map(|it| Canceler { tag: path(it.watched), arrived: it.arrived.map(path) });
        Some(Self {
            ability: path(ability.tag()),
            serial: state.run.serial,
            elapsed: state.clock.sum(),
            is_committed: state.is_committed,
            target: state.target,
            holds: Count::all(tags, Holder::Ability(ability.tag()), names),
            canceled_by: cancelers.collect(),
            body: ability.body.as_deref().map(|body| SavedBody { state: body.clone() }),
        })
    }
}

impl SavedStack {
    pub(super) fn of(state: &StackState, names: &Names) -> Self {
        Self {
            stack: state.stack,
            application: SavedApplication::of(&state.application, names),
            held_by: state.holder.map(|ability| names.path(ability).into()),
            began: state.began,
            last_tick: state.last_tick,
            paused_at: state.paused_at,
        }
    }
}

impl SavedApplication {
    fn of(application: &Application, names: &Names) -> Self {
        let stats = application.source_stats.iter().flatten();
        Self {
            effect: names.path(application.effect).into(),
            size: application.size,
            source: application.source,
            source_stats: stats
                .map(|&(stat, value)| Value { stat: names.path(stat).into(), value })
                .collect(),
        }
    }
}
