//! smlang has no parents, and its entry and exit hooks cannot wait, so all hooks are in the actions here.

use super::{Body, Input};

smlang::statemachine! {
    transitions: {
        *Idle + Move / async idle_to_walk = Walk,
        Idle + Sprint / async idle_to_run = Run,
        Idle + Jump / async idle_to_rise = Rise,
        Idle + Hit [is_last_hit] / async idle_to_dead = Dead,
        Walk + Stop / async walk_to_idle = Idle,
        Walk + Sprint / async walk_to_run = Run,
        Walk + Move / async keep_walking,
        Walk + Jump / async walk_to_rise = Rise,
        Walk + Hit [is_last_hit] / async walk_to_dead = Dead,
        Run + Stop / async run_to_idle = Idle,
        Run + Move / async run_to_walk = Walk,
        Run + Jump / async leap = Rise,
        Run + Hit [is_last_hit] / async run_to_dead = Dead,
        Idle | Walk | Run + Land / async stand,
        Rise + Apex / async rise_to_fall = Fall,
        Rise + Stop / async rise_to_fall = Fall,
        Rise + Land / async rise_to_idle = Idle,
        Rise + Hit [is_last_hit] / async rise_to_dead = Dead,
        Fall + Land / async fall_to_walk = Walk,
        Fall + Jump / async fall_to_rise = Rise,
        Fall + Hit [is_last_hit] / async fall_to_dead = Dead,
        Rise | Fall + Move / async steer,
        Idle | Walk | Run | Rise | Fall + Hit / hurt,
        Dead + Revive / async revive = Idle,
    }
}

macro_rules! notes {
    ($($action:ident: $($note:literal)*;)*) => {$(
        async fn $action(&mut self) -> Result<(), ()> {
            $(self.note($note).await;)*
            Ok(())
        }
    )*};
}

impl StateMachineContext for Body {
    notes! {
        idle_to_walk: 6 7;
        idle_to_run: 6 9;
        idle_to_rise: 6 4 11 13;
        idle_to_dead: 6 4 2 17;
        walk_to_idle: 8 5;
        walk_to_run: 8 9;
        keep_walking: 20;
        walk_to_rise: 8 4 11 13;
        walk_to_dead: 8 4 2 17;
        run_to_idle: 10 5;
        run_to_walk: 10 7;
        run_to_dead: 10 4 2 17;
        stand: 19;
        rise_to_fall: 14 15;
        rise_to_idle: 14 12 3 5;
        rise_to_dead: 14 12 2 17;
        fall_to_walk: 16 12 3 7;
        fall_to_rise: 16 13;
        fall_to_dead: 16 12 2 17;
        steer: 22;
    }

    fn is_last_hit(&self) -> Result<bool, ()> {
        Ok(self.health == 1)
    }
    fn hurt(&mut self) -> Result<(), ()> {
        self.health -= 1;
        Ok(())
    }
    async fn leap(&mut self) -> Result<(), ()> {
        self.leaps += 1;
        self.note(10).await;
        self.note(4).await;
        self.note(11).await;
        self.note(13).await;
        Ok(())
    }
    async fn revive(&mut self) -> Result<(), ()> {
        self.health = Self::FULL_HEALTH;
        self.note(18).await;
        self.note(1).await;
        self.note(3).await;
        self.note(5).await;
        Ok(())
    }
}

pub async fn run(inputs: &[Input]) -> u64 {
    let mut body = Body::new();
    for entered in [1, 3, 5] {
        body.note(entered).await;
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
        }).await;
    }
    character.context().result()
}
