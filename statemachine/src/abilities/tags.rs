use super::room::{Roomy, clone_by_field};
use super::tallies::Tallies;
use super::timers::{Timer, Timers};
use super::{Names, Tag};
use crate::time::Counting;

/// The room that is left for tags from elsewhere, such as an enemy's stun.
pub(super) const SPARE: usize = 8;

/// The tags that one character holds. Holding a tag answers a query for it and for its ancestors.
///
/// Holds are counted, and each belongs to whoever made it: the game, a timer, a running ability or
/// an effect. None of them can take away another's.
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
#[derive(Debug, Default)]
pub struct Tags {
    tallies: Tallies,
    holds: Roomy<Hold>,
    timers: Timers,
    watches: Roomy<Watch>,
    /// Whether any watch has seen its tag.
    has_arrivals: bool,
    promised: Promise,
    promised_to_effects: usize,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Hold {
    pub tag: Tag,
    pub holder: Holder,
    pub count: u64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Holder {
    Game,
    Ability(Tag),
    Effects,
}

/// Notes the arrival of a tag that cancels a running ability, however briefly it stays.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Watch {
    pub ability: Tag,
    pub watched: Tag,
    pub arrived: Option<Tag>,
}

/// What the granted abilities can add, for which there is always room.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Promise {
    pub holds: usize,
    pub timers: usize,
    pub watches: usize,
}

impl Tags {
    /// No tags.
    #[must_use]
    pub const fn new() -> Self {
        Self {
            tallies: Tallies::new(),
            holds: Roomy::new(),
            timers: Timers::new(),
            watches: Roomy::new(),
            has_arrivals: false,
            promised: Promise { holds: 0, timers: 0, watches: 0 },
            promised_to_effects: 0,
        }
    }

    /// Whether `tag` or a descendant of it is held.
    #[inline]
    #[must_use]
    pub fn has(&self, tag: Tag) -> bool {
        self.tallies.has(tag)
    }

    /// How many times `tag` and its descendants are held.
    #[must_use]
    pub fn count(&self, tag: Tag) -> u64 {
        self.tallies.count(tag)
    }

    /// Each tag that is itself held, and how many times, in the order of registration.
    pub fn iter(&self) -> impl Iterator<Item = (Tag, u64)> {
        self.tallies.iter()
    }

    /// The seconds until the last timer on `tag` or a descendant runs out, if there is one. An effect
    /// that holds the tag is no timer.
    #[must_use]
    pub fn time_left(&self, tag: Tag) -> Option<f32> {
        self.times_left(tag).reduce(f32::max)
    }

    /// Holds `tag` once more, until a matching [`remove`](Self::remove).
    pub fn add(&mut self, tag: Tag, names: &Names) {
        self.hold(tag, Holder::Game, 1, names);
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
        self.start_timer(Timer { tag, seconds, elapsed: 0.0 }, names);
        self.reserve(0, names);
    }

    /// Ends the timers on `tag` and its descendants now: a cleanse, or a reset of cooldowns.
    pub fn expire(&mut self, tag: Tag) {
        self.end_timers(|tallies, timer| tallies.is_within(timer.tag, tag));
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
        require_step(dt);
        self.advance(dt);
    }

    /// Makes room for `additional` more tags or timers, beside those of the granted abilities.
    pub fn reserve(&mut self, additional: usize, names: &Names) {
        let of_game = self.holds.iter().filter(|hold| hold.holder == Holder::Game).count();
        let holds = of_game + self.promised.holds + self.promised_to_effects;
        let timers = self.timers.iter().len() + self.promised.timers;
        self.holds.make_room_for(holds.saturating_add(additional));
        self.timers.make_room_for(timers.saturating_add(additional));
        self.tallies.make_room_for(names.reach_of((holds + timers).saturating_add(additional)));
    }

    pub(super) fn promise(&mut self, promised: Promise) {
        self.promised = promised;
        self.watches.make_room_for(promised.watches);
    }

    pub(super) fn promise_for_effects(&mut self, holds: usize, names: &Names) {
        self.promised_to_effects = holds;
        self.reserve(SPARE, names);
    }

    #[inline]
    pub(super) fn may_have_any(&self, filter: u64) -> bool {
        self.tallies.may_have_any(filter)
    }

    #[inline]
    pub(super) fn answer_to(&self, queries: &[Tag]) -> Option<Tag> {
        self.tallies.answer_to(queries)
    }

    #[inline]
    pub(super) fn hold(&mut self, tag: Tag, holder: Holder, count: u64, names: &Names) {
        self.arrive(tag, count, names);
        match self.position(tag, holder) {
            Some(place) => self.holds[place].count += count,
            None => self.holds.push(Hold { tag, holder, count }),
        }
    }

    pub(super) fn release(&mut self, tag: Tag, holder: Holder) -> bool {
        let Some(place) = self.position(tag, holder) else { return false };
        self.holds[place].count -= 1;
        if self.holds[place].count == 0 {
            self.holds.remove(place);
        }
        self.tallies.subtract(tag, 1);
        true
    }

    #[inline]
    pub(super) fn release_all(&mut self, holder: Holder) {
        self.holds.retain(|hold| {
            if hold.holder == holder {
                self.tallies.subtract(hold.tag, hold.count);
            }
            hold.holder != holder
        });
    }

    #[inline]
    pub(super) fn start_timer(&mut self, timer: Timer, names: &Names) {
        self.arrive(timer.tag, 1, names);
        self.timers.start(timer);
    }

    /// [`update`](Self::update), for a `dt` that has been checked.
    #[inline]
    pub(super) fn advance(&mut self, dt: f32) {
        if self.timers.advance(dt) {
            self.end_due_timers();
        }
    }

    pub(super) fn timers(&self) -> impl Iterator<Item = Timer> {
        self.timers.iter()
    }

    /// The seconds that each timer on `tag` or a descendant has left.
    #[inline]
    pub(super) fn times_left(&self, tag: Tag) -> impl Iterator<Item = f32> + Clone {
        let timers = self.timers.iter().filter(move |timer| self.tallies.is_within(timer.tag, tag));
        timers.filter_map(|timer| timer.seconds.left_after(timer.elapsed))
    }

    pub(super) fn end_timers(&mut self, is_over: impl Fn(&Tallies, &Timer) -> bool) {
        self.timers.end_where(|timer| {
            let is_over = is_over(&self.tallies, timer);
            if is_over {
                self.tallies.subtract(timer.tag, 1);
            }
            is_over
        });
    }

    #[inline]
    pub(super) fn watch(&mut self, watch: Watch) {
        self.has_arrivals |= watch.arrived.is_some();
        self.watches.push(watch);
    }

    #[inline]
    pub(super) fn has_arrivals(&self) -> bool {
        self.has_arrivals
    }

    /// A tag that has arrived since `ability` began to watch for it.
    #[inline]
    pub(super) fn arrival_for(&self, ability: Tag) -> Option<Tag> {
        if !self.has_arrivals {
            return None;
        }
        self.watches.iter().find_map(|watch| watch.arrived.filter(|_| watch.ability == ability))
    }

    /// The abilities that hold a tag or watch for one.
    pub(super) fn abilities_with_claims(&self) -> impl Iterator<Item = Tag> {
        let holders = self.holds.iter().filter_map(|hold| match hold.holder {
            Holder::Ability(ability) => Some(ability),
            _ => None,
        });
        holders.chain(self.watches.iter().map(|watch| watch.ability))
    }

    /// Drops the holds and the watches of `ability`.
    #[inline]
    pub(super) fn forget(&mut self, ability: Tag) {
        self.watches.retain(|watch| watch.ability != ability);
        self.has_arrivals = self.watches.iter().any(|watch| watch.arrived.is_some());
        self.release_all(Holder::Ability(ability));
    }

    #[cfg(feature = "serde")]
    pub(super) fn holds(&self) -> &[Hold] {
        &self.holds
    }

    #[cfg(feature = "serde")]
    pub(super) fn watches(&self) -> &[Watch] {
        &self.watches
    }

    /// Holds what `other` does, and keeps its own room.
    #[cfg(feature = "serde")]
    pub(super) fn take_over(&mut self, other: &Self) {
        let promises = (self.promised, self.promised_to_effects);
        self.clone_from(other);
        (self.promised, self.promised_to_effects) = promises;
    }

    #[inline]
    fn arrive(&mut self, tag: Tag, count: u64, names: &Names) {
        self.tallies.add(tag, count, names);
        for watch in self.watches.iter_mut() {
            if self.tallies.has(watch.watched) && self.tallies.is_within(tag, watch.watched) {
                watch.arrived.get_or_insert(tag);
                self.has_arrivals = true;
            }
        }
    }

    #[cold]
    fn end_due_timers(&mut self) {
        self.end_timers(|_, timer| timer.is_due());
    }

    fn position(&self, tag: Tag, holder: Holder) -> Option<usize> {
        self.holds.iter().position(|hold| hold.tag == tag && hold.holder == holder)
    }
}

impl Clone for Tags {
    clone_by_field!(tallies, holds, timers, watches, has_arrivals, promised, promised_to_effects);
}

impl PartialEq for Tags {
    fn eq(&self, other: &Self) -> bool {
        have_the_same(&self.holds.iter(), &other.holds.iter())
            && have_the_same(&self.timers.iter(), &other.timers.iter())
            && have_the_same(&self.watches.iter(), &other.watches.iter())
    }
}

/// Whether one list is the other in some order.
fn have_the_same<L: ExactSizeIterator<Item: PartialEq> + Clone>(one: &L, other: &L) -> bool {
    let count = |list: &L, item: &L::Item| list.clone().filter(|own| own == item).count();
    one.len() == other.len()
        && (one.clone().eq(other.clone())
            || one.clone().all(|it| count(one, &it) == count(other, &it)))
}

#[inline]
#[track_caller]
pub(super) fn require_step(dt: f32) {
    #[cold]
    #[track_caller]
    fn look_closer(dt: f32) {
        assert!(dt.is_step(), "`dt` is {dt}; it must be finite and not negative");
    }

    // One comparison passes every step but `-0.0`.
    if dt.to_bits() > f32::MAX.to_bits() {
        look_closer(dt);
    }
}
