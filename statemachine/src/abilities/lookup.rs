//! Turning the names in a definition into tags.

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
