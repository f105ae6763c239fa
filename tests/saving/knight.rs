//! A machine with something in every part of a save. The golden files are of it, so it may only
//! change in ways that old saves survive.

use serde::{Deserialize, Serialize};
use statemachine::state_machine;

state_machine! {
    #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
    pub machine Sword(log: Vec<String>) {
        initial Raised;
        state Raised { enter { log.push("raise".into()); } after 1.0 => Struck; }
        final Struck;
    }
}

state_machine! {
    #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
    pub machine Knight(log: Vec<String>) {
        #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
        events { Jump, Rest, Rise, Stun, Wake, Back, Greet(String) }
        queue 2;
        stack 1;
        data name: String;
        initial Active;
        on Stun => push Stunned;

        parallel Active {
            on Rest => Resting;
            on Greet(other) do log.push(format!("{name} greets {other}"));
            state Legs {
                remember 2;
                initial history Legs else Ground;
                on Back => last;
                state Ground { on Jump => Air { height: 3 }; }
                state Air {
                    data height: u8 = 0;
                    always_update;
                    enter { log.push("jump".into()); }
                    update(_) {}
                    after 0.25 do log.push("apex".into());
                    every 0.75 do log.push("flap".into());
                    after 2.0 => Ground;
                }
            }
            state Arms runs Sword { on done do log.push("strike".into()); }
        }
        state Resting { on Rise => deep history Active; }
        state Stunned { defer Greet; on Wake => pop; }
    }
}

/// Stunned in the middle of a jump and a swing, with an event kept and both kinds of history.
pub fn in_the_thick_of_it() -> Knight {
    let log = &mut Vec::new();
    let mut knight = Knight::start("Åsa \"the Bold\"".into(), log);
    knight.send(KnightEvent::Rest, log);
    knight.send(KnightEvent::Rise, log);
    knight.tick(0.125, log);
    knight.send(KnightEvent::Jump, log);
    knight.tick(0.5, log);
    knight.send(KnightEvent::Stun, log);
    knight.send(KnightEvent::Greet("the king".into()), log);
    knight
}
