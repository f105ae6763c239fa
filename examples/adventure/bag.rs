use serde::{Deserialize, Serialize};
use statemachine::state_machine;

use super::game::{Game, Item, items_or};

state_machine! {
    /// The inventory. Its result is the item that was used up.
    #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
    pub machine Bag(cx: Game) {
        device -> Item;
        initial Rummaging;

        state Rummaging {
            always if cx.bag.is_empty() => Closed do cx.tell("Your bag is empty.");
            show(out) {
                writeln!(out, "Your bag holds:");
                for (item, count) in &cx.bag {
                    writeln!(out, "  {count} x {item}");
                }
            }
            ask Choice(items_or("Close", cx.bag.keys().copied()));
            answer Some(Item::Sword) do cx.tell("It is sharp. You will draw it when you need it.");
            answer Some(item) => Used { item } do cx.consume(item);
            answer None => Closed;
        }
        final Used { data item: Item; result *item; }
        final Closed { cancel; }
    }
}
