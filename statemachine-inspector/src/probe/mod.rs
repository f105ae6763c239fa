//! The observer, which puts a call together and hands it to the store when it is over.

mod viewer;

use std::convert::Infallible;
use std::fmt::{self, Debug};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};

use statemachine::__private::details::{Call, Extra, Mounting};
use statemachine::__private::viewing;
use statemachine::signals::{Cause, Detail, DetailKind, Observer, Signal, Verdict};
use statemachine::{__private, Outcome};

use crate::charts::Chart;
use crate::record::{Change, Head, Item, Note, Record, narrow};
use crate::store::{Inbox, Instance, Store, lock};

/// The observer of one instance of a machine. [`Inspector::watch`](crate::Inspector::watch) makes it.
///
/// Pass it to every call of that instance. Once it is dropped, the page shows the instance as ended.
pub struct Probe {
    store: Arc<Store>,
    /// There is none if the store had no room.
    instance: Option<Arc<Instance>>,
    charts: Vec<Arc<Chart>>,
    /// For each call that has begun and not ended, the place of its machine in `charts`.
    open: Vec<usize>,
    /// How many states the outermost of them is mounted in, as a device on a controller is.
    base: usize,
    /// The place of the observed machine, and each state that a machine was seen in, as a place, a node and a place.
    own: Option<usize>,
    mounts: Vec<(usize, u32, usize)>,
    /// The answer of a future goes to a mounted machine first, and then outward.
    is_answering: bool,
    /// The call at hand began while the recording was frozen.
    is_skipping: bool,
    has_hit: bool,
    /// How many steps, and how many bytes of text, the record may have.
    limits: (usize, usize),
    record: Record,
}

impl Probe {
    pub(crate) fn new(store: Arc<Store>, label: String) -> Self {
        Self {
            instance: store.add_instance(label),
            store,
            charts: Vec::new(),
            open: Vec::new(),
            base: 0,
            own: None,
            mounts: Vec::new(),
            is_answering: false,
            is_skipping: false,
            has_hit: false,
            limits: (0, 0),
            record: Record::new(),
        }
    }

    /// Gives the page a button for each of `events`. A click calls `deliver` on the inspector's own thread, so hand
    /// the event over by a channel, and send it where the program makes its calls.
    pub fn accept<Event: Clone + Debug + Send + 'static>(
        &self,
        events: impl IntoIterator<Item = Event>,
        mut deliver: impl FnMut(Event) + Send + 'static,
    ) {
        let events = Vec::from_iter(events);
        let labels = events.iter().map(|event| format!("{event:?}")).collect();
        if let Some(instance) = &self.instance {
            let deliver = Arc::new(Mutex::new(move |index: usize| deliver(events[index].clone())));
            *lock(&instance.inbox) = Some(Inbox { labels, deliver });
        }
    }

    fn place_of(&mut self, chart: &'static __private::Chart) -> usize {
        let identity = viewing::identity(chart);
        self.charts.iter().position(|own| own.identity == identity).unwrap_or_else(|| {
            self.charts.push(self.store.chart(identity, __private::description(chart)));
            self.charts.len() - 1
        })
    }

    fn start_record(&mut self, call: Call, chart: Option<u32>) {
        let Head { frame, time, .. } = self.record.head;
        let (ticks, dt) = if let Call::Tick(dt) = call {
            (1, if dt.is_finite() { dt.max(0.0) } else { 0.0 })
        } else {
            (0, 0.0)
        };
        self.record.head =
            Head { call, chart, frame: frame + ticks, time: time + dt, ..Record::new().head };
        self.record.items.clear();
        self.record.text.clear();
        self.is_answering = false;
        self.is_skipping = self.store.is_skipping.load(Relaxed);
        if let Some(instance) = self.instance.as_ref().filter(|_| self.is_skipping) {
            instance.is_stale.store(true, Relaxed);
        }
        let room = self.store.room.load(Relaxed);
        self.limits = ((room / 64).min(4096), (room / 4).min(16 * 1024));
    }

    #[inline]
    fn step(&mut self, item: Item) {
        if self.record.items.len() < self.limits.0 {
            self.record.items.push(item);
        } else {
            self.record.head.is_cut = true;
        }
    }

    fn note(&mut self, note: Note, text: fmt::Arguments) {
        if self.record.items.len() < self.limits.0 {
            let text = self.record.write(text, self.limits.1);
            self.record.items.push(Item::Note(note, text));
        } else {
            self.record.head.is_cut = true;
        }
    }

    fn begin(&mut self, detail: &Detail) {
        let (chart, Extra::Call(call, values, context), mountings) = viewing::parts(detail) else {
            return;
        };
        let (depth, mounting) =
            mountings.fold((0, None), |(depth, _), state| (depth + 1, Some(state)));
        let place = self.place_of(chart);
        let is_answer = call == Call::Other("answer");
        if is_answer && self.is_answering && self.open.len() == depth + 1 {
            return;
        } else if let Some(own) =
            self.own.filter(|_| is_answer && depth > 0 && self.open.is_empty())
        {
            return self.begin_answer(own, detail, place);
        } else if let Some(mounting) =
            mounting.filter(|_| depth > self.base && !self.open.is_empty())
        {
            return self.go_into(narrow(mounting.number() + 1), place);
        }
        self.abandon();
        self.open.push(place);
        (self.base, self.own) = (depth, Some(place).filter(|_| depth == 0));
        self.start_record(call, Some(self.charts[place].id));
        if self.store.settings.shows_data && !self.is_skipping {
            for value in values.iter().flatten() {
                self.note(Note::Argument, format_args!("{value:?}"));
            }
            if let Some(context) = context.filter(|_| self.store.settings.shows_context) {
                self.note(Note::Context, format_args!("{context:?}"));
            }
        }
    }

    fn go_into(&mut self, node: u32, place: usize) {
        let mount = (self.open[self.open.len() - 1], node, place);
        if !self.mounts.contains(&mount) {
            self.mounts.push(mount);
        }
        self.open.push(place);
        self.step(Item::Into { node, chart: self.charts[place].id });
    }

    fn begin_answer(&mut self, own: usize, detail: &Detail, innermost: usize) {
        self.start_record(Call::Other("answer"), Some(self.charts[own].id));
        self.open.push(own);
        self.is_answering = true;
        for node in viewing::parts(detail).2.map(|state| narrow(state.number() + 1)) {
            let known = self
                .mounts
                .iter()
                .find(|mount| (Some(&mount.0), mount.1) == (self.open.last(), node));
            self.go_into(node, known.map_or(innermost, |mount| mount.2));
        }
    }

    fn end(&mut self, outcome: Outcome, detail: &Detail) {
        if self.open.pop().is_none() {
            return;
        } else if !self.open.is_empty() {
            if self.record.items.pop_if(|last| matches!(last, Item::Into { .. })).is_none() {
                self.step(Item::Out);
            }
            return;
        }
        let head = &mut self.record.head;
        (head.outcome, head.steps) = (Some(outcome), self.record.items.len());
        // A controller asks its device several things after each line.
        let is_idle = head.is_quiet && matches!(head.call, Call::Other("run on" | "turn"));
        let is_known =
            self.instance.as_ref().is_some_and(|own| Some(own.chart.load(Relaxed)) == head.chart);
        if let (_, Extra::Machine(machine), _) = viewing::parts(detail)
            && !(self.is_skipping || is_idle && is_known)
        {
            machine.view(self);
            self.publish();
        }
    }

    /// Keeps what there is of a call that never ended.
    fn abandon(&mut self) {
        if !self.open.is_empty() && !self.is_skipping {
            (self.record.head.steps, self.record.head.is_quiet) = (self.record.items.len(), false);
            self.publish();
        }
        self.open.clear();
    }

    fn publish(&mut self) {
        let Some(instance) = &self.instance else { return };
        self.record.head.follows_gap = instance.is_stale.load(Relaxed);
        instance.is_stale.store(false, Relaxed);
        self.store.latest.0.store(instance.id, Relaxed);
        if let Some(chart) = self.record.head.chart {
            instance.chart.store(chart, Relaxed);
        }
        let room = self.store.room.load(Relaxed);
        let number = lock(&instance.log).add(&self.record, room);
        if self.record.weight() > room / 8 + 512 {
            self.record = Record { head: self.record.head, ..Record::new() };
        }
        if std::mem::take(&mut self.has_hit)
            && [0, instance.id].contains(&self.store.breaks_only.load(Relaxed))
        {
            self.store.freeze(Some((instance.id, number)));
        }
    }

    /// As a machine that is built at run time sends them all.
    fn lone_signal(&mut self, signal: &dyn fmt::Display) {
        self.start_record(Call::Other("signal"), None);
        if !self.is_skipping {
            self.note(Note::Signal, format_args!("{signal}"));
            (self.record.head.steps, self.record.head.outcome) =
                (self.record.items.len(), Some(Outcome::Handled));
            self.publish();
        }
    }

    fn change(&mut self, change: Change, state: u64, place: usize) {
        let node = narrow(state + 1);
        let breaks = self.charts[place].state_breaks.get(node as usize);
        self.has_hit |=
            change == Change::Entered && breaks.is_some_and(|breaks| breaks.load(Relaxed));
        self.record.head.is_quiet = false;
        self.step(Item::Change(change, node));
    }

    fn transition(&mut self, from: u64, to: u64) {
        self.step(Item::Transition(narrow(from + 1), narrow(to + 1)));
    }

    fn hear(&mut self, signal: Signal<u64, Infallible>, place: usize) {
        match signal {
            Signal::Exited(_) | Signal::Entered(_) => {}
            Signal::Exiting(state) => self.change(Change::Exited, state, place),
            Signal::Entering(state) => self.change(Change::Entered, state, place),
            Signal::Suspended(state) => self.change(Change::Suspended, state, place),
            Signal::Resumed(state) => self.change(Change::Resumed, state, place),
            Signal::Transition { from, to, .. } => self.transition(from, to),
            Signal::Ignored(Cause::Event(name) | Cause::Delegate(name)) => {
                self.report(Note::Ignored, &name);
            }
            Signal::Fault(kind) => self.report(Note::Fault, &kind),
            other => self.report(Note::Signal, &other),
        }
    }

    fn judge(&mut self, rule: usize, verdict: Verdict, place: usize) {
        let chart = &self.charts[place];
        if let (Verdict::Fired | Verdict::Chosen | Verdict::Deferred, Some(count)) =
            (verdict, chart.counts.get(rule))
        {
            count.fetch_add(1, Relaxed);
            self.has_hit |= !self.is_skipping && chart.rule_breaks[rule].load(Relaxed);
        }
        self.record.head.is_quiet &=
            !matches!(verdict, Verdict::Fired | Verdict::Chosen | Verdict::TryFailed);
        self.step(Item::Rule(narrow(rule), verdict));
    }

    fn report(&mut self, how: Note, what: &dyn fmt::Display) {
        self.record.head.is_quiet = false;
        self.note(how, format_args!("{what}"));
    }
}

/// For the states of any machine, and for the names by which a controller knows its devices.
impl<S: Mounting + Copy> Observer<S> for Probe {
    #[inline]
    fn signal(&mut self, signal: Signal<S>) {
        match self.open.last() {
            None => self.lone_signal(&signal),
            Some(_) if self.is_skipping => {}
            // The signals of every transition are taken here, where the state is a constant.
            Some(&place) => match signal {
                Signal::Exited(_) | Signal::Entered(_) => {}
                Signal::Exiting(state) => self.change(Change::Exited, state.number(), place),
                Signal::Entering(state) => self.change(Change::Entered, state.number(), place),
                Signal::Transition { from, to, .. } => self.transition(from.number(), to.number()),
                other => self.hear(viewing::numbered(other), place),
            },
        }
    }

    #[inline]
    fn detail(&mut self, detail: &Detail<'_>) {
        match (detail.kind(), self.open.last()) {
            (DetailKind::Began, _) => self.begin(detail),
            (DetailKind::Ended(outcome), _) => self.end(outcome, detail),
            (DetailKind::Rule(rule, verdict), Some(&place)) => {
                self.judge(rule.index(), verdict, place);
            }
            (DetailKind::Offered(event), Some(_)) => {
                self.note(Note::Offered, format_args!("{event}"));
            }
            (DetailKind::Expired(event), Some(_)) => self.report(Note::Expired, &event),
            (DetailKind::Dropped(event), Some(_)) => self.report(Note::Dropped, &event),
            _ => {}
        }
    }

    #[inline]
    fn is_listening(&self) -> bool {
        self.instance.is_some()
    }
}

impl Drop for Probe {
    fn drop(&mut self) {
        self.abandon();
        if let Some(instance) = &self.instance {
            self.store.end_instance(instance);
        }
    }
}

impl Debug for Probe {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Probe")
            .field(&self.instance.as_ref().map(|instance| &instance.label))
            .finish()
    }
}
