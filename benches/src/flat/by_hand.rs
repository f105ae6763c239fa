use super::Input;
use crate::workload::Checksum;

#[derive(Clone, Copy)]
enum State {
    Empty,
    Open,
    Stopped,
    Playing,
    Paused,
}

pub fn run(inputs: &[Input]) -> u64 {
    use Input::{Detect, OpenClose, Pause, Play, Resume, Skip, Stop};
    use State::{Empty, Open, Paused, Playing, Stopped};
    let (mut state, mut log) = (Empty, Checksum::default());
    for &input in inputs {
        let mut go = |next, action| {
            log.note(action);
            next
        };
        state = match (state, input) {
            (Empty, OpenClose) => go(Open, 1),
            (Empty, Detect) => go(Stopped, 2),
            (Open, OpenClose) => go(Empty, 3),
            (Stopped, Play) => go(Playing, 4),
            (Stopped, OpenClose) => go(Open, 1),
            (Stopped, Stop) => go(Stopped, 5),
            (Playing, Stop) => go(Stopped, 6),
            (Playing, Pause) => go(Paused, 7),
            (Playing, OpenClose) => go(Open, 8),
            (Playing, Skip) => go(Playing, 9),
            (Paused, Resume) => go(Playing, 10),
            (Paused, Stop) => go(Stopped, 6),
            (Paused, OpenClose) => go(Open, 8),
            _ => state,
        };
    }
    log.0
}
