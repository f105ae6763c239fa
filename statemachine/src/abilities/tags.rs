use alloc::vec::Vec;
use core::iter::successors;

use super::{Names, Tag};
use crate::time::Counting;

/// The tags that one character holds. Holding a tag answers a query for it and for its ancestors.
///
/// Holds are counted, and each belongs to whoever made it: the game, a timer or a running ability.
/// None of them can take away another's.
///
/// ```
/// # use statemachine::abilities::{Registry, Tags};
/// let mut registry: Registry = Registry::new();
/// let stunned = registry.tag("Movement.Blocked.Stunned")?;
/// let blocked = registry.tag("Movement.Blocked")?;
///
/// let mut tags = Tags::new();
/// tags.add_for(stunned, 2.0, registry.names());
/// tags.update(1.5);
/// assert!(tags.has(blocked));
/// assert_eq!(tags.time_left(blocked), Some(0.5));
/// # Ok::<(), statemachine::abilities::PathError>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Tags {
    /// The held tags and their ancestors, sorted. Its size does not depend on the registry's.
    tallies: Vec<Tally>,
    holds: Vec<Hold>,
    watches: Vec<Watch>,
    /// The holds that the granted abilities can make, for which there is always room.
    promised: usize,
}

#[derive(Clone, Copy, Debug)]
struct Tally {
    tag: Tag,
    parent: Option<Tag>,
    exact: u64,
    with_descendants: u64,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Hold {
    pub tag: Tag,
    pub holder: Holder,
    pub count: u64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Holder {
    Game,
    Timer { seconds: f32, elapsed: f64 },
    Ability(Tag),
}

/// Notes the arrival of a tag that cancels a running ability, however briefly it stays.
#[derive(Clone, Copy, Debug)]
struct Watch {
    ability: Tag,
    watched: Tag,
    arrived: Option<Tag>,
}

impl Tags {
    /// No tags.
    #[must_use]
    pub const fn new() -> Self {
        Self { tallies: Vec::new(), holds: Vec::new(), watches: Vec::new(), promised: 0 }
    }

    /// Whether `tag` or a descendant of it is held.
    #[inline]
    #[must_use]
    pub fn has(&self, tag: Tag) -> bool {
        self.search(tag).is_ok()
    }

    /// How many times `tag` and its descendants are held.
    #[must_use]
    pub fn count(&self, tag: Tag) -> u64 {
        self.tally(tag).map_or(0, |tally| tally.with_descendants)
    }

    /// Each tag that is itself held, and how many times, in the order of registration.
    pub fn iter(&self) -> impl Iterator<Item = (Tag, u64)> {
        self.tallies.iter().filter(|tally| tally.exact > 0).map(|tally| (tally.tag, tally.exact))
    }

    /// The seconds until the last timer on `tag` or a descendant runs out, if there is one.
    #[must_use]
    pub fn time_left(&self, tag: Tag) -> Option<f32> {
        let timers = self.holds.iter().filter_map(|hold| match hold.holder {
            Holder::Timer { seconds, elapsed } if self.is_within(hold.tag, tag) => {
                seconds.left_after(elapsed)
            }
            _ => None,
        });
        timers.reduce(f32::max)
    }

    /// Holds `tag` once more, until a matching [`remove`](Self::remove).
    pub fn add(&mut self, tag: Tag, names: &Names) {
        self.hold(Hold { tag, holder: Holder::Game, count: 1 }, names);
        self.reserve(0, names);
    }

    /// Undoes one [`add`](Self::add) of this very tag, and tells whether there was one.
    pub fn remove(&mut self, tag: Tag) -> bool {
        self.release(tag, Holder::Game)
    }

    /// Holds `tag` once more, until updates have added up to `seconds`. Each call has its own timer.
    ///
    /// # Panics
    ///
    /// If `seconds` is negative or not finite.
    #[track_caller]
    pub fn add_for(&mut self, tag: Tag, seconds: f32, names: &Names) {
        assert!(
            seconds.is_step(),
            "`{}` cannot be held for {seconds} seconds; a time must be finite and not negative",
            names.path(tag)
        );
        self.hold(Hold { tag, holder: Holder::Timer { seconds, elapsed: 0.0 }, count: 1 }, names);
        self.reserve(0, names);
    }

    /// Ends the timers on `tag` and its descendants now: a cleanse, or a reset of cooldowns.
    pub fn expire(&mut self, tag: Tag) {
        self.release_all(|tags, hold| {
            matches!(hold.holder, Holder::Timer { .. }) && tags.is_within(hold.tag, tag)
        });
    }

    /// Advances the timers by `dt` seconds. [`Actor::update`](super::Actor::update) calls this, so
    /// it is for things that have tags and no abilities.
    ///
    /// # Panics
    ///
    /// If `dt` is negative or not finite.
    #[inline]
    #[track_caller]
    pub fn update(&mut self, dt: f32) {
        assert!(dt.is_step(), "`dt` is {dt}; it must be finite and not negative");
        let mut is_any_due = false;
        for hold in &mut self.holds {
            if let Holder::Timer { elapsed, .. } = &mut hold.holder {
                *elapsed = dt.add_to(*elapsed);
                is_any_due |= hold.is_due();
            }
        }
        if is_any_due {
            self.release_all(|_, hold| hold.is_due());
        }
    }

    /// Makes room for `additional` more tags or timers, beside those of the granted abilities.
    pub fn reserve(&mut self, additional: usize, names: &Names) {
        let others = self.holds.iter().filter(|hold| !matches!(hold.holder, Holder::Ability(_)));
        let holds = (others.count() + self.promised).saturating_add(additional);
        self.holds.reserve(holds.saturating_sub(self.holds.len()));
        self.tallies.reserve(names.reach_of(holds).saturating_sub(self.tallies.len()));
    }

    /// Keeps room for abilities that make this many holds and watch this many tags.
    pub(super) fn promise(&mut self, holds: usize, watches: usize) {
        self.promised = holds;
        self.watches.reserve(watches.saturating_sub(self.watches.len()));
    }

    /// A held tag that answers a query for `tag`.
    #[inline]
    pub(super) fn answer_to(&self, tag: Tag) -> Option<Tag> {
        // Descendants are registered after their ancestors.
        let later = &self.tallies[self.search(tag).ok()?..];
        let held = later.iter().find(|tally| tally.exact > 0 && self.is_within(tally.tag, tag));
        held.map(|tally| tally.tag)
    }

    pub(super) fn hold(&mut self, hold: Hold, names: &Names) {
        for tag in names.lineage(hold.tag) {
            let place = self.search(tag).unwrap_or_else(|place| {
                let parent = names.parent(tag);
                self.tallies.insert(place, Tally { tag, parent, exact: 0, with_descendants: 0 });
                place
            });
            self.tallies[place].with_descendants += hold.count;
            if tag == hold.tag {
                self.tallies[place].exact += hold.count;
            }
            for watch in self.watches.iter_mut().filter(|watch| watch.watched == tag) {
                watch.arrived.get_or_insert(hold.tag);
            }
        }
        let same = match hold.holder {
            Holder::Timer { .. } => None,
            holder => self.position(hold.tag, holder),
        };
        match same {
            Some(place) => self.holds[place].count += hold.count,
            None => self.holds.push(hold),
        }
    }

    pub(super) fn release(&mut self, tag: Tag, holder: Holder) -> bool {
        let Some(place) = self.position(tag, holder) else { return false };
        self.holds[place].count -= 1;
        if self.holds[place].count == 0 {
            self.holds.remove(place);
        }
        self.subtract(tag, 1);
        true
    }

    pub(super) fn watch(&mut self, ability: Tag, watched: Tag) {
        self.watches.push(Watch { ability, watched, arrived: None });
    }

    #[inline]
    pub(super) fn has_arrivals(&self) -> bool {
        self.watches.iter().any(|watch| watch.arrived.is_some())
    }

    /// A tag that has arrived since `ability` began to watch for it.
    #[inline]
    pub(super) fn arrival_for(&self, ability: Tag) -> Option<Tag> {
        self.watches.iter().find_map(|watch| watch.arrived.filter(|_| watch.ability == ability))
    }

    /// Drops the holds and the watches of `ability`.
    pub(super) fn forget(&mut self, ability: Tag) {
        self.watches.retain(|watch| watch.ability != ability);
        self.release_all(|_, hold| hold.holder == Holder::Ability(ability));
    }

    #[cfg(feature = "serde")]
    pub(super) fn holds(&self) -> &[Hold] {
        &self.holds
    }

    #[cfg(feature = "serde")]
    pub(super) fn clear(&mut self) {
        self.tallies.clear();
        self.holds.clear();
        self.watches.clear();
    }

    fn release_all(&mut self, is_released: impl Fn(&Self, &Hold) -> bool) {
        let mut kept = 0;
        for place in 0..self.holds.len() {
            let hold = self.holds[place];
            if is_released(self, &hold) {
                self.subtract(hold.tag, hold.count);
            } else {
                self.holds[kept] = hold;
                kept += 1;
            }
        }
        self.holds.truncate(kept);
    }

    fn subtract(&mut self, held: Tag, count: u64) {
        let mut next = Some(held);
        while let Some(place) = next.and_then(|tag| self.search(tag).ok()) {
            let tally = &mut self.tallies[place];
            tally.with_descendants -= count;
            if tally.tag == held {
                tally.exact -= count;
            }
            next = tally.parent;
            if tally.with_descendants == 0 {
                self.tallies.remove(place);
            }
        }
    }

    fn is_within(&self, held: Tag, ancestor: Tag) -> bool {
        successors(Some(held), |&tag| self.tally(tag)?.parent).any(|tag| tag == ancestor)
    }

    fn position(&self, tag: Tag, holder: Holder) -> Option<usize> {
        self.holds.iter().position(|hold| hold.tag == tag && hold.holder == holder)
    }

    fn tally(&self, tag: Tag) -> Option<&Tally> {
        self.search(tag).ok().map(|place| &self.tallies[place])
    }

    #[inline]
    fn search(&self, tag: Tag) -> Result<usize, usize> {
        self.tallies.binary_search_by_key(&tag, |tally| tally.tag)
    }
}

impl Hold {
    #[inline]
    fn is_due(&self) -> bool {
        matches!(self.holder, Holder::Timer { seconds, elapsed } if seconds.is_reached_by(elapsed))
    }
}
