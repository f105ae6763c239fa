//! The functions that take a `Turn`, which holds the core by `&` for a frame and by `&mut` for a line.

use std::collections::BTreeMap;

use proc_macro2::{Ident, Span, TokenStream, TokenTree};
use quote::quote_spanned;

use crate::emit::Emitter;
use crate::emit::names::at;
use crate::emit::routines::Function;
use crate::plan::layout::Slot;
use crate::resolve::code::Code;
use crate::resolve::devices::{Question, Speech};
use crate::resolve::graph::StateId;
use crate::resolve::locals::{is_variable, opaque_length};
use crate::tokens::{self, Token, starts_with};

impl Emitter<'_> {
    /// `body` binds `self` like any local, and so can hold the code of any method.
    pub(super) fn turn_function(&self, parameters: &TokenStream, body: TokenStream) -> Function {
        let (support, outcome, time) = (&self.names.support, &self.names.outcome, &self.names.time);
        let context = self
            .context_type()
            .unwrap_or_else(|| code!(impl #support::devices::AnyContext + ?::core::marker::Sized));
        let observer = self.observer_parameter();
        let parameters = code!(mut turn: #support::devices::Turn<'_, '_, Self, #context, #time>, #parameters #observer);
        Function::generic(parameters, without_self(&body).unwrap_or(body))
            .returning(&code!(::core::result::Result<#outcome, #support::devices::Halt>))
    }

    fn turn_of_speaker(&self, body: TokenStream) -> Function {
        let state = &self.names.state;
        self.turn_function(&code!(speaker: #state,), body)
    }

    /// One call from outside: `statements`, then `outcome`, and then the settling.
    pub(super) fn changing(&self, statements: &TokenStream, outcome: &TokenStream) -> TokenStream {
        let (call, result) = (self.new_call(), self.concluded(&code!(self), outcome, false));
        code!(#call #statements ::core::result::Result::Ok(#result))
    }

    pub(super) fn turn_of_askers(&self, outermost: StateId, leaves: &[StateId]) -> Function {
        let support = &self.names.support;
        let mut askers: BTreeMap<StateId, Vec<StateId>> = BTreeMap::new();
        for &leaf in leaves {
            if let Speech::Asks(owner) = self.graph.speech(leaf) {
                askers.entry(owner).or_default().push(leaf);
            }
        }
        let is_unfinished = askers.keys().any(|&owner| self.is_being_typed(owner));
        let asks = askers.into_iter().filter_map(|(owner, askers)| {
            let question = self.graph[owner].page.question.as_ref()?;
            let (pattern, code) = (self.any_speaker(&askers), &question.code);
            let (queries, bindings, ask) =
                (self.queries([code]), self.bindings(code, None, true), self.kind(question));
            let put = quote_spanned!(at(code.span)=> request.put(#ask)?);
            let put = if is_unfinished { code!(#put;) } else { put };
            let lints = self.inherited_lints(owner, false);
            Some(code!(#lints #pattern => { #queries #bindings #put }))
        });
        let answers = if is_unfinished {
            code!(#support::broken())
        } else {
            self.take_answer(outermost, leaves)
        };
        let read = quote_spanned!(self.question_span(leaves[0])=> turn.read()?);
        self.turn_of_speaker(code! {
            let (self, cx, request) = #read;
            let value = match speaker { #(#asks)* _ => #support::broken() };
            #answers
        })
    }

    /// A question with a loose end gives its answers no type, so they are left out.
    fn is_being_typed(&self, state: StateId) -> bool {
        self.graph[state].page.question.iter().any(|question| question.code.loose_end.is_some())
    }

    /// Where rustc points if the value still borrows the context when the answers need that.
    pub(super) fn question_span(&self, leaf: StateId) -> Span {
        let question =
            self.graph.lineage(leaf).find_map(|state| self.graph[state].page.question.as_ref());
        at(question.map_or_else(Span::call_site, |question| question.code.span))
    }

    /// The expression of an `ask`, with a path before a built-in kind.
    fn kind(&self, question: &Question) -> TokenStream {
        if let Some(end) = question.code.loose_end {
            // In place of the `missing()` after the loose end, whose type nothing would tell.
            let (support, runtime) = (&self.names.support, &self.names.runtime);
            let stand_in = code!(#support::missing()).into_iter().count();
            return self.reworded(&question.code, |written| {
                let written = tokens::stream(&written[..written.len() - stand_in]);
                quote_spanned!(at(end)=> #written #runtime::devices::AnyKey)
            });
        }
        let Some((kind, limits)) = &question.kind else { return self.operand(&question.code) };
        let (span, mut runtime) = (at(question.code.span), self.names.runtime.clone());
        runtime.set_span(runtime.span().located_at(span));
        let unlimited = (limits.is_none() && matches!(*kind, "Int" | "Text"))
            .then(|| quote_spanned!(span=> (..)));
        self.reworded(&question.code, |written| {
            let written = tokens::stream(written);
            quote_spanned!(span=> #runtime::devices::#written #unlimited)
        })
    }

    /// `code` as an operand, after a change to its tokens.
    fn reworded(&self, code: &Code, change: impl Fn(&[Token]) -> TokenStream) -> TokenStream {
        let trees = self.operand(code).into_iter().map(|tree| match &tree {
            TokenTree::Group(group) if !code.uses.is_broken => {
                tokens::regroup(group, change(&tokens::read(group.stream())))
            }
            _ => tree,
        });
        trees.collect()
    }

    pub(super) fn turn_of_opener(&self, state: StateId) -> Function {
        let (support, option) = (&self.names.support, &self.names.option);
        let open = self.graph[state].page.question.iter().map(|Question { code, .. }| {
            let notes = self.note().map(|note| {
                let call = self.new_call();
                code!(#call #note)
            });
            let (queries, device) = (self.queries([code]), self.value(code, None, None));
            let open = if self.is_being_typed(state) {
                code!({ let _: ((), ::core::marker::PhantomData<()>) = (device, output); #support::missing() })
            } else {
                quote_spanned!(at(code.span)=> room.open(device, output))
            };
            code!(#notes #queries let device = #device; return ::core::result::Result::Err(#open);)
        });
        let answers = if self.is_being_typed(state) {
            code!(#support::broken())
        } else {
            self.take_answer(state, &[state])
        };
        self.turn_of_speaker(code! {
            let output = #support::devices::awaited();
            if let #option::Some((self, cx, room)) = turn.opening()? { #(#open)* }
            let value = turn.result(output);
            #answers
        })
    }

    pub(super) fn turn_of_mounted(&self, state: StateId) -> Function {
        let (support, option, time) = (&self.names.support, &self.names.option, &self.names.time);
        let with = self.graph[state].mount.as_ref().and_then(|mount| mount.with.as_ref());
        let (view, lend, opened) = match with
            .filter(|with| !with.uses.is_broken && with.loose_end.is_none())
        {
            None => (code!(cx), code!(cx), code!(opened)),
            Some(with) => {
                let name = self
                    .graph
                    .context
                    .iter()
                    .filter(|_| with.uses.context)
                    .map(|context| &context.name);
                let place = self.reworded(with, |written| {
                    let is_borrow = starts_with(written, "&")
                        && written.get(1).is_some_and(|next| next.is_word("mut"));
                    tokens::stream(&written[if is_borrow { 2 } else { 0 }..])
                });
                let bindings = self.bindings(with, None, true);
                let view =
                    code!({ #(let #name = &*cx;)* #support::devices::Viewer(&#place).peel().0 });
                // The controller's stack holds no device that runs on another context.
                (
                    view,
                    code!({ #bindings #support::Lender(&mut #place).peel().0 }),
                    code!(#option::None),
                )
            }
        };
        let (turn, value) =
            (code!(#support::devices::Turn::<_, _, #time>), self.state_value(state));
        let pass_on = |is_mut, turn: TokenStream| {
            let borrow = self.borrow_slots(is_mut, state, &[Slot::Mounted]);
            code!({ #borrow #support::devices::Guest(#turn).pass_on(#support::relay(#value, observer)) })
        };
        let read = pass_on(false, code!(#turn::Reading(mounted.get(), #view, request)));
        let change =
            pass_on(true, code!(#turn::Changing(mounted.get_mut(), #lend, request, #opened)));
        let watch = self.after_touching_mounted(state);
        let change = self.changing(
            &code!(let outcome = #change?; let outcome = call.trouble.watch(outcome); #watch),
            &code!(outcome),
        );
        self.turn_of_speaker(code! {
            use #support::{Peel as _, devices::NoDevice as _};
            match turn {
                #support::devices::Turn::Reading(self, cx, request) => #read,
                #support::devices::Turn::Changing(self, cx, request, opened) => { #change }
            }
        })
    }
}

/// `stream` with a local in place of each `self` of ours, if it has any. The user's code has that
/// word only in paths and in what `resolve/locals.rs` takes for opaque.
fn without_self(stream: &TokenStream) -> Option<TokenStream> {
    let mut level = tokens::read(stream.clone());
    let (mut is_changed, mut index) = (false, 0);
    while index < level.len() {
        let (token, opaque) = (&level[index], opaque_length(&level[index..]));
        let replacement = match token.group() {
            _ if opaque > 0 => None,
            Some(group) => without_self(&group.stream()).map(|inner| tokens::regroup(group, inner)),
            None => (token.is_word("self") && is_variable(&level, index))
                .then(|| Ident::new("this", token.span()).into()),
        };
        if let Some(replacement) = replacement {
            (level[index], is_changed) = (Token::new(replacement), true);
        }
        index += opaque.max(1);
    }
    is_changed.then(|| tokens::stream(&level))
}
