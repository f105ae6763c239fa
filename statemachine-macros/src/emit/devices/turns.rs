//! The functions that take a `Turn`, which holds the core by `&` for a frame and by `&mut` for a line.

use proc_macro2::{Ident, Span, TokenStream, TokenTree};
use quote::quote_spanned;

use super::hearing;
use crate::collections::Groups;
use crate::emit::engine::calls::{faults, invariants, settling};
use crate::emit::engine::steps::mounts;
use crate::emit::engine::{call, details, user_code};
use crate::emit::writing::Writer;
use crate::emit::writing::locals::{CALL, CX, Local, MOUNTED, OBSERVER};
use crate::emit::writing::names::{Names, at};
use crate::emit::writing::routines::Function;
use crate::plan::layout::Slot;
use crate::resolve::code::Code;
use crate::resolve::devices::{Question, Speech};
use crate::resolve::graph::StateId;
use crate::tokens::{self, Token, starts_with};

/// The core, wherever the body of such a function has got it from the `Turn`.
pub const THIS: Local = Local::new("this");

pub fn turn_function(w: &Writer, parameters: &TokenStream, body: TokenStream) -> Function {
    let Names { support, outcome, time, .. } = w.names;
    let context = w
        .context_type()
        .unwrap_or_else(|| code!(impl #support::devices::AnyContext + ?::core::marker::Sized));
    let observer = w.observer_parameter();
    let parameters = code!(mut turn: #support::devices::Turn<'_, '_, Self, #context, #time>, #parameters #observer);
    Function::generic(parameters, body)
        .returning(&code!(::core::result::Result<#outcome, #support::devices::Halt>))
}

fn turn_of_speaker(w: &Writer, body: TokenStream) -> Function {
    let state = &w.names.state;
    turn_function(w, &code!(speaker: #state,), body)
}

/// One call from outside: `statements`, then `outcome`, and then the settling.
pub fn changing(
    w: &Writer,
    name: &'static str,
    statements: &TokenStream,
    outcome: &TokenStream,
) -> TokenStream {
    let call = call::new_call(w);
    let result = settling::concluded(w, outcome, false);
    let result = faults::unless_failed(w, &result);
    let check = invariants::check(w, None);
    let began = details::began(w, &details::Call::Other(name));
    let ended = details::ended(w, &code!(outcome), &code!(&*#THIS));
    code!(#began #call #statements let outcome = #result; #check #ended ::core::result::Result::Ok(outcome))
}

fn turn_of_askers(w: &Writer, outermost: StateId, leaves: &[StateId]) -> Function {
    let support = &w.names.support;
    let mut askers: Groups<StateId, StateId> = Groups::new();
    for &leaf in leaves {
        if let Speech::Asks(owner) = w.graph.speech(leaf) {
            askers.entry(owner).push(leaf);
        }
    }
    let is_unfinished = askers.iter().any(|&(owner, _)| is_being_typed(w, owner));
    let asks = askers.iter().filter_map(|&(owner, ref askers)| {
        let question = w.graph[owner].page.question.as_ref()?;
        let pattern = super::any_speaker(w, askers);
        let code = &question.code;
        let facts = user_code::facts(w, &[code]);
        let bindings = user_code::bindings(w, code, None, true);
        let ask = kind(w, question);
        let put = quote_spanned!(at(code.span)=> request.put(#ask)?);
        let put = if is_unfinished { code!(#put;) } else { put };
        let lints = w.inherited_lints(owner, false);
        Some(code!(#lints #pattern => { #facts #bindings #put }))
    });
    let answers = if is_unfinished {
        code!(#support::broken())
    } else {
        hearing::take_answer(w, outermost, leaves)
    };
    let read = quote_spanned!(question_span(w, leaves[0])=> turn.read()?);
    turn_of_speaker(
        w,
        code! {
            let (#THIS, #CX, request) = #read;
            let value = match speaker { #(#asks)* _ => #support::broken() };
            #answers
        },
    )
}

/// A question with a loose end gives its answers no type, so they are left out.
fn is_being_typed(w: &Writer, state: StateId) -> bool {
    w.graph[state].page.question.iter().any(|question| question.code.loose_end.is_some())
}

/// Where rustc points if the value still borrows the context when the answers need that.
pub fn question_span(w: &Writer, leaf: StateId) -> Span {
    let question = w.graph.lineage(leaf).find_map(|state| w.graph[state].page.question.as_ref());
    at(question.map_or_else(Span::call_site, |question| question.code.span))
}

/// The expression of an `ask`, with a path before a built-in kind.
fn kind(w: &Writer, question: &Question) -> TokenStream {
    if let Some(end) = question.code.loose_end {
        // In place of the `missing()` after the loose end, whose type nothing would tell.
        let support = &w.names.support;
        let runtime = &w.names.runtime;
        let stand_in = code!(#support::missing()).into_iter().count();
        return reworded(w, &question.code, |written| {
            let written = tokens::stream(&written[..written.len() - stand_in]);
            quote_spanned!(at(end)=> #written #runtime::devices::AnyKey)
        });
    }
    let Some((kind, limits)) = &question.kind else { return user_code::operand(w, &question.code) };
    let span = at(question.code.span);
    let mut runtime = w.names.runtime.clone();
    runtime.set_span(runtime.span().located_at(span));
    let unlimited =
        (limits.is_none() && matches!(*kind, "Int" | "Text")).then(|| quote_spanned!(span=> (..)));
    reworded(w, &question.code, |written| {
        let written = tokens::stream(written);
        quote_spanned!(span=> #runtime::devices::#written #unlimited)
    })
}

/// `code` as an operand, after a change to its tokens.
fn reworded(w: &Writer, code: &Code, change: impl Fn(&[Token]) -> TokenStream) -> TokenStream {
    let trees = user_code::operand(w, code).into_iter().map(|tree| match &tree {
        TokenTree::Group(group) if !code.uses.is_broken => {
            tokens::regroup(group, change(&tokens::read(group.stream())))
        }
        _ => tree,
    });
    trees.collect()
}

fn turn_of_opener(w: &Writer, state: StateId) -> Function {
    let Names { support, option, .. } = w.names;
    let open = w.graph[state].page.question.iter().map(|Question { code, .. }| {
        let notes = call::note(w).map(|note| {
            let call = call::new_call(w);
            code!(#call #note)
        });
        let facts = user_code::facts(w, &[code]);
        let device = user_code::value(w, code, None, None);
        let open = if is_being_typed(w, state) {
            code!({ let _: ((), ::core::marker::PhantomData<()>) = (device, output); #support::missing() })
        } else {
            quote_spanned!(at(code.span)=> room.open(device, output))
        };
        code!(#notes #facts let device = #device; return ::core::result::Result::Err(#open);)
    });
    let answers = if is_being_typed(w, state) {
        code!(#support::broken())
    } else {
        hearing::take_answer(w, state, &[state])
    };
    turn_of_speaker(
        w,
        code! {
            let output = #support::devices::awaited();
            if let #option::Some((#THIS, #CX, room)) = turn.opening()? { #(#open)* }
            let value = turn.result(output);
            #answers
        },
    )
}

fn turn_of_mounted(w: &Writer, state: StateId) -> Function {
    let Names { support, option, time, .. } = w.names;
    let with = w.graph[state].mount.as_ref().and_then(|mount| mount.with.as_ref());
    let (view, lend, opened) = match with
        .filter(|with| !with.uses.is_broken && with.loose_end.is_none())
    {
        None => (code!(#CX), code!(#CX), code!(opened)),
        Some(with) => {
            let name =
                w.graph.context.iter().filter(|_| with.uses.context).map(|context| &context.name);
            let place = reworded(w, with, |written| {
                let is_borrow = starts_with(written, "&")
                    && written.get(1).is_some_and(|next| next.is_word("mut"));
                tokens::stream(&written[if is_borrow { 2 } else { 0 }..])
            });
            let bindings = user_code::bindings(w, with, None, true);
            let cx = CX;
            let view =
                code!({ #(let #name = &*#cx;)* #support::devices::Viewer(&#place).peel().0 });
            // The controller's stack holds no device that runs on another context.
            (
                view,
                code!({ #bindings #support::Lender(&mut #place).peel().0 }),
                code!(#option::None),
            )
        }
    };
    let turn = code!(#support::devices::Turn::<_, _, #time>);
    let value = w.state_value(state);
    let pass_on = |is_mut, turn: TokenStream| {
        let borrow = w.borrow_slots(is_mut, state, &[Slot::Mounted]);
        code!({ #borrow #support::devices::Guest(#turn).pass_on(#support::relay(#value, #OBSERVER)) })
    };
    let read = pass_on(false, code!(#turn::Reading(#MOUNTED.get(), #view, request)));
    let change = pass_on(true, code!(#turn::Changing(#MOUNTED.get_mut(), #lend, request, #opened)));
    let watch = mounts::after_touching_mounted(w, state);
    let outcome = &w.names.outcome;
    let ended = details::ended(w, &code!(#outcome::Ignored), &code!(&*#THIS));
    let change = changing(
        w,
        "turn",
        &code!(let outcome = #change; if outcome.is_err() { #ended } let outcome = outcome?; let outcome = #CALL.trouble.watch(outcome); #watch),
        &code!(outcome),
    );
    turn_of_speaker(
        w,
        code! {
            use #support::{Peel as _, devices::NoDevice as _};
            match turn {
                #support::devices::Turn::Reading(#THIS, #CX, request) => #read,
                #support::devices::Turn::Changing(#THIS, #CX, request, opened) => { #change }
            }
        },
    )
}

/// The turn of the speakers among which `state` has the outermost question or answer.
pub fn turn(w: &Writer, state: StateId) -> Ident {
    w.routine(state, &["turn_of", w.names.snake(state)], move |w| {
        let w = &w.on(code!(#THIS));
        let leaves = w.plan.conversations.of(state);
        match w.graph.speech(leaves[0]) {
            Speech::Mounted => turn_of_mounted(w, state),
            Speech::Opens => turn_of_opener(w, state),
            _ => turn_of_askers(w, state, leaves),
        }
    })
}
