//! Statecharts that compile to plain enums and `match`es.
//!
//! [`state_machine!`] checks a definition at compile time and generates a machine that never
//! allocates. The traits here, from [`Machine`] on, let generic code use any such machine, and
//! [`ticking`] drives one from a game loop.
//!
//! The crate is `no_std`. Its features are `std` (default: the real-time loop), `abilities`
//! (default: rules of tags for a character's abilities), `alloc` (what is added at run time), `serde`
//! (saving), `tracing` and `defmt` (observers that log), `unicode` (equal spellings of a text
//! device's labels), `driving` (`run` and `awaits`) with `tokio`, `embassy` and `futures`, and `testing` ([`StartIn`], and with `std`
//! the explorer and coverage).
//!
//! The traits that the macro implements are there to be used, not implemented, and may gain items.
//! Whatever begins with `__` is for generated code, and may change in any version.

#![no_std]
#![cfg_attr(docsrs, feature(doc_cfg))]
#![forbid(unsafe_code)]

#[cfg(feature = "alloc")]
extern crate alloc;
#[cfg(feature = "std")]
extern crate std;

#[cfg(feature = "abilities")]
pub mod abilities;
pub mod asking;
pub mod asynchronous;
pub mod devices;
pub mod diagram;
#[cfg(feature = "driving")]
pub mod driving;
#[cfg(feature = "alloc")]
pub mod dynamic;
pub mod errors;
#[cfg(all(feature = "alloc", feature = "serde"))]
mod exact_number;
mod fault;
mod history;
#[cfg(all(feature = "alloc", feature = "serde"))]
mod known_version;
mod machine;
mod outcome;
pub mod runner;
#[cfg(feature = "serde")]
pub mod saving;
pub mod signals;
mod start_in;
#[cfg(all(feature = "testing", feature = "std"))]
pub mod testing;
pub mod ticking;
mod time;

#[doc(hidden)]
#[path = "support/mod.rs"]
pub mod __private;

pub use diagram::Describe;
pub use fault::{Fault, FaultKind, Invariant};
pub use history::History;
pub use machine::{Inspect, Machine, Receive, Start, State, StateData, StateKey};
pub use outcome::Outcome;
pub use start_in::{StartIn, StartInError};
pub use time::Time;

/// Defines a state machine: a struct, an enum of its states, and one of its events.
///
/// ```
/// use statemachine::{Outcome, state_machine};
///
/// struct Body {
///     health: u32,
///     is_grounded: bool,
/// }
///
/// state_machine! {
///     machine Hero(body: Body) {
///         events { Jump, Hit { damage: u32 } }
///         initial Alive;
///
///         state Alive {
///             initial Ground;
///             on Hit { damage } if damage >= body.health => Dead;
///             on Hit { damage } do body.health -= damage;
///
///             state Ground { on Jump => Air { jumps: 1 } do body.is_grounded = false; }
///             state Air {
///                 data jumps: u8;
///                 on Jump if *jumps < 2 do *jumps += 1;
///                 when body.is_grounded => Ground;
///             }
///         }
///         final Dead;
///     }
/// }
///
/// let mut body = Body { health: 3, is_grounded: true };
/// let mut hero = Hero::start(&mut body);
/// assert_eq!(hero.send(HeroEvent::Jump, &mut body), Outcome::Transitioned);
/// hero.tick(1.0 / 60.0, &mut body);
/// assert_eq!(hero.state(), HeroState::Air);
/// hero.send(HeroEvent::Hit { damage: 5 }, &mut body);
/// assert!(hero.is_finished());
/// ```
///
/// A rule is a trigger, then optionally `if` a guard, `=>` a target, and `do` an action. Guards,
/// actions and hooks are ordinary Rust, and see the context and the `data` of their states by name.
///
/// | Clause | Meaning |
/// |---|---|
/// | `state`, `parallel`, `final`, `initial` | the states, and which one comes first |
/// | `data name: Type = value;` | a field that lives while its state is active |
/// | `enter`, `exit`, `suspend`, `resume`, `update(dt)` | hooks |
/// | `on`, `priority on`, `defer`, `on done` | rules for events |
/// | `defer Jump for 100ms` | buffered input |
/// | `bind name(…)` | a rule for a delegate, which is a method that every active state may answer |
/// | `bind name(…) return value` | the answer to a query, which is a delegate with a type |
/// | `when`, `after`, `every` | rules that a tick checks |
/// | `always` | a rule that is checked after every call |
/// | `invariant` | a condition that must hold after every call |
/// | `=> history P`, `=> last`, `=> push S`, `=> pop` | the ways back |
/// | `conduit` | a named decision between targets |
/// | `state S runs Machine`, `forward` | another machine inside a state |
/// | `error Type;`, `try`, `on error` | `?` in hooks and actions, and rules for [errors] |
/// | `async machine`, `awaits`, `answer` | `.await` in hooks and actions, and a future that belongs to a state |
/// | `device`, `show`, `ask`, `answer`, `open` | a [text device](devices) |
///
/// The repository's `docs/language.md` is the full reference.
#[macro_export]
macro_rules! state_machine {
    ($($definition:tt)*) => {
        $crate::__private::expand! { $crate [] { $($definition)* } }
    };
}
