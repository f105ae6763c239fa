use statemachine::Outcome::Ignored;
use statemachine::state_machine;

use crate::log::{Log, Token};

state_machine! {
    machine Fighter(cx: Log) {
        events { Stun, Wake, Shake, Doze, Die, Revive }
        time u32;
        initial Alive;
        state Alive {
            stack 2;
            initial Combat;
            exit { cx.say(format!("-alive:{}", is_in!(Stunned))); }
            on Stun => push Stunned { token: cx.token("stun") };
            on Wake => pop;
            on Shake => pop else Asleep;

            state Combat {
                initial Swing;
                suspend { cx.say("suspend:combat"); }
                resume { cx.say("resume:combat"); }
                exit { cx.say("-combat"); }
                state Swing {
                    data combo: u8 = 0;
                    enter { *combo += 1; }
                    suspend | resume { cx.say(format!("swing:{combo}:{}", time_in!(Swing))); }
                    exit { cx.say(format!("-swing:{}", is_in!(Swing))); }
                    after 10 do cx.say("hit");
                }
            }
            state Stunned {
                data token: Token = cx.token("default");
                suspend { cx.say("suspend:stunned"); }
                exit { cx.say("-stunned"); }
                on Doze => Asleep;
                on Die => Dead do cx.say(format!("die:{}", token.name));
            }
            state Asleep;
        }
        state Dead { on Revive => history Alive; }
    }
}

fn stunned() -> (Fighter, Log) {
    let mut log = Log::default();
    let mut fighter = Fighter::start(&mut log);
    fighter.tick(6, &mut log);
    fighter.send(FighterEvent::Stun, &mut log);
    assert_eq!(log.take(), "swing:1:6 suspend:combat new:stun");
    (fighter, log)
}

#[test]
fn suspended_states_keep_their_data_and_clocks_out_of_sight() {
    let (mut fighter, mut log) = stunned();
    assert!(!fighter.is_in(FighterState::Combat) && fighter.data::<FighterSwingData>().is_none());
    fighter.tick(100, &mut log);
    fighter.send(FighterEvent::Wake, &mut log);
    assert_eq!(log.take(), "-stunned drop:stun resume:combat swing:1:6");
    fighter.tick(3, &mut log);
    assert_eq!(log.take(), "");
    fighter.tick(1, &mut log);
    assert_eq!(log.take(), "hit");
}

#[test]
fn other_transitions_leave_the_stack_alone() {
    let (mut fighter, mut log) = stunned();
    fighter.send(FighterEvent::Doze, &mut log);
    fighter.send(FighterEvent::Shake, &mut log);
    assert_eq!(fighter.state(), FighterState::Swing);
}

#[test]
fn pop_on_an_empty_stack_takes_its_else_or_does_not_match() {
    let log = &mut Log::default();
    let mut fighter = Fighter::start(log);
    assert_eq!(fighter.send(FighterEvent::Wake, log), Ignored);
    fighter.send(FighterEvent::Shake, log);
    assert_eq!(fighter.state(), FighterState::Asleep);
}

#[test]
fn when_the_owner_exits_so_do_the_suspended_states_and_history_keeps_the_oldest() {
    let (mut fighter, mut log) = stunned();
    fighter.send(FighterEvent::Stun, &mut log);
    assert_eq!(log.take(), "suspend:stunned new:stun");
    fighter.send(FighterEvent::Die, &mut log);
    assert_eq!(
        log.take(),
        "-stunned -stunned -swing:false -combat -alive:true die:stun drop:stun drop:stun"
    );
    fighter.send(FighterEvent::Revive, &mut log);
    assert_eq!(fighter.state(), FighterState::Swing);
}
