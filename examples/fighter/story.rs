//! A scripted bout between Red and Blue, told as a game's display would ask for it.

use std::io::{self, Write};
use std::ops::Range;

use statemachine::Outcome;
use statemachine::asking::AskTimers;

use super::bout::{Bout, Input, News, Player};
use super::fighter::FighterEvent::{self, Attack, Dash, Jump};
use super::fighter::FighterState::{DashSpent, Invulnerable};

pub const FRAMES: u32 = 200;
const NAMES: [&str; 2] = ["Red", "Blue"];

/// Each side's presses, by their frame.
const PRESSES: [&[(u32, FighterEvent)]; 2] = [
    &[
        (2, Dash),
        (8, Attack),
        (12, Attack),
        (20, Attack),
        (30, Dash),
        (60, Attack),
        (160, Attack),
        (164, Attack),
    ],
    &[(35, Jump), (93, Jump), (126, Jump), (136, Jump)],
];

/// The frames in which each side holds the stick, and to where.
const STICKS: [&[(Range<u32>, i32)]; 2] = [&[], &[(70..95, 1), (128..148, -1)]];

pub fn inputs(frame: u32) -> [Input; 2] {
    [0, 1].map(|side| {
        let held = STICKS[side].iter().find(|(frames, _)| frames.contains(&frame));
        let press = PRESSES[side].iter().find(|(due, _)| *due == frame);
        Input { stick: held.map_or(0, |(_, stick)| *stick), press: press.map(|(_, press)| *press) }
    })
}

/// Writes a line for each frame in which a player does or shows something new. `>>` is the icon of the dash.
pub fn tell(out: &mut impl Write) -> io::Result<()> {
    let mut bout = Bout::new();
    let mut shown = ["idle"; 2];
    while bout.frame < FRAMES {
        let inputs = inputs(bout.frame + 1);
        let news = bout.play(inputs);
        for (side, player) in bout.players.iter().enumerate() {
            let animation = player.fighter.animation(&player.body);
            let remarks = remarks(player, inputs[side], news[side]);
            if std::mem::replace(&mut shown[side], animation) != animation || !remarks.is_empty() {
                let can_dash = player.fighter.dry_run(Dash, &player.body) == Outcome::Transitioned;
                let (name, icon) = (NAMES[side], if can_dash { ">>" } else { ".." });
                let line = format!(
                    "{:3}  {name:4} {icon}  {animation:11}  {}",
                    bout.frame,
                    remarks.join("; ")
                );
                writeln!(out, "{}", line.trim_end())?;
            }
        }
    }
    Ok(())
}

fn remarks(Player { fighter, body }: &Player, input: Input, news: News) -> Vec<String> {
    let mut remarks = Vec::new();
    if let Some((press, outcome)) = input.press.zip(news.press) {
        remarks.push(match (outcome, fighter.time_left(DashSpent, body)) {
            (Outcome::Deferred, _) => format!("{press:?} is buffered"),
            (Outcome::Ignored, Some(frames)) => format!("{press:?} is ready in {frames} frames"),
            _ => format!("{press:?}"),
        });
    }
    remarks.extend(news.hit.map(|outcome| {
        match (outcome, fighter.time_left(Invulnerable, body)) {
            (Outcome::Ignored, Some(frames)) => format!("invulnerable for {frames} more frames"),
            _ => format!("hit, with {} health left", body.health),
        }
    }));
    remarks
}
