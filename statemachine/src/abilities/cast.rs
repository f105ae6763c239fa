use core::fmt;

use super::granted::RunState;
use super::rules::Rules;
use super::tags::{Hold, Holder};
use super::{Ending, Inventory, Names, Notice, Refusal, Run, Stats, Tag, Tags};

/// What a [`Body`](super::Body) works on: its own run, its character and the game's world.
pub struct Cast<'a, W: ?Sized = ()> {
    /// What the game lent to the [`Actor`](super::Actor).
    pub world: &'a mut W,
    /// The character's tags.
    pub tags: &'a mut Tags,
    /// The character's stats.
    pub stats: &'a mut dyn Stats,
    /// The character's items.
    pub inventory: &'a mut dyn Inventory,
    /// The registered tags.
    pub names: &'a Names,
    pub(super) rules: &'a Rules,
    pub(super) state: &'a mut RunState,
    pub(super) observer: Option<&'a mut dyn FnMut(Notice)>,
}

impl<W: ?Sized> Cast<'_, W> {
    /// The run that this body belongs to.
    #[must_use]
    pub fn run(&self) -> Run {
        self.state.run
    }

    /// The seconds since the start, with the present update's.
    #[must_use]
    pub fn elapsed(&self) -> f32 {
        self.state.clock.time()
    }

    /// Whether this run has paid.
    #[must_use]
    pub fn is_committed(&self) -> bool {
        self.state.is_committed
    }

    /// How the run ends, once that is settled. `exit` hooks tell a cancel from a finish by it.
    #[must_use]
    pub fn ending(&self) -> Option<Ending> {
        self.state.ending
    }

    /// Checks the cooldown and the costs again, then pays every cost and begins the cooldown.
    ///
    /// # Errors
    ///
    /// If one of those checks fails, the run has committed before, or it is being cancelled. Nothing
    /// is paid, and the refusal does not end the run.
    pub fn commit(&mut self) -> Result<(), Refusal> {
        let run = self.run();
        self.check_commit().inspect_err(|&why| self.notify(Notice::CommitRefused(run, why)))?;
        for &(stat, cost) in &self.rules.stat_costs {
            // The check forgives rounding, which must not leave a debt.
            let paid = cost.min(self.stats.amount(stat, self.names));
            self.stats.add(stat, -paid, self.names);
        }
        for &(item, cost) in &self.rules.item_costs {
            self.inventory.remove(item, cost, self.names);
        }
        if let Some((tag, seconds)) = self.rules.cooldown.filter(|&(_, seconds)| seconds > 0.0) {
            let holder = Holder::Timer { seconds, elapsed: 0.0 };
            self.tags.hold(Hold { tag, holder, count: 1 }, self.names);
        }
        self.state.is_committed = true;
        self.notify(Notice::Committed(run));
        Ok(())
    }

    /// Ends the run as cancelled, as soon as the body returns.
    pub fn cancel(&mut self) {
        self.state.ending.get_or_insert(Ending::Canceled { by: None });
    }

    /// Holds `tag` until [`release`](Self::release) or the end of the run. Like the run, and unlike
    /// a tag from [`Tags::add`], it is not saved.
    pub fn hold(&mut self, tag: Tag) {
        self.tags.hold(Hold { tag, holder: Holder::Ability(self.rules.tag), count: 1 }, self.names);
    }

    /// Lets go of a tag that this run holds, by [`hold`](Self::hold) or by `add`, and tells whether
    /// it held it.
    pub fn release(&mut self, tag: Tag) -> bool {
        self.tags.release(tag, Holder::Ability(self.rules.tag))
    }

    fn check_commit(&self) -> Result<(), Refusal> {
        if matches!(self.state.ending, Some(Ending::Canceled { .. })) {
            Err(Refusal::NotRunning)
        } else if self.state.is_committed {
            Err(Refusal::AlreadyCommitted)
        } else if let Some(canceler) = self.tags.arrival_for(self.rules.tag) {
            Err(Refusal::Blocked(canceler))
        } else {
            self.rules.check_price(self.names, self.tags, self.stats, self.inventory)
        }
    }

    pub(super) fn notify(&mut self, notice: Notice) {
        if let Some(observer) = &mut self.observer {
            observer(notice);
        }
    }
}

impl<W: ?Sized> fmt::Debug for Cast<'_, W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Cast").field("state", &self.state).finish_non_exhaustive()
    }
}
