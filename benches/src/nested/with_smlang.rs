//! smlang has no parents, so their hooks are actions here.

use super::{Body, Input};

smlang::statemachine! {
    transitions: {
        *Idle + Move = Walk,
        Idle | Walk + Sprint = Run,
        Walk | Run + Stop = Idle,
        Walk + Move / keep_walking,
        Run + Move = Walk,
        Idle | Walk + Jump / take_off = Rise,
        Run + Jump / leap = Rise,
        Idle | Walk | Run + Land / stand,
        Idle | Walk | Run + Hit [is_last_hit] / die_on_ground = Dead,
        Rise | Fall + Hit [is_last_hit] / die_in_air = Dead,
        Idle | Walk | Run | Rise | Fall + Hit / hurt,
        Rise + Apex = Fall,
        Rise + Stop = Fall,
        Rise + Land / land = Idle,
        Fall + Land / land = Walk,
        Fall + Jump = Rise,
        Rise | Fall + Move / steer,
        Dead + Revive / revive = Idle,
    }
}

impl StateMachineContext for Body {
    fn is_last_hit(&self) -> Result<bool, ()> {
        Ok(self.health == 1)
    }
    fn keep_walking(&mut self) -> Result<(), ()> {
        self.note(20);
        Ok(())
    }
    fn take_off(&mut self) -> Result<(), ()> {
        self.note(4);
        self.note(11);
        Ok(())
    }
    fn leap(&mut self) -> Result<(), ()> {
        self.leaps += 1;
        self.note(4);
        self.note(11);
        Ok(())
    }
    fn stand(&mut self) -> Result<(), ()> {
        self.note(19);
        Ok(())
    }
    fn die_on_ground(&mut self) -> Result<(), ()> {
        self.note(4);
        self.note(2);
        Ok(())
    }
    fn die_in_air(&mut self) -> Result<(), ()> {
        self.note(12);
        self.note(2);
        Ok(())
    }
    fn hurt(&mut self) -> Result<(), ()> {
        self.health -= 1;
        Ok(())
    }
    fn land(&mut self) -> Result<(), ()> {
        self.note(12);
        self.note(3);
        Ok(())
    }
    fn steer(&mut self) -> Result<(), ()> {
        self.note(22);
        Ok(())
    }
    fn revive(&mut self) -> Result<(), ()> {
        self.health = Self::FULL_HEALTH;
        self.note(1);
        self.note(3);
        Ok(())
    }
    fn on_entry_idle(&mut self) {
        self.note(5);
    }
    fn on_exit_idle(&mut self) {
        self.note(6);
    }
    fn on_entry_walk(&mut self) {
        self.note(7);
    }
    fn on_exit_walk(&mut self) {
        self.note(8);
    }
    fn on_entry_run(&mut self) {
        self.note(9);
    }
    fn on_exit_run(&mut self) {
        self.note(10);
    }
    fn on_entry_rise(&mut self) {
        self.note(13);
    }
    fn on_exit_rise(&mut self) {
        self.note(14);
    }
    fn on_entry_fall(&mut self) {
        self.note(15);
    }
    fn on_exit_fall(&mut self) {
        self.note(16);
    }
    fn on_entry_dead(&mut self) {
        self.note(17);
    }
    fn on_exit_dead(&mut self) {
        self.note(18);
    }
}

pub fn run(inputs: &[Input]) -> u64 {
    let mut body = Body::new();
    for entered in [1, 3, 5] {
        body.note(entered);
    }
    let mut character = StateMachine::new(body);
    for input in inputs {
        let _ = character.process_event(match input {
            Input::Move => Events::Move,
            Input::Stop => Events::Stop,
            Input::Sprint => Events::Sprint,
            Input::Jump => Events::Jump,
            Input::Apex => Events::Apex,
            Input::Land => Events::Land,
            Input::Hit => Events::Hit,
            Input::Revive => Events::Revive,
        });
    }
    character.context().result()
}
