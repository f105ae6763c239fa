//! The commands `save` and `load`, which work at any prompt.

use std::error::Error;
use std::fs;
use std::path::Path;

use serde::{Deserialize, Serialize};
use statemachine::devices::{Controller, SavedStack};

use super::bag::Bag;
use super::fight::Fight;
use super::game::Game;
use super::journey::Journey;
use super::questions::{Confirm, HowMany};
use super::shop::Shop;

pub type Devices = (Journey, Shop, Bag, Fight, HowMany, Confirm);

#[derive(Serialize, Deserialize)]
struct Save<Game, Stack> {
    game: Game,
    devices: Stack,
}

pub fn save(file: &Path, controller: &Controller<Game>, game: &Game) -> Result<(), Box<dyn Error>> {
    let text = serde_json::to_string_pretty(&Save { game, devices: controller.save::<Devices>() })?;
    // A crash halfway must not cost the last save.
    let unfinished = file.with_extension("unfinished");
    fs::write(&unfinished, text)?;
    Ok(fs::rename(unfinished, file)?)
}

/// The game that is running is not touched, so a bad file loses nothing.
pub fn load(file: &Path) -> Result<(Controller<Game>, Game), Box<dyn Error>> {
    let text = fs::read_to_string(file)?;
    let Save::<Game, SavedStack<Devices>> { mut game, devices } =
        serde_json::from_str(text.trim_start_matches('\u{feff}'))?;
    let mut controller = Controller::new();
    controller.restore(devices, &mut game, |repair| eprintln!("{repair}"))?;
    // The end of a game is never saved, and a question that cannot be shown would be the end of this one.
    controller.frame(&game)?;
    Ok((controller, game))
}
