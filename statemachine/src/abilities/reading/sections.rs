//! The fields of an ability, an effect and a stat.

use serde::de::MapAccess;

use super::Place;
use super::tables::Table;
use super::values::{Any, Lifetime, Name, One, Optional, Paths, Scalar, Seconds};
use crate::abilities::{Definition, DefinitionKind, Effect, StatBounds};

pub trait Section {
    const KIND: DefinitionKind;
    const FIELDS: &[&str];

    fn named(tag: &str) -> Self;

    /// Reads the value of the field at `place`, which is one of `FIELDS`.
    fn read<'de, A: MapAccess<'de>>(&mut self, place: Place, map: &mut A) -> Result<(), A::Error>;
}

impl Section for Definition {
    const KIND: DefinitionKind = DefinitionKind::Ability;
    const FIELDS: &[&str] = &[
        "required",
        "blocked_by",
        "canceled_by",
        "add",
        "stat_costs",
        "item_costs",
        "cooldown",
        "cooldown_tag",
        "charges",
        "held_effects",
        "owner_effects",
        "target_effects",
        "body",
    ];

    fn named(tag: &str) -> Self {
        Self::new(tag)
    }

    fn read<'de, A: MapAccess<'de>>(&mut self, place: Place, map: &mut A) -> Result<(), A::Error> {
        let (paths, name) = (Any(Paths(place)), Any(Optional(Name(place))));
        match place.field {
            "required" => self.required = map.next_value_seed(paths)?,
            "blocked_by" => self.blocked_by = map.next_value_seed(paths)?,
            "canceled_by" => self.canceled_by = map.next_value_seed(paths)?,
            "add" => self.add = map.next_value_seed(paths)?,
            "stat_costs" => map.next_value_seed(Table::of(place, &mut self.stat_costs))?,
            "item_costs" => map.next_value_seed(Table::of(place, &mut self.item_costs))?,
            "cooldown" => self.cooldown = optional(place, map)?.map(|Seconds(seconds)| seconds),
            "cooldown_tag" => self.cooldown_tag = map.next_value_seed(name)?,
            "charges" => self.charges = optional(place, map)?.unwrap_or(1),
            "held_effects" => self.held_effects = map.next_value_seed(paths)?,
            "owner_effects" => self.owner_effects = map.next_value_seed(paths)?,
            "target_effects" => self.target_effects = map.next_value_seed(paths)?,
            _ => self.body = map.next_value_seed(name)?,
        }
        Ok(())
    }
}

impl Section for Effect {
    const KIND: DefinitionKind = DefinitionKind::Effect;
    const FIELDS: &[&str] = &[
        "duration",
        "period",
        "add",
        "percent",
        "multiply",
        "set",
        "holds",
        "required",
        "blocked_by",
        "paused_by",
        "removes",
        "stack_limit",
        "stack_by",
        "refresh",
    ];

    fn named(tag: &str) -> Self {
        Self::new(tag)
    }

    fn read<'de, A: MapAccess<'de>>(&mut self, place: Place, map: &mut A) -> Result<(), A::Error> {
        let paths = Any(Paths(place));
        match place.field {
            "duration" => self.duration = optional(place, map)?.map(|Lifetime(seconds)| seconds),
            "period" => self.period = optional(place, map)?.map(|Seconds(seconds)| seconds),
            "add" => map.next_value_seed(Table::of(place, &mut self.add))?,
            "percent" => map.next_value_seed(Table::of(place, &mut self.percent))?,
            "multiply" => map.next_value_seed(Table::of(place, &mut self.multiply))?,
            "set" => map.next_value_seed(Table::of(place, &mut self.set))?,
            "holds" => self.holds = map.next_value_seed(paths)?,
            "required" => self.required = map.next_value_seed(paths)?,
            "blocked_by" => self.blocked_by = map.next_value_seed(paths)?,
            "paused_by" => self.paused_by = map.next_value_seed(paths)?,
            "removes" => self.removes = map.next_value_seed(paths)?,
            "stack_limit" => self.stack_limit = optional(place, map)?,
            "stack_by" => self.stack_by = optional(place, map)?.unwrap_or_default(),
            _ => self.refresh = optional(place, map)?.unwrap_or_default(),
        }
        Ok(())
    }
}

impl Section for StatBounds {
    const KIND: DefinitionKind = DefinitionKind::Stat;
    const FIELDS: &[&str] = &["min", "max"];

    fn named(tag: &str) -> Self {
        Self::new(tag)
    }

    fn read<'de, A: MapAccess<'de>>(&mut self, place: Place, map: &mut A) -> Result<(), A::Error> {
        let bound = if place.field == "min" { &mut self.min } else { &mut self.max };
        *bound = optional(place, map)?;
        Ok(())
    }
}

fn optional<'de, T: Scalar, A: MapAccess<'de>>(
    place: Place,
    map: &mut A,
) -> Result<Option<T>, A::Error> {
    map.next_value_seed(Any(Optional(One::at(place))))
}
