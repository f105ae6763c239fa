//! A query: one routine, in which the first binding that matches returns its value.

use proc_macro2::{Ident, TokenStream};

use super::delegates::{for_active_children, if_bound};
use crate::emit::engine::states::inspect;
use crate::emit::engine::{triggers, user_code};
use crate::emit::writing::Writer;
use crate::emit::writing::routines::Function;
use crate::plan::sharing::Family;
use crate::resolve::graph::{Effect, ROOT, StateId};
use crate::resolve::key;
use crate::resolve::lifetimes::with_lifetimes;
use crate::tokens;

/// The type of a delegate that is a query. It borrows for as long as the query does.
pub fn output(w: &Writer, index: usize) -> Option<TokenStream> {
    let ty = w.graph.delegates[index].output.as_ref()?;
    Some(tokens::stream(&with_lifetimes(ty, &mut || code!('__query))))
}

pub fn query(w: &Writer, index: usize) -> Ident {
    w.routine(ROOT, &["query", &key(&w.graph.delegates[index].name)], move |w| {
        let w = &w.silent();
        let output = output(w, index).unwrap_or_default();
        let parameters = triggers::delegate_arguments(w, index).0;
        let context = w.context_behind(&code!(&'__query));
        let stopped = inspect::has_finished(w).into_iter().chain(inspect::is_interrupted(w));
        let bindings = bindings_in(w, Family::Query(index), ROOT);
        let default = default(w, index);
        let body = code!(if true #(&& !#stopped)* { #bindings } #default);
        Function::query(code!(&'__query self, #parameters #context), body).returning(&output)
    })
}

/// Those of the states inside `state`, and then its own.
fn bindings_in(w: &Writer, family: Family, state: StateId) -> TokenStream {
    let mut statements = for_active_children(w, family, state, |child| {
        w.selection.answers(family, child).then(|| bindings_in(w, family, child))
    });
    let lints = w.inherited_lints(state, false);
    for &rule in w.selection.rules_of(family, state) {
        let Effect::Return(value) = &w.graph[rule].effect else { continue };
        let facts = user_code::facts(w, &[value]);
        let value = user_code::expression(w, value, None);
        let binding = if_bound(
            w,
            family,
            rule,
            false,
            &code!(#facts #[allow(unreachable_code, clippy::diverging_sub_expression)] return { #value };),
        );
        statements.extend(code!(#lints #binding;));
    }
    statements
}

fn default(w: &Writer, index: usize) -> TokenStream {
    let support = &w.names.support;
    let Some((_, default)) = w.graph.query_defaults.iter().find(|(own, _)| *own == index) else {
        return code!(#support::missing());
    };
    let arguments =
        w.graph.delegates[index].parameters.iter().zip(triggers::argument_names(w, index));
    let arguments = arguments.filter(|(parameter, _)| default.mentions(&parameter.name)).map(
        |(parameter, argument)| {
            let name = &parameter.name;
            code!(#[allow(unused_variables)] let #name = #argument;)
        },
    );
    let facts = user_code::facts(w, &[default]);
    let value = user_code::expression(w, default, None);
    code!(#(#arguments)* #facts #value)
}
