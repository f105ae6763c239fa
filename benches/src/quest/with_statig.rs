//! statig's entry and exit actions would also run on a push and a pop, so the handlers run the hooks.

use statig::prelude::*;

use super::Input;
use crate::workload::Checksum;

pub struct Quest {
    log: Checksum,
    roaming: State,
    is_stunned: bool,
}

impl Quest {
    fn interrupt(&mut self, event: &Input, roaming: State) -> Outcome<State> {
        let (next, entered) = match event {
            Input::Stun => (State::stunned(), 6),
            Input::Pause => (State::paused(), 8),
            Input::Leave => {
                self.roaming = roaming;
                return self.leave();
            }
            _ => return Handled,
        };
        self.roaming = roaming;
        self.is_stunned = false;
        self.log.note(1);
        self.log.note(entered);
        Transition(next)
    }

    fn leave(&mut self) -> Outcome<State> {
        if let State::Fight { combo } = &mut self.roaming {
            self.log.note(std::mem::take(combo).into());
        }
        Transition(State::lobby())
    }
}

#[state_machine(initial = "State::lobby()", state(derive(Clone, Copy)))]
impl Quest {
    #[state]
    fn lobby(&mut self, event: &Input) -> Outcome<State> {
        match event {
            Input::Next => {
                self.log.note(3);
                Transition(State::walk())
            }
            Input::Back => {
                match self.roaming {
                    State::Walk {} => self.log.note(3),
                    State::Swim {} => self.log.note(5),
                    _ => {}
                }
                Transition(self.roaming)
            }
            _ => Super,
        }
    }

    #[state]
    fn walk(&mut self, event: &Input) -> Outcome<State> {
        match event {
            Input::Next => {
                self.log.note(5);
                Transition(State::swim())
            }
            Input::Act => {
                self.log.note(4);
                Handled
            }
            _ => self.interrupt(event, State::walk()),
        }
    }

    #[state]
    fn swim(&mut self, event: &Input) -> Outcome<State> {
        match event {
            Input::Next => Transition(State::fight(0)),
            _ => self.interrupt(event, State::swim()),
        }
    }

    #[state]
    fn fight(&mut self, combo: &mut u8, event: &Input) -> Outcome<State> {
        match event {
            Input::Next => {
                self.log.note(u64::from(*combo));
                self.log.note(3);
                Transition(State::walk())
            }
            Input::Act => {
                *combo = combo.wrapping_add(1);
                Handled
            }
            _ => self.interrupt(event, State::fight(*combo)),
        }
    }

    #[state]
    fn stunned(&mut self, event: &Input) -> Outcome<State> {
        match event {
            Input::Pause => {
                self.is_stunned = true;
                self.log.note(8);
                Transition(State::paused())
            }
            Input::Back => {
                self.log.note(7);
                self.log.note(2);
                Transition(self.roaming)
            }
            Input::Leave => {
                self.log.note(7);
                self.leave()
            }
            _ => Super,
        }
    }

    #[state]
    fn paused(&mut self, event: &Input) -> Outcome<State> {
        match event {
            Input::Back if self.is_stunned => {
                self.log.note(9);
                Transition(State::stunned())
            }
            Input::Back => {
                self.log.note(9);
                self.log.note(2);
                Transition(self.roaming)
            }
            Input::Leave => {
                self.log.note(9);
                if self.is_stunned {
                    self.log.note(7);
                }
                self.leave()
            }
            _ => Super,
        }
    }
}

pub fn run(inputs: &[Input]) -> u64 {
    let quest = Quest { log: Checksum::default(), roaming: State::walk(), is_stunned: false };
    let mut quest = quest.uninitialized_state_machine().init();
    for input in inputs {
        quest.handle(input);
    }
    quest.inner().log.0
}
