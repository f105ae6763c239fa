//! One exchange between a front end and a device.
//!
//! The type of an answer is inferred from its `ask`, so the two stand in one generated function. A
//! frame must evaluate that same `ask` without `&mut`. So the function takes a [`Turn`], which holds
//! the device and the context by either kind of reference.

use core::any::Any;
use core::marker::PhantomData;

#[cfg(feature = "alloc")]
use crate::devices::BoxedDevice;
#[cfg(feature = "alloc")]
use crate::devices::boxed::Stacked;
use crate::devices::{Ask, Device, Error, Input, Options, Out, Place, Refusal};
use crate::signals::{Detail, Observer, Signal};
use crate::{Fault, FaultKind, Inspect, Outcome, Time};

/// What this crate alone calls on a [`Device`].
pub trait Converse<Cx: ?Sized>: Inspect + Sized {
    /// The name of the active leaf that has the word.
    fn __speaker(&self) -> &'static str;

    /// Deals with one request, in the active states.
    fn __converse(
        turn: Turn<'_, '_, Self, Cx, Self::Time>,
        observer: &mut impl Observer<Self::State>,
    ) -> Result<Outcome, Halt>;
}

pub enum Request<'a> {
    Show(Out<'a>),
    Describe(Options<'a>),
    Line(&'a str),
    /// Take the `always` rules that hold.
    Settle,
    /// Open the device that the state waits for, if it waits for one.
    Open,
    /// The `Option` that this device ended with.
    Resume(&'a mut dyn Any),
}

/// Why a turn ended without taking an answer.
pub enum Halt {
    /// The request is met, or is not for this state.
    Over,
    Described(Input),
    /// The state waits for a device that it opens.
    Waiting,
    /// The state asks nothing.
    Silent,
    Refused(Refusal),
    /// It comes from a mounted device, and names that one.
    Failed(Error),
}

impl Halt {
    /// Names the device that halted, if that is a failure.
    fn at(self, place: Place) -> Self {
        match self {
            Self::Refused(_) | Self::Waiting | Self::Silent => Self::Failed(self.into_error(place)),
            _ => self,
        }
    }

    pub(crate) fn into_error(self, place: Place) -> Error {
        match self {
            Self::Refused(Refusal::Expected(input)) if input.is_empty_menu() => {
                Error::EmptyMenu(place)
            }
            Self::Refused(Refusal::Expected(input)) if input.is_empty() => Error::EmptyRange(place),
            Self::Refused(refusal) => Error::Refused(refusal),
            Self::Waiting => Error::CannotOpen(place),
            Self::Failed(error) => error,
            Self::Over | Self::Described(_) | Self::Silent => Error::Silent(place),
        }
    }
}

pub(crate) fn place<D: Device<Cx>, Cx: ?Sized>(device: &D) -> Place {
    Place { device: D::NAME, state: device.__speaker() }
}

/// Where `open` puts its device.
#[cfg(feature = "alloc")]
pub type Opened<Cx, T> = Option<Stacked<Cx, T>>;
#[cfg(not(feature = "alloc"))]
pub type Opened<Cx, T> = PhantomData<fn(&Cx, T)>;

pub enum Turn<'a, 'request, M, Cx: ?Sized, T: Time> {
    Reading(&'a M, &'a Cx, Request<'request>),
    Changing(&'a mut M, &'a mut Cx, Request<'request>, Option<&'a mut Opened<Cx, T>>),
}

impl<'a, 'request, M, Cx: ?Sized, T: Time> Turn<'a, 'request, M, Cx, T> {
    /// The same turn, for the core of the machine.
    pub fn map<Core>(
        self,
        read: fn(&M) -> &Core,
        change: fn(&mut M) -> &mut Core,
    ) -> Turn<'a, 'request, Core, Cx, T> {
        match self {
            Self::Reading(own, cx, request) => Turn::Reading(read(own), cx, request),
            Self::Changing(own, cx, request, opened) => {
                Turn::Changing(change(own), cx, request, opened)
            }
        }
    }

    pub fn is_settling(&self) -> bool {
        matches!(self, Self::Changing(_, _, Request::Settle, _))
    }

    fn silence(&self) -> Result<Outcome, Halt> {
        if self.is_settling() { Ok(Outcome::Ignored) } else { Err(Halt::Silent) }
    }

    pub fn machine(&self) -> &M {
        match self {
            Self::Reading(own, ..) => own,
            Self::Changing(own, ..) => own,
        }
    }

    /// For the `show` clauses.
    pub fn showing(&mut self) -> Option<(&M, &Cx, &mut Out<'request>)> {
        match self {
            Self::Reading(own, cx, Request::Show(out)) => Some((own, cx, out)),
            _ => None,
        }
    }

    /// For an `ask`, whose limits are not evaluated for a request that is not about them.
    pub fn read(&mut self) -> Result<(&M, &Cx, &mut Request<'request>), Halt> {
        match self {
            Self::Reading(own, cx, request @ Request::Describe(_)) => Ok((own, cx, request)),
            Self::Changing(own, cx, request @ Request::Line(_), _) => Ok((own, cx, request)),
            _ => Err(Halt::Over),
        }
    }

    /// For an `open`: its parts if it is to run now, or `None` if its device has ended.
    #[allow(clippy::type_complexity)]
    pub fn opening(&mut self) -> Result<Option<(&mut M, &mut Cx, Room<'_, Cx, T>)>, Halt> {
        match self {
            Self::Changing(own, cx, Request::Open, Some(opened)) => {
                Ok(Some((own, cx, Room(opened))))
            }
            Self::Changing(_, _, Request::Resume(_), _) => Ok(None),
            _ => Err(Halt::Waiting),
        }
    }

    pub fn result<Output: 'static>(&mut self, _: PhantomData<Output>) -> Option<Output> {
        match self {
            Self::Changing(_, _, Request::Resume(result), _) => {
                result.downcast_mut::<Option<Output>>()?.take()
            }
            _ => None,
        }
    }

    /// For the answers.
    pub fn change(self) -> (&'a mut M, &'a mut Cx) {
        match self {
            Self::Changing(own, cx, ..) => (own, cx),
            Self::Reading(..) => super::broken(),
        }
    }
}

impl<'a> Request<'a> {
    /// The value of the line. A frame has none, and halts here.
    pub fn put<Value>(&mut self, ask: impl Ask<'a, Value = Value>) -> Result<Value, Halt> {
        match self {
            Self::Line(line) => ask.read(line).map_err(Halt::Refused),
            Self::Describe(options) => Err(match ask.describe(options) {
                input if input.is_empty() => Halt::Refused(Refusal::Expected(input)),
                input => Halt::Described(input),
            }),
            _ => Err(Halt::Over),
        }
    }
}

/// Ties the type of a result to the `open` that gives it.
pub fn awaited<Output>() -> PhantomData<Output> {
    PhantomData
}

#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be opened by a device that runs on the context `{Cx}`",
    label = "cannot be opened",
    note = "`open` needs the `alloc` feature, and a started device with the same context and `time` that is `Send` and `'static`"
)]
pub trait Openable<Cx: ?Sized, T: Time, Output> {
    fn put_into_room(self, opened: &mut Opened<Cx, T>);
}

#[cfg(feature = "alloc")]
#[diagnostic::do_not_recommend]
impl<D, Cx: ?Sized, T: Time, Output: Send + 'static> Openable<Cx, T, Output> for D
where
    D: crate::Inspect<Time = T> + Device<Cx, Output = Output> + Send + 'static,
{
    fn put_into_room(self, opened: &mut Opened<Cx, T>) {
        *opened = Some(self.boxed().device);
    }
}

#[cfg(feature = "alloc")]
#[diagnostic::do_not_recommend]
impl<Cx: ?Sized, Output, T: Time> Openable<Cx, T, Output> for BoxedDevice<Cx, Output, T> {
    fn put_into_room(self, opened: &mut Opened<Cx, T>) {
        *opened = Some(self.device);
    }
}

/// The room for a device. As a receiver, it settles the context before the device is checked.
pub struct Room<'a, Cx: ?Sized, T: Time>(&'a mut Opened<Cx, T>);

impl<Cx: ?Sized, T: Time> Room<'_, Cx, T> {
    pub fn open<D: Openable<Cx, T, Output>, Output>(
        self,
        device: D,
        _: PhantomData<Output>,
    ) -> Halt {
        device.put_into_room(self.0);
        Halt::Over
    }
}

/// The turn of a mounted machine. The inherent method wins over [`NoDevice`] where it applies.
pub struct Guest<Turn>(pub Turn);

impl<D: Device<Cx, Time = T>, Cx: ?Sized, T: Time> Guest<Turn<'_, '_, D, Cx, T>> {
    pub fn pass_on(self, mut relay: impl Observer<D::State>) -> Result<Outcome, Halt> {
        if self.0.machine().is_finished() {
            return self.0.silence();
        }
        let place = place(self.0.machine());
        D::__converse(self.0, &mut relay).map_err(|halt| halt.at(place))
    }
}

pub trait NoDevice {
    fn pass_on(self, relay: impl Sized) -> Result<Outcome, Halt>;
}

impl<M, Cx: ?Sized, T: Time> NoDevice for Guest<Turn<'_, '_, M, Cx, T>> {
    fn pass_on(self, _: impl Sized) -> Result<Outcome, Halt> {
        self.0.silence()
    }
}

/// A context on its way to a mounted device that is only read. See [`Lender`](super::Lender).
pub struct Viewer<'a, Cx: ?Sized>(pub &'a Cx);

impl<'a, Cx: ?Sized> Viewer<'a, &mut Cx> {
    pub fn peel(self) -> Viewer<'a, Cx> {
        Viewer(&**self.0)
    }
}

impl<Cx: ?Sized> super::Peel for Viewer<'_, Cx> {}

/// What a device without a `fault` hook does. A player can run into these, so they are errors.
pub fn panic_unless_reported<Event>(fault: &Fault<Event>) {
    if !matches!(
        fault.kind(),
        FaultKind::Unsettled { .. } | FaultKind::StackFull { .. } | FaultKind::Error
    ) {
        super::panic_with(fault);
    }
}

/// The active leaf that has the word.
pub fn speaker<S: Copy, const N: usize>(leaves: [Option<S>; N], speaks: fn(S) -> bool) -> S {
    super::given(super::leaves(leaves).find(|&leaf| speaks(leaf)))
}

/// A context, in the signatures of a device that declares none.
pub trait AnyContext {}

impl<Cx: ?Sized> AnyContext for Cx {}

/// Notes the first fault that passes on its way to `observer`.
pub(crate) struct Watch<'a, O> {
    observer: &'a mut O,
    fault: Option<FaultKind>,
}

impl<S, O: Observer<S>> Observer<S> for Watch<'_, O> {
    fn signal(&mut self, signal: Signal<S>) {
        self.fault = self.fault.or(signal.fault());
        if self.observer.is_listening() {
            self.observer.signal(signal);
        }
    }

    fn detail(&mut self, detail: &Detail<'_>) {
        if self.observer.is_listening() {
            self.observer.detail(detail);
        }
    }
}

/// Runs `call`, and turns a fault in it into an error.
pub(crate) fn watching_faults<D: Device<Cx>, Cx: ?Sized, O: Observer<D::State>>(
    device: &mut D,
    observer: &mut O,
    call: impl FnOnce(&mut D, &mut Watch<'_, O>) -> Result<Outcome, Error>,
) -> Result<Outcome, Error> {
    let mut watch = Watch { observer, fault: None };
    let outcome = call(device, &mut watch)?;
    watch.fault.map_or(Ok(outcome), |kind| Err(Error::Fault(place(device), kind)))
}
