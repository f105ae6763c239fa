//! What abilities are paid from.

use alloc::vec::Vec;

use super::{Names, Tag};

/// A character's stats, such as mana. [`Amounts<f32>`] is the default, and `()` has none.
///
/// ```
/// # use statemachine::abilities::{Names, Stats, Tag};
/// struct Mana(f32);
///
/// impl Stats for Mana {
///     fn amount(&self, stat: Tag, names: &Names) -> f32 {
///         if names.find("Mana") == Some(stat) { self.0 } else { 0.0 }
///     }
///     fn add(&mut self, stat: Tag, change: f32, names: &Names) {
///         if names.find("Mana") == Some(stat) {
///             self.0 += change;
///         }
///     }
/// }
/// ```
pub trait Stats {
    /// How much of `stat` there is to spend. NaN counts as nothing.
    fn amount(&self, stat: Tag, names: &Names) -> f32;

    /// Changes `stat`. A commit passes the negated cost, once it has found that every cost is met.
    fn add(&mut self, stat: Tag, change: f32, names: &Names);
}

/// A character's items, counted by type. [`Amounts<u32>`] is the default, and `()` has none.
pub trait Inventory {
    /// How many of `item` there are to spend.
    fn count(&self, item: Tag, names: &Names) -> u32;

    /// Takes items out. A commit calls this once it has found that every cost is met.
    fn remove(&mut self, item: Tag, count: u32, names: &Names);

    /// Puts items in. Only bodies call this.
    fn add(&mut self, item: Tag, count: u32, names: &Names);
}

/// A number for each tag, zero unless it was set: the default [`Stats`] and [`Inventory`].
///
/// The hierarchy plays no part here: an `Item.Grenade.Smoke` does not pay for an `Item.Grenade`.
#[derive(Clone, Debug, Default)]
pub struct Amounts<N> {
    sorted: Vec<(Tag, N)>,
}

impl<N: Copy + Default> Amounts<N> {
    /// Zero of everything.
    #[must_use]
    pub const fn new() -> Self {
        Self { sorted: Vec::new() }
    }

    /// How much of `kind` there is.
    #[must_use]
    pub fn get(&self, kind: Tag) -> N {
        self.search(kind).map_or_else(|_| N::default(), |place| self.sorted[place].1)
    }

    /// Sets how much of `kind` there is. Only the first time for a kind may allocate.
    pub fn set(&mut self, kind: Tag, amount: N) {
        match self.search(kind) {
            Ok(place) => self.sorted[place].1 = amount,
            Err(place) => self.sorted.insert(place, (kind, amount)),
        }
    }

    /// The kinds that have been set, and their amounts.
    pub fn iter(&self) -> impl Iterator<Item = (Tag, N)> {
        self.sorted.iter().copied()
    }

    fn search(&self, kind: Tag) -> Result<usize, usize> {
        self.sorted.binary_search_by_key(&kind, |&(kind, _)| kind)
    }
}

impl Stats for Amounts<f32> {
    fn amount(&self, stat: Tag, _: &Names) -> f32 {
        self.get(stat)
    }

    fn add(&mut self, stat: Tag, change: f32, _: &Names) {
        self.set(stat, self.get(stat) + change);
    }
}

impl Inventory for Amounts<u32> {
    fn count(&self, item: Tag, _: &Names) -> u32 {
        self.get(item)
    }

    fn remove(&mut self, item: Tag, count: u32, _: &Names) {
        self.set(item, self.get(item).saturating_sub(count));
    }

    fn add(&mut self, item: Tag, count: u32, _: &Names) {
        self.set(item, self.get(item).saturating_add(count));
    }
}

impl Stats for () {
    fn amount(&self, _: Tag, _: &Names) -> f32 {
        0.0
    }

    fn add(&mut self, _: Tag, _: f32, _: &Names) {}
}

impl Inventory for () {
    fn count(&self, _: Tag, _: &Names) -> u32 {
        0
    }

    fn remove(&mut self, _: Tag, _: u32, _: &Names) {}

    fn add(&mut self, _: Tag, _: u32, _: &Names) {}
}
