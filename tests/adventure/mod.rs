//! The `adventure` example: whole games, and thousands of random lines.

#[path = "../../examples/adventure/bag.rs"]
mod bag;
#[path = "../../examples/adventure/fight.rs"]
mod fight;
#[path = "../../examples/adventure/game.rs"]
mod game;
#[path = "../../examples/adventure/journey.rs"]
mod journey;
#[path = "../../examples/adventure/questions.rs"]
mod questions;
mod random_lines;
#[path = "../../examples/adventure/saves.rs"]
mod saves;
mod saving;
#[path = "../../examples/adventure/shop.rs"]
mod shop;
#[path = "../../examples/adventure/terminal.rs"]
mod terminal;

const VICTORY: &str = "Zoë\nnorth\nsearch\nsearch\nsouth\nshop\nsword\n1\ny\npotion\n1\nyes\nleave\n\
    bag\nsword\nclose\n1\n1\nnorth\nfight\nstrike\nstrike\ndodge\nbag\npotion\nstrike\nstrike\nfight\nnorth\n";

fn transcript(input: impl AsRef<[u8]>, echoes: bool) -> String {
    transcript_with("no save is made".as_ref(), input, echoes)
}

fn transcript_with(save_file: &std::path::Path, input: impl AsRef<[u8]>, echoes: bool) -> String {
    let mut out = Vec::new();
    terminal::play(input.as_ref(), &mut out, echoes, save_file).unwrap();
    String::from_utf8(out).unwrap()
}

#[test]
fn victory() {
    insta::assert_snapshot!(transcript(VICTORY, true));
}

#[test]
fn defeat() {
    insta::assert_snapshot!(transcript("123\n1\n1\n3\nbag\nflee\n1\n3\n1\n1\n1\n1\n", true));
}

#[test]
fn mistakes_and_second_thoughts() {
    let mut input = Vec::from("\nAn improbably long name\nZo");
    input.extend(b"\xeb\n");
    input.extend("x".repeat(100_000).bytes());
    input.extend(
        "\n  勇者 \nwest\nSHOP\nsword\ncrepe\n13\n99999999999999999999999999999999999999999\n0\n"
            .bytes(),
    );
    input.extend(b"1\n+03\nmaybe\nNO\n4\nsouth\nn\nsouth\nY\nnever read\n");
    insta::assert_snapshot!(transcript(input, true));
}

#[test]
fn the_input_may_end_anywhere() {
    let lines: Vec<&str> = VICTORY.split_inclusive('\n').collect();
    for count in 0..lines.len() {
        assert!(transcript(lines[..count].concat(), false).ends_with("> \nFarewell.\n"), "{count}");
    }
}

#[test]
fn a_file_from_windows_plays_the_same_game() {
    let input = format!("\u{feff}{}", VICTORY.trim_end().replace('\n', " \r\n"));
    assert_eq!(transcript(input, false), transcript(VICTORY, false));
}

#[test]
fn a_menu_shows_numbers_only_if_it_takes_them() {
    use statemachine::devices::Device;
    statemachine::state_machine! {
        machine Lift {
            device;
            initial Floor;
            state Floor { show(_) {} ask statemachine::devices::Choice([(5, ()), (6, ())]).by_label(); answer => Door; }
            state Door { show(_) {} ask statemachine::devices::Choice([("Left", ())]).by_number(); answer; }
        }
    }
    let (mut lift, mut out) = (Lift::start(), Vec::new());
    for line in ["5", "1"] {
        terminal::draw(&lift.frame(&()).unwrap(), &mut out).unwrap();
        lift.input(line, &mut ()).unwrap();
    }
    assert_eq!(
        String::from_utf8(out).unwrap(),
        "5   6\n(the name of an option)\n1) Left\n(the number 1)\n"
    );
}
