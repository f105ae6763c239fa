//! A syntax error, an unknown name and a type error: three errors in one build, and none in `main`.

use statemachine::state_machine;

state_machine! {
    machine Hero(health: u32) {
        events { Jump, Land }
        initial Ground;
        state Ground { on Jump -> Air; }
        state Air {
            enter { *health = "full"; }
            on Land => Gruond;
        }
    }
}

fn main() {
    let mut hero = Hero::start(&mut 3);
    hero.send(HeroEvent::Jump, &mut 3);
    assert_eq!(hero.state(), HeroState::Air);
}
