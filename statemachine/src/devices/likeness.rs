//! How closely a line spells a label.

use core::fmt::Display;

#[cfg(feature = "unicode")]
use unicode_normalization::UnicodeNormalization;

use super::letters::Letters;

/// From each first character on, the plain Latin letter of each character, or `.` if it has none.
const PLAIN_LETTERS: [(usize, &[u8]); 3] = [
    (
        0xE0,
        b"aaaaaa.ceeeeiiii.nooooo.ouuuuy.yaaaaaaccccccccddddeeeeeeeeeegggggggghhhhiiiiiiii\
        ii..jjkk.llllllllllnnnnnn...oooooo..rrrrrrssssssssttttttuuuuuuuuuuuuwwyyyzzzzzz.",
    ),
    (
        0x1A0,
        b"oo.............uu............................aaiioouuuuuuuuuu.aaaa....ggkkoooo..\
        j...gg..nnaa....aaaaeeeeiiiioooorrrruuuusstt..hh......aaeeooooooooyy",
    ),
    (
        0x1E00,
        b"aabbbbbbccddddddddddeeeeeeeeeeffgghhhhhhhhhhiiiikkkkkkllllllllmmmmmmnnnnnnnnoooo\
        oooopppprrrrrrrrssssssssssttttttttuuuuuuuuuuvvvvwwwwwwwwwwxxxxyyzzzzzzhtwy......\
        aaaaaaaaaaaaaaaaaaaaaaaaeeeeeeeeeeeeeeeeiiiioooooooooooooooooooooooouuuuuuuuuuuu\
        uuyyyyyyyy",
    ),
];

/// The same for Greek and Cyrillic letters, and for curly quotes, with the plain ones below them.
const OTHER_FORMS: [&str; 2] = ["άέήίόύώϊϋёйїѐѝ‘’“”", "αεηιουωιυеиіеи''\"\""];

/// In what way a line spells a label, from the loosest to the closest. Spaces never count.
///
/// Those that fold `ẞ` or take Unicode's tables each rank below their plain twin, so that they never
/// make a tie of a line that picks an option without them.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Likeness {
    #[cfg(feature = "unicode")]
    CompatibleWithAnyAccent,
    /// `ｶﾞ` for `ガ`, or `IV` for `Ⅳ`, in any case.
    #[cfg(feature = "unicode")]
    Compatible,
    FoldedCaseWithAnyAccent,
    AnyAccent,
    #[cfg(feature = "unicode")]
    EquivalentInAnyCase,
    /// `ẞ` for `ß` and `ss` too.
    FoldedCase,
    AnyCase,
    /// Unicode's canonical equivalence: the same text in other code points.
    #[cfg(feature = "unicode")]
    Equivalent,
    Identical,
}

impl Likeness {
    const CLOSEST_FIRST: &[Self] = &[
        Self::Identical,
        #[cfg(feature = "unicode")]
        Self::Equivalent,
        Self::AnyCase,
        Self::FoldedCase,
        #[cfg(feature = "unicode")]
        Self::EquivalentInAnyCase,
        Self::AnyAccent,
        Self::FoldedCaseWithAnyAccent,
        #[cfg(feature = "unicode")]
        Self::Compatible,
        #[cfg(feature = "unicode")]
        Self::CompatibleWithAnyAccent,
    ];

    pub fn between(label: &dyn Display, line: &str) -> Option<Self> {
        Self::CLOSEST_FIRST.iter().copied().find(|likeness| likeness.holds(label, line))
    }

    pub fn holds(self, label: &dyn Display, line: &str) -> bool {
        let mut letters = Letters::of(label);
        !line.is_empty() && self.equates(&mut letters, &mut line.chars()) && !letters.has_failed()
    }

    fn equates<'a>(self, label: Spelling<'a>, line: Spelling<'a>) -> bool {
        let both = [label, line].map(without_spaces);
        match self {
            Self::Identical => are_equal(both),
            Self::AnyCase => are_equal(both.map(without_case)),
            Self::FoldedCase => are_equal(both.map(folded)),
            Self::AnyAccent => {
                are_equal(both.map(|letters| without_case(letters).filter_map(without_accent)))
            }
            Self::FoldedCaseWithAnyAccent => {
                are_equal(both.map(|letters| folded(letters).filter_map(without_accent)))
            }
            #[cfg(feature = "unicode")]
            Self::Equivalent => are_equal(both.map(UnicodeNormalization::nfd)),
            #[cfg(feature = "unicode")]
            Self::EquivalentInAnyCase => are_equal(both.map(|letters| folded(letters.nfd()).nfd())),
            #[cfg(feature = "unicode")]
            Self::Compatible => are_equal(both.map(compatible)),
            #[cfg(feature = "unicode")]
            Self::CompatibleWithAnyAccent => are_equal(both.map(|letters| {
                // The stroke that makes `≠` of `=` is no accent.
                let plain =
                    |letter| without_accent(letter).or((letter == '\u{338}').then_some(letter));
                compatible(letters).filter_map(plain)
            })),
        }
    }
}

type Spelling<'a> = &'a mut dyn Iterator<Item = char>;

fn are_equal([label, line]: [impl Iterator<Item = char>; 2]) -> bool {
    label.eq(line)
}

fn without_spaces(letters: impl Iterator<Item = char>) -> impl Iterator<Item = char> {
    letters.filter(|letter| !letter.is_whitespace())
}

/// By way of upper case, `ß` meets `SS`, and the two small sigmas each other.
fn without_case(letters: impl Iterator<Item = char>) -> impl Iterator<Item = char> {
    letters.map(narrow).flat_map(char::to_uppercase).flat_map(char::to_lowercase)
}

/// `ẞ` is its own upper case, and reaches `SS` only from its lower case.
fn folded(letters: impl Iterator<Item = char>) -> impl Iterator<Item = char> {
    without_case(letters.flat_map(char::to_lowercase))
}

/// A decomposition can bring out spaces, and capitals as in `℃`, so it is folded again.
#[cfg(feature = "unicode")]
fn compatible(letters: impl Iterator<Item = char>) -> impl Iterator<Item = char> {
    folded(without_spaces(folded(letters.nfd()).nfkd())).nfkd()
}

/// East Asian keyboards type ASCII in full-width forms.
fn narrow(letter: char) -> char {
    match letter {
        '\u{ff01}'..='\u{ff5e}' => char::from_u32(u32::from(letter) - 0xFEE0).unwrap_or(letter),
        _ => letter,
    }
}

/// `None` for an accent that is a character of its own.
fn without_accent(letter: char) -> Option<char> {
    if ('\u{300}'..='\u{36f}').contains(&letter) {
        return None;
    }
    let latin = PLAIN_LETTERS
        .iter()
        .find_map(|(first, plain)| plain.get((letter as usize).checked_sub(*first)?));
    let latin = latin.filter(|&&plain| plain != b'.').map(|&plain| plain.into());
    let [marked, plain] = OTHER_FORMS.map(str::chars);
    let other =
        || marked.zip(plain).find_map(|(marked, plain)| (marked == letter).then_some(plain));
    Some(latin.or_else(other).unwrap_or(letter))
}

/// What must hold without the `unicode` feature too.
#[cfg(test)]
mod tests {
    use crate::devices::{Ask, Choice};

    #[test]
    fn every_character_matches_in_its_other_cases() {
        let has_case = |letter: &char| {
            letter.to_lowercase().ne([*letter]) || letter.to_uppercase().ne([*letter])
        };
        for letter in ('\0'..=char::MAX).filter(has_case) {
            let mut bytes = [0; 4];
            let line = letter.encode_utf8(&mut bytes);
            assert_eq!(Choice([(letter.to_lowercase(), ())]).read(line), Ok(()), "{letter}");
            assert_eq!(Choice([(letter.to_uppercase(), ())]).read(line), Ok(()), "{letter}");
        }
    }

    #[test]
    fn the_closest_spelling_wins() {
        let labels = ["Straße", "GROẞ", "Gross", "pêche", "Pêche", "péché", "Łódź"];
        let read = |line| Choice(labels.into_iter().zip(1..)).read(line);
        let lines = ["STRAẞE", "groẞ", "gross", "Pêche", "PÉCHÉ", "lo\u{301}dz"];
        assert_eq!(lines.map(read), [1, 2, 3, 5, 6, 7].map(Ok));
        assert_eq!(Choice([("Grüße", ())]).read("GRUẞE"), Ok(()));
        assert_eq!(Choice([("GRÜẞE", 1), ("Grüße", 2)]).read("grusse"), Ok(2));
    }
}
