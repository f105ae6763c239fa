use alloc::boxed::Box;
use alloc::collections::{BTreeMap, BTreeSet};
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;

use super::names::folded;
use super::rules::{Flaw, Rules};
use super::{AnyBody, Definition, DefinitionError, Mistake, Names, PathError, Tag};

/// The tags, the definitions and the bodies of a game. It only grows, so no [`Tag`] goes stale.
///
/// `B` is the type of the bodies, usually [`AnyBody<YourWorld>`](AnyBody). The registry is `Send`
/// and `Sync` whatever `B` is.
pub struct Registry<B: ?Sized = AnyBody> {
    names: Names,
    entries: Vec<Entry>,
    places: BTreeMap<Tag, usize>,
    makers: Vec<Box<Maker<B>>>,
    /// Where each body's folded name leads in `makers`.
    body_names: BTreeMap<String, usize>,
}

type Maker<B> = dyn Fn() -> Box<B> + Send + Sync;

struct Entry {
    definition: Definition,
    rules: Rules,
    maker: Option<usize>,
}

impl<B: ?Sized> Registry<B> {
    /// No tags, definitions or bodies.
    #[must_use]
    pub const fn new() -> Self {
        Self {
            names: Names::new(),
            entries: Vec::new(),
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
        self.names.register(path)
    }

    /// The registered tags.
    #[must_use]
    pub fn names(&self) -> &Names {
        &self.names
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
    /// If the definition has a [`Mistake`]. The registry is then as it was.
    pub fn define(&mut self, definition: Definition) -> Result<Tag, DefinitionError> {
        let place = self.entries.len();
        self.define_all([definition])?;
        Ok(self.rules(place).tag)
    }

    /// Adds all of these abilities, or none.
    ///
    /// # Errors
    ///
    /// The first [`Mistake`]. The registry is then as it was.
    pub fn define_all(
        &mut self,
        definitions: impl IntoIterator<Item = Definition>,
    ) -> Result<(), DefinitionError> {
        let entries: Vec<_> = self.names.all_or_nothing(|names| {
            let mut seen = BTreeSet::new();
            let mut check = |definition: &Definition| -> Result<_, Flaw> {
                let rules = Rules::new(definition, names)?;
                if self.places.contains_key(&rules.tag) || !seen.insert(rules.tag) {
                    return Err(("tag", Mistake::Duplicate));
                }
                let maker = definition.body.as_ref().map(|name| {
                    let maker = self.body_names.get(&body_key(name)).copied();
                    maker.ok_or_else(|| ("body", Mistake::UnknownBody(name.clone())))
                });
                Ok((rules, maker.transpose()?))
            };
            let checked = definitions.into_iter().map(|definition| match check(&definition) {
                Ok((rules, maker)) => Ok(Entry { definition, rules, maker }),
                Err((field, mistake)) => {
                    Err(DefinitionError { ability: definition.tag, field, mistake })
                }
            });
            checked.collect()
        })?;
        for entry in entries {
            self.places.insert(entry.rules.tag, self.entries.len());
            self.entries.push(entry);
        }
        Ok(())
    }

    /// The definition of `ability`, as it was written.
    #[must_use]
    pub fn definition(&self, ability: Tag) -> Option<&Definition> {
        self.place_of(ability).map(|place| &self.entries[place].definition)
    }

    /// The tag that `ability` holds during its cooldown, if it has one.
    #[must_use]
    pub fn cooldown_tag(&self, ability: Tag) -> Option<Tag> {
        self.rules(self.place_of(ability)?).cooldown.map(|(tag, _)| tag)
    }

    /// The tags of the abilities, in the order in which they were defined.
    #[must_use]
    pub fn abilities(&self) -> impl ExactSizeIterator<Item = Tag> {
        self.entries.iter().map(|entry| entry.rules.tag)
    }

    pub(super) fn place_of(&self, ability: Tag) -> Option<usize> {
        self.places.get(&ability).copied()
    }

    pub(super) fn rules(&self, place: usize) -> &Rules {
        &self.entries.get(place).expect("the ability was granted from another registry").rules
    }

    pub(super) fn make_body(&self, place: usize) -> Option<Box<B>> {
        self.entries[place].maker.map(|maker| self.makers[maker]())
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
        let tags: Vec<_> = self.names.iter().map(|tag| self.names.path(tag)).collect();
        let definitions: Vec<_> = self.entries.iter().map(|entry| &entry.definition).collect();
        f.debug_struct("Registry")
            .field("tags", &tags)
            .field("definitions", &definitions)
            .finish_non_exhaustive()
    }
}
