//! The delays of `after` and `every`, and how long it is until the next one is due.

use proc_macro2::TokenStream;

use super::Emitter;
use super::routines::{Function, Routine, lint_attributes};
use crate::plan::layout::Slot;
use crate::resolve::graph::{RuleId, Trigger};

impl Emitter<'_> {
    pub(super) fn delay_of(&self, rule: RuleId) -> TokenStream {
        let (name, context) = (self.name_of(Routine::Delay(rule)), self.context_argument());
        code!(self.#name(#context))
    }

    pub(super) fn delay(&self, id: RuleId) -> Function {
        let (rule, time, context) = (&self.graph[id], &self.names.time, self.context_parameter());
        let (delay, lints) = (
            rule.deciding_code().next().map(|delay| self.guard(delay)),
            lint_attributes(&rule.attributes),
        );
        Function::generic(code!(&self, #context), code!(#lints let delay: #time = #delay; delay))
            .returning(time)
    }

    pub(super) fn has_timers(&self) -> bool {
        self.needs.has_mounts
            || self
                .graph
                .rules
                .iter()
                .any(|rule| matches!(rule.trigger, Trigger::After(_) | Trigger::Every(_)))
    }

    pub(super) fn next_timer(&self) -> Function {
        let (support, option, time) = (&self.names.support, &self.names.option, &self.names.time);
        let timers = self.graph.rule_ids().filter_map(|id| {
            let state = self.graph[id].state;
            let clock = match self.graph[id].trigger {
                Trigger::After(_) => Slot::Clock,
                Trigger::Every(_) => Slot::Period(id),
                _ => return None,
            };
            let timer = Some(Slot::Timer(id)).filter(|&timer| self.layout.has(state, timer));
            let parts: Vec<_> = [clock].into_iter().chain(timer).map(|slot| self.slot_part(state, slot)).collect();
            let (pattern, delay) = (self.core_pattern(&parts), self.delay_of(id));
            let (clock, timer) = (self.names.slot(clock), timer.map(|timer| self.names.slot(timer)).into_iter());
            Some(code!(match self { #pattern #(if #timer.is_waiting())* => #clock.until(#delay), _ => #option::None }))
        });
        let mounts = self.graph.state_ids().filter_map(|state| self.next_mounted_timer(state));
        let (candidates, finished, context) =
            (timers.chain(mounts), self.has_finished().into_iter(), self.context_parameter());
        let body = code! {
            let next = #option::None;
            #(if #finished { return next; })*
            #(let next = #support::sooner(next, #candidates);)*
            next
        };
        Function::generic(code!(&self, #context), body).returning(&code!(#option<#time>))
    }
}
