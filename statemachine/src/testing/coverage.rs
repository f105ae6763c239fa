//! The observer that counts which rules have fired.

use alloc::string::ToString;
use alloc::vec;
use alloc::vec::Vec;
use core::any::TypeId;
use core::fmt::{self, Debug, Display, Formatter};

use super::story::RuleText;
use super::tally::{self, RuleTally, Tally};
use crate::__private::details::{Extra, Value};
use crate::__private::viewing::{Viewed, Viewer};
use crate::__private::{Chart, description};
use crate::diagram::{AnyState, Description, Effect, Node, Rule, RuleId};
use crate::signals::{Detail, DetailKind, Observer, Signal};
use crate::{State, StateKey};

/// An [observer](crate::signals) that counts what the calls to a machine have done, and lists what they have not.
///
/// It displays as a summary, followed by each gap with its file and line. A mounted machine is counted from the first
/// time that it runs. Queries are left out, as nothing observes them.
#[derive(Clone)]
pub struct Coverage {
    /// The first is that of the machine itself.
    tallies: Vec<Tally>,
}

type Written = (Node<AnyState>, Rule<AnyState>);

impl Coverage {
    /// For any number of machines that have this description, such as `Hero::DESCRIPTION`.
    #[must_use]
    pub fn new<S: State>(description: Description<S>) -> Self {
        Self { tallies: vec![Tally::new(description.erased())] }
    }

    /// Adds the counts of another, such as that of another test.
    pub fn merge(&mut self, other: &Self) {
        for tally in &other.tallies {
            let place = self.place_of(tally.description.chart);
            self.tallies[place].merge(tally);
        }
    }

    /// How often this rule of the machine itself has fired, or has deferred an event.
    #[must_use]
    pub fn times_fired(&self, rule: RuleId) -> u64 {
        self.tallies[0].rules.get(rule.index()).map_or(0, |own| own.fired)
    }

    /// How often its guard, or the condition of its `when`, was false.
    #[must_use]
    pub fn times_refused(&self, rule: RuleId) -> u64 {
        self.tallies[0].rules.get(rule.index()).map_or(0, |own| own.refused)
    }

    /// The states that were never active.
    pub fn unentered(&self) -> impl Iterator<Item = Node<AnyState>> {
        self.tallies.iter().flat_map(Tally::unentered)
    }

    /// The rules, and the branches of conduits, that have never fired.
    pub fn unfired(&self) -> impl Iterator<Item = Rule<AnyState>> {
        self.select(is_unfired).map(|(_, rule)| rule)
    }

    /// Those whose guard was never false.
    pub fn unrefused(&self) -> impl Iterator<Item = Rule<AnyState>> {
        self.select(is_unrefused).map(|(_, rule)| rule)
    }

    /// Whether every state was active, every rule has fired, and every guard was also false.
    #[must_use]
    pub fn is_complete(&self) -> bool {
        self.unentered().next().is_none() && self.unfired().chain(self.unrefused()).next().is_none()
    }

    fn select(&self, test: fn(Rule<AnyState>, RuleTally) -> bool) -> impl Iterator<Item = Written> {
        self.tallies.iter().flat_map(move |tally| {
            let written = tally::written(tally.description);
            let mut chosen: Vec<Written> =
                written.filter(|&(_, rule)| test(rule, tally.rules[rule.id().index()])).collect();
            chosen.sort_by_key(|(_, rule)| rule.line());
            chosen
        })
    }

    #[inline]
    fn place_of(&mut self, chart: &'static Chart) -> usize {
        let identity = (chart.states)();
        self.tallies.iter().position(|tally| tally.identity == identity).unwrap_or_else(|| {
            self.tallies.push(Tally::new(description(chart)));
            self.tallies.len() - 1
        })
    }

    /// How many rules have fired at all.
    #[inline]
    pub(super) fn distinct(&self) -> usize {
        self.tallies.iter().map(|tally| tally.distinct).sum()
    }

    /// `number` is the state's place in written order.
    #[inline]
    pub(super) fn note_state(&mut self, identity: TypeId, number: u64) {
        let tally = self.tallies.iter_mut().find(|tally| tally.identity == identity);
        if let (Some(tally), Ok(number)) = (tally, usize::try_from(number)) {
            tally.was_active[number + 1] = true;
        }
    }

    pub(super) fn note_active(&mut self, chart: &'static Chart, machine: &dyn Viewed) {
        let place = self.place_of(chart);
        machine.view(&mut Leaves { coverage: self, place });
    }

    /// All of [`Observer::detail`] but the look at the active states, which a search needs only once.
    #[inline]
    pub(super) fn note_detail(&mut self, detail: &Detail<'_>) {
        match detail.kind() {
            DetailKind::Rule(rule, verdict) => {
                let place = self.place_of(detail.chart);
                self.tallies[place].judge(rule.index(), verdict);
            }
            DetailKind::Began if detail.within.is_some() => _ = self.place_of(detail.chart),
            _ => {}
        }
    }

    /// A line for the states that were never active, and one for each rule that has never fired.
    pub(super) fn write_unreached(&self, out: &mut Formatter) -> fmt::Result {
        for tally in &self.tallies {
            let names: Vec<_> = tally.unentered().map(Node::name).collect();
            if !names.is_empty() {
                let machine = tally.description.root().name();
                write!(out, "\n  never active in {machine}: {}", names.join(", "))?;
            }
        }
        self.write_rules(out, "never fired", is_unfired)
    }

    fn write_rules(
        &self,
        out: &mut Formatter,
        gap: &str,
        test: fn(Rule<AnyState>, RuleTally) -> bool,
    ) -> fmt::Result {
        self.select(test).try_for_each(|(node, rule)| {
            write!(out, "\n  {}:{}: {gap}: {}", rule.file(), rule.line(), RuleText(node, rule))
        })
    }
}

fn can_fire(rule: Rule<AnyState>, _: RuleTally) -> bool {
    rule.effect() != Effect::Check
}

fn is_guarded(rule: Rule<AnyState>, _: RuleTally) -> bool {
    rule.guard().is_some() || rule.trigger().starts_with("when ")
}

fn is_unfired(rule: Rule<AnyState>, tally: RuleTally) -> bool {
    can_fire(rule, tally) && tally.fired == 0
}

fn is_unrefused(rule: Rule<AnyState>, tally: RuleTally) -> bool {
    is_guarded(rule, tally) && tally.refused == 0
}

impl<S: StateKey> Observer<S> for Coverage {
    #[inline]
    fn signal(&mut self, signal: Signal<S>) {
        match signal {
            Signal::Entering(state) | Signal::Exiting(state) => {
                self.note_state(TypeId::of::<S>(), state.__to_bits());
            }
            Signal::Mounted(_, inner) => {
                if let Signal::Entering(number) | Signal::Exiting(number) = inner.signal {
                    self.note_state(inner.states, number);
                }
            }
            _ => {}
        }
    }

    fn detail(&mut self, detail: &Detail<'_>) {
        self.note_detail(detail);
        if let Extra::Machine(machine) = detail.extra {
            self.note_active(detail.chart, machine);
        }
    }
}

struct Leaves<'a> {
    coverage: &'a mut Coverage,
    place: usize,
}

impl Viewer for Leaves<'_> {
    fn leaf(&mut self, node: usize) {
        self.coverage.tallies[self.place].was_active[node] = true;
    }

    fn clock(&mut self, _: usize, _: f64) {}

    fn data(&mut self, _: usize, _: Value<'_>) {}

    fn kept(&mut self, _: &'static str, _: Value<'_>, _: Option<f64>) {}

    fn mounted(&mut self, _: usize, chart: &'static Chart, machine: &dyn Viewed) {
        self.coverage.note_active(chart, machine);
    }
}

impl Display for Coverage {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let names = self.tallies.iter().map(|tally| tally.description.root().name().to_string());
        let states = self.tallies.iter().flat_map(|tally| tally::states(tally.description)).count();
        let (rules, guards) = (self.select(can_fire).count(), self.select(is_guarded).count());
        write!(
            out,
            "{}: {} of {states} states were active, {} of {rules} rules fired, and {} of {guards} guards were false.",
            names.collect::<Vec<_>>().join(", "),
            states - self.unentered().count(),
            rules - self.unfired().count(),
            guards - self.unrefused().count(),
        )?;
        self.write_unreached(out)?;
        self.write_rules(out, "never false", is_unrefused)
    }
}

impl Debug for Coverage {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        Display::fmt(self, out)
    }
}
