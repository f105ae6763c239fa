//! The front end: frames as text, and lines from a reader.

use std::io::{self, BufRead, Read, Write};
use std::path::Path;

use statemachine::devices::{Controller, Error, Frame, Input, MAX_LINE};

use super::game::Game;
use super::journey::Journey;
use super::saves;

/// Plays until the game or the input ends.
pub fn play(
    mut input: impl BufRead,
    out: &mut impl Write,
    echoes: bool,
    save_file: &Path,
) -> Result<(), Box<dyn std::error::Error>> {
    let (mut controller, game) = (Controller::new(), &mut Game::new());
    controller.open(Journey::start(game), game)?;
    writeln!(out, "Type `save` or `load` at any prompt.\n")?;
    loop {
        for news in game.news.drain(..) {
            writeln!(out, "{news}")?;
        }
        match controller.frame(game) {
            Err(Error::EmptyStack) => return Ok(()),
            frame => draw(&frame?, out)?,
        }
        loop {
            write!(out, "> ")?;
            out.flush()?;
            let Some(line) = read_line(&mut input)? else {
                return Ok(writeln!(out, "\nFarewell.")?);
            };
            if echoes {
                echo(&line, out)?;
            }
            let command = line.trim_start_matches('\u{feff}').trim().to_lowercase();
            if command == "save" {
                match saves::save(save_file, &controller, game) {
                    Ok(()) => writeln!(out, "Saved. `load` brings you back here.")?,
                    Err(error) => writeln!(out, "Cannot write {}: {error}.", save_file.display())?,
                }
                continue;
            } else if command == "load" {
                match saves::load(save_file) {
                    Ok(loaded) => break (controller, *game) = loaded,
                    Err(error) => writeln!(out, "Cannot load {}: {error}.", save_file.display())?,
                }
                continue;
            }
            match controller.input(&line, game) {
                Ok(_) => break,
                Err(Error::Refused(reason)) => writeln!(out, "Sorry: {reason}.")?,
                Err(error) => return Err(error.into()),
            }
        }
        writeln!(out)?;
    }
}

pub fn draw(frame: &Frame, out: &mut impl Write) -> io::Result<()> {
    write!(out, "{}", frame.content)?;
    let numbered =
        frame.options.iter().zip(1..).map(|(label, number)| format!("{number}) {label}"));
    let numbered = numbered.collect::<Vec<_>>().join("   ");
    match &frame.input {
        Input::Choice { .. } => writeln!(out, "{numbered}"),
        hint @ Input::ChoiceByNumber { .. } => writeln!(out, "{numbered}\n({hint})"),
        hint @ Input::ChoiceByLabel { .. } => {
            writeln!(out, "{}\n({hint})", frame.options.join("   "))
        }
        hint => writeln!(out, "({hint})"),
    }
}

/// Of a line that is too long, it keeps just enough for the device to refuse it.
fn read_line(input: &mut impl BufRead) -> io::Result<Option<String>> {
    let mut line = Vec::new();
    input.take(MAX_LINE as u64 + 1).read_until(b'\n', &mut line)?;
    if line.len() > MAX_LINE && !line.ends_with(b"\n") {
        input.skip_until(b'\n')?;
    }
    Ok((!line.is_empty()).then(|| String::from_utf8_lossy(&line).into_owned()))
}

fn echo(line: &str, out: &mut impl Write) -> io::Result<()> {
    let visible =
        line.trim().chars().filter(|&letter| !letter.is_control() && letter != '\u{feff}');
    writeln!(out, "{}", visible.take(60).collect::<String>())
}
