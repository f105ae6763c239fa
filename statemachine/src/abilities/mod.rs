//! Rules of tags that decide when a character's abilities may start and what stops them, and effects
//! that change its stats.
//!
//! A [`Registry`] holds the [`Tag`]s and each ability's [`Definition`]. A [`Character`] has granted
//! [`Abilities`], held [`Tags`], [`Stats`] and an [`Inventory`]. An [`Actor`] borrows those to start,
//! update and end runs. What an ability does is its [`Body`], which may be a `state_machine!`.
//! [`Effects`] applies and removes an [`Effect`].
//!
//! ```
//! use statemachine::abilities::{Character, Definition, Refusal, Registry};
//!
//! let mut registry: Registry = Registry::new();
//! let sprint = registry.define(Definition::new("Ability.Sprint").canceled_by(["Status.Slowed"]))?;
//! let frozen = registry.tag("Status.Slowed.Frozen")?;
//!
//! let mut hero = Character::new();
//! hero.grant(sprint, &registry)?;
//! hero.actor(&registry, &mut ()).try_start(sprint)?;
//!
//! hero.tags.add_for(frozen, 2.0, registry.names());
//! hero.actor(&registry, &mut ()).update(0.1);
//! assert_eq!(hero.abilities.run_of(sprint), None);
//! assert_eq!(hero.check(sprint, &registry), Err(Refusal::Blocked(frozen)));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod actor;
mod amounts;
mod apart;
mod bodies;
mod body;
mod cast;
mod character;
mod charges;
mod conditions;
mod defining;
mod definition;
mod effects;
mod error;
mod granted;
#[cfg(feature = "serde")]
mod loading;
mod lookup;
mod machine_body;
mod names;
mod notice;
#[cfg(feature = "serde")]
mod reading;
mod registry;
mod room;
mod rulebook;
mod rules;
mod running;
#[cfg(feature = "serde")]
mod saving;
#[cfg(feature = "serde")]
mod snapshot;
mod stats;
mod tags;
mod tallies;
mod timers;
mod units;
mod warnings;

#[doc(inline)]
pub use crate::__bodies as bodies;
pub use actor::Actor;
pub use amounts::{Amounts, Inventory, Stats};
pub use body::{AnyBody, Body, NoBody, Parcel, Status};
pub use cast::Cast;
pub use character::Character;
pub use charges::Charges;
pub use definition::Definition;
pub use effects::{
    ActiveEffect, ActiveEffects, Application, Effect, Effects, Refresh, Size, Stack, StackBy,
    Target,
};
pub use error::{DefinitionError, DefinitionKind, Mistake, PathError, UnknownName};
pub use granted::{Abilities, Ability};
#[cfg(feature = "serde")]
pub use loading::{Definitions, LoadError};
pub use machine_body::{MachineBody, WithEvents};
pub use names::{Names, Tag};
pub use notice::{EffectEnding, Ending, Notice, Refusal, Run};
pub use registry::Registry;
#[cfg(feature = "serde")]
pub use saving::Save;
#[cfg(feature = "serde")]
pub use snapshot::Snapshot;
#[cfg(feature = "serde")]
#[doc(hidden)]
pub use snapshot::apart::{SavedGrants as __SavedGrants, SavedTags as __SavedTags};
pub use stats::{Bound, StatBounds};
pub use tags::Tags;
