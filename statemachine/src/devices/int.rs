use core::ops::{Range, RangeFrom, RangeFull, RangeInclusive, RangeTo, RangeToInclusive};

use super::spelling::whole_number;
use super::{Ask, Input, Options, Refusal};

/// Asks for a whole number within a range, as in `Int(0..=cx.gold)` or `Int(1..)`.
///
/// The number has the type of the limits. A bare `ask Int;` is `Int(..)`, an `i64`.
#[derive(Clone, Copy, Debug)]
pub struct Int<L>(pub L);

/// The types that an [`Int`] can have: the integers of up to 64 bits.
pub trait Integer: Copy + TryFrom<i128> + Widen {}

pub trait Widen {
    const __RANGE: (i128, i128);

    fn __widen(self) -> i128;
}

/// The ranges that an [`Int`] takes: all of Rust's, over an [`Integer`].
pub trait Limits: Ends {
    /// The type of the number.
    type Value: Integer;
}

pub trait Ends {
    fn __inclusive(self) -> (Option<i128>, Option<i128>);
}

macro_rules! integers {
    ($($integer:ty),*) => {$(
        impl Integer for $integer {}

        #[allow(clippy::cast_lossless)]
        impl Widen for $integer {
            const __RANGE: (i128, i128) = (Self::MIN as i128, Self::MAX as i128);

            fn __widen(self) -> i128 {
                self as i128
            }
        }
    )*};
}

integers!(u8, u16, u32, u64, usize, i8, i16, i32, i64, isize);

macro_rules! limits {
    ($($range:ident: |$own:ident| $inclusive:expr;)*) => {$(
        impl<T: Integer> Limits for $range<T> {
            type Value = T;
        }

        impl<T: Integer> Ends for $range<T> {
            fn __inclusive(self) -> (Option<i128>, Option<i128>) {
                let $own = self;
                $inclusive
            }
        }
    )*};
}

limits! {
    Range: |range| (Some(range.start.__widen()), Some(range.end.__widen() - 1));
    RangeInclusive: |range| (Some(range.start().__widen()), Some(range.end().__widen()));
    RangeFrom: |range| (Some(range.start.__widen()), None);
    RangeToInclusive: |range| (None, Some(range.end.__widen()));
    RangeTo: |range| {
        let (least, max) = (T::__RANGE.0, range.end.__widen() - 1);
        // With its implied minimum, `..0_u8` shows as the empty range that it is.
        ((max < least).then_some(least), Some(max))
    };
}

impl Limits for RangeFull {
    type Value = i64;
}

impl Ends for RangeFull {
    fn __inclusive(self) -> (Option<i128>, Option<i128>) {
        (None, None)
    }
}

#[diagnostic::do_not_recommend]
impl<L: Limits> Ask<'_> for Int<L> {
    type Value = L::Value;

    fn describe(self, _: &mut Options<'_>) -> Input {
        let (min, max) = self.0.__inclusive();
        Input::Int { min, max }
    }

    fn read(self, line: &str) -> Result<L::Value, Refusal> {
        let (min, max) = self.0.__inclusive();
        let is_within = |number: &i128| {
            min.is_none_or(|min| min <= *number) && max.is_none_or(|max| *number <= max)
        };
        let number = whole_number(line).filter(is_within);
        let number = number.ok_or(Refusal::Expected(Input::Int { min, max }))?;
        number.try_into().map_err(|_| {
            let (least, greatest) = L::Value::__RANGE;
            Refusal::Expected(Input::Int { min: min.or(Some(least)), max: max.or(Some(greatest)) })
        })
    }
}
