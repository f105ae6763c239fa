//! What must hold for a rule to match, beyond its trigger, and which of its choices it makes.

use proc_macro2::{Span, TokenStream};

use crate::emit::engine::states::inspect;
use crate::emit::engine::steps::choices;
use crate::emit::engine::{conduits, details, user_code};
use crate::emit::writing::Writer;
use crate::emit::writing::locals::{CHOSEN, END, TIP};
use crate::plan::layout::Slot;
use crate::plan::moves::{Arrival, Move, is_decided_late};
use crate::resolve::code::{Code, Fact};
use crate::resolve::graph::{ConduitId, RuleId, Target};

/// The choice that a rule makes by where its conduit leads.
fn conduit_decision(
    w: &Writer,
    rule: RuleId,
    conduit: (ConduitId, Span),
    arguments: &[Code],
) -> TokenStream {
    let option = &w.names.option;
    let ty = w.names.hidden("Choice");
    let mut arms = TokenStream::new();
    for ways in
        w.plan.moves_of(rule).chunk_by(|first, second| first.way.branch == second.way.branch)
    {
        if ways[0].bundle.is_some() {
            continue;
        }
        let target = ways[0].way.target;
        let end = conduits::route_end(w, &ways[0]);
        let mut decision = decision_on_way(w, ways, target.steps().map(|_| code!(steps)));
        if let Some(has_effect) = has_effect(w, rule, Some(target)) {
            decision = code!(if #has_effect { #decision } else { #ty::None });
        }
        arms.extend(code!(#option::Some(#end) => #decision,));
    }
    // An outer bundle can have the ways of an inner one too, for the rules of other states.
    let mut bundled = w.plan.choices_of(rule);
    bundled.retain(|way| way.bundle.is_some());
    for domain in w.graph.lineage(w.graph[rule].state) {
        let Some(index) = bundled.iter().position(|way| way.domain == domain) else { continue };
        let way = bundled.swap_remove(index);
        let test = way
            .bundle
            .filter(|_| !bundled.is_empty())
            .map(|bundle| conduits::is_in_bundle(w, bundle));
        let core = w.own_type();
        let test = test.map(|test| code!(if #core::#test(#END)));
        let choice = choices::choice(w, way);
        arms.extend(code!(#option::Some(#END) #test => #choice,));
    }
    let route = conduits::follow(w, conduit, arguments, Some(rule));
    code!(match #route { #arms _ => #ty::None })
}

/// All that must hold, beyond the trigger, for a rule to match. It may set the local `chosen`.
pub fn admission(w: &Writer, id: RuleId) -> Vec<TokenStream> {
    let rule = &w.graph[id];
    let mut conditions = Vec::from_iter(
        rule.guard
            .as_ref()
            .map(|guard| details::or_verdict(w, user_code::guard(w, guard), id.0, "GuardFalse")),
    );
    if is_decided_late(rule) {
        let decision = decision(w, id);
        let ty = w.names.hidden("Choice");
        let is_open =
            code!({ #CHOSEN = #decision; match #CHOSEN { #ty::None => false, _ => true } });
        let verdict =
            if matches!(rule.target(), Some(Target::Conduit(..))) { "NoWay" } else { "NoWayBack" };
        conditions.push(details::or_verdict(w, is_open, id.0, verdict));
    } else if let [way @ Move { arrival: Arrival::Pop, .. }] = w.plan.moves_of(id) {
        conditions.push(details::or_verdict(w, inspect::can_pop(w, way), id.0, "NoWayBack"));
    }
    conditions
}

pub fn is_not_skipped(w: &Writer, rule: RuleId) -> Option<TokenStream> {
    let has_effect = has_effect(w, rule, w.graph[rule].target())?;
    Some(details::or_verdict(w, has_effect, rule.0, "AlreadyThere"))
}

fn has_effect(w: &Writer, rule: RuleId, target: Option<&Target>) -> Option<TokenStream> {
    let active = w
        .graph
        .skipped_while(&w.graph[rule], target?)?
        .into_iter()
        .map(|state| inspect::ask(w, Fact::IsIn(state)));
    Some(code!((#(!#active)||*)))
}

fn decision(w: &Writer, id: RuleId) -> TokenStream {
    match w.graph[id].target() {
        Some(Target::Conduit(conduit, span, arguments)) => {
            conduit_decision(w, id, (*conduit, *span), arguments)
        }
        target => {
            let steps = target.and_then(Target::steps).map(|steps| user_code::guard(w, steps));
            decision_on_way(w, w.plan.moves_of(id), steps)
        }
    }
}

/// Chooses among the moves of one way: the `pop` or the `revert`, or else its `else`.
fn decision_on_way(w: &Writer, moves: &[Move], steps: Option<TokenStream>) -> TokenStream {
    let option = &w.names.option;
    let ty = w.names.hidden("Choice");
    let choice = |index: usize| {
        moves.get(index).map_or_else(|| code!(#ty::None), |way| choices::choice(w, way))
    };
    let first = choice(0);
    let second = choice(1);
    match moves.first() {
        Some(pop @ Move { arrival: Arrival::Pop, .. }) => {
            let can_pop = inspect::can_pop(w, pop);
            code!(if #can_pop { #first } else { #second })
        }
        Some(Move { arrival: Arrival::Revert, domain, .. }) => {
            let steps = steps.unwrap_or_else(|| code!(1));
            let back = w.ask_slot(*domain, Slot::Ring, &code!(back(steps)));
            code!({
                let steps: usize = #steps;
                match #back { #option::Some(#TIP) => #first, #option::None => #second }
            })
        }
        _ => first,
    }
}
