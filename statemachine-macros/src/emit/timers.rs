//! `after` and `every`: their delays, their part of a tick, and the time until the next is due.

use proc_macro2::{TokenStream, TokenTree};

use super::Emitter;
use super::routines::{Function, Routine, lint_attributes};
use crate::plan::layout::Slot;
use crate::resolve::code::Piece;
use crate::resolve::graph::{RuleId, TimeType, Trigger};
use crate::resolve::key;

impl Emitter<'_> {
    fn delay_of(&self, rule: RuleId) -> TokenStream {
        let (name, context) = (self.name_of(Routine::Delay(rule)), self.context_argument());
        code!(self.#name(#context))
    }

    pub(super) fn delay(&self, id: RuleId) -> Function {
        let rule = &self.graph[id];
        let time = &self.names.time;
        let context = self.context_parameter();
        let lints = lint_attributes(&rule.attributes);
        let delay = rule.deciding_code().next().map(|delay| self.guard(delay));
        let check = self.check_for_nan(id);
        let body = code!(#lints let delay: #time = #delay; #check delay);
        Function::generic(code!(&self, #context), body).returning(time)
    }

    fn check_for_nan(&self, id: RuleId) -> Option<TokenStream> {
        let rule = &self.graph[id];
        let delay = rule.deciding_code().next()?;
        let is_literal = matches!(
            delay.pieces[..],
            [Piece::Nanoseconds(..) | Piece::Token(TokenTree::Literal(_))]
        );
        if is_literal || !matches!(self.graph.time, TimeType::F32 | TimeType::F64) {
            return None;
        }
        let support = &self.names.support;
        let keyword = if matches!(rule.trigger, Trigger::Every(_)) { "every" } else { "after" };
        let timer = format!(
            "machine `{}`: the time of `{keyword} {}` in `{}`",
            self.names.machine(),
            delay.text,
            key(&self.graph[rule.state].name)
        );
        Some(code!(#[cfg(debug_assertions)] #support::check_delay(delay, #timer);))
    }

    /// The slot in which a timer notes its length, if that can change.
    fn last_delay(&self, rule: RuleId) -> Option<Slot> {
        Some(Slot::LastDelay(rule)).filter(|&slot| self.layout.has(self.graph[rule].state, slot))
    }

    pub(super) fn every(&self, id: RuleId) -> TokenStream {
        let last_delay = self.last_delay(id);
        let slots: Vec<Slot> = [Slot::Period(id)].into_iter().chain(last_delay).collect();
        let borrow = self.borrow_slots(true, self.graph[id].state, &slots);
        let unspent = self.names.slot(Slot::Period(id));
        let last_delay = last_delay.map(|slot| self.names.slot(slot)).into_iter();
        let period = self.delay_of(id);
        let fire = self.fire(id, None, &code!(), Some(code!(#borrow #unspent.forfeit(period);)));
        code! {
            let period = #period;
            #borrow
            #(#last_delay.follow_period(#unspent, period, dt);)*
            if #unspent.spend(period) { #fire }
        }
    }

    pub(super) fn after(&self, id: RuleId) -> TokenStream {
        let state = self.graph[id].state;
        let support = &self.names.support;
        let option = &self.names.option;
        let last_delay = self.last_delay(id);
        let timer = Some(Slot::Timer(id)).filter(|&timer| self.layout.has(state, timer));
        let slots: Vec<Slot> = [Slot::Clock].into_iter().chain(timer).chain(last_delay).collect();
        let borrow = self.borrow_slots(slots.len() > 1, state, &slots);
        let (note, limit) = last_delay
            .map(|slot| {
                let last_delay = self.names.slot(slot);
                (
                    code!(let limit = #last_delay.overshoot_limit(*clock, delay, dt);),
                    code!(let head_start = head_start.at_most(limit);),
                )
            })
            .unzip();
        let delay = self.delay_of(id);
        let prelude = code!(let delay = #delay; #borrow #note);
        let Some(timer) = timer else {
            let fire = self.fire(id, None, &code!(), None);
            return code! {
                #prelude
                if clock.has_reached(delay) { let head_start = clock.beyond(delay); #limit #fire }
            };
        };
        let has_fired = self.ask_slot(state, timer, &code!(has_fired()));
        let timer = self.names.slot(timer);
        let fire = self.fire(id, None, &code!(#borrow *#timer = #support::Timer::Fired;), None);
        code!(if !#has_fired {
            #prelude
            if let #option::Some(head_start) = #timer.poll(*clock, delay) { #limit #fire }
        })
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
