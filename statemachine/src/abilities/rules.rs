//! A definition with its names looked up.

use alloc::boxed::Box;
use alloc::collections::{BTreeMap, BTreeSet};
use alloc::format;
use alloc::string::String;

use super::conditions::Conditions;
use super::lookup::{Flaw, register, register_all};
use super::rulebook::Rulebook;
use super::{Definition, Mistake, Names, Tag};
use crate::time::Counting;

const MOST_CHARGES: u32 = 255;

#[derive(Debug)]
pub(super) struct Rules {
    pub tag: Tag,
    pub required: Box<[Tag]>,
    pub blocked_by: Box<[Tag]>,
    pub canceled_by: Box<[Tag]>,
    pub add: Box<[Tag]>,
    pub stat_costs: Box<[(Tag, f32)]>,
    pub item_costs: Box<[(Tag, u32)]>,
    pub cooldown: Option<(Tag, f32)>,
    pub charges: u32,
    pub held_effects: Box<[Tag]>,
    pub owner_effects: Box<[Tag]>,
    pub target_effects: Box<[Tag]>,
    pub conditions: Conditions,
}

impl Rules {
    pub fn new(definition: &Definition, names: &mut Names) -> Result<Self, Flaw> {
        let add_stat =
            |sum: f32, cost: f32| Some(sum + cost).filter(|sum| cost >= 0.0 && sum.is_finite());
        let mut rules = Self {
            tag: register("tag", &definition.tag, names)?,
            required: register_all("required", &definition.required, names)?,
            blocked_by: register_all("blocked_by", &definition.blocked_by, names)?,
            canceled_by: register_all("canceled_by", &definition.canceled_by, names)?,
            add: register_all("add", &definition.add, names)?,
            stat_costs: add_up("stat_costs", &definition.stat_costs, add_stat, names)?,
            item_costs: add_up("item_costs", &definition.item_costs, u32::checked_add, names)?,
            cooldown: cooldown_of(definition, names)?,
            charges: charges_of(definition)?,
            held_effects: register_all("held_effects", &definition.held_effects, names)?,
            owner_effects: register_all("owner_effects", &definition.owner_effects, names)?,
            target_effects: register_all("target_effects", &definition.target_effects, names)?,
            conditions: Conditions::default(),
        };
        rules.conditions = Conditions::of(&rules);
        match rules.own_canceler(names) {
            Some(tag) => Err(("canceled_by", Mistake::CancelsItself(names.path(tag).into()))),
            None => Ok(rules),
        }
    }

    fn own_canceler(&self, names: &Names) -> Option<Tag> {
        let cancelers: BTreeSet<_> = self.canceled_by.iter().copied().collect();
        let mut held = self.add.iter().copied().chain(self.cooldown.map(|(tag, _)| tag));
        held.find(|&tag| names.lineage(tag).any(|tag| cancelers.contains(&tag)))
            .or_else(|| cancelers.get(&self.tag).copied())
    }

    pub fn check_effects(&self, book: &Rulebook) -> Result<(), Flaw> {
        for (field, effects) in [
            ("held_effects", &self.held_effects),
            ("owner_effects", &self.owner_effects),
            ("target_effects", &self.target_effects),
        ] {
            for &effect in effects {
                let path = || book.names.path(effect).into();
                let rules =
                    book.effect(effect).ok_or_else(|| (field, Mistake::UnknownEffect(path())))?;
                if rules.needs_a_size {
                    return Err((field, Mistake::NeedsASize(path())));
                }
            }
        }
        Ok(())
    }
}

/// One cost for each kind. A cost of nothing is left out, so that even a debt can meet it.
fn add_up<N: Copy + Default + PartialEq>(
    field: &'static str,
    costs: &[(String, N)],
    checked_add: impl Fn(N, N) -> Option<N>,
    names: &mut Names,
) -> Result<Box<[(Tag, N)]>, Flaw> {
    let mut sums = BTreeMap::new();
    for (kind, cost) in costs {
        let sum = sums.entry(register(field, kind, names)?).or_default();
        *sum = checked_add(*sum, *cost).ok_or_else(|| (field, Mistake::Cost(kind.clone())))?;
    }
    Ok(sums.into_iter().filter(|&(_, sum)| sum != N::default()).collect())
}

fn cooldown_of(definition: &Definition, names: &mut Names) -> Result<Option<(Tag, f32)>, Flaw> {
    let (tag, seconds) = match (definition.cooldown, &definition.cooldown_tag) {
        (None, None) => return Ok(None),
        (None, Some(_)) => return Err(("cooldown_tag", Mistake::NoCooldown)),
        (Some(seconds), _) if !seconds.is_step() => {
            return Err(("cooldown", Mistake::Cooldown(seconds)));
        }
        (Some(seconds), Some(path)) => (register("cooldown_tag", path, names)?, seconds),
        // Without the last segment, the cooldown of `Attack.Heavy` would answer for that of `Attack`.
        (Some(seconds), None) => {
            (register("cooldown", &format!("Cooldown.{}.Own", definition.tag), names)?, seconds)
        }
    };
    Ok(Some((tag, seconds)))
}

fn charges_of(definition: &Definition) -> Result<u32, Flaw> {
    match definition.charges {
        charges if !(1..=MOST_CHARGES).contains(&charges) => {
            Err(("charges", Mistake::Count { most: MOST_CHARGES }))
        }
        2.. if definition.cooldown.is_none() => Err(("charges", Mistake::NoCooldown)),
        charges => Ok(charges),
    }
}
