//! The story that the `abilities` example prints.

#[path = "../../examples/abilities/bodies.rs"]
mod bodies;
#[path = "../../examples/abilities/fight.rs"]
mod fight;
#[path = "../../examples/abilities/scene.rs"]
mod scene;
#[path = "../../examples/abilities/story.rs"]
mod story;

const STORY: &str = "\
0.0s  mage    starts Ability.Stun
0.2s  mage    cannot start Ability.Walk: blocked by `Movement.Blocked.Casting`
0.4s  goblin  starts Ability.Bash
0.5s  mage    gets Effect.Daze
0.6s  mage    has Ability.Stun cancelled by `Movement.Blocked.Stunned`
0.8s  mage    loses Effect.Daze
1.0s  mage    starts Ability.Stun
2.0s  goblin  gets Effect.Stun
2.5s  goblin  cannot start Ability.Bash: blocked by `Movement.Blocked.Stunned`
2.5s  archer  starts Ability.Arrow
2.6s  mage    gets Effect.Harm.Poison
2.6s  mage    gets Effect.Harm.Slow, and has speed 3
3.0s  mage    cannot start Ability.Stun: 4.00 s of cooldown left
3.1s  mage    suffers Effect.Harm.Poison, and has health 36
3.2s  mage    starts Ability.Dash
3.2s  mage    gets Effect.Haste, and has speed 6
3.3s  mage    has 1 of 2 charges
3.3s  mage    loses Effect.Haste, and has speed 3
3.6s  mage    suffers Effect.Harm.Poison, and has health 32
3.7s  mage    starts Ability.Cleanse
3.8s  mage    gets Effect.Cleanse
3.8s  mage    loses Effect.Harm.Poison to Effect.Cleanse
3.8s  mage    loses Effect.Harm.Slow to Effect.Cleanse, and has speed 6
4.0s  mage    starts Ability.Dash
4.0s  mage    gets Effect.Haste, and has speed 12
4.1s  mage    has 0 of 2 charges
4.1s  mage    loses Effect.Haste, and has speed 6
4.5s  mage    cannot start Ability.Dash: 0.80 s of cooldown left
5.5s  mage    starts Ability.Dash
5.5s  mage    gets Effect.Haste, and has speed 12
5.6s  mage    has 0 of 2 charges
5.6s  mage    loses Effect.Haste, and has speed 6
6.0s  mage    starts Ability.Grenade
7.0s  goblin  loses Effect.Stun
7.0s  goblin  gets Effect.Damage
7.0s  goblin  has no Health left
7.1s  goblin  starts Ability.Death
7.5s  mage    cannot start Ability.Grenade: short of `Item.Grenade` by 1
8.1s  goblin  gets Effect.Dead
";

#[test]
fn the_fight_goes_as_scripted() {
    assert_eq!(fight::tell().unwrap(), STORY);
}
