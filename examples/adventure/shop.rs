use serde::{Deserialize, Serialize};
use statemachine::state_machine;

use super::game::{Game, Item, items_or};
use super::questions::{Confirm, HowMany};

state_machine! {
    #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
    pub machine Shop(cx: Game) {
        device;
        initial Counter;

        state Counter {
            show(out) {
                writeln!(out, "\"What will it be, {}?\" You have {} gold.", cx.name, cx.gold);
                for item in Item::ALL {
                    writeln!(out, "  {item:<7}{:>3} gold", item.price());
                }
            }
            ask Choice(items_or("Leave", Item::ALL));
            answer Some(item) if cx.affordable(item) > 0 => Buying { item };
            answer Some(_) do cx.tell("\"Come back with more gold.\"");
            answer None => Outside;
        }
        state Buying {
            data item: Item;
            initial Counting;

            state Counting {
                open HowMany::start(cx.affordable(*item));
                answer Some(count) => Paying { count };
                answer None => Counter;
            }
            state Paying {
                data count: u32;
                open Confirm::start(format!("That makes {} gold. Agreed?", *count * item.price()));
                answer Some(yes) => Counter do cx.buy(*item, *count);
                answer _ => Counter;
            }
        }
        final Outside;
    }
}
