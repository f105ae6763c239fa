//! Each kind of input, with lines as people type them.

use statemachine::devices::{
    AnyKey, Ask, Choice, Device, Error, Input, Int, Options, Refusal, Text, YesNo,
};
use statemachine::state_machine;

fn reason<'line>(ask: impl Ask<'line>, line: &'line str) -> String {
    ask.read(line).err().expect("the line was taken").to_string()
}

#[test]
fn numbers_have_signs_zeros_and_scripts() {
    for line in ["7", "+7", "007", "+007", "７", "＋７", "٧", "۷", "७", "๗"] {
        assert_eq!(Int(0..=9_u8).read(line), Ok(7), "{line}");
    }
    for line in ["-12", "−12", "-0012", "－１２"] {
        assert_eq!(Int(..).read(line), Ok(-12), "{line}");
    }
    assert_eq!(Int(0..=9_u8).read("-0"), Ok(0));
    assert_eq!(Int(0..=9_u8).read(&format!("{}1", "0".repeat(200))), Ok(1));
    for line in
        ["", "+", "-", "--1", "+-1", "1 2", "1.0", "1e3", "0x1", "1_0", "²", "½", "seven", ":"]
    {
        assert_eq!(reason(Int(..), line), "enter a whole number", "{line}");
    }
}

#[test]
fn limits_are_inclusive_and_optional() {
    assert_eq!(
        [Int(1..=3).read("1"), Int(1..=3).read("3"), Int(1..4).read("3")],
        [Ok(1), Ok(3), Ok(3)]
    );
    assert_eq!(reason(Int(1..4), "4"), "enter a number from 1 to 3");
    assert_eq!(reason(Int(1..), "0"), "enter a number of at least 1");
    assert_eq!(reason(Int(..=-2), "0"), "enter a number of at most -2");
    assert_eq!(reason(Int(..5), "5"), "enter a number of at most 4");
    assert_eq!(reason(Int(2..=2), "0"), "enter the number 2");
}

#[test]
fn a_number_that_is_too_large_is_out_of_range() {
    assert_eq!(Int(0_u64..).read("18446744073709551615"), Ok(u64::MAX));
    assert_eq!(Int(..).read("-9223372036854775808"), Ok(i64::MIN));
    assert_eq!(reason(Int(1_u8..), "256"), "enter a number from 1 to 255");
    assert_eq!(reason(Int(..=9_u8), "-1"), "enter a number from 0 to 9");
    for line in ["9".repeat(4000), format!("-{}", "9".repeat(4000))] {
        assert_eq!(reason(Int(0..=4), &line), "enter a number from 0 to 4");
        assert_eq!(
            reason(Int(..), &line),
            format!("enter a number from {} to {}", i64::MIN, i64::MAX)
        );
    }
}

#[test]
fn text_is_measured_in_characters() {
    for line in ["123", "Zoë", "Даша", "勇者さま", "a b", "🦀", ""] {
        assert_eq!(Text(..=4).read(line), Ok(line));
    }
    assert_eq!(reason(Text(..=4), "Renée"), "enter at most 4 characters");
    assert_eq!(reason(Text(1..), ""), "enter at least 1 character");
    assert_eq!(reason(Text(2..5), "a"), "enter 2 to 4 characters");
    assert_eq!(reason(Text(3..=3), "a"), "enter exactly 3 characters");
    for line in ["a\u{1b}[2J", "a\nb", "a\0", "Zo\u{fffd}"] {
        assert_eq!(Text(..).read(line), Err(Refusal::Unprintable));
    }
}

#[test]
fn yes_and_no_come_in_any_case() {
    for (lines, value) in
        [(["y", "Y", "yes", "YeS", "ｙ"], true), (["n", "N", "no", "NO", "Ｎｏ"], false)]
    {
        assert_eq!(lines.map(|line| YesNo.read(line).unwrap()), [value; 5]);
    }
    for line in ["", "ye", "yesno", "1", "maybe"] {
        assert_eq!(reason(YesNo, line), "enter yes or no");
    }
    assert_eq!([AnyKey.read(""), AnyKey.read("what?")], [Ok(()), Ok(())]);
}

fn menu(labels: &[&'static str]) -> Choice<Vec<(&'static str, usize)>> {
    Choice(labels.iter().copied().zip(1..).collect())
}

#[test]
fn an_option_is_chosen_by_number_or_by_label() {
    let labels = ["Go north", "Café", "Straße", "Меч", "ΟΔΟΣ", "剣"];
    for (number, lines) in (1..).zip([
        &["1", "+01", "go north", "GO   NORTH"][..],
        &["２", "CAFÉ", "cafe", "cafe\u{301}"],
        &["strasse", "STRAßE"],
        &["меч", "МЕЧ"],
        &["οδος"],
        &["剣"],
    ]) {
        for line in lines {
            assert_eq!(menu(&labels).read(line), Ok(number), "{line}");
        }
    }
    for line in ["", "0", "7", "-1", "go", "go north now", "99999999999999999999999"] {
        assert_eq!(
            reason(menu(&labels), line),
            "enter a number from 1 to 6, or the name of an option"
        );
    }
}

#[test]
fn the_closest_label_wins_and_a_number_beats_any() {
    let labels = ["pêche", "péché", "Pêche", "1", "50", "Key", "Key"];
    let read = |line| menu(&labels).read(line);
    assert_eq!(["pêche", "Pêche", "PÉCHÉ", "1", "50", "7"].map(read), [1, 3, 2, 1, 5, 7].map(Ok));
    assert_eq!(["peche", "Key"].map(read), [Err(Refusal::Ambiguous), Err(Refusal::Ambiguous)]);
}

#[test]
fn a_choice_by_label_takes_no_number() {
    let floors = || menu(&["5", "6", "7", "8", "9"]).by_label();
    assert_eq!(["5", "９"].map(|line| floors().read(line)), [Ok(1), Ok(5)]);
    assert_eq!(reason(floors(), "1"), "enter the name of an option");
    assert_eq!(reason(menu(&["Go"]).by_label(), "1"), "enter the name of the option");

    let fruit = || menu(&["pêche", "péché"]).by_label();
    assert_eq!(
        ["PÉCHÉ", "peche"].map(|line| fruit().read(line)),
        [Ok(2), Err(Refusal::AmbiguousLabel)]
    );
    assert_eq!(reason(fruit(), "peche"), "several options match that name");
}

#[test]
fn a_choice_by_number_takes_no_label() {
    let keys = || menu(&["9", "Key", "Key"]).by_number();
    assert_eq!(["1", "+03"].map(|line| keys().read(line)), [Ok(1), Ok(3)]);
    for line in ["9", "Key", "0", ""] {
        assert_eq!(reason(keys(), line), "enter a number from 1 to 3");
    }
    assert_eq!(reason(menu(&["Go"]).by_number(), "Go"), "enter the number 1");
}

#[test]
fn a_frame_says_what_its_options_are_chosen_by() {
    state_machine! {
        machine Lift(floors: Vec<u8>) {
            device;
            initial Up;
            state Up {
                show(_) {}
                ask statemachine::devices::Choice(floors.iter().map(|floor| (floor, *floor))).by_label();
                answer _ => Down;
            }
            state Down {
                show(_) {}
                ask statemachine::devices::Choice(floors.iter().map(|floor| (floor, *floor))).by_number();
                answer _ => Up;
            }
        }
    }
    let floors = &mut vec![5, 6];
    let mut lift = Lift::start(floors);
    for (input, line) in
        [(Input::ChoiceByLabel { count: 2 }, "6"), (Input::ChoiceByNumber { count: 2 }, "2")]
    {
        let frame = lift.frame(floors).unwrap();
        assert_eq!((frame.options.join(" "), frame.input), ("5 6".into(), input));
        assert!(matches!(lift.frame(&vec![]), Err(Error::EmptyMenu(_))));
        assert!(matches!(lift.input(line, &mut vec![]), Err(Error::EmptyMenu(_))));
        lift.input(line, floors).unwrap();
    }
}

struct Dice {
    most: u8,
}

impl Ask<'_> for Dice {
    type Value = (u8, u8);

    fn describe(self, options: &mut Options<'_>) -> Input {
        options.add("1d6");
        Input::Other("dice".into())
    }

    fn read(self, line: &str) -> Result<(u8, u8), Refusal> {
        let (count, sides) =
            line.split_once('d').ok_or(Refusal::Expected(Input::Other("dice".into())))?;
        let dice = count.parse().ok().filter(|&count| count <= self.most).zip(sides.parse().ok());
        dice.ok_or_else(|| Refusal::Other(format!("you have {} dice", self.most).into()))
    }
}

#[derive(Clone, Copy)]
enum Verb {
    Look,
    Take(u8),
}

#[test]
fn each_kind_gives_its_answers_a_typed_value() {
    use Verb::{Look, Take};
    state_machine! {
        machine Form(seen: Vec<String>) {
            device;
            initial Number;
            state Number { show(_) {} ask Int; answer n => Small do seen.push(n.pow(2).to_string()); }
            state Small { show(_) {} ask Int(1..=3); answer 1 | 2; answer 3 => Word; }
            state Word { show(_) {} ask Text; answer "again"; answer word => Key do seen.push(word.into()); }
            state Key { show(_) {} ask AnyKey; answer => Menu; }
            state Menu {
                show(_) {}
                ask Choice([("look", Look), ("take", Take(4))]);
                answer Look;
                answer Take(n) => Roll do seen.push(n.to_string());
            }
            state Roll {
                show(_) {}
                ask Dice { most: 3 };
                answer (count, sides) => End do seen.push((count * sides).to_string());
            }
            final End;
        }
    }
    let seen = &mut Vec::new();
    let mut form = Form::start(seen);
    for line in ["-100000", "2", "3", "again", " 123 ", "", "look", "take"] {
        form.input(line, seen).unwrap();
    }
    let frame = form.frame(seen).unwrap();
    assert_eq!((frame.options, frame.input), (vec!["1d6".into()], Input::Other("dice".into())));
    assert_eq!(form.input("six", seen).unwrap_err().to_string(), "enter dice");
    assert_eq!(form.input("4d6", seen).unwrap_err().to_string(), "you have 3 dice");
    form.input("2d6", seen).unwrap();
    assert_eq!(*seen, ["10000000000", "123", "4", "12"]);
}

#[test]
fn the_type_of_a_number_is_inferred_from_its_answers() {
    state_machine! {
        machine Byte(byte: u8) {
            device;
            initial Asking;
            state Asking { show(_) {} ask Int(1..); answer n do *byte = n; }
        }
    }
    let error = Byte::start(&mut 0).input("300", &mut 0).unwrap_err();
    assert_eq!(error.to_string(), "enter a number from 1 to 255");
}

#[test]
fn a_label_is_found_without_its_accents_in_many_alphabets() {
    for (label, typed) in [
        ("București", "bucuresti"),
        ("Phở", "pho"),
        ("Việt", "Vie\u{323}\u{302}t"),
        ("Nǐ hǎo", "ni hao"),
        ("Чай", "Чаи\u{306}"),
        ("Ёж", "еж"),
        ("Έξοδος", "ΕΞΟΔΟΣ"),
        ("Don’t", "don't"),
    ] {
        assert_eq!(Choice([("Other", false), (label, true)]).read(typed), Ok(true), "{label}");
    }
}

#[test]
fn text_cannot_break_a_line_or_turn_what_follows_it_around() {
    let directions = ('\u{202a}'..='\u{202e}').chain('\u{2066}'..='\u{2069}');
    for control in directions.chain(['\u{85}', '\u{2028}', '\u{2029}']) {
        assert_eq!(
            Text(..).read(&format!("a{control}b")),
            Err(Refusal::Unprintable),
            "{control:?}"
        );
    }
}

#[test]
fn right_to_left_text_keeps_its_marks_and_joiners() {
    for line in
        ["שלום!\u{200f} 1", "C++\u{200e} שפת", "رقم \u{61c}-٣", "می\u{200c}روم", "ه\u{200d}."]
    {
        assert_eq!(Text(..).read(line), Ok(line));
    }
}
