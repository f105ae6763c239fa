//! Two fighters that play by themselves, with the inspector on them. It runs until it is interrupted.
//!
//! With `--svg` it prints the fighter's chart instead.

#[path = "../../examples/fighter/body.rs"]
mod body;
#[path = "../../examples/fighter/fighter.rs"]
mod fighter;
#[path = "../../examples/fighter/swing.rs"]
mod swing;
#[path = "../../examples/fighter/tuning.rs"]
mod tuning;

use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use body::{Body, EDGE};
use fighter::FighterEvent::{Attack, Dash, Hit, Jump};
use fighter::{Fighter, FighterEvent};
use statemachine::{Describe, Machine, Receive, Start};
use statemachine_inspector::{Inspector, Probe};

/// Half of a game's speed, for the eye to follow.
const FRAME: Duration = Duration::from_millis(33);

struct Bot {
    fighter: Fighter,
    body: Body,
    probe: Probe,
    from_page: Receiver<FighterEvent>,
}

impl Bot {
    fn new(inspector: &Inspector, name: &str, x: i32) -> Self {
        let (mut probe, mut body) = (inspector.watch(name), Body::new(x));
        let (sender, from_page) = channel();
        probe.accept([Jump, Attack, Dash, Hit(body.tuning.uppercut)], move |event| {
            _ = sender.send(event);
        });
        Self { fighter: Fighter::start_observed((), &mut body, &mut probe), body, probe, from_page }
    }

    fn send(&mut self, event: FighterEvent) {
        self.fighter.send_observed(event, &mut self.body, &mut self.probe);
    }

    fn play(&mut self, rival: i32, random: &mut fastrand::Rng) {
        if self.fighter.is_finished() {
            self.body = Body::new(random.i32(-EDGE..EDGE) | 1);
            self.fighter.restart_observed(&mut self.body, &mut self.probe);
        }
        let distance = rival - self.body.x;
        if random.u8(..12) == 0 {
            self.body.stick =
                [distance.signum(), distance.signum(), 0, -distance.signum()][random.usize(..4)];
        }
        self.fighter.tick_observed(1, &mut self.body, &mut self.probe);
        let whim = match random.u8(..90) {
            0..2 => Some(Jump),
            2 => Some(Dash),
            3..12 if distance.abs() < 110 => Some(Attack),
            _ => None,
        };
        if let Some(event) = self.from_page.try_recv().ok().or(whim) {
            self.send(event);
        }
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    if std::env::args().any(|argument| argument == "--svg") {
        print!("{}", statemachine_inspector::svg(Fighter::DESCRIPTION)?);
        return Ok(());
    }
    let inspector = Inspector::settings().with_context().start()?;
    let [mut red, mut blue] =
        [("Red", -140), ("Blue", 140)].map(|(name, x)| Bot::new(&inspector, name, x));
    let random = &mut fastrand::Rng::with_seed(3);
    loop {
        if !inspector.is_paused() {
            take_turn(&mut red, &mut blue, random);
            take_turn(&mut blue, &mut red, random);
        }
        std::thread::sleep(FRAME);
    }
}

fn take_turn(own: &mut Bot, rival: &mut Bot, random: &mut fastrand::Rng) {
    own.play(rival.body.x, random);
    if let Some(blow) = own.body.blow.filter(|&blow| own.body.reaches(&rival.body, blow)) {
        own.body.blow = None;
        rival.send(Hit(blow));
    }
}
