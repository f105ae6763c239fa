//! Putting a file of definitions into a registry.

use alloc::string::String;
use alloc::vec::Vec;
use core::error::Error;
use core::fmt;

use super::defining::{Batch, Known};
use super::{DefinitionError, Registry};

/// A parsed file of definitions, from any serde format that describes itself.
///
/// It has the maps `abilities`, `effects` and `stats`, from each tag to the other fields of its
/// [`Definition`](super::Definition), [`Effect`](super::Effect) or [`StatBounds`](super::StatBounds), and a
/// list `tags` of further tags to register. All are optional, and so is every field.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Definitions {
    pub(super) tags: Vec<String>,
    pub(super) batch: Batch,
}

impl<B: ?Sized> Registry<B> {
    /// Adds everything in a file, or nothing. `parse` is the format's function, such as
    /// `toml::from_str`, `ron::from_str` or `serde_json::from_str`; it gets the text without a
    /// byte-order mark.
    ///
    /// # Errors
    ///
    /// The first mistake in the file. The registry is then as it was.
    pub fn load<'t, E>(
        &mut self,
        text: &'t str,
        parse: impl FnOnce(&'t str) -> Result<Definitions, E>,
    ) -> Result<(), LoadError<E>> {
        let definitions = parse(without_mark(text)).map_err(LoadError::Parse)?;
        self.merge(definitions).map_err(LoadError::Definition)
    }

    /// [`load`](Self::load), for a file that has been parsed elsewhere, as by an asset loader.
    ///
    /// # Errors
    ///
    /// The first mistake in a definition. The registry is then as it was.
    pub fn merge(&mut self, definitions: Definitions) -> Result<(), DefinitionError> {
        self.take_in_file(definitions, Known::Refuse)
    }

    /// [`load`](Self::load), where a definition replaces the one that has its tag. What the file no
    /// longer has stays defined, and every [`Tag`](super::Tag) keeps its meaning.
    ///
    /// Each character follows at its next update. Its effects take on their new sizes, times and tags,
    /// while a cooldown that is under way and the tags of a run stay as they began.
    ///
    /// # Errors
    ///
    /// The first mistake in the file. The registry is then as it was.
    pub fn reload<'t, E>(
        &mut self,
        text: &'t str,
        parse: impl FnOnce(&'t str) -> Result<Definitions, E>,
    ) -> Result<(), LoadError<E>> {
        let definitions = parse(without_mark(text)).map_err(LoadError::Parse)?;
        self.replace(definitions).map_err(LoadError::Definition)
    }

    /// [`reload`](Self::reload), for a file that has been parsed elsewhere.
    ///
    /// # Errors
    ///
    /// The first mistake in a definition. The registry is then as it was.
    pub fn replace(&mut self, definitions: Definitions) -> Result<(), DefinitionError> {
        self.take_in_file(definitions, Known::Replace)
    }

    fn take_in_file(
        &mut self,
        definitions: Definitions,
        known: Known,
    ) -> Result<(), DefinitionError> {
        self.take_in(definitions.batch, known)?;
        for path in &definitions.tags {
            // Parsing has refused the paths that could fail.
            _ = self.tag(path);
        }
        Ok(())
    }
}

pub(super) fn without_mark(text: &str) -> &str {
    text.strip_prefix('\u{feff}').unwrap_or(text)
}

/// Why a file of definitions was refused. `E` is the format's error.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum LoadError<E> {
    /// The syntax is wrong, a field is unknown, or a value has the wrong type.
    Parse(E),
    /// A definition is well formed, and has a mistake.
    Definition(DefinitionError),
}

impl<E: fmt::Display> fmt::Display for LoadError<E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Parse(error) => error.fmt(f),
            Self::Definition(error) => error.fmt(f),
        }
    }
}

impl<E: Error> Error for LoadError<E> {}
