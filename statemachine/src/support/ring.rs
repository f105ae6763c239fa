use core::fmt;
use core::hash::{Hash, Hasher};

/// A queue of at most `N` items, held inline. It compares by its items, wherever they lie.
#[derive(Clone, Copy)]
pub struct Ring<T, const N: usize> {
    slots: [Option<T>; N],
    head: u16,
    len: u16,
}

// `new` proves that every index fits a `u16`.
#[allow(clippy::cast_possible_truncation)]
impl<T, const N: usize> Ring<T, N> {
    #[inline]
    #[must_use]
    pub const fn new() -> Self {
        const { assert!(N <= u16::MAX as usize, "a ring holds at most 65,535 items") };
        Self { slots: [const { None }; N], head: 0, len: 0 }
    }

    #[inline]
    pub const fn len(&self) -> usize {
        self.len as usize
    }

    #[inline]
    pub const fn is_empty(&self) -> bool {
        self.len == 0
    }

    #[inline]
    fn slot(&self, index: usize) -> usize {
        (usize::from(self.head) + index) % N.max(1)
    }

    /// The item that has `index` older ones before it.
    #[inline]
    pub fn get(&self, index: usize) -> Option<&T> {
        if index < self.len() { self.slots[self.slot(index)].as_ref() } else { None }
    }

    /// The items, oldest first.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &T> {
        (0..self.len()).filter_map(|index| self.get(index))
    }

    pub(super) fn unordered_mut(&mut self) -> impl Iterator<Item = &mut T> {
        self.slots.iter_mut().flatten()
    }

    /// Adds the newest item, or hands it back when there is no room.
    #[inline]
    pub fn push(&mut self, item: T) -> Option<T> {
        if self.len() == N {
            return Some(item);
        }
        self.slots[self.slot(self.len())] = Some(item);
        self.len += 1;
        None
    }

    /// Adds the newest item, and tells whether the oldest had to go for it.
    #[cfg(feature = "serde")]
    pub(super) fn push_out(&mut self, item: T) -> bool {
        let is_full = self.len() == N;
        if is_full {
            self.pop();
        }
        self.push(item);
        is_full
    }

    #[cfg(feature = "serde")]
    pub(super) fn get_mut(&mut self, index: usize) -> Option<&mut T> {
        if index < self.len() { self.slots[self.slot(index)].as_mut() } else { None }
    }

    /// Removes the oldest item.
    #[inline]
    pub fn pop(&mut self) -> Option<T> {
        if self.is_empty() {
            return None;
        }
        let item = self.slots[self.slot(0)].take();
        self.head = self.slot(1) as u16;
        self.len -= 1;
        item
    }

    /// Removes the item at `index`, keeping the others in order.
    pub fn remove(&mut self, index: usize) -> Option<T> {
        if index >= self.len() {
            return None;
        }
        for at in (0..index).rev() {
            self.swap(at, at + 1);
        }
        self.pop()
    }

    /// Undoes `remove(index)`.
    pub fn put_back(&mut self, index: usize, item: T) {
        self.head = self.slot(N - 1) as u16;
        self.slots[self.slot(0)] = Some(item);
        self.len += 1;
        for at in 0..index {
            self.swap(at, at + 1);
        }
    }

    fn swap(&mut self, first: usize, second: usize) {
        let (first, second) = (self.slot(first), self.slot(second));
        self.slots.swap(first, second);
    }
}

impl<T, const N: usize> Default for Ring<T, N> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T: fmt::Debug, const N: usize> fmt::Debug for Ring<T, N> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.iter()).finish()
    }
}

impl<T: PartialEq, const N: usize> PartialEq for Ring<T, N> {
    fn eq(&self, other: &Self) -> bool {
        self.iter().eq(other.iter())
    }
}

impl<T: Eq, const N: usize> Eq for Ring<T, N> {}

impl<T: Hash, const N: usize> Hash for Ring<T, N> {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.len.hash(hasher);
        self.iter().for_each(|item| item.hash(hasher));
    }
}

#[cfg(test)]
mod tests {
    use super::Ring;

    /// Holds 1, 2, 3, 4, with the oldest `turns` slots from the start of its storage.
    fn turned(turns: u8) -> Ring<u8, 4> {
        let mut ring = Ring::new();
        for _ in 0..turns {
            ring.push(0);
            ring.pop();
        }
        for item in 1..=4 {
            assert_eq!(ring.push(item), None);
        }
        ring
    }

    #[test]
    fn a_full_ring_hands_the_item_back() {
        assert_eq!(turned(3).push(5), Some(5));
        assert_eq!(Ring::<u8, 0>::new().push(5), Some(5));
    }

    #[test]
    fn put_back_undoes_remove_at_every_offset() {
        for turns in 0..4 {
            for item in 1..=4 {
                let (mut ring, index) = (turned(turns), usize::from(item - 1));
                assert_eq!(ring.remove(index), Some(item));
                assert!(ring.iter().copied().eq((1..=4).filter(|other| *other != item)));
                ring.put_back(index, item);
                assert_eq!(ring, turned(0));
            }
        }
    }
}
