use statemachine::abilities::{AnyBody, Cast, Character, Definition, MachineBody, Registry, Tag};
use statemachine::state_machine;

use super::{CAST_TIME, COOLDOWN, COST, MANA, Rules, STUN_TIME};

state_machine! {
    machine Bolt(cx: Cast<'_, u64>) {
        initial Casting;
        state Casting { after CAST_TIME => Done do *cx.world += u64::from(cx.commit().is_ok()); }
        final Done;
    }
}

pub struct Game {
    pub registry: Registry<AnyBody<u64>>,
    /// The bolt, which can start, and three that a tag, a missing tag and an item hold back.
    pub abilities: [Tag; 4],
    stunned: Tag,
}

impl Game {
    pub fn new(tags: usize) -> Self {
        let mut registry = Registry::<AnyBody<u64>>::new();
        registry.set_body("bolt", || Box::new(MachineBody::<Bolt>::new(())));
        // The tags that matter lie in the middle of the others.
        fill(&mut registry, tags / 2);
        let bolt = Definition::new("Ability.Bolt")
            .required(["Armed"])
            .canceled_by(["Status.Stunned", "Status.Dead"])
            .add(["Status.Casting"])
            .stat_cost("Mana", COST)
            .cooldown(COOLDOWN)
            .body("bolt");
        let abilities = [
            bolt,
            Definition::new("Ability.Punch").blocked_by(["Armed"]),
            Definition::new("Ability.Dive").required(["Status.Swimming"]),
            Definition::new("Ability.Throw").item_cost("Item.Grenade", 1),
        ];
        let abilities = abilities.map(|definition| registry.define(definition).unwrap());
        let [stunned, _] = ["Status.Stunned", "Armed.Wand"].map(|path| registry.tag(path).unwrap());
        fill(&mut registry, tags);
        Self { registry, abilities, stunned }
    }
}

fn fill(registry: &mut Registry<AnyBody<u64>>, tags: usize) {
    while registry.names().iter().len() < tags {
        registry.tag(&format!("Status.Other{}", registry.names().iter().len())).unwrap();
    }
}

impl Rules for Game {
    type Character = Character<AnyBody<u64>>;

    fn character(&self) -> Self::Character {
        let (mut character, names) = (Character::new(), self.registry.names());
        for ability in self.abilities {
            character.grant(ability, &self.registry).unwrap();
        }
        character.tags.add(names["Armed.Wand"], names);
        character.stats.set(names["Mana"], MANA);
        character
    }

    #[inline]
    fn update(&self, character: &mut Self::Character, dt: f32, hits: &mut u64) {
        character.actor(&self.registry, hits).update(dt);
    }

    fn stun(&self, character: &mut Self::Character) {
        character.tags.add_for(self.stunned, STUN_TIME, self.registry.names());
    }

    #[inline]
    fn try_cast(&self, character: &mut Self::Character) -> bool {
        character.actor(&self.registry, &mut 0).try_start(self.abilities[0]).is_ok()
    }
}
