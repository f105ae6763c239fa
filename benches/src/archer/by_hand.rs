//! No queue: each raised event is worked into the place that raises it.

use std::hint::black_box;

use super::{DRAW_TIME, DT, Input, JUMP_TIME};
use crate::workload::Checksum;

#[derive(Clone, Copy)]
enum Legs {
    Walk,
    Run,
    Jump(f32),
}

#[derive(Clone, Copy)]
enum Arms {
    Empty,
    Ready,
    Drawing(f32),
    Precise,
}

pub fn run(inputs: &[Input]) -> u64 {
    use Arms::{Drawing, Empty, Precise, Ready};
    use Legs::{Jump, Run, Walk};
    let (log, dt) = (&mut Checksum::default(), black_box(DT));
    let (mut legs, mut arms) = (Walk, Ready);
    for &input in inputs {
        let is_aiming = matches!(arms, Drawing(_) | Precise);
        match input {
            Input::Stride(step) => {
                log.note(
                    u64::from(step)
                        * match legs {
                            Walk => 1,
                            Run => 2,
                            Jump(_) => 4,
                        },
                );
                if is_aiming {
                    log.note(6);
                }
            }
            Input::Run => match legs {
                Walk => {
                    if is_aiming {
                        log.note(5);
                    }
                    (legs, arms) = (Run, Empty);
                }
                Run => (legs, arms) = (Walk, Ready),
                Jump(_) => {}
            },
            Input::Jump => {
                if is_aiming {
                    log.note(5);
                }
                if let Walk | Run = legs {
                    log.note(2);
                    legs = Jump(0.0);
                }
                arms = Ready;
            }
            Input::Aim => match arms {
                Empty => {}
                Ready => {
                    log.note(4);
                    arms = Drawing(0.0);
                }
                Drawing(_) | Precise => {
                    log.note(5);
                    arms = Ready;
                }
            },
            Input::Loose if is_aiming => {
                log.note(5);
                log.note(if let Precise = arms { 8 } else { 7 });
                log.note(if let Walk = legs { 1 } else { 3 });
                (legs, arms) = (Walk, Ready);
            }
            Input::Loose => {}
            Input::Tick => {
                if let Jump(time) = &mut legs {
                    *time += dt;
                    if *time >= JUMP_TIME {
                        log.note(3);
                        legs = Walk;
                    }
                }
                if let Drawing(time) = &mut arms {
                    *time += dt;
                    if *time >= DRAW_TIME {
                        arms = Precise;
                    }
                }
            }
        }
    }
    log.0
}
