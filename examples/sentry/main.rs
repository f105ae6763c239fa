//! A guard that is interrupted and finds its way back. Start reading at `sentry.rs`.
//!
//! Prints a scripted story, with the guard's states beside it.

mod combat;
mod sentry;
mod story;
mod world;

use std::io;

fn main() -> io::Result<()> {
    match story::tell(&mut io::stdout()) {
        // A reader that has seen enough, such as `head`, is no failure.
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        result => result,
    }
}
