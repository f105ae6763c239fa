//! By hand again, but with a real stack, as it has to be once interruptions can nest freely.

use super::Input;
use crate::workload::Checksum;

#[derive(Clone, Copy)]
enum State {
    Lobby,
    Walk,
    Swim,
    Fight(u8),
    Stunned,
    Paused,
}

pub fn run(inputs: &[Input]) -> u64 {
    use Input::{Act, Back, Leave, Next, Pause, Stun};
    use State::{Fight, Lobby, Paused, Stunned, Swim, Walk};
    let (mut state, mut history, mut log) = (Lobby, Walk, Checksum::default());
    let (mut stack, mut depth) = ([Lobby; 2], 0);
    macro_rules! go {
        ($next:expr $(, $note:expr)*) => {{ $(log.note($note);)* state = $next; }};
    }
    macro_rules! push {
        ($next:expr $(, $note:expr)*) => {{
            stack[depth] = state;
            depth += 1;
            go!($next $(, $note)*);
        }};
    }
    macro_rules! pop {
        ($exit:expr) => {{
            depth -= 1;
            go!(stack[depth], $exit);
            if let Walk | Swim | Fight(_) = state {
                log.note(2);
            }
        }};
    }
    for &input in inputs {
        match (state, input) {
            (Lobby, Next) => go!(Walk, 3),
            (Lobby, Back) => match history {
                Walk => go!(Walk, 3),
                Swim => go!(Swim, 5),
                _ => go!(Fight(0)),
            },
            (Lobby, _) => {}
            (Walk, Next) => go!(Swim, 5),
            (Walk, Act) => log.note(4),
            (Swim, Next) => go!(Fight(0)),
            (Fight(combo), Next) => go!(Walk, combo.into(), 3),
            (Fight(combo), Act) => go!(Fight(combo.wrapping_add(1))),
            (Walk | Swim | Fight(_), Stun) => push!(Stunned, 1, 6),
            (Walk | Swim | Fight(_), Pause) => push!(Paused, 1, 8),
            (Stunned, Pause) => push!(Paused, 8),
            (Stunned, Back) => pop!(7),
            (Paused, Back) => pop!(9),
            (_, Leave) => {
                loop {
                    match state {
                        Fight(combo) => log.note(combo.into()),
                        Stunned => log.note(7),
                        Paused => log.note(9),
                        _ => {}
                    }
                    if depth == 0 {
                        break;
                    }
                    depth -= 1;
                    state = stack[depth];
                }
                (history, state) = (state, Lobby);
            }
            _ => {}
        }
    }
    log.0
}
