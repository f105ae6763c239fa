//! What a start and a commit check.
//! Each list is in the order of `Refusal`, and an ability pays only for the rules that it has.

use alloc::boxed::Box;

use super::amounts::spendable;
use super::charges::check_cooldown;
use super::rules::Rules;
use super::tallies::filter_of;
use super::{Inventory, Names, Refusal, Stats, Tag, Tags};

#[derive(Debug, Default)]
pub(super) struct Conditions {
    required: Box<[Tag]>,
    blockers: Box<[Tag]>,
    filter_of_blockers: u64,
    /// The cooldown and the costs, which a commit checks again.
    price: Box<[Price]>,
}

#[derive(Clone, Copy, Debug)]
enum Price {
    Charge { cooldown: Tag, of: u32 },
    Stat { stat: Tag, cost: f32, rounding: f32 },
    Item { item: Tag, cost: u32 },
}

impl Conditions {
    pub fn of(rules: &Rules) -> Self {
        let blockers: Box<[Tag]> = [&*rules.blocked_by, &rules.canceled_by].concat().into();
        let charge =
            rules.cooldown.map(|(cooldown, _)| Price::Charge { cooldown, of: rules.charges });
        let stats = rules.stat_costs.iter().map(|&(stat, cost)| Price::Stat {
            stat,
            cost,
            rounding: rounding_in(cost),
        });
        let items = rules.item_costs.iter().map(|&(item, cost)| Price::Item { item, cost });
        Self {
            required: rules.required.clone(),
            filter_of_blockers: filter_of(blockers.iter().copied()),
            blockers,
            price: charge.into_iter().chain(stats).chain(items).collect(),
        }
    }

    #[inline]
    pub fn check_tags(&self, tags: &Tags) -> Result<(), Refusal> {
        require(tags, &self.required)?;
        if tags.may_have_any(self.filter_of_blockers) {
            forbid(tags, &self.blockers)
        } else {
            Ok(())
        }
    }

    #[inline]
    pub fn check_price(
        &self,
        names: &Names,
        tags: &Tags,
        stats: &(impl Stats + ?Sized),
        inventory: &(impl Inventory + ?Sized),
    ) -> Result<(), Refusal> {
        for price in &self.price {
            match *price {
                Price::Charge { cooldown, of } if tags.has(cooldown) => {
                    check_cooldown(cooldown, of, tags)?;
                }
                Price::Stat { stat, cost, rounding } => {
                    let amount = spendable(stats, stat, names);
                    let by = if amount.is_nan() { cost } else { cost - amount };
                    if by > rounding {
                        return Err(Refusal::StatShort { stat, by });
                    }
                }
                Price::Item { item, cost } => {
                    if let by @ 1.. = cost.saturating_sub(inventory.count(item, names)) {
                        return Err(Refusal::ItemShort { item, by });
                    }
                }
                Price::Charge { .. } => {}
            }
        }
        Ok(())
    }
}

#[inline]
pub(super) fn require(tags: &Tags, required: &[Tag]) -> Result<(), Refusal> {
    required.iter().find(|&&tag| !tags.has(tag)).map_or(Ok(()), |&tag| Err(Refusal::Missing(tag)))
}

#[inline]
pub(super) fn forbid(tags: &Tags, blockers: &[Tag]) -> Result<(), Refusal> {
    tags.answer_to(blockers).map_or(Ok(()), |held| Err(Refusal::Blocked(held)))
}

/// By how much a stat may be short, since `0.1 + 0.6` is more than `0.7` in `f32`.
pub(super) fn rounding_in(cost: f32) -> f32 {
    (cost * 1e-5).min(1e-3)
}
