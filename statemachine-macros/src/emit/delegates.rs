//! A delegate call: all guards, then every binding without a target, then those with one.

use proc_macro2::{Ident, TokenStream};

use super::Emitter;
use super::names::ident;
use super::routines::{Function, Routine, allow_owned_pointee, lint_attributes};
use crate::plan::sharing::Family;
use crate::resolve::graph::{Parameter, ROOT, RuleId, StateId, Trigger};
use crate::resolve::key;
use crate::resolve::patterns::is_irrefutable;
use crate::tokens::{self, Token};

impl Emitter<'_> {
    fn argument_names(&self, delegate: usize) -> Vec<Ident> {
        let parameters = self.graph.delegates[delegate].parameters.iter().enumerate();
        parameters
            .map(|(index, parameter)| ident(&format!("{}_{index}", key(&parameter.name))))
            .collect()
    }

    pub(super) fn delegate_arguments(&self, delegate: usize) -> (TokenStream, TokenStream) {
        let names = self.argument_names(delegate);
        let types = self.graph.delegates[delegate]
            .parameters
            .iter()
            .map(|parameter| tokens::stream(&parameter.ty));
        let allows = self.graph.delegates[delegate]
            .parameters
            .iter()
            .map(|parameter| allow_owned_pointee(&parameter.ty));
        (code!(#(#allows #names: #types,)*), code!(#(#names,)*))
    }

    /// The arguments as a tuple to match on. A `&mut` is lent again, so that the next binding has it too.
    pub(super) fn delegate_subject(&self, delegate: usize) -> TokenStream {
        let arguments = self
            .argument_names(delegate)
            .into_iter()
            .zip(&self.graph.delegates[delegate].parameters);
        let arguments =
            arguments.map(
                |(name, Parameter { ty, .. })| {
                    if is_mutable_reference(ty) { code!(&mut *#name) } else { code!(#name) }
                },
            );
        code!((#(#arguments,)*))
    }

    pub(super) fn dispatch_delegate(&self, delegate: usize) -> Function {
        let (support, outcome) = (&self.names.support, &self.names.outcome);
        let (targeted, multicast) = (Family::Delegate(delegate), Family::Multicast(delegate));
        let notes = self.selection_notes(&[targeted, multicast]);
        let checks = self
            .has_checks(delegate, ROOT)
            .then(|| self.select(Routine::CheckBindings(delegate, ROOT), multicast))
            .into_iter();
        let run = if self.answers(multicast, ROOT) {
            self.select(Routine::Offer(multicast, ROOT), multicast)
        } else {
            code!(#outcome::Ignored)
        };
        let body = if self.answers(targeted, ROOT) {
            let offer = self.offer_in_lane(targeted, ROOT);
            match (self.is_threaded(targeted), self.needs.shared.contains(&targeted)) {
                (false, _) => code!(match #offer { #outcome::Ignored => #run, outcome => outcome }),
                (true, false) => {
                    code!(match #offer { #support::Offer::Taken(outcome) => outcome, _ => #run })
                }
                (true, true) => {
                    let (room, step) = (
                        self.check_room_in_step(targeted),
                        self.select(Routine::SharedStep(targeted), targeted),
                    );
                    code! {
                        let claim = match #offer {
                            #support::Offer::Taken(outcome) => return outcome,
                            #support::Offer::Passed((), claim) => claim,
                        };
                        #room
                        let outcome = #run;
                        if claim.is_some() { #support::merge(outcome, #step) } else { outcome }
                    }
                }
            }
        } else {
            run
        };
        self.method(&self.trigger(targeted).0, code!(#notes #(#checks;)* #body)).returning(outcome)
    }

    /// Where a binding that may not match, and may not be the only one, notes that it does.
    pub(super) fn match_flag(&self, id: RuleId) -> Option<Ident> {
        let rule = &self.graph[id];
        let Trigger::Bind { patterns, .. } = &rule.trigger else { return None };
        let is_conditional =
            rule.guard.is_some() || !patterns.iter().all(|pattern| is_irrefutable(pattern));
        (rule.target().is_none() && self.is_shared(id) && is_conditional)
            .then(|| ident(&self.rule_name(id)))
    }

    fn has_checks(&self, delegate: usize, state: StateId) -> bool {
        let family = Family::Multicast(delegate);
        self.answers(family, state)
            && (self.rules_of(family, state).iter().any(|&rule| self.match_flag(rule).is_some())
                || self.graph[state].children.iter().any(|&child| self.has_checks(delegate, child)))
    }

    /// Runs `visit`, a statement, for each active child of `state`.
    fn for_active_children(
        &self,
        family: Family,
        state: StateId,
        visit: impl Fn(StateId) -> Option<TokenStream>,
    ) -> TokenStream {
        if self.graph.is_parallel(state) {
            return self.graph[state].children.iter().filter_map(|&region| visit(region)).collect();
        }
        if self.graph[state].children.iter().all(|&child| visit(child).is_none()) {
            return code!();
        }
        self.match_below(
            state,
            |inner| !self.rules_of(family, inner).is_empty(),
            |inner| visit(inner).map(|visit| code!({ #visit })),
            &code!({}),
        )
    }

    pub(super) fn check_bindings(&self, delegate: usize, state: StateId) -> Function {
        let family = Family::Multicast(delegate);
        let own = self.rules_of(family, state).iter().filter_map(|&rule| {
            let (flag, touch) = (self.match_flag(rule)?, self.touch_bindings(rule));
            Some(self.if_bound(family, rule, true, &code!(#touch step.#flag = true;)))
        });
        let children = self.for_active_children(family, state, |child| {
            let check = self
                .has_checks(delegate, child)
                .then(|| self.select(Routine::CheckBindings(delegate, child), family))?;
            Some(code!(#check;))
        });
        self.method(&self.selection(family).0, code!(#(#own)* #children))
    }

    fn if_bound(
        &self,
        family: Family,
        rule: RuleId,
        is_probe: bool,
        body: &TokenStream,
    ) -> TokenStream {
        let conditions: Vec<TokenStream> =
            self.count_attempt(rule).into_iter().chain(self.admission(rule)).collect();
        let condition = (!conditions.is_empty()).then(|| code!(if #(#conditions)&&*));
        let (subject, pattern, lints) = (
            self.subject_of(family),
            self.trigger_pattern(rule, is_probe),
            lint_attributes(&self.graph[rule].attributes),
        );
        code!(match #subject { #lints #pattern #condition => { #body } _ => {} })
    }

    pub(super) fn run_bindings(&self, delegate: usize, state: StateId) -> Function {
        let (family, support, outcome) =
            (Family::Multicast(delegate), &self.names.support, &self.names.outcome);
        let own = self.rules_of(family, state).iter().map(|&rule| {
            let step = self.perform(rule, &code!(), &code!());
            let body = code!(#step outcome = #outcome::Handled;);
            let Some(flag) = self.match_flag(rule) else {
                return self.if_bound(family, rule, false, &body);
            };
            let (bindings, lints) =
                (self.rebind(rule, family), lint_attributes(&self.graph[rule].attributes));
            code!(#lints if step.#flag { #bindings #body })
        });
        let children = self.for_active_children(family, state, |child| {
            let run = self
                .answers(family, child)
                .then(|| self.select(Routine::Offer(family, child), family))?;
            Some(code!(outcome = #support::merge(outcome, #run);))
        });
        let body = code!(let mut outcome = #outcome::Ignored; #(#own)* #children outcome);
        self.method(&self.selection(family).0, body).returning(outcome)
    }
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
