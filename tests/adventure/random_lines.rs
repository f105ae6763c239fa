use std::collections::BTreeSet;

use fastrand::Rng;
use statemachine::devices::{Controller, Error, Frame, MAX_LINE};

use super::bag::Bag;
use super::fight::Fight;
use super::game::Game;
use super::journey::Journey;
use super::questions::{Confirm, HowMany};
use super::shop::Shop;

fn random_line(random: &mut Rng, frame: &Frame) -> String {
    const WORDS: [&str; 12] =
        ["", "y", "NO", "yes please", "-1", "+2", "007", "1.5", "٣", "é", "\0", "\u{feff}1"];
    let line = match random.u8(..10) {
        0..=3 => random.u8(..6).to_string(),
        4 if frame.options.is_empty() => if random.bool() { "Yes" } else { "n" }.to_owned(),
        4 => frame.options[random.usize(..frame.options.len())].to_uppercase(),
        5 | 6 => WORDS[random.usize(..WORDS.len())].to_owned(),
        7 => (0..random.usize(..60)).map(|_| random.digit(10)).collect(),
        8 => (0..random.usize(..30)).map(|_| random.char(..)).collect(),
        _ => "1".repeat(random.usize(MAX_LINE - 2..MAX_LINE + 2)),
    };
    line + ["", "\n", " \r\n"][random.usize(..3)]
}

/// All that a line could change.
fn everything(controller: &Controller<Game>, game: &Game) -> String {
    let devices = (
        controller.device::<Journey>(),
        controller.device::<Shop>(),
        controller.device::<Bag>(),
        controller.device::<Fight>(),
        controller.device::<HowMany>(),
        controller.device::<Confirm>(),
    );
    format!("{controller:?} {devices:?} {game:?}")
}

#[test]
fn no_line_panics_and_a_refused_one_changes_nothing() {
    let (random, game) = (&mut Rng::with_seed(8), &mut Game::new());
    let mut controller = Controller::new().with_root(|game: &mut Game| {
        *game = Game::new();
        Journey::start(game)
    });
    controller.run_on(game).unwrap();
    let (mut refused, mut refusers) = (0, BTreeSet::new());
    for _ in 0..10_000 {
        game.news.clear();
        let (before, frame) = (everything(&controller, game), controller.frame(game).unwrap());
        let line = random_line(random, &frame);
        match controller.input(&line, game) {
            Ok(_) => {}
            Err(Error::Refused(_)) => {
                assert_eq!(everything(&controller, game), before, "after {line:?}");
                refused += 1;
                refusers.insert(frame.device);
            }
            Err(error) => panic!("{line:?} gives: {error}"),
        }
    }
    assert!((3000..8000).contains(&refused), "{refused} lines were refused");
    assert_eq!(Vec::from_iter(refusers), ["Bag", "Confirm", "Fight", "HowMany", "Journey", "Shop"]);
}
