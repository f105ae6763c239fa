use alloc::boxed::Box;
use alloc::vec::Vec;
use core::fmt;

use super::directory::Directory;
use super::{AddError, Handle, StateError};
use crate::__private::given;

/// Named state objects, one of which is the default. A [`DynamicMachine`](super::DynamicMachine)
/// starts from one, and its handles stay valid there.
///
/// `B` is the type of the objects: usually `dyn Behaviour<Cx>`, but any [`Behaviour`](super::Behaviour)
/// will do, such as an enum.
pub struct StateSet<B: ?Sized> {
    pub(super) directory: Directory,
    /// By the slots of the directory.
    objects: Vec<Option<Box<B>>>,
    default: Handle,
}

impl<B: ?Sized> StateSet<B> {
    /// A set that has only its default state.
    #[must_use]
    pub fn new(name: &str, default: Box<B>) -> Self {
        let (directory, handle) = Directory::new(name);
        Self { directory, objects: alloc::vec![Some(default)], default: handle }
    }

    /// Adds a state.
    ///
    /// # Errors
    ///
    /// If the name is taken or the set is full. The error holds the object.
    pub fn add(&mut self, name: &str, state: Box<B>) -> Result<Handle, AddError<B>> {
        let handle = match self.directory.insert(name) {
            Ok(handle) => handle,
            Err(cause) => return Err(AddError { cause, state }),
        };
        match self.objects.get_mut(usize::from(handle.slot)) {
            Some(vacant) => *vacant = Some(state),
            None => self.objects.push(Some(state)),
        }
        Ok(handle)
    }

    /// The state that is entered at the start, and whenever there is nowhere else to go.
    #[must_use]
    pub fn default_state(&self) -> Handle {
        self.default
    }

    /// The state that has this name.
    #[must_use]
    pub fn find(&self, name: &str) -> Option<Handle> {
        self.directory.find(name)
    }

    /// The name of a state, if it is in this set.
    #[must_use]
    pub fn name(&self, state: Handle) -> Option<&str> {
        self.directory.name(state).ok()
    }

    /// The object of a state, if it is in this set.
    #[must_use]
    pub fn get(&self, state: Handle) -> Option<&B> {
        self.name(state).map(|_| self.object(state))
    }

    /// Every state with its name, in the order of the names.
    #[must_use]
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (Handle, &str)> {
        self.directory.iter()
    }

    pub(super) fn set_default(&mut self, state: Handle) -> Result<(), StateError> {
        self.directory.name(state)?;
        self.default = state;
        Ok(())
    }

    // The rest takes only handles that are known to be in the set.

    pub(super) fn object(&self, state: Handle) -> &B {
        given(self.objects[usize::from(state.slot)].as_deref())
    }

    pub(super) fn object_mut(&mut self, state: Handle) -> &mut B {
        self.object_and_directory(state).0
    }

    pub(super) fn object_and_directory(&mut self, state: Handle) -> (&mut B, &Directory) {
        (given(self.objects[usize::from(state.slot)].as_deref_mut()), &self.directory)
    }

    pub(super) fn take(&mut self, state: Handle) -> Box<B> {
        self.directory.remove(state);
        given(self.objects[usize::from(state.slot)].take())
    }
}

/// Lists the names, so that the objects need not be `Debug`.
impl<B: ?Sized> fmt::Debug for StateSet<B> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.iter().map(|(_, name)| name)).finish()
    }
}
