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
#[derive(Clone, Copy, Debug)]
pub struct Choice<I>(pub I);

#[diagnostic::do_not_recommend]
impl<I: IntoIterator<Item = (Label, Value)>, Label: Display, Value> Ask<'_> for Choice<I> {
    type Value = Value;

    fn describe(self, options: &mut Options<'_>) -> Input {
        let mut count = 0;
        for (label, _) in self.0 {
            options.add(label);
            count += 1;
        }
        Input::Choice { count }
    }

    fn read(self, line: &str) -> Result<Value, Refusal> {
        let number = whole_number(line).and_then(|number| usize::try_from(number).ok());
        let (mut count, mut closest, mut found) = (0, None, None);
        for (label, value) in self.0 {
            count += 1;
            if number == Some(count) {
                return Ok(value);
            }
            let fit = Likeness::between(&label, line);
            if fit > closest {
                (closest, found) = (fit, Some(Ok(value)));
            } else if fit.is_some() && fit == closest {
                found = Some(Err(Refusal::Ambiguous));
            }
        }
        found.unwrap_or(Err(Refusal::Expected(Input::Choice { count })))
    }
}
