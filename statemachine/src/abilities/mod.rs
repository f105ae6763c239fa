//! Rules of tags that decide when a character's abilities may start, and what stops them.
//!
//! A [`Registry`] holds the [`Tag`]s and each ability's [`Definition`]. A [`Character`] has granted
//! [`Abilities`], held [`Tags`], [`Stats`] and an [`Inventory`]. An [`Actor`] borrows those to start,
//! update and end runs. What an ability does is its [`Body`], which may be a `state_machine!`.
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
mod body;
mod cast;
mod character;
mod definition;
mod error;
mod granted;
#[cfg(feature = "serde")]
mod loading;
mod machine_body;
mod names;
mod notice;
#[cfg(feature = "serde")]
mod reading;
mod registry;
mod rules;
#[cfg(feature = "serde")]
mod saving;
mod tags;

pub use actor::Actor;
pub use amounts::{Amounts, Inventory, Stats};
pub use body::{AnyBody, Body, Status};
pub use cast::Cast;
pub use character::Character;
pub use definition::Definition;
pub use error::{DefinitionError, Mistake, PathError, UnknownName};
pub use granted::{Abilities, Ability};
#[cfg(feature = "serde")]
pub use loading::{Definitions, LoadError};
pub use machine_body::MachineBody;
pub use names::{Names, Tag};
pub use notice::{Ending, Notice, Refusal, Run};
pub use registry::Registry;
#[cfg(feature = "serde")]
pub use saving::Save;
pub use tags::Tags;
