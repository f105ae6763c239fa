//! Devices with their types hidden.

use alloc::boxed::Box;
use core::any::Any;
use core::fmt;
use core::marker::PhantomData;

use super::{Device, Error, Frame, Place};
use crate::__private::devices::{Halt, Opened, Request, Turn, place, watching_faults};
use crate::__private::relay;
use crate::signals::Observer;
use crate::{Inspect, Outcome, Time};

/// Any device that runs on `Cx` and ends with an `Output`, made by [`Device::boxed`].
///
/// It lets the branches of an `open`, or a function, give devices of different types.
pub struct BoxedDevice<Cx: ?Sized = (), Output = (), T: Time = f32> {
    pub(crate) device: Stacked<Cx, T>,
    output: PhantomData<fn() -> Output>,
}

impl<D, Cx: ?Sized, Output: Send + 'static, T: Time> From<D> for BoxedDevice<Cx, Output, T>
where
    D: Inspect<Time = T> + Device<Cx, Output = Output> + Send + 'static,
{
    fn from(device: D) -> Self {
        Self { device: Box::new(device), output: PhantomData }
    }
}

impl<Cx: ?Sized, Output, T: Time> fmt::Debug for BoxedDevice<Cx, Output, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("BoxedDevice").field(&self.device.any_place()).finish()
    }
}

pub type Stacked<Cx, T> = Box<dyn AnyDevice<Cx, T>>;

/// The `Option<Output>` of a device that has ended.
pub type Ending = Box<dyn Any + Send>;

/// It knows each device by its name.
pub type Listener = dyn Observer<&'static str> + Send;

/// What a controller does with a device.
pub trait AnyDevice<Cx: ?Sized, T: Time>: Send {
    fn any_place(&self) -> Place;
    fn has_finished(&self) -> bool;
    fn any_frame(&self, cx: &Cx) -> Result<Frame, Error>;
    fn any_input(
        &mut self,
        line: &str,
        cx: &mut Cx,
        listener: &mut Listener,
    ) -> Result<Outcome, Error>;
    fn any_tick(&mut self, dt: T, cx: &mut Cx, listener: &mut Listener) -> Result<Outcome, Error>;
    /// A request that the state has no use for is `Ignored`.
    fn any_request(
        &mut self,
        request: Request<'_>,
        cx: &mut Cx,
        opened: Option<&mut Opened<Cx, T>>,
        listener: &mut Listener,
    ) -> Result<Outcome, Error>;
    /// Takes the result, and then stops the device.
    fn any_end(self: Box<Self>, cx: &mut Cx, listener: &mut Listener) -> Ending;
    fn as_any(&self) -> &dyn Any;
    fn as_any_mut(&mut self) -> &mut dyn Any;
}

impl<D, Cx: ?Sized> AnyDevice<Cx, D::Time> for D
where
    D: Device<Cx, Output: Send + 'static> + Send + 'static,
{
    fn any_place(&self) -> Place {
        place(self)
    }

    fn has_finished(&self) -> bool {
        self.is_finished()
    }

    fn any_frame(&self, cx: &Cx) -> Result<Frame, Error> {
        self.frame(cx)
    }

    fn any_input(
        &mut self,
        line: &str,
        cx: &mut Cx,
        listener: &mut Listener,
    ) -> Result<Outcome, Error> {
        self.input_observed(line, cx, &mut relay(D::NAME, listener))
    }

    fn any_tick(
        &mut self,
        dt: D::Time,
        cx: &mut Cx,
        listener: &mut Listener,
    ) -> Result<Outcome, Error> {
        watching_faults(self, &mut relay(D::NAME, listener), |device, watch| {
            Ok(device.tick_observed(dt, cx, watch))
        })
    }

    fn any_request(
        &mut self,
        request: Request<'_>,
        cx: &mut Cx,
        opened: Option<&mut Opened<Cx, D::Time>>,
        listener: &mut Listener,
    ) -> Result<Outcome, Error> {
        watching_faults(self, &mut relay(D::NAME, listener), |device, watch| {
            match D::__converse(Turn::Changing(device, cx, request, opened), watch) {
                Err(Halt::Over) => Ok(Outcome::Ignored),
                other => other.map_err(|halt| halt.into_error(place(device))),
            }
        })
    }

    fn any_end(self: Box<Self>, cx: &mut Cx, listener: &mut Listener) -> Ending {
        let result = self.result(cx);
        self.stop_observed(cx, &mut relay(D::NAME, listener));
        Box::new(result)
    }

    fn as_any(&self) -> &dyn Any {
        self
    }

    fn as_any_mut(&mut self) -> &mut dyn Any {
        self
    }
}
