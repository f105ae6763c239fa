use serde::{Deserialize, Serialize};
use statemachine::state_machine;

use super::bag::Bag;
use super::game::Game;

pub enum Verdict {
    Victory,
    Defeat,
}

#[derive(Clone, Copy)]
enum Move {
    Strike,
    Dodge,
    Rummage,
    Flee,
}
use Move::{Dodge, Flee, Rummage, Strike};

/// The troll brings its club down on every third turn.
fn blow(turn: u32) -> u32 {
    if turn % 3 == 2 { 6 } else { 2 }
}

state_machine! {
    /// A fight in turns. Fleeing cancels it.
    #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
    pub machine Fight(cx: Game) {
        device -> Verdict;
        data troll: u32 = 20;
        data turn: u32 = 0;
        initial YourTurn;

        state YourTurn {
            always if cx.health == 0 => Lost;
            show(out) {
                writeln!(out, "You have {} health, the troll {troll}.", cx.health);
                if blow(*turn) > 2 {
                    writeln!(out, "It lifts its club high.");
                }
            }
            ask Choice([("Strike", Strike), ("Dodge", Dodge), ("Bag", Rummage), ("Flee", Flee)]);
            answer Strike => TrollsTurn do {
                *troll = troll.saturating_sub(cx.damage());
                cx.tell(format!("You hit for {}.", cx.damage()));
            }
            answer Dodge do { *turn += 1; cx.tell("The troll swings at the air."); }
            answer Rummage => Rummaging;
            answer Flee => Fled;
        }
        state Rummaging {
            open Bag::start(cx);
            answer Some(_) => TrollsTurn;
            answer None => YourTurn;
        }
        state TrollsTurn {
            always if *troll == 0 => Won;
            always => YourTurn do {
                cx.health = cx.health.saturating_sub(blow(*turn));
                cx.tell(format!("The troll hits for {}.", blow(*turn)));
                *turn += 1;
            }
        }
        final Won { result Verdict::Victory; }
        final Lost { result Verdict::Defeat; }
        final Fled { cancel; }
    }
}
