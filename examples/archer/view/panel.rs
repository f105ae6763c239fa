//! The live states. The tree comes from the machine itself, so it follows the definition.

use std::iter::successors;

use ratatui::Frame;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Rect};
use ratatui::style::{Color, Stylize};
use ratatui::text::{Line, Span};
use ratatui::widgets::Paragraph;
use statemachine::{Outcome, State};

use super::super::enemy::GhoulState;
use super::super::game::Game;
use super::super::machine::ArcherState;
use super::arena::ghoul_look;
use super::boxed;

pub const WIDTH: u16 = 28;
#[allow(clippy::cast_possible_truncation)]
pub const MIN_HEIGHT: u16 = ArcherState::ALL.len() as u16 + 2;

pub fn draw(frame: &mut Frame, area: Rect, game: &Game) {
    let [archer, ghouls] = Layout::vertical([Length(MIN_HEIGHT), Fill(1)]).areas(area);
    let titled = |title: &'static str| boxed(Color::DarkGray).title(title.fg(Color::Reset).bold());

    let tree: Vec<_> = ArcherState::ALL.iter().map(|&state| state_line(game, state)).collect();
    let block = titled(" Archer ").title_bottom(last_call(game));
    frame.render_widget(Paragraph::new(tree).block(block), archer);

    if ghouls.height > 2 {
        let census: Vec<_> =
            GhoulState::ALL.iter().filter_map(|&state| ghoul_line(game, state)).collect();
        frame.render_widget(Paragraph::new(census).block(titled(" Ghouls ")), ghouls);
    }
}

fn state_line(game: &Game, state: ArcherState) -> Line<'static> {
    let indent = "  ".repeat(successors(state.parent(), |outer| outer.parent()).count());
    let name = if game.archer.leaves().any(|leaf| leaf == state) {
        format!(" ● {state} ").black().on_light_green()
    } else if game.archer.is_in(state) {
        format!(" ● {state} ").light_green()
    } else {
        format!(" ○ {state} ").dark_gray()
    };
    let note = match state {
        ArcherState::FreeAim if game.world.free_aim => " key on",
        ArcherState::Aiming if game.is_bow_drawn() => " drawn",
        _ => "",
    };
    Line::from(vec![indent.into(), name, note.yellow()])
}

fn last_call(game: &Game) -> Line<'static> {
    let Some((input, outcome)) = game.last_input else { return Line::default() };
    let color = if outcome == Outcome::Ignored { Color::LightRed } else { Color::LightGreen };
    Line::from(vec![
        format!(" {}(): ", input.delegate()).fg(Color::Reset),
        format!("{outcome:?} ").fg(color),
    ])
}

fn ghoul_line(game: &Game, state: GhoulState) -> Option<Line<'static>> {
    let count = game.world.enemies.iter().filter(|enemy| enemy.ghoul.state() == state).count();
    let (glyph, style) = ghoul_look(state);
    (count > 0).then(|| {
        let name = format!(" {:<9}{count:>2}", state.name());
        Line::from(vec![" ".into(), Span::styled(glyph.to_string(), style), name.into()])
    })
}
