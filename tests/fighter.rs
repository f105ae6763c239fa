//! The `fighter` example: its story, its timings, and a rollback.

#[path = "../examples/fighter/body.rs"]
mod body;
#[path = "../examples/fighter/bout.rs"]
mod bout;
#[path = "../examples/fighter/fighter.rs"]
mod fighter;
#[path = "../examples/fighter/story.rs"]
mod story;
#[path = "../examples/fighter/swing.rs"]
mod swing;
#[path = "../examples/fighter/tuning.rs"]
mod tuning;

use body::EDGE;
use bout::{Bout, Input, Player};
use fighter::FighterEvent::{Attack, Dash, Jump};
use fighter::FighterState::{Coyote, Rising, Standing};
use statemachine::testing::Explorer;

#[test]
fn the_story_is_told() {
    let mut story = Vec::new();
    story::tell(&mut story).unwrap();
    insta::assert_snapshot!(String::from_utf8(story).unwrap());
}

#[test]
fn coyote_time_is_as_long_as_the_tuning_says() {
    for (coyote_time, late, has_jumped) in [(4, 3, true), (4, 4, false), (9, 8, true)] {
        let mut player = Player::new(EDGE);
        player.body.tuning.coyote_time = coyote_time;
        while !player.fighter.is_in(Coyote) {
            player.play(Input { stick: 1, press: None });
        }
        for frame in 1..=late {
            player.play(Input { stick: 0, press: (frame == late).then_some(Jump) });
        }
        assert_eq!(player.fighter.is_in(Rising), has_jumped, "{late} frames late");
    }
}

#[test]
fn a_jump_is_buffered_only_shortly_before_landing() {
    let states_with_second_press_at = |second| {
        let mut player = Player::new(0);
        let frames = (0..40).map(move |frame| {
            player.play(Input { stick: 0, press: [0, second].contains(&frame).then_some(Jump) });
            player.fighter.leaves().next().unwrap()
        });
        frames.collect::<Vec<_>>()
    };
    let landing =
        states_with_second_press_at(0).iter().position(|&state| state == Standing).unwrap();
    assert_eq!(states_with_second_press_at(landing - 5)[landing], Rising);
    assert_eq!(states_with_second_press_at(landing - 6)[landing], Standing);
}

fn mashing(seed: u64) -> Vec<[Input; 2]> {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut input = move || Input {
        stick: random.i32(-1..=1),
        press: random
            .choice([None, None, None, Some(Jump), Some(Attack), Some(Attack), Some(Dash)])
            .flatten(),
    };
    (0..400).map(|_| [input(), input()]).collect()
}

/// The other player's inputs come `delay` frames late. Until then they are guessed, and each frame rolls
/// back to the last bout that is certain, through `copy`.
fn play_with_rollback(inputs: &[[Input; 2]], delay: usize, copy: impl Fn(&Bout) -> Bout) {
    let mut straight = vec![Bout::new()];
    for &both in inputs {
        let mut next = straight[straight.len() - 1].clone();
        next.play(both);
        straight.push(next);
    }

    let (mut certain, mut wrong_guesses) = (Bout::new(), 0);
    for now in delay..inputs.len() {
        let mut shown = copy(&certain);
        shown.play(inputs[now - delay]);
        certain = copy(&shown);
        assert_eq!(certain, straight[now - delay + 1]);
        for &[own, _] in &inputs[now - delay + 1..=now] {
            shown.play([own, Input::default()]);
        }
        wrong_guesses += u32::from(shown != straight[now + 1]);
    }
    assert!(wrong_guesses > 20, "only {wrong_guesses} guesses were wrong");
}

#[test]
fn a_bout_is_resimulated_from_clones_and_from_saves() {
    let scripted = (1..=story::FRAMES).map(story::inputs).collect();
    for inputs in [scripted, mashing(1), mashing(2)] {
        play_with_rollback(&inputs, 7, Bout::clone);
        play_with_rollback(&inputs, 3, |bout| {
            postcard::from_bytes(&postcard::to_stdvec(bout).unwrap()).unwrap()
        });
        play_with_rollback(&inputs, 5, |bout| {
            serde_json::from_str(&serde_json::to_string(bout).unwrap()).unwrap()
        });
    }
}

#[test]
fn random_play_fires_every_rule_and_leaves_no_blow_behind() {
    let Player { fighter, body, .. } = Player::new(EDGE);
    let mut explorer = Explorer::new(fighter, body.clone())
        .samples([fighter::FighterEvent::Hit(body.tuning.uppercut)])
        .tick(1)
        .always("a blow is out only in a combo", |fighter, body| {
            body.blow.is_none() || fighter.is_in(fighter::FighterState::Combo)
        });
    for stick in [-1, 0, 1] {
        explorer = explorer.change(format!("stick {stick}"), move |body| body.stick = stick);
    }
    let report = explorer.walks(1000, 200).walk();
    assert!(
        report.violation().is_none() && report.coverage().unfired().next().is_none(),
        "{report}"
    );
}
