//! A rule of stateforward-sml cannot leave its own table, as the one from `Fall` to `Walk` does. So
//! this is one flat table, and the parents' hooks are actions.

use super::{Body, Input};

pub struct Move;
pub struct Stop;
pub struct Sprint;
pub struct Jump;
pub struct Apex;
pub struct Land;
pub struct Hit;
pub struct Revive;

sml::sml! {
    Character {
        *Idle + event<Move> = Walk,
        Idle + event<Sprint> = Run,
        Walk + event<Sprint> = Run,
        Walk + event<Stop> = Idle,
        Run + event<Stop> = Idle,
        Walk + event<Move> / keep_walking,
        Run + event<Move> = Walk,
        Idle + event<Jump> / take_off = Rise,
        Walk + event<Jump> / take_off = Rise,
        Run + event<Jump> / leap = Rise,
        Idle + event<Land> / stand,
        Walk + event<Land> / stand,
        Run + event<Land> / stand,
        Idle + event<Hit> [is_last_hit] / die_on_ground = Dead,
        Walk + event<Hit> [is_last_hit] / die_on_ground = Dead,
        Run + event<Hit> [is_last_hit] / die_on_ground = Dead,
        Rise + event<Hit> [is_last_hit] / die_in_air = Dead,
        Fall + event<Hit> [is_last_hit] / die_in_air = Dead,
        Idle + event<Hit> / hurt,
        Walk + event<Hit> / hurt,
        Run + event<Hit> / hurt,
        Rise + event<Hit> / hurt,
        Fall + event<Hit> / hurt,
        Rise + event<Apex> = Fall,
        Rise + event<Stop> = Fall,
        Rise + event<Land> / land = Idle,
        Fall + event<Land> / land = Walk,
        Fall + event<Jump> = Rise,
        Rise + event<Move> / steer,
        Fall + event<Move> / steer,
        Dead + event<Revive> / revive = Idle,
        Idle + on_entry<_> / enter_idle,
        Idle + on_exit<_> / exit_idle,
        Walk + on_entry<_> / enter_walk,
        Walk + on_exit<_> / exit_walk,
        Run + on_entry<_> / enter_run,
        Run + on_exit<_> / exit_run,
        Rise + on_entry<_> / enter_rise,
        Rise + on_exit<_> / exit_rise,
        Fall + on_entry<_> / enter_fall,
        Fall + on_exit<_> / exit_fall,
        Dead + on_entry<_> / enter_dead,
        Dead + on_exit<_> / exit_dead,
    }
}

impl CharacterStateMachineContext for &mut Body {
    fn keep_walking(&mut self, _: &Move) -> Result<(), ()> {
        self.note(20);
        Ok(())
    }
    fn take_off(&mut self, _: &Jump) -> Result<(), ()> {
        self.note(4);
        self.note(11);
        Ok(())
    }
    fn leap(&mut self, _: &Jump) -> Result<(), ()> {
        self.leaps += 1;
        self.note(4);
        self.note(11);
        Ok(())
    }
    fn stand(&mut self, _: &Land) -> Result<(), ()> {
        self.note(19);
        Ok(())
    }
    fn is_last_hit(&self, _: &Hit) -> Result<bool, ()> {
        Ok(self.health == 1)
    }
    fn die_on_ground(&mut self, _: &Hit) -> Result<(), ()> {
        self.note(4);
        self.note(2);
        Ok(())
    }
    fn die_in_air(&mut self, _: &Hit) -> Result<(), ()> {
        self.note(12);
        self.note(2);
        Ok(())
    }
    fn hurt(&mut self, _: &Hit) -> Result<(), ()> {
        self.health -= 1;
        Ok(())
    }
    fn land(&mut self, _: &Land) -> Result<(), ()> {
        self.note(12);
        self.note(3);
        Ok(())
    }
    fn steer(&mut self, _: &Move) -> Result<(), ()> {
        self.note(22);
        Ok(())
    }
    fn revive(&mut self, _: &Revive) -> Result<(), ()> {
        self.health = Body::FULL_HEALTH;
        self.note(1);
        self.note(3);
        Ok(())
    }
    fn enter_idle(&mut self) -> Result<(), ()> {
        self.note(5);
        Ok(())
    }
    fn exit_idle(&mut self) -> Result<(), ()> {
        self.note(6);
        Ok(())
    }
    fn enter_walk(&mut self) -> Result<(), ()> {
        self.note(7);
        Ok(())
    }
    fn exit_walk(&mut self) -> Result<(), ()> {
        self.note(8);
        Ok(())
    }
    fn enter_run(&mut self) -> Result<(), ()> {
        self.note(9);
        Ok(())
    }
    fn exit_run(&mut self) -> Result<(), ()> {
        self.note(10);
        Ok(())
    }
    fn enter_rise(&mut self) -> Result<(), ()> {
        self.note(13);
        Ok(())
    }
    fn exit_rise(&mut self) -> Result<(), ()> {
        self.note(14);
        Ok(())
    }
    fn enter_fall(&mut self) -> Result<(), ()> {
        self.note(15);
        Ok(())
    }
    fn exit_fall(&mut self) -> Result<(), ()> {
        self.note(16);
        Ok(())
    }
    fn enter_dead(&mut self) -> Result<(), ()> {
        self.note(17);
        Ok(())
    }
    fn exit_dead(&mut self) -> Result<(), ()> {
        self.note(18);
        Ok(())
    }
}

pub fn run(inputs: &[Input]) -> u64 {
    let mut body = Body::new();
    for entered in [1, 3] {
        body.note(entered);
    }
    let mut character = CharacterStateMachine::new(&mut body);
    let _ = character.initialize();
    for &input in inputs {
        let _ = character.process_event(match input {
            Input::Move => CharacterEvents::Move(Move),
            Input::Stop => CharacterEvents::Stop(Stop),
            Input::Sprint => CharacterEvents::Sprint(Sprint),
            Input::Jump => CharacterEvents::Jump(Jump),
            Input::Apex => CharacterEvents::Apex(Apex),
            Input::Land => CharacterEvents::Land(Land),
            Input::Hit => CharacterEvents::Hit(Hit),
            Input::Revive => CharacterEvents::Revive(Revive),
        });
    }
    body.result()
}
