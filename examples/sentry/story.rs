//! One night's watch. Only the player's moves are scripted.

use std::io::{self, Write};
use std::time::Duration;

use super::combat::Combat;
use super::sentry::{Sentry, SentryEvent};
use super::world::World;

pub const STEP: Duration = Duration::from_millis(100);
const STEPS: u32 = 160;

#[derive(Clone, Copy)]
enum Move {
    Sneak { distance: u32 },
    Run { distance: u32 },
    Bash,
}

/// Each move with the step after which the player makes it.
const SCRIPT: [(u32, Move); 5] = [
    (35, Move::Sneak { distance: 2 }),
    (45, Move::Run { distance: 3 }),
    (60, Move::Bash),
    (83, Move::Run { distance: 20 }),
    (138, Move::Sneak { distance: 1 }),
];

/// Writes a line for each thing that happens, with the time and the states that it led to.
pub fn tell(out: &mut impl Write) -> io::Result<()> {
    let mut world = World::default();
    let mut sentry = Sentry::start(&mut world);
    report(out, Duration::ZERO, &sentry, &mut world)?;

    for step in 1..=STEPS {
        sentry.tick(STEP, &mut world);
        report(out, STEP * step, &sentry, &mut world)?;
        for (_, player_move) in SCRIPT.into_iter().filter(|&(due, _)| due == step) {
            play(player_move, &mut sentry, &mut world);
            report(out, STEP * step, &sentry, &mut world)?;
        }
    }
    Ok(())
}

fn play(player_move: Move, sentry: &mut Sentry, world: &mut World) {
    match player_move {
        Move::Sneak { distance } | Move::Run { distance } => {
            world.player.distance = distance;
            world.player.is_running = matches!(player_move, Move::Run { .. });
            let gait = if world.player.is_running { "runs" } else { "sneaks" };
            let unit = if distance == 1 { "pace" } else { "paces" };
            world.tell(format!("The player {gait}, {distance} {unit} away."));
        }
        Move::Bash => {
            world.tell("The player bashes with a shield.");
            sentry.send(SentryEvent::Bash, world);
        }
    }
}

fn report(
    out: &mut impl Write,
    now: Duration,
    sentry: &Sentry,
    world: &mut World,
) -> io::Result<()> {
    world.news.drain(..).try_for_each(|news| {
        writeln!(out, "{:4.1}s  {:13}  {news}", now.as_secs_f32(), states(sentry))
    })
}

fn states(sentry: &Sentry) -> String {
    match sentry.mounted::<Combat>() {
        Some(combat) => format!("{} > {}", sentry.state(), combat.state()),
        None => sentry.state().to_string(),
    }
}
