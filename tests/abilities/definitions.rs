//! Mistakes in definitions.

use statemachine::abilities::{Definition, Mistake, Registry};

#[test]
fn a_mistake_names_the_ability_and_the_field_and_changes_nothing() {
    let bad = || Definition::new("Bad").required(["Old.New", "Fresh"]);
    let empty = "the path `A..B` has an empty segment";
    let cost = "the cost in `Mana` must not be negative, NaN or too large";
    let cancels = |tag| format!("the ability cancels itself with its `{tag}`");
    let cases: [(Definition, &str, &str); 20] = [
        (Definition::new("A..B"), "tag", empty),
        (bad().required(["A..B"]), "required", empty),
        (bad().blocked_by(["A..B"]), "blocked_by", empty),
        (bad().canceled_by(["A..B"]), "canceled_by", empty),
        (bad().add(["A..B"]), "add", empty),
        (bad().stat_cost("A..B", 1.0), "stat_costs", empty),
        (bad().item_cost("A..B", 1), "item_costs", empty),
        (bad().cooldown(1.0).cooldown_tag("A..B"), "cooldown_tag", empty),
        (Definition::new(" OLD "), "tag", "there is an ability with this tag already"),
        (Definition::new("good"), "tag", "there is an ability with this tag already"),
        (bad().stat_cost("Mana", 5.0).stat_cost("Mana", -1.0), "stat_costs", cost),
        (bad().stat_cost("Mana", f32::NAN), "stat_costs", cost),
        (bad().stat_cost("Mana", f32::MAX).stat_cost("Mana", f32::MAX), "stat_costs", cost),
        (bad().item_cost("Mana", u32::MAX).item_cost("Mana", 1), "item_costs", cost),
        (bad().cooldown(-1.0), "cooldown", "it is -1; a time must be finite and not negative"),
        (bad().cooldown_tag("Shared"), "cooldown_tag", "it needs a `cooldown` too"),
        (
            bad().add(["Busy.Casting"]).canceled_by(["busy"]),
            "canceled_by",
            &cancels("busy.Casting"),
        ),
        (
            bad().cooldown(1.0).canceled_by(["Cooldown"]),
            "canceled_by",
            &cancels("Cooldown.Bad.Own"),
        ),
        (bad().canceled_by(["Bad"]), "canceled_by", &cancels("Bad")),
        (bad().body("zap"), "body", "there is no body `zap`; call `Registry::set_body` first"),
    ];
    for (definition, field, message) in cases {
        let mut registry: Registry = Registry::new();
        registry.define(Definition::new("Old")).unwrap();
        let before = format!("{registry:?}");
        let expected = format!("ability `{}`, field `{field}`: {message}", definition.tag);

        let error = registry.define_all([Definition::new("Good"), definition]).unwrap_err();
        assert_eq!(error.to_string(), expected);
        assert_eq!(format!("{registry:?}"), before);
        assert_eq!(["Good", "Old.New"].map(|path| registry.names().find(path)), [None; 2]);
        let good = registry.define(Definition::new("GOOD")).unwrap();
        assert_eq!(registry.names().path(good), "GOOD");
    }
}

#[test]
fn an_ability_may_block_itself_and_be_cancelled_by_a_descendant_of_its_tags() {
    let mut registry: Registry = Registry::new();
    let cast =
        Definition::new("Cast").add(["Busy"]).blocked_by(["Busy"]).canceled_by(["Busy.Falling"]);
    let tag = registry.define(cast.clone()).unwrap();
    assert_eq!(registry.definition(tag), Some(&cast));
    assert_eq!(registry.define(cast).unwrap_err().mistake, Mistake::Duplicate);
}
