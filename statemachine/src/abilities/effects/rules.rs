//! An effect with its names looked up.

use alloc::boxed::Box;
use alloc::collections::BTreeSet;
use alloc::string::String;
use alloc::vec::Vec;

use super::{Application, Effect, MOST_SOURCE_STATS, Refresh, Size, StackBy};
use crate::abilities::lookup::{Flaw, register, register_all};
use crate::abilities::stats::Operation;
use crate::abilities::{Mistake, Names, Tag};

/// In seconds.
pub const SHORTEST_PERIOD: f32 = 0.001;

#[derive(Clone, Debug)]
pub struct EffectRules {
    pub tag: Tag,
    pub duration: Option<f32>,
    pub period: Option<f32>,
    /// Sorted by stat.
    pub changes: Box<[Change]>,
    pub source_stats: Box<[Tag]>,
    pub needs_a_size: bool,
    pub holds: Box<[Tag]>,
    pub required: Box<[Tag]>,
    pub blocked_by: Box<[Tag]>,
    pub paused_by: Box<[Tag]>,
    pub removes: Box<[Tag]>,
    pub stack_limit: usize,
    pub stack_by: StackBy,
    pub refresh: Refresh,
}

#[derive(Clone, Copy, Debug)]
pub struct Change {
    pub stat: Tag,
    pub operation: Operation,
    factor: f32,
    times: Term,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Term {
    One,
    Given,
    Source(Tag),
}

impl EffectRules {
    pub(in crate::abilities) fn new(effect: &Effect, names: &mut Names) -> Result<Self, Flaw> {
        let tag = register("tag", &effect.tag, names)?;
        check_times(effect)?;
        if effect.stack_limit == Some(0) {
            return Err(("stack_limit", Mistake::Count { most: u32::MAX }));
        }
        let (mut changes, mut source_stats) = (Vec::new(), BTreeSet::new());
        for (field, operation, sizes) in [
            ("add", Operation::Add, &effect.add),
            ("percent", Operation::Percent, &effect.percent),
            ("multiply", Operation::Multiply, &effect.multiply),
            ("set", Operation::Set, &effect.set),
        ] {
            for entry in sizes {
                let change = Change::new(field, operation, entry, names)?;
                if let Term::Source(stat) = change.times {
                    source_stats.insert(stat);
                }
                changes.push(change);
            }
            if source_stats.len() > MOST_SOURCE_STATS {
                return Err((field, Mistake::TooManySourceStats));
            }
        }
        changes.sort_by_key(|change| change.stat);
        Ok(Self {
            tag,
            duration: effect.duration,
            period: effect.period,
            needs_a_size: changes.iter().any(|change| change.times == Term::Given),
            changes: changes.into(),
            source_stats: source_stats.into_iter().collect(),
            holds: register_all("holds", &effect.holds, names)?,
            required: register_all("required", &effect.required, names)?,
            blocked_by: register_all("blocked_by", &effect.blocked_by, names)?,
            paused_by: register_all("paused_by", &effect.paused_by, names)?,
            removes: register_all("removes", &effect.removes, names)?,
            stack_limit: effect.stack_limit.map_or(usize::MAX, |limit| limit as usize),
            stack_by: effect.stack_by,
            refresh: effect.refresh,
        })
    }

    /// What it does to current values while it lasts.
    pub fn modifiers(&self) -> &[Change] {
        if self.duration.is_some() && self.period.is_none() { &self.changes } else { &[] }
    }

    /// Whether a `removes` that has `tag` ends it.
    pub fn answers_to(&self, tag: Tag, names: &Names) -> bool {
        self.holds.iter().chain([&self.tag]).any(|&own| names.is_within(own, tag))
    }

    pub fn pauses(&self, other: &Self, names: &Names) -> bool {
        let is_pauser = |tag| other.paused_by.contains(&tag);
        self.holds.iter().any(|&held| names.lineage(held).any(is_pauser))
    }
}

impl Change {
    fn new(
        field: &'static str,
        operation: Operation,
        (stat, size): &(String, Size),
        names: &mut Names,
    ) -> Result<Self, Flaw> {
        let (factor, times) = match size {
            Size::Number(number) => (*number, Term::One),
            Size::Given(factor) => (*factor, Term::Given),
            Size::OfSource(factor, stat) => (*factor, Term::Source(register(field, stat, names)?)),
        };
        if !factor.is_finite() {
            return Err((field, Mistake::NotFinite(stat.clone())));
        }
        Ok(Self { stat: register(field, stat, names)?, operation, factor, times })
    }

    /// `None` if a reload has brought in a term that `application` was made without.
    pub fn size_in(self, application: &Application) -> Option<f32> {
        let term = match self.times {
            Term::One => 1.0,
            Term::Given => application.size?,
            Term::Source(stat) => application.source_stat(stat)?,
        };
        Some((self.factor * term).clamp(f32::MIN, f32::MAX))
    }
}

fn check_times(effect: &Effect) -> Result<(), Flaw> {
    let Some(duration) = effect.duration else {
        let of_lasting_effects = [
            ("period", effect.period.is_some()),
            ("holds", !effect.holds.is_empty()),
            ("paused_by", !effect.paused_by.is_empty()),
            ("stack_limit", effect.stack_limit.is_some()),
            ("stack_by", effect.stack_by != StackBy::default()),
            ("refresh", effect.refresh != Refresh::default()),
        ];
        let given = of_lasting_effects.into_iter().find(|&(_, is_given)| is_given);
        return given.map_or(Ok(()), |(field, _)| Err((field, Mistake::NoDuration)));
    };
    if duration.is_nan() || duration <= 0.0 {
        return Err(("duration", Mistake::Duration(duration)));
    }
    match effect.period {
        Some(period) if !(SHORTEST_PERIOD..=duration.min(f32::MAX)).contains(&period) => {
            Err(("period", Mistake::Period(period)))
        }
        _ => Ok(()),
    }
}
