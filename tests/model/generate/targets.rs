//! Targets and conduits: drawn at random, and drawn again until the language allows them.

use super::code::Site;
use super::{Builder, Part};
use crate::chart::{Amount, Branch, Conduit, Data, Entry, Field, Id, Kind, ROOT, Target};

const LONGEST_CHAIN: u8 = 3;

impl Builder<'_> {
    pub(super) fn add_initial(&mut self, id: Id) {
        if self.chart.is_leaf(id) || self.chart.is_parallel(id) {
            return;
        }
        let site = Site::CONTEXT_ONLY;
        self.chart.states[id].initial = loop {
            if self.goes_by_history(id, 20) {
                let fallback = self.entries_below(id, site, 20);
                break vec![Entry::History { of: id, deep: self.rng.bool(), fallback }];
            }
            let entries = self.entries_below(id, site, 20);
            if self.chart.states[entries[0].state()].kind != Kind::Final || self.chance(15) {
                break entries;
            }
        };
    }

    /// A target for a rule of `source`, and whether the rule says `reenter`.
    pub(super) fn valid_target(&mut self, source: Id, site: Site) -> (bool, Target) {
        loop {
            let conduits = self.chart.conduits.len();
            let reenter = self.chance(15);
            let target = self.target(source, site, 0);
            if self.is_valid(source, reenter, &target) {
                return (reenter, target);
            }
            self.chart.conduits.truncate(conduits);
        }
    }

    /// A new conduit for a rule of `source`, if the first one drawn is allowed.
    pub(super) fn valid_conduit(&mut self, source: Id) -> Option<Target> {
        let conduits = self.chart.conduits.len();
        let target = Target::Conduit(self.conduit(source, 0));
        if self.is_valid(source, false, &target) {
            return Some(target);
        }
        self.chart.conduits.truncate(conduits);
        None
    }

    fn target(&mut self, source: Id, site: Site, chain: u8) -> Target {
        let (stack, ring) = (self.chart.stack_owner(source), self.chart.ring_owner(source));
        let rolls = match self.chance(40).then_some(self.favourite) {
            Some(Part::Stacks | Part::Mounts | Part::ChangingLengths) => 0..28,
            Some(Part::Rings) => 28..47,
            _ => 0..100,
        };
        match (self.rng.u8(rolls), stack, ring) {
            (0..14, Some(owner), _) => Target::Push(self.entries_below(owner, site, 40)),
            (14..28, Some(owner), _) => Target::Pop(self.fallback(owner, site)),
            (28..38, _, Some(owner)) => Target::Last(self.fallback(owner, site)),
            (38..47, _, Some(owner)) => {
                // Only from two back does it differ from `last`, and few rings get much fuller.
                let back = match self.rng.u8(..5) {
                    _ if self.chance(25) => Amount::LowBits,
                    4 => Amount::Fixed(2),
                    back => Amount::Fixed(back),
                };
                Target::Revert(back, self.fallback(owner, site))
            }
            (47..67, ..) if self.uses(Part::Conduits) && chain < LONGEST_CHAIN => {
                Target::Conduit(self.conduit(source, chain))
            }
            _ => {
                let scope = self.scope_around(source);
                Target::States(self.entries_inside(scope, site, 45))
            }
        }
    }

    /// A state with children that is `source` or encloses it; mostly a near one.
    fn scope_around(&mut self, source: Id) -> Id {
        let stays_near = self.favours(Part::Finals, 70) || self.favours(Part::Regions, 60);
        let mut scope = source;
        while let Some(parent) = self.chart.states[scope].parent {
            let percent = if scope == source { 45 } else { 65 };
            if !self.chart.is_leaf(scope) && (stays_near || self.chance(percent)) {
                break;
            }
            scope = parent;
        }
        scope
    }

    /// A conduit joins the list only when it is complete, so none can lead back to itself.
    fn conduit(&mut self, source: Id, chain: u8) -> usize {
        if !self.chart.conduits.is_empty() && self.chance(45) {
            return self.rng.usize(..self.chart.conduits.len());
        }
        let site = Site::CONDUIT;
        let condition = self.chance(30).then(|| self.guard(site));
        let count = self.rng.u8(1..=3);
        let branches = (1..=count)
            .map(|place| Branch {
                guard: (place < count || self.chance(50)).then(|| self.guard(site)),
                target: self.target(source, site, chain + 1),
                action: self.chance(50).then(|| self.code("branch", site)),
            })
            .collect();
        let written_in = if self.chance(50) { ROOT } else { self.scope_around(source) };
        self.chart.conduits.push(Conduit { written_in, has_parameter: false, condition, branches });
        self.chart.conduits.len() - 1
    }

    fn fallback(&mut self, owner: Id, site: Site) -> Vec<Entry> {
        if self.chance(45) { self.entries_below(owner, site, 30) } else { Vec::new() }
    }

    /// The history of `scope`, or states below it.
    fn entries_inside(&mut self, scope: Id, site: Site, percent_deeper: u8) -> Vec<Entry> {
        if self.goes_by_history(scope, 25) {
            let (deep, fallback) = (self.rng.bool(), self.fallback(scope, site));
            return vec![Entry::History { of: scope, deep, fallback }];
        }
        self.entries_below(scope, site, percent_deeper)
    }

    pub(super) fn entries_below(
        &mut self,
        scope: Id,
        site: Site,
        percent_deeper: u8,
    ) -> Vec<Entry> {
        let mut children = self.chart.states[scope].children.clone();
        self.rng.shuffle(&mut children);
        let aims_at_final = if scope == ROOT {
            self.nesting > 0 && self.chance(20)
        } else {
            self.favours(Part::Finals, 45)
        };
        if aims_at_final {
            children.sort_by_key(|&id| self.chart.states[id].kind != Kind::Final);
        }
        let most = if self.chart.is_parallel(scope) { children.len() } else { 1 };
        children.truncate(self.rng.usize(1..=most));
        let mut entries = Vec::new();
        for id in children {
            let has_field = match self.chart.states[id].data {
                Some(Data::Required) => true,
                Some(Data::Default(_)) => self.chance(35),
                None => false,
            };
            let goes_deeper = !self.chart.is_leaf(id) && self.chance(percent_deeper);
            if has_field || !goes_deeper {
                let field = has_field.then(|| Field::Fresh(self.code("field", site)));
                entries.push(Entry::State { id, field });
            }
            if goes_deeper {
                entries.extend(self.entries_inside(id, site, 65));
            }
        }
        entries
    }

    /// Thrice as likely for a state with a stack, since it is seldom left while that holds anything.
    fn goes_by_history(&mut self, of: Id, percent: u8) -> bool {
        let has_stack = self.chart.states[of].stack.is_some();
        self.may_have_history(of) && self.chance(if has_stack { 3 * percent } else { percent })
    }

    fn may_have_history(&self, of: Id) -> bool {
        let mut inside = self.chart.ids().filter(|&id| id != of && self.chart.contains(of, id));
        of != ROOT && self.uses(Part::History) && !inside.any(|id| self.requires_field(id))
    }

    fn requires_field(&self, id: Id) -> bool {
        matches!(self.chart.states[id].data, Some(Data::Required))
    }

    pub(super) fn is_valid(&self, source: Id, reenter: bool, target: &Target) -> bool {
        let chart = &self.chart;
        let suits = |owner: Option<Id>, entries: &[Entry]| {
            owner.is_some_and(|owner| {
                let is_inside = |id| id != owner && chart.contains(owner, id);
                !(reenter && owner == source)
                    && entries.iter().all(|entry| is_inside(entry.state()))
                    && self.gives_required_fields(owner, entries)
            })
        };
        match target {
            _ if reenter && source == ROOT => false,
            Target::States(entries) => {
                let domain = chart.domain(source, reenter, entries);
                (reenter || !self.hides_reentry(source, domain, entries))
                    && self.gives_required_fields(domain, entries)
            }
            Target::Conduit(index) => {
                let branches = &chart.conduits[*index].branches;
                branches.iter().all(|branch| self.is_valid(source, reenter, &branch.target))
            }
            Target::Push(entries) | Target::Pop(entries) => {
                suits(chart.stack_owner(source), entries)
            }
            Target::Last(entries) | Target::Revert(_, entries) => {
                suits(chart.ring_owner(source), entries)
            }
        }
    }

    fn hides_reentry(&self, source: Id, domain: Id, entries: &[Entry]) -> bool {
        let mut exited_around = self.chart.lineage(source).take_while(|&id| id != domain).skip(1);
        exited_around.any(|id| {
            self.chart.is_parallel(id) && entries.iter().any(|entry| self.chart.holds(id, entry))
        })
    }

    fn gives_required_fields(&self, domain: Id, entries: &[Entry]) -> bool {
        let gives_field = |to| {
            entries.iter().any(|it| matches!(it, Entry::State { id, field: Some(_) } if *id == to))
        };
        let path = |entry: &Entry| self.chart.lineage(entry.state()).take_while(|&id| id != domain);
        entries.iter().flat_map(path).all(|id| !self.requires_field(id) || gives_field(id))
    }
}
