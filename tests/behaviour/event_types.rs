//! `events = Type;` for every kind of type that `match` can take.

use statemachine::signals::{Cause, Recorder, Signal};
use statemachine::{Outcome, Receive, state_machine};

use crate::log::{Log, leaves};

mod ascii {
    pub const CAN: u8 = 0x18;
    pub const ESC: u8 = 0x1b;
}

const LOW: u8 = b'a';
const HIGH: u8 = b'z';

/// What the rules say for each of the events.
macro_rules! said {
    ($ty:ty, $events:expr, |$cx:ident| $($rules:tt)*) => {{
        state_machine! {
            machine Listener($cx: Log) { events = $ty; initial Listening; state Listening { $($rules)* } }
        }
        let log = &mut Log::default();
        let mut listener = Listener::start(log);
        for event in $events {
            listener.send(event, log);
        }
        log.take()
    }};
}

#[test]
fn constants_match_by_path_and_in_ranges() {
    let said = said!(u8, [0x18, b'q', 200, 3, b'A'], |cx|
        on ascii::CAN | self::ascii::ESC do cx.say("control");
        on letter @ LOW..=HIGH do cx.say(char::from(letter));
        on 128..=u8::MAX do cx.say("high");
        on <u8>::MIN | ..9 do cx.say("low");
        on other do cx.say(other);
    );
    assert_eq!(said, "control q high low 65");
    assert_eq!(said!(i128, [i128::MIN, 0], |cx| on i128::MIN do cx.say("least");), "least");
}

#[test]
fn tuples_slices_and_strings_match_as_in_rust() {
    const QUIT: &str = "quit";
    let said = said!((u8, &str), [(1, "a"), (2, "quit"), (3, "b")], |cx|
        on (1 | 3, text) do cx.say(text);
        on (number, QUIT) do cx.say(number);
    );
    assert_eq!(said, "a 2 b");
    assert_eq!(
        said!(&str, ["go", "quit"], |cx| on QUIT do cx.say("bye"); on "go" do raise!(QUIT);),
        "bye bye"
    );
    assert_eq!(
        said!(&[u8], [&b"\x1b[A"[..], b"x"], |cx| on [ascii::ESC, rest @ ..] do cx.say(rest.len());),
        "2"
    );
    assert_eq!(said!((), [()], |cx| on () do cx.say("unit");), "unit");
}

#[derive(Clone, PartialEq)]
struct Packet {
    kind: u8,
    length: u8,
}

const PING: Packet = Packet { kind: 0, length: 0 };

#[derive(Clone, Copy, PartialEq)]
struct Code(u8);

impl Code {
    const ENTER: Self = Self(13);
}

const SPACE: Code = Code(32);

#[test]
fn structs_match_by_their_own_name_and_by_constants() {
    let said = said!(Packet, [PING, Packet { kind: 1, length: 7 }], |cx|
        on PING do raise!(Packet { kind: 1, length: 2 });
        on Packet { kind: 1, length } do cx.say(length);
    );
    assert_eq!(said, "2 7");
    let said = said!(Code, [Code(13), Code(32), Code(1)], |cx|
        on Code::ENTER do raise!(self::SPACE);
        on code @ (self::SPACE | Code(0)) do cx.say(code.0);
        on Code(other) do cx.say(other);
    );
    assert_eq!(said, "32 32 1");
    assert_eq!(said!(&Packet, [&PING], |cx| on Packet { kind, .. } do cx.say(kind);), "0");
}

enum Wire {
    Bytes(Vec<u8>),
    Close,
}

#[test]
fn a_reference_to_an_enum_matches_by_its_variants() {
    let said = said!(&Wire, [&Wire::Bytes(vec![1, 2]), &Wire::Close], |cx|
        on Bytes(bytes) do cx.say(bytes.len());
        on Close do cx.say("close");
    );
    assert_eq!(said, "2 close");
    let mut wire = Wire::Bytes(Vec::new());
    let said = said!(&mut Wire, [&mut wire, &mut Wire::Close], |cx|
        on Wire::Bytes(bytes) do bytes.push(5);
        on other do cx.say(matches!(other, Wire::Close));
    );
    assert!(said == "true" && matches!(wire, Wire::Bytes(bytes) if bytes == [5]));
}

#[test]
fn an_alias_is_the_type_that_it_stands_for() {
    type Byte = u8;
    type Link = Wire;
    type Lent<'a> = &'a Wire;
    type Pair = (u8, bool);
    assert_eq!(
        said!(Byte, [b'a', b'b'], |cx| on LOW do raise!(HIGH); on HIGH do cx.say("high");),
        "high"
    );
    assert_eq!(said!(Byte, [b'a', 1], |cx| on 1 | LOW do cx.say("low"); on _byte;), "low low");
    assert_eq!(said!(Link, [Wire::Close], |cx| on Close do cx.say("close");), "close");
    assert_eq!(said!(Lent<'_>, [&Wire::Close], |cx| on Wire::Close do cx.say("close");), "close");
    assert_eq!(said!(Pair, [(4, true)], |cx| on (number, true) do cx.say(number);), "4");
}

#[allow(clippy::upper_case_acronyms, clippy::enum_variant_names)]
mod protocol {
    use super::{Log, state_machine};

    pub const ACK: u8 = 6;
    pub struct SYN(pub u8);

    pub enum Segment {
        SYN(SYN),
        ACK { number: u8 },
        FIN,
        Segment(u8),
        Reset,
    }

    #[test]
    fn a_variant_may_be_in_capitals_or_share_a_name_with_anything() {
        let events = [
            Segment::SYN(SYN(1)),
            Segment::ACK { number: ACK },
            Segment::Segment(2),
            Segment::Reset,
        ];
        let said = said!(Segment, events, |cx|
            on syn @ SYN do if let Segment::SYN(SYN(number)) = syn { cx.say(number) };
            on ACK { number: ACK } do raise!(FIN);
            on ACK | FIN do cx.say("end");
            on Segment(number) do cx.say(number);
            on Reset do cx.say("reset");
        );
        assert_eq!(said, "1 end 2 reset");
    }
}

#[test]
fn constants_of_one_value_are_heard_in_every_region() {
    const FIRST: u8 = b'a';
    state_machine! {
        machine Both {
            events = u8;
            initial Regions;
            parallel Regions {
                state Left { initial A; state A { on FIRST => B; } state B; }
                state Right { initial C; state C { on LOW => D; } state D; }
            }
        }
    }
    let mut both = Both::start();
    both.send(b'a');
    assert_eq!(leaves(&both), "B D");
}

#[test]
fn a_signal_names_a_constant() {
    state_machine! {
        machine Terminal {
            events = u8;
            initial Ground;
            state Ground { on ascii::ESC => Escape; }
            state Escape { on ascii::CAN => Ground; }
        }
    }
    let (mut terminal, recorder) = (Terminal::start(), &mut Recorder::new());
    for byte in [ascii::CAN, 0] {
        assert_eq!(terminal.send_observed(byte, &mut (), recorder), Outcome::Ignored);
    }
    assert_eq!(recorder.take(), ["CAN", "_"].map(|name| Signal::Ignored(Cause::Event(name))));
}

#[test]
fn a_name_that_the_code_uses_binds_the_whole_event() {
    let events = [Wire::Close, Wire::Bytes(Vec::new())];
    let said =
        said!(Wire, events, |cx| on Close; on other do cx.say(matches!(other, Wire::Bytes(_))););
    assert_eq!(said, "true");
    assert_eq!(
        said!(Code, [Code(0), Code(7)], |cx| on Code(0); on code if code.0 > 1 do cx.say("big");),
        "big"
    );
}

#[allow(clippy::upper_case_acronyms, clippy::enum_variant_names, dead_code)]
mod variants_come_first {
    use super::{Log, state_machine};

    #[derive(Clone, PartialEq)]
    enum Key {
        ESC,
        Q,
        Key(u8),
    }
    const ESC: Key = Key::Q;

    enum Line {
        RX,
        Idle,
    }
    static mut RX: [u8; 4] = [0; 4];

    #[test]
    fn before_a_constant_or_a_static_of_the_same_name() {
        assert_eq!(
            said!(Key, [Key::ESC, Key::ESC, Key::Q], |cx| on ESC do cx.say("esc");),
            "esc esc"
        );
        assert_eq!(said!(Line, [Line::RX], |cx| on RX do cx.say("rx"); on Idle;), "rx");
    }

    #[test]
    fn before_a_struct_of_the_name_of_the_enum() {
        assert_eq!(said!(Key, [Key::Key(1)], |cx| on Key(code) do cx.say(code); on ESC;), "1");
        assert_eq!(
            said!(Key, [Key::Key(1)], |cx| on Key(_) do raise!(Q); on _ do cx.say("q");),
            "q"
        );
    }
}

#[test]
fn constants_of_one_name_in_two_modules_are_two_events() {
    mod vt {
        pub const LOW: u8 = 1;
    }
    assert_eq!(
        said!(u8, [LOW, 1], |cx| on LOW do cx.say("own"); on vt::LOW do cx.say("vt");),
        "own vt"
    );
}
