//! The ghost's states. They are one enum rather than trait objects, so that serde can save them.

use serde::{Deserialize, Serialize};
use statemachine::dynamic::{AnyNested, Behaviour, DynamicMachine, Nested, Next, View};
use statemachine::state_machine;

use super::things::Thing;

pub type Ghost = DynamicMachine<Power>;

#[derive(Serialize, Deserialize)]
pub enum Power {
    /// The ghost's own state. It tries the powers of its host in turn.
    Lurk {
        turn: usize,
    },
    Rattle,
    Heave {
        seconds: f32,
    },
    Rampage(Nested<Rampage>),
}

impl Behaviour<dyn Thing> for Power {
    fn enter(&mut self, thing: &mut (dyn Thing + 'static)) {
        match self {
            Self::Rattle => thing.rattle(),
            Self::Heave { .. } => thing.heave(),
            Self::Lurk { .. } | Self::Rampage(_) => {}
        }
    }

    fn exit(&mut self, thing: &mut (dyn Thing + 'static)) {
        if matches!(self, Self::Heave { .. } | Self::Rampage(_)) {
            thing.slump();
        }
    }

    fn transition(&mut self, thing: &(dyn Thing + 'static), view: View<'_>) -> Next {
        match self {
            Self::Lurk { turn } if view.has_lasted(1.0) => {
                let powers = thing.powers();
                let name = powers.iter().map(|&(name, _)| name).cycle().nth(*turn);
                *turn += 1;
                name.and_then(|name| view.find(name)).map_or(Next::Stay, Next::To)
            }
            Self::Rattle if view.has_lasted(0.5) => Next::Last,
            Self::Heave { seconds } if view.has_lasted(*seconds) => Next::Last,
            Self::Rampage(rampage) if rampage.is_finished() => Next::Last,
            _ => Next::Stay,
        }
    }

    fn runs(&mut self) -> Option<&mut dyn AnyNested<dyn Thing>> {
        match self {
            Self::Rampage(rampage) => Some(rampage),
            _ => None,
        }
    }
}

state_machine! {
    /// A power with phases of its own.
    #[derive(Serialize, Deserialize)]
    pub machine Rampage(thing: dyn Thing) {
        initial Gathering;

        state Gathering {
            enter { thing.rattle(); }
            after 1s => Charging;
        }
        state Charging {
            every 1s do thing.heave();
            after 4s => Spent;
        }
        final Spent;
    }
}
