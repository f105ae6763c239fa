//! The names and the parameters of the typed methods.

use proc_macro2::{Ident, Span, TokenStream};

use crate::collections::Gather;
use crate::emit::engine::{patterns, triggers};
use crate::emit::writing::Writer;
use crate::emit::writing::names::{at, ident, snake_case};
use crate::parse::syntax::PayloadField;
use crate::plan::typestate::Call;
use crate::resolve::graph::{Events, Variant};
use crate::resolve::key;
use crate::tokens;

/// A typed method before its result is known.
pub struct Signature {
    pub name: String,
    pub span: Span,
    /// The end of the name of its result's enum.
    pub title: String,
    pub parameters: TokenStream,
    /// The call on the plain machine, up to its context.
    pub method: TokenStream,
    pub arguments: TokenStream,
}

pub fn signature(w: &Writer, call: Call) -> Signature {
    match (call, &w.graph.events) {
        (Call::Event(index), Some(Events::Declared { variants, .. })) => {
            event_signature(w, &variants[index])
        }
        (Call::Delegate(index), _) => {
            let delegate = &w.graph.delegates[index].name;
            let (parameters, arguments) = triggers::delegate_arguments(w, index);
            let name = key(delegate);
            let words = name.split('_').gather(|word| {
                word.chars().take(1).gather(char::to_uppercase).chain(word.chars().skip(1))
            });
            Signature {
                title: words.collect(),
                name,
                span: delegate.span(),
                parameters,
                method: code!(#delegate),
                arguments,
            }
        }
        _ => {
            let time = &w.names.time;
            let span = Span::mixed_site();
            Signature {
                name: "tick".to_owned(),
                span,
                title: "Tick".to_owned(),
                parameters: code!(dt: #time,),
                method: code!(tick),
                arguments: code!(dt,),
            }
        }
    }
}

/// The payload's fields become the arguments.
fn event_signature(w: &Writer, variant: &Variant) -> Signature {
    let is_tuple = variant.is_tuple();
    let mut parameters = TokenStream::new();
    let mut fields = TokenStream::new();
    for (index, PayloadField { conditions, name, ty }) in variant.fields().into_iter().enumerate() {
        let name = name.unwrap_or_else(|| ident(&format!("value_{index}")).into());
        let ty = tokens::stream(&ty);
        parameters.extend(code!(#conditions #name: #ty,));
        fields.extend(code!(#conditions #name,));
    }
    let path = patterns::variant_path(w, &variant.name);
    let title = key(&variant.name);
    let arguments = if is_tuple { code!(#path(#fields),) } else { code!(#path { #fields },) };
    Signature {
        name: snake_case(&title),
        span: variant.name.span(),
        title,
        parameters,
        method: code!(send),
        arguments,
    }
}

/// `Move` becomes `r#move`. The few keywords that cannot be raw get a `_`.
pub fn method_name(name: &str, span: Span) -> Ident {
    let span = at(span);
    match name {
        "self" | "super" | "crate" | "_" => Ident::new(&format!("{name}_"), span),
        _ if name == "gen" || syn::parse_str::<Ident>(name).is_err() => Ident::new_raw(name, span),
        _ => Ident::new(name, span),
    }
}
