//! The signals that go to the observer. With `()` for one, the optimiser removes them all.

use std::collections::HashSet;

use proc_macro2::{Ident, TokenStream};

use super::Emitter;
use super::names::{ident, number, respan};
use super::routines::{Function, Routine};
use crate::plan::moves::{Exit, Move};
use crate::resolve::graph::{
    Alternative, Events, HookKind, ROOT, RuleId, StateId, StateKind, Trigger,
};
use crate::resolve::key;

impl Emitter<'_> {
    pub(super) fn observer_parameter(&self) -> TokenStream {
        let (runtime, state) = (&self.names.runtime, &self.names.state);
        code!(observer: &mut impl #runtime::signals::Observer<#state>,)
    }

    pub(super) fn signal(&self, variant: &TokenStream) -> TokenStream {
        let (runtime, support) = (&self.names.runtime, &self.names.support);
        code!(#support::signal(observer, #runtime::signals::Signal::#variant);)
    }

    /// For work that does nothing but send signals.
    pub(super) fn if_listening(&self, statements: &TokenStream) -> TokenStream {
        let support = &self.names.support;
        code!(if #support::is_listening(observer) { #statements })
    }

    /// The signals before and after the hooks of a state. The machine itself sends none.
    pub(super) fn signals_around(
        &self,
        kind: HookKind,
        state: StateId,
    ) -> (Option<TokenStream>, Option<TokenStream>) {
        if state == ROOT { (None, None) } else { self.signals_of(kind, &self.state_value(state)) }
    }

    pub(super) fn signals_of(
        &self,
        kind: HookKind,
        value: &TokenStream,
    ) -> (Option<TokenStream>, Option<TokenStream>) {
        let signal = |variant: TokenStream| Some(self.signal(&code!(#variant(#value))));
        match kind {
            HookKind::Enter => (signal(code!(Entering)), signal(code!(Entered))),
            HookKind::Exit => (signal(code!(Exiting)), signal(code!(Exited))),
            HookKind::Suspend => (None, signal(code!(Suspended))),
            HookKind::Resume => (None, signal(code!(Resumed))),
        }
    }

    /// The same for a state without hooks, as one statement.
    pub(super) fn bare_signals(&self, kind: HookKind, state: StateId) -> Option<TokenStream> {
        let (support, value) = (&self.names.support, self.state_value(state));
        match kind {
            HookKind::Enter if state != ROOT => Some(code!(#support::enters(observer, #value);)),
            HookKind::Exit if state != ROOT => Some(code!(#support::exits(observer, #value);)),
            _ => self.signals_around(kind, state).1,
        }
    }

    /// The first active leaf in `state`.
    fn leaf_within(&self, state: StateId) -> TokenStream {
        if matches!(self.graph[state].kind, StateKind::Leaf | StateKind::Final) {
            return self.state_value(state);
        }
        let (support, leaves) = (&self.names.support, self.name_of(Routine::Leaves));
        let (start, end) = (number(state.0), number(self.graph[state].end - 1));
        code!(#support::leaf_within(observer, || self.#leaves(), #start..#end))
    }

    /// The state that the transition comes from, unless that is a leaf and so needs no looking up.
    fn compound_source(&self, option: &Move) -> Option<StateId> {
        let state = self.graph[option.rule].state;
        let source = match option.exits.last() {
            Some(&Exit::Upward(first_region)) if option.domain == state => first_region,
            _ => state,
        };
        (!self.graph[state].children.is_empty()).then_some(source)
    }

    fn source_local(&self, rule: RuleId) -> Ident {
        ident(&format!("from_{}", self.names.snake(self.graph[rule].state)))
    }

    pub(super) fn declare_source(&self, rule: RuleId) -> Option<TokenStream> {
        self.moves(rule).first().and_then(|option| self.compound_source(option))?;
        let (local, any) = (self.source_local(rule), self.state_value(StateId(1)));
        Some(code!(let mut #local = #any;))
    }

    /// Looks up the leaf that is left, while it is still there.
    pub(super) fn note_source(&self, option: &Move) -> Option<TokenStream> {
        let (leaf, local) =
            (self.leaf_within(self.compound_source(option)?), self.source_local(option.rule));
        Some(code!(#local = #leaf;))
    }

    pub(super) fn signal_transition(&self, option: &Move) -> TokenStream {
        let (support, local) = (&self.names.support, self.source_local(option.rule));
        let from = self
            .compound_source(option)
            .map_or_else(|| self.state_value(self.graph[option.rule].state), |_| code!(#local));
        let target = option.goals().iter().map(|goal| goal.state).min().unwrap_or(option.domain);
        let (to, cause) = (self.leaf_within(target), self.cause_of(option.rule));
        if self.graph[target].children.is_empty() {
            code!(#support::transition(observer, #from, #to, #cause);)
        } else {
            code!(let to = #to; #support::transition(observer, #from, to, #cause);)
        }
    }

    pub(super) fn cause_of(&self, rule: RuleId) -> TokenStream {
        let named = |variant: TokenStream, name: &Ident| {
            let name = key(name);
            code!(#variant(#name))
        };
        let variant = match &self.graph[rule].trigger {
            Trigger::Event { alternatives, .. } => match only_variant(alternatives) {
                Some(variant) => named(code!(Event), variant),
                None => return code!(cause),
            },
            Trigger::Done(state, _) => named(code!(Done), &self.graph[*state].name),
            Trigger::Bind { delegate, .. } => {
                named(code!(Delegate), &self.graph.delegates[*delegate].name)
            }
            Trigger::Always | Trigger::Broken => code!(Always),
            Trigger::When(_) | Trigger::WhenLet(_) => code!(When),
            Trigger::Answer { .. } => code!(Answer),
            Trigger::After(_) => code!(After),
            Trigger::Every(_) => code!(Every),
        };
        let runtime = &self.names.runtime;
        code!(#runtime::signals::Cause::#variant)
    }

    /// The event of a rule that matches just one.
    pub(super) fn only_event(&self, rule: RuleId) -> Option<&Ident> {
        let Trigger::Event { alternatives, .. } = &self.graph[rule].trigger else { return None };
        only_variant(alternatives)
    }

    fn has_several_causes(&self, rule: RuleId) -> bool {
        matches!(&self.graph[rule].trigger, Trigger::Event { alternatives, .. } if only_variant(alternatives).is_none())
    }

    /// Names the event before a `match` takes it apart, if one of `rules` has to.
    pub(super) fn cause_for(&self, mut rules: impl Iterator<Item = RuleId>) -> Option<TokenStream> {
        rules
            .any(|rule| !self.moves(rule).is_empty() && self.has_several_causes(rule))
            .then(|| self.name_event())
    }

    pub(super) fn name_event(&self) -> TokenStream {
        let (name, context) = (self.name_of(Routine::EventCause), self.context_argument());
        code!(let cause = Self::#name(&event, #context);)
    }

    /// It takes the context only because that settles the generic parameters.
    pub(super) fn event_cause(&self) -> Function {
        let mut arms: Vec<(String, TokenStream)> = Vec::new();
        if let Some(Events::Declared { variants, .. }) = &self.graph.events {
            arms.extend(
                variants
                    .iter()
                    .map(|variant| (key(&variant.name), self.any_payload(&respan(&variant.name)))),
            );
        } else {
            let mut seen = HashSet::new();
            let alternatives = self.graph.rules.iter().flat_map(|rule| match &rule.trigger {
                Trigger::Event { alternatives, .. } => alternatives.as_slice(),
                _ => &[],
            });
            // A variant's pattern would take the constants of that variant too.
            let mut alternatives: Vec<&Alternative> = alternatives.collect();
            alternatives
                .sort_by_key(|alternative| (alternative.variant().is_some(), alternative.name()));
            for alternative in alternatives {
                let Some(name) = alternative.name() else { continue };
                let arm = self.arm_for_name(&alternative.shape);
                arms.extend(seen.insert(arm.to_string()).then(|| (key(name), arm)));
            }
        }
        let (texts, patterns): (Vec<_>, Vec<_>) = arms.into_iter().unzip();
        let (runtime, event, context) =
            (&self.names.runtime, self.event_type(), self.context_parameter());
        let allow = matches!(self.graph.events, Some(Events::External(_)))
            .then(|| code!(#[allow(unused, nonstandard_style)]));
        let body = code!(#runtime::signals::Cause::Event(match *event { #(#allow #patterns => #texts,)* _ => "_" }));
        Function::generic(code!(event: &#event, #context), body)
            .returning(&code!(#runtime::signals::Cause))
    }

    /// `outcome`, with a signal if the local `cause` was ignored.
    pub(super) fn signal_if_ignored(&self, outcome: &TokenStream) -> TokenStream {
        let support = &self.names.support;
        code!({ let outcome = #outcome; #support::signal_if_ignored(observer, outcome, cause) })
    }
}

fn only_variant(alternatives: &[Alternative]) -> Option<&Ident> {
    let first = alternatives[0].name()?;
    alternatives.iter().all(|other| other.name() == Some(first)).then_some(first)
}
