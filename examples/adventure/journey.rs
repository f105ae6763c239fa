//! The device at the bottom of the stack: a name, three rooms, and three endings.

use serde::{Deserialize, Serialize};
use statemachine::state_machine;

use super::bag::Bag;
use super::fight::{Fight, Verdict};
use super::game::Game;
use super::questions::Confirm;
use super::shop::Shop;

#[derive(Clone, Copy)]
enum Act {
    North,
    South,
    Here,
    Rummage,
}
use Act::{Here, North, Rummage, South};

/// Every room has one thing to do there.
fn acts(here: &str) -> [(&str, Act); 4] {
    [("North", North), ("South", South), (here, Here), ("Bag", Rummage)]
}

state_machine! {
    #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
    pub machine Journey(cx: Game) {
        device;
        remember 1;
        initial Naming;

        state Naming {
            show(out) { writeln!(out, "A troll has taken the bridge. Who will win it back?") }
            ask Text(1..=20);
            answer name => Square do cx.name = name.into();
        }
        state Rooms {
            initial Square;
            show(out) { writeln!(out, "[{}: {} health, {} gold]", cx.name, cx.health, cx.gold) }
            answer Rummage => Rummaging;

            state Square {
                show(out) { writeln!(out, "The village square. Woods lie north, home south.") }
                ask Choice(acts("Shop"));
                answer North => Woods;
                answer South => Leaving;
                answer Here => Shopping;
            }
            state Woods {
                show(out) { writeln!(out, "Dark woods, with a hollow oak. A river roars north.") }
                ask Choice(acts("Search"));
                answer North => Bridge;
                answer South => Square;
                answer Here if cx.has_found_purse do cx.tell("Only acorns.");
                answer Here do {
                    (cx.gold, cx.has_found_purse) = (cx.gold + 10, true);
                    cx.tell("The oak hides a purse of 10 gold.");
                }
            }
            state Bridge {
                show(out) {
                    let sight = if cx.has_beaten_troll { "lies open" } else { "is full of troll" };
                    writeln!(out, "The bridge {sight}.");
                }
                ask Choice(acts("Fight"));
                answer North if cx.has_beaten_troll => Across;
                answer North do cx.tell("The troll does not budge.");
                answer South => Woods;
                answer Here if cx.has_beaten_troll do cx.tell("The troll has had enough.");
                answer Here => Fighting;
            }
        }

        state Shopping { open Shop::start(cx); answer _ => last; }
        state Rummaging { open Bag::start(cx); answer _ => last; }
        state Leaving {
            open Confirm::start("Give up and go home?".into());
            answer Some(yes) => Home;
            answer _ => last;
        }
        state Fighting {
            open Fight::start(cx);
            answer Some(Verdict::Victory) => Bridge do {
                cx.has_beaten_troll = true;
                cx.tell("The troll topples into the river.");
            }
            answer Some(Verdict::Defeat) => Beaten;
            answer None => Woods do cx.tell("You run for the trees.");
        }

        final Across { enter { cx.tell(format!("{} crosses the bridge. You win!", cx.name)); } }
        final Home { enter { cx.tell("The bridge can wait. The end."); } }
        final Beaten { enter { cx.tell("All goes dark. The end."); } }
    }
}
