//! 10,000 ghouls, each with a machine, close in on one caster with an ability. The app is headless, and
//! its frames have a set length, so every run tells the same story.

// Bevy passes a system its parameters by value.
#![allow(clippy::needless_pass_by_value)]

mod caster;
mod ghoul;
mod night;

fn main() {
    for line in night::play() {
        println!("{line}");
    }
}
