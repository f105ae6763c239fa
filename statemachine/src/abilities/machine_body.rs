use core::time::Duration;

use super::{Body, Cast, Status};
use crate::{Inspect, Machine, Start};

/// A `state_machine!` as the [`Body`] of an ability.
///
/// Each run starts a new machine, and finishes when that reaches a `final` state. However the run
/// ends, the machine is stopped, so its `exit` hooks run. Its context is a [`Cast`], or none; see
/// [`on_world`](Self::on_world) for a machine that knows nothing of abilities.
#[derive(Clone, Debug)]
pub struct MachineBody<M, Args = (), const ON_WORLD: bool = false> {
    arguments: Args,
    machine: Option<M>,
    units_per_second: f64,
    /// The part of a unit that an integer time has not been given yet.
    carry: f64,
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

/// Turns an update's `dt` into a machine's time. Every [`Time`](crate::Time) implements it.
pub trait FromUnits {
    fn from_units(units: f64, carry: &mut f64) -> Self;
}

/// Makes up for the rounding of an `f32` step, which the finer time types would take literally:
/// fifty times `0.02_f32` must reach one second.
const MARGIN: f64 = 1.0 + 1.0 / 4_194_304.0;

impl FromUnits for f32 {
    #[expect(clippy::cast_possible_truncation)]
    fn from_units(units: f64, _: &mut f64) -> Self {
        (units as f32).min(f32::MAX)
    }
}

impl FromUnits for f64 {
    fn from_units(units: f64, _: &mut f64) -> Self {
        units * MARGIN
    }
}

impl FromUnits for u64 {
    #[expect(clippy::cast_possible_truncation, clippy::cast_sign_loss)]
    fn from_units(units: f64, carry: &mut f64) -> Self {
        let due = *carry + units * MARGIN;
        *carry = due % 1.0;
        due as u64
    }
}

impl FromUnits for u32 {
    fn from_units(units: f64, carry: &mut f64) -> Self {
        u64::from_units(units, carry).try_into().unwrap_or(u32::MAX)
    }
}

impl FromUnits for Duration {
    fn from_units(units: f64, carry: &mut f64) -> Self {
        Duration::from_nanos(u64::from_units(units * 1e9, carry))
    }
}
