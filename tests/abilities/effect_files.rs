//! Effects, bounds and charges in files, and their mistakes.

use statemachine::abilities::{Definition, Effect, Refresh, Registry, Size, StackBy, StatBounds};

use super::game::Spell;
use super::loading::Format::{self, Json, Ron, Toml};
use super::loading::{assert_refused, load};

const FILES: [(Format, &str); 3] = [
    (Toml, include_str!("files/effects.toml")),
    (Ron, include_str!("files/effects.ron")),
    (Json, include_str!("files/effects.json")),
];

fn in_code() -> Registry<Spell> {
    let poison = Effect::new("Effect.Poison")
        .duration(6.0)
        .period(1.5)
        .add("Health", Size::of_source("Stat.Attack").times(-0.5))
        .holds(["Status.Poisoned"])
        .required(["Alive"])
        .blocked_by(["Immune"])
        .paused_by(["Stasis"])
        .removes(["Effect.Regen"])
        .stack_limit(3)
        .stack_by(StackBy::Source)
        .refresh(Refresh::All);
    let ring = Effect::new("Effect.Ring").until_removed().percent("Speed", -30.0);
    let sting = Definition::new("Ability.Sting").cooldown(4.0).charges(2);
    let mut registry = Registry::new();
    registry.tag("Status").unwrap();
    registry.define_stat(StatBounds::new("Health").min(0.0).max("MaxHealth")).unwrap();
    registry.define_effect(poison).unwrap();
    registry.define_effect(ring.multiply("Armour", Size::given()).set("Stat.Luck", 7.0)).unwrap();
    registry.define(sting.target_effects(["Effect.Poison"])).unwrap();
    registry
}

#[test]
fn each_format_gives_what_the_code_does_as_people_save_it() {
    let expected = format!("{:?}", in_code());
    for (format, clean) in FILES {
        for text in [
            clean.to_owned(),
            format!("\u{feff}{}", clean.replace('\n', "\r\n")),
            clean.replace(".0", ""),
            clean.replace("-0.5 * source.Stat.Attack", " -Source.Stat.Attack*0.5"),
            clean.replace("\"source\"", "\" Source\"").replace("given", "GIVEN"),
        ] {
            assert_eq!(format!("{:?}", load(format, &text).unwrap()), expected);
        }
    }
    let bare = FILES[0].1.replace("\"Stat.Luck\"", "Stat.Luck").replace("\"until_removed\"", "inf");
    assert_eq!(format!("{:?}", load(Toml, &bare).unwrap()), expected);
}

#[test]
fn a_mistake_names_the_definition_and_the_field_in_each_format() {
    const POISON: &str = "effect `Effect.Poison`";
    for (format, clean) in FILES {
        for (right, wrong, owner, field, cause) in [
            ("paused_by", "paused", POISON, "paused", "unknown field"),
            ("6.0", "0", POISON, "duration", "an instant effect has no `duration`"),
            ("6.0", "\"forever\"", POISON, "duration", "\"until_removed\""),
            ("1.5", "7", POISON, "period", "at most the `duration`"),
            ("1.5", "0", POISON, "period", "at least 0.001"),
            ("source.Stat.Attack", "Attack", POISON, "add", "source.Attack\", for `Health`"),
            ("Stat.Attack", "Attack + 5", POISON, "add", "source.Attack\", for `Health`"),
            ("-0.5 *", "NaN *", POISON, "add", "`Health` must be finite"),
            ("Stasis", "Status", POISON, "paused_by", "pauses itself"),
            ("Effect.Regen", "Effect.", POISON, "removes", "empty segment"),
            (" 3", " 0", POISON, "stack_limit", "from 1 to"),
            ("\"all\"", "\"yes\"", POISON, "refresh", "\"oldest\", \"all\" or \"never\""),
            ("-30.0", "\"-30%\"", "effect `Effect.Ring`", "percent", "a number"),
            ("\"MaxHealth\"", "-1", "stat `Health`", "min", "more than `max`"),
            ("MaxHealth", "100", "stat `Health`", "max", "without quotes"),
            ("MaxHealth", "health", "stat `Health`", "max", "a loop"),
            (" 2", " 256", "ability `Ability.Sting`", "charges", "from 1 to 255"),
            (
                "[\"Effect.Poison\"]",
                "[\"Posion\"]",
                "ability `Ability.Sting`",
                "target_effects",
                "no effect `Posion`",
            ),
        ] {
            assert_refused(
                format,
                &clean.replace(right, wrong),
                &[owner, &format!("field `{field}`"), cause],
            );
        }
    }
}

#[test]
fn mistakes_that_take_several_fields_or_definitions() {
    let sources = "A = 'source.A', B = 'source.B', C = 'source.C', D = 'source.D', E = 'source.E'";
    let chain: Vec<_> =
        (0..9).map(|link| format!("stats.S{link}.max = 'S{}'\n", link + 1)).collect();
    let pause = |own, by| {
        format!("effects.{own} = {{ duration = 1, holds = ['{own}'], paused_by = ['{by}'] }}\n")
    };
    for (file, message) in [
        ("effects.E.holds = ['T']".into(), "effect `E`, field `holds`: it needs a `duration` too"),
        ("effects.E.period = 1".into(), "effect `E`, field `period`: it needs a `duration` too"),
        ("effects.E.add = ['T']".into(), "(tags go in `holds`) for effect `E`, field `add`"),
        (
            "abilities.A.charges = 2".into(),
            "ability `A`, field `charges`: it needs a `cooldown` too",
        ),
        (format!("effects.E.add = {{ {sources} }}"), "at most 4 stats of its source"),
        (chain.concat(), "stat `S0`, field `max`: the stats that bound each other"),
        (pause("A", "B") + &pause("B", "C") + &pause("C", "B"), "effect `B`, field `paused_by`"),
    ] {
        assert_refused(Toml, &file, &[message]);
    }
    load(Toml, &(chain[1..].concat() + &pause("A", "B") + &pause("B", "C"))).unwrap();
}

#[test]
fn what_can_never_start_commit_or_be_applied_loads_with_a_warning() {
    let file = r#"
        stats.Mana.max = 50
        effects.Never = { required = ["A.B"], blocked_by = ["A"] }
        effects.Trance = { duration = 1, holds = ["Asleep"] }
        [abilities]
        A = { required = ["Wet.Soaked"], blocked_by = ["Wet"] }
        B = { required = ["Wet"], canceled_by = ["Wet"] }
        C = { required = ["Busy"], cooldown = 1, cooldown_tag = "Busy" }
        D = { add = ["Busy.Casting"], cooldown = 1, cooldown_tag = "Busy" }
        E = { stat_costs = { Mana = 60 } }
        F = { held_effects = ["Trance"], canceled_by = ["Asleep"] }
        Fine = { required = ["Wet"], blocked_by = ["Wet.Soaked"], stat_costs = { Mana = 50 } }
    "#;
    let warnings = load(Toml, file).unwrap().warnings();
    let expected = [
        "ability `A`, field `blocked_by`: it refuses `Wet.Soaked`, which is `required`, so every try is refused",
        "ability `B`, field `canceled_by`: it refuses `Wet`, which is `required`, so every try is refused",
        "ability `C`, field `cooldown_tag`: it refuses `Busy`, which is `required`, so every try is refused",
        "ability `D`, field `add`: a run holds `Busy.Casting`, which counts as its cooldown, so it can never commit",
        "ability `E`, field `stat_costs`: the cost is more than the `max` of `Mana`, so it can never start",
        "ability `F`, field `canceled_by`: the ability cancels itself with its `Asleep`",
        "effect `Never`, field `blocked_by`: it refuses `A.B`, which is `required`, so every try is refused",
    ];
    assert_eq!(warnings.iter().map(ToString::to_string).collect::<Vec<_>>(), expected);
}
