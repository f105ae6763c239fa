//! A debounced button and a blinker, with neither `std` nor a heap. Start reading at `generated.rs`.
//!
//! Each click flashes the green LED three times. Clicks that come meanwhile wait their turn, and one
//! that finds no room lights the red LED until the current flashes end.
//! Times are in milliseconds.

#![no_std]

#[cfg(target_os = "none")]
pub mod board;
pub mod by_hand;
pub mod generated;

/// How long the contacts have to be still before they count.
pub const DEBOUNCE: u32 = 20;
/// How long a flash lasts.
pub const LIT: u32 = 100;
/// The gap after a flash.
pub const DARK: u32 = 150;
/// The flashes for one click.
pub const FLASHES: u8 = 3;

/// What the firmware puts out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Leds {
    /// Flashes.
    pub green: bool,
    /// Tells of a lost click.
    pub red: bool,
}

/// What both versions do, apart from the hardware.
pub trait Firmware {
    /// Begins with the button released and the blinker idle.
    fn new(leds: &mut Leds) -> Self;

    /// Lets `elapsed` pass, then takes a reading of the button.
    fn step(&mut self, elapsed: u32, is_down: bool, leds: &mut Leds);
}
