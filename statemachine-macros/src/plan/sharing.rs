//! Which rules may be taken in one step with others.
//!
//! A rule that acts alone runs the moment that it matches, as in a hand-written `match`. One that may
//! share its step is only noted, so that all guards can run before any exit, and all exits before
//! any action.

use std::collections::HashMap;
use std::convert::identity;

use proc_macro2::Ident;

use super::moves::Move;
use crate::collections::{Gather, sort_by_key};
use crate::resolve::graph::{Alternative, Effect, Graph, Rule, RuleId, Shape, StateId, Trigger};
use crate::resolve::key;

#[derive(Clone, Copy, Default)]
pub struct Sharing {
    pub is_shared: bool,
    /// A rule of a later region may need the event too.
    pub clones_event: bool,
}

/// The rules that one selection chooses among.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Family {
    Priority,
    Event,
    Done,
    Always,
    Answer,
    Error,
    /// The bindings of a delegate that have a target.
    Delegate(usize),
    /// Those that have none, and all run.
    Multicast(usize),
    /// The bindings of a query.
    Query(usize),
}

impl Family {
    /// An error takes the place of the event.
    pub fn carries_event(self) -> bool {
        matches!(self, Self::Priority | Self::Event | Self::Error)
    }
}

pub fn family(rule: &Rule) -> Option<Family> {
    Some(match rule.trigger {
        Trigger::Event { is_priority: true, .. } => Family::Priority,
        Trigger::Event { .. } => Family::Event,
        Trigger::Done(..) => Family::Done,
        Trigger::Answer { .. } => Family::Answer,
        Trigger::Error(_) => Family::Error,
        Trigger::Always => Family::Always,
        Trigger::Bind { delegate, .. } if rule.target().is_some() => Family::Delegate(delegate),
        Trigger::Bind { delegate, .. } if matches!(rule.effect, Effect::Return(_)) => {
            Family::Query(delegate)
        }
        Trigger::Bind { delegate, .. } => Family::Multicast(delegate),
        _ => return None,
    })
}

/// Whether anything of the event is needed once the rule is selected.
pub fn needs_event(rule: &Rule) -> bool {
    matches!(rule.effect, Effect::Forward(None))
        || rule
            .bindings
            .iter()
            .any(|binding| rule.acting_code().any(|code| code.mentions(&binding.name)))
}

#[derive(Clone, PartialEq, Eq, Hash)]
enum Topic {
    Family(Family),
    /// `None` for a pattern that names no variant.
    Variant(Option<String>),
    Done(StateId),
}

/// What tells the events of two patterns apart.
type Naming = fn(&Alternative) -> Option<&Ident>;

/// A name in capitals is seldom a constant, and no reason to ask for `Clone`.
fn likely_variant(alternative: &Alternative) -> Option<&Ident> {
    alternative.name().filter(|_| !matches!(alternative.shape, Shape::Constant { .. }))
}

fn topics(rule: &Rule, variant: Naming) -> Vec<Topic> {
    match (family(rule), &rule.trigger) {
        // A `defer` runs nothing, so it gives no other rule a reason to wait.
        _ if matches!(rule.effect, Effect::Defer(_)) => Vec::new(),
        (None | Some(Family::Priority | Family::Answer | Family::Error | Family::Query(_)), _) => {
            Vec::new()
        }
        (Some(family), Trigger::Event { alternatives, .. }) => {
            let variants = alternatives
                .iter()
                .map(|alternative| Topic::Variant(variant(alternative).map(key)));
            variants.chain([Topic::Family(family)]).collect()
        }
        (_, Trigger::Done(state, _)) => vec![Topic::Done(*state)],
        (Some(family), _) => vec![Topic::Family(family)],
    }
}

/// The topics of the rules that one trigger could match along with `rule`.
fn rival_topics(rule: &Rule, variant: Naming) -> Vec<Topic> {
    let (mut own, any_variant) = (topics(rule, variant), Topic::Variant(None));
    if family(rule) == Some(Family::Event) && !own.contains(&any_variant) && own.pop().is_some() {
        own.push(any_variant);
    }
    own
}

/// How many rules of each topic a state has, itself and inside it.
struct Census<'g> {
    graph: &'g Graph,
    counts: HashMap<Topic, HashMap<StateId, Count>>,
}

#[derive(Clone, Copy, Default)]
struct Count {
    own: usize,
    inside: usize,
}

impl<'g> Census<'g> {
    fn new(graph: &'g Graph) -> Self {
        let mut counts: HashMap<Topic, HashMap<StateId, Count>> = HashMap::new();
        let can_share = |rule: &&Rule| {
            matches!(rule.trigger, Trigger::Bind { .. })
                || graph[graph.lane(rule.state)].parent.is_some()
        };
        for rule in graph.rules.iter().filter(can_share) {
            for topic in topics(rule, Alternative::variant) {
                let counts = counts.entry(topic).or_default();
                counts.entry(rule.state).or_default().own += 1;
                graph
                    .lineage(rule.state)
                    .skip(1)
                    .for_each(|state| counts.entry(state).or_default().inside += 1);
            }
        }
        Self { graph, counts }
    }

    fn count(&self, topic: &Topic, state: StateId) -> Count {
        self.counts.get(topic).and_then(|counts| counts.get(&state)).copied().unwrap_or_default()
    }

    fn in_other_regions(&self, topic: &Topic, state: StateId) -> usize {
        let regions = self.graph.lineage(state).filter(|&state| self.graph.is_region(state));
        let beside = |region: StateId| {
            let (Count { own, inside }, parallel) =
                (self.count(topic, region), self.graph[region].parent?);
            Some(self.count(topic, parallel).inside - own - inside)
        };
        regions.filter_map(beside).sum()
    }

    /// The rules of `family` in all the states that can be active along with `state`.
    fn active_with(&self, family: Family, state: StateId) -> usize {
        let topic = &Topic::Family(family);
        let around: usize =
            self.graph.lineage(state).map(|state| self.count(topic, state).own).sum();
        around + self.count(topic, state).inside + self.in_other_regions(topic, state)
    }

    fn is_shared(&self, rule: &Rule) -> bool {
        let has_rival = || {
            rival_topics(rule, Alternative::variant)
                .iter()
                .any(|topic| self.in_other_regions(topic, rule.state) > 0)
        };
        match family(rule) {
            Some(Family::Multicast(delegate)) => {
                self.active_with(Family::Multicast(delegate), rule.state) > 1
                    || self.active_with(Family::Delegate(delegate), rule.state) > 0
            }
            Some(Family::Delegate(delegate)) => {
                has_rival() || self.active_with(Family::Multicast(delegate), rule.state) > 0
            }
            // Matching it at once would take apart the event that it has to pass on whole.
            Some(_)
                if matches!(rule.effect, Effect::Forward(None)) && !rule.bindings.is_empty() =>
            {
                true
            }
            _ => !self.counts.is_empty() && has_rival(),
        }
    }
}

pub fn of_rules(graph: &Graph, moves: &[Vec<Move>]) -> Vec<Sharing> {
    let census = Census::new(graph);
    let mut sharing: Vec<Sharing> = graph
        .rules
        .iter()
        .map(|rule| Sharing { is_shared: census.is_shared(rule), clones_event: false })
        .collect();
    let mut users: HashMap<Topic, Vec<RuleId>> = HashMap::new();
    let mut later_first: Vec<RuleId> = graph.rule_ids().collect();
    later_first.retain(|&id| {
        sharing[id.0].is_shared
            && family(&graph[id]) == Some(Family::Event)
            && needs_event(&graph[id])
    });
    // A rule with a `try` takes the event before any action does.
    sort_by_key(&mut later_first, |&id| {
        std::cmp::Reverse((graph[id].attempt.is_none(), graph[id].state))
    });
    for id in later_first {
        let rivals = rival_topics(&graph[id], likely_variant);
        let mut later = rivals.iter().filter_map(|topic| users.get(topic)).gather(identity);
        sharing[id.0].clones_event = later.any(|&other| can_both_be_taken(graph, moves, id, other));
        for topic in topics(&graph[id], likely_variant) {
            users.entry(topic).or_default().push(id);
        }
    }
    sharing
}

fn can_both_be_taken(graph: &Graph, moves: &[Vec<Move>], first: RuleId, second: RuleId) -> bool {
    let states = [graph[first].state, graph[second].state];
    let fork = graph.common_ancestor(states[0], states[1]);
    let stays_in_region =
        |rule: RuleId| moves[rule.0].iter().any(|option| graph.encloses(fork, option.domain));
    let are_compatible = moves[first.0].is_empty()
        || moves[second.0].is_empty()
        || (stays_in_region(first) && stays_in_region(second));
    graph.is_parallel(fork) && !states.contains(&fork) && are_compatible
}
