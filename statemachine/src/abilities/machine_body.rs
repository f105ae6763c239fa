use core::any::Any;
use core::fmt;
use core::marker::PhantomData;

use super::room::clone_by_field;
use super::units::FromUnits;
use super::{Body, Cast, Parcel, Status};
use crate::{Inspect, Machine, Receive, Start};

/// A `state_machine!` as the [`Body`] of an ability.
///
/// Each run starts a new machine, and finishes when that reaches a `final` state. However the run
/// ends, the machine is stopped, so its `exit` hooks run. Its context is a [`Cast`], or none; see
/// [`on_world`](Self::on_world) for a machine that knows nothing of abilities.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct MachineBody<M, Args = (), const ON_WORLD: bool = false> {
    arguments: Args,
    machine: Option<M>,
    units_per_second: f64,
    /// The part of a unit that an integer time has not been given yet.
    carry: f64,
}

/// A [`MachineBody`] whose machine takes the events of type `E` that
/// [`Actor::send`](super::Actor::send) brings. [`MachineBody::with_events`] makes one.
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(transparent))]
pub struct WithEvents<B, E> {
    body: B,
    #[cfg_attr(feature = "serde", serde(skip))]
    events: PhantomData<fn(E)>,
}

impl<M, Args> MachineBody<M, Args> {
    /// Each run starts the machine from a clone of `arguments`, the tuple that [`Start`] takes.
    pub const fn new(arguments: Args) -> Self {
        Self { arguments, machine: None, units_per_second: 1.0, carry: 0.0 }
    }

    /// Gives the machine only the world as its context.
    pub fn on_world(self) -> MachineBody<M, Args, true> {
        let Self { arguments, machine, units_per_second, carry } = self;
        MachineBody { arguments, machine, units_per_second, carry }
    }
}

impl<M, Args, const ON_WORLD: bool> MachineBody<M, Args, ON_WORLD> {
    /// For a machine that does not count in seconds: 1000 if its `time u32` is in milliseconds.
    #[must_use]
    pub fn units_per_second(mut self, units: u32) -> Self {
        self.units_per_second = units.into();
        self
    }

    /// Lets the game send the running machine events of type `E`.
    pub const fn with_events<E>(self) -> WithEvents<Self, E> {
        WithEvents { body: self, events: PhantomData }
    }

    fn start_on<Cx: ?Sized>(&mut self, cx: &mut Cx) -> Status
    where
        M: Start<Args, Cx>,
        Args: Clone,
    {
        self.carry = 0.0;
        let machine = self.machine.insert(M::start(self.arguments.clone(), cx));
        if machine.is_finished() { Status::Finished } else { Status::Running }
    }

    fn tick_on<Cx: ?Sized>(&mut self, dt: f32, cx: &mut Cx) -> Status
    where
        M: Machine<Cx, Time: FromUnits>,
    {
        let Some(machine) = &mut self.machine else { return Status::Finished };
        let units = f64::from(dt) * self.units_per_second;
        machine.tick(FromUnits::from_units(units, &mut self.carry), cx);
        if machine.is_finished() { Status::Finished } else { Status::Running }
    }

    fn send_on<E: Any, Cx: ?Sized>(&mut self, mut event: Parcel<'_>, cx: &mut Cx) -> Status
    where
        M: Receive<E, Cx>,
    {
        let Some(machine) = &mut self.machine else { return Status::Finished };
        if let Some(event) = event.take() {
            machine.send(event, cx);
        }
        if machine.is_finished() { Status::Finished } else { Status::Running }
    }

    fn stop_on<Cx: ?Sized>(&mut self, cx: &mut Cx)
    where
        M: Machine<Cx>,
    {
        if let Some(machine) = self.machine.take() {
            machine.stop(cx);
        }
    }
}

impl<M, Args: Clone, W: ?Sized> Body<W> for MachineBody<M, Args>
where
    M: for<'a> Start<Args, Cast<'a, W>> + Inspect<Time: FromUnits>,
{
    fn start(&mut self, cx: &mut Cast<'_, W>) -> Status {
        self.start_on(cx)
    }

    fn tick(&mut self, dt: f32, cx: &mut Cast<'_, W>) -> Status {
        self.tick_on(dt, cx)
    }

    fn stop(&mut self, cx: &mut Cast<'_, W>) {
        self.stop_on(cx);
    }
}

impl<M, Args: Clone, W: ?Sized> Body<W> for MachineBody<M, Args, true>
where
    M: Start<Args, W, Time: FromUnits>,
{
    fn start(&mut self, cx: &mut Cast<'_, W>) -> Status {
        self.start_on(cx.world)
    }

    fn tick(&mut self, dt: f32, cx: &mut Cast<'_, W>) -> Status {
        self.tick_on(dt, cx.world)
    }

    fn stop(&mut self, cx: &mut Cast<'_, W>) {
        self.stop_on(cx.world);
    }
}

/// The methods that a [`WithEvents`] leaves to its body.
macro_rules! as_the_inner_body {
    () => {
        fn start(&mut self, cx: &mut Cast<'_, W>) -> Status {
            self.body.start(cx)
        }

        fn tick(&mut self, dt: f32, cx: &mut Cast<'_, W>) -> Status {
            self.body.tick(dt, cx)
        }

        fn stop(&mut self, cx: &mut Cast<'_, W>) {
            self.body.stop(cx);
        }
    };
}

impl<M, Args, E: Any, W: ?Sized> Body<W> for WithEvents<MachineBody<M, Args>, E>
where
    MachineBody<M, Args>: Body<W>,
    M: for<'a> Receive<E, Cast<'a, W>>,
{
    as_the_inner_body!();

    fn receive_event(&mut self, event: Parcel<'_>, cx: &mut Cast<'_, W>) -> Status {
        self.body.send_on(event, cx)
    }
}

impl<M, Args, E: Any, W: ?Sized> Body<W> for WithEvents<MachineBody<M, Args, true>, E>
where
    MachineBody<M, Args, true>: Body<W>,
    M: Receive<E, W>,
{
    as_the_inner_body!();

    fn receive_event(&mut self, event: Parcel<'_>, cx: &mut Cast<'_, W>) -> Status {
        self.body.send_on(event, cx.world)
    }
}

// The derives would ask the same of `E`, of which there is no value here.
impl<B: Clone, E> Clone for WithEvents<B, E> {
    clone_by_field!(body, events);
}

impl<B: PartialEq, E> PartialEq for WithEvents<B, E> {
    fn eq(&self, other: &Self) -> bool {
        self.body == other.body
    }
}

impl<B: fmt::Debug, E> fmt::Debug for WithEvents<B, E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.body.fmt(f)
    }
}
