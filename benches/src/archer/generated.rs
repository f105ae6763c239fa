use std::hint::black_box;

use statemachine::state_machine;

use super::{DRAW_TIME, DT, Input, JUMP_TIME};
use crate::workload::Checksum;

state_machine! {
    machine Archer(log: Checksum) {
        delegates { stride(step: u64); run(); jump(); aim(); loose(); }
        events { Holster, Unholster, Recoil }
        initial Playing;

        parallel Playing {
            state Locomotion {
                initial Walk;

                state Walk {
                    bind stride(step) do log.note(step);
                    bind run() => Run do raise!(Holster);
                    bind jump() => Jump;
                    on Recoil do log.note(1);
                }
                state Run {
                    bind stride(step) do log.note(2 * step);
                    bind run() => Walk do raise!(Unholster);
                    bind jump() => Jump do raise!(Unholster);
                }
                state Jump {
                    enter { log.note(2); }
                    exit { log.note(3); }
                    bind stride(step) do log.note(4 * step);
                    after JUMP_TIME => Walk;
                    on Recoil => Walk;
                }
            }
            state Mechanics {
                initial Ready;
                on Holster => Empty;

                state Empty { on Unholster => Ready; }
                state Ready { bind aim() => Aiming; }
                state Aiming {
                    initial Drawing;
                    enter { log.note(4); }
                    exit { log.note(5); }
                    bind stride(_) do log.note(6);
                    bind aim() => Ready;
                    bind jump() => Ready;

                    state Drawing {
                        after DRAW_TIME => Precise;
                        bind loose() => Ready do { log.note(7); raise!(Recoil); }
                    }
                    state Precise {
                        bind loose() => Ready do { log.note(8); raise!(Recoil); }
                    }
                }
            }
        }
    }
}

pub fn run(inputs: &[Input]) -> u64 {
    let (log, dt) = (&mut Checksum::default(), black_box(DT));
    let mut archer = Archer::start(log);
    for &input in inputs {
        match input {
            Input::Stride(step) => archer.stride(step.into(), log),
            Input::Run => archer.run(log),
            Input::Jump => archer.jump(log),
            Input::Aim => archer.aim(log),
            Input::Loose => archer.loose(log),
            Input::Tick => archer.tick(dt, log),
        };
    }
    log.0
}
