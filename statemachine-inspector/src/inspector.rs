//! Starts an inspector, and saves what it has recorded.

use std::fmt::{self, Display};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::{fs, io, thread};

use crate::store::{LEAST_SHARE, Store};
use crate::{Probe, page, server};

const LONGEST_LABEL: usize = 100;

/// Records machines, and shows them on a page. A clone is the same inspector.
///
/// The page is served for as long as the inspector or one of its probes lives.
#[derive(Clone)]
pub struct Inspector(Arc<Store>);

/// How an [`Inspector`] is to work. [`Inspector::settings`] gives the defaults.
#[derive(Clone, Copy, Debug)]
#[must_use = "settings do nothing until `start` or `offline`"]
pub struct Settings {
    pub(crate) port: u16,
    pub(crate) memory: usize,
    pub(crate) shows_data: bool,
    pub(crate) shows_context: bool,
}

impl Settings {
    /// Serves the page on this port, and not on any that is free.
    pub const fn port(self, port: u16) -> Self {
        Self { port, ..self }
    }

    /// Sets the cap on all that is recorded, which is 64 MiB by default. Each instance needs at least 4 KiB of it.
    pub fn memory(self, bytes: usize) -> Self {
        Self { memory: bytes.max(LEAST_SHARE), ..self }
    }

    /// Records no payload, no `data` and no context. Formatting those is the slow part of recording.
    pub const fn without_data(self) -> Self {
        Self { shows_data: false, ..self }
    }

    /// Also records the context as it is before each call, if it is `Debug`.
    pub const fn with_context(self) -> Self {
        Self { shows_context: true, ..self }
    }

    /// Serves the page on the loopback address, and prints its URL to standard error.
    ///
    /// # Errors
    /// If the port is taken, or the system refuses a socket or a thread.
    pub fn start(self) -> io::Result<Inspector> {
        let inspector = self.offline();
        let server = server::start(self.port, Arc::downgrade(&inspector.0))?;
        eprintln!("statemachine inspector: {}", server.url);
        _ = inspector.0.server.set(server);
        Ok(inspector)
    }

    /// Only records, for [`Inspector::save`].
    #[must_use]
    pub fn offline(self) -> Inspector {
        Inspector(Arc::new(Store::new(self)))
    }
}

impl Inspector {
    /// The default settings.
    pub const fn settings() -> Settings {
        Settings { port: 0, memory: 64 << 20, shows_data: true, shows_context: false }
    }

    /// Serves the page on a free port of the loopback address, and prints its URL to standard error.
    ///
    /// # Errors
    /// If the system refuses a socket or a thread.
    pub fn start() -> io::Result<Self> {
        Self::settings().start()
    }

    /// An inspector without a server, as for a test.
    #[must_use]
    pub fn offline() -> Self {
        Self::settings().offline()
    }

    /// The URL of the page. Whoever has it can read the recording.
    #[must_use]
    pub fn url(&self) -> Option<&str> {
        self.0.server.get().map(|server| &*server.url)
    }

    /// The observer for one instance, which the page lists by its type and this `label`.
    #[must_use = "a probe hears nothing until it is passed to a call"]
    pub fn watch(&self, label: impl Display) -> Probe {
        let label = label.to_string();
        Probe::new(
            Arc::clone(&self.0),
            label[..label.floor_char_boundary(LONGEST_LABEL)].to_owned(),
        )
    }

    /// Whether the program should stand still: the recording is frozen, and a page is open to look at it.
    ///
    /// No call of a machine ever waits. A program that wants to stop at breakpoints asks this in its loop.
    #[must_use]
    pub fn is_paused(&self) -> bool {
        self.0.is_paused()
    }

    /// Writes the recording as one HTML file, which opens without the program or a network, on the instance
    /// that had the last call. It makes the folder if that is missing.
    ///
    /// # Errors
    /// If the file cannot be written. The message names it.
    pub fn save(&self, path: impl AsRef<Path>) -> io::Result<()> {
        let path = path.as_ref();
        let latest = self.0.instance(self.0.latest.0.load(Relaxed)).map(|instance| instance.id);
        let folder = path.parent().map_or(Ok(()), fs::create_dir_all);
        folder.and_then(|()| fs::write(path, page::recording(&self.0, latest, None))).map_err(
            |error| {
                io::Error::new(
                    error.kind(),
                    format!("cannot write the recording {}: {error}", path.display()),
                )
            },
        )
    }

    /// Saves the recording if the result is dropped by a panic, as in a test that fails.
    ///
    /// Call it before `watch`, so that the probes are dropped first, and the call that panicked is in the file.
    pub fn save_on_panic(&self, path: impl Into<PathBuf>) -> SaveOnPanic {
        SaveOnPanic(self.clone(), path.into())
    }
}

/// Saves a recording if it is dropped by a panic. [`Inspector::save_on_panic`] makes it.
#[derive(Debug)]
#[must_use = "bind it to a name such as `_recording`, or it is dropped at once"]
pub struct SaveOnPanic(Inspector, PathBuf);

impl Drop for SaveOnPanic {
    fn drop(&mut self) {
        if thread::panicking() {
            match self.0.save(&self.1) {
                Ok(()) => {
                    eprintln!("statemachine inspector: the recording is in {}", self.1.display());
                }
                Err(error) => eprintln!("statemachine inspector: {error}"),
            }
        }
    }
}

/// Leaves out the URL, which is a secret.
impl fmt::Debug for Inspector {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Inspector").field(&self.0.settings).finish()
    }
}
