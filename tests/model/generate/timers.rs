//! The lengths of `after` and `every`, and the actions that change them.

use super::code::{BITS, Site};
use super::{Builder, Part};
use crate::chart::{Effect, Id, Length, Reading, Rule, Target, Trigger};

impl Builder<'_> {
    /// Chance alone seldom changes a length at a telling moment, so some states are set up for it.
    pub(super) fn add_changing_timer(&mut self, id: Id) {
        if !self.favours(Part::ChangingLengths, 75) {
            return;
        }
        let length = self.changing_length(id);
        let mut rules = Vec::new();
        if self.chance(40) {
            rules.extend(self.update_that_changes(id, &length));
        }
        if !self.chart.is_leaf(id) && self.chance(80) {
            rules.extend(self.move_inside(id));
        }
        rules.push(if self.rng.bool() {
            let timer = self.rule(id, Trigger::After(length));
            // Waiting for a guard costs the head start, which is what shows the change.
            Rule { guard: None, ..timer }
        } else {
            self.every_that_seldom_leaves(id, length)
        });
        self.chart.states[id].rules.splice(..0, rules);
    }

    fn update_that_changes(&mut self, id: Id, length: &Length) -> Option<Rule> {
        let change = match *length {
            Length::Changing { by: Reading::Datum(holder), .. } => Effect::Bump(holder),
            Length::Changing { by: Reading::Bit(bit), .. } => Effect::Flip(bit),
            Length::Changing { by: Reading::AllBits, .. } => Effect::Flip(self.rng.u8(..BITS)),
            _ => return None,
        };
        let mut update = self.rule(id, Trigger::Update);
        update.action.as_mut()?.effects.push(change);
        Some(update)
    }

    /// A rule that leaves its state active, and makes the tick skip the state's later transitions.
    fn move_inside(&mut self, id: Id) -> Option<Rule> {
        let trigger = Trigger::Every(Length::Fixed(self.rng.u8(6..12)));
        let target = Target::States(self.entries_below(id, Site::inside(id), 20));
        self.is_valid(id, false, &target).then(|| Rule::bare(trigger, target))
    }

    /// What an `every` owes shows only on later ticks of the same state.
    fn every_that_seldom_leaves(&mut self, id: Id, length: Length) -> Rule {
        let site = Site::inside(id);
        let target = match self.rng.u8(..4) {
            0 if self.chart.stack_owner(id).is_some() => Some(Target::Pop(Vec::new())),
            1 => self.valid_conduit(id),
            _ => None,
        };
        let guard = (target.is_none() && self.rng.bool()).then(|| self.guard(site));
        let action = Some(self.code("action", site));
        Rule {
            trigger: Trigger::Every(length),
            guard,
            attempt: None,
            kept_for: None,
            reenter: false,
            target,
            action,
        }
    }

    pub(super) fn length(&mut self, id: Id, least_fixed: u8) -> Length {
        if self.maybe(Part::ChangingLengths, 40) {
            self.changing_length(id)
        } else {
            // A ring of timers of no length would end most scripts at once.
            let is_long = self.is_clockwork && self.chance(90);
            Length::Fixed(self.rng.u8(if is_long { 1..9 } else { least_fixed..5 }))
        }
    }

    fn changing_length(&mut self, id: Id) -> Length {
        let site = Site::inside(id);
        let by = match (self.rng.u8(..10), self.pick(&self.data_in_sight(site))) {
            (0..3, Some(holder)) => Reading::Datum(holder),
            (3..5, _) => self.reading(site),
            _ => Reading::AllBits,
        };
        // Several short ones fit into the long one, so that a missing limit shows.
        let mut choices = vec![self.rng.u8(1..4), self.rng.u8(5..9), self.rng.u8(9..20)];
        if self.chance(50) {
            choices.push(0);
        }
        self.rng.shuffle(&mut choices);
        Length::Changing { by, choices }
    }
}
