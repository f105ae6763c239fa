//! A radio on a bus whose every transfer takes a millisecond of embassy's mock clock.

use std::cell::RefCell;
use std::convert::Infallible;
use std::future::pending;
use std::ops::Range;

use embassy_time::{Instant, Timer};
use embedded_hal::digital;
use embedded_hal_async::digital::Wait;
use embedded_hal_async::spi::{self, ErrorKind, Operation, SpiDevice};

/// What happens around the radio. Times are in milliseconds.
#[derive(Clone, Default)]
pub struct World {
    pub packets: Vec<(u64, u8)>,
    /// Each has one byte.
    pub replies: Vec<(u64, u8)>,
    pub is_stuck: bool,
    pub is_other_chip: bool,
    pub outage: Range<u64>,
}

#[derive(Default)]
pub struct Radio {
    pub world: World,
    pub log: Vec<String>,
    mode: u8,
    payload: u8,
    /// When the mode was set or the flags were cleared.
    since: u64,
    reply: u8,
    is_selected: bool,
}

pub fn now() -> u64 {
    Instant::now().as_millis()
}

impl Radio {
    const AIRTIME: u64 = 40;

    pub fn new(world: World) -> Self {
        Self { world, ..Self::default() }
    }

    pub fn note(&mut self, text: &str) {
        self.log.push(format!("{} {text}", now()));
    }

    fn next_reply(&self) -> Option<(u64, u8)> {
        self.world.replies.iter().copied().find(|&(time, _)| time > self.since)
    }

    fn next_interrupt(&self) -> Option<u64> {
        match self.mode {
            0x83 if !self.world.is_stuck => Some(self.since + Self::AIRTIME),
            0x85 => self.next_reply().map(|(time, _)| time),
            _ => None,
        }
    }

    fn write(&mut self, register: u8, value: u8) {
        match (register, value) {
            (0x00, _) => self.payload = value,
            (0x01, 0x80) if self.mode > 0x80 => self.note("sleep"),
            (0x01, 0x83) => self.note(&format!("transmit {}", self.payload)),
            (0x01, 0x85) => self.note("listen"),
            (0x12, _) => self.reply = self.next_reply().unwrap_or_default().1,
            _ => {}
        }
        if register == 0x01 {
            self.mode = value;
        }
        if matches!(register, 0x01 | 0x12) {
            self.since = now();
        }
    }

    fn read(&self, register: u8) -> u8 {
        match register {
            0x00 => self.reply,
            0x42 if !self.world.is_other_chip => 0x12,
            _ => 0,
        }
    }
}

/// The bus, and also the pin.
pub struct Wire<'a>(pub &'a RefCell<Radio>);

impl spi::ErrorType for Wire<'_> {
    type Error = ErrorKind;
}

impl SpiDevice for Wire<'_> {
    async fn transaction(&mut self, parts: &mut [Operation<'_, u8>]) -> Result<(), ErrorKind> {
        let was_selected = std::mem::replace(&mut self.0.borrow_mut().is_selected, true);
        assert!(!was_selected, "a transfer was dropped halfway");
        Timer::after_millis(1).await;
        let radio = &mut *self.0.borrow_mut();
        radio.is_selected = false;
        if radio.world.outage.contains(&now()) {
            return Err(ErrorKind::Other);
        }
        match parts {
            [Operation::Write([address]), Operation::Write(bytes)] => {
                radio.write(address - 0x80, bytes[0]);
            }
            [Operation::Write([address]), Operation::Read([value])] => {
                *value = radio.read(*address);
            }
            _ => panic!("the chip takes no such transfer"),
        }
        Ok(())
    }
}

impl digital::ErrorType for Wire<'_> {
    type Error = Infallible;
}

impl Wait for Wire<'_> {
    async fn wait_for_high(&mut self) -> Result<(), Infallible> {
        let Some(time) = self.0.borrow().next_interrupt() else { return pending().await };
        Timer::at(Instant::from_millis(time)).await;
        Ok(())
    }

    async fn wait_for_low(&mut self) -> Result<(), Infallible> {
        unreachable!()
    }

    async fn wait_for_rising_edge(&mut self) -> Result<(), Infallible> {
        unreachable!()
    }

    async fn wait_for_falling_edge(&mut self) -> Result<(), Infallible> {
        unreachable!()
    }

    async fn wait_for_any_edge(&mut self) -> Result<(), Infallible> {
        unreachable!()
    }
}
