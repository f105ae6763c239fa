//! Turning the names in a definition into tags, and finding a tag in a list.

use alloc::boxed::Box;
use alloc::string::String;

use super::{Mistake, Names, Tag};

/// A field, and what is wrong with it.
pub(super) type Flaw = (&'static str, Mistake);

pub(super) fn register(field: &'static str, path: &str, names: &mut Names) -> Result<Tag, Flaw> {
    names.register(path).map_err(|error| (field, Mistake::Path(error)))
}

pub(super) fn register_all(
    field: &'static str,
    paths: &[String],
    names: &mut Names,
) -> Result<Box<[Tag]>, Flaw> {
    paths.iter().map(|path| register(field, path, names)).collect()
}

/// Up to this length, reading a list is faster than halving it.
const SHORT: usize = 16;

#[inline]
pub(super) fn find_sorted<T>(list: &[T], tag: Tag, tag_of: impl Fn(&T) -> Tag) -> Option<usize> {
    let (mut start, mut rest) = (0, list);
    while rest.len() > SHORT {
        let (lower, upper) = rest.split_at(rest.len() / 2);
        (start, rest) =
            if tag < tag_of(&upper[0]) { (start, lower) } else { (start + lower.len(), upper) };
    }
    Some(start + rest.iter().position(|item| tag_of(item) == tag)?)
}
