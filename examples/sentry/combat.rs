//! A melee fight that knows nothing of sentries: any machine with a `Fighter` can run it.

use std::time::Duration;

use statemachine::state_machine;

state_machine! {
    pub machine Combat<F: Fighter>(fighter: F) {
        time Duration;
        initial Ready;

        state Ready {
            when fighter.distance_to_foe().is_none() => Over;
            after 500ms => PickAttack;
        }

        /// Out of reach, no branch holds, and `Ready` asks again on the next tick.
        conduit PickAttack {
            if fighter.can_reach(Attack::Slash) => Swing { attack: Attack::Slash };
            if fighter.can_reach(Attack::Lunge) => Swing { attack: Attack::Lunge };
        }

        state Swing {
            pub data attack: Attack;
            enter { fighter.wind_up(*attack); }
            suspend { fighter.freeze(*attack, time_in!(Swing)); }
            resume { fighter.carry_on(*attack); }
            after attack.duration() => Ready do fighter.strike(*attack);
        }

        final Over;
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Attack {
    Slash,
    Lunge,
}

impl Attack {
    /// In paces.
    fn reach(self) -> u32 {
        match self {
            Self::Slash => 1,
            Self::Lunge => 3,
        }
    }

    fn duration(self) -> Duration {
        match self {
            Self::Slash => Duration::from_millis(600),
            Self::Lunge => Duration::from_secs(1),
        }
    }
}

/// What `Combat` needs of the one who fights.
pub trait Fighter {
    /// In paces; `None` once the foe is down or gone.
    fn distance_to_foe(&self) -> Option<u32>;
    fn wind_up(&mut self, attack: Attack);
    fn freeze(&mut self, attack: Attack, progress: Duration);
    fn carry_on(&mut self, attack: Attack);
    fn strike(&mut self, attack: Attack);

    fn can_reach(&self, attack: Attack) -> bool {
        self.distance_to_foe().is_some_and(|distance| distance <= attack.reach())
    }
}
