//! A character whose parts are kept apart, with the game's own stats and inventory.

use std::rc::Rc;

use statemachine::abilities::{
    Abilities, Actor, Amounts, AnyBody, Body, Cast, Character, Definition, Inventory, Names,
    Notice, Refusal, Registry, Stats, Status, Tag, Tags,
};

struct Rage(f32);

impl Stats for Rage {
    fn amount(&self, stat: Tag, names: &Names) -> f32 {
        if stat == names["Rage"] { self.0 } else { 0.0 }
    }

    fn add(&mut self, _: Tag, change: f32, _: &Names) {
        self.0 += change;
    }
}

/// One slot for each item. Any kind of arrow pays for an `Arrow`.
struct Quiver(Vec<Tag>);

impl Inventory for Quiver {
    fn count(&self, item: Tag, names: &Names) -> u32 {
        self.0.iter().map(|&slot| u32::from(names.is_within(slot, item))).sum()
    }

    fn remove(&mut self, item: Tag, count: u32, names: &Names) {
        for _ in 0..count {
            self.0.remove(self.0.iter().position(|&slot| names.is_within(slot, item)).unwrap());
        }
    }

    fn add(&mut self, item: Tag, count: u32, _: &Names) {
        self.0.extend((0..count).map(|_| item));
    }
}

struct Scene<'a> {
    hits: &'a mut u32,
}

struct Volley;

impl<'a> Body<Scene<'a>> for Volley {
    fn tick(&mut self, _: f32, cx: &mut Cast<'_, Scene<'a>>) -> Status {
        cx.commit().unwrap();
        *cx.world.hits += 2;
        Status::Finished
    }
}

type Shot = dyn for<'a> Body<Scene<'a>> + Send + Sync;

#[test]
fn separate_parts_and_a_borrowed_world_are_lent_for_each_call() {
    let mut registry = Registry::<Shot>::new();
    registry.set_body("volley", || Box::new(Volley));
    let volley = Definition::new("Volley").stat_cost("Rage", 3.0).item_cost("Arrow", 2);
    let volley = registry.define(volley.body("volley")).unwrap();
    let slots = ["Arrow.Fire", "Rope", "Arrow.Ice"].map(|path| registry.tag(path).unwrap());

    let (mut abilities, mut tags) = (Abilities::new(), Tags::new());
    let (mut rage, mut quiver, mut hits) = (Rage(4.0), Quiver(slots.into()), 0);
    abilities.grant(volley, &registry, &mut tags).unwrap();
    for _ in 0..2 {
        let scene = &mut Scene { hits: &mut hits };
        let mut actor =
            Actor::new(&registry, &mut abilities, &mut tags, &mut rage, &mut quiver, scene);
        actor.update(0.1);
        _ = actor.try_start(volley);
    }
    assert_eq!((hits, rage.0, &quiver.0[..]), (2, 1.0, &slots[1..2]));

    let short = |by| Err(Refusal::StatShort { stat: registry.names()["Rage"], by });
    assert_eq!(abilities.check(volley, &registry, &tags, &(), &()), short(3.0));
    let mut whole = Character::with(rage, quiver);
    whole.grant(volley, &registry).unwrap();
    assert_eq!(whole.check(volley, &registry), short(2.0));
}

/// These hold if this file compiles.
const _: fn() = || {
    fn is_shareable<T: Send + Sync + 'static>() {}
    is_shareable::<(Registry, Character, Tags, Amounts<f32>, Notice)>();
    is_shareable::<(Registry<Shot>, Abilities<Shot>)>();
    is_shareable::<(Registry<dyn Body>, Abilities<AnyBody<Rc<()>>>)>();
};
