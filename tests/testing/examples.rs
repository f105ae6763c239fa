//! The `interlock` example.

#[path = "../../examples/interlock/machine.rs"]
mod machine;

use machine::explorer;
use statemachine::Describe;
use statemachine::testing::Coverage;

#[test]
fn the_draft_has_a_race_which_the_manual_quotes() {
    let report = explorer(false).run().to_string().replace("tests/testing/../../", "");
    insta::assert_snapshot!(report);
    let page = std::fs::read_to_string("docs/testing.md").unwrap();
    let quoted = page.split("```text\n").nth(1).unwrap().split("```").next().unwrap();
    assert!(report.starts_with(quoted), "{quoted}");
}

#[test]
fn the_mended_washer_is_proved_and_survives_the_race() {
    let (mended, race) = (explorer(true), explorer(false).run());
    assert!(mended.run().is_proved(), "{}", mended.run());
    let (washer, _) = mended.replay(race.findings()[1].path()).unwrap();
    assert!(washer.is_in(machine::WasherState::Locked));
}

#[test]
fn one_path_fires_all_its_rules() {
    let (mended, mut coverage) = (explorer(true), Coverage::new(machine::Washer::DESCRIPTION));
    let report = mended.run();
    for path in report.covering_paths() {
        mended.replay_observed(path, &mut coverage).unwrap();
    }
    assert_eq!((report.covering_paths().len(), coverage.unfired().count()), (1, 0));
}
