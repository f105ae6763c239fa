//! The program that `page.test.js` looks at. It plays a script, and then takes the page's events.
//!
//! With a number it also ticks that many more instances, 60 times a second.

mod world;

use std::sync::mpsc;
use std::time::{Duration, Instant};

use statemachine::{Machine, Receive, Start, state_machine};
use statemachine_inspector::Inspector;
use world::{World, WorldEvent};

const MARKUP: &str = "</script><img src=x onerror=\"document.title='markup'\">";

state_machine! {
    #[derive(Debug)]
    machine Spell { time u32; initial Aiming; state Aiming { after 5 => Flying; } state Flying; }
}

state_machine! {
    #[derive(Debug)]
    machine Hero(stamina: u32) {
        #[derive(Clone, Debug)]
        events { Jump, Cast, Say(&'static str) }
        time u32;
        data said: &'static str = MARKUP;
        initial Alive;
        parallel Alive {
            on Say(words) if words != "</text><script>&" do *said = words;
            state Legs {
                initial Ground;
                state Ground { on Jump if *stamina > 0 => Air do *stamina -= 1; }
                state Air { after 30 => Ground; when *stamina > 99 => Ground; }
            }
            state Hands {
                initial Empty;
                state Empty { on Cast => Casting; }
                state Casting runs Spell { after 20 => Empty; }
            }
        }
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let crowd: usize = std::env::args().nth(1).map_or(Ok(0), |count| count.parse())?;
    let inspector = Inspector::settings().with_context().start()?;
    let (probe, stamina) = (&mut inspector.watch(MARKUP), &mut 2);
    let mut hero = Hero::start_observed((), stamina, probe);
    for frame in 1..=500 {
        hero.tick_observed(1, stamina, probe);
        let event = match frame {
            100 | 110 | 200 | 412 => HeroEvent::Jump,
            300 => HeroEvent::Cast,
            450 => HeroEvent::Say(MARKUP),
            _ => continue,
        };
        hero.send_observed(event, stamina, probe);
    }
    let (sender, from_page) = mpsc::channel();
    probe.accept([HeroEvent::Cast], move |event| _ = sender.send(event));

    let world_probe = &mut inspector.watch("the world");
    let mut world = World::start_observed((), &mut (), world_probe);
    for event in [
        WorldEvent::Travel,
        WorldEvent::Switch,
        WorldEvent::Next,
        WorldEvent::Back,
        WorldEvent::Next,
    ] {
        world.send_observed(event, &mut (), world_probe);
    }
    let mut extras: Vec<_> = (0..crowd)
        .map(|number| (Hero::start(stamina), inspector.watch(format!("extra {number}"))))
        .collect();
    println!("ready");
    let start = Instant::now();
    for frame in 0.. {
        let due = start + Duration::from_secs(frame as u64) / 60;
        std::thread::sleep(due.saturating_duration_since(Instant::now()));
        if inspector.is_paused() {
            continue;
        }
        hero.tick_observed(1, stamina, probe);
        for event in from_page.try_iter() {
            hero.send_observed(event, stamina, probe);
        }
        for (number, (extra, probe)) in extras.iter_mut().enumerate() {
            extra.tick_observed(1, stamina, probe);
            if (frame + number) % 40 == 0 {
                extra.send_observed(HeroEvent::Jump, &mut 1, probe);
            }
        }
    }
    Ok(())
}
