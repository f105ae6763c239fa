//! The same firmware without the library, to compare sizes with.

use crate::{DARK, DEBOUNCE, FLASHES, Firmware, LIT, Leds};

const MOST_WAITING_CLICKS: u8 = 2;

#[derive(Clone, Copy)]
enum Button {
    Released,
    Pressing,
    Pressed,
    Releasing,
}

#[derive(Clone, Copy, PartialEq)]
enum Blinker {
    Idle,
    Lit,
    Dark,
}

/// Two enums and their counters.
pub struct ByHand {
    button: Button,
    button_clock: u32,
    blinker: Blinker,
    blinker_clock: u32,
    flashes_left: u8,
    waiting_clicks: u8,
}

impl Firmware for ByHand {
    fn new(leds: &mut Leds) -> Self {
        leds.red = false;
        Self {
            button: Button::Released,
            button_clock: 0,
            blinker: Blinker::Idle,
            blinker_clock: 0,
            flashes_left: 0,
            waiting_clicks: 0,
        }
    }

    fn step(&mut self, elapsed: u32, is_down: bool, leds: &mut Leds) {
        let is_clicked = self.debounce(elapsed, is_down);
        self.blink(elapsed, leds);
        if is_clicked && self.waiting_clicks == MOST_WAITING_CLICKS && self.blinker != Blinker::Idle
        {
            leds.red = true;
            return;
        }
        self.waiting_clicks += u8::from(is_clicked);
        if self.blinker == Blinker::Idle && self.waiting_clicks > 0 {
            self.waiting_clicks -= 1;
            (self.blinker, self.blinker_clock, self.flashes_left) = (Blinker::Lit, 0, FLASHES);
            leds.green = true;
        }
    }
}

impl ByHand {
    /// Tells whether a click has just begun.
    fn debounce(&mut self, elapsed: u32, is_down: bool) -> bool {
        self.button_clock = self.button_clock.saturating_add(elapsed);
        let (button, is_clicked) = match self.button {
            Button::Pressing if self.button_clock >= DEBOUNCE => (Button::Pressed, true),
            Button::Releasing if self.button_clock >= DEBOUNCE => (Button::Released, false),
            unchanged => (unchanged, false),
        };
        (self.button, self.button_clock) = match (button, is_down) {
            (Button::Released, true) => (Button::Pressing, 0),
            (Button::Pressing, false) => (Button::Released, 0),
            (Button::Pressed, false) => (Button::Releasing, 0),
            (Button::Releasing, true) => (Button::Pressed, 0),
            _ => (button, self.button_clock),
        };
        is_clicked
    }

    fn blink(&mut self, elapsed: u32, leds: &mut Leds) {
        self.blinker_clock = self.blinker_clock.saturating_add(elapsed);
        match self.blinker {
            Blinker::Lit if self.blinker_clock >= LIT => {
                self.blinker_clock -= LIT;
                self.flashes_left -= 1;
                (self.blinker, leds.green) = (Blinker::Dark, false);
            }
            Blinker::Dark if self.blinker_clock >= DARK => {
                self.blinker_clock -= DARK;
                if self.flashes_left > 0 {
                    (self.blinker, leds.green) = (Blinker::Lit, true);
                } else {
                    (self.blinker, leds.red) = (Blinker::Idle, false);
                }
            }
            _ => {}
        }
    }
}
