//! A delegate call: all guards, then every binding without a target, then those with one.

use proc_macro2::{Ident, TokenStream};

use super::{admission, offers};
use crate::emit::engine::steps::stages::Surroundings;
use crate::emit::engine::steps::{actions, attempts, stages};
use crate::emit::engine::{patterns, triggers};
use crate::emit::writing::Writer;
use crate::emit::writing::lints::lint_attributes;
use crate::emit::writing::locals::STEP;
use crate::emit::writing::names::{Names, ident};
use crate::plan::sharing::Family;
use crate::plan::step::Phase;
use crate::resolve::graph::{ROOT, RuleId, StateId, Trigger};
use crate::resolve::patterns::is_irrefutable;

pub fn dispatch_delegate(w: &Writer, delegate: usize) -> Ident {
    w.routine(ROOT, &["dispatch", &w.topic(Family::Delegate(delegate))], move |w| {
        let Names { support, outcome, .. } = w.names;
        let targeted = Family::Delegate(delegate);
        let multicast = Family::Multicast(delegate);
        let notes = triggers::selection_notes(w, &[targeted, multicast]);
        let checks = has_checks(w, delegate, ROOT)
            .then(|| triggers::select(w, &check_bindings(w, delegate, ROOT), multicast))
            .into_iter();
        let run = if w.selection.answers(multicast, ROOT) {
            triggers::select(w, &run_bindings(w, delegate, ROOT), multicast)
        } else {
            code!(#outcome::Ignored)
        };
        let body = if w.selection.answers(targeted, ROOT) {
            let offer = offers::offer_in_lane(w, targeted, ROOT);
            match (w.selection.is_threaded(targeted), w.needs.shared.contains(&targeted)) {
                (false, _) => code!(match #offer { #outcome::Ignored => #run, outcome => outcome }),
                (true, false) => {
                    code!(match #offer { #support::Offer::Taken(outcome) => outcome, _ => #run })
                }
                (true, true) => {
                    let room = stages::of_noted(w, targeted, &[Phase::Room]);
                    let step = triggers::select(w, &stages::shared_step(w, targeted), targeted);
                    code! {
                        let claim = match #offer {
                            #support::Offer::Taken(outcome) => return outcome,
                            #support::Offer::Passed((), claim) => claim,
                        };
                        #room
                        let outcome = #run;
                        if claim.is_some() { #support::merge(outcome, #step) } else { outcome }
                    }
                }
            }
        } else {
            run
        };
        w.method(&triggers::trigger(w, targeted).0, code!(#notes #(#checks;)* #body))
            .returning(outcome)
    })
}

/// Where a binding that may not match, and may not be the only one, notes that it does.
pub fn match_flag(w: &Writer, id: RuleId) -> Option<Ident> {
    let rule = &w.graph[id];
    let Trigger::Bind { patterns, .. } = &rule.trigger else { return None };
    let is_conditional =
        rule.guard.is_some() || !patterns.iter().all(|pattern| is_irrefutable(pattern));
    (rule.target().is_none() && w.plan.is_shared(id) && is_conditional)
        .then(|| ident(&w.rule_name(id)))
}

fn has_checks(w: &Writer, delegate: usize, state: StateId) -> bool {
    let family = Family::Multicast(delegate);
    w.selection.answers(family, state)
        && (w.selection.rules_of(family, state).iter().any(|&rule| match_flag(w, rule).is_some())
            || w.graph[state].children.iter().any(|&child| has_checks(w, delegate, child)))
}

/// Runs `visit`, a statement, for each active child of `state`.
pub fn for_active_children(
    w: &Writer,
    family: Family,
    state: StateId,
    visit: impl Fn(StateId) -> Option<TokenStream>,
) -> TokenStream {
    if w.graph.is_parallel(state) {
        return w.graph[state].children.iter().filter_map(|&region| visit(region)).collect();
    }
    if !w.selection.has_rules_inside(family, state) {
        return code!();
    }
    w.match_below(
        state,
        &|inner| !w.selection.rules_of(family, inner).is_empty(),
        &|inner| visit(inner).map(|visit| code!({ #visit })),
        &code!({}),
    )
}

fn check_bindings(w: &Writer, delegate: usize, state: StateId) -> Ident {
    w.routine(
        state,
        &[w.names.snake(state), "checks", &w.topic(Family::Multicast(delegate))],
        move |w| {
            let family = Family::Multicast(delegate);
            let own = w.selection.rules_of(family, state).iter().filter_map(|&rule| {
                let flag = match_flag(w, rule)?;
                let touch = actions::touch_bindings(w, rule);
                Some(if_bound(w, family, rule, true, &code!(#touch #STEP.#flag = true;)))
            });
            let children = for_active_children(w, family, state, |child| {
                let check = has_checks(w, delegate, child)
                    .then(|| triggers::select(w, &check_bindings(w, delegate, child), family))?;
                Some(code!(#check;))
            });
            w.method(&triggers::selection(w, family).0, code!(#(#own)* #children))
        },
    )
}

pub fn if_bound(
    w: &Writer,
    family: Family,
    rule: RuleId,
    is_probe: bool,
    body: &TokenStream,
) -> TokenStream {
    let conditions: Vec<TokenStream> = actions::count_try_of_guard(w, rule)
        .into_iter()
        .chain(admission::admission(w, rule))
        .collect();
    let condition = (!conditions.is_empty()).then(|| code!(if #(#conditions)&&*));
    let subject = triggers::subject_of(w, family);
    let pattern = patterns::trigger_pattern(w, rule, is_probe);
    let lints = lint_attributes(&w.graph[rule].attributes);
    code!(match #subject { #lints #pattern #condition => { #body } _ => {} })
}

fn run_bindings(w: &Writer, delegate: usize, state: StateId) -> Ident {
    w.routine(
        state,
        &[w.names.snake(state), "binds", &w.topic(Family::Multicast(delegate))],
        move |w| {
            let family = Family::Multicast(delegate);
            let Names { support, outcome, .. } = w.names;
            let own = w.selection.rules_of(family, state).iter().map(|&rule| {
                let around =
                    &Surroundings { dropped: attempts::leave(), ..Surroundings::default() };
                let step =
                    attempts::leavable(w, rule, stages::perform(w, rule, around).into_statements());
                let body = code!(#step outcome = #outcome::Handled;);
                let Some(flag) = match_flag(w, rule) else {
                    return if_bound(w, family, rule, false, &body);
                };
                let bindings = actions::rebind(w, rule, family, None);
                let lints = lint_attributes(&w.graph[rule].attributes);
                code!(#lints if #STEP.#flag { #bindings #body })
            });
            let children = for_active_children(w, family, state, |child| {
                let run = w
                    .selection
                    .answers(family, child)
                    .then(|| triggers::select(w, &run_bindings(w, delegate, child), family))?;
                Some(code!(outcome = #support::merge(outcome, #run);))
            });
            let body = code!(let mut outcome = #outcome::Ignored; #(#own)* #children outcome);
            w.method(&triggers::selection(w, family).0, body)
                .returning(outcome)
                .inlined_if(offers::is_inlined(w, state))
        },
    )
}
