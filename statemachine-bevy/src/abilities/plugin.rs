use std::fmt;
use std::marker::PhantomData;

use bevy_app::{App, Plugin, Update};
use bevy_ecs::component::Mutable;
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::{InternedScheduleLabel, ScheduleLabel};
use statemachine::abilities::{Inventory, Stats};

use super::caster::Setup;
use super::events::Notices;
use super::{
    AbilityRegistry, CancelAbility, CommitAbility, EndAbility, GrantAbility, ItemCounts,
    RevokeAbility, StatAmounts, TryAbility, TryAbilityAt, effects, systems, updating,
};
use crate::EntityContext;
use crate::misuse::explain_conflicts;
use crate::outbox::{Outbox, Sender};

/// Runs every entity's [`GrantedAbilities`](super::GrantedAbilities) and the timers of its
/// [`HeldTags`](super::HeldTags), in `Update` by Bevy's `Time`. An app has one such plugin.
///
/// `C` is what a body gets as its `world`. Costs are paid from the components `S` and `I`; an entity
/// without them has nothing to pay with. A body has the tags, `S` and `I` in its `Cast`, so `C` must
/// not borrow them too.
///
/// ```
/// use bevy_app::App;
/// use bevy_time::TimePlugin;
/// use statemachine::abilities::Definition;
/// use statemachine_bevy::{AbilitiesPlugin, AbilityRegistry, GrantedAbilities, HeldTags, TryAbility};
///
/// let mut app = App::new();
/// app.add_plugins((TimePlugin, AbilitiesPlugin::<()>::new()));
///
/// let world = app.world_mut();
/// let mut registry = world.resource_mut::<AbilityRegistry>();
/// let ability = registry.define(Definition::new("Ability.Crouch").add(["Stance.Low"]))?;
/// let low = registry.names()["Stance.Low"];
///
/// let entity = world.spawn(GrantedAbilities::<()>::new([ability])).id();
/// world.trigger(TryAbility { entity, ability });
/// assert!(world.get::<HeldTags>(entity).unwrap().has(low));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[must_use = "a plugin does nothing until it is added to an app"]
pub struct AbilitiesPlugin<C = (), S = StatAmounts, I = ItemCounts> {
    schedule: InternedScheduleLabel,
    types: PhantomData<fn(C, S, I)>,
}

/// The system that updates abilities and the timers of tags.
#[derive(SystemSet, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct AbilitySystems;

/// Shows that the app's plugin is the one for `C`.
#[derive(Resource)]
pub(super) struct Installed<C: 'static>(PhantomData<fn(C)>);

impl<C, S, I> AbilitiesPlugin<C, S, I> {
    /// Updates in `Update`.
    pub fn new() -> Self {
        Self { schedule: Update.intern(), types: PhantomData }
    }

    /// Updates in another schedule. In `FixedUpdate`, each `dt` is the fixed timestep.
    pub fn in_schedule(mut self, schedule: impl ScheduleLabel) -> Self {
        self.schedule = schedule.intern();
        self
    }
}

impl<C, S, I> Setup for AbilitiesPlugin<C, S, I>
where
    C: EntityContext,
    S: Component<Mutability = Mutable> + Stats,
    I: Component<Mutability = Mutable> + Inventory,
{
    type Context = C;
    type Stats = S;
    type Inventory = I;
}

impl<C, S, I> Plugin for AbilitiesPlugin<C, S, I>
where
    C: EntityContext,
    S: Component<Mutability = Mutable> + Stats,
    I: Component<Mutability = Mutable> + Inventory,
{
    fn build(&self, app: &mut App) {
        Notices(Outbox::new()).install(app);
        explain_conflicts::<C>("`GrantedAbilities`, `HeldTags`, the stats and the items", || {
            app.add_observer(systems::call::<Self>);
        });
        app.init_resource::<AbilityRegistry<C>>()
            .insert_resource(Installed::<C>(PhantomData))
            .add_observer(systems::take_in_inserted::<Self>)
            .add_observer(systems::answer::<Self, GrantAbility>)
            .add_observer(systems::answer::<Self, TryAbility>)
            .add_observer(systems::answer::<Self, TryAbilityAt>)
            .add_observer(systems::answer::<Self, CommitAbility>)
            .add_observer(systems::answer::<Self, EndAbility>)
            .add_observer(systems::answer::<Self, CancelAbility>)
            .add_observer(systems::answer::<Self, RevokeAbility>)
            .add_observer(effects::apply::<Self>)
            .add_observer(effects::land::<Self>)
            .add_observer(effects::remove::<Self>)
            .add_observer(systems::cancel_all::<Self>)
            .add_systems(self.schedule, updating::update::<Self>.in_set(AbilitySystems));
        #[cfg(feature = "reflect")]
        super::reflection::install::<Self>(app);
    }

    /// The same for any parameters, so that Bevy refuses a second plugin, which would run every
    /// timer twice.
    fn name(&self) -> &'static str {
        "statemachine_bevy::AbilitiesPlugin"
    }
}

impl<C, S, I> Default for AbilitiesPlugin<C, S, I> {
    fn default() -> Self {
        Self::new()
    }
}

impl<C, S, I> fmt::Debug for AbilitiesPlugin<C, S, I> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("AbilitiesPlugin").field("schedule", &self.schedule).finish_non_exhaustive()
    }
}
