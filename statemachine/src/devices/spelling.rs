//! Numbers and words as people type them.

use core::fmt::{self, Display, Write};

/// The zero of each script in Unicode's basic plane whose ten digits follow each other.
const ZEROS: [u16; 37] = [
    0x0030, 0x0660, 0x06F0, 0x07C0, 0x0966, 0x09E6, 0x0A66, 0x0AE6, 0x0B66, 0x0BE6, 0x0C66, 0x0CE6,
    0x0D66, 0x0DE6, 0x0E50, 0x0ED0, 0x0F20, 0x1040, 0x1090, 0x17E0, 0x1810, 0x1946, 0x19D0, 0x1A80,
    0x1A90, 0x1B50, 0x1BB0, 0x1C40, 0x1C50, 0xA620, 0xA8D0, 0xA900, 0xA9D0, 0xA9F0, 0xAA50, 0xABF0,
    0xFF10,
];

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

/// `line` without the spaces, line ends and invisible marks around it.
pub fn trim(line: &str) -> &str {
    line.trim_matches(|letter: char| {
        letter.is_whitespace()
            || matches!(letter, '\u{feff}' | '\u{200b}' | '\u{200e}' | '\u{200f}')
    })
}

/// An optional sign and then digits. A number that is too large saturates.
pub fn whole_number(line: &str) -> Option<i128> {
    let (sign, digits) = match line.strip_prefix(['-', '\u{2212}', '\u{ff0d}']) {
        Some(digits) => (-1, digits),
        None => (1, line.strip_prefix(['+', '\u{ff0b}']).unwrap_or(line)),
    };
    let size = digits.chars().try_fold(0_i128, |size, letter| {
        Some(size.saturating_mul(10).saturating_add(digit(letter)?.into()))
    })?;
    (!digits.is_empty()).then_some(sign * size)
}

fn digit(letter: char) -> Option<u32> {
    let offsets = ZEROS.iter().filter_map(|&zero| u32::from(letter).checked_sub(zero.into()));
    offsets.min().filter(|&offset| offset < 10)
}

/// How close two spellings have to be. What passes a stricter one passes the looser ones too.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Strictness {
    AnyAccent,
    AnyCase,
    Same,
}

impl Strictness {
    pub const LOOSEST_FIRST: [Self; 3] = [Self::AnyAccent, Self::AnyCase, Self::Same];

    /// What `letter` is compared as. Spaces never count.
    fn fold(self, letter: char) -> impl Iterator<Item = char> {
        let is_kept = !letter.is_whitespace();
        let same = (is_kept && self == Self::Same).then_some(letter);
        let other = (is_kept && self != Self::Same).then(|| narrow(letter));
        // By way of upper case, `ß` meets `SS`, and the two small sigmas each other.
        let other = other.into_iter().flat_map(char::to_uppercase).flat_map(char::to_lowercase);
        same.into_iter().chain(other.filter_map(move |letter| {
            if self == Self::AnyAccent { without_accent(letter) } else { Some(letter) }
        }))
    }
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

/// Whether `line` spells `label`. It compares while the label is written, and so needs no buffer.
pub fn reads_as(label: &impl Display, line: &str, strictness: Strictness) -> bool {
    let rest = line.chars().flat_map(|letter| strictness.fold(letter));
    let mut comparison = Comparison { rest, strictness };
    !line.is_empty() && write!(comparison, "{label}").is_ok() && comparison.rest.next().is_none()
}

struct Comparison<I> {
    rest: I,
    strictness: Strictness,
}

impl<I: Iterator<Item = char>> Write for Comparison<I> {
    fn write_str(&mut self, piece: &str) -> fmt::Result {
        let mut letters = piece.chars().flat_map(|letter| self.strictness.fold(letter));
        letters.all(|letter| self.rest.next() == Some(letter)).then_some(()).ok_or(fmt::Error)
    }
}
