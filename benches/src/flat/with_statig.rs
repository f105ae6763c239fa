use statig::prelude::*;

use super::Input;
use crate::workload::Checksum;

pub struct Player(Checksum);

#[state_machine(initial = "State::empty()")]
impl Player {
    #[state]
    fn empty(&mut self, event: &Input) -> Outcome<State> {
        match event {
            Input::OpenClose => {
                self.0.note(1);
                Transition(State::open())
            }
            Input::Detect => {
                self.0.note(2);
                Transition(State::stopped())
            }
            _ => Super,
        }
    }

    #[state]
    fn open(&mut self, event: &Input) -> Outcome<State> {
        match event {
            Input::OpenClose => {
                self.0.note(3);
                Transition(State::empty())
            }
            _ => Super,
        }
    }

    #[state]
    fn stopped(&mut self, event: &Input) -> Outcome<State> {
        match event {
            Input::Play => {
                self.0.note(4);
                Transition(State::playing())
            }
            Input::OpenClose => {
                self.0.note(1);
                Transition(State::open())
            }
            Input::Stop => {
                self.0.note(5);
                Handled
            }
            _ => Super,
        }
    }

    #[state]
    fn playing(&mut self, event: &Input) -> Outcome<State> {
        match event {
            Input::Stop => {
                self.0.note(6);
                Transition(State::stopped())
            }
            Input::Pause => {
                self.0.note(7);
                Transition(State::paused())
            }
            Input::OpenClose => {
                self.0.note(8);
                Transition(State::open())
            }
            Input::Skip => {
                self.0.note(9);
                Handled
            }
            _ => Super,
        }
    }

    #[state]
    fn paused(&mut self, event: &Input) -> Outcome<State> {
        match event {
            Input::Resume => {
                self.0.note(10);
                Transition(State::playing())
            }
            Input::Stop => {
                self.0.note(6);
                Transition(State::stopped())
            }
            Input::OpenClose => {
                self.0.note(8);
                Transition(State::open())
            }
            _ => Super,
        }
    }
}

pub fn run(inputs: &[Input]) -> u64 {
    let mut player = Player(Checksum::default()).uninitialized_state_machine().init();
    for input in inputs {
        player.handle(input);
    }
    player.inner().0.0
}
