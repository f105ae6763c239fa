use core::fmt::{self, Display, Write};

const WINDOW: usize = 32;

/// The characters that a label displays as, without a heap: it is written anew for each window of them.
pub struct Letters<'a> {
    label: &'a dyn Display,
    window: [char; WINDOW],
    /// The position in the label at which the window starts.
    start: usize,
    /// How many characters the label has written, up to the end of the window.
    written: usize,
    next: usize,
    has_failed: bool,
}

impl<'a> Letters<'a> {
    pub fn of(label: &'a dyn Display) -> Self {
        Self { label, window: ['\0'; WINDOW], start: 0, written: 0, next: 0, has_failed: false }
    }

    /// Whether they ended because the label's `Display` failed.
    pub fn has_failed(&self) -> bool {
        self.has_failed
    }
}

impl Iterator for Letters<'_> {
    type Item = char;

    fn next(&mut self) -> Option<char> {
        if self.next % WINDOW == 0 {
            (self.start, self.written) = (self.next, 0);
            let label = self.label;
            self.has_failed =
                write!(self, "{label}").is_err() && self.written < self.start + WINDOW;
        }
        (self.next < self.written).then(|| {
            self.next += 1;
            self.window[(self.next - 1) % WINDOW]
        })
    }
}

impl Write for Letters<'_> {
    fn write_char(&mut self, letter: char) -> fmt::Result {
        if let Some(offset) = self.written.checked_sub(self.start) {
            *self.window.get_mut(offset).ok_or(fmt::Error)? = letter;
        }
        self.written += 1;
        Ok(())
    }

    fn write_str(&mut self, piece: &str) -> fmt::Result {
        piece.chars().try_for_each(|letter| self.write_char(letter))
    }
}
