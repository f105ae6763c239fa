//! Cooldowns and charges. Each spent charge is a timer on the cooldown tag.

use super::rules::Rules;
use super::{Refusal, Tag, Tags};

/// The stored uses of an ability, for a UI. One without `charges` has one. A tag or a cost can still
/// keep it from starting, which [`check`](super::Character::check) tells.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Charges {
    /// How many are ready.
    pub left: u32,
    /// How many it can store.
    pub most: u32,
    /// The seconds until one more is ready, unless all are.
    pub next_in: Option<f32>,
}

impl Charges {
    pub(super) fn of(rules: &Rules, tags: &Tags) -> Self {
        let most = rules.charges;
        let Some((cooldown, _)) = rules.cooldown else {
            return Self { left: most, most, next_in: None };
        };
        let spent = spent(cooldown, tags).0.min(most);
        Self {
            left: most - spent,
            most,
            next_in: (spent > 0).then(|| until_fewer_than(spent, cooldown, tags)),
        }
    }
}

/// For an ability with this many `charges`, whose cooldown tag is held.
pub(super) fn check_cooldown(cooldown: Tag, charges: u32, tags: &Tags) -> Result<(), Refusal> {
    let (spent, longest) = spent(cooldown, tags);
    if spent >= charges {
        let left = if charges == 1 { longest } else { until_fewer_than(charges, cooldown, tags) };
        Err(Refusal::Cooldown { left })
    } else if tags.count(cooldown) > spent.into() {
        Err(Refusal::Blocked(tags.answer_to(&[cooldown]).unwrap_or(cooldown)))
    } else {
        Ok(())
    }
}

/// With the seconds until all are back.
#[inline]
fn spent(cooldown: Tag, tags: &Tags) -> (u32, f32) {
    tags.times_left(cooldown)
        .fold((0, 0.0), |(count, longest), left| (count + 1, left.max(longest)))
}

/// The seconds until fewer than `count` timers are on `cooldown`.
fn until_fewer_than(count: u32, cooldown: Tag, tags: &Tags) -> f32 {
    let times = tags.times_left(cooldown);
    let is_outlasted =
        |time: &f32| times.clone().filter(|other| other >= time).count() >= count as usize;
    times.clone().filter(is_outlasted).fold(0.0, f32::max)
}
