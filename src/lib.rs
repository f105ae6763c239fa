//! Compiles the Rust blocks of the README and the manual as tests.

#[cfg(doctest)]
#[doc = include_str!("../docs/abilities.md")]
mod abilities {}

#[cfg(doctest)]
#[doc = include_str!("../docs/effects.md")]
mod effects {}

#[cfg(doctest)]
#[doc = include_str!("../docs/rollback.md")]
mod rollback {}

#[cfg(doctest)]
#[doc = include_str!("../docs/asking.md")]
mod asking {}

#[cfg(doctest)]
#[doc = include_str!("../docs/async.md")]
mod asynchronous {}

#[cfg(doctest)]
#[doc = include_str!("../docs/devices.md")]
mod devices {}

#[cfg(doctest)]
#[doc = include_str!("../docs/diagrams.md")]
mod diagrams {}

#[cfg(doctest)]
#[doc = include_str!("../docs/dynamic.md")]
mod dynamic {}

#[cfg(doctest)]
#[doc = include_str!("../docs/expansion.md")]
mod expansion {}

#[cfg(doctest)]
#[doc = include_str!("../docs/failing.md")]
mod failing {}

#[cfg(doctest)]
#[doc = include_str!("../docs/going-back.md")]
mod going_back {}

#[cfg(doctest)]
#[doc = include_str!("../docs/language.md")]
mod language {}

#[cfg(doctest)]
#[doc = include_str!("../docs/order.md")]
mod order {}

#[cfg(doctest)]
#[doc = include_str!("../docs/platforms.md")]
mod platforms {}

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
mod readme {}

#[cfg(doctest)]
#[doc = include_str!("../docs/recipes.md")]
mod recipes {}

#[cfg(doctest)]
#[doc = include_str!("../docs/runtime.md")]
mod runtime {}

#[cfg(doctest)]
#[doc = include_str!("../docs/saving.md")]
mod saving {}

#[cfg(doctest)]
#[doc = include_str!("../docs/signals.md")]
mod signals {}

#[cfg(doctest)]
#[doc = include_str!("../docs/testing.md")]
mod testing {}

#[cfg(doctest)]
#[doc = include_str!("../docs/tick-loop.md")]
mod tick_loop {}

#[cfg(doctest)]
#[doc = include_str!("../docs/tutorial.md")]
mod tutorial {}

#[cfg(doctest)]
#[doc = include_str!("../docs/typestates.md")]
mod typestates {}
