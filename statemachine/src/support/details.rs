//! Short ways for generated code to tell an observer of its rules and calls.

use core::fmt::{Debug, Display};

use super::viewing::Viewed;
use crate::diagram::RuleId;
use crate::diagram::description::Charted;
use crate::signals::{Cause, Detail, DetailKind, Observer, Verdict};
use crate::{Outcome, StateKey};

/// What a machine can be mounted in: a state, or a device's place on a controller.
pub trait Mounting: Display {
    /// For the state of a macro machine, its place in written order.
    fn number(&self) -> u64;
}

impl<S: StateKey> Mounting for S {
    #[inline]
    fn number(&self) -> u64 {
        self.__to_bits()
    }
}

impl Mounting for &'static str {
    fn number(&self) -> u64 {
        0
    }
}

/// What a detail has for the inspector alone.
#[derive(Clone, Copy)]
pub enum Extra<'a> {
    None,
    Call(Call, &'a [Value<'a>], Value<'a>),
    Machine(&'a dyn Viewed),
}

/// One of the user's values, if it is `Debug`.
pub type Value<'a> = Option<&'a dyn Debug>;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Call {
    /// With its length, in seconds or in units.
    Tick(f64),
    /// An event or a delegate, with its payload or its arguments.
    Of(Cause),
    Start,
    Stop,
    Other(&'static str),
}

#[inline]
fn tell<S: Charted>(observer: &mut impl Observer<S>, kind: DetailKind, extra: Extra<'_>) {
    if observer.is_listening() {
        observer.detail(&Detail { kind, chart: S::CHART, within: None, extra });
    }
}

#[inline]
pub fn began<S: Charted>(
    observer: &mut impl Observer<S>,
    call: Call,
    values: &[Value<'_>],
    context: Value<'_>,
) {
    tell(observer, DetailKind::Began, Extra::Call(call, values, context));
}

#[inline]
pub fn ended<S: Charted>(observer: &mut impl Observer<S>, outcome: Outcome, machine: &impl Viewed) {
    tell(observer, DetailKind::Ended(outcome), Extra::Machine(machine));
}

/// It gives `false`, so that it can follow a condition and `||`.
#[inline]
pub fn verdict<S: Charted>(observer: &mut impl Observer<S>, rule: u32, verdict: Verdict) -> bool {
    if observer.is_listening() {
        tell_verdict(observer, rule, verdict);
    }
    false
}

/// `cold` keeps rustc from copying it into every rule before it knows the observer, which slows the release
/// build of a large machine.
#[cold]
#[inline]
fn tell_verdict<S: Charted>(observer: &mut impl Observer<S>, rule: u32, verdict: Verdict) {
    let kind = DetailKind::Rule(RuleId(rule), verdict);
    observer.detail(&Detail { kind, chart: S::CHART, within: None, extra: Extra::None });
}

/// The two commonest verdicts are shorter, since a large machine has thousands of them.
#[inline]
pub fn fired<S: Charted>(observer: &mut impl Observer<S>, rule: u32) {
    verdict(observer, rule, Verdict::Fired);
}

#[inline]
pub fn refused<S: Charted>(observer: &mut impl Observer<S>, rule: u32) -> bool {
    verdict(observer, rule, Verdict::GuardFalse)
}

#[inline]
pub fn offered<S: Charted>(observer: &mut impl Observer<S>, event: Cause) {
    if let Cause::Event(name) = event {
        tell(observer, DetailKind::Offered(name), Extra::None);
    }
}

/// Why a kept event is lost.
#[derive(Clone, Copy)]
pub enum Loss {
    Expired,
    Dropped,
}

#[inline]
pub fn lost<S: Charted>(observer: &mut impl Observer<S>, event: Cause, loss: Loss) {
    if let Cause::Event(name) = event {
        let kind = match loss {
            Loss::Expired => DetailKind::Expired(name),
            Loss::Dropped => DetailKind::Dropped(name),
        };
        tell(observer, kind, Extra::None);
    }
}

/// Which `defer` rules inside regions have matched. Another region may still take the event.
pub struct Deferring<const N: usize>([bool; N]);

impl<const N: usize> Deferring<N> {
    pub const NONE: Self = Self([false; N]);

    #[inline]
    pub fn note<S>(&mut self, observer: &impl Observer<S>, place: usize) {
        if observer.is_listening() {
            self.0[place] = true;
        }
    }

    /// Gives them their verdicts, once the offer has come to `outcome`.
    #[inline]
    pub fn conclude<S: Charted>(
        &mut self,
        observer: &mut impl Observer<S>,
        rules: [u32; N],
        outcome: Outcome,
    ) {
        if observer.is_listening() {
            let own = if outcome == Outcome::Deferred { Verdict::Deferred } else { Verdict::Lost };
            for (rule, has_matched) in rules.into_iter().zip(&mut self.0) {
                if core::mem::take(has_matched) {
                    verdict(observer, rule, own);
                }
            }
        }
    }
}
