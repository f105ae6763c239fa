use statig::prelude::*;

use super::{Body, Input};

pub struct Character(Body);

#[state_machine(initial = "State::idle()")]
impl Character {
    #[superstate(entry_action = "enter_alive", exit_action = "exit_alive")]
    async fn alive(&mut self, event: &Input) -> Outcome<State> {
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
    async fn ground(&mut self, event: &Input) -> Outcome<State> {
        match event {
            Input::Jump => Transition(State::rise()),
            Input::Land => {
                self.0.note(19).await;
                Handled
            }
            _ => Super,
        }
    }

    #[state(superstate = "ground", entry_action = "enter_idle", exit_action = "exit_idle")]
    async fn idle(event: &Input) -> Outcome<State> {
        match event {
            Input::Move => Transition(State::walk()),
            Input::Sprint => Transition(State::run()),
            _ => Super,
        }
    }

    #[state(superstate = "ground", entry_action = "enter_walk", exit_action = "exit_walk")]
    async fn walk(&mut self, event: &Input) -> Outcome<State> {
        match event {
            Input::Stop => Transition(State::idle()),
            Input::Sprint => Transition(State::run()),
            Input::Move => {
                self.0.note(20).await;
                Handled
            }
            _ => Super,
        }
    }

    #[state(superstate = "ground", entry_action = "enter_run", exit_action = "exit_run")]
    async fn run(&mut self, event: &Input) -> Outcome<State> {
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
    async fn air(&mut self, event: &Input) -> Outcome<State> {
        match event {
            Input::Land => Transition(State::idle()),
            Input::Move => {
                self.0.note(22).await;
                Handled
            }
            _ => Super,
        }
    }

    #[state(superstate = "air", entry_action = "enter_rise", exit_action = "exit_rise")]
    async fn rise(event: &Input) -> Outcome<State> {
        match event {
            Input::Apex | Input::Stop => Transition(State::fall()),
            _ => Super,
        }
    }

    #[state(superstate = "air", entry_action = "enter_fall", exit_action = "exit_fall")]
    async fn fall(event: &Input) -> Outcome<State> {
        match event {
            Input::Jump => Transition(State::rise()),
            Input::Land => Transition(State::walk()),
            _ => Super,
        }
    }

    #[state(entry_action = "enter_dead", exit_action = "exit_dead")]
    async fn dead(&mut self, event: &Input) -> Outcome<State> {
        match event {
            Input::Revive => {
                self.0.health = Body::FULL_HEALTH;
                Transition(State::idle())
            }
            _ => Super,
        }
    }

    #[action]
    async fn enter_alive(&mut self) {
        self.0.note(1).await;
    }

    #[action]
    async fn exit_alive(&mut self) {
        self.0.note(2).await;
    }

    #[action]
    async fn enter_ground(&mut self) {
        self.0.note(3).await;
    }

    #[action]
    async fn exit_ground(&mut self) {
        self.0.note(4).await;
    }

    #[action]
    async fn enter_idle(&mut self) {
        self.0.note(5).await;
    }

    #[action]
    async fn exit_idle(&mut self) {
        self.0.note(6).await;
    }

    #[action]
    async fn enter_walk(&mut self) {
        self.0.note(7).await;
    }

    #[action]
    async fn exit_walk(&mut self) {
        self.0.note(8).await;
    }

    #[action]
    async fn enter_run(&mut self) {
        self.0.note(9).await;
    }

    #[action]
    async fn exit_run(&mut self) {
        self.0.note(10).await;
    }

    #[action]
    async fn enter_air(&mut self) {
        self.0.note(11).await;
    }

    #[action]
    async fn exit_air(&mut self) {
        self.0.note(12).await;
    }

    #[action]
    async fn enter_rise(&mut self) {
        self.0.note(13).await;
    }

    #[action]
    async fn exit_rise(&mut self) {
        self.0.note(14).await;
    }

    #[action]
    async fn enter_fall(&mut self) {
        self.0.note(15).await;
    }

    #[action]
    async fn exit_fall(&mut self) {
        self.0.note(16).await;
    }

    #[action]
    async fn enter_dead(&mut self) {
        self.0.note(17).await;
    }

    #[action]
    async fn exit_dead(&mut self) {
        self.0.note(18).await;
    }
}

pub async fn run(inputs: &[Input]) -> u64 {
    let mut character = Character(Body::new()).uninitialized_state_machine().init().await;
    for input in inputs {
        character.handle(input).await;
    }
    character.inner().0.result()
}
