use alloc::string::{String, ToString};
use alloc::vec::Vec;

use super::{Detail, Observer, Signal};

/// An observer that keeps a line for each rule that is tried, and for each kept event that is lost.
///
/// ```
/// use statemachine::signals::Trace;
/// use statemachine::{Receive, state_machine};
///
/// state_machine! {
///     machine Door(has_key: bool) {
///         events { Push }
///         initial Shut;
///         state Shut { on Push if *has_key => Open; }
///         state Open;
///     }
/// }
///
/// let mut trace = Trace::new();
/// Door::start(&mut false).send_observed(DoorEvent::Push, &mut false, &mut trace);
/// assert!(trace.take_lines()[0].starts_with("Shut: `on Push if *has_key`: guard false ("));
/// ```
#[derive(Clone, Debug, Default)]
pub struct Trace {
    lines: Vec<String>,
}

impl Trace {
    /// A trace that has heard nothing.
    #[must_use]
    pub const fn new() -> Self {
        Self { lines: Vec::new() }
    }

    /// The lines since they were last taken, oldest first.
    pub fn take_lines(&mut self) -> Vec<String> {
        core::mem::take(&mut self.lines)
    }
}

impl<S> Observer<S> for Trace {
    fn signal(&mut self, _: Signal<S>) {}

    fn detail(&mut self, detail: &Detail<'_>) {
        if detail.is_logged() {
            self.lines.push(detail.to_string());
        }
    }
}
