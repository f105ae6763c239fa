//! No stack: `place` is the history and the bottom frame at once, and `Mode` spells out the rest.

use super::Input;
use crate::workload::Checksum;

#[derive(Clone, Copy)]
enum Mode {
    Lobby,
    Roaming,
    Stunned,
    Paused,
    PausedInStun,
}

#[derive(Clone, Copy)]
enum Place {
    Walk,
    Swim,
    Fight(u8),
}

pub fn run(inputs: &[Input]) -> u64 {
    use Input::{Act, Back, Leave, Next, Pause, Stun};
    use Mode::{Lobby, Paused, PausedInStun, Roaming, Stunned};
    use Place::{Fight, Swim, Walk};
    let (mut mode, mut place, mut log) = (Lobby, Walk, Checksum::default());
    macro_rules! go {
        ($next:expr $(, $note:expr)*) => {{ $(log.note($note);)* mode = $next; }};
    }
    macro_rules! leave {
        ($($note:expr),*) => {{
            go!(Lobby $(, $note)*);
            if let Fight(combo) = place {
                log.note(combo.into());
            }
        }};
    }
    for &input in inputs {
        match (mode, input) {
            (Lobby, Next) => {
                place = Walk;
                go!(Roaming, 3);
            }
            (Lobby, Back) => match &mut place {
                Walk => go!(Roaming, 3),
                Swim => go!(Roaming, 5),
                Fight(combo) => {
                    *combo = 0;
                    go!(Roaming);
                }
            },
            (Roaming, Next) => {
                let (next, note) = match place {
                    Walk => (Swim, 5),
                    Swim => {
                        place = Fight(0);
                        continue;
                    }
                    Fight(combo) => {
                        log.note(combo.into());
                        (Walk, 3)
                    }
                };
                place = next;
                log.note(note);
            }
            (Roaming, Act) => match &mut place {
                Walk => log.note(4),
                Swim => {}
                Fight(combo) => *combo = combo.wrapping_add(1),
            },
            (Roaming, Stun) => go!(Stunned, 1, 6),
            (Roaming, Pause) => go!(Paused, 1, 8),
            (Roaming, Leave) => leave!(),
            (Stunned, Pause) => go!(PausedInStun, 8),
            (Stunned, Back) => go!(Roaming, 7, 2),
            (Stunned, Leave) => leave!(7),
            (Paused, Back) => go!(Roaming, 9, 2),
            (Paused, Leave) => leave!(9),
            (PausedInStun, Back) => go!(Stunned, 9),
            (PausedInStun, Leave) => leave!(9, 7),
            _ => {}
        }
    }
    log.0
}
