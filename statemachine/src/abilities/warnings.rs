//! Definitions that are accepted, and can never do what they are for.

use alloc::vec::Vec;

use super::conditions::rounding_in;
use super::lookup::Flaw;
use super::rulebook::Rulebook;
use super::rules::Rules;
use super::stats::Limit;
use super::{DefinitionError, DefinitionKind, Mistake, Names, Registry, Tag};

impl<B: ?Sized> Registry<B> {
    /// The abilities that can never start or never commit, and the effects that can never be applied.
    /// Print them after loading, or assert in a test that there are none.
    #[must_use]
    pub fn warnings(&self) -> Vec<DefinitionError> {
        let abilities = self.book.abilities.iter().filter_map(|entry| {
            let flaw = flaw_of(&entry.rules, &self.book)?;
            Some(DefinitionKind::Ability.blame(&entry.definition.tag)(flaw))
        });
        let effects = self.book.effects.values().filter_map(|(effect, rules)| {
            let tag = first_within(&rules.required, &rules.blocked_by, self.names())?;
            let flaw = ("blocked_by", Mistake::BlocksRequired(self.names().path(tag).into()));
            Some(DefinitionKind::Effect.blame(&effect.tag)(flaw))
        });
        abilities.chain(effects).collect()
    }
}

fn flaw_of(rules: &Rules, book: &Rulebook) -> Option<Flaw> {
    let names = &book.names;
    let cooldown = rules.cooldown.map(|(tag, _)| tag);
    // With several charges, the timer of a spent one leaves the ability ready.
    let sole_cooldown = cooldown.filter(|_| rules.charges == 1);
    let blockers = [
        ("blocked_by", &*rules.blocked_by),
        ("canceled_by", &rules.canceled_by),
        ("cooldown_tag", sole_cooldown.as_slice()),
    ];
    for (field, blockers) in blockers {
        if let Some(tag) = first_within(&rules.required, blockers, names) {
            return Some((field, Mistake::BlocksRequired(names.path(tag).into())));
        }
    }
    for &(stat, cost) in &rules.stat_costs {
        if matches!(book.limits_of(stat).max, Some(Limit::Number(max)) if cost - max > rounding_in(cost))
        {
            return Some(("stat_costs", Mistake::CostAboveMax(names.path(stat).into())));
        }
    }
    let held_by_effects =
        rules.held_effects.iter().map(|&effect| ("held_effects", &book.rules_of(effect).holds));
    [("add", &rules.add)].into_iter().chain(held_by_effects).find_map(|(field, held)| {
        if let Some(tag) = first_within(held, &rules.canceled_by, names) {
            return Some(("canceled_by", Mistake::CancelsItself(names.path(tag).into())));
        }
        let tag = first_within(held, cooldown.as_slice(), names)?;
        Some((field, Mistake::HoldsItsCooldown(names.path(tag).into())))
    })
}

fn first_within(tags: &[Tag], ancestors: &[Tag], names: &Names) -> Option<Tag> {
    tags.iter().copied().find(|&tag| names.lineage(tag).any(|tag| ancestors.contains(&tag)))
}
