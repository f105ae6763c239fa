//! Tests of the whole pipeline that need no rustc. Those that do are in the workspace's `tests/`.

mod corpus;
mod expansion;
mod layers;
mod limits;
mod mutations;
mod plans;
mod table;
mod text;

use proc_macro2::{Ident, Span, TokenStream};

use crate::errors::Errors;

/// Compiles a definition, with every `cfg` predicate true.
fn compile(definition: &TokenStream) -> (TokenStream, Errors) {
    crate::compile(
        &Ident::new("statemachine", Span::call_site()).into(),
        vec![true; 16],
        definition,
        false,
    )
}

fn messages(errors: &Errors) -> Vec<String> {
    errors.iter().map(ToString::to_string).collect()
}

fn expand(definition: &str) -> TokenStream {
    let (code, errors) = compile(&definition.parse().unwrap());
    assert_eq!(messages(&errors), [""; 0]);
    code
}
