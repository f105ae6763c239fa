//! smlang's targets are fixed, so each way back is a rule for each place that it can lead to.

use super::Input;
use crate::workload::Checksum;

smlang::statemachine! {
    transitions: {
        *Lobby + Next / walk = Walk,
        Lobby + Back [was_walking] / walk = Walk,
        Lobby + Back [was_swimming] / swim = Swim,
        Lobby + Back / fight = Fight,
        Walk + Next / swim = Swim,
        Walk + Act / wave,
        Swim + Next / fight = Fight,
        Fight + Next / win = Walk,
        Fight + Act / strike,
        Walk | Swim | Fight + Stun / stun = Stunned,
        Walk | Swim | Fight + Pause / pause = Paused,
        Walk | Swim | Fight + Leave / leave = Lobby,
        Stunned + Pause / pause_stun = PausedInStun,
        Stunned + Back [was_walking] / recover = Walk,
        Stunned + Back [was_swimming] / recover = Swim,
        Stunned + Back / recover = Fight,
        Stunned + Leave / leave_stun = Lobby,
        Paused + Back [was_walking] / unpause = Walk,
        Paused + Back [was_swimming] / unpause = Swim,
        Paused + Back / unpause = Fight,
        Paused + Leave / leave_pause = Lobby,
        PausedInStun + Back / unpause_stun = Stunned,
        PausedInStun + Leave / leave_both = Lobby,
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

impl StateMachineContext for Quest {
    fn was_walking(&self) -> Result<bool, ()> {
        Ok(matches!(self.place, Place::Walk))
    }
    fn was_swimming(&self) -> Result<bool, ()> {
        Ok(matches!(self.place, Place::Swim))
    }
    fn walk(&mut self) -> Result<(), ()> {
        self.place = Place::Walk;
        self.log.note(3);
        Ok(())
    }
    fn swim(&mut self) -> Result<(), ()> {
        self.place = Place::Swim;
        self.log.note(5);
        Ok(())
    }
    fn fight(&mut self) -> Result<(), ()> {
        self.place = Place::Fight(0);
        Ok(())
    }
    fn wave(&mut self) -> Result<(), ()> {
        self.log.note(4);
        Ok(())
    }
    fn win(&mut self) -> Result<(), ()> {
        self.end_fight();
        self.place = Place::Walk;
        self.log.note(3);
        Ok(())
    }
    fn strike(&mut self) -> Result<(), ()> {
        if let Place::Fight(combo) = &mut self.place {
            *combo = combo.wrapping_add(1);
        }
        Ok(())
    }
    fn stun(&mut self) -> Result<(), ()> {
        self.log.note(1);
        self.log.note(6);
        Ok(())
    }
    fn pause(&mut self) -> Result<(), ()> {
        self.log.note(1);
        self.log.note(8);
        Ok(())
    }
    fn pause_stun(&mut self) -> Result<(), ()> {
        self.log.note(8);
        Ok(())
    }
    fn recover(&mut self) -> Result<(), ()> {
        self.log.note(7);
        self.log.note(2);
        Ok(())
    }
    fn unpause(&mut self) -> Result<(), ()> {
        self.log.note(9);
        self.log.note(2);
        Ok(())
    }
    fn unpause_stun(&mut self) -> Result<(), ()> {
        self.log.note(9);
        Ok(())
    }
    fn leave(&mut self) -> Result<(), ()> {
        self.end_fight();
        Ok(())
    }
    fn leave_stun(&mut self) -> Result<(), ()> {
        self.log.note(7);
        self.end_fight();
        Ok(())
    }
    fn leave_pause(&mut self) -> Result<(), ()> {
        self.log.note(9);
        self.end_fight();
        Ok(())
    }
    fn leave_both(&mut self) -> Result<(), ()> {
        self.log.note(9);
        self.log.note(7);
        self.end_fight();
        Ok(())
    }
}

pub fn run(inputs: &[Input]) -> u64 {
    let mut quest = StateMachine::new(Quest { log: Checksum::default(), place: Place::Walk });
    for input in inputs {
        let _ = quest.process_event(match input {
            Input::Next => Events::Next,
            Input::Act => Events::Act,
            Input::Stun => Events::Stun,
            Input::Pause => Events::Pause,
            Input::Back => Events::Back,
            Input::Leave => Events::Leave,
        });
    }
    quest.context().log.0
}
