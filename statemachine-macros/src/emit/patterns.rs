//! The patterns of triggers, and the names of events.

use proc_macro2::{Ident, TokenStream, TokenTree};
use quote::quote_spanned;

use super::Emitter;
use super::names::at;
use crate::resolve::events::EventType;
use crate::resolve::graph::{Alternative, Events, ROOT, RuleId, Shape, Trigger};
use crate::resolve::patterns::pinned;
use crate::tokens::{self, Token};

impl Emitter<'_> {
    /// One of the patterns of a rule. With `is_probe` it only decides, and another copy binds for the action.
    pub(super) fn written_pattern(
        &self,
        id: RuleId,
        pattern: &[Token],
        is_probe: bool,
    ) -> TokenStream {
        let rule = &self.graph[id];
        let is_used = |name: &Ident| {
            rule.deciding_code().chain(rule.acting_code()).any(|code| code.mentions(name))
        };
        let pattern = pinned(pattern, &is_used);
        if is_probe { without_mut(&pattern) } else { tokens::stream(&pattern) }
    }

    pub(super) fn trigger_pattern(&self, id: RuleId, is_probe: bool) -> TokenStream {
        let written = |pattern: &[Token]| self.written_pattern(id, pattern, is_probe);
        match &self.graph[id].trigger {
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
                    let shapes =
                        run.iter().map(|alternative| self.shape(&alternative.shape, &written));
                    if run.len() > 1 {
                        code!(#binding (#(#shapes)|*))
                    } else {
                        code!(#binding #(#shapes)*)
                    }
                });
                code!(#(#alternatives)|*)
            }
            Trigger::Done(state, _) if *state != ROOT => self.state_value(*state),
            Trigger::Bind { patterns, span, .. } => {
                let patterns = patterns.iter().map(|pattern| written(pattern));
                quote_spanned!(at(*span)=> (#(#patterns,)*))
            }
            Trigger::Answer { pattern, .. } => written(pattern),
            _ => code!(_),
        }
    }

    /// The test of the local `event` for a rule that cannot do it in its pattern.
    pub(super) fn trigger_test(&self, id: RuleId) -> Option<TokenStream> {
        let Trigger::Event { alternatives, .. } = &self.graph[id].trigger else { return None };
        let tests = alternatives.iter().map(|Alternative { shape, .. }| {
            if let Shape::VariantOrConstant(name) = shape {
                return self.is_named(name, &code!(event));
            }
            let pattern = self.shape(shape, &|pattern| self.written_pattern(id, pattern, true));
            code!(::core::matches!(event, #pattern))
        });
        is_tested_by_guard(alternatives).then(|| code!((#(#tests)||*)))
    }

    /// The head of an arm for `*event` that matches all that the name in `shape` stands for.
    pub(super) fn arm_for_name(&self, shape: &Shape) -> TokenStream {
        match shape {
            Shape::Variant { name, .. } => self.any_payload(name),
            Shape::VariantOrConstant(name) => {
                let test = self.is_named(name, &code!(*event));
                code!(_ if #test)
            }
            other => self.shape(other, &tokens::stream),
        }
    }

    pub(super) fn any_payload(&self, variant: &Ident) -> TokenStream {
        let path = self.variant_path(variant);
        quote_spanned!(at(variant.span())=> #path { .. })
    }

    fn shape(&self, shape: &Shape, written: &dyn Fn(&[Token]) -> TokenStream) -> TokenStream {
        match shape {
            Shape::Any(span) => quote_spanned!(at(*span)=> _),
            Shape::Value(pattern) | Shape::Constant { path: pattern, .. } => written(pattern),
            Shape::Variant { name, payload: None } | Shape::VariantOrConstant(name) => {
                self.any_payload(name)
            }
            Shape::Variant { name, payload: Some(payload) } => {
                let path = self.variant_path(name);
                let payload = written(&[Token::new(payload.clone().into())]);
                code!(#path #payload)
            }
        }
    }

    /// `HeroEvent::Jump`, or just the name where the events have no variants.
    pub(super) fn variant_path(&self, name: &Ident) -> TokenStream {
        let span = at(name.span());
        let path = match &self.graph.events {
            Some(Events::External(events)) if events.is_struct(name) => {
                return located_at(events.path.as_deref().unwrap_or_default(), name);
            }
            Some(Events::External(events)) => {
                events.path.as_ref().map(|path| located_at(path, name))
            }
            _ => Some(
                TokenTree::from(Ident::new(&format!("{}Event", self.names.machine()), span)).into(),
            ),
        };
        let path = path.into_iter();
        quote_spanned!(span=> #(#path::)* #name)
    }

    fn external_events(&self) -> Option<&EventType> {
        if let Some(Events::External(events)) = &self.graph.events { Some(events) } else { None }
    }

    /// Whether the place `event` holds the variant or the constant `name`.
    fn is_named(&self, name: &Ident, event: &TokenStream) -> TokenStream {
        let references = self.external_events().map_or(0, |events| events.references);
        let stars = (0..references).map(|_| code!(*));
        let view = code!(view(&#(#stars)* #event, &__Constant::#name, &__Constant::__Other));
        let pattern = quote_spanned!(at(name.span())=> __Either::#name { .. });
        self.with_lookup(name, &view, |view| code!(::core::matches!(*#view, #pattern)))
    }

    /// The value of the variant or the constant `name`.
    pub(super) fn named_value(&self, name: &Ident) -> TokenStream {
        self.with_lookup(name, &quote_spanned!(at(name.span())=> value(__Either::#name)), |value| {
            value
        })
    }

    /// Calls `method` on the runtime's `Lookup` of `name`, where `support/lookup.rs` says how that works.
    fn with_lookup(
        &self,
        name: &Ident,
        method: &TokenStream,
        finish: impl Fn(TokenStream) -> TokenStream,
    ) -> TokenStream {
        let support = &self.names.support;
        let ty = self
            .external_events()
            .and_then(|events| events.path.as_ref())
            .map(|path| tokens::stream(path));
        let own = super::names::respan(name);
        let call = |method: &TokenStream| code!({ const #own: () = (); { use self::*; #support::lookup::<__Event, _>(&#own).#method } });
        let (kind, result) = (call(&code!(kind())), finish(call(method)));
        code!(({
            #[allow(warnings, clippy::all, clippy::pedantic)]
            let result = {
                use #support::NoConstant as _;
                enum __Constant { #own, __Other }
                type __Event = #ty;
                type __Either = <#support::Kind<{ #support::size_of_result(&|| #kind) }> as #support::Choose<__Event, __Constant>>::Type;
                #result
            };
            result
        }))
    }
}

fn is_tested_by_guard(alternatives: &[Alternative]) -> bool {
    alternatives.iter().any(|alternative| matches!(alternative.shape, Shape::VariantOrConstant(_)))
}

/// An error about a whole pattern should point at the rule, not at the `events` setting.
fn located_at(path: &[Token], name: &Ident) -> TokenStream {
    let relocated = path.iter().map(|token| {
        let mut tree = token.tree.clone();
        tree.set_span(tree.span().located_at(name.span()));
        tree
    });
    relocated.collect()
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
