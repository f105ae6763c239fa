use statemachine::Outcome::{Faulted, Handled, Transitioned};
use statemachine::{Receive, Start, state_machine};

use crate::log::Log;

#[derive(Clone, Copy)]
pub enum Input {
    Engage,
    Strike,
    Stun,
    Wake,
    Flee,
}

/// Defines `$name` around the states of a fight, so that they can be written inline or mounted.
macro_rules! guard {
    ($name:ident, $cx:ident, $($fight:tt)*) => {
        state_machine! {
            machine $name($cx: Log) {
                events = Input;
                time u32;
                stack 1;
                initial Idle;
                on Stun => push Stunned;
                on Wake => pop;
                on Flee => Idle;
                on done(Fight) => Idle do $cx.say("done");
                state Idle { on Engage => Fight; after 4 => Fight; }
                state Stunned;
                $($fight)*
            }
        }
    };
}

macro_rules! fight {
    ($cx:ident, [$($before:tt)*], [$($own:tt)*]) => {
        guard! { Inline, $cx, state Fight { $($own)* $($before)* } }
        guard! { Mounting, $cx, state Fight runs Combat { $($own)* forward Strike; } }
        state_machine! { machine Combat($cx: Log) { events = Input; time u32; $($before)* } }
    };
}

fight! {
    cx,
    [
        initial Windup;
        state Windup {
            always_update;
            enter { cx.say(format!("+windup:{}", time_in!(Windup))); }
            exit { cx.say("-windup"); }
            suspend { cx.say("suspend:windup"); }
            resume { cx.say("resume:windup"); }
            update(dt) { cx.say(format!("windup:{dt}")); }
            on Strike => Over;
            after 10 => Over;
        }
        final Over { enter { cx.say("+over"); } exit { cx.say("-over"); } }
    ],
    [
        enter { cx.say("+fight"); }
        exit { cx.say("-fight"); }
        suspend { cx.say("suspend:fight"); }
        resume { cx.say("resume:fight"); }
        when cx.open => Idle;
        update(_) { cx.say("fight"); }
    ]
}

fn play<M: Start<(), Log, Time = u32> + Receive<Input, Log>>() -> Vec<String> {
    use Input::{Engage, Flee, Strike, Stun, Wake};
    let log = &mut Log::default();
    let mut machine = M::start((), log);
    let mut trace = Vec::new();
    let script = [
        Ok(Engage),
        Err(3),
        Ok(Stun),
        Err(50),
        Ok(Wake),
        Err(6),
        Err(1),
        Ok(Engage),
        Ok(Strike),
        Ok(Engage),
        Ok(Flee),
        Err(5),
        Err(7),
        Ok(Engage),
        Ok(Stun),
    ];
    for step in script {
        log.open = matches!(step, Err(7));
        let outcome = match step {
            Ok(event) => machine.send(event, log),
            Err(dt) => machine.tick(dt, log),
        };
        trace.push(format!("{outcome:?}: {}", log.take()));
    }
    machine.stop(log);
    trace.push(log.take());
    trace
}

#[test]
fn a_mounted_machine_gives_the_hook_order_of_the_same_states_inline() {
    let expected = [
        "Transitioned: +fight +windup:0",
        "Handled: fight windup:3",
        "Transitioned: suspend:windup suspend:fight",
        "Handled: ",
        "Transitioned: resume:fight resume:windup",
        "Handled: fight windup:6",
        "Transitioned: fight windup:1 -windup +over -over -fight done",
        "Transitioned: +fight +windup:0",
        "Transitioned: windup:0 -windup +over -over -fight done",
        "Transitioned: +fight +windup:0",
        "Transitioned: windup:0 -windup -fight",
        "Transitioned: +fight +windup:1",
        "Transitioned: windup:7 -windup -fight",
        "Transitioned: +fight +windup:0",
        "Transitioned: suspend:windup suspend:fight",
        "windup:0 -windup -fight",
    ];
    assert_eq!(play::<Inline>(), expected);
    assert_eq!(play::<Mounting>(), expected);
}

mod parts {
    use statemachine::state_machine;

    state_machine! {
        pub machine Shield(hits: u32) {
            events { Hurt(u32), Overload }
            delegates { smash(); overload(); }
            queue 1;
            pub data strength: u32;
            initial Up;
            fault(_) { *hits = 99; }
            state Up {
                on Hurt(damage) if damage < *strength do { *strength -= damage; *hits += 1; }
                on Hurt => Broken;
                on Overload do { raise!(Overload); raise!(Overload); }
                bind smash() => Broken;
                bind overload() do raise!(Overload);
            }
            final Broken;
        }
    }

    state_machine! {
        pub machine Blinker {
            initial Lit;
            state Lit { after 1.0 => Dark; }
            state Dark;
        }
    }
}

struct Knight<'a> {
    left_hits: u32,
    right_hits: &'a mut u32,
    log: Log,
}

state_machine! {
    machine Armour(cx: Knight<'_>) {
        events { Hit { damage: u32 }, Zap }
        delegates { smash(); overload(); }
        initial Worn;
        fault(_) { cx.log.say("unreached"); }
        parallel Worn {
            on done(Left) do cx.log.say("left broke");
            state Left runs shield: parts::Shield(3) with cx.left_hits {
                forward Hit { damage } => parts::ShieldEvent::Hurt(damage);
                bind smash() if !shield.is_finished() do shield.smash(&mut cx.left_hits);
                bind overload() do shield.overload(&mut cx.left_hits);
            }
            state Right runs parts::Shield(cx.left_hits + 10) with cx.right_hits {
                forward Hit => parts::ShieldEvent::Hurt(1);
                forward Zap => parts::ShieldEvent::Overload;
            }
            state Lamp runs parts::Blinker;
        }
    }
}

#[test]
fn a_machine_may_be_mounted_twice_each_with_its_arguments_and_context() {
    let cx = &mut Knight { left_hits: 0, right_hits: &mut 0, log: Log::default() };
    let mut armour = Armour::start(cx);
    assert_eq!(armour.send(ArmourEvent::Hit { damage: 2 }, cx), Handled);
    let left = armour.mounted::<parts::Shield>().unwrap();
    assert_eq!(left.data::<parts::ShieldData>().unwrap().strength, 1);
    assert_eq!(armour.send(ArmourEvent::Hit { damage: 2 }, cx), Transitioned);
    armour.send(ArmourEvent::Hit { damage: 2 }, cx);
    assert_eq!((cx.left_hits, *cx.right_hits), (1, 3));
    assert_eq!(cx.log.take(), "left broke", "once per entry");
    assert_eq!(armour.tick(1.0, cx), Transitioned);
    assert_eq!(armour.mounted::<parts::Blinker>().unwrap().state(), parts::BlinkerState::Dark);
    assert!(armour.mounted::<Combat>().is_none());
}

#[test]
fn a_binding_passes_a_delegate_on_and_the_finishing_is_noticed() {
    let cx = &mut Knight { left_hits: 0, right_hits: &mut 0, log: Log::default() };
    Armour::start(cx).smash(cx);
    assert_eq!(cx.log.take(), "left broke");
}

#[test]
fn the_fault_of_a_mounted_machine_runs_its_own_hook_and_faults_the_call() {
    let cx = &mut Knight { left_hits: 0, right_hits: &mut 0, log: Log::default() };
    assert_eq!(Armour::start(cx).send(ArmourEvent::Zap, cx), Faulted);
    assert_eq!((*cx.right_hits, cx.log.take().as_str()), (99, ""));
    assert_eq!(Armour::start(cx).overload(cx), Faulted);
    assert_eq!(cx.left_hits, 99);
}

#[test]
fn forward_may_test_a_payload_and_still_pass_the_whole_event_on() {
    state_machine! {
        machine Filter(hits: u32) {
            events = parts::ShieldEvent;
            initial Only;
            state Only runs parts::Shield(9) { forward Hurt(damage) if damage < 5; }
        }
    }
    let mut hits = 0;
    let mut filter = Filter::start(&mut hits);
    filter.send(parts::ShieldEvent::Hurt(7), &mut hits);
    filter.send(parts::ShieldEvent::Hurt(2), &mut hits);
    assert_eq!(hits, 1);
}
