//! Setting a search up, and starting it.

use alloc::boxed::Box;
use alloc::rc::Rc;
use alloc::string::String;
use alloc::vec::Vec;
use core::hash::Hash;

use super::discoveries::Discoveries;
use super::model::{Action, CallResult, Given, Model, Problem, Progress, Test};
use super::search::{self, Extent, Limits};
use super::store::{self, Route};
use super::walks::{self, Walks};
use super::{Explorable, Finding, Report, Step, Watcher, covering, story};
use crate::__private::viewing::number;
use crate::signals::Observer;
use crate::{Inspect, Outcome, Receive};

/// Tries every order of some steps on a machine and its context, by running the generated code on clones of them.
///
/// The steps are always a tick of no length and waiting for the next timer. At first they are also the events that have no
/// payload. The machine's code must depend on nothing but the machine and the context.
#[must_use = "an explorer does nothing until it is `run`"]
pub struct Explorer<M: Inspect, Cx = ()> {
    start: (M, Cx),
    sends_plain_events: bool,
    given: Vec<Given<M, Cx>>,
    conditions: Vec<(String, Test<M, Cx>)>,
    goals: Vec<M::State>,
    limits: Limits,
    walks: Walks,
}

impl<M: Explorable<Cx> + Clone, Cx: Clone> Explorer<M, Cx> {
    /// It begins with `machine` and `cx` as they are. For a machine without a context, pass `()`.
    pub fn new(machine: M, cx: Cx) -> Self {
        Self {
            start: (machine, cx),
            sends_plain_events: true,
            given: Vec::new(),
            conditions: Vec::new(),
            goals: Vec::new(),
            limits: Limits {
                configurations: 2_000_000,
                depth: usize::MAX,
                bytes: 1 << 30,
                horizon: f64::INFINITY,
            },
            walks: Walks { count: 1000, length: 1000, seed: 0 },
        }
    }

    /// Sends these events, in place of all that have no payload.
    pub fn events<E: Clone + 'static>(mut self, events: impl IntoIterator<Item = E>) -> Self
    where
        M: Receive<E, Cx>,
    {
        self.sends_plain_events = false;
        self.samples(events)
    }

    /// Sends these events too, such as `[Coin(1), Coin(5)]`.
    pub fn samples<E: Clone + 'static>(mut self, events: impl IntoIterator<Item = E>) -> Self
    where
        M: Receive<E, Cx>,
    {
        self.given.extend(events.into_iter().map(Rc::new).map(|event| {
            Given::Event(
                event.clone(),
                Box::new(move |machine: &mut M, cx, watcher| {
                    machine.send_observed(E::clone(&event), cx, watcher);
                    Ok(())
                }),
            )
        }));
        self
    }

    /// Adds a call of a delegate, as in `.call("walk left", |hero, cx, watcher| hero.walk_observed(-1, cx, watcher))`.
    ///
    /// The closure gives an [`Outcome`] or `()`, or a `Result` of those. The rules of a call without the watcher are not seen.
    pub fn call<R: CallResult>(
        mut self,
        name: impl Into<String>,
        call: impl Fn(&mut M, &mut Cx, &mut Watcher<'_, M::State>) -> R + 'static,
    ) -> Self {
        let perform = move |machine: &mut M, cx: &mut Cx, watcher: &mut Watcher<'_, M::State>| {
            let outcome = call(machine, cx, watcher).outcome();
            match outcome {
                Ok(Outcome::Faulted) => Err(Problem::UnheardFault),
                Ok(_) => Ok(()),
                Err(error) => Err(Problem::Error(watcher.rule, error)),
            }
        };
        self.given.push(Given::Call(name.into(), Box::new(perform)));
        self
    }

    /// Adds something that the world does, as in `.change("the sensor goes high", |io| io.sensor = true)`.
    ///
    /// It is no call, so invariants and conditions are next checked after the step that follows it.
    pub fn change(mut self, name: impl Into<String>, change: impl Fn(&mut Cx) + 'static) -> Self {
        self.given.push(Given::Change(name.into(), Box::new(change)));
        self
    }

    /// Adds a tick of this length, so that other steps also come between two deadlines.
    pub fn tick(mut self, dt: M::Time) -> Self {
        self.given.push(Given::Tick(dt));
        self
    }

    /// Demands that `holds` is true at the start and after every call.
    pub fn always(
        mut self,
        name: impl Into<String>,
        holds: impl Fn(&M, &Cx) -> bool + 'static,
    ) -> Self {
        self.conditions.push((name.into(), Box::new(holds)));
        self
    }

    /// Demands that from every configuration some steps lead to one in which `state` is active. Walks cannot check it.
    pub fn can_always_reach(mut self, state: M::State) -> Self {
        self.goals.push(state);
        self
    }

    /// Takes all clocks beyond `time` for the same, which ends a search in which one only grows.
    ///
    /// It has to be longer than any timer, and than any time that the machine's code compares a clock with.
    pub fn clock_horizon(mut self, time: M::Time) -> Self {
        self.limits.horizon = number(time);
        self
    }

    /// Ends the search at this many configurations. The default is two million, and the most is 2³¹.
    pub fn max_configurations(mut self, most: usize) -> Self {
        self.limits.configurations = most.min(store::MOST);
        self
    }

    /// Ends the search this many steps from the start. By default no depth does.
    pub const fn max_depth(mut self, steps: usize) -> Self {
        self.limits.depth = steps;
        self
    }

    /// Ends the search once it holds about this many bytes. The default is 1 GiB.
    ///
    /// What a machine or a context has on the heap is estimated from how many bytes it hashes.
    pub const fn max_memory(mut self, bytes: usize) -> Self {
        self.limits.bytes = bytes;
        self
    }

    /// Sets how many random walks there are, and how many steps each has. The default is 1,000 of 1,000.
    pub const fn walks(mut self, count: usize, steps: usize) -> Self {
        (self.walks.count, self.walks.length) = (count, steps);
        self
    }

    /// Gives other random walks. The default is 0.
    pub const fn seed(mut self, seed: u64) -> Self {
        self.walks.seed = seed;
        self
    }

    /// Searches breadth first. If a limit cuts that short, random walks follow.
    pub fn run(&self) -> Report<M>
    where
        M: Eq + Hash,
        Cx: Eq + Hash,
    {
        let model = self.model();
        let (extent, losses, mut discoveries) = search::search(&model, self.limits, &self.goals);
        let searched = discoveries.problems.len();
        if extent.cut.is_some() {
            walks::walk(&model, self.walks, &mut discoveries);
        }
        let routes = covering::cover(&model, &mut discoveries, covering::to_nearest_rule);
        let mut report = self.report(&model, Some(extent), discoveries, searched, &routes);
        report
            .findings
            .extend(losses.iter().map(|(goal, route)| Finding::of_loss(&model, *goal, route)));
        report.findings.sort_by_key(|finding| (!finding.is_violation(), finding.path().len()));
        report
    }

    /// Takes only the random walks, which need neither `Eq` nor `Hash`. They prove nothing, and see no dead end.
    pub fn walk(&self) -> Report<M> {
        let model = self.model();
        let mut discoveries = Discoveries::new(&model);
        let at_start = discoveries.problems.len();
        walks::walk(&model, self.walks, &mut discoveries);
        let routes = covering::cover(&model, &mut discoveries, |_, _, _| None);
        self.report(&model, None, discoveries, at_start, &routes)
    }

    /// Takes the steps of a path, or those with these [names](Step::name), and gives the machine and the context after them.
    /// A `wait` does nothing if no timer is running.
    ///
    /// # Errors
    /// The first violation on the way.
    ///
    /// # Panics
    /// If this explorer has no step of such a name.
    pub fn replay(
        &self,
        steps: impl IntoIterator<Item: AsRef<str>>,
    ) -> Result<(M, Cx), Finding<M>> {
        self.replay_observed(steps, &mut ())
    }

    /// [`replay`](Self::replay), with [signals](crate::signals). With an inspector's probe it makes a recording.
    ///
    /// # Errors
    /// The first violation on the way. The steps after a broken condition are still taken.
    ///
    /// # Panics
    /// If this explorer has no step of such a name.
    pub fn replay_observed(
        &self,
        steps: impl IntoIterator<Item: AsRef<str>>,
        observer: &mut impl Observer<M::State>,
    ) -> Result<(M, Cx), Finding<M>> {
        let model = self.model();
        let (mut pair, mut route, mut first) = (self.start.clone(), Route::new(), None);
        model.check_start(&mut |problem| _ = first.get_or_insert((problem, 0)));
        for step in steps {
            let name = step.as_ref();
            let Some(action) = model.names.iter().position(|own| own == name) else {
                panic!("the explorer has no step `{name}`; its steps are {:?}", model.names)
            };
            route.push(action);
            let note = &mut |problem| _ = first.get_or_insert((problem, route.len()));
            if model.perform(action, &mut pair, &mut Watcher::telling(observer), note)
                == Progress::Stopped
            {
                break;
            }
        }
        first.map_or(Ok(pair), |(problem, length)| {
            Err(Finding::of_problem(&model, &problem, &route[..length]))
        })
    }

    /// The event that a step of this explorer sends. That of a generic type is known only if it was listed.
    #[must_use]
    pub fn event<E: 'static>(&self, step: &Step<M>) -> Option<&E> {
        match self.actions().nth(step.action)? {
            Action::Plain(place) => M::__PLAIN_VALUES.get(place)?.downcast_ref(),
            Action::Given(Given::Event(event, _)) => event.downcast_ref(),
            _ => None,
        }
    }

    fn actions(&self) -> impl Iterator<Item = Action<'_, M, Cx>> {
        let plain = if self.sends_plain_events { M::__PLAIN_EVENTS } else { 0 };
        let given = self.given.iter().map(Action::Given);
        (0..plain).map(Action::Plain).chain(given).chain([Action::Poll, Action::Wait])
    }

    fn model(&self) -> Model<'_, M, Cx> {
        Model::new(&self.start, self.actions().collect(), &self.conditions)
    }

    /// The first `searched` problems were not found by a walk.
    fn report(
        &self,
        model: &Model<M, Cx>,
        extent: Option<Extent>,
        Discoveries { coverage, problems, .. }: Discoveries,
        searched: usize,
        routes: &[Route],
    ) -> Report<M> {
        let mut findings: Vec<_> = problems
            .iter()
            .map(|(problem, route)| Finding::of_problem(model, problem, route))
            .collect();
        for finding in &mut findings[searched..] {
            finding.is_shortest = false;
        }
        findings.sort_by_key(|finding| finding.path().len());
        let has_tick = self.given.iter().any(|given| matches!(given, Given::Tick(_)));
        Report {
            machine: M::DESCRIPTION.root().name(),
            walks: extent.as_ref().is_none_or(|extent| extent.cut.is_some()).then_some(self.walks),
            extent,
            steps: model.names.clone(),
            untimed: if has_tick {
                Vec::new()
            } else {
                story::readers_of_time(M::DESCRIPTION.erased())
            },
            unsent: M::DESCRIPTION.events().filter(|name| !model.sent.contains(name)).collect(),
            findings,
            coverage,
            covering_paths: routes.iter().map(|route| story::tell(model, route)).collect(),
        }
    }
}
