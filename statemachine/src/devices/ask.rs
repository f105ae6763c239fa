//! The trait behind `ask`, and the simpler kinds of input.

use core::fmt::{self, Display};
use core::ops::{Bound, RangeBounds};

use super::likeness::Likeness;
use super::{Input, Refusal};

/// A kind of input: what follows `ask`.
///
/// The expression is evaluated for each frame and again for each line, so both methods consume it.
/// `'line` lets the value borrow from the line; it cannot borrow from the context or from data.
///
/// ```
/// use statemachine::devices::{Ask, Input, Options, Refusal};
///
/// struct Dice;
///
/// impl Ask<'_> for Dice {
///     type Value = (u8, u8);
///
///     fn describe(self, _: &mut Options<'_>) -> Input {
///         Input::Other("dice, such as 2d6".into())
///     }
///
///     fn read(self, line: &str) -> Result<(u8, u8), Refusal> {
///         let dice = line.split_once('d');
///         let dice = dice.and_then(|(count, sides)| count.parse().ok().zip(sides.parse().ok()));
///         dice.ok_or(Refusal::Other("write dice as in 2d6".into()))
///     }
/// }
///
/// assert_eq!(Dice.read("3d8"), Ok((3, 8)));
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a kind of input",
    label = "cannot be asked for",
    note = "`ask` takes `Int(0..=9)`, `Text(..=20)`, `YesNo`, `AnyKey`, `Choice([(\"Label\", value)])`, or a type that implements `Ask`"
)]
pub trait Ask<'line> {
    /// What the `answer` rules match.
    type Value;

    /// Tells the front end what to expect, and lists the options if there are any.
    fn describe(self, options: &mut Options<'_>) -> Input;

    /// Reads a line, which is at most [`MAX_LINE`](super::MAX_LINE) long and has been trimmed.
    ///
    /// # Errors
    /// The reason that the player is given.
    fn read(self, line: &'line str) -> Result<Self::Value, Refusal>;
}

/// Takes the options of a frame, in [`Ask::describe`].
pub struct Options<'a>(pub(crate) &'a mut dyn FnMut(&dyn Display));

impl Options<'_> {
    /// Adds the next option.
    pub fn add(&mut self, label: impl Display) {
        (self.0)(&label);
    }
}

impl fmt::Debug for Options<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Options").finish_non_exhaustive()
    }
}

/// Asks for text whose length is within a range, as in `Text(..=20)` or `Text(1..)`. It is a `&str`.
///
/// The length is counted in `char`s, without the spaces around the text. Control characters other
/// than tabs are refused, and so are those that open or close a run of another direction. The marks
/// of direction and the joiners, which Arabic, Persian and Hebrew text has, are taken.
/// A bare `ask Text;` is `Text(..)`.
#[derive(Clone, Copy, Debug)]
pub struct Text<R>(pub R);

impl<R: RangeBounds<usize>> Text<R> {
    fn input(&self) -> Input {
        let min = match self.0.start_bound() {
            Bound::Included(&min) => min,
            Bound::Excluded(&below) => below.saturating_add(1),
            Bound::Unbounded => 0,
        };
        match self.0.end_bound() {
            Bound::Included(&max) => Input::Text { min, max: Some(max) },
            Bound::Excluded(0) => Input::Text { min: min.max(1), max: Some(0) },
            Bound::Excluded(&above) => Input::Text { min, max: Some(above - 1) },
            Bound::Unbounded => Input::Text { min, max: None },
        }
    }
}

#[diagnostic::do_not_recommend]
impl<'line, R: RangeBounds<usize>> Ask<'line> for Text<R> {
    type Value = &'line str;

    fn describe(self, _: &mut Options<'_>) -> Input {
        self.input()
    }

    fn read(self, line: &'line str) -> Result<&'line str, Refusal> {
        let is_unprintable = |letter: char| {
            // Separators of lines, and embeddings, overrides and isolates, which reach beyond the text.
            let is_layout = matches!(letter, '\u{2028}' | '\u{2029}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
            (letter.is_control() && letter != '\t')
                || is_layout
                || letter == char::REPLACEMENT_CHARACTER
        };
        if !self.0.contains(&line.chars().count()) {
            Err(Refusal::Expected(self.input()))
        } else if line.contains(is_unprintable) {
            Err(Refusal::Unprintable)
        } else {
            Ok(line)
        }
    }
}

/// Asks for `y`, `yes`, `n` or `no`, in any case. It is a `bool`, which `answer yes` and `answer no` match.
#[derive(Clone, Copy, Debug)]
pub struct YesNo;

impl Ask<'_> for YesNo {
    type Value = bool;

    fn describe(self, _: &mut Options<'_>) -> Input {
        Input::YesNo
    }

    fn read(self, line: &str) -> Result<bool, Refusal> {
        let words = [("y", true), ("yes", true), ("n", false), ("no", false)];
        let found = words.into_iter().find(|(word, _)| Likeness::AnyCase.holds(word, line));
        found.map(|(_, value)| value).ok_or(Refusal::Expected(Input::YesNo))
    }
}

/// Takes any line, even an empty one. It is `()`.
#[derive(Clone, Copy, Debug)]
pub struct AnyKey;

impl Ask<'_> for AnyKey {
    type Value = ();

    fn describe(self, _: &mut Options<'_>) -> Input {
        Input::AnyKey
    }

    fn read(self, _: &str) -> Result<(), Refusal> {
        Ok(())
    }
}
