//! Each `let` with a type, and each `match` without a `_`, checks which leaves a method can return.

use statemachine::state_machine;

use crate::log::{Log, Token};

state_machine! {
    machine Vault(cx: Log) {
        typestate;
        events { Open, Close, Lock { code: u32 }, Unlock(u32), Deposit(Token), Move, Alarm, Calm }
        delegates { knock(times: u8); }
        time u32;
        stack 1;
        initial Boot;

        state Boot { always => Closed; }
        state Shut {
            initial Closed;
            on Alarm => push Ringing;
            bind knock(times) do cx.count += u32::from(times);
            state Closed { on Open => Opened; on Lock { code } => Locked { code }; on Move => Moving; }
            state Locked {
                data code: u32;
                exit { cx.say("-locked"); }
                on Unlock(code) if code == 7 => Closed;
                on Open do raise!(Alarm);
            }
        }
        state Opened { on Close => Shut; on Deposit(token) do drop(token); after 10 => Shut; }
        state Ringing { on Calm => pop; }
        state Moving { initial Arrived; on done => Gone; final Arrived; }
        final Gone;
    }
}

#[test]
fn a_certain_result_is_the_next_type_whatever_settling_lies_between() {
    let log = &mut Log::default();
    let closed: VaultClosed = VaultClosed::start(log);
    let opened: VaultOpened = closed.knock(2, log).open(log);
    let closed: VaultClosed = opened.deposit(log.token("coin"), log).close(log);
    let gone: VaultGone = closed.r#move(log);
    assert!(gone.is_finished());
    assert_eq!((log.count, log.take().as_str()), (2, "new:coin drop:coin"));
}

#[test]
fn an_uncertain_result_is_an_enum_of_exactly_what_can_come() {
    let log = &mut Log::default();
    let locked: VaultLocked = VaultClosed::start(log).lock(7, log);
    assert_eq!(locked.data::<VaultLockedData>().unwrap().code, 7);
    let locked = match locked.unlock(1, log) {
        VaultLockedAfterUnlock::Locked(locked) => locked,
        VaultLockedAfterUnlock::Closed(_) => panic!("the code was wrong"),
    };
    let ringing = match locked.open(log) {
        VaultLockedAfterOpen::Ringing(ringing) => ringing,
        VaultLockedAfterOpen::Locked(_) => panic!("the alarm was raised"),
    };
    match ringing.calm(log) {
        VaultRingingAfterCalm::Locked(locked) => Vault::from(locked).stop(log),
        VaultRingingAfterCalm::Closed(_) | VaultRingingAfterCalm::Ringing(_) => {
            panic!("`Locked` was set aside")
        }
    }
    assert_eq!(log.take(), "-locked");
}

#[test]
fn a_leaf_with_timers_can_be_ticked() {
    let log = &mut Log::default();
    match VaultClosed::start(log).open(log).tick(10, log) {
        VaultOpenedAfterTick::Closed(closed) => assert_eq!(closed.state(), VaultState::Closed),
        VaultOpenedAfterTick::Opened(_) => panic!("the time was up"),
    }
}

#[test]
fn the_way_to_the_plain_machine_is_free_and_the_way_back_is_checked() {
    let log = &mut Log::default();
    assert_eq!(size_of::<VaultLocked>(), size_of::<Vault>());
    let mut vault = Vault::from(VaultClosed::start(log));
    vault.send(VaultEvent::Open, log);
    let vault = VaultClosed::try_from(vault).err().unwrap();
    let VaultTyped::Opened(opened) = VaultTyped::from(vault) else { panic!("it was opened") };
    assert!(VaultOpened::try_from(Vault::from(opened)).is_ok());
}

#[test]
fn kept_events_and_faults_widen_the_result() {
    state_machine! {
        machine Line<T>(sent: Vec<T>) {
            typestate;
            events { Write(T), Connect }
            settle 1;
            initial Down;
            fault(_) { sent.clear(); }
            state Down { defer Write; on Connect => Warming; }
            state Warming { always => Testing; }
            state Testing { always => Up; }
            state Up { on Write(item) => Busy do sent.push(item); }
            state Busy;
        }
    }
    let mut sent = vec![0];
    let down: LineDown<u8> = LineDown::start(&mut sent).write(1, &mut sent);
    match down.connect(&mut sent) {
        LineDownAfterConnect::Testing(_) => assert!(sent.is_empty()),
        LineDownAfterConnect::Warming(_)
        | LineDownAfterConnect::Up(_)
        | LineDownAfterConnect::Busy(_) => {
            panic!("`settle 1` allows one step");
        }
    }
}

#[test]
#[should_panic = "machine `Manual` is in `Index`, which the type of this call's result cannot name"]
fn a_device_that_survives_a_fault_does_not_name_the_wrong_leaf() {
    state_machine! {
        machine Manual {
            typestate;
            device;
            events { Help }
            stack 1;
            initial Cover;
            ask AnyKey;
            answer;
            state Cover { show(_) {} on Help => push Index; }
            state Index { show(_) {} on Help => push Page; }
            state Page { show(_) {} }
        }
    }
    let _: ManualPage = ManualCover::start().help().help();
}

state_machine! {
    #[derive(Debug, serde::Deserialize)]
    machine Queue {
        typestate;
        #[derive(Debug, serde::Deserialize)]
        events { Go, Job, Skip, Back }
        stack 1;
        initial Outer;
        on Back => pop;
        state Outer {
            stack 1;
            initial Waiting;
            state Waiting { defer Job; on Go => Working; }
            state Working { on Job => push Paused; on Skip => Resting; }
            state Paused { on Back => pop; on Skip => Away; }
            state Resting;
        }
        state Away { on Go => push Outer; }
    }
}

fn load(rest: &str) -> Queue {
    serde_json::from_str(&format!(r#"{{"version":1,{rest}}}"#)).unwrap()
}

#[test]
fn a_loaded_machine_gets_no_typestate_that_does_not_describe_it() {
    let waiting = |kept| load(&format!(r#""states":{{"Waiting":{{}}}},"kept":["{kept}"]"#));
    assert!(QueueWaiting::try_from(waiting("Job")).is_ok());
    assert!(QueueWaiting::try_from(waiting("Skip")).is_err());
    let paused = |below| {
        load(&format!(r#""states":{{"Outer":{{"stack":[{{"{below}":{{}}}}]}},"Paused":{{}}}}"#))
    };
    assert!(QueuePaused::try_from(paused("Working")).is_ok());
    assert!(QueuePaused::try_from(paused("Resting")).is_err());
    let resting = |below| {
        load(&format!(r#""machine":{{"stack":[{{"{below}":{{}}}}]}},"states":{{"Resting":{{}}}}"#))
    };
    assert!(QueueResting::try_from(resting("Away")).is_ok());
    assert!(QueueResting::try_from(resting("Waiting")).is_err());
}

#[test]
#[should_panic = "machine `Queue` is in `Resting`"]
fn a_call_on_such_a_machine_panics_rather_than_name_the_wrong_leaf() {
    let queue = load(r#""states":{"Waiting":{}},"kept":["Skip"]"#);
    if let QueueTyped::Waiting(waiting) = queue.into() {
        let _ = waiting.go();
    }
}

#[test]
fn many_leaves_that_can_all_go_back_share_the_type_of_the_result() {
    macro_rules! ring {
        ($($leaf:ident $next:ident)*) => {
            state_machine! {
                machine Ring {
                    typestate;
                    events { Next, Back, Undo, Retreat, Return, Rewind, Recall, Revisit, Redo, Repeat }
                    remember 2;
                    initial A;
                    on Back | Undo | Retreat | Return | Rewind | Recall | Revisit | Redo | Repeat => last;
                    $(state $leaf { on Next => $next; })*
                }
            }
        };
    }
    ring!(A B B C C D D E E F F G G H H I I J J K K L L M M N N O O P P Q Q A);
    let result: RingAAfterBack = RingA::start().next().next().undo();
    assert!(matches!(result, RingCAfterUndo::B(_)));
}
