//! The firmware as two statecharts.

use statemachine::state_machine;

use crate::{DARK, DEBOUNCE, FLASHES, Firmware, LIT, Leds};

state_machine! {
    machine Button(is_clicked: bool) {
        events { Down, Up }
        time u32;
        initial Released;

        state Released { on Down => Pressing; }
        state Pressing {
            on Up => Released;
            after DEBOUNCE => Pressed do *is_clicked = true;
        }
        state Pressed { on Up => Releasing; }
        state Releasing {
            on Down => Pressed;
            after DEBOUNCE => Released;
        }
    }
}

state_machine! {
    machine Blinker(leds: Leds) {
        events { Click }
        time u32;
        queue 2;
        fault(_fault) { leds.red = true; }
        initial Idle;

        state Idle {
            enter { leds.red = false; }
            on Click => Flashing;
        }
        state Flashing {
            data left: u8 = FLASHES;
            initial Lit;
            defer Click;

            state Lit {
                enter { leds.green = true; }
                exit { leds.green = false; }
                after LIT => Dark do *left -= 1;
            }
            state Dark {
                after DARK if *left > 0 => Lit;
                after DARK => Idle;
            }
        }
    }
}

/// The two machines.
pub struct Generated {
    button: Button,
    blinker: Blinker,
}

impl Firmware for Generated {
    fn new(leds: &mut Leds) -> Self {
        Self { button: Button::start(&mut false), blinker: Blinker::start(leds) }
    }

    fn step(&mut self, elapsed: u32, is_down: bool, leds: &mut Leds) {
        let mut is_clicked = false;
        let reading = if is_down { ButtonEvent::Down } else { ButtonEvent::Up };
        self.button.tick(elapsed, &mut is_clicked);
        self.button.send(reading, &mut is_clicked);

        self.blinker.tick(elapsed, leds);
        if is_clicked {
            self.blinker.send(BlinkerEvent::Click, leds);
        }
    }
}
