//! What an explorer may do to a machine, and doing one such thing.

use alloc::boxed::Box;
use alloc::collections::BTreeMap;
use alloc::format;
use alloc::rc::Rc;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::any::Any;
use core::fmt::Debug;

use super::panics::{self, Panic};
use super::{Explorable, Watcher, story};
use crate::diagram::RuleId;
use crate::{FaultKind, Inspect, Outcome};

const UNTAKEN: &str = "an error that no rule took";

pub type Perform<M, Cx> =
    Box<dyn Fn(&mut M, &mut Cx, &mut Watcher<'_, <M as Inspect>::State>) -> Result<(), Problem>>;
pub type Test<M, Cx> = Box<dyn Fn(&M, &Cx) -> bool>;

/// A step that the user has given.
pub enum Given<M: Inspect, Cx> {
    Event(Rc<dyn Any>, Perform<M, Cx>),
    Call(String, Perform<M, Cx>),
    Change(String, Box<dyn Fn(&mut Cx)>),
    Tick(M::Time),
}

pub enum Action<'a, M: Inspect, Cx> {
    /// An event without a payload, by its place among those.
    Plain(usize),
    Given(&'a Given<M, Cx>),
    /// A tick of no length.
    Poll,
    Wait,
}

/// What is wrong with a step, or with what it leaves.
pub enum Problem {
    Fault(FaultKind),
    /// A call has given `Faulted`, and the watcher was not passed to it.
    UnheardFault,
    Error(Option<RuleId>, String),
    Panic(Panic),
    /// By its place among the user's.
    Condition(usize),
}

impl Problem {
    /// Whether the two are one finding. The texts may differ, since they often have values in them.
    pub fn is_like(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Fault(own), Self::Fault(other)) => own == other,
            (Self::UnheardFault, Self::UnheardFault) => true,
            (Self::Error(own_rule, own), Self::Error(other_rule, other)) => {
                own_rule == other_rule && without_numbers(own).eq(without_numbers(other))
            }
            (Self::Panic(own), Self::Panic(other)) => {
                own.place == other.place && (!own.place.is_empty() || own.text == other.text)
            }
            (Self::Condition(own), Self::Condition(other)) => own == other,
            _ => false,
        }
    }
}

fn without_numbers(text: &str) -> impl Iterator<Item = char> {
    text.chars().filter(|&letter| !letter.is_ascii_digit() && letter != '-' && letter != '.')
}

/// The panic of a machine without a `fault` hook has the only text that there is of an error.
fn error_in(panic: &Panic) -> String {
    let error = panic.text.split_once(&FaultKind::Error.to_string()).map(|(_, error)| error);
    format!("{UNTAKEN}{}", error.unwrap_or_default())
}

/// What a delegate returns, in a machine with `error` or without.
pub trait CallResult {
    fn outcome(self) -> Result<Outcome, String>;
}

impl CallResult for () {
    fn outcome(self) -> Result<Outcome, String> {
        Ok(Outcome::Handled)
    }
}

impl CallResult for Outcome {
    fn outcome(self) -> Result<Outcome, String> {
        Ok(self)
    }
}

impl<T: CallResult, E: Debug> CallResult for Result<T, E> {
    fn outcome(self) -> Result<Outcome, String> {
        self.map_err(|error| format!("{UNTAKEN}: {error:?}"))?.outcome()
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Progress {
    Made,
    /// There is no timer to wait for.
    Impossible,
    /// The machine has faulted or panicked, so nothing follows.
    Stopped,
}

pub struct Model<'a, M: Inspect, Cx> {
    pub start: &'a (M, Cx),
    pub actions: Vec<Action<'a, M, Cx>>,
    /// Of the actions. No two are the same.
    pub names: Vec<String>,
    /// The variants that the actions send.
    pub sent: Vec<&'static str>,
    pub conditions: &'a [(String, Test<M, Cx>)],
}

impl<'a, M: Explorable<Cx> + Clone, Cx: Clone> Model<'a, M, Cx> {
    pub fn new(
        start: &'a (M, Cx),
        actions: Vec<Action<'a, M, Cx>>,
        conditions: &'a [(String, Test<M, Cx>)],
    ) -> Self {
        panics::install_hook();
        let mut model = Self { start, actions, names: Vec::new(), sent: Vec::new(), conditions };
        let mut uses = BTreeMap::new();
        for action in 0..model.actions.len() {
            let name = model.plain_name(action);
            let count = *uses.entry(name.clone()).and_modify(|count| *count += 1).or_insert(1);
            model.names.push(if count == 1 { name } else { format!("{name} #{count}") });
        }
        model
    }

    fn plain_name(&mut self, action: usize) -> String {
        match self.actions[action] {
            Action::Plain(_) | Action::Given(Given::Event(..)) => {
                let (variant, text) = story::event_of(self, action);
                self.sent.push(variant);
                text
            }
            Action::Given(Given::Call(name, _) | Given::Change(name, _)) => name.clone(),
            Action::Given(Given::Tick(dt)) => format!("tick {dt:?}"),
            Action::Poll => "tick".to_string(),
            Action::Wait => "wait".to_string(),
        }
    }

    /// Takes one step, and tells of each problem with it.
    #[inline]
    pub fn perform(
        &self,
        action: usize,
        (machine, cx): &mut (M, Cx),
        watcher: &mut Watcher<'_, M::State>,
        tell: &mut impl FnMut(Problem),
    ) -> Progress {
        let was_running = !machine.is_finished();
        let result = panics::catch(|| {
            match self.actions[action] {
                Action::Plain(place) => machine.__send_plain(place, cx, watcher),
                Action::Given(Given::Event(_, call) | Given::Call(_, call)) => {
                    call(machine, cx, watcher)?;
                }
                Action::Given(Given::Change(_, change)) => {
                    // Nothing is checked, since the machine has had no chance to react.
                    change(cx);
                    return Ok(Progress::Made);
                }
                Action::Given(&Given::Tick(dt)) => _ = machine.tick_observed(dt, cx, watcher),
                Action::Poll => _ = machine.tick_observed(M::Time::default(), cx, watcher),
                Action::Wait => match machine.next_timer(cx) {
                    Some(dt) => _ = machine.tick_observed(dt, cx, watcher),
                    None => return Ok(Progress::Impossible),
                },
            }
            if watcher.fault.is_some() {
                return Ok(Progress::Stopped);
            }
            self.check(machine, cx, was_running, tell).map(|()| Progress::Made)
        });
        tell(match (watcher.fault, result) {
            (None, Ok(Ok(progress))) => return progress,
            (Some(FaultKind::Error), Err(panic)) => Problem::Error(watcher.rule, error_in(&panic)),
            (Some(FaultKind::Error), Ok(_)) => Problem::Error(watcher.rule, UNTAKEN.to_string()),
            (Some(kind), _) => Problem::Fault(kind),
            (None, Ok(Err(problem))) => problem,
            (None, Err(panic)) => Problem::Panic(panic),
        });
        Progress::Stopped
    }

    /// Tells of each problem with the first configuration.
    pub fn check_start(&self, tell: &mut impl FnMut(Problem)) {
        let (machine, mut cx) = self.start.clone();
        match panics::catch(|| self.check(&machine, &mut cx, true, tell)) {
            Ok(Ok(())) => {}
            Ok(Err(problem)) => tell(problem),
            Err(panic) => tell(Problem::Panic(panic)),
        }
    }

    /// The machine checks its own invariants only with debug assertions, so they are asked for here.
    #[inline]
    fn check(
        &self,
        machine: &M,
        cx: &mut Cx,
        has_invariants: bool,
        tell: &mut impl FnMut(Problem),
    ) -> Result<(), Problem> {
        if let Some(broken) = has_invariants.then(|| machine.__broken_invariant(cx)).flatten() {
            return Err(Problem::Fault(FaultKind::Invariant(broken)));
        }
        for (place, (_, holds)) in self.conditions.iter().enumerate() {
            if !holds(machine, cx) {
                tell(Problem::Condition(place));
            }
        }
        Ok(())
    }
}
