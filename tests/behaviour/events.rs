use statemachine::Outcome::{Handled, Ignored, Transitioned};
use statemachine::state_machine;

use crate::log::{Log, Token};

#[test]
fn the_outcome_says_what_became_of_the_event() {
    state_machine! {
        machine Lamp {
            events { Switch, Tap, Kick }
            initial Off;
            state Off { on Switch => On; on Tap; }
            state On { on Kick => Off; }
        }
    }
    let mut lamp = Lamp::start();
    assert_eq!(lamp.send(LampEvent::Kick), Ignored);
    assert_eq!(lamp.send(LampEvent::Tap), Handled);
    assert_eq!(lamp.state(), LampState::Off);
    assert_eq!(lamp.send(LampEvent::Switch), Transitioned);
    assert_eq!(lamp.state(), LampState::On);
}

#[test]
fn patterns_are_those_of_a_match() {
    state_machine! {
        machine Keys(cx: Log) {
            events { Key(char), Hit { damage: u32, source: &'static str }, Left, Right, Other }
            initial Only;
            state Only {
                on Key(letter @ 'a'..='z') do cx.say(format!("letter:{letter}"));
                on Key do cx.say("key");
                on Hit { damage: 0, .. } do cx.say("miss");
                on Hit { mut damage, source } do { damage *= 2; cx.say(format!("{source}:{damage}")); }
                on Left | Right do cx.say("side");
                on _ do cx.say("other");
            }
        }
    }
    use KeysEvent::{Hit, Key, Left, Other, Right};
    let log = &mut Log::default();
    let mut keys = Keys::start(log);
    let hit = |damage| Hit { damage, source: "axe" };
    for event in [Key('q'), Key('Q'), hit(0), hit(4), Left, Right, Other] {
        keys.send(event, log);
    }
    assert_eq!(log.take(), "letter:q key miss axe:8 side side other");
}

#[test]
fn a_failed_guard_leaves_the_payload_for_the_next_rule() {
    state_machine! {
        machine Hand(cx: Log) {
            events { Give(Token) }
            initial Empty;
            on Give(token) => Holding { token };
            state Empty { on Give(token) if token.name == "key" do drop(token); }
            state Holding { data token: Token; enter { cx.say(format!("hold:{}", token.name)); } }
        }
    }
    let log = &mut Log::default();
    let mut hand = Hand::start(log);
    hand.send(HandEvent::Give(log.token("coin")), log);
    assert_eq!(log.take(), "new:coin hold:coin");
    drop(hand);
    assert_eq!(log.take(), "drop:coin");
}

#[test]
fn priority_rules_go_first_from_the_outside_in() {
    state_machine! {
        machine Alarm(cx: Log) {
            events { Ring }
            initial Outer;
            state Outer {
                initial Inner;
                priority on Ring if cx.asks("outer", cx.open) do cx.say("outer");
                state Inner {
                    on Ring do cx.say("plain");
                    priority on Ring if cx.asks("inner", cx.count > 0) do cx.say("inner");
                }
            }
        }
    }
    let log = &mut Log::default();
    let mut alarm = Alarm::start(log);
    alarm.send(AlarmEvent::Ring, log);
    assert_eq!(log.take(), "outer? inner? plain");
    log.count = 1;
    alarm.send(AlarmEvent::Ring, log);
    assert_eq!(log.take(), "outer? inner? inner");
    log.open = true;
    alarm.send(AlarmEvent::Ring, log);
    assert_eq!(log.take(), "outer? outer");
}

#[test]
fn return_leaves_only_the_code_that_it_is_in() {
    macro_rules! bail_if {
        ($condition:expr) => {
            if $condition {
                return;
            }
        };
    }
    state_machine! {
        machine Early(cx: Log) {
            events { Go }
            initial First;
            state First {
                exit { if !cx.open { return; } cx.say("unreached"); }
                on Go if { if !cx.open { return true; } false } => Second do { bail_if!(!cx.open); cx.say("unreached"); }
            }
            state Second { enter { cx.say("+second"); } }
        }
    }
    let log = &mut Log::default();
    assert_eq!(Early::start(log).send(EarlyEvent::Go, log), Transitioned);
    assert_eq!(log.take(), "+second");
}

#[test]
fn events_may_be_an_enum_from_elsewhere() {
    mod wire {
        pub enum Packet<'a, T> {
            Ping,
            Text(&'a str),
            Value { value: T },
        }
    }
    state_machine! {
        machine Peer(cx: Log) {
            events = wire::Packet<'_, u8>;
            initial Listening;
            state Listening {
                on Ping do raise!(Value { value: 7 });
                on Text(text) do cx.say(text);
                on Value { value } do cx.say(value);
            }
        }
    }
    let log = &mut Log::default();
    let mut peer = Peer::start(log);
    peer.send(wire::Packet::Text(&String::from("hello")), log);
    peer.send(wire::Packet::Ping, log);
    assert_eq!(log.take(), "hello 7");
}

#[test]
fn events_may_be_plain_values() {
    const END: u8 = b';';
    state_machine! {
        machine Lexer(cx: Log) {
            events = u8;
            initial Between;
            state Between { on digit @ b'0'..=b'9' => Number { value: u32::from(digit - b'0') }; }
            state Number {
                data value: u32;
                on digit @ b'0'..=b'9' do *value = *value * 10 + u32::from(digit - b'0');
                on b' ' | END => Between do cx.say(value);
            }
        }
    }
    let log = &mut Log::default();
    let mut lexer = Lexer::start(log);
    for byte in *b"12 x345;" {
        lexer.send(byte, log);
    }
    assert_eq!(log.take(), "12 345");
}
