//! The device that several tests share.

use serde::{Deserialize, Serialize};
use statemachine::state_machine;

#[derive(Clone, Debug, PartialEq)]
pub struct Game {
    pub gold: u32,
    pub wares: Vec<(&'static str, u32)>,
    pub log: Vec<String>,
}

impl Game {
    pub fn new() -> Self {
        Self { gold: 20, wares: vec![("Bread", 5), ("Épée", 15)], log: Vec::new() }
    }
}

state_machine! {
    #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
    pub machine Shop(cx: Game) {
        device;
        remember 2;
        initial Menu;

        state Menu {
            enter { cx.log.push("enter Menu".into()); }
            exit { cx.log.push("exit Menu".into()); }
            show(out) { writeln!(out, "What will it be?") }
            ask Choice(cx.wares.iter().copied());
            answer price => Pricing { price } do cx.log.push("action".into());
        }
        #[forget]
        state Pricing {
            data price: u32;
            always => HowMany { price: *price };
        }
        state HowMany {
            data price: u32 = 1;
            enter { cx.log.push("enter HowMany".into()); }
            show(out) { writeln!(out, "How many? You have {} gold.", cx.gold) }
            ask Int(0..=cx.gold / *price);
            answer 0 => last;
            answer n => Confirm { total: n * *price };
        }
        #[forget]
        state Confirm {
            data total: u32;
            show(out) {
                write!(out, "That makes {total}. ");
                writeln!(out, "Agreed?");
            }
            ask YesNo;
            answer yes => Sold do cx.gold -= *total;
            answer no => Menu;
        }
        final Sold;
    }
}
