//! The leaves in which each call on a typed state can end, settling included.
//!
//! It never reads the user's Rust: a guard may go either way, and a `raise!` may or may not run.

use std::collections::HashMap;
use std::convert::identity;

use super::moves::{Arrival, Move};
use super::needs::Needs;
use crate::collections::{Gather, Groups, Set, sort_by_key};
use crate::resolve::code::Code;
use crate::resolve::graph::{
    Branch, Effect, Events, Graph, HookKind, ROOT, Rule, RuleId, StateId, StateKind, Target,
    Trigger, values_in,
};
use crate::resolve::key;
use crate::resolve::patterns::is_irrefutable;
use crate::resolve::statechart::Inside;

const MOST_VARIANTS_APART: usize = 2048;

pub struct Typestates {
    /// The leaves that `start` can end in.
    pub start: Vec<StateId>,
    /// Each leaf with its methods.
    pub leaves: Vec<(StateId, Vec<Method>)>,
    /// The events that the results allow for being kept in each leaf, by the index of their variant.
    pub kept: Groups<StateId, usize>,
    /// The leaves that they allow for being suspended on each stack, by its owner.
    pub suspended: Groups<StateId, StateId>,
}

pub struct Method {
    pub call: Call,
    pub results: Vec<StateId>,
    /// An earlier method, whose type of result this one shares.
    pub same_as: Option<(StateId, Call)>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Call {
    /// By the index of its variant.
    Event(usize),
    Delegate(usize),
    Tick,
    Always,
    Done(StateId),
}

/// The raised events, kept events and `done`s that may be waiting.
type Pending = Set<Call>;

/// A moment between two steps: the active leaf, and the state whose `done` is sure to come.
type Moment = (StateId, Option<StateId>);

struct Explorer<'a> {
    graph: &'a Graph,
    moves: &'a [Vec<Move<'a>>],
    needs: &'a Needs,
    events: Vec<String>,
    /// A fault can end a call between any two steps without a panic.
    can_stop_early: bool,
}

impl Typestates {
    pub fn new(graph: &Graph, moves: &[Vec<Move>], needs: &Needs) -> Self {
        let events = match &graph.events {
            Some(Events::Declared { variants, .. }) => {
                variants.iter().map(|variant| key(&variant.name)).collect()
            }
            _ => Vec::new(),
        };
        let explorer = Explorer {
            graph,
            moves,
            needs,
            events,
            can_stop_early: graph.fault.is_some() || needs.has_mounts,
        };
        let first = explorer.landings(ROOT, &Inside::Initial).into_iter().map(|leaf| {
            let pending = graph
                .lineage(leaf)
                .gather(|state| explorer.raised_by(state, HookKind::Enter))
                .collect();
            ((leaf, explorer.finished_by(leaf)), pending)
        });
        let mut leaves: Vec<_> =
            graph.tips(ROOT).into_iter().map(|leaf| (leaf, explorer.methods(leaf))).collect();
        share_results(&mut leaves);
        let mut kept = Groups::new();
        for leaf in graph.tips(ROOT) {
            for call in explorer.kept_in(leaf) {
                if let Call::Event(index) = call {
                    kept.entry(leaf).push(index);
                }
            }
        }
        let mut suspended = Groups::new();
        for owner in graph.state_ids().filter(|&owner| graph[owner].stack.is_some()) {
            suspended.entry(owner).extend(Set::from_iter(explorer.suspended_by(owner)));
        }
        Self { start: explorer.settle(first.collect()), leaves, kept, suspended }
    }
}

/// Where each of many leaves can reach all the others, enums of their own would grow with the square.
fn share_results(leaves: &mut [(StateId, Vec<Method>)]) {
    let variants: usize = leaves
        .iter()
        .map(|(_, methods)| methods.iter().map(|method| method.results.len() - 1).sum::<usize>())
        .sum();
    if variants <= MOST_VARIANTS_APART {
        return;
    }
    let mut originals: Vec<(&[StateId], StateId, Call)> = Vec::new();
    for (leaf, methods) in leaves {
        for Method { call, results, same_as } in methods {
            let found = originals.iter().find(|(own, ..)| *own == results.as_slice());
            *same_as = found.map(|&(_, leaf, call)| (leaf, call));
            // Any other method gives way to an event of its name, and then has no type.
            if found.is_none() && results.len() > 1 && matches!(call, Call::Event(_)) {
                originals.push((results, *leaf, *call));
            }
        }
    }
}

impl Explorer<'_> {
    fn methods(&self, leaf: StateId) -> Vec<Method> {
        let events = (0..self.events.len()).map(Call::Event);
        let delegates = (0..self.graph.delegates.len())
            .filter(|&index| self.graph.delegates[index].output.is_none());
        let calls = events.chain(delegates.map(Call::Delegate)).chain([Call::Tick]);
        let has_method = |call: &Call| match call {
            _ if self.graph.ends_machine(leaf) => false,
            Call::Tick => self.graph.lineage(leaf).any(|state| self.counts_time(state)),
            _ => !self.candidates(leaf, *call).is_empty(),
        };
        let method = |call| {
            let mut results = self.settle(self.step((leaf, None), &self.kept_in(leaf), call));
            // A call that never comes to rest panics, but its method still needs a type.
            results.extend(results.is_empty().then_some(leaf));
            Method { call, results, same_as: None }
        };
        calls.filter(has_method).map(method).collect()
    }

    fn counts_time(&self, id: StateId) -> bool {
        let state = &self.graph[id];
        !state.tick.is_empty()
            || state.mount.is_some()
            || state.remember.is_some()
            || self.needs.timed.contains(&id)
            || self.needs.buffers
    }

    /// The state whose `done` entering `leaf` queues.
    fn finished_by(&self, leaf: StateId) -> Option<StateId> {
        self.graph[leaf].parent.filter(|parent| {
            self.graph[leaf].kind == StateKind::Final && self.needs.awaited.contains(parent)
        })
    }

    /// The events that may be kept while the machine rests in `leaf`.
    fn kept_in(&self, leaf: StateId) -> Pending {
        let defers = self.graph.rules.iter().filter(|rule| {
            matches!(rule.effect, Effect::Defer(_))
                && (self.can_stop_early
                    || rule.buffer_time().is_some()
                    || self.graph.covers(rule.state, leaf))
        });
        defers
            .gather(|rule| {
                (0..self.events.len())
                    .map(Call::Event)
                    .filter(move |&call| self.fit(rule, call).is_some())
            })
            .collect()
    }

    /// The leaves in which the machine can come to rest, from the given moments on.
    fn settle(&self, mut waiting: Vec<(Moment, Pending)>) -> Vec<StateId> {
        if !self.needs.settles() {
            let mut is_result = vec![false; self.graph.states.len()];
            for ((leaf, _), _) in &waiting {
                is_result[leaf.0] = true;
            }
            return self.graph.state_ids().filter(|leaf| is_result[leaf.0]).collect();
        }
        let (mut seen, mut results) = (HashMap::<Moment, Pending>::new(), Set::new());
        while let Some((moment @ (leaf, done), mut pending)) = waiting.pop() {
            pending.extend(self.graph[leaf].mount.as_ref().map(|_| Call::Done(leaf)));
            if seen.get(&moment).is_some_and(|known| pending.is_subset(known)) {
                continue;
            }
            pending.extend(seen.remove(&moment).unwrap_or_default());
            if self.graph.ends_machine(leaf) || self.can_stop_early {
                results.insert(leaf);
            }
            if !self.graph.ends_machine(leaf) {
                let (steps, is_certain) = self.rule_steps(moment, &pending, Call::Always);
                waiting.extend(steps);
                if !is_certain {
                    waiting
                        .extend(pending.iter().gather(|&call| self.step(moment, &pending, call)));
                    match done {
                        Some(state) => {
                            waiting.extend(self.step((leaf, None), &pending, Call::Done(state)));
                        }
                        None => results.insert(leaf),
                    }
                }
            }
            seen.insert(moment, pending);
        }
        results.into_iter().collect()
    }

    /// Where one call can lead, which includes nowhere.
    fn step(&self, moment: Moment, pending: &Pending, call: Call) -> Vec<(Moment, Pending)> {
        let mut pending = pending.clone();
        // These run beside whichever transition is taken.
        if matches!(call, Call::Tick | Call::Delegate(_)) {
            let plain = self
                .candidates(moment.0, call)
                .into_iter()
                .map(|rule| &self.graph[rule])
                .filter(|rule| rule.target().is_none());
            let states = self.graph.lineage(moment.0).filter(|_| call == Call::Tick);
            let updates =
                states.gather(|state| &self.graph[state].updates).map(|update| &update.body);
            pending.extend(self.raised_in(plain.gather(Rule::acting_code).chain(updates)));
        }
        let (mut steps, is_certain) = self.rule_steps(moment, &pending, call);
        steps.extend((!is_certain).then_some((moment, pending)));
        steps
    }

    /// Where the rules for `call` can lead, and whether one of them is sure to be taken.
    fn rule_steps(
        &self,
        moment @ (leaf, done): Moment,
        pending: &Pending,
        call: Call,
    ) -> (Vec<(Moment, Pending)>, bool) {
        let mut steps = Vec::new();
        for id in self.candidates(leaf, call) {
            let rule = &self.graph[id];
            if rule.target().is_none() && matches!(call, Call::Tick | Call::Delegate(_)) {
                continue;
            }
            let mut pending = pending.clone();
            pending.extend(self.raised_in(rule.acting_code().chain(self.conduit_code(rule))));
            let is_skipped = |option: &&Move| {
                let active = self.graph.skipped_while(rule, option.way.target);
                active.is_some_and(|states| {
                    states.iter().all(|&state| self.graph.covers(state, leaf))
                })
            };
            let moves = &self.moves[id.0];
            for option in moves.iter().filter(|option| !is_skipped(option)) {
                for next in self.destinations(option) {
                    let mut pending = pending.clone();
                    if self.needs.raises {
                        pending.extend(self.raised_on_the_way(leaf, next, option));
                    }
                    let finished =
                        self.finished_by(next).filter(|_| !matches!(option.arrival, Arrival::Pop));
                    pending.extend(finished.filter(|_| done.is_some()).map(Call::Done));
                    steps.push(((next, done.or(finished)), pending));
                }
            }
            steps.extend(rule.target().is_none().then_some((moment, pending)));
            let has_room = self.graph.fault.is_none() || !moves.iter().any(Move::is_push);
            let is_open = rule.target().is_none_or(|target| self.is_always_open(target))
                && !moves.iter().any(|option| is_skipped(&option));
            if rule.guard.is_none() && self.fit(rule, call) == Some(true) && is_open && has_room {
                return (steps, true);
            }
        }
        (steps, false)
    }

    fn is_always_open(&self, target: &Target) -> bool {
        let mut target = target;
        while let Target::Conduit(conduit, ..) = target {
            let conduit = &self.graph[*conduit];
            let last_resort = conduit
                .branches
                .iter()
                .rfind(|branch| branch.guard.is_none())
                .and_then(|branch| branch.target.as_ref());
            let (None, Some(next)) = (&conduit.condition, last_resort) else { return false };
            target = next;
        }
        !matches!(target, Target::Pop(_, None))
    }

    /// The rules that may match, in the order in which they are tried.
    fn candidates(&self, leaf: StateId, call: Call) -> Vec<RuleId> {
        let rules = self.graph.lineage(leaf).gather(|state| &self.graph[state].rules).copied();
        let mut rules: Vec<RuleId> =
            rules.filter(|&rule| self.fit(&self.graph[rule], call).is_some()).collect();
        sort_by_key(&mut rules, |&rule| match self.graph[rule].trigger {
            Trigger::Event { is_priority: true, .. } => self.graph[self.graph[rule].state].depth,
            _ => usize::MAX,
        });
        rules
    }

    /// `None` if the trigger of `rule` cannot match `call`, and otherwise whether it is sure to.
    fn fit(&self, rule: &Rule, call: Call) -> Option<bool> {
        match (&rule.trigger, call) {
            (Trigger::Event { alternatives, .. }, Call::Event(index)) => {
                let fitting = alternatives.iter().filter(|alternative| {
                    alternative.variant().is_none_or(|name| key(name) == self.events[index])
                });
                fitting.map(|alternative| is_irrefutable(&alternative.inner_pattern())).max()
            }
            (Trigger::Bind { delegate, patterns, .. }, Call::Delegate(index))
                if *delegate == index =>
            {
                Some(patterns.iter().all(|pattern| is_irrefutable(pattern)))
            }
            (Trigger::Done(state, _), Call::Done(finished)) if *state == finished => Some(true),
            (Trigger::Always, Call::Always) => Some(true),
            (
                Trigger::When(_) | Trigger::WhenLet(_) | Trigger::After(_) | Trigger::Every(_),
                Call::Tick,
            ) => Some(false),
            _ => None,
        }
    }

    fn destinations(&self, option: &Move) -> Vec<StateId> {
        let mut leaves = match &option.arrival {
            Arrival::Enter(inside) | Arrival::Push(inside) => {
                return self.landings(option.domain, inside);
            }
            Arrival::Revert => self.graph.remembered_tips(option.domain),
            Arrival::Pop => self.suspended_by(option.domain),
        };
        leaves.retain(|&leaf| !self.graph.ends_machine(leaf));
        leaves
    }

    fn suspended_by(&self, owner: StateId) -> Vec<StateId> {
        let pushes = self
            .moves
            .iter()
            .gather(identity)
            .filter(|other| other.is_push() && other.domain == owner);
        let leaves = pushes.gather(|push| self.graph.tips(self.graph[push.rule].state));
        leaves.filter(|&leaf| !self.graph.ends_machine(leaf)).collect()
    }

    fn landings(&self, state: StateId, inside: &Inside) -> Vec<StateId> {
        match inside {
            _ if self.graph[state].children.is_empty() => vec![state],
            Inside::Initial => {
                self.landings(state, &self.graph.inside(state, &self.graph[state].initial))
            }
            Inside::Children(entries) => self.landings(entries[0].state, &entries[0].inside),
            Inside::History { is_deep: true, .. } => self.graph.tips(state),
            Inside::History { fallback, .. } => {
                let restored = self.graph[state]
                    .children
                    .iter()
                    .gather(|&child| self.landings(child, &Inside::Initial));
                let leaves: Set<StateId> = restored.chain(self.landings(state, fallback)).collect();
                leaves.into_iter().collect()
            }
        }
    }

    fn conduit_code(&self, rule: &Rule) -> Vec<&Code> {
        let conduits = self
            .graph
            .conduits
            .iter()
            .filter(|_| matches!(rule.target(), Some(Target::Conduit(..))));
        let branches = conduits.gather(|conduit| &conduit.branches);
        branches.gather(Branch::effect_code).collect()
    }

    fn raised_on_the_way(&self, from: StateId, to: StateId, option: &Move) -> Pending {
        let (leaving, arriving) = match option.arrival {
            Arrival::Push(_) => (HookKind::Suspend, HookKind::Enter),
            Arrival::Pop => (HookKind::Exit, HookKind::Resume),
            Arrival::Enter(_) | Arrival::Revert => (HookKind::Exit, HookKind::Enter),
        };
        let left = self.graph.path_up(from, option.domain).gather(|state| {
            let unwinds = leaving == HookKind::Exit && self.graph[state].stack.is_some();
            self.graph.descendants(state).filter(move |_| unwinds).chain([state])
        });
        let entered =
            self.graph.path_up(to, option.domain).gather(|state| self.raised_by(state, arriving));
        let initial = self.raised_in(
            values_in(&self.graph[option.domain].initial).into_iter().map(|value| &value.value),
        );
        left.gather(|state| self.raised_by(state, leaving)).chain(entered).chain(initial).collect()
    }

    fn raised_by(&self, id: StateId, kind: HookKind) -> Pending {
        let state = &self.graph[id];
        let mut code: Vec<&Code> = state
            .hooks
            .iter()
            .filter(|hook| hook.kinds.contains(&kind))
            .map(|hook| &hook.body)
            .collect();
        code.extend(state.mount.iter().gather(|mount| mount.arguments.iter().chain(&mount.with)));
        if kind == HookKind::Enter {
            code.extend(state.fields.iter().filter_map(|field| field.default.as_ref()));
            code.extend(values_in(&state.initial).into_iter().map(|value| &value.value));
        } else if kind == HookKind::Exit && state.always_update.is_some() {
            code.extend(state.updates.iter().map(|update| &update.body));
        }
        self.raised_in(code.into_iter())
    }

    fn raised_in<'c>(&self, code: impl Iterator<Item = &'c Code>) -> Pending {
        let raised = code.gather(|code| &code.uses.raised);
        raised
            .gather(|name| {
                (0..self.events.len()).filter(move |&index| {
                    name.as_ref().is_none_or(|name| *name == self.events[index])
                })
            })
            .map(Call::Event)
            .collect()
    }
}
