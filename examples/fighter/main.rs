//! A platform fighter that counts in frames. Start reading at `fighter.rs`.
//!
//! Prints a scripted bout.

mod body;
mod bout;
mod fighter;
mod story;
mod swing;
mod tuning;

use std::io;

fn main() -> io::Result<()> {
    match story::tell(&mut io::stdout()) {
        // A reader that has seen enough, such as `head`, is no failure.
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        result => result,
    }
}
