//! A flat machine whose states are added and removed while it runs, for mods and editors.
//!
//! A state is an object with a [`Behaviour`]. A [`StateSet`] gives each one a name and a [`Handle`],
//! and a [`DynamicMachine`] runs them. [`Nested`] makes a state of a `state_machine!`.
//!
//! ```
//! use statemachine::Machine;
//! use statemachine::dynamic::{Behaviour, DynamicMachine, Next, StateSet, View};
//!
//! struct Idle;
//! impl Behaviour<u32> for Idle {
//!     fn transition(&mut self, _coins: &u32, view: View<'_>) -> Next {
//!         view.find("dig").map_or(Next::Stay, Next::To)
//!     }
//! }
//!
//! struct Dig;
//! impl Behaviour<u32> for Dig {
//!     fn enter(&mut self, coins: &mut u32) {
//!         *coins += 1;
//!     }
//! }
//!
//! let mut coins = 0;
//! let states = StateSet::<dyn Behaviour<u32>>::new("idle", Box::new(Idle));
//! let mut miner: DynamicMachine<_> = DynamicMachine::start(states, 8, &mut coins);
//! let dig = miner.add("dig", Box::new(Dig))?;
//! miner.tick(0.1, &mut coins);
//! assert_eq!((miner.state(), coins), (dig, 1));
//! # Ok::<(), statemachine::dynamic::StateError>(())
//! ```

mod behaviour;
mod directory;
mod error;
mod handle;
mod machine;
mod nested;
mod running;
#[cfg(feature = "serde")]
mod saving;
mod state_set;

pub use behaviour::{Behaviour, Next, View};
pub use error::{AddError, StateError};
pub use handle::Handle;
pub use machine::DynamicMachine;
pub use nested::{AnyNested, Nested};
pub use state_set::StateSet;
