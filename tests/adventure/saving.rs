use std::fs;
use std::path::PathBuf;

use super::{VICTORY, transcript_with};

fn scratch(name: &str) -> PathBuf {
    let file = PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join(format!("adventure-{name}.json"));
    _ = fs::remove_file(&file);
    file
}

/// What follows the answer to the first `count` lines.
fn after_lines(transcript: &str, count: usize) -> &str {
    transcript.splitn(count + 1, "\n> ").last().unwrap()
}

#[test]
fn a_game_that_is_saved_at_any_prompt_goes_on_alike_in_a_new_run() {
    let (file, lines) = (&scratch("anywhere"), VICTORY.split_inclusive('\n').collect::<Vec<_>>());
    let whole = transcript_with(file, VICTORY, true);
    for count in 0..lines.len() {
        let first = transcript_with(file, lines[..count].concat() + "Save\r\n", true);
        assert!(first.contains("Saved."), "{first}");
        let second = transcript_with(file, "load\n".to_owned() + &lines[count..].concat(), true);
        assert_eq!(after_lines(&second, 2), after_lines(&whole, count + 1), "after {count} lines");
    }
}

#[test]
fn a_bad_file_is_named_and_the_game_goes_on() {
    let file = &scratch("bad");
    transcript_with(file, "Al\nshop\npotion\nsave\n", false);
    let good = fs::read_to_string(file).unwrap();
    for (text, cause) in [
        (good[..good.len() / 2].to_owned(), "EOF while parsing"),
        (good.replace("\"most\"", "\"least\""), "machine `HowMany`: missing field `most`"),
        (good.replace("\"version\": 1", "\"version\": 7"), "the save has version 7"),
    ] {
        fs::write(file, text).unwrap();
        let game = transcript_with(file, "Bo\nload\nnorth\n", false);
        assert!(game.contains("Cannot load") && game.contains(cause), "{game}");
        assert!(game.contains("[Bo: 12 health, 12 gold]\nDark woods"), "{game}");
    }
    fs::write(file, format!("\u{feff}{}", good.replace('\n', "\r\n"))).unwrap();
    assert!(transcript_with(file, "load\n2\n", false).contains("That makes 8 gold."));
}
