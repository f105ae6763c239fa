//! The configurations that a search has found: each once and whole, in the order of finding, with the way to it.

use alloc::vec;
use alloc::vec::Vec;
use core::hash::{Hash, Hasher};
use core::hint::black_box;
use core::mem::needs_drop;
use core::ops::Index;

/// The steps to a configuration, each as its place among the model's actions.
pub type Route = Vec<usize>;

/// So that a place, and that of a slot, fit into a `u32`.
pub const MOST: usize = 1 << 31;

pub struct Store<T> {
    items: Vec<T>,
    /// The configuration that each was first reached from, and by which action.
    origins: Vec<(u32, u32)>,
    /// A hash table. A slot has one more than an item's place in its low bits, and a part of its hash in the rest.
    slots: Vec<u32>,
    heap_bytes: usize,
}

/// An item that the store lacks, with where it would go.
pub struct Vacancy {
    slot: usize,
    digest: Digest,
}

#[allow(clippy::cast_possible_truncation)]
impl<T: Eq + Hash> Store<T> {
    pub fn new(first: T) -> Self {
        let mut store =
            Self { items: Vec::new(), origins: Vec::new(), slots: vec![0; 64], heap_bytes: 0 };
        if let Err(vacancy) = store.find(&first, Digest::of(&first)) {
            store.insert(&vacancy, first, (0, 0));
        }
        store
    }

    pub fn len(&self) -> usize {
        self.items.len()
    }

    /// An estimate: what an item has on the heap is taken to be what it hashes.
    pub fn bytes(&self) -> usize {
        size_of_val(&self.items[..])
            + size_of_val(&self.origins[..])
            + size_of_val(&self.slots[..])
            + self.heap_bytes
    }

    /// Has the processor fetch the slots of all these at once. In a large table each is a miss of its caches.
    #[inline]
    pub fn prefetch(&self, digests: impl Iterator<Item = Digest>) {
        let mask = self.slots.len() - 1;
        black_box(digests.fold(0, |all, digest| all | self.slots[digest.hash as usize & mask]));
    }

    #[inline]
    pub fn find(&self, item: &T, digest: Digest) -> Result<usize, Vacancy> {
        let (mask, tag) = (self.slots.len() - 1, self.tag(digest));
        let mut slot = digest.hash as usize & mask;
        while self.slots[slot] != 0 {
            let place = (self.slots[slot] ^ tag) as usize;
            if place <= mask && self.items[place - 1] == *item {
                return Ok(place - 1);
            }
            slot = (slot + 1) & mask;
        }
        Err(Vacancy { slot, digest })
    }

    pub fn insert(
        &mut self,
        vacancy: &Vacancy,
        item: T,
        (source, action): (usize, usize),
    ) -> usize {
        self.items.push(item);
        self.origins.push((source as u32, action as u32));
        self.slots[vacancy.slot] = self.tag(vacancy.digest) | self.len() as u32;
        if needs_drop::<T>() {
            self.heap_bytes += vacancy.digest.bytes;
        }
        if self.len() > self.slots.len() / 4 * 3 {
            self.grow();
        }
        self.len() - 1
    }

    pub fn source_of(&self, place: usize) -> Option<usize> {
        (place > 0).then(|| self.origins[place].0 as usize)
    }

    pub fn route_to(&self, place: usize) -> Route {
        let places = core::iter::successors(Some(place), |&place| self.source_of(place));
        let mut route: Route =
            places.filter(|&own| own > 0).map(|own| self.origins[own].1 as usize).collect();
        route.reverse();
        route
    }

    pub fn route_past(&self, place: usize, action: usize) -> Route {
        let mut route = self.route_to(place);
        route.push(action);
        route
    }

    #[inline]
    fn tag(&self, digest: Digest) -> u32 {
        (digest.hash >> 32) as u32 & !((self.slots.len() - 1) as u32)
    }

    fn grow(&mut self) {
        // The old table goes first, so that the two never take memory at once.
        let length = 2 * core::mem::take(&mut self.slots).len();
        self.slots = vec![0; length];
        for (place, item) in self.items.iter().enumerate() {
            let digest = Digest::of(item);
            let mut slot = digest.hash as usize & (length - 1);
            while self.slots[slot] != 0 {
                slot = (slot + 1) & (length - 1);
            }
            self.slots[slot] = self.tag(digest) | (place + 1) as u32;
        }
    }
}

impl<T> Index<usize> for Store<T> {
    type Output = T;

    fn index(&self, place: usize) -> &T {
        &self.items[place]
    }
}

/// A quick hash, and how many bytes went into it. That of `std` would take most of a search's time.
#[derive(Clone, Copy)]
pub struct Digest {
    hash: u64,
    bytes: usize,
}

#[allow(clippy::cast_possible_truncation)]
impl Digest {
    #[inline]
    pub fn of(item: &impl Hash) -> Self {
        let mut digest = Self { hash: 0x243f_6a88_85a3_08d3, bytes: 0 };
        item.hash(&mut digest);
        digest.add(0, 0);
        digest
    }

    #[inline]
    fn add(&mut self, word: u64, bytes: usize) {
        let product = u128::from(self.hash ^ word) * 0x9e37_79b9_7f4a_7c15;
        self.hash = product as u64 ^ (product >> 64) as u64;
        self.bytes += bytes;
    }
}

impl Hasher for Digest {
    fn finish(&self) -> u64 {
        self.hash
    }

    #[inline]
    fn write(&mut self, bytes: &[u8]) {
        for chunk in bytes.chunks(8) {
            let mut word = [0; 8];
            word[..chunk.len()].copy_from_slice(chunk);
            self.add(u64::from_le_bytes(word), chunk.len());
        }
    }
}
