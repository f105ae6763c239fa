//! Rules that never get their turn, because rules of other states always go first.

use std::collections::HashSet;

use super::cases::Case;
use super::claims::{Claim, Won, claims};
use super::level;
use super::values::Values;
use crate::collections::Gather;
use crate::errors::{Errors, Level};
use crate::resolve::devices::Speech;
use crate::resolve::graph::{Effect, Events, Graph, Lint, ROOT, Rule, RuleId, StateId, Trigger};
use crate::resolve::key;

const LINT: Lint = Lint::ShadowedRule;

/// What always goes before a rule, in the order in which a message prefers them.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Winner {
    Earlier,
    Children,
    Priority(StateId),
}

pub fn check(graph: &Graph, shadowed: &HashSet<RuleId>, errors: &mut Errors) {
    let claims: Vec<Vec<Claim>> = graph.rules.iter().map(|rule| claims(graph, rule)).collect();
    let won_by = |rules: &[RuleId]| {
        let mut won = Won::default();
        for &rule in rules {
            won.add(graph, &graph[rule], &claims[rule.0]);
        }
        won
    };
    let search = Search {
        graph,
        won: graph.states.iter().map(|state| won_by(&state.rules)).collect(),
        has_priority: graph
            .rules
            .iter()
            .any(|rule| matches!(rule.trigger, Trigger::Event { is_priority: true, .. })),
    };
    for state in &graph.states {
        let mut earlier = Won::default();
        for &id in &state.rules {
            let rule = &graph[id];
            let winner =
                all(claims[id.0].iter().map(|claim| search.winner(rule.state, claim, &earlier)));
            if let Some(winner) = winner.filter(|_| !shadowed.contains(&id)) {
                let level = level(graph, LINT, &rule.attributes, rule.state).unwrap_or(Level::Warn);
                errors.report_at(level, LINT, rule.span, &message(graph, rule, winner));
            }
            earlier.add(graph, rule, &claims[id.0]);
        }
    }
}

fn message(graph: &Graph, rule: &Rule, winner: Winner) -> String {
    let own = &graph[rule.state].name;
    match winner {
        Winner::Earlier => format!(
            "this rule never fires, as an earlier rule of `{own}` always wins; guard the earlier rule, move this one above it"
        ),
        Winner::Priority(state) => format!(
            "this rule never fires, as a `priority` rule of `{}` always wins; guard that rule, remove this one",
            graph[state].name
        ),
        Winner::Children => {
            let is_plain = matches!(rule.trigger, Trigger::Event { .. })
                && !matches!(rule.effect, Effect::Defer(_) | Effect::Forward(_));
            let advice = if is_plain {
                "write `priority on` to go first, narrow the inner rules"
            } else {
                "narrow or guard the inner rules, remove this one"
            };
            format!(
                "this rule never fires, as the rules inside `{own}` hide it whichever state is active; {advice}"
            )
        }
    }
}

/// The winner to name, if every claim has one.
fn all(winners: impl Iterator<Item = Option<Winner>>) -> Option<Winner> {
    winners.collect::<Option<Vec<Winner>>>()?.into_iter().max()
}

struct Search<'g> {
    graph: &'g Graph,
    /// For each state, what its own rules win.
    won: Vec<Won<'g>>,
    has_priority: bool,
}

impl Search<'_> {
    fn winner(&self, state: StateId, claim: &Claim, earlier: &Won) -> Option<Winner> {
        let is_priority = matches!(claim.case, Case::Event { is_priority: true, .. });
        let by_children = || {
            // Each future has the answers of its own state.
            let is_private = self.graph.is_async && matches!(claim.case, Case::Answer(_));
            !is_priority
                && !is_private
                && self.is_won_inside(state, claim, &|leaf| self.never_offers(leaf, state, claim))
        };
        (earlier.includes(claim).then_some(Winner::Earlier))
            .or_else(|| self.priority_over(state, claim).map(Winner::Priority))
            .or_else(|| by_children().then_some(Winner::Children))
            .or_else(|| {
                all(self.variants_of(claim).iter().map(|claim| self.winner(state, claim, earlier)))
                    .filter(|&winner| winner != Winner::Earlier)
            })
    }

    /// A wildcard as the claims that it stands for.
    fn variants_of(&self, claim: &Claim) -> Vec<Claim> {
        let (&Case::Event { is_priority, name: None, .. }, Some(Events::Declared { variants, .. })) =
            (&claim.case, &self.graph.events)
        else {
            return Vec::new();
        };
        variants
            .iter()
            .map(|variant| Claim::of_event(is_priority, Some(key(&variant.name)), Values::Any))
            .collect()
    }

    /// The state in or around which a `priority` rule takes `claim` whenever `state` is active.
    fn priority_over(&self, state: StateId, claim: &Claim) -> Option<StateId> {
        let graph = self.graph;
        let (Case::Event { is_priority, name, .. }, true) = (&claim.case, self.has_priority) else {
            return None;
        };
        let claim = &Claim::of_event(true, name.clone(), claim.values.clone());
        let mut around = graph.lineage(state).skip(usize::from(*is_priority));
        let in_other_region = || {
            let regions = graph.lineage(state).filter(|&outer| graph.is_region(outer));
            let mut others = regions.gather(|own| {
                let siblings = graph[graph[own].parent.unwrap_or(ROOT)].children.iter().copied();
                siblings.filter(move |&other| other < own || (other > own && !is_priority))
            });
            others.find(|&region| self.is_won_at(region, claim, &|_| false))
        };
        around.find(|&outer| self.won[outer.0].includes(claim)).or_else(in_other_region)
    }

    /// Whether `claim` cannot come up for the rules of `state` while `leaf` is active.
    fn never_offers(&self, leaf: StateId, state: StateId, claim: &Claim) -> bool {
        let graph = self.graph;
        let is_unheard = || {
            !matches!(graph.speech(leaf), Speech::Asks(_) | Speech::Opens)
                || !graph.answering(leaf).contains(&state)
        };
        graph.ends_machine(leaf) || (matches!(claim.case, Case::Answer(_)) && is_unheard())
    }

    fn is_won_at(
        &self,
        state: StateId,
        claim: &Claim,
        is_exempt: &dyn Fn(StateId) -> bool,
    ) -> bool {
        self.won[state.0].includes(claim) || self.is_won_inside(state, claim, is_exempt)
    }

    /// Whether a rule inside `state` takes `claim`, whichever leaves are active but those that are exempt.
    fn is_won_inside(
        &self,
        state: StateId,
        claim: &Claim,
        is_exempt: &dyn Fn(StateId) -> bool,
    ) -> bool {
        let children = self.graph[state].children.iter().copied();
        let mut children = children
            .filter(|&child| !(self.graph[child].children.is_empty() && is_exempt(child)))
            .peekable();
        let is_won = |child| self.is_won_at(child, claim, is_exempt);
        if self.graph.is_parallel(state) {
            children.any(is_won)
        } else {
            children.peek().is_some() && children.all(is_won)
        }
    }
}
