//! A definition with its names looked up, and the checks that it makes.

use alloc::boxed::Box;
use alloc::collections::{BTreeMap, BTreeSet};
use alloc::format;
use alloc::string::String;

use super::{Definition, Inventory, Mistake, Names, Refusal, Stats, Tag, Tags};
use crate::time::Counting;

#[derive(Debug)]
pub(super) struct Rules {
    pub tag: Tag,
    required: Box<[Tag]>,
    blocked_by: Box<[Tag]>,
    pub canceled_by: Box<[Tag]>,
    pub add: Box<[Tag]>,
    pub stat_costs: Box<[(Tag, f32)]>,
    pub item_costs: Box<[(Tag, u32)]>,
    pub cooldown: Option<(Tag, f32)>,
}

/// A field, and what is wrong with it.
pub(super) type Flaw = (&'static str, Mistake);

impl Rules {
    pub fn new(definition: &Definition, names: &mut Names) -> Result<Self, Flaw> {
        let add_stat =
            |sum: f32, cost: f32| Some(sum + cost).filter(|sum| cost >= 0.0 && sum.is_finite());
        let rules = Self {
            tag: register("tag", &definition.tag, names)?,
            required: register_all("required", &definition.required, names)?,
            blocked_by: register_all("blocked_by", &definition.blocked_by, names)?,
            canceled_by: register_all("canceled_by", &definition.canceled_by, names)?,
            add: register_all("add", &definition.add, names)?,
            stat_costs: add_up("stat_costs", &definition.stat_costs, add_stat, names)?,
            item_costs: add_up("item_costs", &definition.item_costs, u32::checked_add, names)?,
            cooldown: cooldown_of(definition, names)?,
        };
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

    pub fn check_tags(&self, tags: &Tags) -> Result<(), Refusal> {
        if let Some(&missing) = self.required.iter().find(|&&tag| !tags.has(tag)) {
            return Err(Refusal::Missing(missing));
        }
        let mut blockers = self.blocked_by.iter().chain(&self.canceled_by);
        blockers.find_map(|&tag| tags.answer_to(tag)).map(Refusal::Blocked).map_or(Ok(()), Err)
    }

    /// What both a start and a commit check: the cooldown and the costs.
    pub fn check_price(
        &self,
        names: &Names,
        tags: &Tags,
        stats: &dyn Stats,
        inventory: &dyn Inventory,
    ) -> Result<(), Refusal> {
        if let Some((tag, _)) = self.cooldown {
            if let Some(held) = tags.answer_to(tag) {
                let timed = tags.time_left(tag).map(|left| Refusal::Cooldown { left });
                return Err(timed.unwrap_or(Refusal::Blocked(held)));
            }
        }
        for &(stat, cost) in &self.stat_costs {
            let amount = stats.amount(stat, names);
            let amount = if amount.is_nan() { 0.0 } else { amount };
            if cost - amount > rounding_in(cost) {
                return Err(Refusal::StatShort { stat, by: cost - amount });
            }
        }
        for &(item, cost) in &self.item_costs {
            let count = inventory.count(item, names);
            if count < cost {
                return Err(Refusal::ItemShort { item, by: cost - count });
            }
        }
        Ok(())
    }
}

/// By how much a stat may be short, since `0.1 + 0.6` is more than `0.7` in `f32`.
fn rounding_in(cost: f32) -> f32 {
    (cost * 1e-5).min(1e-3)
}

fn register(field: &'static str, path: &str, names: &mut Names) -> Result<Tag, Flaw> {
    names.register(path).map_err(|error| (field, Mistake::Path(error)))
}

fn register_all(
    field: &'static str,
    paths: &[String],
    names: &mut Names,
) -> Result<Box<[Tag]>, Flaw> {
    paths.iter().map(|path| register(field, path, names)).collect()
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
