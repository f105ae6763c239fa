//! Conduits: one function each, which remembers its verdict for the rest of the selection.
//!
//! That keeps both the code and the time linear in the number of conduits, however many paths lead
//! through them.

use proc_macro2::{Ident, TokenStream};

use super::states::{build, inspect};
use super::{call, user_code};
use crate::collections::Gather;
use crate::emit::writing::Writer;
use crate::emit::writing::locals::{END, ROUTES};
use crate::emit::writing::names::{Names, ident, number};
use crate::emit::writing::routines::Function;
use crate::plan::moves::{Arrival, Move};
use crate::resolve::code::Code;
use crate::resolve::graph::{ConduitId, ROOT, RuleId, Target};
use crate::resolve::key;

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

fn route_field(w: &Writer, conduit: ConduitId) -> Ident {
    ident(&format!("through_{}", w.names.conduit(conduit)))
}

fn guards_field(w: &Writer, conduit: ConduitId) -> Ident {
    ident(&format!("guards_of_{}", w.names.conduit(conduit)))
}

/// A bare `pop` matches for some rules and not for others, so each conduit then has two verdicts.
fn verdict(w: &Writer, conduit: ConduitId) -> TokenStream {
    let field = route_field(w, conduit);
    if w.needs.conduits_pop {
        code!(#ROUTES.#field[can_pop as usize])
    } else {
        code!(#ROUTES.#field)
    }
}

pub fn conduit_types(w: &Writer) -> Vec<TokenStream> {
    if w.graph.conduits.is_empty() {
        return Vec::new();
    }
    let Names { support, option, .. } = w.names;
    let end = w.names.hidden("End");
    let mut ends = Vec::new();
    let mut fields = Vec::new();
    for (conduit, id) in w.graph.conduits.iter().zip((0..).map(ConduitId)) {
        for (index, branch) in conduit.branches.iter().enumerate() {
            let target =
                branch.target.as_ref().filter(|target| !matches!(target, Target::Conduit(..)));
            let name = end_name(w, (id, index));
            ends.extend(target.map(|target| {
                if target.steps().is_some() { code!(#name(usize)) } else { code!(#name) }
            }));
        }
        let route = code!(#support::Route<#end>);
        let untried = code!(#support::Route::Untried);
        if w.needs.conduits_pop {
            let guards = number(conduit.branches.len() + 1);
            fields.push((route_field(w, id), code!([#route; 2]), code!([#untried; 2])));
            fields.push((
                guards_field(w, id),
                code!([#option<bool>; #guards]),
                code!([#option::None; #guards]),
            ));
        } else {
            fields.push((route_field(w, id), route, untried));
        }
    }
    let mut items =
        vec![code!(#[derive(::core::clone::Clone, ::core::marker::Copy)] enum #end { #(#ends),* })];
    items.extend(call::scratch_struct(
        &w.names.hidden("Routes"),
        &code!(),
        &code!(),
        &fields,
        &code!(),
    ));
    items
}

fn route_parameters(w: &Writer) -> TokenStream {
    let ty = w.names.hidden("Routes");
    let can_pop = w.needs.conduits_pop.then(|| code!(can_pop: bool,));
    code!(#can_pop #ROUTES: &mut #ty,)
}

/// Calls a conduit's routine, from a rule or from another conduit.
pub fn follow(w: &Writer, routine: &Ident, rule: Option<RuleId>) -> TokenStream {
    let can_pop = w.needs.conduits_pop.then(|| {
        let Some(rule) = rule else { return code!(can_pop) };
        let pop = w.plan.moves_of(rule).iter().find(|way| matches!(way.arrival, Arrival::Pop));
        pop.map_or_else(|| code!(false), |pop| inspect::can_pop(w, pop))
    });
    let can_pop = can_pop.into_iter();
    w.invoke(routine, &code!(#(#can_pop,)* #ROUTES,))
}

fn conduit_guard(w: &Writer, conduit: ConduitId, index: usize, guard: &Code) -> TokenStream {
    let guard = user_code::guard(w, guard);
    let field = guards_field(w, conduit);
    let index = number(index);
    if w.needs.conduits_pop {
        code!(*#ROUTES.#field[#index].get_or_insert_with(|| #guard))
    } else {
        guard
    }
}

pub fn route(w: &Writer, id: ConduitId) -> Ident {
    w.routine(ROOT, &["route", w.names.conduit(id)], move |w| {
        let conduit = &w.graph[id];
        let Names { support, option, .. } = w.names;
        let branches = conduit.branches.iter().enumerate().map(|(index, branch)| {
            let open =
                |end: &TokenStream| code!(break 'branches #support::Route::Open(#index, #end););
            let body = match &branch.target {
                None => code!(),
                Some(Target::Conduit(next, _)) => {
                    let next = follow(w, &route(w, *next), None);
                    let open = open(&code!(end));
                    code!(if let #option::Some(end) = #next { #open })
                }
                Some(target) => {
                    let steps = target.steps().map(|steps| user_code::guard(w, steps)).into_iter();
                    let open = open(&end_value(w, (id, index), target));
                    if matches!(target, Target::Pop(_, None)) {
                        code!(if can_pop { #open })
                    } else {
                        code!(#(let steps: usize = #steps;)* #open)
                    }
                }
            };
            let guard = branch
                .guard
                .as_ref()
                .map_or_else(|| code!(true), |guard| conduit_guard(w, id, index + 1, guard));
            code!(if #guard { #body })
        });
        let condition = conduit
            .condition
            .as_ref()
            .map_or_else(|| code!(true), |condition| conduit_guard(w, id, 0, condition));
        let verdict = verdict(w, id);
        let end = w.names.hidden("End");
        let body = code! {
            if let #support::Route::Untried = #verdict {
                #verdict = 'branches: {
                    if #condition { #(#branches)* }
                    #support::Route::Closed
                };
            }
            #verdict.end()
        };
        w.method(&route_parameters(w), body).returning(&code!(#option<#end>))
    })
}

/// The actions of the branches that a rule's selection went through.
pub fn conduit_actions(w: &Writer, rule: RuleId) -> Option<TokenStream> {
    let &Target::Conduit(conduit, _) = w.graph[rule].target().filter(|_| w.needs.conduits_act)?
    else {
        return None;
    };
    let actions = follow(w, &route_actions(w, conduit), Some(rule));
    Some(code!(#actions;))
}

pub fn route_actions(w: &Writer, id: ConduitId) -> Ident {
    w.routine(ROOT, &["act_in", w.names.conduit(id)], move |w| {
        let support = &w.names.support;
        let arms = w.graph[id].branches.iter().enumerate().filter_map(|(index, branch)| {
            let facts = user_code::facts(w, branch.action.as_ref().as_slice());
            let action = branch.action.as_ref().map(|action| user_code::action(w, action, None));
            let next = match branch.target {
                Some(Target::Conduit(next, _)) => Some(follow(w, &route_actions(w, next), None)),
                _ => None,
            };
            let is_idle = action.is_none() && next.is_none();
            let next = next.into_iter();
            (!is_idle)
                .then(|| code!(#support::Route::Open(#index, _) => { #facts #action #(#next;)* }))
        });
        let verdict = verdict(w, id);
        w.method(&route_parameters(w), code!(match #verdict { #(#arms)* _ => {} }))
    })
}

pub fn branch_value(w: &Writer, conduit: ConduitId, branch: usize, number: usize) -> Ident {
    w.routine(ROOT, &[w.names.conduit(conduit), "value", &number.to_string()], move |w| {
        let values = w.graph[conduit].branches[branch].target.iter().gather(Target::values);
        let mut function = w.method(&code!(), code!());
        for value in values.filter(|value| value.number == number) {
            let facts = user_code::facts(w, &[&value.value]);
            let expression = user_code::whole_body(w, &value.value, &build::field_type(w, value));
            function = w
                .method(&code!(), code!(#facts #expression))
                .returning(&build::field_type(w, value));
        }
        function
    })
}
