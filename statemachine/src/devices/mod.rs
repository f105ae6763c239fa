//! Text devices: machines in which each state shows something and expects one kind of input.
//!
//! A definition with `device;` implements [`Device`]. A front end draws its frame and hands it the
//! line that the player typed. Nothing here knows about terminals.
//!
//! ```
//! use statemachine::devices::Device;
//! use statemachine::state_machine;
//!
//! state_machine! {
//!     machine Well(coins: u32) {
//!         device;
//!         initial Wishing;
//!
//!         state Wishing {
//!             show(out) { write!(out, "How many coins do you throw in?") }
//!             ask Int(0..=*coins);
//!             answer 0 => Gone;
//!             answer thrown do *coins -= thrown;
//!         }
//!         final Gone;
//!     }
//! }
//!
//! let mut coins = 4;
//! let mut well = Well::start(&mut coins);
//! assert_eq!(well.frame(&coins)?.content, "How many coins do you throw in?");
//!
//! let refusal = well.input("9", &mut coins).unwrap_err();
//! assert_eq!(refusal.to_string(), "enter a number from 0 to 4");
//! well.input(" +3\r\n", &mut coins)?;
//! assert_eq!(coins, 1);
//! # Ok::<(), statemachine::devices::Error>(())
//! ```
//!
//! The kinds of input are [`Int`], [`Text`], [`YesNo`], [`AnyKey`], [`Choice`], and your own through
//! [`Ask`]. With `alloc`, a `Controller` keeps a stack of devices that open each other.
//! The repository's `docs/devices.md` is the manual.

mod ask;
#[cfg(feature = "alloc")]
pub(crate) mod boxed;
mod choice;
#[cfg(feature = "alloc")]
mod controller;
mod device;
mod error;
#[cfg(feature = "alloc")]
mod frame;
mod input;
mod int;
mod letters;
mod likeness;
mod phrase;
#[cfg(all(feature = "alloc", feature = "serde"))]
mod sending;
mod spelling;

pub use ask::{AnyKey, Ask, Options, Text, YesNo};
#[cfg(feature = "alloc")]
pub use boxed::BoxedDevice;
pub use choice::{Choice, ChoiceBy};
#[cfg(feature = "alloc")]
pub use controller::Controller;
#[cfg(all(feature = "alloc", feature = "serde"))]
pub use controller::SavedStack;
pub use device::{Device, Out};
pub use error::{Error, Place, Refusal};
#[cfg(feature = "alloc")]
pub use frame::Frame;
pub use input::Input;
pub use int::{Int, Integer, Limits};
pub use phrase::Phrase;

/// The length in bytes of the longest line that a device reads.
pub const MAX_LINE: usize = 4096;
