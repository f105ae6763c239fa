//! A sensor node's uplink over an SX1276 radio, on embassy. Start reading at `generated.rs`.
//!
//! The node transmits a packet, and listens for a reply that repeats its first byte. It tries three
//! times, and a newer packet takes the place of an older one. In between, the chip sleeps.

#![cfg_attr(not(test), no_std)]

#[cfg(target_os = "none")]
pub mod board;
pub mod by_hand;
mod chip;
pub mod generated;
#[cfg(test)]
mod tests;

use core::convert::Infallible;
use core::time::Duration;

pub use chip::Chip;
use embassy_sync::blocking_mutex::raw::NoopRawMutex;
use embassy_sync::channel::Channel;
use embassy_sync::mutex::Mutex;
use embassy_sync::signal::Signal;
use embedded_hal_async::digital::Wait;

/// How long the chip may take to transmit.
pub const AIRTIME: Duration = Duration::from_millis(200);
/// How long the node listens for a reply.
pub const WINDOW: Duration = Duration::from_millis(500);
/// How often a packet is transmitted at most.
pub const MOST_TRIES: u8 = 3;

/// A number, and a reading.
pub type Packet = [u8; 4];
/// Where the packets wait.
pub type Outbox = Channel<NoopRawMutex, Packet, 2>;
/// What became of the latest packet.
pub type Delivery = Signal<NoopRawMutex, Result<(), Error>>;

/// Why a packet was not delivered.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Error {
    /// A transfer failed.
    Bus,
    /// What is on the bus is not an SX1276.
    WrongChip,
    /// The chip did not report the end of a transmission.
    Stuck,
    /// No try got a reply.
    NoReply,
}

/// What both versions work with.
pub struct Node<'a, Spi, Pin> {
    /// The radio.
    pub chip: Chip<Spi>,
    /// Its pin DIO0. This is a shared reference, so that a state's future can have a copy.
    pub interrupt: &'a Mutex<NoopRawMutex, Pin>,
    /// Gets the result for each packet that is not replaced.
    pub delivery: &'a Delivery,
}

async fn raised(pin: &Mutex<NoopRawMutex, impl Wait<Error = Infallible>>) {
    let Ok(()) = pin.lock().await.wait_for_high().await;
}
