//! Which of a state's timers gets what was saved for one of an earlier definition.
//!
//! A key such as `after 2 3f800000.1c9d44.77b0e1 reward` has the timer's place among its kind, a hash each of its
//! time, its guard and what it does, and perhaps its name. For a time that is a literal, the bits of its `f32` stand
//! in place of the hash. Version 1 has only the place.

use core::cmp::Reverse;

use crate::__private::{Clock, Timer};
use crate::Time;

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    After,
    Every,
    /// The length that an `after` had at the last tick.
    Delay,
    /// The same for an `every`.
    Period,
}

#[derive(Clone, Copy)]
pub struct Key {
    pub kind: Kind,
    place: u32,
    hashes: Option<Hashes>,
    name: Option<u64>,
}

#[derive(Clone, Copy)]
struct Hashes {
    time: u32,
    guard: u32,
    effect: u32,
}

impl Key {
    pub fn parse(text: &str) -> Option<Self> {
        let mut words = text.splitn(4, ' ');
        let kind = match words.next()? {
            "after" => Kind::After,
            "every" => Kind::Every,
            "delay" => Kind::Delay,
            "period" => Kind::Period,
            _ => return None,
        };
        let place = words.next()?.parse().ok()?;
        let hashes = match words.next() {
            Some(hashes) => {
                let mut hashes =
                    hashes.splitn(3, '.').map(|hash| u32::from_str_radix(hash, 16).ok());
                Some(Hashes {
                    time: hashes.next()??,
                    guard: hashes.next()??,
                    effect: hashes.next()??,
                })
            }
            None => None,
        };
        let hash = |name: &str| {
            name.bytes().fold(0_u64, |hash, byte| hash.wrapping_mul(257).wrapping_add(byte.into()))
        };
        Some(Self { kind, place, hashes, name: words.next().map(hash) })
    }

    /// How alike this saved timer and the present one, `own`, are. With `None` they are two timers.
    fn likeness(self, own: Self) -> Option<(u8, Reverse<[u32; 2]>)> {
        let (Some(saved), Some(present)) = (self.hashes, own.hashes) else {
            return (self.kind == own.kind && self.place == own.place)
                .then_some((0, Reverse([0; 2])));
        };
        let [effect, guard, time] = [
            saved.effect == present.effect,
            saved.guard == present.guard,
            saved.time == present.time,
        ];
        let is_same = match (self.name, own.name) {
            (None, None) => effect || time,
            (Some(saved), Some(present)) => saved == present,
            _ => effect,
        };
        let is_named = self.name.is_some() && own.name.is_some();
        let rank = [is_named, effect, time, guard]
            .into_iter()
            .fold(0, |rank, is_equal| rank * 2 + u8::from(is_equal));
        // The bits of floats are as far apart as their logarithms, and a hash has only 24.
        let are_literals = saved.time.min(present.time) >= 1 << 24;
        let retuning = if are_literals { saved.time.abs_diff(present.time) } else { u32::MAX };
        (self.kind == own.kind && is_same)
            .then_some((rank, Reverse([retuning, self.place.abs_diff(own.place)])))
    }
}

/// What a save has for one timer. Its kind says which of the two counts.
#[derive(Clone, Copy)]
pub struct Saved<T: Time> {
    pub key: Key,
    pub progress: Timer,
    pub time: Clock<T>,
}

/// Gives `saved` to the timer among `keys` that it is most like, unless that has a better claim. One that is
/// displaced tries again, so the order in the save does not matter.
pub fn assign<T: Time>(keys: &[&str], places: &mut [Option<Saved<T>>], saved: Saved<T>) {
    let mut homeless = Some(saved);
    while let Some(saved) = homeless {
        let offers = keys.iter().zip(places.iter_mut()).filter_map(|(key, place)| {
            let own = Key::parse(key)?;
            let likeness = saved.key.likeness(own);
            (likeness > place.and_then(|holder| holder.key.likeness(own)))
                .then_some((likeness, place))
        });
        homeless = offers
            .max_by_key(|(likeness, _)| *likeness)
            .and_then(|(_, place)| place.replace(saved));
    }
}
