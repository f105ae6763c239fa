//! Each definition in `ui/` has one mistake unless its file says otherwise, and must get one error.

#[test]
fn mistakes_get_the_recorded_errors() {
    trybuild::TestCases::new().compile_fail("tests/ui/*.rs");
}
