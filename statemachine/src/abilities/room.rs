//! Copies that allocate no more in play than their originals do.

use alloc::vec::Vec;
use core::fmt;
use core::ops::{Deref, DerefMut};

/// A `Vec` whose clones keep its spare capacity.
#[derive(PartialEq)]
pub(super) struct Roomy<T>(Vec<T>);

impl<T> Roomy<T> {
    pub const fn new() -> Self {
        Self(Vec::new())
    }

    pub fn make_room_for(&mut self, total: usize) {
        self.0.reserve(total.saturating_sub(self.0.len()));
    }
}

impl<T: Clone> Clone for Roomy<T> {
    fn clone(&self) -> Self {
        let mut copy = Self::new();
        copy.clone_from(self);
        copy
    }

    fn clone_from(&mut self, source: &Self) {
        self.0.reserve_exact(source.capacity().saturating_sub(self.len()));
        self.0.clone_from(source);
    }
}

impl<T> Default for Roomy<T> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T> Deref for Roomy<T> {
    type Target = Vec<T>;

    fn deref(&self) -> &Vec<T> {
        &self.0
    }
}

impl<T> DerefMut for Roomy<T> {
    fn deref_mut(&mut self) -> &mut Vec<T> {
        &mut self.0
    }
}

impl<T: fmt::Debug> fmt::Debug for Roomy<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// The methods of `Clone`. The derive has no `clone_from`, which a rollback needs to reuse its memory.
macro_rules! clone_by_field {
    ($($field:ident),*) => {
        fn clone(&self) -> Self {
            Self { $($field: self.$field.clone()),* }
        }

        fn clone_from(&mut self, source: &Self) {
            $(self.$field.clone_from(&source.$field);)*
        }
    };
}

pub(super) use clone_by_field;
