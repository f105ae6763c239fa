use statig::prelude::*;

use super::{Body, Input};

pub struct Character(Body);

#[state_machine(initial = "State::idle()")]
impl Character {
    #[superstate(entry_action = "enter_alive", exit_action = "exit_alive")]
    fn alive(&mut self, event: &Input) -> Outcome<State> {
        match event {
            Input::Hit if self.0.health == 1 => Transition(State::dead()),
            Input::Hit => {
                self.0.health -= 1;
                Handled
            }
            _ => Super,
        }
    }

    #[superstate(superstate = "alive", entry_action = "enter_ground", exit_action = "exit_ground")]
    fn ground(&mut self, event: &Input) -> Outcome<State> {
        match event {
            Input::Jump => Transition(State::rise()),
            Input::Land => {
                self.0.note(19);
                Handled
            }
            _ => Super,
        }
    }

    #[state(superstate = "ground", entry_action = "enter_idle", exit_action = "exit_idle")]
    fn idle(event: &Input) -> Outcome<State> {
        match event {
            Input::Move => Transition(State::walk()),
            Input::Sprint => Transition(State::run()),
            _ => Super,
        }
    }

    #[state(superstate = "ground", entry_action = "enter_walk", exit_action = "exit_walk")]
    fn walk(&mut self, event: &Input) -> Outcome<State> {
        match event {
            Input::Stop => Transition(State::idle()),
            Input::Sprint => Transition(State::run()),
            Input::Move => {
                self.0.note(20);
                Handled
            }
            _ => Super,
        }
    }

    #[state(superstate = "ground", entry_action = "enter_run", exit_action = "exit_run")]
    fn run(&mut self, event: &Input) -> Outcome<State> {
        match event {
            Input::Stop => Transition(State::idle()),
            Input::Move => Transition(State::walk()),
            Input::Jump => {
                self.0.leaps += 1;
                Transition(State::rise())
            }
            _ => Super,
        }
    }

    #[superstate(superstate = "alive", entry_action = "enter_air", exit_action = "exit_air")]
    fn air(&mut self, event: &Input) -> Outcome<State> {
        match event {
            Input::Land => Transition(State::idle()),
            Input::Move => {
                self.0.note(22);
                Handled
            }
            _ => Super,
        }
    }

    #[state(superstate = "air", entry_action = "enter_rise", exit_action = "exit_rise")]
    fn rise(event: &Input) -> Outcome<State> {
        match event {
            Input::Apex | Input::Stop => Transition(State::fall()),
            _ => Super,
        }
    }

    #[state(superstate = "air", entry_action = "enter_fall", exit_action = "exit_fall")]
    fn fall(event: &Input) -> Outcome<State> {
        match event {
            Input::Jump => Transition(State::rise()),
            Input::Land => Transition(State::walk()),
            _ => Super,
        }
    }

    #[state(entry_action = "enter_dead", exit_action = "exit_dead")]
    fn dead(&mut self, event: &Input) -> Outcome<State> {
        match event {
            Input::Revive => {
                self.0.health = Body::FULL_HEALTH;
                Transition(State::idle())
            }
            _ => Super,
        }
    }

    #[action]
    fn enter_alive(&mut self) {
        self.0.note(1);
    }

    #[action]
    fn exit_alive(&mut self) {
        self.0.note(2);
    }

    #[action]
    fn enter_ground(&mut self) {
        self.0.note(3);
    }

    #[action]
    fn exit_ground(&mut self) {
        self.0.note(4);
    }

    #[action]
    fn enter_idle(&mut self) {
        self.0.note(5);
    }

    #[action]
    fn exit_idle(&mut self) {
        self.0.note(6);
    }

    #[action]
    fn enter_walk(&mut self) {
        self.0.note(7);
    }

    #[action]
    fn exit_walk(&mut self) {
        self.0.note(8);
    }

    #[action]
    fn enter_run(&mut self) {
        self.0.note(9);
    }

    #[action]
    fn exit_run(&mut self) {
        self.0.note(10);
    }

    #[action]
    fn enter_air(&mut self) {
        self.0.note(11);
    }

    #[action]
    fn exit_air(&mut self) {
        self.0.note(12);
    }

    #[action]
    fn enter_rise(&mut self) {
        self.0.note(13);
    }

    #[action]
    fn exit_rise(&mut self) {
        self.0.note(14);
    }

    #[action]
    fn enter_fall(&mut self) {
        self.0.note(15);
    }

    #[action]
    fn exit_fall(&mut self) {
        self.0.note(16);
    }

    #[action]
    fn enter_dead(&mut self) {
        self.0.note(17);
    }

    #[action]
    fn exit_dead(&mut self) {
        self.0.note(18);
    }
}

pub fn run(inputs: &[Input]) -> u64 {
    let mut character = Character(Body::new()).uninitialized_state_machine().init();
    for input in inputs {
        character.handle(input);
    }
    character.inner().0.result()
}
