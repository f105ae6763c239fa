//! The signals that go to the observer. With `()` for one, the optimiser removes them all.

use std::collections::HashSet;

use proc_macro2::{Ident, TokenStream, TokenTree};

use super::patterns;
use super::states::inspect;
use crate::collections::{Gather, sort_by_key};
use crate::emit::writing::Writer;
use crate::emit::writing::locals::{CAUSE, EVENT, OBSERVER};
use crate::emit::writing::names::{Names, ident, number, respan};
use crate::emit::writing::routines::Function;
use crate::plan::moves::Move;
use crate::resolve::graph::{
    Alternative, Events, HookKind, ROOT, RuleId, Shape, StateId, StateKind, Trigger,
};
use crate::resolve::key;

pub fn signal(w: &Writer, variant: &TokenStream) -> TokenStream {
    let observer = w.observer();
    let Names { runtime, support, .. } = w.names;
    if_observed(w, code!(#support::signal(#observer, #runtime::signals::Signal::#variant);))
}

/// For work that does nothing but send signals.
pub fn if_listening(w: &Writer, statements: &TokenStream) -> TokenStream {
    let observer = w.observer();
    let support = &w.names.support;
    if_observed(w, code!(if #support::is_listening(#observer) { #statements }))
}

/// A future would store what a signal needs, even if nothing hears it.
fn if_observed(w: &Writer, statements: TokenStream) -> TokenStream {
    if w.is_observed() { statements } else { code!() }
}

/// The signals before and after the hooks of a state. The machine itself sends none.
pub fn signals_around(
    w: &Writer,
    kind: HookKind,
    state: StateId,
) -> (Option<TokenStream>, Option<TokenStream>) {
    if state == ROOT { (None, None) } else { signals_of(w, kind, &w.state_value(state)) }
}

pub fn signals_of(
    w: &Writer,
    kind: HookKind,
    value: &TokenStream,
) -> (Option<TokenStream>, Option<TokenStream>) {
    let signal =
        |variant: TokenStream| w.is_observed().then(|| signal(w, &code!(#variant(#value))));
    match kind {
        HookKind::Enter => (signal(code!(Entering)), signal(code!(Entered))),
        HookKind::Exit => (signal(code!(Exiting)), signal(code!(Exited))),
        HookKind::Suspend => (None, signal(code!(Suspended))),
        HookKind::Resume => (None, signal(code!(Resumed))),
    }
}

/// The same for a state without hooks, as one statement.
pub fn bare_signals(w: &Writer, kind: HookKind, state: StateId) -> Option<TokenStream> {
    let observer = w.observer();
    let support = &w.names.support;
    let value = w.state_value(state);
    match kind {
        HookKind::Enter if state != ROOT => Some(code!(#support::enters(#observer, #value);)),
        HookKind::Exit if state != ROOT => Some(code!(#support::exits(#observer, #value);)),
        _ => signals_around(w, kind, state).1,
    }
}

/// The first active leaf in `state`.
pub fn leaf_within(w: &Writer, state: StateId) -> TokenStream {
    let observer = w.observer();
    let this = &w.this;
    if matches!(w.graph[state].kind, StateKind::Leaf | StateKind::Final) {
        return w.state_value(state);
    }
    let support = &w.names.support;
    let leaves = inspect::leaves(w);
    let start = number(state.0);
    let end = number(w.graph[state].end - 1);
    code!(#support::leaf_within(#observer, || #this.#leaves(), #start..#end))
}

fn source_local(w: &Writer, rule: RuleId) -> Ident {
    ident(&format!("from_{}", w.names.snake(w.graph[rule].state)))
}

/// Declares the local for the leaf that a rule leaves, if that has to be looked up.
pub fn declare_source(w: &Writer, rule: RuleId) -> Option<TokenStream> {
    w.plan.compound_source(w.plan.moves_of(rule).first()?)?;
    let local = source_local(w, rule);
    let any = w.state_value(StateId(1));
    Some(code!(let mut #local = #any;))
}

/// The leaf that a move leaves.
pub fn source(w: &Writer, way: &Move) -> TokenStream {
    match w.plan.compound_source(way) {
        Some(_) => TokenTree::from(source_local(w, way.rule)).into(),
        None => w.state_value(w.graph[way.rule].state),
    }
}

pub fn signal_transition(
    w: &Writer,
    way: &Move,
    from: &TokenStream,
    cause: &TokenStream,
) -> TokenStream {
    let observer = w.observer();
    let support = &w.names.support;
    let target = way.goals().iter().map(|goal| goal.state).min().unwrap_or(way.domain);
    let to = leaf_within(w, target);
    let signal = if w.graph[target].children.is_empty() {
        code!(#support::transition(#observer, #from, #to, #cause);)
    } else {
        code!(let to = #to; #support::transition(#observer, #from, to, #cause);)
    };
    if_observed(w, signal)
}

pub fn cause_of(w: &Writer, rule: RuleId) -> TokenStream {
    let named = |variant: TokenStream, name: &Ident| {
        let name = key(name);
        code!(#variant(#name))
    };
    let variant = match &w.graph[rule].trigger {
        Trigger::Event { alternatives, .. } => match only_variant(alternatives) {
            Some(variant) => named(code!(Event), variant),
            None => return code!(#CAUSE),
        },
        Trigger::Done(state, _) => named(code!(Done), &w.graph[*state].name),
        Trigger::Bind { delegate, .. } => {
            named(code!(Delegate), &w.graph.delegates[*delegate].name)
        }
        Trigger::Always | Trigger::Broken => code!(Always),
        Trigger::When(_) | Trigger::WhenLet(_) => code!(When),
        Trigger::Answer { .. } => code!(Answer),
        Trigger::Error(_) => code!(Error),
        Trigger::After(_) => code!(After),
        Trigger::Every(_) => code!(Every),
    };
    let runtime = &w.names.runtime;
    code!(#runtime::signals::Cause::#variant)
}

/// The event of a rule that matches just one.
pub fn only_event<'a>(w: &Writer<'a>, rule: RuleId) -> Option<&'a Ident> {
    let Trigger::Event { alternatives, .. } = &w.graph[rule].trigger else { return None };
    only_variant(alternatives)
}

fn has_several_causes(w: &Writer, rule: RuleId) -> bool {
    matches!(&w.graph[rule].trigger, Trigger::Event { alternatives, .. } if only_variant(alternatives).is_none())
}

/// Names the event before a `match` takes it apart, if one of `rules` has to.
pub fn cause_for(w: &Writer, rules: &[RuleId]) -> Option<TokenStream> {
    rules
        .iter()
        .any(|&rule| !w.plan.moves_of(rule).is_empty() && has_several_causes(w, rule))
        .then(|| name_event(w))
}

pub fn name_event(w: &Writer) -> TokenStream {
    if !w.is_observed() {
        let runtime = &w.names.runtime;
        return code!(let #CAUSE = #runtime::signals::Cause::Always;);
    }
    let cause = cause_of_event(w, &code!(&#EVENT));
    code!(let #CAUSE = #cause;)
}

/// The `Cause` of `event`, a reference.
pub fn cause_of_event(w: &Writer, event: &TokenStream) -> TokenStream {
    let (core, name, context) = (w.core_type(), event_cause(w), w.context_argument());
    code!(<#core>::#name(#event, #context))
}

/// It takes the context only because that settles the generic parameters.
fn event_cause(w: &Writer) -> Ident {
    w.routine(ROOT, &["event_cause"], move |w| {
        let (runtime, event, context) = (&w.names.runtime, w.event_type(), w.context_parameter());
        let name = event_name(w, &code!(#EVENT));
        Function::generic(
            code!(#EVENT: &#event, #context),
            code!(#runtime::signals::Cause::Event(#name)),
        )
        .returning(&code!(#runtime::signals::Cause))
    })
}

/// The name of `event`, a reference.
pub fn event_name(w: &Writer, event: &TokenStream) -> TokenStream {
    let mut arms: Vec<(String, TokenStream)> = Vec::new();
    if let Some(Events::Declared { variants, .. }) = &w.graph.events {
        arms.extend(
            variants.iter().map(|variant| {
                (key(&variant.name), patterns::any_payload(w, &respan(&variant.name)))
            }),
        );
    } else {
        let mut seen = HashSet::new();
        let alternatives = w.graph.rules.iter().gather(|rule| match &rule.trigger {
            Trigger::Event { alternatives, .. } => alternatives.as_slice(),
            _ => &[],
        });
        // A variant's pattern would take the constants of that variant too.
        let mut alternatives: Vec<&Alternative> = alternatives.collect();
        sort_by_key(&mut alternatives, |alternative| {
            (alternative.variant().is_some(), alternative.name())
        });
        for alternative in alternatives {
            let Some(name) = alternative.name() else { continue };
            let arm = patterns::arm_for_name(w, &alternative.shape);
            // Two constants may have one value, and the rule has been warned of its own style.
            let allow = matches!(alternative.shape, Shape::Constant { .. })
                .then(|| code!(#[allow(unreachable_patterns, non_upper_case_globals)]));
            arms.extend(seen.insert(arm.to_string()).then(|| (key(name), code!(#allow #arm))));
        }
    }
    let (texts, patterns): (Vec<_>, Vec<_>) = arms.into_iter().unzip();
    code!(match *#event { #(#patterns => #texts,)* _ => "_" })
}

/// `outcome`, with a signal if the local `cause` was ignored.
pub fn signal_if_ignored(w: &Writer, outcome: &TokenStream) -> TokenStream {
    if !w.is_observed() {
        return outcome.clone();
    }
    let support = &w.names.support;
    code!({ let outcome = #outcome; #support::signal_if_ignored(#OBSERVER, outcome, #CAUSE) })
}

fn only_variant(alternatives: &[Alternative]) -> Option<&Ident> {
    let first = alternatives[0].name()?;
    alternatives.iter().all(|other| other.name() == Some(first)).then_some(first)
}
