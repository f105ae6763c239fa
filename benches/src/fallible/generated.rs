use statemachine::state_machine;

use super::{Body, Input, Refused};

state_machine! {
    machine Character(cx: Body) {
        error Refused;
        events = Input;
        initial Alive;

        state Alive {
            initial Ground;
            enter { cx.note(1)?; }
            exit { cx.note(2)?; }
            on Hit if cx.health == 1 => Dead;
            on Hit do cx.health -= 1;

            state Ground {
                initial Idle;
                enter { cx.note(3)?; }
                exit { cx.note(4)?; }
                on Jump => Air;
                on Land do cx.note(19)?;

                state Idle {
                    enter { cx.note(5)?; }
                    exit { cx.note(6)?; }
                    on Move => Walk;
                    on Sprint => Run;
                }
                state Walk {
                    enter { cx.note(7)?; }
                    exit { cx.note(8)?; }
                    on Stop => Idle;
                    on Sprint => Run;
                    on Move do cx.note(20)?;
                }
                state Run {
                    enter { cx.note(9)?; }
                    exit { cx.note(10)?; }
                    on Stop => Idle;
                    on Move => Walk;
                    on Jump => Air do cx.leaps += 1;
                }
            }
            state Air {
                initial Rise;
                enter { cx.note(11)?; }
                exit { cx.note(12)?; }
                on Land => Ground;
                on Move do cx.note(22)?;

                state Rise {
                    enter { cx.note(13)?; }
                    exit { cx.note(14)?; }
                    on Apex => Fall;
                    on Stop => Fall;
                }
                state Fall {
                    enter { cx.note(15)?; }
                    exit { cx.note(16)?; }
                    on Jump => Rise;
                    on Land => Walk;
                }
            }
        }
        state Dead {
            enter { cx.note(17)?; }
            exit { cx.note(18)?; }
            on Revive => Alive do cx.health = Body::FULL_HEALTH;
        }
    }
}

pub fn run(inputs: &[Input]) -> Result<u64, Refused> {
    let mut body = Body::new();
    let mut character = Character::start(&mut body)?;
    for &input in inputs {
        character.send(input, &mut body)?;
    }
    Ok(body.result())
}
