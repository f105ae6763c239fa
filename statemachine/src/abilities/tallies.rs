//! How often each tag is held, whoever holds it.

use super::room::{Roomy, clone_by_field};
use super::{Names, Tag};

/// The held tags and their ancestors, sorted. Its size does not depend on the registry's.
#[derive(Debug, Default)]
pub(super) struct Tallies {
    sorted: Roomy<Tally>,
    /// Has the [`bit`] of each, so that most tags that are not held need no search.
    filter: u64,
}

#[derive(Clone, Copy, Debug)]
struct Tally {
    tag: Tag,
    parent: Option<Tag>,
    exact: u64,
    with_descendants: u64,
}

/// Up to this length, reading the list from its start is faster than halving it.
const SHORT: usize = 16;

#[inline]
fn bit(tag: Tag) -> u64 {
    1 << (tag.index() % 64)
}

impl Tallies {
    pub const fn new() -> Self {
        Self { sorted: Roomy::new(), filter: 0 }
    }

    #[inline]
    pub fn has(&self, tag: Tag) -> bool {
        self.find(tag).is_some()
    }

    pub fn count(&self, tag: Tag) -> u64 {
        self.find(tag).map_or(0, |place| self.sorted[place].with_descendants)
    }

    pub fn iter(&self) -> impl Iterator<Item = (Tag, u64)> {
        self.sorted.iter().filter(|tally| tally.exact > 0).map(|tally| (tally.tag, tally.exact))
    }

    /// A held tag that answers a query for `tag`.
    #[inline]
    pub fn answer_to(&self, tag: Tag) -> Option<Tag> {
        // Descendants are registered after their ancestors.
        let later = &self.sorted[self.find(tag)?..];
        let answers = |tally: &&Tally| {
            tally.exact > 0 && (tally.parent == Some(tag) || self.is_within(tally.tag, tag))
        };
        later.iter().find(answers).map(|tally| tally.tag)
    }

    #[inline]
    pub fn is_within(&self, held: Tag, ancestor: Tag) -> bool {
        held == ancestor || (held > ancestor && self.is_below(held, ancestor))
    }

    pub fn add(&mut self, held: Tag, count: u64, names: &Names) {
        let mut next = Some(held);
        let mut exact = count;
        while let Some(tag) = next {
            let place = self.place_for(tag);
            match self.sorted.get_mut(place).filter(|tally| tally.tag == tag) {
                Some(tally) => {
                    tally.exact += exact;
                    tally.with_descendants += count;
                    next = tally.parent;
                }
                None => {
                    next = names.parent(tag);
                    let tally = Tally { tag, parent: next, exact, with_descendants: count };
                    self.sorted.insert(place, tally);
                    self.filter |= bit(tag);
                }
            }
            exact = 0;
        }
    }

    pub fn subtract(&mut self, held: Tag, count: u64) {
        let mut next = Some(held);
        let mut exact = count;
        while let Some(tag) = next {
            let place = self.place_for(tag);
            let tally = &mut self.sorted[place];
            tally.exact -= exact;
            tally.with_descendants -= count;
            (next, exact) = (tally.parent, 0);
            if tally.with_descendants == 0 {
                self.sorted.remove(place);
            }
        }
        self.filter = self.sorted.iter().fold(0, |filter, tally| filter | bit(tally.tag));
    }

    pub fn make_room_for(&mut self, tags: usize) {
        self.sorted.make_room_for(tags);
    }

    fn is_below(&self, held: Tag, ancestor: Tag) -> bool {
        let parent = self.find(held).and_then(|place| self.sorted[place].parent);
        parent.is_some_and(|parent| self.is_within(parent, ancestor))
    }

    #[inline]
    fn find(&self, tag: Tag) -> Option<usize> {
        if self.filter & bit(tag) == 0 {
            None
        } else if self.sorted.len() <= SHORT {
            self.sorted.iter().position(|tally| tally.tag == tag)
        } else {
            self.halve(tag).ok()
        }
    }

    #[inline]
    fn place_for(&self, tag: Tag) -> usize {
        if self.sorted.len() <= SHORT {
            self.sorted.iter().take_while(|tally| tally.tag < tag).count()
        } else {
            self.halve(tag).unwrap_or_else(|place| place)
        }
    }

    #[inline(never)]
    fn halve(&self, tag: Tag) -> Result<usize, usize> {
        self.sorted.binary_search_by_key(&tag, |tally| tally.tag)
    }
}

impl Clone for Tallies {
    clone_by_field!(sorted, filter);
}
