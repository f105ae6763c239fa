use statemachine::state_machine;

use super::{Body, Input};

state_machine! {
    async machine Character(cx: Body) {
        events = Input;
        initial Alive;

        state Alive {
            initial Ground;
            enter { cx.note(1).await; }
            exit { cx.note(2).await; }
            on Hit if cx.health == 1 => Dead;
            on Hit do cx.health -= 1;

            state Ground {
                initial Idle;
                enter { cx.note(3).await; }
                exit { cx.note(4).await; }
                on Jump => Air;
                on Land do cx.note(19).await;

                state Idle {
                    enter { cx.note(5).await; }
                    exit { cx.note(6).await; }
                    on Move => Walk;
                    on Sprint => Run;
                }
                state Walk {
                    enter { cx.note(7).await; }
                    exit { cx.note(8).await; }
                    on Stop => Idle;
                    on Sprint => Run;
                    on Move do cx.note(20).await;
                }
                state Run {
                    enter { cx.note(9).await; }
                    exit { cx.note(10).await; }
                    on Stop => Idle;
                    on Move => Walk;
                    on Jump => Air do cx.leaps += 1;
                }
            }
            state Air {
                initial Rise;
                enter { cx.note(11).await; }
                exit { cx.note(12).await; }
                on Land => Ground;
                on Move do cx.note(22).await;

                state Rise {
                    enter { cx.note(13).await; }
                    exit { cx.note(14).await; }
                    on Apex => Fall;
                    on Stop => Fall;
                }
                state Fall {
                    enter { cx.note(15).await; }
                    exit { cx.note(16).await; }
                    on Jump => Rise;
                    on Land => Walk;
                }
            }
        }
        state Dead {
            enter { cx.note(17).await; }
            exit { cx.note(18).await; }
            on Revive => Alive do cx.health = Body::FULL_HEALTH;
        }
    }
}

pub async fn run(inputs: &[Input]) -> u64 {
    let mut body = Body::new();
    let mut character = Character::start(&mut body).await;
    for &input in inputs {
        character.send(input, &mut body).await;
    }
    body.result()
}
