//! A small text game on standard input and output. Start reading at `journey.rs`.
//!
//! `save` and `load` work at any prompt, on the file that the first argument names, or on `adventure.json`.

mod bag;
mod fight;
mod game;
mod journey;
mod questions;
mod saves;
mod shop;
mod terminal;

use std::error::Error;
use std::io::{self, ErrorKind, IsTerminal};

fn main() -> Result<(), Box<dyn Error>> {
    let input = io::stdin();
    // A terminal shows what is typed, and a pipe does not.
    let echoes = !input.is_terminal();
    let save_file = std::env::args_os().nth(1).unwrap_or("adventure.json".into());
    match terminal::play(input.lock(), &mut io::stdout(), echoes, save_file.as_ref()) {
        // A reader that has seen enough, such as `head`, is no failure.
        Err(error) if error.downcast_ref().map(io::Error::kind) == Some(ErrorKind::BrokenPipe) => {
            Ok(())
        }
        result => result,
    }
}
