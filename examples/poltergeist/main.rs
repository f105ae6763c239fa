//! A ghost that gains and loses states with each thing that it possesses. Start reading at `game.rs`.
//!
//! Prints a scripted story, with the ghost's state beside it.

mod bystander;
mod game;
mod ghost;
mod story;
mod things;

use std::error::Error;
use std::io::{self, ErrorKind};

fn main() -> Result<(), Box<dyn Error>> {
    match story::tell(&mut io::stdout(), story::SAVE_AT) {
        // A reader that has seen enough, such as `head`, is no failure.
        Err(error) if error.downcast_ref().map(io::Error::kind) == Some(ErrorKind::BrokenPipe) => {
            Ok(())
        }
        result => result,
    }
}
