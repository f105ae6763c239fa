use core::fmt;

/// How many active leaves a fault names before it only counts them.
const NAMED_LEAVES: usize = 8;

/// Something that went wrong at run time, as the `fault` hook of a machine gets it.
///
/// Its `Display` text names the machine, the active states and the setting to change. A machine
/// without the hook panics with that text.
#[derive(Clone)]
pub struct Fault<Event = ()> {
    kind: FaultKind,
    event: Option<Event>,
    machine: &'static str,
    leaves: [&'static str; NAMED_LEAVES],
    leaf_count: usize,
}

/// The cause of a [`Fault`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum FaultKind {
    /// More events were raised at once than `queue` has room for.
    RaisedQueueFull {
        /// The machine's `queue` setting.
        capacity: usize,
    },
    /// More events were deferred than `queue` has room for.
    KeptQueueFull {
        /// The machine's `queue` setting.
        capacity: usize,
    },
    /// A `push` found no room.
    StackFull {
        /// The state, or the machine, that has the `stack`.
        owner: &'static str,
        /// Its `stack` setting.
        capacity: usize,
    },
    /// `always` rules or raised events kept the machine from coming to rest.
    Unsettled {
        /// The machine's `settle` setting.
        steps: u32,
    },
    /// `tick` got a `dt` that is negative or not finite.
    InvalidDt,
    /// In a machine that is built at run time, a `transition` answered with a stale or foreign handle.
    UnknownTarget,
    /// No rule took an error, and the call could not return it.
    Error,
    /// An earlier call on an `async machine` was dropped midway.
    Interrupted,
    /// An `invariant` is false at the end of a call, in a build with debug assertions.
    Invariant(&'static Invariant),
}

/// An `invariant` of a definition.
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Invariant {
    pub(crate) condition: &'static str,
    pub(crate) file: &'static str,
    pub(crate) line: u32,
}

impl Invariant {
    /// The text of its condition.
    #[must_use]
    pub const fn condition(&self) -> &'static str {
        self.condition
    }

    /// The file that it is written in, as `file!()` gives it.
    #[must_use]
    pub const fn file(&self) -> &'static str {
        self.file
    }

    /// The line on which it begins.
    #[must_use]
    pub const fn line(&self) -> u32 {
        self.line
    }
}

impl<Event> Fault<Event> {
    pub(crate) fn new(
        kind: FaultKind,
        event: Option<Event>,
        machine: &'static str,
        active: impl Iterator<Item = &'static str>,
    ) -> Self {
        // Filled apart from the count, the array is only ever written. The optimiser can then drop it,
        // and the names of all states with it, where a hook does not display its fault.
        let (mut leaves, mut leaf_count) = ([""; NAMED_LEAVES], 0);
        for leaf in active {
            if let Some(slot) = leaves.get_mut(leaf_count) {
                *slot = leaf;
            }
            leaf_count += 1;
        }
        Self { kind, event, machine, leaves, leaf_count }
    }

    /// What went wrong.
    pub fn kind(&self) -> FaultKind {
        self.kind
    }

    /// The first event that did not fit, if a queue was full.
    pub fn event(&self) -> Option<&Event> {
        self.event.as_ref()
    }

    /// Takes the first event that did not fit, if a queue was full.
    pub fn into_event(self) -> Option<Event> {
        self.event
    }

    fn named_leaves(&self) -> &[&'static str] {
        &self.leaves[..self.leaf_count.min(NAMED_LEAVES)]
    }
}

impl<Event> fmt::Display for Fault<Event> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "machine `{}`", self.machine)?;
        for (index, leaf) in self.named_leaves().iter().enumerate() {
            write!(f, "{} `{leaf}`", if index == 0 { " in" } else { "," })?;
        }
        if self.leaf_count > NAMED_LEAVES {
            write!(f, " and {} more", self.leaf_count - NAMED_LEAVES)?;
        }
        write!(f, ": {}", self.kind)
    }
}

impl fmt::Display for FaultKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::RaisedQueueFull { capacity } => write!(
                f,
                "the queue of raised events is full; raise fewer at once, or increase `queue {capacity};`"
            ),
            Self::KeptQueueFull { capacity } => write!(
                f,
                "the queue of deferred events is full; defer fewer, or increase `queue {capacity};`"
            ),
            Self::StackFull { owner, capacity } => write!(
                f,
                "the stack of `{owner}` is full; `pop` first, or increase `stack {capacity};`"
            ),
            Self::Unsettled { steps } => write!(
                f,
                "no rest after {steps} steps; break the loop of `always` rules or raised events, or increase `settle {steps};`"
            ),
            Self::UnknownTarget => f.write_str(
                "`transition` chose a state that was removed or belongs to another machine",
            ),
            Self::Error => f.write_str(
                "no `on error` rule took an error that this call cannot return; add a rule, or use a `try_` call",
            ),
            Self::Interrupted => f.write_str(
                "a call was dropped midway, so no state is active; let each call finish, or `restart` the machine",
            ),
            Self::Invariant(Invariant { condition, file, line }) => {
                write!(f, "the invariant `{condition}` is broken ({file}:{line})")
            }
            Self::InvalidDt => f.write_str("`tick` needs a `dt` that is finite and not negative"),
        }
    }
}

/// Leaves the event out, so that events need not be `Debug`.
impl<Event> fmt::Debug for Fault<Event> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Fault")
            .field("kind", &self.kind)
            .field("machine", &self.machine)
            .field("leaves", &self.named_leaves())
            .finish_non_exhaustive()
    }
}

impl<Event> core::error::Error for Fault<Event> {}
