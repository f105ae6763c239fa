//! A runner holds the ghost, the thing that it possesses, and the butler who watches.

use std::error::Error;

use serde::{Deserialize, Serialize};
use statemachine::dynamic::{StateError, StateSet};
use statemachine::runner::{Runner, Swap};
use statemachine::ticking::TickLoop;

use super::bystander::Butler;
use super::ghost::{Ghost, Power};
use super::things::{SavedThing, Thing};

pub const STEP: f32 = 0.5;

pub type Game = Runner<Ghost, Box<dyn Thing>, Butler, dyn Thing>;

/// The thing that the ghost has left, if any.
pub type Vacant = Option<Box<dyn Thing>>;

pub fn begin(mut thing: Box<dyn Thing>) -> Result<Game, Box<dyn Error>> {
    let states = StateSet::new("lurk", Box::new(Power::Lurk { turn: 0 }));
    let mut game = assemble(Ghost::start(states, 4, &mut *thing), thing, 0)?;
    gain_powers(&mut game)?;
    Ok(game)
}

fn assemble(ghost: Ghost, thing: Box<dyn Thing>, frights: usize) -> Result<Game, Box<dyn Error>> {
    let butler = Butler { lurking: ghost.states().default_state(), frights, deeds: Vec::new() };
    Ok(Runner::new(ghost, thing, butler, TickLoop::fixed(STEP, 8)?))
}

/// Moves the ghost into `thing`, and returns the thing that it has left.
pub fn possess(
    game: &mut Game,
    thing: Box<dyn Thing>,
    swap: Swap,
) -> Result<Box<dyn Thing>, StateError> {
    // A power that is in use exits as it is removed, so the powers go while the old thing is the host.
    lose_powers(game)?;
    let old = game.set_host(thing, swap);
    gain_powers(game)?;
    Ok(old)
}

fn lose_powers(game: &mut Game) -> Result<(), StateError> {
    game.call(|ghost, thing, butler| {
        for (name, _) in thing.powers() {
            if let Some(power) = ghost.states().find(name) {
                ghost.remove_observed(power, thing, butler)?;
            }
        }
        Ok(())
    })
}

fn gain_powers(game: &mut Game) -> Result<(), StateError> {
    game.call(|ghost, thing, butler| {
        for (name, power) in thing.powers() {
            ghost.add_observed(name, Box::new(power), butler)?;
        }
        Ok(())
    })
}

#[derive(Serialize, Deserialize)]
struct Save<G> {
    ghost: G,
    thing: SavedThing,
    vacant: Option<SavedThing>,
    frights: usize,
}

pub fn save(game: &Game, vacant: Option<&dyn Thing>) -> serde_json::Result<String> {
    let (thing, frights) = (game.host().save(), game.observer().frights);
    serde_json::to_string(&Save {
        ghost: game.machine(),
        thing,
        vacant: vacant.map(Thing::save),
        frights,
    })
}

pub fn load(json: &str) -> Result<(Game, Vacant), Box<dyn Error>> {
    let Save { ghost, thing, vacant, frights } = serde_json::from_str(json)?;
    Ok((assemble(ghost, thing.load(), frights)?, vacant.map(SavedThing::load)))
}
