//! A small terminal game, with a panel that shows the live states. Start reading at `machine.rs`.
//!
//! Shoot as many ghouls as you dare, then the target that opens the gate.

mod aiming;
mod arrows;
mod controls;
mod demo;
mod enemy;
mod game;
mod geometry;
mod machine;
mod terminal;
mod view;
mod world;

use std::env;
use std::error::Error;
use std::io::{self, IsTerminal, Write};
use std::process::ExitCode;

use statemachine::Describe;

const USAGE: &str = "\
Usage: cargo run --example archer [-- --demo | --dot]

  --demo   play a scripted round and print its states; the default without a terminal
  --dot    print the machine as a diagram for Graphviz
  --help   print this text";

fn main() -> ExitCode {
    let mut scripted = !(io::stdin().is_terminal() && io::stdout().is_terminal());
    for argument in env::args_os().skip(1) {
        match &*argument.to_string_lossy() {
            "--demo" => scripted = true,
            "--dot" => {
                let diagram = machine::Archer::DESCRIPTION.dot();
                return exit(write!(io::stdout(), "{diagram}").map_err(Into::into));
            }
            "--help" | "-h" => return exit(writeln!(io::stdout(), "{USAGE}").map_err(Into::into)),
            unknown => {
                eprintln!("archer: unknown argument `{unknown}`\n\n{USAGE}");
                return ExitCode::from(2);
            }
        }
    }
    exit(if scripted { demo::run(&mut io::stdout()) } else { terminal::run() })
}

fn exit(result: Result<(), Box<dyn Error>>) -> ExitCode {
    // A reader that has seen enough, such as `head`, is no failure.
    let is_closed_pipe = |error: &io::Error| error.kind() == io::ErrorKind::BrokenPipe;
    match result {
        Err(error) if !error.downcast_ref().is_some_and(is_closed_pipe) => {
            eprintln!("archer: {error}");
            ExitCode::FAILURE
        }
        _ => ExitCode::SUCCESS,
    }
}
