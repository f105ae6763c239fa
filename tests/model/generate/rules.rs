//! A state's rules.

use super::code::{BITS, Site};
use super::{Builder, Part, scripts};
use crate::chart::{
    Effect, Entry, Events, Field, Guard, Id, Kind, Pattern, ROOT, Reading, Rule, Target, Trigger,
};
use crate::rig::call::Name;

impl Builder<'_> {
    pub(super) fn add_rules(&mut self, id: Id) {
        if self.chart.states[id].kind == Kind::Final {
            return;
        }
        let mut count = self.rng.u8(if self.chart.is_leaf(id) { 1..6 } else { 0..5 });
        // With fewer rules, a state lasts long enough for its timers to change.
        if self.favourite == Part::ChangingLengths {
            count /= 2;
        }
        let mut triggers: Vec<_> = (0..count).map(|_| self.trigger(id)).collect();
        if self.finishable_states().contains(&id) && self.chance(60) {
            triggers.push(Trigger::Done(id));
        }
        if let Some(mounted) = self.chart.states[id].mount.clone() {
            let shares_events = [mounted.events, self.chart.events] == [Events::Shared; 2];
            for _ in 0..self.rng.u8(1..4) {
                let translates = !shares_events || self.chance(20);
                let event = translates.then(|| scripts::signal(self.rng, &Name::EVENTS));
                triggers.push(Trigger::Forward(self.event_pattern(), event));
            }
        }
        self.rng.shuffle(&mut triggers);
        let updates = triggers.iter().any(|trigger| matches!(trigger, Trigger::Update));
        self.chart.states[id].always_update = updates && self.chance(50);
        self.chart.states[id].rules = triggers.into_iter().map(|it| self.rule(id, it)).collect();
        self.add_changing_timer(id);
        if self.chart.states[id].stack.is_some() {
            if self.favours(Part::ChangingLengths, 80) || self.favours(Part::Stacks, 40) {
                self.add_pause(id);
            } else if self.chance(60) {
                self.add_sure_pop(id);
            }
        }
    }

    /// What is pushed seldom has a `pop` by chance, so an owner often gets one that always applies.
    fn add_sure_pop(&mut self, owner: Id) {
        let pattern = self.event_pattern();
        let urgent = self.maybe(Part::Priority, 70);
        let trigger = if urgent { Trigger::Priority(pattern) } else { Trigger::On(pattern) };
        self.chart.states[owner].rules.insert(0, Rule::bare(trigger, Target::Pop(Vec::new())));
    }

    /// Lets the same events suspend what is inside an owner, with its timers, and resume it.
    fn add_pause(&mut self, owner: Id) {
        let push = Target::Push(self.entries_below(owner, Site::inside(owner), 40));
        if !self.is_valid(owner, false, &push) {
            return;
        }
        let rules = [Target::Pop(Vec::new()), push].map(|target| {
            let names = vec![Name::B, Name::Num];
            Rule::bare(
                Trigger::Priority(Pattern { names, binds_n: false, n_at_most: None }),
                target,
            )
        });
        self.chart.states[owner].rules.splice(..0, rules);
    }

    fn trigger(&mut self, id: Id) -> Trigger {
        let rolls = match self.chance(30).then_some(self.favourite) {
            _ if self.is_clockwork => 50..72,
            Some(Part::Defer) => 4..14,
            Some(Part::Delegates) => 14..26,
            Some(Part::Timers) => 33..65,
            _ => 0..100,
        };
        match self.rng.u8(rolls) {
            0..4 if self.uses(Part::Priority) => Trigger::Priority(self.event_pattern()),
            4..14 if self.uses(Part::Defer) => Trigger::Defer(self.event_pattern()),
            14..26 if self.uses(Part::Delegates) => {
                let name = Name::DELEGATES[self.rng.usize(..2)];
                Trigger::Bind(self.pattern(vec![name]))
            }
            26..33 if self.uses(Part::Always) => Trigger::Always,
            33..38 if self.uses(Part::Updates) => Trigger::When,
            38..40 if self.uses(Part::Updates) => Trigger::WhenLet,
            40..50 if self.uses(Part::Updates) => Trigger::Update,
            50..60 if self.uses(Part::Timers) => Trigger::After(self.length(id, 0)),
            60..65 if self.uses(Part::Timers) => Trigger::Every(self.length(id, 1)),
            65..68 => match self.pick(&self.finishable_states()) {
                Some(finishing) => Trigger::Done(finishing),
                None => Trigger::On(self.event_pattern()),
            },
            _ => Trigger::On(self.event_pattern()),
        }
    }

    fn event_pattern(&mut self) -> Pattern {
        let mut names = Name::EVENTS.to_vec();
        // With fewer events, more regions answer the same one.
        if self.favours(Part::Regions, 70) {
            names.truncate(2);
        }
        self.rng.shuffle(&mut names);
        names.truncate(match self.rng.u8(..100) {
            0..5 => 0,
            5..75 => 1,
            75..95 => 2,
            _ => 3,
        });
        self.pattern(names)
    }

    pub(super) fn pattern(&mut self, names: Vec<Name>) -> Pattern {
        let all_have_n = !names.is_empty() && names.iter().all(|name| name.has_n());
        let binds_n = all_have_n && self.chance(60);
        Pattern { names, binds_n, n_at_most: self.chance(25).then(|| self.rng.u8(..3)) }
    }

    pub(super) fn rule(&mut self, id: Id, trigger: Trigger) -> Rule {
        let mut site = Site::inside(id);
        if let Trigger::On(pattern)
        | Trigger::Priority(pattern)
        | Trigger::Defer(pattern)
        | Trigger::Forward(pattern, _)
        | Trigger::Error(pattern)
        | Trigger::Bind(pattern) = &trigger
        {
            site.binding = pattern.binds_n.then_some(Reading::N);
        }
        let guard = match trigger {
            Trigger::Update => None,
            Trigger::Always if self.chance(70) => {
                let reading = Reading::Bit(self.rng.u8(..BITS));
                Some(Guard { number: self.number(), reading, odd: true })
            }
            Trigger::Always | Trigger::When | Trigger::WhenLet => Some(self.guard(site)),
            _ => self.chance(35).then(|| self.guard(site)),
        };
        let mut rule = Rule {
            trigger,
            guard,
            attempt: None,
            kept_for: None,
            reenter: false,
            target: None,
            action: None,
        };
        match rule.trigger {
            Trigger::Defer(_) | Trigger::Forward(..) => {}
            Trigger::Update => {
                let mut code = self.code("update", Site { binding: Some(Reading::Dt), ..site });
                if self.chart.states[id].mount.is_some() && self.chance(50) {
                    code.readings.push(Reading::MountedLeaf(id));
                }
                rule.action = Some(code);
            }
            Trigger::WhenLet => {
                self.finish(id, &mut rule, Site { binding: Some(Reading::N), ..site });
            }
            _ => self.finish(id, &mut rule, site),
        }
        rule
    }

    /// Gives the rule a target, an action, or both.
    fn finish(&mut self, id: Id, rule: &mut Rule, mut site: Site) {
        let is_binding = matches!(rule.trigger, Trigger::Bind(_));
        if self.chance(if is_binding { 40 } else { 78 }) {
            site.reserved = if self.chance(30) { self.datum_in_own_region(id) } else { None };
            let (reenter, target) = self.valid_target(id, site);
            (rule.reenter, rule.target) = (reenter, Some(target));
        }
        let may_swallow = matches!(rule.trigger, Trigger::On(_) | Trigger::Priority(_));
        let needs_action = rule.target.is_none() && !may_swallow;
        let is_always = matches!(rule.trigger, Trigger::Always);
        if needs_action || is_always || self.chance(70) {
            let mut action = self.code("action", site);
            // An `always` rule that leaves its own guard true mostly ends in a fault.
            if let (true, Some(Guard { reading: Reading::Bit(bit), .. })) = (is_always, &rule.guard)
            {
                action.effects.push(Effect::Flip(*bit));
            }
            if let Some(mounted) =
                self.chart.states[id].mount.as_ref().filter(|_| is_binding && rule.target.is_none())
            {
                action.effects.push(Effect::PokeMounted(id, mounted.manner.is_async));
            }
            rule.action = Some(action);
        }
        if let Some(holder) = site.reserved.filter(|&holder| self.always_exits(id, rule, holder)) {
            self.add_take(rule, holder);
        }
    }

    fn datum_in_own_region(&mut self, id: Id) -> Option<Id> {
        let region =
            self.chart.lineage(id).take_while(|&it| it == id || !self.chart.is_parallel(it));
        let holders: Vec<_> =
            region.filter(|&it| it != ROOT && self.chart.states[it].data.is_some()).collect();
        self.pick(&holders)
    }

    fn always_exits(&self, source: Id, rule: &Rule, holder: Id) -> bool {
        let domain = match &rule.target {
            Some(Target::States(entries)) => Some(self.chart.domain(source, rule.reenter, entries)),
            Some(Target::Pop(_)) => self.chart.stack_owner(source),
            Some(Target::Last(_) | Target::Revert(..)) => self.chart.ring_owner(source),
            Some(Target::Push(_) | Target::Conduit(_)) | None => None,
        };
        domain.is_some_and(|domain| !self.chart.contains(holder, domain))
    }

    fn add_take(&mut self, rule: &mut Rule, holder: Id) {
        let field = match &mut rule.target {
            Some(Target::States(entries) | Target::Pop(entries) | Target::Last(entries)) => {
                entries.iter_mut().find_map(|entry| match entry {
                    Entry::State { field, .. } => field.as_mut(),
                    Entry::History { .. } => None,
                })
            }
            _ => None,
        };
        match (field, &mut rule.action) {
            (Some(field), _) if self.chance(80) => *field = Field::TakenFrom(holder),
            (_, Some(action)) => action.effects.push(Effect::Take(holder)),
            _ => {}
        }
    }
}
