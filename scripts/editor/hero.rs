//! The file that the editor checks type into. Each check replaces one piece of it.

use statemachine::state_machine;

pub struct World {
    pub health: u32,
    pub grounded: bool,
    pub x: f32,
}

impl World {
    pub fn play(&mut self, _sound: &str) {}
}

state_machine! {
    #[derive(Clone, Debug)]
    pub machine Hero(cx: World) {
        events {
            Jump,
            Hit { damage: u32 },
            Pause,
        }
        delegates {
            walk(axis: f32);
            pace() -> f32 = 0.0;
        }
        stack 1;
        initial Alive;

        state Alive {
            initial Ground;
            remember 2;
            on Hit { damage } if damage >= cx.health => Dead;
            on Hit { damage } do cx.health -= damage;
            on Pause if is_in!(Ground) => push Paused;

            state Ground {
                bind walk(axis) do cx.x += axis;
                // Type here.
                on Jump => Air { jumps: 1 };
                when !cx.grounded => Falling;
            }
            state Air {
                data jumps: u8 = 0;
                bind pace() return 2.0;
                on Hit { damage } => Land(damage);
                enter { cx.play("whoosh"); }
                on Jump if *jumps < 2 do *jumps += 1;
                after 800ms do raise!(Hit { damage: 1 });
                update(dt) { cx.x += dt; }
                when cx.grounded => last;
            }
            conduit Land(force: u32) {
                if force > 9 => Ground;
            }
            conduit Falling {
                if cx.health > 0 => Air;
                else => Dead;
            }
        }
        state Paused {
            on Pause => pop;
        }
        final Dead;
    }
}

pub enum Key {
    Escape,
    Letter(char),
}

pub fn menu_opens() -> bool {
    state_machine! {
        machine Menu {
            events = Key;
            initial Closed;
            state Closed { on Escape => Open; }
            parallel Open {
                state Music;
                state Backdrop;
                on Letter('q') => Closed;
            }
        }
    }
    let mut menu = Menu::start();
    menu.send(Key::Escape);
    menu.is_in(MenuState::Open)
}

state_machine! {
    pub machine Healer(world: World) {
        device;
        initial Offer;
        state Offer {
            show(out) { write!(out, "How much?") }
            ask Int(0..=world.health);
            answer 0 => Served;
            answer amount => Served do world.health += amount;
        }
        final Served;
    }
}

state_machine! {
    pub async machine Scout(land: World) {
        error u8;
        events { Look }
        time Duration;
        initial Resting;
        state Resting {
            on Look try let seen = survey(land.health).await? => Looking do land.health = seen;
        }
        state Looking {
            awaits survey(land.x as u32);
            answer found => Resting do land.health += found?;
        }
    }
}

async fn survey(range: u32) -> Result<u32, u8> {
    Ok(range)
}
