//! The `poltergeist` example: its story, and that saving makes no difference to it.

#[path = "../examples/poltergeist/bystander.rs"]
mod bystander;
#[path = "../examples/poltergeist/game.rs"]
mod game;
#[path = "../examples/poltergeist/ghost.rs"]
mod ghost;
#[path = "../examples/poltergeist/story.rs"]
mod story;
#[path = "../examples/poltergeist/things.rs"]
mod things;

const STORY: &str = "
 0.0s  lurk     A ghost wakes in the teapot. It can lurk, pour, rattle.
 1.0s  rattle   The teapot's lid chatters.
 1.0s  rattle   The butler raises an eyebrow.
 2.5s  pour     The teapot rises and pours cup 1.
 2.5s  pour     The butler turns pale.
 3.5s  lurk     The teapot drops onto its tray.
 3.5s  lurk     The ghost flits into the armour. It can lurk, rampage.
 3.5s  lurk     The butler feels a chill cross the room.
 4.5s  rampage  The armour's visor clanks shut.
 4.5s  rampage  The butler backs away.
 5.5s  rampage  The butler gropes for the salt.
 6.5s  rampage  The armour takes pace 1.
 7.0s  rampage  (The game is saved, and goes on from the save.)
 7.5s  rampage  The armour takes pace 2.
 8.5s  rampage  The armour takes pace 3.
 9.0s  lurk     The armour collapses after 3 paces.
 9.0s  lurk     Salt drives the ghost back into the teapot. It can lurk, pour, rattle.
 9.0s  lurk     The butler hears a thin wail.
10.0s  pour     The teapot rises and pours cup 2.
10.0s  pour     The butler gives notice.
12.0s  lurk     The teapot drops onto its tray.
";

fn told(save_at: u16) -> String {
    let mut out = Vec::from("\n");
    story::tell(&mut out, save_at).unwrap();
    String::from_utf8(out).unwrap()
}

#[test]
fn the_story_is_told() {
    assert_eq!(told(story::SAVE_AT), STORY);
}

#[test]
fn the_story_is_the_same_wherever_it_is_saved() {
    let never_saved = told(story::STEPS + 1);
    for step in 1..=story::STEPS {
        let story = told(step);
        let (notices, rest): (Vec<_>, Vec<_>) =
            story.lines().partition(|line| line.contains("is saved"));
        assert_eq!(
            (notices.len(), rest),
            (1, never_saved.lines().collect()),
            "saved at step {step}"
        );
    }
}
