//! Conduits: a routine that decides, and others for the actions and the fields of the way that it has found.

pub mod effects;
pub mod routes;

use proc_macro2::{Ident, Span, TokenStream};

use super::states::inspect;
use super::{details, user_code};
use crate::emit::writing::Writer;
use crate::emit::writing::lints::{allow_owned_pointee, lint_attributes};
use crate::emit::writing::locals::END;
use crate::emit::writing::names::{Names, at, ident};
use crate::emit::writing::routines::Function;
use crate::plan::moves::{Arrival, Move};
use crate::plan::passing;
use crate::resolve::code::Code;
use crate::resolve::graph::{ConduitId, Parameter, ROOT, RuleId, Target};
use crate::resolve::key;
use crate::tokens;

fn end_name(w: &Writer, (conduit, branch): (ConduitId, usize)) -> Ident {
    ident(&format!("{}Branch{}", key(&w.graph[conduit].name), branch + 1))
}

/// The end of a route, as a value or a pattern. That of `revert(n)` carries `steps`.
fn end_value(w: &Writer, branch: (ConduitId, usize), target: &Target) -> TokenStream {
    let ty = w.names.hidden("End");
    let name = end_name(w, branch);
    if target.steps().is_some() { code!(#ty::#name(steps)) } else { code!(#ty::#name) }
}

/// The same for a move, if that goes through a conduit.
pub fn route_end(w: &Writer, way: &Move) -> Option<TokenStream> {
    Some(end_value(w, way.way.branch?, way.way.target))
}

/// Tells whether the end of a route is one of the ways in a bundle.
pub fn is_in_bundle(w: &Writer, index: usize) -> Ident {
    let bundle = &w.plan.bundles[index];
    let shared = if bundle.is_shared { "shared" } else { "" };
    w.routine(
        ROOT,
        &[w.names.conduit(bundle.conduit), "stays_in", w.names.snake(bundle.domain), shared],
        move |w| {
            let ty = w.names.hidden("End");
            let ends = w.plan.bundles[index]
                .ways
                .iter()
                .map(|&(rule, index)| route_end(w, &w.plan.moves_of(rule)[index]));
            Function::plain(code!(#END: #ty), code!(::core::matches!(#END, #(#ends)|*)))
                .returning(&code!(bool))
        },
    )
}

/// The last arguments of a conduit's routines, in a call from a rule or from another conduit.
fn notes(w: &Writer, conduit: ConduitId, rule: Option<RuleId>) -> TokenStream {
    let can_pop = w.needs.conduits_pop.then(|| {
        let Some(rule) = rule else { return code!(can_pop) };
        let pop = w.plan.moves_of(rule).iter().find(|way| matches!(way.arrival, Arrival::Pop));
        pop.map_or_else(|| code!(false), |pop| inspect::can_pop(w, pop))
    });
    let can_pop = can_pop.into_iter();
    let routes = routes::argument(w, conduit, rule);
    code!(#(#can_pop,)* #routes)
}

fn note_parameters(w: &Writer, conduit: ConduitId) -> TokenStream {
    let can_pop = w.needs.conduits_pop.then(|| code!(can_pop: bool,));
    let routes = routes::parameter(w, conduit);
    code!(#can_pop #routes)
}

/// An `Option` of where `conduit` leads, for a rule or for another conduit.
pub fn follow(
    w: &Writer,
    (conduit, span): (ConduitId, Span),
    arguments: &[Code],
    rule: Option<RuleId>,
) -> TokenStream {
    let this = &w.this;
    let mut route = route(w, conduit);
    route.set_span(at(span));
    let (arguments, before) = user_code::arguments(w, arguments);
    let notes = notes(w, conduit, rule);
    let context = w.context_argument();
    let observer = w.observer();
    let call = code!(#this.#route(#arguments #notes #context #observer));
    if arguments.is_empty() { call } else { code!(({ #before let end = #call; end })) }
}

fn guard(w: &Writer, conduit: ConduitId, index: usize, guard: Option<&Code>) -> TokenStream {
    guard.map_or_else(
        || code!(true),
        |guard| routes::once(w, conduit, index, user_code::guard(w, guard)),
    )
}

fn branch(w: &Writer, id: ConduitId, index: usize) -> TokenStream {
    let Names { support, option, .. } = w.names;
    let branch = &w.graph[id].branches[index];
    let number = w.graph.branch_number(id, index);
    let chosen = details::verdict(w, number, "Chosen");
    let otherwise = |verdict| details::verdict(w, number, verdict);
    let hold = routes::hold(w, id, &passing::held_by(w.graph, id, branch));
    let open = |end: &TokenStream| code!(#hold #chosen break 'branches #support::Route::Open(#index, #end););
    let body = match &branch.target {
        None => code!(),
        Some(Target::Conduit(next, span, arguments)) => {
            let next = follow(w, (*next, *span), arguments, None);
            let open = open(&code!(end));
            let closed = otherwise("NoWay");
            code!(if let #option::Some(end) = #next { #open } #closed)
        }
        Some(target) => {
            let steps = target.steps().map(|steps| user_code::guard(w, steps)).into_iter();
            let open = open(&end_value(w, (id, index), target));
            if matches!(target, Target::Pop(_, None)) {
                let closed = otherwise("NoWayBack");
                code!(if can_pop { #open } #closed)
            } else {
                code!(#(let steps: usize = #steps;)* #open)
            }
        }
    };
    let guard = guard(w, id, index + 1, branch.guard.as_ref());
    let refused = branch.guard.as_ref().and_then(|_| otherwise("GuardFalse")).into_iter();
    code!(if #guard { #body } #(else { #refused })*)
}

pub fn route(w: &Writer, id: ConduitId) -> Ident {
    w.routine(ROOT, &["route", w.names.conduit(id)], move |w| {
        let conduit = &w.graph[id];
        let Names { support, option, .. } = w.names;
        let branches = (0..conduit.branches.len()).map(|index| branch(w, id, index));
        let condition = guard(w, id, 0, conduit.condition.as_ref());
        let refused = details::verdict(w, w.graph.condition_number(id), "GuardFalse");
        let refused = refused.filter(|_| conduit.condition.is_some()).into_iter();
        let verdict = routes::verdict(w, id);
        let mut decide = code! {
            #verdict = 'branches: {
                if #condition { #(#branches)* } #(else { #refused })*
                #support::Route::Closed
            };
        };
        if !w.plan.passing.is_fresh(id) {
            decide = code!(if let #support::Route::Untried = #verdict { #decide });
        }
        let lints = lint_attributes(&conduit.attributes);
        let own = conduit.parameters.iter().map(|Parameter { name, ty }| {
            let allow = allow_owned_pointee(ty);
            let ty = tokens::stream(ty);
            code!(#lints #allow #name: #ty,)
        });
        let notes = note_parameters(w, id);
        let context = w.context_behind(&code!(&));
        let observer = w.observer_parameter();
        let end = w.names.hidden("End");
        Function::generic(
            code!(&self, #(#own)* #notes #context #observer),
            code!(#decide #verdict.end()),
        )
        .returning(&code!(#option<#end>))
    })
}
