use statemachine::state_machine;

use super::Input;
use crate::workload::Checksum;

state_machine! {
    machine Quest(log: Checksum) {
        events = Input;
        initial Lobby;

        state Lobby {
            on Next => Playing;
            on Back => deep history Playing;
        }
        state Playing {
            stack 2;
            initial Roaming;
            on Leave => Lobby;

            state Roaming {
                initial Walk;
                suspend { log.note(1); }
                resume { log.note(2); }
                on Stun => push Stunned;
                on Pause => push Paused;

                state Walk {
                    enter { log.note(3); }
                    on Next => Swim;
                    on Act do log.note(4);
                }
                state Swim {
                    enter { log.note(5); }
                    on Next => Fight;
                }
                state Fight {
                    data combo: u8 = 0;
                    exit { log.note(u64::from(*combo)); }
                    on Act do *combo = combo.wrapping_add(1);
                    on Next => Walk;
                }
            }
            state Stunned {
                enter { log.note(6); }
                exit { log.note(7); }
                on Pause => push Paused;
                on Back => pop;
            }
            state Paused {
                enter { log.note(8); }
                exit { log.note(9); }
                on Back => pop;
            }
        }
    }
}

pub fn run(inputs: &[Input]) -> u64 {
    let mut log = Checksum::default();
    let mut quest = Quest::start(&mut log);
    for &input in inputs {
        quest.send(input, &mut log);
    }
    log.0
}
