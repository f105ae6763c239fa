//! Saving, signals and diagrams of a device.

use statemachine::Describe;
use statemachine::devices::Device;
use statemachine::signals::Signal;

use super::shop::{Game, Shop, ShopState};

#[test]
fn a_saved_device_goes_on_where_it_was() {
    let game = &mut Game::new();
    let mut shop = Shop::start(game);
    for line in ["2", "0", "1", "3", "n", "1", "2", "y"] {
        let mut loaded: Shop =
            serde_json::from_str(&serde_json::to_string(&shop).unwrap()).unwrap();
        assert_eq!(loaded.frame(game), shop.frame(game));
        loaded.input(line, &mut game.clone()).unwrap();
        shop.input(line, game).unwrap();
        assert_eq!(loaded, shop);
    }
    assert_eq!(game.gold, 10);
}

#[test]
fn an_answer_sends_signals_and_a_refused_line_none() {
    let (game, mut heard) = (&mut Game::new(), Vec::new());
    let mut shop = Shop::start(game);
    shop.input("1", game).unwrap();
    let observer = &mut |signal: Signal<ShopState>| heard.push(signal.to_string());
    shop.input_observed("many", game, observer).unwrap_err();
    shop.input_observed("2", game, observer).unwrap();
    assert_eq!(
        heard,
        [
            "exiting HowMany",
            "exited HowMany",
            "HowMany => Confirm (answer)",
            "entering Confirm",
            "entered Confirm"
        ]
    );
}

#[test]
fn answers_are_arrows_in_a_diagram() {
    insta::assert_snapshot!(Shop::DESCRIPTION.mermaid());
}

#[test]
fn the_text_of_an_answer_stays_text() {
    statemachine::state_machine! {
        machine Odd {
            device;
            initial Asking;
            state Asking { show(_) {} ask Text; answer "<b>;\n-->\"" => Over; answer => Over; }
            final Over;
        }
    }
    insta::assert_snapshot!(format!("{}\n{}", Odd::DESCRIPTION.mermaid(), Odd::DESCRIPTION.dot()));
}
