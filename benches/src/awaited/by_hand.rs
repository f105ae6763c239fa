//! The hierarchy flattened by hand, with every exit and entry written out.

use super::{Body, Input};

#[derive(Clone, Copy)]
enum State {
    Idle,
    Walk,
    Run,
    Rise,
    Fall,
    Dead,
}

async fn step(state: State, input: Input, body: &mut Body) -> State {
    use Input::{Apex, Hit, Jump, Land, Move, Revive, Sprint, Stop};
    use State::{Dead, Fall, Idle, Rise, Run, Walk};
    macro_rules! go {
        ($next:expr $(, $note:expr)*) => {{
            $(body.note($note).await;)*
            $next
        }};
    }
    macro_rules! hit {
        ($leaf:expr, $parent:expr) => {
            if body.health == 1 {
                go!(Dead, $leaf, $parent, 2, 17)
            } else {
                body.health -= 1;
                state
            }
        };
    }
    match state {
        Idle => match input {
            Move => go!(Walk, 6, 7),
            Sprint => go!(Run, 6, 9),
            Jump => go!(Rise, 6, 4, 11, 13),
            Land => go!(Idle, 19),
            Hit => hit!(6, 4),
            _ => Idle,
        },
        Walk => match input {
            Stop => go!(Idle, 8, 5),
            Sprint => go!(Run, 8, 9),
            Move => go!(Walk, 20),
            Jump => go!(Rise, 8, 4, 11, 13),
            Land => go!(Walk, 19),
            Hit => hit!(8, 4),
            _ => Walk,
        },
        Run => match input {
            Stop => go!(Idle, 10, 5),
            Move => go!(Walk, 10, 7),
            Jump => {
                body.leaps += 1;
                go!(Rise, 10, 4, 11, 13)
            }
            Land => go!(Run, 19),
            Hit => hit!(10, 4),
            _ => Run,
        },
        Rise => match input {
            Apex | Stop => go!(Fall, 14, 15),
            Land => go!(Idle, 14, 12, 3, 5),
            Move => go!(Rise, 22),
            Hit => hit!(14, 12),
            _ => Rise,
        },
        Fall => match input {
            Jump => go!(Rise, 16, 13),
            Land => go!(Walk, 16, 12, 3, 7),
            Move => go!(Fall, 22),
            Hit => hit!(16, 12),
            _ => Fall,
        },
        Dead => match input {
            Revive => {
                body.health = Body::FULL_HEALTH;
                go!(Idle, 18, 1, 3, 5)
            }
            _ => Dead,
        },
    }
}

pub async fn run(inputs: &[Input]) -> u64 {
    let mut body = Body::new();
    for entered in [1, 3, 5] {
        body.note(entered).await;
    }
    let mut state = State::Idle;
    for &input in inputs {
        state = step(state, input, &mut body).await;
    }
    body.result()
}
