//! A short fight, with rules from `abilities.toml`. Start reading there, and go on to `bodies.rs`.

mod bodies;
mod fight;
mod scene;
mod story;

use std::error::Error;
use std::io::{self, Write};

fn main() -> Result<(), Box<dyn Error>> {
    match io::stdout().write_all(fight::tell()?.as_bytes()) {
        // A reader that has seen enough, such as `head`, is no failure.
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        result => Ok(result?),
    }
}
