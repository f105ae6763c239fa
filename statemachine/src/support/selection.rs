//! The bookkeeping of choosing rules.

use crate::Outcome;

/// A state's answer to an event.
pub enum Offer<Event> {
    /// A rule that acts alone has run, and used the event up.
    Taken(Outcome),
    /// Nothing has run yet, and the event goes on to the next region.
    Passed(Event, Claim),
}

/// The interest that states have shown in an event that is still being passed around.
#[derive(Clone, Copy)]
pub enum Claim {
    None,
    Deferred,
    /// A rule is noted for a step that several regions may share.
    Chosen,
}

impl Claim {
    #[inline]
    pub fn is_some(self) -> bool {
        !matches!(self, Self::None)
    }

    /// The stronger claim.
    #[inline]
    #[must_use]
    pub fn or(self, other: Self) -> Self {
        match (self, other) {
            (Self::Chosen, _) | (_, Self::None) => self,
            _ => other,
        }
    }
}

/// An event that rules in several regions can each have.
#[diagnostic::on_unimplemented(
    message = "rules in two regions use the payload of one event, so `{Self}` must be `Clone`",
    label = "a rule in a later region needs the event too",
    note = "add `#[derive(Clone)]` to the events, or use the payload in one region only"
)]
pub trait SharedEvent: Sized {
    #[must_use]
    fn share(&self) -> Self;
}

#[diagnostic::do_not_recommend]
impl<Event: Clone> SharedEvent for Event {
    #[inline]
    fn share(&self) -> Self {
        self.clone()
    }
}

/// A method rather than a function, since rustc points an unmet bound at a method's name.
pub struct Sharer<'a, Event>(pub &'a Option<Event>);

impl<Event> Sharer<'_, Event> {
    #[inline]
    pub fn share(self) -> Event
    where
        Event: SharedEvent,
    {
        super::given(self.0.as_ref()).share()
    }
}

/// The weightier outcome.
#[inline]
pub fn merge(first: Outcome, second: Outcome) -> Outcome {
    let weight = |outcome| -> u8 {
        match outcome {
            Outcome::Ignored => 0,
            Outcome::Deferred => 1,
            Outcome::Handled => 2,
            Outcome::Transitioned => 3,
            Outcome::Faulted => 4,
        }
    };
    if weight(first) >= weight(second) { first } else { second }
}

/// The domains of the transitions that one step has kept so far.
///
/// States are numbered in written order, so a domain is a range. Rules are chosen in that order
/// too, which leaves only the end of the latest range to compare with.
pub struct Domains {
    end: u16,
}

impl Domains {
    #[inline]
    pub const fn new() -> Self {
        Self { end: 0 }
    }

    /// Reserves the states `start..end`, unless an earlier transition has any of them.
    #[inline]
    pub fn reserve(&mut self, start: u16, end: u16) -> bool {
        let is_free = start >= self.end;
        if is_free {
            self.end = end;
        }
        is_free
    }
}

/// What one selection has found out about a conduit, so that its guards run once.
#[derive(Clone, Copy)]
pub enum Route<End> {
    Untried,
    Closed,
    /// The branch that it takes, and where that leads in the end.
    Open(usize, End),
}

impl<End: Copy> Route<End> {
    #[inline]
    pub fn end(self) -> Option<End> {
        if let Self::Open(_, end) = self { Some(end) } else { None }
    }
}
