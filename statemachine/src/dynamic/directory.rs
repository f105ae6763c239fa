//! The names and handles of a set of states. It knows nothing of the objects, so that one of them
//! can search it while it is borrowed itself.

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::sync::atomic::{AtomicU16, Ordering};

use super::{Handle, StateError};

pub(super) struct Directory {
    owner: u16,
    slots: Vec<Slot>,
    /// The occupied slots, in the order of their names.
    by_name: Vec<u16>,
    vacant: Vec<u16>,
}

#[derive(Default)]
struct Slot {
    generation: u32,
    name: Option<Box<str>>,
}

/// Tells the handles of different sets apart. It wraps, so that check is a help and no guarantee.
fn next_owner() -> u16 {
    static NEXT: AtomicU16 = AtomicU16::new(0);
    #[cfg(target_has_atomic = "16")]
    return NEXT.fetch_add(1, Ordering::Relaxed);
    #[cfg(not(target_has_atomic = "16"))]
    {
        let owner = NEXT.load(Ordering::Relaxed);
        NEXT.store(owner.wrapping_add(1), Ordering::Relaxed);
        owner
    }
}

impl Directory {
    /// A directory with one name, and the handle for that.
    pub fn new(first: &str) -> (Self, Handle) {
        let slots = alloc::vec![Slot { generation: 0, name: Some(first.into()) }];
        let directory =
            Self { owner: next_owner(), slots, by_name: alloc::vec![0], vacant: Vec::new() };
        let handle = directory.handle_in(0);
        (directory, handle)
    }

    pub fn insert(&mut self, name: &str) -> Result<Handle, StateError> {
        let Err(position) = self.position(name) else {
            return Err(StateError::DuplicateName(name.into()));
        };
        let slot = self.vacant.pop().or_else(|| self.grow()).ok_or(StateError::Full)?;
        self.slots[usize::from(slot)].name = Some(name.into());
        self.by_name.insert(position, slot);
        Ok(self.handle_in(slot))
    }

    fn grow(&mut self) -> Option<u16> {
        let slot = u16::try_from(self.slots.len()).ok()?;
        self.slots.push(Slot::default());
        Some(slot)
    }

    /// Takes out a handle that [`name`](Self::name) accepts.
    pub fn remove(&mut self, handle: Handle) {
        self.by_name.retain(|&slot| slot != handle.slot);
        let slot = &mut self.slots[usize::from(handle.slot)];
        slot.name = None;
        // A slot that has run out of generations is retired, or its old handles would come back to life.
        if let Some(generation) = slot.generation.checked_add(1) {
            slot.generation = generation;
            self.vacant.push(handle.slot);
        }
    }

    pub fn name(&self, handle: Handle) -> Result<&str, StateError> {
        if handle.owner != self.owner {
            return Err(StateError::ForeignHandle(handle));
        }
        let slot = self.slots.get(usize::from(handle.slot));
        slot.filter(|slot| slot.generation == handle.generation)
            .and_then(|slot| slot.name.as_deref())
            .ok_or(StateError::StaleHandle(handle))
    }

    pub fn find(&self, name: &str) -> Option<Handle> {
        self.position(name).ok().map(|position| self.handle_in(self.by_name[position]))
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = (Handle, &str)> {
        self.by_name.iter().map(|&slot| (self.handle_in(slot), self.name_in(slot)))
    }

    pub fn name_in(&self, slot: u16) -> &str {
        self.slots[usize::from(slot)].name.as_deref().unwrap_or_default()
    }

    fn position(&self, name: &str) -> Result<usize, usize> {
        self.by_name.binary_search_by(|&slot| self.name_in(slot).cmp(name))
    }

    fn handle_in(&self, slot: u16) -> Handle {
        Handle { owner: self.owner, slot, generation: self.slots[usize::from(slot)].generation }
    }
}

#[cfg(test)]
mod tests {
    use super::{Directory, StateError};

    #[test]
    fn a_slot_is_retired_after_its_last_generation() {
        let (mut directory, _) = Directory::new("first");
        directory.slots[0].generation = u32::MAX;
        let last = directory.find("first").unwrap();
        directory.remove(last);
        assert_eq!(directory.insert("second").unwrap().slot, 1);
        assert_eq!(directory.name(last), Err(StateError::StaleHandle(last)));
    }
}
