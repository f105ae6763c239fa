#[cfg(feature = "serde")]
mod device_list;
#[cfg(feature = "serde")]
mod saving;

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::any::Any;
use core::{fmt, mem};

#[cfg(feature = "serde")]
pub use saving::SavedStack;

use super::boxed::{Ending, Listener, Stacked};
use super::{BoxedDevice, Error, Frame};
use crate::__private::devices::Request;
use crate::signals::Observer;
use crate::{Outcome, Time};

const DEFAULT_DEPTH: u16 = 64;
/// How many devices may start in one call, beyond those that fill the stack.
const MAX_STARTS: usize = 1000;

/// A stack of devices of different types. Only the top one is shown and gets input.
///
/// Each call that takes `&mut` the context ends with [`run_on`](Self::run_on), so the next frame is
/// that of a state which waits. All the devices count time in `T`.
///
/// ```
/// use statemachine::devices::{Controller, Error};
/// use statemachine::state_machine;
///
/// state_machine! {
///     machine Age {
///         device -> u8;
///         initial Asking;
///         state Asking {
///             show(out) { write!(out, "How old are you?") }
///             ask Int(0..=120);
///             answer years => Told { years };
///         }
///         final Told { data years: u8; result *years; }
///     }
/// }
///
/// state_machine! {
///     machine Doorman(guests: u32) {
///         device;
///         initial Checking;
///         state Checking {
///             open Age::start();
///             answer Some(18..) => Over do *guests += 1;
///             answer _ => Over;
///         }
///         final Over;
///     }
/// }
///
/// let (mut controller, mut guests) = (Controller::new(), 0);
/// controller.open(Doorman::start(&mut guests), &mut guests)?;
/// assert_eq!(controller.frame(&guests)?.device, "Age");
///
/// controller.input("30", &mut guests)?;
/// assert_eq!((guests, controller.frame(&guests)), (1, Err(Error::EmptyStack)));
/// # Ok::<(), Error>(())
/// ```
pub struct Controller<Cx: ?Sized = (), T: Time = f32> {
    stack: Vec<Level<Cx, T>>,
    max_depth: usize,
    root: Option<Root<Cx, T>>,
    listener: Box<Listener>,
    /// Of the devices that ended in one call with no other waiting for them, oldest first.
    results: Vec<Ending>,
    /// That call is over, so the next such ending replaces them.
    are_results_old: bool,
    /// Why the last run did not reach a question.
    obstacle: Option<Error>,
}

type Root<Cx, T> = Box<dyn FnMut(&mut Cx) -> Stacked<Cx, T> + Send>;

struct Level<Cx: ?Sized, T: Time> {
    device: Stacked<Cx, T>,
    /// The device below opened this one, and gets its result.
    is_awaited: bool,
}

impl<Cx: ?Sized, T: Time> Controller<Cx, T> {
    /// An empty stack, with room for 64 devices.
    #[must_use]
    pub fn new() -> Self {
        let max_depth = DEFAULT_DEPTH.into();
        Self {
            stack: Vec::new(),
            max_depth,
            root: None,
            listener: Box::new(()),
            results: Vec::new(),
            are_results_old: false,
            obstacle: None,
        }
    }

    /// Sets how many devices the stack holds. There is always room for one.
    #[must_use]
    pub fn with_max_depth(self, depth: u16) -> Self {
        Self { max_depth: depth.max(1).into(), ..self }
    }

    /// Refills the stack with a device from `root` whenever it is empty. Call
    /// [`run_on`](Self::run_on) before the first frame.
    #[must_use]
    pub fn with_root<D: Into<BoxedDevice<Cx, Output, T>>, Output>(
        self,
        mut root: impl FnMut(&mut Cx) -> D + Send + 'static,
    ) -> Self {
        Self { root: Some(Box::new(move |cx| root(cx).into().device)), ..self }
    }

    /// Passes each device's signals to `observer`, as [`Signal::Mounted`](crate::signals::Signal::Mounted)
    /// with the device's name. Those of `start` and of `with_top` are the caller's to observe.
    #[must_use]
    pub fn with_observer(self, observer: impl Observer<&'static str> + Send + 'static) -> Self {
        Self { listener: Box::new(observer), ..self }
    }

    /// Puts a started device on top. Its result goes to [`take_result`](Self::take_result).
    ///
    /// # Errors
    /// [`Error::TooDeep`] if the stack is full; `device` is then stopped. Otherwise as `run_on`.
    pub fn open<Output>(
        &mut self,
        device: impl Into<BoxedDevice<Cx, Output, T>>,
        cx: &mut Cx,
    ) -> Result<(), Error> {
        let device = device.into().device;
        if let Some(top) = self.stack.last().filter(|_| self.stack.len() >= self.max_depth) {
            device.any_end(cx, &mut *self.listener);
            return Err(Error::TooDeep(top.device.any_place(), self.max_depth));
        }
        self.results.clear();
        self.stack.push(Level { device, is_awaited: false });
        self.run_on(cx)
    }

    /// The frame of the top device. It changes nothing.
    ///
    /// # Errors
    /// [`Error::EmptyStack`], or as [`Device::frame`](super::Device::frame).
    pub fn frame(&self, cx: &Cx) -> Result<Frame, Error> {
        let top = self.stack.last().ok_or_else(|| self.explain(Error::EmptyStack))?;
        top.device.any_frame(cx).map_err(|error| self.explain(error))
    }

    /// Gives a line to the top device.
    ///
    /// # Errors
    /// [`Error::EmptyStack`], or as [`Device::input`](super::Device::input) and then `run_on`.
    pub fn input(&mut self, line: &str, cx: &mut Cx) -> Result<Outcome, Error> {
        self.start_root(cx)?;
        match top(&mut self.stack).and_then(|top| top.any_input(line, cx, &mut *self.listener)) {
            result @ (Ok(_) | Err(Error::Fault(..))) => self.conclude(result, cx),
            Err(error) => Err(self.explain(error)),
        }
    }

    /// Advances the time of the top device. It stands still for those below.
    ///
    /// # Errors
    /// [`Error::EmptyStack`], [`Error::Fault`], or as `run_on`.
    pub fn tick(&mut self, dt: T, cx: &mut Cx) -> Result<Outcome, Error> {
        self.start_root(cx)?;
        let result = top(&mut self.stack)?.any_tick(dt, cx, &mut *self.listener);
        self.conclude(result, cx)
    }

    /// Stops and pops the top device. The one that opened it gets `None`.
    ///
    /// # Errors
    /// [`Error::EmptyStack`], or as `run_on`.
    pub fn cancel(&mut self, cx: &mut Cx) -> Result<(), Error> {
        let result = self.pop(cx);
        self.conclude(result, cx).map(drop)
    }

    /// Calls `change` on the top device if that is a `D`, for example to send it an event.
    ///
    /// # Errors
    /// [`Error::EmptyStack`], or as `run_on`.
    pub fn with_top<D: Any, R>(
        &mut self,
        cx: &mut Cx,
        change: impl FnOnce(&mut D, &mut Cx) -> R,
    ) -> Result<Option<R>, Error> {
        self.start_root(cx)?;
        let value =
            top(&mut self.stack)?.as_any_mut().downcast_mut().map(|device| change(device, cx));
        self.run_on(cx).map(|()| value)
    }

    /// Runs silent states on, opens the devices that states wait for, stops and pops finished ones,
    /// and refills an empty stack from the root.
    ///
    /// Call it to start the root, and after a change to the context that an `always` rule watches. A
    /// state that waits for time or an event is no error here, though it has no frame.
    ///
    /// # Errors
    /// [`Error::Fault`], [`Error::TooDeep`] or [`Error::Restless`]. The stack is
    /// intact then, and [`cancel`](Self::cancel) removes the device that is stuck.
    pub fn run_on(&mut self, cx: &mut Cx) -> Result<(), Error> {
        let result = self.run_to_question(cx);
        self.obstacle = result.clone().err();
        self.are_results_old = true;
        result
    }

    /// The number of devices on the stack.
    #[must_use]
    pub fn depth(&self) -> usize {
        self.stack.len()
    }

    /// The topmost device of type `D`.
    #[must_use]
    pub fn device<D: Any>(&self) -> Option<&D> {
        self.stack.iter().rev().find_map(|level| level.device.as_any().downcast_ref())
    }

    /// The result of a device that ended with no other waiting for it, if that is an `Output`. If one
    /// call ended several, they come in that order.
    ///
    /// It is there until the next [`open`](Self::open), or a later call that ends such a device. A
    /// cancelled device has none.
    pub fn take_result<Output: Any>(&mut self) -> Option<Output> {
        self.results.iter_mut().find_map(|result| result.downcast_mut::<Option<Output>>()?.take())
    }

    /// The first device from the root, if no call has started it yet.
    fn start_root(&mut self, cx: &mut Cx) -> Result<(), Error> {
        if self.stack.is_empty() && self.root.is_some() { self.run_on(cx) } else { Ok(()) }
    }

    /// A device only knows that it is stuck, and the last run knows why.
    fn explain(&self, error: Error) -> Error {
        match (&error, &self.obstacle) {
            (Error::CannotOpen(_) | Error::Silent(_), Some(obstacle))
            | (Error::EmptyStack, Some(obstacle @ Error::Restless(_))) => obstacle.clone(),
            _ => error,
        }
    }

    /// Runs on even after a fault, which may have left the device finished or waiting.
    fn conclude(&mut self, result: Result<Outcome, Error>, cx: &mut Cx) -> Result<Outcome, Error> {
        let rest = self.run_on(cx);
        result.and_then(|outcome| rest.map(|()| outcome))
    }

    fn pop(&mut self, cx: &mut Cx) -> Result<Outcome, Error> {
        let Level { device, is_awaited } = self.stack.pop().ok_or(Error::EmptyStack)?;
        let mut ending = device.any_end(cx, &mut *self.listener);
        if is_awaited {
            return top(&mut self.stack)?.any_request(
                Request::Resume(&mut *ending),
                cx,
                None,
                &mut *self.listener,
            );
        }
        if mem::take(&mut self.are_results_old) {
            self.results.clear();
        }
        self.results.push(ending);
        Ok(Outcome::Handled)
    }

    fn run_to_question(&mut self, cx: &mut Cx) -> Result<(), Error> {
        let (mut starts, mut fault) = (0, Ok(()));
        loop {
            let has_room = self.stack.len() < self.max_depth;
            let may_start = starts < MAX_STARTS + self.max_depth;
            let Some(Level { device, .. }) = self.stack.last_mut() else {
                let Some(root) = &mut self.root else { return fault };
                self.stack.push(Level { device: root(cx), is_awaited: false });
                starts += 1;
                continue;
            };
            if !device.has_finished() {
                fault = fault.and(
                    device.any_request(Request::Settle, cx, None, &mut *self.listener).map(drop),
                );
            }
            if device.has_finished() {
                let place = device.any_place();
                fault = fault.and(self.pop(cx).map(drop));
                if self.stack.is_empty() && self.root.is_some() && !may_start {
                    return fault.and(Err(Error::Restless(place)));
                }
                continue;
            }
            let mut opened = None;
            let room = (has_room && may_start).then_some(&mut opened);
            let result =
                device.any_request(Request::Open, cx, room, &mut *self.listener).map_err(|error| {
                    match error {
                        Error::CannotOpen(place) if !has_room => {
                            Error::TooDeep(place, self.max_depth)
                        }
                        Error::CannotOpen(place) if !may_start => Error::Restless(place),
                        _ => error,
                    }
                });
            let Some(device) = opened else {
                return match result {
                    Ok(_) | Err(Error::Silent(_)) => fault,
                    Err(error) => fault.and(Err(error)),
                };
            };
            self.stack.push(Level { device, is_awaited: true });
            starts += 1;
        }
    }
}

fn top<Cx: ?Sized, T: Time>(stack: &mut [Level<Cx, T>]) -> Result<&mut Stacked<Cx, T>, Error> {
    stack.last_mut().map(|top| &mut top.device).ok_or(Error::EmptyStack)
}

impl<Cx: ?Sized, T: Time> Default for Controller<Cx, T> {
    fn default() -> Self {
        Self::new()
    }
}

/// Lists each device with its state, from the bottom up.
impl<Cx: ?Sized, T: Time> fmt::Debug for Controller<Cx, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.stack.iter().map(|level| level.device.any_place())).finish()
    }
}
