//! Two fighters, and one frame of their fight. A copy of a `Bout` is all that a rollback needs.

use serde::{Deserialize, Serialize};
use statemachine::Outcome;

use super::body::Body;
use super::fighter::{Fighter, FighterEvent};

/// What a player does in one frame.
#[derive(Clone, Copy, Default)]
pub struct Input {
    pub stick: i32,
    pub press: Option<FighterEvent>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Player {
    pub fighter: Fighter,
    pub body: Body,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Bout {
    pub frame: u32,
    pub players: [Player; 2],
}

/// What a player's press and the other's blow came to in one frame.
#[derive(Clone, Copy, Default)]
pub struct News {
    pub press: Option<Outcome>,
    pub hit: Option<Outcome>,
}

impl Player {
    pub fn new(x: i32) -> Self {
        let mut body = Body::new(x);
        Self { fighter: Fighter::start(&mut body), body }
    }

    pub fn play(&mut self, input: Input) -> Option<Outcome> {
        self.body.stick = input.stick;
        self.fighter.tick(1, &mut self.body);
        input.press.map(|press| self.fighter.send(press, &mut self.body))
    }
}

impl Bout {
    pub fn new() -> Self {
        Self { frame: 0, players: [-140, 140].map(Player::new) }
    }

    pub fn play(&mut self, inputs: [Input; 2]) -> [News; 2] {
        self.frame += 1;
        let presses = [0, 1].map(|side| self.players[side].play(inputs[side]));
        // Both blows are judged before either lands, so that neither side goes first.
        let blows = [0, 1].map(|side| {
            let [own, other] = [side, 1 - side].map(|side| &self.players[side].body);
            other.blow.filter(|&blow| other.reaches(own, blow))
        });
        [0, 1].map(|side| {
            let hit = blows[side].map(|blow| {
                self.players[1 - side].body.blow = None;
                let Player { fighter, body } = &mut self.players[side];
                fighter.send(FighterEvent::Hit(blow), body)
            });
            News { press: presses[side], hit }
        })
    }
}
