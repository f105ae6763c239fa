//! The script of one night.

use std::error::Error;
use std::io::Write;

use statemachine::runner::Swap;

use super::game::{self, Game, STEP};
use super::things::{Armour, Teapot};

pub const STEPS: u16 = 24;
/// In the middle of the rampage, and halfway between two paces.
pub const SAVE_AT: u16 = 14;

/// Tells the story, which goes on from a loaded save after the step `save_at`.
pub fn tell(out: &mut impl Write, save_at: u16) -> Result<(), Box<dyn Error>> {
    let mut game = game::begin(Box::<Teapot>::default())?;
    let mut vacant = None;
    narrate(out, 0, &game, [format!("A ghost wakes in the teapot. {}", abilities(&game))])?;

    for step in 1..=STEPS {
        game.advance(STEP)?;
        let mut lines = game.host_mut().take_deeds();
        let flit = match step {
            7 => Some((
                "The ghost flits into the armour.",
                Box::<Armour>::default() as _,
                Swap::Keep,
            )),
            18 => vacant.take().map(|teapot| {
                ("Salt drives the ghost back into the teapot.", teapot, Swap::Restart)
            }),
            _ => None,
        };
        if let Some((line, thing, swap)) = flit {
            let left = vacant.insert(game::possess(&mut game, thing, swap)?);
            lines.extend(left.take_deeds());
            lines.push(format!("{line} {}", abilities(&game)));
        }
        lines.append(&mut game.observer_mut().deeds);
        if step == save_at {
            (game, vacant) = game::load(&game::save(&game, vacant.as_deref())?)?;
            lines.push("(The game is saved, and goes on from the save.)".into());
        }
        narrate(out, step, &game, lines)?;
    }
    Ok(())
}

fn abilities(game: &Game) -> String {
    let names: Vec<_> = game.machine().states().iter().map(|(_, name)| name).collect();
    format!("It can {}.", names.join(", "))
}

fn narrate(
    out: &mut impl Write,
    step: u16,
    game: &Game,
    lines: impl IntoIterator<Item = String>,
) -> std::io::Result<()> {
    let (time, ghost) = (f32::from(step) * STEP, game.machine());
    let state = ghost.states().name(ghost.state()).unwrap_or_default();
    lines.into_iter().try_for_each(|line| writeln!(out, "{time:4.1}s  {state:8} {line}"))
}
