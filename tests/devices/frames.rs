//! One device: its frames, and what valid and invalid lines do to it.

use statemachine::devices::{Device, Error, Frame, Input, MAX_LINE, Refusal};
use statemachine::{Outcome, state_machine};

use super::shop::{Game, Shop, ShopState};

#[test]
fn a_frame_has_the_name_the_content_the_options_and_the_input() {
    let game = &mut Game::new();
    let mut shop = Shop::start(game);
    let frame = shop.frame(game).unwrap();
    assert_eq!((&*frame.device, &*frame.content), ("Shop", "What will it be?\n"));
    assert_eq!(frame.options, ["Bread", "Épée"]);
    assert_eq!(frame.input, Input::Choice { count: 2 });

    shop.input("bread", game).unwrap();
    let frame = shop.frame(game).unwrap();
    assert_eq!(frame.content, "How many? You have 20 gold.\n");
    assert_eq!((frame.options.len(), frame.input), (0, Input::Int { min: Some(0), max: Some(4) }));
}

#[test]
fn an_answer_is_a_rule_and_silent_states_run_on() {
    let game = &mut Game::new();
    let mut shop = Shop::start(game);
    assert_eq!(shop.input("1", game), Ok(Outcome::Transitioned));
    assert_eq!(game.log, ["enter Menu", "exit Menu", "action", "enter HowMany"]);
    shop.input("3", game).unwrap();
    assert_eq!(shop.frame(game).unwrap().content, "That makes 15. Agreed?\n");
    assert_eq!(shop.result(game), None);

    shop.input("Y", game).unwrap();
    assert_eq!((game.gold, shop.result(game)), (5, Some(())));
    assert_eq!(shop.frame(game), Err(Error::Finished));
    assert_eq!(shop.input("y", game), Err(Error::Finished));
}

#[test]
fn last_goes_back() {
    let game = &mut Game::new();
    let mut shop = Shop::start(game);
    shop.input("2", game).unwrap();
    shop.input("0", game).unwrap();
    assert_eq!(shop.state(), ShopState::Menu);
}

#[test]
fn frames_and_refused_lines_change_nothing() {
    let game = &mut Game::new();
    let mut shop = Shop::start(game);
    shop.input("1", game).unwrap();
    let before = (shop.clone(), game.clone());
    assert_eq!(shop.frame(game), shop.frame(game));
    for line in ["5", "-1", "", "two", "1.5", &"9".repeat(100)] {
        let error = shop.input(line, game).unwrap_err();
        assert!(matches!(error, Error::Refused(_)));
        assert_eq!(error.to_string(), "enter a number from 0 to 4");
    }
    assert_eq!((shop, game.clone()), before);
}

#[test]
fn limits_are_evaluated_again_for_the_input() {
    let game = &mut Game::new();
    let mut shop = Shop::start(game);
    shop.input("1", game).unwrap();
    assert_eq!(shop.frame(game).unwrap().input.to_string(), "a number from 0 to 4");
    game.gold = 10;
    assert_eq!(shop.input("4", game).unwrap_err().to_string(), "enter a number from 0 to 2");
}

#[test]
fn a_line_is_trimmed() {
    for line in ["bread", "  bread\t", "bread\r\n", "\u{feff}bread\n", "\u{3000}bread\u{a0}"] {
        let game = &mut Game::new();
        assert_eq!(Shop::start(game).input(line, game), Ok(Outcome::Transitioned), "{line:?}");
    }
}

#[test]
fn a_line_that_is_too_long_is_refused_before_the_limits_are_evaluated() {
    state_machine! {
        machine Counted(asked: std::cell::Cell<u8>) {
            device;
            initial Asking;
            state Asking {
                show(_) {}
                ask Text({ asked.set(asked.get() + 1); .. });
                answer _;
            }
        }
    }
    let asked = &mut std::cell::Cell::new(0);
    let mut device = Counted::start(asked);
    let error = device.input(&" ".repeat(MAX_LINE + 1), asked).unwrap_err();
    assert_eq!((&error, asked.get()), (&Error::Refused(Refusal::LineTooLong), 0));
    assert_eq!(error.to_string(), "that line is too long; the limit is 4096 bytes");
    assert_eq!(device.input(&"a".repeat(MAX_LINE), asked), Ok(Outcome::Handled));
    assert_eq!(asked.get(), 1);
}

#[test]
fn a_frame_can_be_written_to_the_front_ends_own_buffers() {
    let game = &mut Game::new();
    let (mut content, mut labels) = (String::new(), Vec::new());
    let input =
        Shop::start(game).write_frame(game, &mut content, |label| labels.push(label.to_string()));
    assert_eq!(input, Ok(Input::Choice { count: 2 }));
    assert_eq!((&*content, labels.join("/")), ("What will it be?\n", "Bread/Épée".into()));
}

#[test]
fn a_writer_that_fails_is_reported() {
    struct Full;
    impl std::fmt::Write for Full {
        fn write_str(&mut self, _: &str) -> std::fmt::Result {
            Err(std::fmt::Error)
        }
    }
    let game = &mut Game::new();
    assert_eq!(Shop::start(game).write_frame(game, &mut Full, |_| ()), Err(Error::Write));
}

#[test]
fn a_frame_is_sent_as_json() {
    let game = &mut Game::new();
    let mut shop = Shop::start(game);
    let mut sent = Vec::new();
    for line in ["1", "1", "no"] {
        sent.push(serde_json::to_string(&shop.frame(game).unwrap()).unwrap());
        shop.input(line, game).unwrap();
    }
    assert_eq!(
        sent,
        [
            r#"{"device":"Shop","content":"What will it be?\n","options":["Bread","Épée"],"input":{"choice":{"count":2}}}"#,
            r#"{"device":"Shop","content":"How many? You have 20 gold.\n","options":[],"input":{"int":{"min":0,"max":4}}}"#,
            r#"{"device":"Shop","content":"That makes 5. Agreed?\n","options":[],"input":"yes_no"}"#,
        ]
    );
}

#[test]
fn every_kind_of_frame_comes_back_from_each_format() {
    let game = &mut Game::new();
    let mut frame = Shop::start(game).frame(game).unwrap();
    for input in [
        Input::Int { min: Some(i64::MIN.into()), max: Some(u64::MAX.into()) },
        Input::Int { min: None, max: Some(3) },
        Input::Text { min: 1, max: None },
        Input::AnyKey,
        Input::Other("dice".into()),
        Input::Choice { count: 2 },
        Input::ChoiceByLabel { count: 2 },
        Input::ChoiceByNumber { count: 2 },
    ] {
        frame.input = input;
        let json: Frame = serde_json::from_str(&serde_json::to_string(&frame).unwrap()).unwrap();
        let ron: Frame = ron::from_str(&ron::to_string(&frame).unwrap()).unwrap();
        let bytes: Frame = postcard::from_bytes(&postcard::to_stdvec(&frame).unwrap()).unwrap();
        assert_eq!([&json, &ron, &bytes], [&frame; 3]);
    }
}

#[test]
fn each_kind_of_input_keeps_its_name_and_its_position() {
    for (input, json, bytes) in [
        (Input::Choice { count: 2 }, r#"{"choice":{"count":2}}"#, [4, 2]),
        (Input::Other("".into()), r#"{"other":""}"#, [5, 0]),
        (Input::ChoiceByLabel { count: 2 }, r#"{"choice_by_label":{"count":2}}"#, [6, 2]),
        (Input::ChoiceByNumber { count: 2 }, r#"{"choice_by_number":{"count":2}}"#, [7, 2]),
    ] {
        assert_eq!(serde_json::to_string(&input).unwrap(), json);
        assert_eq!(postcard::to_stdvec(&input).unwrap(), bytes);
    }
}
