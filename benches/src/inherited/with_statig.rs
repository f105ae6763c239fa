use statig::prelude::*;

use super::{Input, Robot};

pub struct Courier(Robot);

#[state_machine(initial = "State::idle()")]
impl Courier {
    #[superstate(entry_action = "enter_working", exit_action = "exit_working")]
    fn working(&mut self, event: &Input) -> Outcome<State> {
        match *event {
            Input::Ping => {
                self.0.act(1);
                Handled
            }
            Input::Honk => {
                self.0.act(2);
                Handled
            }
            Input::Drain(amount) if self.0.is_drained_by(amount) => {
                self.0.act(3);
                Transition(State::diagnose())
            }
            Input::Drain(amount) => {
                self.0.drain(amount);
                Handled
            }
            Input::Bump(force) if self.0.is_broken_by(force) => {
                self.0.act(4);
                Transition(State::diagnose())
            }
            Input::Bump(force) => {
                self.0.dent(force);
                Handled
            }
            _ => Super,
        }
    }

    #[superstate(superstate = "working")]
    fn waiting(&mut self, event: &Input) -> Outcome<State> {
        match *event {
            Input::Order(parcels) => {
                self.0.load(parcels);
                Transition(State::cruise())
            }
            Input::Charge(amount) => {
                self.0.charge(amount);
                Handled
            }
            Input::Scan => {
                self.0.act(5);
                Handled
            }
            Input::Reset => {
                self.0.act(6);
                Handled
            }
            _ => Super,
        }
    }

    #[state(superstate = "waiting")]
    fn idle(event: &Input) -> Outcome<State> {
        match *event {
            Input::Next => Transition(State::docked()),
            _ => Super,
        }
    }

    #[state(superstate = "waiting", entry_action = "enter_docked", exit_action = "exit_docked")]
    fn docked(event: &Input) -> Outcome<State> {
        match *event {
            Input::Next => Transition(State::asleep()),
            _ => Super,
        }
    }

    #[state(superstate = "waiting")]
    fn asleep(&mut self, event: &Input) -> Outcome<State> {
        match *event {
            Input::Ping => {
                self.0.act(7);
                Transition(State::idle())
            }
            _ => Super,
        }
    }

    #[superstate(
        superstate = "working",
        entry_action = "enter_driving",
        exit_action = "exit_driving"
    )]
    fn driving(&mut self, event: &Input) -> Outcome<State> {
        match *event {
            Input::Arrive if self.0.is_loaded() => {
                self.0.act(8);
                Transition(State::lift())
            }
            Input::Arrive => {
                self.0.act(9);
                Transition(State::idle())
            }
            Input::Cancel => {
                self.0.parcels = 0;
                Transition(State::idle())
            }
            Input::Steer(angle) => {
                self.0.act(angle.into());
                Handled
            }
            Input::Order(parcels) => {
                self.0.load(parcels);
                Handled
            }
            Input::Scan => {
                self.0.act(10);
                Handled
            }
            _ => Super,
        }
    }

    #[state(superstate = "driving")]
    fn cruise(event: &Input) -> Outcome<State> {
        match *event {
            Input::Block => Transition(State::detour()),
            Input::Next => Transition(State::crawl()),
            _ => Super,
        }
    }

    #[state(superstate = "driving", entry_action = "enter_detour")]
    fn detour(event: &Input) -> Outcome<State> {
        match *event {
            Input::Clear => Transition(State::cruise()),
            _ => Super,
        }
    }

    #[state(superstate = "driving")]
    fn crawl(&mut self, event: &Input) -> Outcome<State> {
        match *event {
            Input::Clear => Transition(State::cruise()),
            Input::Steer(angle) => {
                self.0.act(2 * u64::from(angle));
                Handled
            }
            _ => Super,
        }
    }

    #[superstate(superstate = "working", entry_action = "enter_handling")]
    fn handling(&mut self, event: &Input) -> Outcome<State> {
        match *event {
            Input::Clear if self.0.is_loaded() => {
                self.0.act(11);
                Transition(State::cruise())
            }
            Input::Cancel => {
                self.0.parcels = 0;
                Transition(State::idle())
            }
            Input::Block => {
                self.0.act(12);
                Handled
            }
            Input::Scan => {
                self.0.act(13);
                Handled
            }
            _ => Super,
        }
    }

    #[state(superstate = "handling")]
    fn lift(event: &Input) -> Outcome<State> {
        match *event {
            Input::Next => Transition(State::carry()),
            _ => Super,
        }
    }

    #[state(superstate = "handling", exit_action = "exit_carry")]
    fn carry(event: &Input) -> Outcome<State> {
        match *event {
            Input::Next => Transition(State::lower()),
            _ => Super,
        }
    }

    #[state(superstate = "handling")]
    fn lower(&mut self, event: &Input) -> Outcome<State> {
        match *event {
            Input::Next if self.0.is_loaded() => {
                self.0.parcels -= 1;
                Transition(State::lift())
            }
            _ => Super,
        }
    }

    #[superstate(entry_action = "enter_service")]
    fn service(&mut self, event: &Input) -> Outcome<State> {
        match *event {
            Input::Reset => {
                self.0.mend();
                Transition(State::idle())
            }
            Input::Ping => {
                self.0.act(14);
                Handled
            }
            Input::Charge(amount) => {
                self.0.charge(amount);
                Handled
            }
            Input::Scan => {
                self.0.act(15);
                Handled
            }
            _ => Super,
        }
    }

    #[state(superstate = "service")]
    fn diagnose(event: &Input) -> Outcome<State> {
        match *event {
            Input::Next => Transition(State::repair()),
            _ => Super,
        }
    }

    #[state(superstate = "service", entry_action = "enter_repair")]
    fn repair(event: &Input) -> Outcome<State> {
        match *event {
            Input::Next => Transition(State::diagnose()),
            _ => Super,
        }
    }

    #[action]
    fn enter_working(&mut self) {
        self.0.note(1);
    }

    #[action]
    fn exit_working(&mut self) {
        self.0.note(2);
    }

    #[action]
    fn enter_docked(&mut self) {
        self.0.note(3);
    }

    #[action]
    fn exit_docked(&mut self) {
        self.0.note(4);
    }

    #[action]
    fn enter_driving(&mut self) {
        self.0.note(5);
    }

    #[action]
    fn exit_driving(&mut self) {
        self.0.note(6);
    }

    #[action]
    fn enter_detour(&mut self) {
        self.0.note(7);
    }

    #[action]
    fn enter_handling(&mut self) {
        self.0.note(8);
    }

    #[action]
    fn exit_carry(&mut self) {
        self.0.note(9);
    }

    #[action]
    fn enter_service(&mut self) {
        self.0.note(10);
    }

    #[action]
    fn enter_repair(&mut self) {
        self.0.note(11);
    }
}

pub fn run(inputs: &[Input]) -> u64 {
    let mut courier = Courier(Robot::new()).uninitialized_state_machine().init();
    for input in inputs {
        courier.handle(input);
    }
    courier.inner().0.result()
}
