//! The rules of one state as the arms of a `match`.

use proc_macro2::TokenStream;

use super::Emitter;
use super::routines::lint_attributes;
use super::select::carries_event;
use crate::plan::moves::is_decided_late;
use crate::plan::sharing::Family;
use crate::resolve::graph::{Effect, RuleId, StateId};

impl Emitter<'_> {
    pub(super) fn try_rules(
        &self,
        family: Family,
        state: StateId,
        otherwise: &TokenStream,
    ) -> TokenStream {
        let rules = self.rules_of(family, state);
        if rules.is_empty() {
            return otherwise.clone();
        }
        let arms = rules.iter().map(|&rule| self.arm(family, rule));
        let rest = if carries_event(family) { code!(event) } else { code!(_) };
        let (chosen, subject) = (self.chosen_local(rules), self.subject_of(family));
        let cause = self.cause_for(rules.iter().copied().filter(|&rule| !self.is_shared(rule)));
        let chosen = code!(#chosen #cause);
        let body = code!(match #subject { #(#arms)* #rest => #otherwise, });
        if !rules.iter().any(|&rule| self.breaks_out(family, rule)) {
            return code!(#chosen #body);
        }
        let passed = self.passed(family, &code!(claim));
        code!(#chosen let claim = 'rules: { let offer = #body; return offer; }; #passed)
    }

    /// The local in which a rule that is decided late notes its move.
    pub(super) fn chosen_local(&self, rules: &[RuleId]) -> Option<TokenStream> {
        let ty = self.names.hidden("Choice");
        rules
            .iter()
            .any(|&rule| is_decided_late(&self.graph[rule]))
            .then(|| code!(let mut chosen = #ty::None;))
    }

    pub(super) fn subject_of(&self, family: Family) -> TokenStream {
        match family {
            Family::Priority | Family::Event => code!(event),
            Family::Done => code!(done),
            Family::Always | Family::Answer => code!(()),
            Family::Delegate(delegate) | Family::Multicast(delegate) => {
                self.delegate_subject(delegate)
            }
        }
    }

    fn is_only_noted(&self, rule: RuleId) -> bool {
        self.is_shared(rule) || matches!(self.graph[rule].effect, Effect::Defer)
    }

    /// An arm with bindings would take the event apart. So a rule that has to hand the event back
    /// leaves from inside its guard, where the bindings have their types but nothing has moved yet.
    fn breaks_out(&self, family: Family, rule: RuleId) -> bool {
        carries_event(family) && self.is_only_noted(rule) && !self.graph[rule].bindings.is_empty()
    }

    fn arm(&self, family: Family, id: RuleId) -> TokenStream {
        let (rule, support, outcome) = (&self.graph[id], &self.names.support, &self.names.outcome);
        let lints = lint_attributes(&rule.attributes);
        let mut conditions = Vec::from_iter(self.trigger_test(id));
        conditions.extend(self.count_attempt(id));
        conditions.extend(self.is_not_skipped(id, rule.target()));
        conditions.extend(self.admission(id));
        let condition = (!conditions.is_empty()).then(|| code!(#(#conditions)&&*)).into_iter();
        let pattern = self.trigger_pattern(id, self.is_only_noted(id));

        if !self.is_only_noted(id) {
            let faulted = self.answered(family, &code!(#outcome::Faulted));
            let budget = (family == Family::Always)
                .then(|| code!(if call.is_exhausted() { return #faulted; }));
            let (step, result) = match self.plain_step(id, &self.site(false, false)) {
                Some(step) => (None, step),
                None => (
                    Some(self.perform(id, &code!(return #faulted;), &code!())),
                    self.outcome_of(id),
                ),
            };
            let result = self.answered(family, &result);
            return code!(#lints #pattern #(if #condition)* => { #budget #step #result });
        }
        let (note, claim) = match rule.effect {
            Effect::Defer => (code!(), code!(#support::Claim::Deferred)),
            _ => (self.choose(id), code!(#support::Claim::Chosen)),
        };
        if self.breaks_out(family, id) {
            code!(#lints #pattern if { if #(#condition &&)* true { #note break 'rules #claim; } false } => #support::broken(),)
        } else {
            let passed = self.passed(family, &claim);
            code!(#lints #pattern #(if #condition)* => { #note #passed })
        }
    }

    pub(super) fn outcome_of(&self, rule: RuleId) -> TokenStream {
        let outcome = &self.names.outcome;
        match self.graph[rule].effect {
            Effect::Forward(_) => code!(forwarded),
            Effect::Go { .. } => code!(#outcome::Transitioned),
            Effect::Stay | Effect::Defer | Effect::Broken => code!(#outcome::Handled),
        }
    }
}
