//! The patterns of triggers, and the names of events.

use proc_macro2::{Ident, TokenStream, TokenTree};
use quote::quote_spanned;

use crate::emit::writing::Writer;
use crate::emit::writing::locals::EVENT;
use crate::emit::writing::names::{at, respan};
use crate::resolve::graph::{Alternative, Events, ROOT, RuleId, Shape, Trigger};
use crate::resolve::patterns::pinned;
use crate::tokens::{self, Token};

/// One of the patterns of a rule. With `is_probe` it only decides, and another copy binds for the action.
pub fn written_pattern(w: &Writer, id: RuleId, pattern: &[Token], is_probe: bool) -> TokenStream {
    let rule = &w.graph[id];
    let is_used = |name: &Ident| {
        rule.deciding_code().chain(rule.acting_code()).any(|code| code.mentions(name))
    };
    let pattern = pinned(pattern, &is_used);
    if is_probe { without_mut(&pattern) } else { tokens::stream(&pattern) }
}

pub fn trigger_pattern(w: &Writer, id: RuleId, is_probe: bool) -> TokenStream {
    let written = |pattern: &[Token]| written_pattern(w, id, pattern, is_probe);
    match &w.graph[id].trigger {
        Trigger::Event { alternatives, .. } if is_tested_by_guard(alternatives) => {
            let binding = written(&alternatives[0].binding);
            code!(#binding _)
        }
        Trigger::Event { alternatives, .. } => {
            let bound_name =
                |alternative: &Alternative| tokens::stream(&alternative.binding).to_string();
            let runs = alternatives.chunk_by(|first, second| {
                !first.binding.is_empty() && bound_name(first) == bound_name(second)
            });
            let alternatives = runs.map(|run| {
                let binding = written(&run[0].binding);
                let shapes = run.iter().map(|alternative| shaped(w, &alternative.shape, &written));
                if run.len() > 1 {
                    code!(#binding (#(#shapes)|*))
                } else {
                    code!(#binding #(#shapes)*)
                }
            });
            code!(#(#alternatives)|*)
        }
        Trigger::Done(state, _) if *state != ROOT => w.state_value(*state),
        Trigger::Bind { patterns, span, .. } => {
            let patterns = patterns.iter().map(|pattern| written(pattern));
            quote_spanned!(at(*span)=> (#(#patterns,)*))
        }
        Trigger::Answer { pattern, .. } | Trigger::Error(pattern) => written(pattern),
        _ => code!(_),
    }
}

/// The test of the local `event` for a rule that cannot do it in its pattern.
pub fn trigger_test(w: &Writer, id: RuleId) -> Option<TokenStream> {
    let Trigger::Event { alternatives, .. } = &w.graph[id].trigger else { return None };
    let tests = alternatives.iter().map(|Alternative { shape, .. }| {
        if let Shape::VariantOrConstant(name) = shape {
            return is_named(w, name, &code!(#EVENT));
        }
        let pattern = shaped(w, shape, &|pattern| written_pattern(w, id, pattern, true));
        code!(::core::matches!(#EVENT, #pattern))
    });
    is_tested_by_guard(alternatives).then(|| code!((#(#tests)||*)))
}

/// The head of an arm for `*event` that matches all that the name in `shape` stands for.
pub fn arm_for_name(w: &Writer, shape: &Shape) -> TokenStream {
    match shape {
        Shape::Variant { name, .. } => any_payload(w, name),
        Shape::VariantOrConstant(name) => {
            let test = is_named(w, name, &code!(*#EVENT));
            code!(_ if #test)
        }
        other => shaped(w, other, &tokens::stream),
    }
}

pub fn any_payload(w: &Writer, variant: &Ident) -> TokenStream {
    let path = variant_path(w, variant);
    quote_spanned!(at(variant.span())=> #path { .. })
}

fn shaped(w: &Writer, shape: &Shape, written: &dyn Fn(&[Token]) -> TokenStream) -> TokenStream {
    match shape {
        Shape::Any(span) => quote_spanned!(at(*span)=> _),
        Shape::Value(pattern) => written(pattern),
        Shape::Constant { path, .. } => tokens::stream(&pinned(path, &|_| false)),
        Shape::Variant { name, payload: None } | Shape::VariantOrConstant(name) => {
            any_payload(w, name)
        }
        Shape::Variant { name, payload: Some(payload) } => {
            let path = variant_path(w, name);
            let payload = written(&[Token::new(payload.clone().into())]);
            code!(#path #payload)
        }
    }
}

/// `HeroEvent::Jump`, or just the name where the events have no variants.
pub fn variant_path(w: &Writer, name: &Ident) -> TokenStream {
    let span = at(name.span());
    let path = match &w.graph.events {
        Some(Events::External(events)) if events.is_struct(name) => {
            return located_at(events.path.as_deref().unwrap_or_default(), name);
        }
        Some(Events::External(events)) => events.path.as_ref().map(|path| located_at(path, name)),
        _ => Some(TokenTree::from(Ident::new(&format!("{}Event", w.names.machine()), span)).into()),
    };
    let path = path.into_iter();
    quote_spanned!(span=> #(#path::)* #name)
}

/// Whether the place `event` holds the variant or the constant `name`.
fn is_named(w: &Writer, name: &Ident, event: &TokenStream) -> TokenStream {
    let references = w.graph.external_events().map_or(0, |events| events.references);
    let stars = (0..references).map(|_| code!(*));
    let view = code!(view(&#(#stars)* #event, &__Constant::#name, &__Constant::__Other));
    let pattern = quote_spanned!(at(name.span())=> __Either::#name { .. });
    with_lookup(w, name, &view, |view| code!(::core::matches!(*#view, #pattern)))
}

/// The value of the variant or the constant `name`.
pub fn named_value(w: &Writer, name: &Ident) -> TokenStream {
    with_lookup(w, name, &quote_spanned!(at(name.span())=> value(__Either::#name)), |value| value)
}

/// Calls `method` on the runtime's `Lookup` of `name`, where `support/lookup.rs` says how that works.
fn with_lookup(
    w: &Writer,
    name: &Ident,
    method: &TokenStream,
    finish: impl Fn(TokenStream) -> TokenStream,
) -> TokenStream {
    let support = &w.names.support;
    let ty = w
        .graph
        .external_events()
        .and_then(|events| events.path.as_ref())
        .map(|path| tokens::stream(path));
    let own = respan(name);
    let call = |method: &TokenStream| code!({ const #own: () = (); { use self::*; #support::lookup::<__Event, _, { <__Event as __Probe>::HAS_VARIANT }>(&#own).#method } });
    let kind = call(&code!(kind()));
    let result = finish(call(method));
    code!(({
        #[allow(warnings, clippy::all, clippy::pedantic)]
        let result = {
            use #support::{NoConstant as _, Variant as _};
            enum __Constant { #own, __Other }
            type __Event = #ty;
            trait __Probe { type #own; const HAS_VARIANT: bool; }
            impl __Probe for __Event {
                type #own = #support::NoVariant;
                const HAS_VARIANT: bool = #support::size_of_result(&|| #support::matched_by(|value| if let Self::#own { .. } = value {}).kind()) == 0;
            }
            type __Either = <#support::Kind<{ #support::size_of_result(&|| #kind) }> as #support::Choose<__Event, __Constant>>::Type;
            #result
        };
        result
    }))
}

fn is_tested_by_guard(alternatives: &[Alternative]) -> bool {
    alternatives.iter().any(|alternative| matches!(alternative.shape, Shape::VariantOrConstant(_)))
}

/// An error about a whole pattern should point at the rule, not at the `events` setting.
fn located_at(path: &[Token], name: &Ident) -> TokenStream {
    tokens::located_at(tokens::stream(path), name.span())
}

/// `pattern` with `mut name` as `name`, where nothing will change the binding.
fn without_mut(pattern: &[Token]) -> TokenStream {
    let binds_mutably = |index: usize| {
        pattern[index].is_word("mut")
            && !(index > 0
                && (pattern[index - 1].is_word("ref") || pattern[index - 1].is_punct('&')))
    };
    let kept = pattern.iter().enumerate().filter(|&(index, _)| !binds_mutably(index));
    kept.map(|(_, token)| match token.group() {
        Some(group) => tokens::regroup(group, without_mut(&tokens::read(group.stream()))),
        None => token.tree.clone(),
    })
    .collect()
}
