use core::fmt::Display;

use super::likeness::Likeness;
use super::spelling::whole_number;
use super::{Ask, Input, Options, Refusal};

/// Asks for one of several options, given as pairs of a label and a value. It is that value.
///
/// The pairs come from an array or any iterator: `Choice([("Buy", Buy), ("Leave", Leave)])`, or
/// `Choice(cx.bag.iter().map(|item| (&item.name, item.id)))`.
///
/// The player enters the option's number, counting from 1, or else its label. The closest spelling
/// wins: the very same, then the same in another case, then the same without accents. With the
/// `unicode` feature, a spelling that Unicode calls canonically equivalent counts as the same, and a
/// compatibility form, such as half-width katakana, matches last.
///
/// A number beats a label: among the labels 5 to 9, `5` picks the fifth, which is 9. Where a label
/// can be a number, use [`by_label`](Self::by_label) or [`by_number`](Self::by_number).
#[derive(Clone, Copy, Debug)]
pub struct Choice<I>(pub I);

impl<I> Choice<I> {
    /// Takes only an option's label. Options whose labels are the same cannot be chosen.
    ///
    /// ```
    /// use statemachine::devices::{Ask, Choice};
    ///
    /// let floors = Choice((5..=9).map(|floor| (floor, floor)));
    /// assert_eq!(floors.clone().read("5"), Ok(9));
    /// assert_eq!(floors.by_label().read("5"), Ok(5));
    /// ```
    #[must_use]
    pub fn by_label(self) -> ChoiceBy<I> {
        ChoiceBy { options: self.0, key: Key::Label }
    }

    /// Takes only an option's number, counting from 1.
    #[must_use]
    pub fn by_number(self) -> ChoiceBy<I> {
        ChoiceBy { options: self.0, key: Key::Number }
    }

    fn by_either(self) -> ChoiceBy<I> {
        ChoiceBy { options: self.0, key: Key::Either }
    }
}

/// A [`Choice`] that is made [by label](Choice::by_label) alone or [by number](Choice::by_number) alone.
#[derive(Clone, Copy, Debug)]
pub struct ChoiceBy<I> {
    options: I,
    key: Key,
}

/// What the player picks an option by.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Key {
    Label,
    Number,
    Either,
}

impl Key {
    fn input(self, count: usize) -> Input {
        match self {
            Self::Label => Input::ChoiceByLabel { count },
            Self::Number => Input::ChoiceByNumber { count },
            Self::Either => Input::Choice { count },
        }
    }
}

#[diagnostic::do_not_recommend]
impl<I: IntoIterator<Item = (Label, Value)>, Label: Display, Value> Ask<'_> for Choice<I> {
    type Value = Value;

    fn describe(self, options: &mut Options<'_>) -> Input {
        self.by_either().describe(options)
    }

    fn read(self, line: &str) -> Result<Value, Refusal> {
        self.by_either().read(line)
    }
}

#[diagnostic::do_not_recommend]
impl<I: IntoIterator<Item = (Label, Value)>, Label: Display, Value> Ask<'_> for ChoiceBy<I> {
    type Value = Value;

    fn describe(self, options: &mut Options<'_>) -> Input {
        let mut count = 0;
        for (label, _) in self.options {
            options.add(label);
            count += 1;
        }
        self.key.input(count)
    }

    fn read(self, line: &str) -> Result<Value, Refusal> {
        let Self { options, key } = self;
        let number = whole_number(line).and_then(|number| usize::try_from(number).ok());
        let (mut count, mut closest, mut found) = (0, None, None);
        for (label, value) in options {
            count += 1;
            if key != Key::Label && number == Some(count) {
                return Ok(value);
            }
            let fit = if key == Key::Number { None } else { Likeness::between(&label, line) };
            if fit > closest {
                (closest, found) = (fit, Some(Ok(value)));
            } else if fit.is_some() && fit == closest {
                let tie =
                    if key == Key::Label { Refusal::AmbiguousLabel } else { Refusal::Ambiguous };
                found = Some(Err(tie));
            }
        }
        found.unwrap_or(Err(Refusal::Expected(key.input(count))))
    }
}
