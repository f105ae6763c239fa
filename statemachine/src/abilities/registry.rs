use alloc::boxed::Box;
use alloc::collections::BTreeMap;
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;

use super::defining::{Batch, Known};
use super::names::folded;
use super::rulebook::Rulebook;
use super::rules::Rules;
use super::{AnyBody, Definition, DefinitionError, Effect, Names, PathError, StatBounds, Tag};

/// The tags, the definitions and the bodies of a game. It forgets nothing, so no [`Tag`] goes stale.
///
/// `B` is the type of the bodies, usually [`AnyBody<YourWorld>`](AnyBody). The registry is `Send`
/// and `Sync` whatever `B` is.
pub struct Registry<B: ?Sized = AnyBody> {
    pub(super) book: Rulebook,
    pub(super) places: BTreeMap<Tag, usize>,
    makers: Vec<Box<Maker<B>>>,
    /// Where each body's folded name leads in `makers`.
    body_names: BTreeMap<String, usize>,
}

type Maker<B> = dyn Fn() -> Box<B> + Send + Sync;

impl<B: ?Sized> Registry<B> {
    /// No tags, definitions or bodies.
    #[must_use]
    pub const fn new() -> Self {
        Self {
            book: Rulebook::new(),
            places: BTreeMap::new(),
            makers: Vec::new(),
            body_names: BTreeMap::new(),
        }
    }

    /// The tag of `path`, which is registered with its ancestors if it is new. Letter case and
    /// spaces around a segment do not matter.
    ///
    /// # Errors
    ///
    /// If the path has an empty segment, or more than 64.
    pub fn tag(&mut self, path: &str) -> Result<Tag, PathError> {
        self.book.names.register(path)
    }

    /// The registered tags.
    #[must_use]
    pub fn names(&self) -> &Names {
        &self.book.names
    }

    /// Gives a body the name by which definitions refer to it, in any letter case.
    ///
    /// `make` is called once for each grant. Setting a name again changes only later grants.
    pub fn set_body(&mut self, name: &str, make: impl Fn() -> Box<B> + Send + Sync + 'static) {
        let place = *self.body_names.entry(body_key(name)).or_insert(self.makers.len());
        match self.makers.get_mut(place) {
            Some(maker) => *maker = Box::new(make),
            None => self.makers.push(Box::new(make)),
        }
    }

    /// Adds an ability, registers every tag that it names, and returns its own.
    ///
    /// # Errors
    ///
    /// If the definition has a [`Mistake`](super::Mistake). The registry is then as it was.
    pub fn define(&mut self, definition: Definition) -> Result<Tag, DefinitionError> {
        let place = self.book.abilities.len();
        self.define_all([definition])?;
        Ok(self.rules(place).tag)
    }

    /// Adds all of these abilities, or none.
    ///
    /// # Errors
    ///
    /// The first [`Mistake`](super::Mistake). The registry is then as it was.
    pub fn define_all(
        &mut self,
        definitions: impl IntoIterator<Item = Definition>,
    ) -> Result<(), DefinitionError> {
        let abilities = definitions.into_iter().collect();
        self.take_in(Batch { abilities, ..Batch::default() }, Known::Refuse)
    }

    /// Adds an effect, registers every tag that it names, and returns its own. Define it before the
    /// abilities that apply it.
    ///
    /// # Errors
    ///
    /// If the effect has a [`Mistake`](super::Mistake). The registry is then as it was.
    pub fn define_effect(&mut self, effect: Effect) -> Result<Tag, DefinitionError> {
        let path = effect.tag.clone();
        self.take_in(Batch { effects: [effect].into(), ..Batch::default() }, Known::Refuse)?;
        Ok(self.names()[&path])
    }

    /// Gives a stat its bounds, and returns its tag. A stat without bounds needs no definition.
    ///
    /// # Errors
    ///
    /// If the bounds have a [`Mistake`](super::Mistake). The registry is then as it was.
    pub fn define_stat(&mut self, bounds: StatBounds) -> Result<Tag, DefinitionError> {
        let path = bounds.tag.clone();
        self.take_in(Batch { stats: [bounds].into(), ..Batch::default() }, Known::Refuse)?;
        Ok(self.names()[&path])
    }

    /// The definition of `effect`, as it was written.
    #[must_use]
    pub fn effect(&self, effect: Tag) -> Option<&Effect> {
        self.book.effects.get(&effect).map(|(definition, _)| definition)
    }

    /// The definition of `ability`, as it was written.
    #[must_use]
    pub fn definition(&self, ability: Tag) -> Option<&Definition> {
        self.place_of(ability).map(|place| &self.book.abilities[place].definition)
    }

    /// The tag that `ability` holds during its cooldown, if it has one.
    #[must_use]
    pub fn cooldown_tag(&self, ability: Tag) -> Option<Tag> {
        self.rules(self.place_of(ability)?).cooldown.map(|(tag, _)| tag)
    }

    /// The tags of the abilities, in the order in which they were defined.
    #[must_use]
    pub fn abilities(&self) -> impl ExactSizeIterator<Item = Tag> {
        self.book.abilities.iter().map(|entry| entry.rules.tag)
    }

    pub(super) fn place_of(&self, ability: Tag) -> Option<usize> {
        self.places.get(&ability).copied()
    }

    #[inline]
    pub(super) fn rules(&self, place: usize) -> &Rules {
        self.book.ability(place)
    }

    pub(super) fn maker_named(&self, name: &str) -> Option<usize> {
        self.body_names.get(&body_key(name)).copied()
    }

    pub(super) fn make_body(&self, maker: Option<usize>) -> Option<Box<B>> {
        maker.map(|maker| self.makers[maker]())
    }
}

fn body_key(name: &str) -> String {
    folded(name.trim()).collect()
}

impl<B: ?Sized> Default for Registry<B> {
    fn default() -> Self {
        Self::new()
    }
}

impl<B: ?Sized> fmt::Debug for Registry<B> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let tags: Vec<_> = self.names().iter().map(|tag| self.names().path(tag)).collect();
        let definitions: Vec<_> =
            self.book.abilities.iter().map(|entry| &entry.definition).collect();
        let effects: Vec<_> = self.book.effects.values().map(|(effect, _)| effect).collect();
        let stats: Vec<_> = self.book.stats.values().map(|(bounds, _)| bounds).collect();
        f.debug_struct("Registry")
            .field("tags", &tags)
            .field("definitions", &definitions)
            .field("effects", &effects)
            .field("stats", &stats)
            .finish_non_exhaustive()
    }
}
