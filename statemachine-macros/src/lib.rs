//! The compiler behind `statemachine::state_machine!`. Use it through that crate.
//!
//! A definition passes through five stages, each in a folder of its own: `parse`, `resolve`, `check`,
//! `plan` and `emit`. The first three collect errors and carry on, so that a definition with mistakes
//! still expands to a machine that the code around it can use.

mod check;
mod collections;
mod emit;
mod errors;
mod fragments;
mod parse;
mod plan;
mod resolve;
#[cfg(test)]
#[allow(clippy::disallowed_methods, clippy::disallowed_types)]
mod tests;
mod text;
mod tokens;

use proc_macro2::{TokenStream, TokenTree};
use quote::quote;

use errors::Errors;
use parse::Configuration;

/// Takes `$crate [verdicts on cfg predicates] { definition }`.
#[doc(hidden)]
#[proc_macro]
pub fn expand(input: proc_macro::TokenStream) -> proc_macro::TokenStream {
    let input: Vec<TokenTree> = TokenStream::from(input).into_iter().collect();
    let [runtime, TokenTree::Group(verdicts), TokenTree::Group(definition)] = input.as_slice()
    else {
        return quote!(::core::compile_error!("call `statemachine::state_machine!` instead");)
            .into();
    };
    let verdicts =
        tokens::read(verdicts.stream()).iter().map(|verdict| verdict.is_word("true")).collect();
    let (code, errors) =
        compile(runtime, verdicts, &definition.stream(), cfg!(feature = "testing"));
    let errors = errors.to_compile_errors();
    // Errors change with each keystroke, which would shift the code under an editor's cursor.
    quote!(#code #errors).into()
}

fn compile(
    runtime: &TokenTree,
    verdicts: Vec<bool>,
    input: &TokenStream,
    is_for_tests: bool,
) -> (TokenStream, Errors) {
    let mut errors = Errors::default();
    let mut configuration = Configuration::new(verdicts);
    let definition = parse::parse(input.clone(), &mut configuration, &mut errors);
    if let Some(question) = configuration.ask_rustc(runtime, input) {
        return (question, Errors::default());
    }
    let code = match definition {
        Ok(definition) if !definition.attributes.is_disabled => {
            let graph = resolve::resolve(definition, &mut errors);
            let checked = check::check(graph, &mut errors);
            let plan = plan::plan(&checked);
            emit::emit(
                &plan,
                runtime,
                &emit::Options {
                    has_errors: !errors.is_empty(),
                    warnings: errors.warnings(),
                    is_for_tests,
                },
            )
        }
        _ => TokenStream::new(),
    };
    (code, errors)
}
