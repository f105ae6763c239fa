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
#[path = "../../examples/adventure/shop.rs"]
mod shop;
#[path = "../../examples/adventure/terminal.rs"]
mod terminal;

const VICTORY: &str = "Zoë\nnorth\nsearch\nsearch\nsouth\nshop\nsword\n1\ny\npotion\n1\nyes\nleave\n\
    bag\nsword\nclose\n1\n1\nnorth\nfight\nstrike\nstrike\ndodge\nbag\npotion\nstrike\nstrike\nfight\nnorth\n";

fn transcript(input: impl AsRef<[u8]>, echoes: bool) -> String {
    let mut out = Vec::new();
    terminal::play(input.as_ref(), &mut out, echoes).unwrap();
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
