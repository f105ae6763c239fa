use statemachine::{Outcome, state_machine};

use crate::log::{Log, Token, leaves};

pub struct Segment {
    flags: u8,
    body: Vec<u8>,
}

state_machine! {
    machine Link(cx: Log) {
        events { Got(Segment) }
        data roll: u8 = 7;
        initial Listening;

        state Listening {
            on Got(segment) => Check(&segment, cx.token("ticket"), *roll + segment.flags) do cx.say(segment.body.len());
            on Got do cx.say("refused");
        }
        conduit Check(segment: &Segment, ticket: Token, roll: u8) if !segment.body.is_empty() {
            if segment.flags == 1 => Open { ticket, luck: roll } do cx.say(ticket.name);
            else => Sort(&segment.body, roll * 2) do cx.say(roll);
        }
        conduit Sort(body: &[u8], roll: u8) {
            if body[0] == 0 => Closed do cx.say(roll);
        }
        state Open { data ticket: Token; data luck: u8; enter { cx.say(format_args!("{}:{luck}", ticket.name)); } }
        state Closed;
    }
}

fn trace(flags: u8, body: &[u8]) -> String {
    let cx = &mut Log::default();
    let mut link = Link::start(cx);
    link.send(LinkEvent::Got(Segment { flags, body: body.into() }), cx);
    format!("{}: {}", link.state(), cx.take())
}

#[test]
fn a_value_is_made_once_and_moves_on_into_a_field() {
    assert_eq!(trace(1, &[5]), "Open: new:ticket 1 ticket ticket:8");
}

#[test]
fn a_conduit_passes_arguments_on_and_each_action_has_its_own() {
    assert_eq!(trace(2, &[0, 0]), "Closed: new:ticket drop:ticket 2 9 18");
}

#[test]
fn without_a_way_the_event_goes_on_whole() {
    assert_eq!(trace(2, &[1]), "Listening: new:ticket drop:ticket refused");
    assert_eq!(trace(1, &[]), "Listening: new:ticket drop:ticket refused");
}

state_machine! {
    machine Twins<T: Copy + std::fmt::Display>(cx: Log) {
        events { Next, Back([T; 2]) }
        initial Both;
        conduit Rewind(label: T, steps: usize) { else => revert(steps) do cx.say(label); }

        parallel Both {
            state Left {
                remember 2;
                initial A;
                on Back(labels) => Rewind(labels[0], 1);
                state A { on Next => B; }
                state B { on Next => C; }
                state C;
            }
            state Right {
                remember 2;
                initial X;
                on Back(labels) => Rewind(labels[1], 2);
                state X { on Next => Y; }
                state Y { on Next => Z; }
                state Z;
            }
        }
    }
}

#[test]
fn two_regions_go_through_one_conduit_with_their_own_arguments() {
    let cx = &mut Log::default();
    let mut twins = Twins::start(cx);
    twins.send(TwinsEvent::Next, cx);
    twins.send(TwinsEvent::Next, cx);
    assert_eq!(twins.send(TwinsEvent::Back(['l', 'r']), cx), Outcome::Transitioned);
    assert_eq!((leaves(&twins), cx.take()), ("B X".into(), "l r".into()));
}

state_machine! {
    machine Hunter(prey: Option<u8>) {
        device;
        initial Asking;
        state Asking {
            show(out) { write!(out, "How large?") }
            ask Int(0..=9_u8);
            answer size => Judge(size);
            when let Some(size) = *prey => Judge(size);
        }
        conduit Judge(size: u8) {
            if size > 5 => Fleeing;
            else => Eating { size };
        }
        final Fleeing;
        final Eating { data size: u8; }
    }
}

#[test]
fn what_when_let_or_an_answer_binds_is_an_argument() {
    use statemachine::devices::Device;
    let (mut seen, mut told) = (Hunter::start(&mut None), Hunter::start(&mut None));
    seen.tick(0.1, &mut Some(3));
    told.input("8", &mut None).unwrap();
    assert_eq!(seen.data::<HunterEatingData>().map(|data| data.size), Some(3));
    assert_eq!(told.state(), HunterState::Fleeing);
}
