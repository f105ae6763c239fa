//! Stand-ins for the parts of `std` that take longest to compile, since every user compiles this crate.
//!
//! `clippy.toml` refuses the originals.

use std::ops::Deref;

/// A sorted set, in place of a `BTreeSet`.
#[derive(Clone, Debug, PartialEq)]
pub struct Set<T>(Vec<T>);

impl<T: Ord> Set<T> {
    pub const fn new() -> Self {
        Self(Vec::new())
    }

    pub fn insert(&mut self, item: T) {
        if let Err(place) = self.0.binary_search(&item) {
            self.0.insert(place, item);
        }
    }

    pub fn contains(&self, item: &T) -> bool {
        self.0.binary_search(item).is_ok()
    }

    pub fn is_subset(&self, other: &Self) -> bool {
        self.iter().all(|item| other.contains(item))
    }

    pub fn is_disjoint(&self, other: &Self) -> bool {
        !self.iter().any(|item| other.contains(item))
    }

    pub fn extend(&mut self, items: impl IntoIterator<Item = T>) {
        for item in items {
            self.insert(item);
        }
    }
}

impl<T> Default for Set<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T> Deref for Set<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.0
    }
}

impl<T: Ord> FromIterator<T> for Set<T> {
    fn from_iter<Items: IntoIterator<Item = T>>(items: Items) -> Self {
        let mut set = Self::new();
        set.extend(items);
        set
    }
}

impl<T> IntoIterator for Set<T> {
    type Item = T;
    type IntoIter = std::vec::IntoIter<T>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.into_iter()
    }
}

/// Lists under sorted keys, in place of a `BTreeMap`.
pub struct Groups<Key, Item>(Vec<(Key, Vec<Item>)>);

impl<Key: Ord + Copy, Item> Groups<Key, Item> {
    pub const fn new() -> Self {
        Self(Vec::new())
    }

    /// The list of `key`, which may be new.
    pub fn entry(&mut self, key: Key) -> &mut Vec<Item> {
        let place = self.place(key).unwrap_or_else(|place| {
            self.0.insert(place, (key, Vec::new()));
            place
        });
        &mut self.0[place].1
    }

    pub fn of(&self, key: Key) -> &[Item] {
        self.place(key).map_or(&[], |place| &self.0[place].1)
    }

    pub fn retain(&mut self, is_kept: impl Fn(&[Item]) -> bool) {
        self.0.retain(|(_, items)| is_kept(items));
    }

    fn place(&self, key: Key) -> Result<usize, usize> {
        self.0.binary_search_by_key(&key, |(own, _)| *own)
    }
}

impl<Key, Item> Deref for Groups<Key, Item> {
    type Target = [(Key, Vec<Item>)];

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

/// A stable sort. An insertion finds its place by halving, so it suits all but very long lists.
pub fn sort_by_key<T, Key: Ord>(items: &mut Vec<T>, key: impl Fn(&T) -> Key) {
    for item in std::mem::take(items) {
        let own = key(&item);
        let place = items.partition_point(|other| key(other) <= own);
        items.insert(place, item);
    }
}

pub trait Gather: Iterator + Sized {
    /// An eager `flat_map`.
    fn gather<Items: IntoIterator>(
        self,
        mut items: impl FnMut(Self::Item) -> Items,
    ) -> std::vec::IntoIter<Items::Item> {
        let mut all = Vec::new();
        for outer in self {
            for inner in items(outer) {
                all.push(inner);
            }
        }
        all.into_iter()
    }
}

impl<I: Iterator> Gather for I {}
