//! The golden files are saves from a release. Never rewrite one: a new version adds its own.

use statemachine::saving::Saved;

use super::knight::{Knight, in_the_thick_of_it};

const JSON: &str = include_str!("golden/knight.v1.json");
const RON: &str = include_str!("golden/knight.v1.ron");
const POSTCARD: &[u8] = include_bytes!("golden/knight.v1.postcard");

#[test]
fn version_1_loads() {
    let knight = in_the_thick_of_it();
    assert_eq!(serde_json::from_str::<Knight>(JSON).unwrap(), knight);
    assert_eq!(ron::from_str::<Knight>(RON).unwrap(), knight);
    assert_eq!(postcard::from_bytes::<Knight>(POSTCARD).unwrap(), knight);
}

#[test]
fn version_2_loads() {
    let knight = in_the_thick_of_it();
    assert_eq!(
        serde_json::from_str::<Knight>(include_str!("golden/knight.v2.json")).unwrap(),
        knight
    );
    assert_eq!(ron::from_str::<Knight>(include_str!("golden/knight.v2.ron")).unwrap(), knight);
    assert_eq!(
        postcard::from_bytes::<Knight>(include_bytes!("golden/knight.v2.postcard")).unwrap(),
        knight
    );
}

#[test]
fn a_save_that_fits_is_restored_without_a_hook_or_a_repair() {
    let saves: [Saved<Knight>; 3] = [
        serde_json::from_str(JSON).unwrap(),
        ron::from_str(RON).unwrap(),
        postcard::from_bytes(POSTCARD).unwrap(),
    ];
    for saved in saves.into_iter().chain(super::reloaded(&in_the_thick_of_it())) {
        let log = &mut Vec::new();
        assert_eq!(saved.restore(log, |repair| panic!("{repair}")).unwrap(), in_the_thick_of_it());
        assert_eq!(*log, [""; 0]);
    }
}

#[test]
fn version_2_is_what_is_written() {
    const JSON: &str = include_str!("golden/knight.v2.json");
    const RON: &str = include_str!("golden/knight.v2.ron");
    const POSTCARD: &[u8] = include_bytes!("golden/knight.v2.postcard");
    let knight = in_the_thick_of_it();
    assert!(serde_json::to_string_pretty(&knight).unwrap().lines().eq(JSON.lines()));
    assert_eq!(ron::to_string(&knight).unwrap(), RON.trim_end());
    assert_eq!(postcard::to_stdvec(&knight).unwrap(), POSTCARD);
}

#[test]
fn a_save_that_was_edited_by_hand_loads_like_a_clean_one() {
    let edited = JSON.replace('\n', "\r\n").replace("  ", "\t").replace("0.125", "125e-3");
    assert_eq!(serde_json::from_str::<Knight>(&edited).unwrap(), in_the_thick_of_it());
    let shortest = r#"{"version": 1, "machine": {"data": {"name": "Al"}}, "states": {"Resting": {"clock": 2}}}"#;
    assert!(
        serde_json::from_str::<Knight>(shortest)
            .unwrap()
            .is_in(super::knight::KnightState::Resting)
    );
    assert!(ron::from_str::<Knight>(shortest).unwrap().is_in(super::knight::KnightState::Resting));
}
