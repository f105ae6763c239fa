//! The story that the `abilities` example prints.

#[path = "../../examples/abilities/bodies.rs"]
mod bodies;
#[path = "../../examples/abilities/fight.rs"]
mod fight;
#[path = "../../examples/abilities/scene.rs"]
mod scene;

const STORY: &str = "\
0.0s  mage    starts Ability.Stun
0.2s  mage    cannot start Ability.Walk: blocked by `Movement.Blocked.Casting`
0.4s  goblin  starts Ability.Bash
0.5s  goblin  commits Ability.Bash
0.5s  goblin  stuns the mage for 0.3 s
0.5s  goblin  finishes Ability.Bash
0.6s  mage    has Ability.Stun cancelled by `Movement.Blocked.Stunned`
1.0s  mage    starts Ability.Stun
2.0s  mage    commits Ability.Stun
2.0s  mage    stuns the goblin for 5 s
2.0s  mage    finishes Ability.Stun
2.5s  goblin  cannot start Ability.Bash: blocked by `Movement.Blocked.Stunned`
2.5s  archer  starts Ability.Walk
3.0s  mage    cannot start Ability.Stun: 4.00 s of cooldown left
3.5s  mage    starts Ability.Grenade
3.6s  mage    commits Ability.Grenade
4.5s  mage    hits the goblin for 50
4.5s  mage    finishes Ability.Grenade
4.5s  goblin  starts Ability.Death
5.0s  mage    cannot start Ability.Grenade: short of `Item.Grenade` by 1
5.5s  goblin  finishes Ability.Death
7.0s  mage    starts Ability.Stun
8.0s  mage    commits Ability.Stun
8.0s  mage    finishes Ability.Stun
The mage has 50 mana left.
";

#[test]
fn the_fight_goes_as_scripted() {
    assert_eq!(fight::tell().unwrap(), STORY);
}
