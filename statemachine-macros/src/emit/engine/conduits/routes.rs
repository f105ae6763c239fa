//! What a selection has found out about the conduits: their verdicts, and the arguments that it holds.
//!
//! A conduit without parameters decides once for the whole selection. That keeps the time linear in the
//! number of conduits, however many paths lead through them. `plan::passing` tells of the others.

use proc_macro2::{Ident, TokenStream};

use super::end_name;
use crate::emit::engine::call;
use crate::emit::writing::Writer;
use crate::emit::writing::generics::angled;
use crate::emit::writing::locals::{Local, ROUTES};
use crate::emit::writing::names::{Names, ident, number};
use crate::resolve::graph::{ConduitId, RuleId, Target};
use crate::tokens;

/// Which of the verdicts and arguments are those of the rule at hand.
const PLACE: Local = Local::new("place");

fn route_field(w: &Writer, conduit: ConduitId) -> Ident {
    ident(&format!("through_{}", w.names.conduit(conduit)))
}

fn guards_field(w: &Writer, conduit: ConduitId) -> Ident {
    ident(&format!("guards_of_{}", w.names.conduit(conduit)))
}

fn argument_field(w: &Writer, conduit: ConduitId, parameter: usize) -> Ident {
    ident(&format!("argument_{}_of_{}", parameter + 1, w.names.conduit(conduit)))
}

/// A bare `pop` matches for some rules and not for others, so each conduit then has two verdicts.
fn has_two_verdicts(w: &Writer, conduit: ConduitId) -> bool {
    w.needs.conduits_pop && !w.plan.passing.is_fresh(conduit)
}

pub fn verdict(w: &Writer, conduit: ConduitId) -> TokenStream {
    let field = route_field(w, conduit);
    if w.plan.passing.is_fresh(conduit) {
        code!(#ROUTES.#field[#PLACE])
    } else if has_two_verdicts(w, conduit) {
        code!(#ROUTES.#field[can_pop as usize])
    } else {
        code!(#ROUTES.#field)
    }
}

/// The guard at `index` in `conduit`, evaluated once for both of its verdicts.
pub fn once(w: &Writer, conduit: ConduitId, index: usize, guard: TokenStream) -> TokenStream {
    let field = guards_field(w, conduit);
    let index = number(index);
    if has_two_verdicts(w, conduit) {
        code!(*#ROUTES.#field[#index].get_or_insert_with(|| #guard))
    } else {
        guard
    }
}

/// Moves `parameters` from their locals to where the actions and fields will find them.
pub fn hold(w: &Writer, conduit: ConduitId, parameters: &[usize]) -> TokenStream {
    let option = &w.names.option;
    let statements = parameters.iter().map(|&index| {
        let field = argument_field(w, conduit, index);
        let name = &w.graph[conduit].parameters[index].name;
        code!(#ROUTES.#field[#PLACE] = #option::Some(#name);)
    });
    statements.collect()
}

/// Moves them back to locals.
pub fn release(w: &Writer, conduit: ConduitId, parameters: &[usize]) -> TokenStream {
    let support = &w.names.support;
    let statements = parameters.iter().map(|&index| {
        let field = argument_field(w, conduit, index);
        let name = &w.graph[conduit].parameters[index].name;
        code!(#[allow(unused_variables)] let #name = #support::given(#ROUTES.#field[#PLACE].take());)
    });
    statements.collect()
}

pub fn routes_type(w: &Writer) -> TokenStream {
    let name = w.names.hidden("Routes");
    let held = w.plan.passing.held.iter();
    let types = angled(
        held.map(|&(conduit, index)| tokens::stream(&w.graph[conduit].parameters[index].ty)),
    );
    code!(#name #types)
}

pub fn new_routes(w: &Writer) -> TokenStream {
    let ty = routes_type(w);
    code!(let #ROUTES = &mut <#ty>::new();)
}

/// By which a routine of `conduit` gets them.
pub fn parameter(w: &Writer, conduit: ConduitId) -> TokenStream {
    let ty = routes_type(w);
    let place = w.plan.passing.is_fresh(conduit).then(|| code!(#PLACE: usize,));
    code!(#place #ROUTES: &mut #ty,)
}

/// For that parameter, from a rule or from another conduit.
pub fn argument(w: &Writer, conduit: ConduitId, rule: Option<RuleId>) -> TokenStream {
    let place = w.plan.passing.is_fresh(conduit).then(|| {
        let place = rule.map(|rule| number(w.plan.passing.place_of(w.graph, rule)));
        place.map_or_else(|| code!(#PLACE,), |place| code!(#place,))
    });
    code!(#place #ROUTES,)
}

pub fn types(w: &Writer) -> Vec<TokenStream> {
    if w.graph.conduits.is_empty() {
        return Vec::new();
    }
    let Names { support, option, .. } = w.names;
    let end = w.names.hidden("End");
    let places = number(w.plan.passing.places());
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
        if w.plan.passing.is_fresh(id) {
            fields.push((route_field(w, id), code!([#route; #places]), code!([#untried; #places])));
        } else if has_two_verdicts(w, id) {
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
    let mut generics = Vec::new();
    for &(conduit, index) in &w.plan.passing.held {
        let ty = ident(&format!("__Argument{}", generics.len() + 1));
        let none = code!([const { #option::None }; #places]);
        fields.push((argument_field(w, conduit, index), code!([#option<#ty>; #places]), none));
        generics.push(code!(#ty));
    }
    let mut items =
        vec![code!(#[derive(::core::clone::Clone, ::core::marker::Copy)] enum #end { #(#ends),* })];
    items.extend(call::scratch_struct(
        &w.names.hidden("Routes"),
        &angled(generics),
        &code!(),
        &fields,
        &code!(),
    ));
    items
}
