//! `after` and `every`: their delays, their part of a tick, and the time until the next is due.

use proc_macro2::{Ident, TokenStream, TokenTree};

use super::tick;
use crate::emit::engine::states::inspect;
use crate::emit::engine::steps::mounts;
use crate::emit::engine::user_code;
use crate::emit::writing::Writer;
use crate::emit::writing::lints::lint_attributes;
use crate::emit::writing::locals::{CLOCK, DT, HEAD_START};
use crate::emit::writing::names::Names;
use crate::emit::writing::routines::Function;
use crate::plan::layout::Slot;
use crate::resolve::code::Piece;
use crate::resolve::graph::{ROOT, RuleId, TimeType, Trigger};
use crate::resolve::key;

fn delay_of(w: &Writer, rule: RuleId) -> TokenStream {
    let this = &w.this;
    let name = delay(w, rule);
    let context = w.context_argument();
    code!(#this.#name(#context))
}

fn delay(w: &Writer, id: RuleId) -> Ident {
    w.routine(w.graph[id].state, &["delay_of", &w.rule_name(id)], move |w| {
        let rule = &w.graph[id];
        let time = &w.names.time;
        let context = w.context_behind(&code!(&));
        let lints = lint_attributes(&rule.attributes);
        let delay = rule.deciding_code().next().map(|delay| user_code::guard(w, delay));
        let check = check_for_nan(w, id);
        let body = code!(#lints let delay: #time = #delay; #check delay);
        Function::generic(code!(&self, #context), body).returning(time)
    })
}

fn check_for_nan(w: &Writer, id: RuleId) -> Option<TokenStream> {
    let rule = &w.graph[id];
    let delay = rule.deciding_code().next()?;
    let is_literal =
        matches!(delay.pieces[..], [Piece::Nanoseconds(..) | Piece::Token(TokenTree::Literal(_))]);
    if is_literal || !matches!(w.graph.time, TimeType::F32 | TimeType::F64) {
        return None;
    }
    let support = &w.names.support;
    let keyword = if matches!(rule.trigger, Trigger::Every(_)) { "every" } else { "after" };
    let timer = format!(
        "machine `{}`: the time of `{keyword} {}` in `{}`",
        w.names.machine(),
        delay.text,
        key(&w.graph[rule.state].name)
    );
    Some(code!(#[cfg(debug_assertions)] #support::check_delay(delay, #timer);))
}

/// The slot in which a timer notes its length, if that can change.
fn last_delay(w: &Writer, rule: RuleId) -> Option<Slot> {
    Some(Slot::LastDelay(rule)).filter(|&slot| w.layout.has(w.graph[rule].state, slot))
}

pub fn every(w: &Writer, id: RuleId) -> TokenStream {
    let last_delay = last_delay(w, id);
    let slots: Vec<Slot> = [Slot::Period(id)].into_iter().chain(last_delay).collect();
    let borrow = w.borrow_slots(true, w.graph[id].state, &slots);
    let unspent = w.names.slot(Slot::Period(id));
    let follow = last_delay.map(|slot| {
        let last_delay = w.names.slot(slot);
        code!(#last_delay.follow_period(#unspent, period, #DT);)
    });
    let period = delay_of(w, id);
    let fire = tick::fire(w, id, None, &code!(), Some(code!(#borrow #unspent.forfeit(period);)));
    code! {
        let period = #period;
        #borrow
        #follow
        if #unspent.spend(period) { #fire }
    }
}

pub fn after(w: &Writer, id: RuleId) -> TokenStream {
    let state = w.graph[id].state;
    let Names { support, option, .. } = w.names;
    let last_delay = last_delay(w, id);
    let timer = Some(Slot::Timer(id)).filter(|&timer| w.layout.has(state, timer));
    let slots: Vec<Slot> = [Slot::Clock].into_iter().chain(timer).chain(last_delay).collect();
    let borrow = w.borrow_slots(slots.len() > 1, state, &slots);
    let (note, limit) = last_delay
        .map(|slot| {
            let last_delay = w.names.slot(slot);
            (
                code!(let limit = #last_delay.overshoot_limit(*#CLOCK, delay, #DT);),
                code!(let #HEAD_START = #HEAD_START.at_most(limit);),
            )
        })
        .unzip();
    let delay = delay_of(w, id);
    let prelude = code!(let delay = #delay; #borrow #note);
    let Some(timer) = timer else {
        let fire = tick::fire(w, id, None, &code!(), None);
        return code! {
            #prelude
            if #CLOCK.has_reached(delay) { let #HEAD_START = #CLOCK.beyond(delay); #limit #fire }
        };
    };
    let has_fired = w.ask_slot(state, timer, &code!(has_fired()));
    let timer = w.names.slot(timer);
    let fire = tick::fire(w, id, None, &code!(#borrow *#timer = #support::Timer::Fired;), None);
    code!(if !#has_fired {
        #prelude
        if let #option::Some(#HEAD_START) = #timer.poll(*#CLOCK, delay) { #limit #fire }
    })
}

pub fn has_own_timers(w: &Writer) -> bool {
    w.graph.rules.iter().any(|rule| matches!(rule.trigger, Trigger::After(_) | Trigger::Every(_)))
}

pub fn has_timers(w: &Writer) -> bool {
    w.needs.has_mounts || has_own_timers(w)
}

/// Statements that give the least of `candidates`, in a machine that still ticks.
fn soonest(w: &Writer, candidates: &[TokenStream]) -> TokenStream {
    let Names { support, option, .. } = w.names;
    let stopped = inspect::has_finished(w).into_iter().chain(inspect::is_interrupted(w));
    code! {
        let next = #option::None;
        #(if #stopped { return next; })*
        #(let next = #support::sooner(next, #candidates);)*
        next
    }
}

fn time_until(w: &Writer, id: RuleId) -> Option<TokenStream> {
    let Names { support, option, .. } = w.names;
    let state = w.graph[id].state;
    let clock = match w.graph[id].trigger {
        Trigger::After(_) => Slot::Clock,
        Trigger::Every(_) => Slot::Period(id),
        _ => return None,
    };
    let timer = Some(Slot::Timer(id)).filter(|&timer| w.layout.has(state, timer));
    let parts: Vec<_> =
        [clock].into_iter().chain(timer).map(|slot| w.slot_part(state, slot)).collect();
    let pattern = w.core_pattern(&parts);
    let delay = delay_of(w, id);
    let clock = w.names.slot(clock);
    let timer = timer.map(|timer| w.names.slot(timer)).into_iter();
    let value = w.state_value(state);
    let is_asked =
        if state == ROOT { code!(only.is_none()) } else { code!(#support::is_asked(only, #value)) };
    Some(
        code!(match self { #pattern if #is_asked #(&& #timer.is_waiting())* => #clock.until(#delay), _ => #option::None }),
    )
}

/// The time until the next of the machine's own timers: of `only` one state, or of all.
pub fn time_left(w: &Writer) -> Ident {
    w.routine(ROOT, &["time_left"], move |w| {
        let Names { option, state, time, .. } = w.names;
        let timers: Vec<TokenStream> =
            w.graph.rule_ids().filter_map(|id| time_until(w, id)).collect();
        let context = w.context_behind(&code!(&));
        Function::generic(code!(&self, only: #option<#state>, #context), soonest(w, &timers))
            .returning(&code!(#option<#time>))
    })
}

pub fn next_timer(w: &Writer) -> Ident {
    w.routine(ROOT, &["next_timer"], move |w| {
        let Names { option, time, .. } = w.names;
        let cx = w.context_argument();
        let own =
            has_own_timers(w).then(|| time_left(w)).map(|own| code!(self.#own(#option::None, #cx)));
        let mut candidates = Vec::from_iter(own);
        candidates.extend(
            w.graph.state_ids().filter_map(|state| mounts::ask_mounted(w, state, "next_timer")),
        );
        let context = w.context_parameter();
        Function::generic(code!(&self, #context), soonest(w, &candidates))
            .returning(&code!(#option<#time>))
    })
}
