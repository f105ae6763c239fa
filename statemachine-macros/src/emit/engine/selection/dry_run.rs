//! `dry_run`: the selection for an event, with a second copy of the guards and nothing that acts.
//!
//! A rule leaves from inside the guard of its arm, so the event is never taken apart.

use proc_macro2::{Ident, Span, TokenStream};

use super::delegates::for_active_children;
use super::{admission, arms};
use crate::emit::engine::conduits::routes;
use crate::emit::engine::patterns;
use crate::emit::engine::states::inspect;
use crate::emit::engine::steps::choices;
use crate::emit::writing::Writer;
use crate::emit::writing::lints::lint_attributes;
use crate::emit::writing::locals::{EVENT, OUTCOME};
use crate::emit::writing::names::{Names, number};
use crate::emit::writing::routines::Function;
use crate::plan::layout::Slot;
use crate::plan::sharing::Family;
use crate::resolve::graph::{Effect, ROOT, RuleId, StateId};

pub fn dry_run(w: &Writer) -> Ident {
    w.routine(ROOT, &["dry_run"], move |w| {
        let w = &w.silent();
        let Names { support, outcome, .. } = w.names;
        let interrupted = inspect::is_interrupted(w).into_iter();
        let finished = inspect::has_finished(w).into_iter();
        let is_routed = [Family::Priority, Family::Event].iter().any(|family| w.needs.routed.contains(family));
        let routes = is_routed.then(|| routes::new_routes(w));
        let domains = has_rival_pushes(w).then(|| code!(let mut domains = #support::Domains::new();));
        let priority = priority_in(w, ROOT);
        let ordinary = ordinary_in(w, ROOT);
        let queue = number(w.graph.queue);
        let (has_limit, has_room) = if w.needs.buffers {
            (Some(code!(let mut has_limit = false;)), code!(self.kept.has_room_for(&#EVENT, has_limit)))
        } else {
            (None, code!(self.kept.len() < #queue))
        };
        let overflow = w.needs.defers.then(|| code!(if #OUTCOME == #outcome::Deferred && !(#has_room) { return #outcome::Faulted; }));
        let body = code! {
            #(if #interrupted { return #outcome::Faulted; })*
            #(if #finished { return #outcome::Ignored; })*
            #routes #domains #has_limit
            #priority
            let #OUTCOME = #ordinary;
            #overflow
            #OUTCOME
        };
        let event = w.event_type();
        let mutable = w.needs.borrows_event_mutably.then(|| code!(mut));
        let context = w.context_behind(&code!(&));
        Function::generic(code!(&self, #mutable #EVENT: #event, #context), body).returning(outcome)
    })
}

/// A `push` that loses to the rule of another region cannot overflow its stack.
fn has_rival_pushes(w: &Writer) -> bool {
    w.needs.has_stacks && w.needs.has_conflicts
}

/// Statements that return at the first `priority` rule in or inside `state` that matches.
fn priority_in(w: &Writer, state: StateId) -> TokenStream {
    let family = Family::Priority;
    let own = try_rules(w, family, state, &code!(return));
    let inside = for_active_children(w, family, state, |child| {
        w.selection.answers(family, child).then(|| priority_in(w, child))
    });
    code!(#own #inside)
}

/// An expression for what the other rules in and inside `state` come to.
fn ordinary_in(w: &Writer, state: StateId) -> TokenStream {
    let Names { support, outcome, .. } = w.names;
    let family = Family::Event;
    let label = syn::Lifetime::new(&format!("'depth_{}", w.graph[state].depth), Span::mixed_site());
    let inside = w.selection.has_rules_inside(family, state).then(|| {
        let children = for_active_children(w, family, state, |child| {
            let child = w.selection.answers(family, child).then(|| ordinary_in(w, child))?;
            Some(code!(let child = #child; #OUTCOME = #support::merge(#OUTCOME, child);))
        });
        code!(let mut #OUTCOME = #outcome::Ignored; #children if #OUTCOME != #outcome::Ignored { break #label #OUTCOME; })
    });
    let own = try_rules(w, family, state, &code!(break #label));
    code!(#label: { #inside #own #outcome::Ignored })
}

fn try_rules(
    w: &Writer,
    family: Family,
    state: StateId,
    leave: &TokenStream,
) -> Option<TokenStream> {
    let support = &w.names.support;
    let rules = Some(w.selection.rules_of(family, state)).filter(|rules| !rules.is_empty())?;
    let chosen = arms::chosen_local(w, rules);
    let inherited = w.inherited_lints(state, false);
    let arms = rules.iter().map(|&rule| {
        let lints = lint_attributes(&w.graph[rule].attributes);
        let pattern = patterns::trigger_pattern(w, rule, true);
        let conditions = patterns::trigger_test(w, rule).into_iter().chain(admission::admission(w, rule));
        let verdict = verdict(w, rule);
        code!(#inherited #lints #[allow(unused_variables)] #pattern if { if #(#conditions &&)* true { #leave { #verdict }; } false } => #support::broken(),)
    });
    Some(code!(#chosen match #EVENT { #(#arms)* _ => {} }))
}

/// The inside of a block that gives the outcome of a rule that is selected.
fn verdict(w: &Writer, id: RuleId) -> TokenStream {
    let outcome = &w.names.outcome;
    let rule = &w.graph[id];
    if rule.target().is_none() {
        let has_limit = rule.buffer_time().map(|_| code!(has_limit = true;));
        let is_deferred = matches!(rule.effect, Effect::Defer(_));
        return if is_deferred {
            code!(#has_limit #outcome::Deferred)
        } else {
            code!(#outcome::Handled)
        };
    }
    let room = choices::by_choice(w, choices::own_choice(w, id).as_ref(), id, &|way| {
        let [start, end] = [way.domain.0, w.graph[way.domain].end].map(number);
        let is_kept = (has_rival_pushes(w) && w.plan.is_shared(id))
            .then(|| code!(domains.reserve(#start, #end)));
        if !way.is_push() {
            return is_kept.map(|reserve| code!(#reserve;)).unwrap_or_default();
        }
        let is_kept = is_kept.into_iter();
        let is_full = w.ask_slot(way.domain, Slot::Stack, &code!(is_full()));
        code!(if #(#is_kept &&)* #is_full { return #outcome::Faulted; })
    });
    code!(#room #outcome::Transitioned)
}
