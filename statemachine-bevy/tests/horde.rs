//! Plays the example, and checks what it tells.

// Bevy passes a system its parameters by value.
#![allow(clippy::needless_pass_by_value)]

#[path = "../examples/horde/caster.rs"]
mod caster;
#[path = "../examples/horde/ghoul.rs"]
mod ghoul;
#[path = "../examples/horde/night.rs"]
mod night;

#[test]
fn one_caster_outlasts_ten_thousand_ghouls() {
    let lines = night::play();
    let expected = [
        "0.00 s  10000 lurking, 0 hunting",
        "3.53 s  the chant is interrupted",
        "4.75 s  a frost nova bursts",
        "5.00 s  no nova: 0.75 s of cooldown left",
        "8234 hunting, 1766 frozen, 0 shattered",
        "frozen, 1766 shattered",
        "no nova: short of `Mana` by 20",
        "10000 ghouls have left the field",
    ];
    let mut rest = lines.iter();
    for part in expected {
        assert!(rest.any(|line| line.contains(part)), "no `{part}` in its place: {lines:#?}");
    }
}
