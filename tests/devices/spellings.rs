//! Spellings of a label that Unicode calls equal, with the `unicode` feature.

use std::fmt::{self, Display};

use statemachine::devices::{Ask, Choice, Input, Refusal};

fn pick(labels: &[&str], line: &str) -> Result<usize, Refusal> {
    Choice(labels.iter().zip(1..)).read(line)
}

/// Each row has spellings of one text, and then a text that is close to it.
const EQUIVALENTS: &[(&[&str], &str)] = &[
    (&["m\u{e1}", "ma\u{301}"], "ma"),
    (&["\u{304b}\u{304e}", "\u{304b}\u{304d}\u{3099}"], "\u{304b}\u{304d}"),
    (&["vi\u{1ec7}t", "vie\u{323}\u{302}t", "vie\u{302}\u{323}t", "vi\u{ea}\u{323}t"], "vi\u{ea}t"),
    (&["\u{d55c}", "\u{1112}\u{1161}\u{11ab}", "\u{d558}\u{11ab}"], "\u{d558}"),
    (&["\u{212b}", "\u{c5}", "A\u{30a}"], "\u{e5}"),
    (&["\u{2126}", "\u{3a9}"], "\u{3c9}"),
    (&["\u{f900}", "\u{8c48}"], "\u{8c46}"),
    (&["\u{95b}", "\u{91c}\u{93c}"], "\u{91c}"),
    (&["\u{5d1}\u{5bc}\u{5b8}", "\u{5d1}\u{5b8}\u{5bc}"], "\u{5d1}"),
    (&["\u{1fb4}", "\u{3b1}\u{345}\u{301}", "\u{3b1}\u{301}\u{345}"], "\u{3ac}\u{3b9}"),
];

#[test]
fn an_equivalent_spelling_is_the_very_same() {
    for &(spellings, close) in EQUIVALENTS {
        for label in spellings {
            for line in spellings {
                assert_eq!(pick(&[close, label], line), Ok(2), "{label:?} {line:?}");
                assert_eq!(pick(&[label, close], line), Ok(1), "{label:?} {line:?}");
            }
            assert_eq!(pick(&[label, close], close), Ok(2), "{label:?}");
        }
    }
}

#[test]
fn an_equivalent_in_another_case_is_closer_than_other_accents() {
    assert_eq!(pick(&["ma", "m\u{e1}", "m\u{e0}"], "MA\u{301}"), Ok(2));
    assert_eq!(pick(&["MA", "MA\u{301}", "MA\u{300}"], "m\u{e0}"), Ok(3));
    assert_eq!(pick(&["Grusse", "Gr\u{fc}\u{df}e"], "GRU\u{308}\u{1e9e}E"), Ok(2));
    assert_eq!(pick(&["m\u{e1}", "M\u{e1}"], "MA\u{301}"), Err(Refusal::Ambiguous));
}

#[test]
fn of_equivalent_labels_the_identical_one_wins() {
    let labels = ["\u{c5}", "A\u{30a}"];
    assert_eq!(labels.map(|line| pick(&labels, line)), [Ok(1), Ok(2)]);
    assert_eq!(pick(&labels, "\u{212b}"), Err(Refusal::Ambiguous));
}

#[test]
fn a_compatibility_form_matches_last() {
    for pair in [
        ["カギ", "ｶｷﾞ"],
        ["Ⅳ", "iv"],
        ["㎒", "mhz"],
        ["ﬁn", "fin"],
        ["ﻻ", "لا"],
        ["Ἀθῆναι", "αθηναι"],
    ] {
        assert_eq!(pick(&["カキ", pair[0]], pair[1]), Ok(2), "{pair:?}");
        assert_eq!(pick(&["カキ", pair[1]], pair[0]), Ok(2), "{pair:?}");
    }
    assert_eq!(pick(&["x²", "X2"], "x2"), Ok(2));
    assert_eq!(pick(&["Nº", "Nó"], "no"), Ok(2));
    assert_eq!(pick(&["Rene Ⅱ", "René Ⅱ"], "rené ii"), Ok(2));
}

#[test]
fn a_mark_that_makes_another_sign_is_no_accent() {
    for (label, line) in [("かぎ", "かき"), ("パン", "バン"), ("≠", "="), ("한", "하")]
    {
        assert_eq!(pick(&[label], line), Err(Refusal::Expected(Input::Choice { count: 1 })));
    }
}

/// Writes each piece by itself, and then gives its result.
struct Pieces<'a>(&'a [&'a str], fmt::Result);

impl Display for Pieces<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|piece| f.write_str(piece)).and(self.1)
    }
}

#[test]
fn a_label_of_any_length_may_be_written_in_pieces() {
    for length in 0..100 {
        let start = "x".repeat(length);
        let pieces = [&start, "e", "\u{302}", "", "\u{323}"];
        let read = |written, end| {
            Choice([(Pieces(&pieces, written), ())]).read(&format!("{start}{end}")).is_ok()
        };
        assert!(read(Ok(()), "\u{1ec7}"), "{length}");
        assert!(!read(Ok(()), "") && !read(Ok(()), "\u{1ec7}x"), "{length}");
        assert!(!read(Err(fmt::Error), "\u{1ec7}"), "{length}");
    }
}
