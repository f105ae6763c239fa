//! A small text game on standard input and output. Start reading at `journey.rs`.

mod bag;
mod fight;
mod game;
mod journey;
mod questions;
mod shop;
mod terminal;

use std::error::Error;
use std::io::{self, ErrorKind, IsTerminal};

fn main() -> Result<(), Box<dyn Error>> {
    let input = io::stdin();
    // A terminal shows what is typed, and a pipe does not.
    let echoes = !input.is_terminal();
    match terminal::play(input.lock(), &mut io::stdout(), echoes) {
        // A reader that has seen enough, such as `head`, is no failure.
        Err(error) if error.downcast_ref().map(io::Error::kind) == Some(ErrorKind::BrokenPipe) => {
            Ok(())
        }
        result => result,
    }
}
