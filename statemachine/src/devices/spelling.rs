//! Lines and numbers as people type them.

/// The zero of each script in Unicode's basic plane whose ten digits follow each other.
const ZEROS: [u16; 37] = [
    0x0030, 0x0660, 0x06F0, 0x07C0, 0x0966, 0x09E6, 0x0A66, 0x0AE6, 0x0B66, 0x0BE6, 0x0C66, 0x0CE6,
    0x0D66, 0x0DE6, 0x0E50, 0x0ED0, 0x0F20, 0x1040, 0x1090, 0x17E0, 0x1810, 0x1946, 0x19D0, 0x1A80,
    0x1A90, 0x1B50, 0x1BB0, 0x1C40, 0x1C50, 0xA620, 0xA8D0, 0xA900, 0xA9D0, 0xA9F0, 0xAA50, 0xABF0,
    0xFF10,
];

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
