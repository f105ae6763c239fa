//! How the inspector sees the values in a call, and what a machine holds after it.

use core::any::TypeId;
use core::convert::Infallible;
use core::fmt::Debug;

use super::details::{Extra, Mounting, Value};
use super::{Buffer, Clock, Mounted, Ring};
use crate::Time;
use crate::diagram::description::Chart;
use crate::signals::{Detail, Signal};

pub trait Viewed {
    fn view(&self, viewer: &mut dyn Viewer);
}

pub type AnyViewer<'a> = &'a mut dyn Viewer;

/// For a machine that has stopped.
impl Viewed for () {
    fn view(&self, _: &mut dyn Viewer) {}
}

/// It knows a state by its place among the nodes of the description, where the machine is 0.
pub trait Viewer {
    fn leaf(&mut self, node: usize);

    fn clock(&mut self, node: usize, time: f64);

    fn data(&mut self, node: usize, data: Value<'_>);

    /// With the time that it has left, if that is limited.
    fn kept(&mut self, name: &'static str, event: Value<'_>, left: Option<f64>);

    fn mounted(&mut self, node: usize, chart: &'static Chart, machine: &dyn Viewed);
}

/// The active leaves, and the clock of each state that has one.
pub fn states<S: super::Charted, T: Time>(
    viewer: &mut dyn Viewer,
    leaves: impl Iterator<Item = S>,
    clock: Option<impl Fn(S) -> Option<T> + Copy>,
) {
    let mut latest = None;
    for leaf in leaves {
        viewer.leaf(leaf.node());
        let Some(clock) = clock else { continue };
        let unseen = core::iter::successors(Some(leaf), |state| state.parent())
            .take_while(|&state| Some(state) > latest);
        for (state, time) in unseen.filter_map(|state| Some((state, clock(state)?))) {
            viewer.clock(state.node(), number(time));
        }
        latest = Some(leaf);
    }
}

/// In seconds, or in the units of an integer type.
#[inline]
pub fn number<T: Time>(time: T) -> f64 {
    time.to_number()
}

impl<Event, const N: usize> Ring<Event, N> {
    pub fn with_time_left(&self) -> impl Iterator<Item = (&Event, Option<f64>)> {
        self.iter().map(|event| (event, None))
    }
}

impl<Event, T: Time, const N: usize> Buffer<Event, Clock<T>, N> {
    pub fn with_time_left(&self) -> impl Iterator<Item = (&Event, Option<f64>)> {
        self.0.iter().map(|(event, wait)| {
            (event, wait.limit.map(|limit| number(limit.time()) - number(wait.waited.time())))
        })
    }
}

/// The inherent methods win over those of [`Unshown`] where they apply.
pub struct Shown<'a, T>(pub &'a T);

impl<'a, T: Debug> Shown<'a, T> {
    #[inline]
    #[allow(clippy::unnecessary_wraps)]
    pub fn value(self) -> Value<'a> {
        Some(self.0)
    }
}

impl<M: Viewed + crate::Inspect<State: super::Charted>> Shown<'_, Mounted<M>> {
    pub fn view_mounted(self, node: usize, viewer: &mut dyn Viewer) {
        if let Some(machine) = &self.0.0 {
            viewer.mounted(node, <M::State as super::Charted>::CHART, machine);
        }
    }
}

pub trait Unshown: Sized {
    #[inline]
    fn value(self) -> Value<'static> {
        None
    }

    fn view_mounted(self, _: usize, _: &mut dyn Viewer) {}
}

impl<T> Unshown for Shown<'_, T> {}

/// All that the inspector reads of a detail, beyond its kind.
#[inline]
pub fn parts<'a>(
    detail: &Detail<'a>,
) -> (&'static Chart, Extra<'a>, impl Iterator<Item = &'a dyn Mounting> + use<'a>) {
    (detail.chart, detail.extra, detail.mountings())
}

/// A signal with numbers for its states, of whichever machine it comes from.
#[inline]
pub fn numbered<S: Mounting>(signal: Signal<S>) -> Signal<u64, Infallible> {
    signal.map(|state| state.number()).unwrap_or_else(|mounted| mounted.signal)
}

/// Tells one machine's type from all others.
#[inline]
pub fn identity(chart: &Chart) -> TypeId {
    (chart.states)()
}
