//! stateforward-sml has no stack, and its history runs the entry hooks, which a `pop` must not. So
//! each way back is a rule for each place that it can lead to.

use super::Input;
use crate::workload::Checksum;

pub struct Next;
pub struct Act;
pub struct Stun;
pub struct Pause;
pub struct Back;
pub struct Leave;

sml::sml! {
    Game {
        *Lobby + event<Next> / walk = Walk,
        Lobby + event<Back> [was_walking] / walk_again = Walk,
        Lobby + event<Back> [was_swimming] / swim_again = Swim,
        Lobby + event<Back> / fight_again = Fight,
        Walk + event<Next> / swim = Swim,
        Walk + event<Act> / wave,
        Swim + event<Next> / fight = Fight,
        Fight + event<Next> / win = Walk,
        Fight + event<Act> / strike,
        Walk + event<Stun> / stun = Stunned,
        Swim + event<Stun> / stun = Stunned,
        Fight + event<Stun> / stun = Stunned,
        Walk + event<Pause> / pause = Paused,
        Swim + event<Pause> / pause = Paused,
        Fight + event<Pause> / pause = Paused,
        Walk + event<Leave> / leave = Lobby,
        Swim + event<Leave> / leave = Lobby,
        Fight + event<Leave> / leave = Lobby,
        Stunned + event<Pause> / pause_stun = PausedInStun,
        Stunned + event<Back> [was_walking] / recover = Walk,
        Stunned + event<Back> [was_swimming] / recover = Swim,
        Stunned + event<Back> / recover = Fight,
        Stunned + event<Leave> / leave_stun = Lobby,
        Paused + event<Back> [was_walking] / unpause = Walk,
        Paused + event<Back> [was_swimming] / unpause = Swim,
        Paused + event<Back> / unpause = Fight,
        Paused + event<Leave> / leave_pause = Lobby,
        PausedInStun + event<Back> / unpause_stun = Stunned,
        PausedInStun + event<Leave> / leave_both = Lobby,
    }
}

enum Place {
    Walk,
    Swim,
    Fight(u8),
}

struct Quest {
    log: Checksum,
    place: Place,
}

impl Quest {
    fn end_fight(&mut self) {
        if let Place::Fight(combo) = self.place {
            self.log.note(combo.into());
        }
    }
}

impl GameStateMachineContext for &mut Quest {
    fn walk(&mut self, _: &Next) -> Result<(), ()> {
        self.place = Place::Walk;
        self.log.note(3);
        Ok(())
    }
    fn was_walking(&self, _: &Back) -> Result<bool, ()> {
        Ok(matches!(self.place, Place::Walk))
    }
    fn walk_again(&mut self, _: &Back) -> Result<(), ()> {
        self.log.note(3);
        Ok(())
    }
    fn was_swimming(&self, _: &Back) -> Result<bool, ()> {
        Ok(matches!(self.place, Place::Swim))
    }
    fn swim_again(&mut self, _: &Back) -> Result<(), ()> {
        self.log.note(5);
        Ok(())
    }
    fn fight_again(&mut self, _: &Back) -> Result<(), ()> {
        self.place = Place::Fight(0);
        Ok(())
    }
    fn swim(&mut self, _: &Next) -> Result<(), ()> {
        self.place = Place::Swim;
        self.log.note(5);
        Ok(())
    }
    fn wave(&mut self, _: &Act) -> Result<(), ()> {
        self.log.note(4);
        Ok(())
    }
    fn fight(&mut self, _: &Next) -> Result<(), ()> {
        self.place = Place::Fight(0);
        Ok(())
    }
    fn win(&mut self, _: &Next) -> Result<(), ()> {
        self.end_fight();
        self.place = Place::Walk;
        self.log.note(3);
        Ok(())
    }
    fn strike(&mut self, _: &Act) -> Result<(), ()> {
        if let Place::Fight(combo) = &mut self.place {
            *combo = combo.wrapping_add(1);
        };
        Ok(())
    }
    fn stun(&mut self, _: &Stun) -> Result<(), ()> {
        self.log.note(1);
        self.log.note(6);
        Ok(())
    }
    fn pause(&mut self, _: &Pause) -> Result<(), ()> {
        self.log.note(1);
        self.log.note(8);
        Ok(())
    }
    fn leave(&mut self, _: &Leave) -> Result<(), ()> {
        self.end_fight();
        Ok(())
    }
    fn pause_stun(&mut self, _: &Pause) -> Result<(), ()> {
        self.log.note(8);
        Ok(())
    }
    fn recover(&mut self, _: &Back) -> Result<(), ()> {
        self.log.note(7);
        self.log.note(2);
        Ok(())
    }
    fn leave_stun(&mut self, _: &Leave) -> Result<(), ()> {
        self.log.note(7);
        self.end_fight();
        Ok(())
    }
    fn unpause(&mut self, _: &Back) -> Result<(), ()> {
        self.log.note(9);
        self.log.note(2);
        Ok(())
    }
    fn leave_pause(&mut self, _: &Leave) -> Result<(), ()> {
        self.log.note(9);
        self.end_fight();
        Ok(())
    }
    fn unpause_stun(&mut self, _: &Back) -> Result<(), ()> {
        self.log.note(9);
        Ok(())
    }
    fn leave_both(&mut self, _: &Leave) -> Result<(), ()> {
        self.log.note(9);
        self.log.note(7);
        self.end_fight();
        Ok(())
    }
}

pub fn run(inputs: &[Input]) -> u64 {
    let mut quest = Quest { log: Checksum::default(), place: Place::Walk };
    let mut game = GameStateMachine::new(&mut quest);
    for &input in inputs {
        let _ = game.process_event(match input {
            Input::Next => GameEvents::Next(Next),
            Input::Act => GameEvents::Act(Act),
            Input::Stun => GameEvents::Stun(Stun),
            Input::Pause => GameEvents::Pause(Pause),
            Input::Back => GameEvents::Back(Back),
            Input::Leave => GameEvents::Leave(Leave),
        });
    }
    quest.log.0
}
