//! How a trigger, and the notes of a selection, pass from one routine to the next.

use proc_macro2::{Ident, TokenStream};

use super::conduits::routes;
use crate::emit::writing::Writer;
use crate::emit::writing::lints::allow_owned_pointee;
use crate::emit::writing::locals::{DONE, EVENT, ROUTES, STEP};
use crate::emit::writing::names::ident;
use crate::plan::sharing::Family;
use crate::resolve::graph::Parameter;
use crate::resolve::key;
use crate::tokens::{self, Token};

/// The parameters that say what happened, and the arguments that pass them on.
pub fn trigger(w: &Writer, family: Family) -> (TokenStream, TokenStream) {
    match family {
        Family::Priority | Family::Event | Family::Error => {
            let ty = carried_type(w, family);
            let mutable = w.needs.borrows_event_mutably.then(|| code!(mut));
            (code!(#mutable #EVENT: #ty,), code!(#EVENT,))
        }
        Family::Done => {
            let ty = &w.names.state;
            (code!(#DONE: #ty,), code!(#DONE,))
        }
        Family::Always | Family::Answer => (code!(), code!()),
        Family::Delegate(delegate) | Family::Multicast(delegate) | Family::Query(delegate) => {
            delegate_arguments(w, delegate)
        }
    }
}

/// The type of what passes from state to state until a rule takes it.
pub fn carried_type(w: &Writer, family: Family) -> TokenStream {
    match family {
        Family::Priority | Family::Event => w.event_type(),
        Family::Error => w.error_type(),
        _ => code!(()),
    }
}

/// The trigger, and the notes that one selection keeps.
pub fn selection(w: &Writer, family: Family) -> (TokenStream, TokenStream) {
    let (mut parameters, mut arguments) = trigger(w, family);
    if w.needs.shared.contains(&family) {
        let ty = w.names.hidden("Step");
        parameters.extend(code!(#STEP: &mut #ty,));
        arguments.extend(code!(#STEP,));
    }
    if w.needs.routed.contains(&family) {
        let ty = routes::routes_type(w);
        parameters.extend(code!(#ROUTES: &mut #ty,));
        arguments.extend(code!(#ROUTES,));
    }
    (parameters, arguments)
}

/// Sets up those notes for `families`.
pub fn selection_notes(w: &Writer, families: &[Family]) -> TokenStream {
    let step = w.names.hidden("Step");
    let step = families
        .iter()
        .any(|family| w.needs.shared.contains(family))
        .then(|| code!(let #STEP = &mut #step::new();));
    let routes = families
        .iter()
        .any(|family| w.needs.routed.contains(family))
        .then(|| routes::new_routes(w));
    code!(#step #routes)
}

pub fn select(w: &Writer, routine: &Ident, family: Family) -> TokenStream {
    w.invoke(routine, &selection(w, family).1)
}

pub fn subject_of(w: &Writer, family: Family) -> TokenStream {
    match family {
        Family::Priority | Family::Event | Family::Error => code!(#EVENT),
        Family::Done => code!(#DONE),
        Family::Always | Family::Answer => code!(()),
        Family::Delegate(delegate) | Family::Multicast(delegate) | Family::Query(delegate) => {
            delegate_subject(w, delegate)
        }
    }
}

pub fn argument_names(w: &Writer, delegate: usize) -> Vec<Ident> {
    let parameters = w.graph.delegates[delegate].parameters.iter().enumerate();
    parameters
        .map(|(index, parameter)| ident(&format!("{}_{index}", key(&parameter.name))))
        .collect()
}

pub fn delegate_arguments(w: &Writer, delegate: usize) -> (TokenStream, TokenStream) {
    let names = argument_names(w, delegate);
    let types = w.graph.delegates[delegate]
        .parameters
        .iter()
        .map(|parameter| tokens::stream(&parameter.ty));
    let allows = w.graph.delegates[delegate]
        .parameters
        .iter()
        .map(|parameter| allow_owned_pointee(&parameter.ty));
    (code!(#(#allows #names: #types,)*), code!(#(#names,)*))
}

/// The arguments as a tuple to match on. A `&mut` is lent again, so that the next binding has it too.
fn delegate_subject(w: &Writer, delegate: usize) -> TokenStream {
    let arguments =
        argument_names(w, delegate).into_iter().zip(&w.graph.delegates[delegate].parameters);
    let arguments =
        arguments.map(
            |(name, Parameter { ty, .. })| {
                if is_mutable_reference(ty) { code!(&mut *#name) } else { code!(#name) }
            },
        );
    code!((#(#arguments,)*))
}

fn is_mutable_reference(ty: &[Token]) -> bool {
    match tokens::unwrapped(ty).as_slice() {
        [ampersand, quote, _, word, ..] if quote.is_punct('\'') => {
            ampersand.is_punct('&') && word.is_word("mut")
        }
        [ampersand, word, ..] => ampersand.is_punct('&') && word.is_word("mut"),
        _ => false,
    }
}
