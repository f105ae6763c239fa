//! The `archer` example: its scripted round, each of its rules, and its screen.

#[path = "../examples/archer/aiming.rs"]
mod aiming;
#[path = "../examples/archer/arrows.rs"]
mod arrows;
#[path = "../examples/archer/controls.rs"]
mod controls;
#[path = "../examples/archer/demo.rs"]
mod demo;
#[path = "../examples/archer/enemy.rs"]
mod enemy;
#[path = "../examples/archer/game.rs"]
mod game;
#[path = "../examples/archer/geometry.rs"]
mod geometry;
#[path = "../examples/archer/machine.rs"]
mod machine;
#[path = "../examples/archer/view/mod.rs"]
mod view;
#[path = "../examples/archer/world.rs"]
mod world;

use std::f32::consts::FRAC_PI_2;

use ratatui::Terminal;
use ratatui::backend::TestBackend;
use ratatui::buffer::Buffer;
use ratatui::crossterm::event::{KeyCode, MouseButton, MouseEventKind};
use statemachine::Outcome;

use enemy::{Enemy, GhoulState};
use game::Game;
use game::Input::{self, Aim, Draw, FreeAim, Jump, Loose, Orbit, Point, Run, Steer, Turn};
use geometry::{Vec2, vec2};
use world::{HEARTS, RUN_SPEED, TARGET, WALK_SPEED};

const FAR_SOUTH: Vec2 = vec2(0.0, -9.0);

/// The archer stands at the origin, among enemies that walk one unit a second.
fn game_with(enemies: &[Vec2]) -> Game {
    let mut game = Game::new().unwrap();
    let world = &mut game.world;
    world.body.at = Vec2::ZERO;
    world.enemies = enemies.iter().map(|&at| Enemy::rise(at, 1.0, &mut world.body)).collect();
    game
}

/// Returns the states after the last input.
fn play(game: &mut Game, inputs: &[Input]) -> String {
    for &input in inputs {
        game.input(input);
    }
    game.states()
}

fn wait(game: &mut Game, millis: u16) -> String {
    demo::wait(game, millis).unwrap();
    game.states()
}

fn living(game: &Game) -> Vec<bool> {
    game.world.enemies.iter().map(Enemy::is_alive).collect()
}

#[track_caller]
fn assert_near(actual: Vec2, expected: Vec2) {
    assert!(actual.distance(expected) < 0.001, "{actual:?} is not at {expected:?}");
}

#[test]
fn the_script_leads_through_these_states() {
    let mut transcript = Vec::new();
    demo::run(&mut transcript).unwrap();
    let transcript = String::from_utf8(transcript).unwrap();
    let without_remarks: Vec<_> =
        transcript.lines().map(|line| line.get(..47).unwrap_or(line).trim_end()).collect();
    let expected = "\
start                      Walk + AimReady
stride       Handled       Walk + AimReady
run          Transitioned  Run + Empty
aim          Ignored       Run + Empty
jump         Transitioned  Jump + Empty
600 ms                     Run + Empty
run          Transitioned  Walk + AimReady
stride       Handled       Walk + AimReady
1500 ms                    Walk + AimReady
aim          Transitioned  Walk + AutoAim
draw         Transitioned  Walk + AutoAim
loose        Transitioned  Walk + AutoAim
500 ms                     Walk + AutoAim
orbit        Transitioned  Orbit + AutoAim
stride       Ignored       Orbit + AutoAim
turn         Handled       Orbit + AutoAim
draw         Transitioned  Orbit + AutoAim
loose        Transitioned  Orbit + AutoAim
1000 ms                    Orbit + AutoAim
orbit        Transitioned  Walk + AutoAim
stride       Handled       Walk + AutoAim
500 ms                     Walk + AutoAim
draw         Transitioned  Walk + AutoAim
loose        Transitioned  Walk + AutoAim
500 ms                     Walk + AimReady
aim          Transitioned  Walk + AimReady
free_aim     Handled       Walk + AimReady
aim          Transitioned  Walk + FreeAim
point        Handled       Walk + FreeAim
draw         Transitioned  Walk + FreeAim
240 ms                     Walk + FreeAim
10 ms                      Walk + PrecisionAim
loose        Transitioned  Walk + FreeAim
500 ms                     Won

3 ghouls shot, 5 hearts left.";
    assert_eq!(without_remarks, expected.lines().collect::<Vec<_>>());
}

#[test]
fn a_jump_keeps_the_pace_that_it_started_from() {
    for (inputs, speed, landed) in
        [(&[Jump][..], WALK_SPEED, "Walk + AimReady"), (&[Run, Jump], RUN_SPEED, "Run + Empty")]
    {
        let mut game = game_with(&[]);
        play(&mut game, inputs);
        game.input(Steer(Vec2::RIGHT));
        assert!(wait(&mut game, 590).starts_with("Jump"));
        assert_eq!(wait(&mut game, 10), landed);
        wait(&mut game, 400);
        assert_near(game.world.body.at, Vec2::RIGHT * speed);
    }
}

#[test]
fn orbit_slows_enemies_and_arrows_to_a_tenth() {
    let mut game = game_with(&[FAR_SOUTH]);
    wait(&mut game, 1000);
    play(&mut game, &[Orbit, FreeAim, Aim, Point(Vec2::RIGHT), Draw, Loose]);
    wait(&mut game, 1000);
    assert_near(game.world.enemies[0].at, vec2(0.0, -8.9));
    assert_near(game.world.arrows[0].at, vec2(2.0, 0.0));

    game.input(Orbit);
    wait(&mut game, 100);
    assert_near(game.world.enemies[0].at, vec2(0.0, -8.8));
    assert_near(game.world.arrows[0].at, vec2(4.0, 0.0));
}

#[test]
fn in_orbit_the_camera_turns_in_real_time_and_the_archer_stands() {
    let mut game = game_with(&[]);
    assert_eq!(game.input(Turn(1.0)), Outcome::Ignored);
    play(&mut game, &[Steer(Vec2::UP), Orbit, Turn(FRAC_PI_2)]);
    assert_eq!([Run, Jump].map(|input| game.input(input)), [Outcome::Ignored; 2]);
    wait(&mut game, 400);
    assert_near(game.world.body.at, Vec2::ZERO);

    game.input(Orbit);
    assert_near(game.world.camera.to_world(Vec2::UP), Vec2::LEFT);
    wait(&mut game, 1000);
    assert_near(game.world.body.at, Vec2::LEFT * WALK_SPEED);
}

#[test]
fn running_empties_the_hands_and_walking_gives_the_bow_back() {
    for (inputs, mechanic) in [
        (&[][..], "AimReady"),
        (&[Aim], "AutoAim"),
        (&[FreeAim, Aim], "FreeAim"),
        (&[Aim, Draw], "PrecisionAim"),
    ] {
        let mut game = game_with(&[FAR_SOUTH]);
        play(&mut game, inputs);
        assert_eq!(wait(&mut game, 300), format!("Walk + {mechanic}"));
        assert_eq!(play(&mut game, &[Run, Loose, Aim]), "Run + Empty");
        assert!(game.world.arrows.is_empty());
        assert_eq!(play(&mut game, &[Run]), "Walk + AimReady");
    }
}

#[test]
fn the_free_aim_key_chooses_how_to_aim() {
    let mut game = game_with(&[FAR_SOUTH]);
    let states = [Aim, Aim, FreeAim, Aim, FreeAim, FreeAim].map(|input| play(&mut game, &[input]));
    let expected = ["AutoAim", "AimReady", "AimReady", "FreeAim", "AutoAim", "FreeAim"];
    assert_eq!(states, expected.map(|mechanic| format!("Walk + {mechanic}")));
}

#[test]
fn auto_aim_goes_straight_back_when_no_enemy_lives() {
    let mut game = game_with(&[vec2(0.0, -4.0)]);
    play(&mut game, &[Aim, Draw, Loose]);
    assert_eq!(wait(&mut game, 300), "Walk + AimReady");
    assert_eq!(living(&game), [false]);
    assert_eq!(game.input(Aim), Outcome::Transitioned);
    assert_eq!(game.states(), "Walk + AimReady");
}

#[test]
fn auto_aim_goes_by_angle_then_by_distance_from_the_pointer() {
    let at = |distance, degrees: f32| Vec2::polar(distance, degrees.to_radians());
    let picked = |enemies: &[Vec2]| {
        let mut game = game_with(enemies);
        game.input(Point(at(3.0, 180.0)));
        enemies.iter().position(|&enemy| Some(enemy) == game.world.auto_aim())
    };
    assert_eq!(picked(&[]), None);
    assert_eq!(picked(&[at(3.0, 0.0)]), Some(0));
    assert_eq!(picked(&[at(3.0, 150.0), at(9.0, 190.0)]), Some(1));
    assert_eq!(picked(&[at(9.0, 180.0), at(3.0, 184.9)]), Some(1));
    assert_eq!(picked(&[at(9.0, 180.0), at(3.0, 185.1)]), Some(0));
    assert_eq!(picked(&[at(9.0, 160.0), at(3.0, 156.0), at(3.0, 154.0)]), Some(1));
    assert_eq!(picked(&[at(1.0, 180.0), at(4.0, 178.0)]), Some(1));
}

#[test]
fn auto_aim_shoots_at_its_enemy_and_free_aim_at_the_pointer() {
    for (inputs, survivors) in [(&[Aim][..], [false, true]), (&[FreeAim, Aim], [true, true])] {
        let mut game = game_with(&[vec2(-4.0, 3.0), FAR_SOUTH]);
        play(&mut game, inputs);
        play(&mut game, &[Point(Vec2::UP), Draw, Loose]);
        wait(&mut game, 500);
        assert_eq!(living(&game), survivors);
    }
}

#[test]
fn holding_the_shot_for_a_quarter_of_a_real_second_is_precision() {
    for inputs in [&[Aim][..], &[FreeAim, Aim], &[Orbit, Aim]] {
        let mut game = game_with(&[FAR_SOUTH]);
        let aiming = play(&mut game, inputs);
        assert_eq!(wait(&mut game, 1000), aiming);
        game.input(Draw);
        assert_eq!(wait(&mut game, 240), aiming);
        assert_eq!(game.input(Draw), Outcome::Ignored);
        assert!(wait(&mut game, 10).ends_with("PrecisionAim"));
        assert_eq!(play(&mut game, &[Loose]), aiming);
    }
}

#[test]
fn only_a_precise_arrow_pierces() {
    for (hold, survivors) in [(0, [false, true]), (250, [false, false])] {
        let mut game = game_with(&[vec2(0.0, 3.0), vec2(0.0, 6.0)]);
        play(&mut game, &[FreeAim, Aim, Point(Vec2::UP), Draw]);
        wait(&mut game, hold);
        game.input(Loose);
        wait(&mut game, 400);
        assert_eq!(living(&game), survivors);
    }
}

#[test]
fn an_empty_quiver_stops_the_bow_until_it_refills() {
    let mut game = game_with(&[FAR_SOUTH]);
    play(&mut game, &[FreeAim, Aim]);
    play(&mut game, &[Draw, Loose].repeat(7));
    assert_eq!(game.world.arrows.len(), 5);
    wait(&mut game, 700);
    assert_eq!(game.input(Draw), Outcome::Ignored);
    wait(&mut game, 200);
    assert_eq!(game.input(Draw), Outcome::Transitioned);
}

#[test]
fn an_enemy_walks_up_and_strikes_unless_the_archer_is_in_the_air() {
    for (inputs, hearts) in [(&[][..], HEARTS - 1), (&[Jump], HEARTS)] {
        let mut game = game_with(&[vec2(3.0, 0.0)]);
        wait(&mut game, 2000);
        assert_near(game.world.enemies[0].at, vec2(2.0, 0.0));
        wait(&mut game, 1000);
        assert_eq!(game.world.enemies[0].ghoul.state(), GhoulState::Striking);
        play(&mut game, inputs);
        wait(&mut game, 400);
        assert_eq!(game.world.body.hearts, hearts);
    }
}

#[test]
fn the_dead_vanish_and_a_larger_wave_rises() {
    let mut game = game_with(&[vec2(3.0, 0.0)]);
    play(&mut game, &[Aim, Draw, Loose]);
    wait(&mut game, 1000);
    assert_eq!((living(&game), game.world.kills), (vec![], 1));
    wait(&mut game, 3000);
    assert_eq!((living(&game), game.world.wave), (vec![true; 5], 2));
}

#[test]
fn shooting_the_target_opens_the_gate_and_ends_the_round() {
    let mut game = game_with(&[]);
    play(&mut game, &[FreeAim, Aim, Point(TARGET), Draw, Loose]);
    wait(&mut game, 300);
    assert!(!game.world.gate_is_open);
    assert_eq!(wait(&mut game, 200), "Won");
    assert!(game.world.gate_is_open);
    assert_eq!(game.input(Jump), Outcome::Ignored);
}

#[test]
fn standing_idle_loses_the_round_unless_it_is_paused() {
    let mut game = Game::new().unwrap();
    game.toggle_pause();
    assert_eq!(wait(&mut game, 30_000), "Walk + AimReady");
    game.toggle_pause();
    assert_eq!(wait(&mut game, 30_000), "Lost");
}

#[test]
fn a_key_toggles_the_hold_and_the_mouse_holds_for_real() {
    let mut game = game_with(&[FAR_SOUTH]);
    for key in " e".chars() {
        controls::press_key(&mut game, KeyCode::Char(key));
    }
    assert_eq!((game.world.arrows.len(), game.is_bow_drawn()), (1, true));
    controls::press_key(&mut game, KeyCode::Char('e'));
    controls::use_mouse(&mut game, MouseEventKind::Down(MouseButton::Left), Vec2::LEFT);
    assert_eq!((game.world.arrows.len(), game.is_bow_drawn()), (2, true));
    controls::use_mouse(&mut game, MouseEventKind::Up(MouseButton::Left), Vec2::LEFT);
    assert_eq!((game.world.arrows.len(), game.is_bow_drawn()), (3, false));
}

fn screen(game: &Game, width: u16, height: u16) -> Buffer {
    let mut terminal = Terminal::new(TestBackend::new(width, height)).unwrap();
    terminal.draw(|frame| view::draw(frame, game)).unwrap().buffer.clone()
}

fn text(screen: &Buffer) -> String {
    screen.content.iter().map(ratatui::buffer::Cell::symbol).collect()
}

#[test]
fn a_screen_of_any_size_shows_the_states_or_asks_for_room() {
    let mut game = Game::new().unwrap();
    play(&mut game, &[Orbit, Aim]);
    for width in [0, 1, 20, 35, 36, 69, 70, 80, 200] {
        for height in [0, 1, 5, 11, 12, 17, 20, 24, 60] {
            let text = text(&screen(&game, width, height));
            if width >= 70 && height >= 20 {
                assert!(["● Orbit", "● AutoAim", "○ Walk"].iter().all(|line| text.contains(line)));
            } else if width >= 36 && height >= 12 {
                assert!(text.contains("Orbit + AutoAim"), "{width}x{height}");
            } else if width >= 20 && height >= 1 {
                assert!(text.contains("The game needs"), "{width}x{height}");
            }
        }
    }
}

#[test]
fn the_pointer_is_drawn_under_the_mouse_however_the_camera_is_turned() {
    let mut game = game_with(&[]);
    play(&mut game, &[Orbit, Turn(1.0)]);
    wait(&mut game, 1000);
    let area = screen(&game, 80, 24).area;
    game.input(Point(view::point_under(area, &game, 17, 14)));
    assert_eq!(screen(&game, 80, 24)[(17, 14)].symbol(), "+");
}

#[test]
fn the_picture_in_the_readme_is_current() {
    use statemachine::Describe;

    let (description, advice) =
        (machine::Archer::DESCRIPTION, "docs/diagrams.md tells how to redraw it");
    let source = description.dot().to_string();
    assert!(source.lines().eq(include_str!("../docs/archer.dot").lines()), "{advice}");
    let picture = include_str!("../docs/archer.svg");
    assert_eq!(
        picture.matches("class=\"edge\"").count(),
        source.matches(" -> ").count(),
        "{advice}"
    );
    for node in description.nodes() {
        assert!(picture.contains(&format!(">{}<", node.name())), "{advice}");
    }
}
