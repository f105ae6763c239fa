//! The butler, who knows of the ghost only through its signals.

use statemachine::dynamic::Handle;
use statemachine::signals::{Observer, Signal};

use super::ghost::RampageState;

const REACTIONS: [&str; 4] = ["raises an eyebrow", "turns pale", "backs away", "gives notice"];

pub struct Butler {
    /// The one state of the ghost that he does not notice.
    pub lurking: Handle,
    pub frights: usize,
    pub deeds: Vec<String>,
}

impl Observer<Handle> for Butler {
    fn signal(&mut self, signal: Signal<Handle>) {
        let deed = match signal {
            Signal::Entered(state) if state != self.lurking => {
                self.frights += 1;
                REACTIONS[self.frights.min(REACTIONS.len()) - 1]
            }
            Signal::Mounted(_, inner)
                if inner.typed() == Some(Signal::Entered(RampageState::Charging)) =>
            {
                "gropes for the salt"
            }
            Signal::HostChanged { restarts: false } => "feels a chill cross the room",
            Signal::HostChanged { restarts: true } => "hears a thin wail",
            _ => return,
        };
        self.deeds.push(format!("The butler {deed}."));
    }
}
