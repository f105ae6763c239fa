use core::fmt::{self, Display, Write};

use super::{Error, Input, MAX_LINE, Options, Refusal, spelling};
use crate::__private::devices::{Converse, Halt, Request, Turn, place, watching_faults};
use crate::signals::Observer;
use crate::{Machine, Outcome};

/// A machine whose definition says `device;`.
///
/// A device that declares no context implements this for every `Cx`: pass `&()` and `&mut ()`.
/// The trait is for using devices; only the macro implements it.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a device that runs on the context `{Cx}`",
    label = "not such a device",
    note = "a machine becomes a device by the setting `device;`"
)]
pub trait Device<Cx: ?Sized = ()>: Machine<Cx> + Converse<Cx> {
    /// The type after `device ->`, or `()`.
    type Output;

    /// The name of the machine.
    const NAME: &'static str;

    /// What to show, and what to ask for. It changes nothing.
    ///
    /// # Errors
    /// If the device has finished, its range or menu is empty, or its state asks nothing.
    #[cfg(feature = "alloc")]
    fn frame(&self, cx: &Cx) -> Result<super::Frame, Error> {
        use alloc::{string::String, vec::Vec};

        let (mut content, mut options, mut written) = (String::new(), Vec::new(), Ok(()));
        let input = self.write_frame(cx, &mut content, |label| {
            let mut option = String::new();
            written = written.and(write!(option, "{label}"));
            options.push(option);
        })?;
        written.map_err(|_| Error::Write)?;
        Ok(super::Frame { device: Self::NAME.into(), content, options, input })
    }

    /// The frame without a heap: writes the content, and then passes each option's label to `option`.
    ///
    /// # Errors
    /// As `frame`, and if `content` fails. Some of the frame may have been written by then.
    fn write_frame(
        &self,
        cx: &Cx,
        content: &mut impl Write,
        mut option: impl FnMut(&dyn Display),
    ) -> Result<Input, Error> {
        if self.is_finished() {
            return Err(Error::Finished);
        }
        let mut written = Ok(());
        let out = Out { content, written: &mut written };
        let _ = Self::__converse(Turn::Reading(self, cx, Request::Show(out)), &mut ());
        written.map_err(|_| Error::Write)?;
        let request = Request::Describe(Options(&mut option));
        match Self::__converse(Turn::Reading(self, cx, request), &mut ()) {
            Err(Halt::Described(input)) => Ok(input),
            other => Err(other.err().unwrap_or(Halt::Silent).into_error(place(self))),
        }
    }

    /// Reads a line as the player typed it, takes the `answer` that matches, and runs to completion.
    ///
    /// # Errors
    /// [`Error::Refused`] for a line that is not valid, and those of `frame`; nothing has changed
    /// then. [`Error::Fault`] if the line was taken and led to a fault.
    fn input(&mut self, line: &str, cx: &mut Cx) -> Result<Outcome, Error> {
        self.input_observed(line, cx, &mut ())
    }

    /// [`input`](Self::input), with [signals](crate::signals). A refused line sends none.
    ///
    /// # Errors
    /// As `input`.
    fn input_observed(
        &mut self,
        line: &str,
        cx: &mut Cx,
        observer: &mut impl Observer<Self::State>,
    ) -> Result<Outcome, Error> {
        if self.is_finished() {
            return Err(Error::Finished);
        }
        if line.len() > MAX_LINE {
            return Err(Error::Refused(Refusal::LineTooLong));
        }
        watching_faults(self, observer, |device, observer| {
            let turn = Turn::Changing(device, cx, Request::Line(spelling::trim(line)), None);
            Self::__converse(turn, observer).map_err(|halt| halt.into_error(place(device)))
        })
    }

    /// The `result` of the final state: `None` before the device has finished, and after `cancel`.
    fn result(&self, cx: &Cx) -> Option<Self::Output>;

    /// Hides the device's type, so that `open` or a controller can choose one at run time.
    #[cfg(feature = "alloc")]
    fn boxed(self) -> super::BoxedDevice<Cx, Self::Output, Self::Time>
    where
        Self: Send + 'static,
        Self::Output: Send + 'static,
    {
        self.into()
    }
}

/// What `show(out)` writes to, with `write!` and `writeln!`.
///
/// Those give `()` here, so there is nothing to handle: a failure comes back from the frame. It is
/// also a [`Write`], for functions that take one.
pub struct Out<'a> {
    content: &'a mut dyn Write,
    written: &'a mut fmt::Result,
}

impl Out<'_> {
    /// What `write!` and `writeln!` call.
    pub fn write_fmt(&mut self, text: fmt::Arguments<'_>) {
        let written = fmt::write(self, text);
        *self.written = self.written.and(written);
    }
}

impl Write for Out<'_> {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        *self.written = self.written.and_then(|()| self.content.write_str(text));
        *self.written
    }
}

impl fmt::Debug for Out<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Out").finish_non_exhaustive()
    }
}
