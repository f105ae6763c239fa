//! Which times a search takes for the same.
//!
//! Sums of floats drift, so that `after 100ms` beside `after 700ms` would never come back to a known configuration. A search
//! therefore compares clocks coarsely. It changes none, so each of its paths is still a real run. Clocks lie deep in
//! generated types that only derive `Eq` and `Hash`, which is why the setting belongs to the thread.

use core::cell::Cell;
use core::ops::Range;

use crate::Time;

/// How a search compares clocks.
#[derive(Clone, Copy)]
pub struct Coarseness {
    /// In seconds or in units.
    horizon: f64,
    grains_per_second: f64,
}

impl Coarseness {
    pub fn new<T: Time>(horizon: f64) -> Self {
        // An `f32` of ten minutes is no more exact than this.
        let grains_per_second = if size_of::<T>() == size_of::<f32>() { 1e4 } else { 1e9 };
        Self { horizon, grains_per_second }
    }

    /// The ticks that this could round away. Still shorter ones are what rounding has left of a longer wait.
    pub fn too_short<T: Time>(self) -> Range<f64> {
        if T::ROUNDS {
            0.01 / self.grains_per_second..2.0 / self.grains_per_second
        } else {
            0.0..0.0
        }
    }

    /// For a machine that has such ticks.
    pub fn finer(self) -> Self {
        Self { grains_per_second: self.grains_per_second * 1000.0, ..self }
    }
}

/// What a search has made of its clocks.
#[derive(Clone, Copy, Default)]
pub struct Blur {
    /// Some clock was rounded to a multiple of this many seconds.
    pub grain: Option<f64>,
    /// Some clock was beyond the horizon, which is this.
    pub horizon: Option<f64>,
}

std::thread_local! {
    /// There is one during a search.
    static COARSENESS: Cell<Option<Coarseness>> = const { Cell::new(None) };
    static BLUR: Cell<Blur> = const { Cell::new(Blur { grain: None, horizon: None }) };
}

/// Runs `search` with coarse clocks.
pub fn blurred<T>(coarseness: Coarseness, search: impl FnOnce() -> T) -> (T, Blur) {
    struct Restore(Option<Coarseness>, Blur);

    impl Drop for Restore {
        fn drop(&mut self) {
            COARSENESS.set(self.0);
            BLUR.set(self.1);
        }
    }

    let _earlier = Restore(COARSENESS.replace(Some(coarseness)), BLUR.take());
    (search(), BLUR.get())
}

/// What stands for `time` in `Eq` and `Hash`, if that is not its exact value.
#[inline]
#[allow(clippy::cast_possible_truncation, clippy::cast_sign_loss, clippy::float_cmp)]
pub fn coarse_key<T: Time>(time: T) -> Option<u128> {
    let (Coarseness { horizon, grains_per_second }, number) = (COARSENESS.get()?, time.to_number());
    if number > horizon {
        BLUR.set(Blur { horizon: Some(horizon), ..BLUR.get() });
        return Some(u128::MAX);
    }
    let grains = T::ROUNDS.then_some(number * grains_per_second)?;
    if grains != grains.round() {
        BLUR.set(Blur { grain: Some(1.0 / grains_per_second), ..BLUR.get() });
    }
    Some(grains.round() as u128)
}
