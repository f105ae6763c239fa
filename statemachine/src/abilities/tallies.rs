//! How often each tag is held, whoever holds it.

use super::lookup::find_sorted;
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

/// The filter that these tags would have.
pub(super) fn filter_of(tags: impl Iterator<Item = Tag>) -> u64 {
    tags.fold(0, |filter, tag| filter | bit(tag))
}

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

    /// If not, none of the tags that `filter` was made of is held.
    #[inline]
    pub fn may_have_any(&self, filter: u64) -> bool {
        self.filter & filter != 0
    }

    /// A held tag that answers the first of `queries` that any does.
    pub fn answer_to(&self, queries: &[Tag]) -> Option<Tag> {
        let place = queries.iter().find_map(|&tag| self.find(tag))?;
        match &self.sorted[place..] {
            [own, ..] if own.exact > 0 => Some(own.tag),
            [own, next, ..] if next.exact > 0 && next.parent == Some(own.tag) => Some(next.tag),
            tallies => self.first_held_below(tallies),
        }
    }

    /// Descendants are registered after their ancestors, so those of the first tally are among the rest.
    #[inline(never)]
    fn first_held_below(&self, tallies: &[Tally]) -> Option<Tag> {
        let (own, later) = tallies.split_first()?;
        later.iter().find(|it| it.exact > 0 && self.is_below(it.tag, own.tag)).map(|it| it.tag)
    }

    #[inline]
    pub fn is_within(&self, held: Tag, ancestor: Tag) -> bool {
        held == ancestor || (held > ancestor && self.is_below(held, ancestor))
    }

    pub fn add(&mut self, held: Tag, count: u64, names: &Names) {
        let (mut next, mut exact, mut place) = (Some(held), count, self.sorted.len());
        while let Some(tag) = next {
            // A parent tends to stand just before its child.
            while place > 0 && self.sorted[place - 1].tag >= tag {
                place -= 1;
            }
            if let Some(tally) = self.sorted.get_mut(place).filter(|tally| tally.tag == tag) {
                tally.exact += exact;
                tally.with_descendants += count;
                next = tally.parent;
            } else {
                next = names.parent(tag);
                let tally = Tally { tag, parent: next, exact, with_descendants: count };
                self.sorted.insert(place, tally);
                self.filter |= bit(tag);
            }
            exact = 0;
        }
    }

    pub fn subtract(&mut self, held: Tag, count: u64) {
        let (mut next, mut exact, mut filter) = (Some(held), count, 0);
        // Going backwards meets each parent after its child.
        for place in (0..self.sorted.len()).rev() {
            let tally = &mut self.sorted[place];
            if Some(tally.tag) == next {
                tally.exact -= exact;
                tally.with_descendants -= count;
                (next, exact) = (tally.parent, 0);
                if tally.with_descendants == 0 {
                    self.sorted.remove(place);
                    continue;
                }
            }
            filter |= bit(tally.tag);
        }
        self.filter = filter;
    }

    pub fn make_room_for(&mut self, tags: usize) {
        self.sorted.make_room_for(tags);
    }

    #[inline(never)]
    fn is_below(&self, held: Tag, ancestor: Tag) -> bool {
        let parent = self.find(held).and_then(|place| self.sorted[place].parent);
        parent.is_some_and(|parent| self.is_within(parent, ancestor))
    }

    #[inline]
    fn find(&self, tag: Tag) -> Option<usize> {
        if self.may_have_any(bit(tag)) {
            find_sorted(&self.sorted, tag, |tally| tally.tag)
        } else {
            None
        }
    }
}

impl Clone for Tallies {
    clone_by_field!(sorted, filter);
}
