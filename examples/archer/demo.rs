//! A scripted round, for when there is nobody to play.

use std::error::Error;
use std::f32::consts::FRAC_PI_2;
use std::io::Write;

use statemachine::ticking::TickError;

use self::Cue::{Do, Wait};
use super::game::{Game, Input, STEP};
use super::geometry::Vec2;
use super::world::TARGET;

#[derive(Clone, Copy)]
enum Cue {
    Do(Input),
    /// Lets this many milliseconds pass.
    Wait(u16),
}

const SCRIPT: &[(Cue, &str)] = &[
    (Do(Input::Steer(Vec2::UP)), "set off"),
    (Do(Input::Run), "running empties the hands"),
    (Do(Input::Aim), "so nothing binds aim"),
    (Do(Input::Jump), "jump"),
    (Wait(600), "and land running"),
    (Do(Input::Run), "walking gives the bow back"),
    (Do(Input::Steer(Vec2::ZERO)), "stand still"),
    (Wait(1500), "three ghouls close in"),
    (Do(Input::Aim), "lock on to one"),
    (Do(Input::Draw), "a quick shot"),
    (Do(Input::Loose), ""),
    (Wait(500), "it hits, and the lock moves on"),
    (Do(Input::Orbit), "slow motion"),
    (Do(Input::Steer(Vec2::LEFT)), "nothing binds stride here"),
    (Do(Input::Turn(FRAC_PI_2)), "but the camera turns"),
    (Do(Input::Draw), "a second shot"),
    (Do(Input::Loose), ""),
    (Wait(1000), "the arrow creeps along"),
    (Do(Input::Orbit), "full speed again"),
    (Do(Input::Steer(Vec2::ZERO)), "stand still"),
    (Wait(500), "it hits"),
    (Do(Input::Draw), "a third shot"),
    (Do(Input::Loose), ""),
    (Wait(500), "nobody is left to lock on to"),
    (Do(Input::Aim), "so auto-aim goes straight back"),
    (Do(Input::FreeAim), "switch free aim on"),
    (Do(Input::Aim), "which needs no enemy"),
    (Do(Input::Point(TARGET)), "point at the target"),
    (Do(Input::Draw), "and hold the shot"),
    (Wait(240), "not yet"),
    (Wait(10), "a quarter of a second"),
    (Do(Input::Loose), "let fly"),
    (Wait(500), "the gate opens"),
];

/// Plays the script, and writes each cue with the states that it led to.
pub fn run(out: &mut impl Write) -> Result<(), Box<dyn Error>> {
    let mut game = Game::new()?;
    writeln!(out, "{:<12} {:<13} {}", "start", "", game.states())?;
    for &(cue, remark) in SCRIPT {
        let (name, outcome) = match cue {
            Do(input) => (input.delegate().to_owned(), format!("{:?}", game.input(input))),
            Wait(millis) => {
                wait(&mut game, millis)?;
                (format!("{millis} ms"), String::new())
            }
        };
        let line = format!("{name:<12} {outcome:<13} {:<20} {remark}", game.states());
        writeln!(out, "{}", line.trim_end())?;
    }
    writeln!(out, "\n{} ghouls shot, {} hearts left.", game.world.kills, game.world.body.hearts)?;
    Ok(())
}

/// Passes time in frames of one step, since the loop would drop most of a single long frame.
pub fn wait(game: &mut Game, millis: u16) -> Result<(), TickError> {
    let mut left = f32::from(millis) / 1000.0;
    while left > STEP / 2.0 {
        game.advance(STEP)?;
        left -= STEP;
    }
    Ok(())
}
