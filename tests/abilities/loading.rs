//! Files of definitions.

use statemachine::abilities::{Definition, MachineBody, Refusal, Registry};
use statemachine::state_machine;

use super::game::{Game, Spell};
use Format::{Json, Ron, Toml};

state_machine! {
    machine Idle {
        initial Waiting;
        state Waiting;
    }
}

#[derive(Clone, Copy, Debug)]
pub enum Format {
    Toml,
    Ron,
    Json,
}

const FILES: [(Format, &str); 3] = [
    (Toml, include_str!("files/spells.toml")),
    (Ron, include_str!("files/spells.ron")),
    (Json, include_str!("files/spells.json")),
];

/// Also makes sure that a refused file changes nothing.
pub fn load(format: Format, text: &str) -> Result<Registry<Spell>, String> {
    let mut registry = Registry::<Spell>::new();
    registry.set_body("bolt", || Box::new(MachineBody::<Idle>::new(())));
    registry.tag("Status").unwrap();
    let before = format!("{registry:?}");
    let outcome = match format {
        Toml => registry.load(text, toml::from_str).map_err(|error| error.to_string()),
        Ron => registry.load(text, ron::from_str).map_err(|error| error.to_string()),
        Json => registry.load(text, serde_json::from_str).map_err(|error| error.to_string()),
    };
    assert!(outcome.is_ok() || format!("{registry:?}") == before);
    outcome.map(|()| registry)
}

pub fn assert_refused(format: Format, text: &str, parts: &[&str]) {
    let error = load(format, text).unwrap_err();
    assert!(parts.iter().all(|part| error.contains(part)), "{format:?}, {parts:?}: {error}");
}

#[test]
fn each_format_loads_as_people_save_it() {
    let bolt = Definition::new("Ability.Bolt")
        .required(["Armed.Wand"])
        .blocked_by(["Status.Silenced"])
        .canceled_by(["Status.Stunned", "Status.Dead"])
        .add(["Status.Casting"])
        .stat_cost("Focus", 0.5)
        .stat_cost("Mana", 25.0)
        .item_cost("Item.Rune", 2)
        .cooldown(5.0)
        .cooldown_tag("Cooldown.Spells")
        .body("bolt");
    for (format, clean) in FILES {
        for text in [
            clean.to_owned(),
            format!("\u{feff}{clean}"),
            clean.replace('\n', "\r\n"),
            clean.replace(".0", ""),
            clean.replace(" 2 ", " 2.0 "),
        ] {
            let registry = load(format, &text).unwrap();
            let loaded: Vec<_> =
                registry.abilities().filter_map(|tag| registry.definition(tag)).collect();
            assert_eq!(loaded, [&bolt, &Definition::new("Ability.Wait")]);
            assert!(registry.names().find("Status.Wet").is_some());
        }
    }
}

#[test]
fn a_mistake_names_the_ability_and_the_field_in_each_format() {
    for (format, clean) in FILES {
        for (right, wrong, field, cause) in [
            ("canceled_by", "cancelled_by", "cancelled_by", "unknown field"),
            ("Armed.Wand", "Armed..Wand", "required", "empty segment"),
            ("25.0", "-25", "stat_costs", "negative"),
            ("25.0", "1e39", "stat_costs", "too large"),
            ("25.0", "\"25\"", "stat_costs", "a number for `Mana`"),
            (" 2 ", " -2 ", "item_costs", "a whole number"),
            (" 2 ", " 1.5 ", "item_costs", "a whole number"),
            (" 5.0", " \"5s\"", "cooldown", "a number of seconds"),
            (" 5.0", " -5", "cooldown", "not negative"),
            ("[\"Armed.Wand\"]", "\"Armed.Wand\"", "required", "a list of tags"),
            ("[\"Armed.Wand\"]", "[3]", "required", "a name in quotes"),
            ("Status.Dead", "Status", "canceled_by", "cancels itself"),
            ("\"bolt\"", "\"zap\"", "body", "no body `zap`"),
        ] {
            let parts = ["ability `Ability.Bolt`", &format!("field `{field}`"), cause];
            assert_refused(format, &clean.replace(right, wrong), &parts);
        }
        let twice = clean.replace("Ability.Wait", "ability.bolt");
        assert_refused(format, &twice, &["`ability.bolt`, field `tag`", "already"]);
        assert_refused(format, &clean.replace("Ability.Wait", "Ability.Bolt"), &["Ability.Bolt"]);
        assert_refused(format, &clean.replace("Status.Wet", "Wet."), &["field `tags`", "`Wet.`"]);
        assert_refused(format, &clean.replace("abilities", "abilites"), &["`abilites`"]);
    }
}

#[test]
fn nan_is_no_cost() {
    for ((format, clean), nan) in FILES.into_iter().zip(["nan", "NaN"]) {
        for (right, field) in [("25.0", "stat_costs"), (" 2 ", "item_costs")] {
            assert_refused(format, &clean.replace(right, nan), &["`Ability.Bolt`", field, "NaN"]);
        }
    }
}

#[test]
fn an_error_keeps_its_line() {
    for ((format, clean), line) in FILES.into_iter().zip(["line 7", "8:", "line 8"]) {
        assert_refused(format, &clean.replace("add", "adds"), &[line, "`adds`"]);
    }
}

#[test]
fn a_repeated_field_is_refused_and_a_repeated_cost_adds_up() {
    let twice = r#"{"abilities": {"A": {"add": ["X"], "add": ["Y"]}}}"#;
    assert_refused(Json, twice, &["ability `A`, field `add`: it is given twice"]);

    let costs = r#"{"abilities": {"A": {"stat_costs": {"Mana": 1, "Mana": 2, "mana": 4}}}}"#;
    let mut game = Game::with(load(Json, costs).unwrap(), []);
    assert_eq!(game.start("A"), Err(Refusal::StatShort { stat: game.tag("Mana"), by: 7.0 }));
}

#[test]
fn toml_without_quotes_loads_or_says_what_to_do() {
    let (_, clean) = FILES[0];
    let bare_item = load(Toml, &clean.replace("\"Item.Rune\"", "Item.Rune")).unwrap();
    assert_eq!(format!("{bare_item:?}"), format!("{:?}", load(Toml, clean).unwrap()));
    assert_refused(Toml, "[abilities.Ability.Bolt]", &["a tag with dots needs quotes"]);
}

#[test]
fn ron_may_name_its_structs_and_a_file_may_be_empty() {
    let named = r#"Definitions(abilities: {"A": Definition(cooldown: Some(2), body: None)})"#;
    let registry = load(Ron, named).unwrap();
    assert_eq!(
        registry.definition(registry.names()["A"]),
        Some(&Definition::new("A").cooldown(2.0))
    );
    for (format, empty) in [(Toml, ""), (Ron, "()"), (Json, "{}")] {
        assert_eq!(load(format, empty).unwrap().abilities().len(), 0);
    }
}

/// That feature of `serde_json` cannot be on for one test alone, so the text has what it gives a visitor.
#[test]
fn numbers_of_arbitrary_precision_are_numbers() {
    let read =
        |text: &str| serde_json::from_str::<statemachine::abilities::Definitions>(text).unwrap();
    let file = r#"{"abilities": {"Stun": {"cooldown": <2.5>, "stat_costs": {"Mana": <0.5>}, "item_costs": {"Item": {"Dust": <2>}}}}}"#;
    let exact = file.replace('<', r#"{"$serde_json::private::Number": ""#).replace('>', r#""}"#);
    assert_eq!(read(&exact), read(&file.replace(['<', '>'], "")));
}
