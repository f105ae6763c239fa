use core::fmt;

use super::Phrase;

/// The kind of input that a state expects, with its limits. All limits are inclusive.
///
/// It displays as a hint for the player, such as "a number from 0 to 4".
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Input {
    /// A whole number.
    Int {
        /// The least that is taken, if the state sets one.
        min: Option<i128>,
        /// The greatest that is taken, if the state sets one.
        max: Option<i128>,
    },
    /// A line of text.
    Text {
        /// The fewest characters that are taken.
        min: usize,
        /// The most characters that are taken, if the state sets a limit.
        max: Option<usize>,
    },
    /// Yes or no.
    YesNo,
    /// Any line, even an empty one.
    AnyKey,
    /// One of the frame's options, by its label or by its number, counting from 1.
    Choice {
        /// The number of options.
        count: usize,
    },
    /// A kind of your own, in words that can follow "enter": "dice, such as 2d6".
    Other(Phrase),
    /// One of the frame's options, by its label alone. Show them without numbers.
    ChoiceByLabel {
        /// The number of options.
        count: usize,
    },
    /// One of the frame's options, by its number alone, counting from 1.
    ChoiceByNumber {
        /// The number of options.
        count: usize,
    },
}

impl Input {
    /// Whether the limits leave nothing that could be entered.
    pub(crate) fn is_empty(&self) -> bool {
        match *self {
            Self::Int { min: Some(min), max: Some(max) } => min > max,
            Self::Text { min, max: Some(max) } => min > max,
            _ => self.is_empty_menu(),
        }
    }

    pub(crate) fn is_empty_menu(&self) -> bool {
        matches!(
            self,
            Self::Choice { count: 0 }
                | Self::ChoiceByLabel { count: 0 }
                | Self::ChoiceByNumber { count: 0 }
        )
    }
}

impl fmt::Display for Input {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let characters = |count: usize| if count == 1 { "character" } else { "characters" };
        match *self {
            Self::Int { min, max } => match (min, max) {
                (Some(min), Some(max)) if min == max => write!(f, "the number {min}"),
                (Some(min), Some(max)) => write!(f, "a number from {min} to {max}"),
                (Some(min), None) => write!(f, "a number of at least {min}"),
                (None, Some(max)) => write!(f, "a number of at most {max}"),
                (None, None) => f.write_str("a whole number"),
            },
            Self::Text { min, max } => match (min, max) {
                (0, None) => f.write_str("any text"),
                (0, Some(max)) => write!(f, "at most {max} {}", characters(max)),
                (min, None) => write!(f, "at least {min} {}", characters(min)),
                (min, Some(max)) if min == max => write!(f, "exactly {min} {}", characters(min)),
                (min, Some(max)) => write!(f, "{min} to {max} characters"),
            },
            Self::YesNo => f.write_str("yes or no"),
            Self::AnyKey => f.write_str("any key"),
            Self::Choice { count: 1 } => f.write_str("1, or the name of the option"),
            Self::Choice { count } => {
                write!(f, "a number from 1 to {count}, or the name of an option")
            }
            Self::ChoiceByLabel { count: 1 } => f.write_str("the name of the option"),
            Self::ChoiceByLabel { .. } => f.write_str("the name of an option"),
            Self::ChoiceByNumber { count: 1 } => f.write_str("the number 1"),
            Self::ChoiceByNumber { count } => write!(f, "a number from 1 to {count}"),
            Self::Other(ref words) => f.write_str(words),
        }
    }
}
