//! Keeps the current values of an `Amounts<f32>` in step with its bases, modifiers and bounds.

use core::mem;

use super::{Limit, Limits, Modifier, Operation};
use crate::abilities::room::{Roomy, clone_by_field};
use crate::abilities::rulebook::Rulebook;
use crate::abilities::{Amounts, Tag};

#[derive(Debug, Default)]
pub struct Shaping<N> {
    /// Each stat comes after those that bound it.
    shapes: Roomy<Shape>,
    /// `Amounts::set` is for any `N`, and reaches the code for `f32` through this.
    pub follow_write: Option<fn(&mut Amounts<N>, Tag, bool)>,
    /// That of the rulebook which the shapes are from.
    pub revision: u32,
    /// That of the stacks which the modifiers are from.
    pub stamp: u32,
    pub has_unheard: bool,
}

#[derive(Clone, Copy, Debug)]
struct Shape {
    stat: Tag,
    modifier: Modifier,
    limits: Limits,
    is_stale: bool,
    /// By [`Side`].
    is_at: [bool; 2],
    /// It has reached that side, and no observer has been told.
    is_unheard: [bool; 2],
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Side {
    Min,
    Max,
}

impl<N> Shaping<N> {
    pub const fn new() -> Self {
        Self { shapes: Roomy::new(), follow_write: None, revision: 0, stamp: 0, has_unheard: false }
    }

    pub fn unheard(&self) -> impl Iterator<Item = (Tag, Side)> {
        self.shapes.iter().flat_map(|shape| {
            let sides = [Side::Min, Side::Max].into_iter().zip(shape.is_unheard);
            sides.filter_map(|(side, is_unheard)| is_unheard.then_some((shape.stat, side)))
        })
    }

    pub fn mark_unheard(&mut self, stat: Tag, side: Side) {
        if let Some(shape) = self.shape(stat) {
            shape.is_unheard[side as usize] = true;
            self.has_unheard = true;
        }
    }

    pub fn mark_all_heard(&mut self) {
        self.shapes.iter_mut().for_each(|shape| shape.is_unheard = [false; 2]);
        self.has_unheard = false;
    }

    pub fn clear_modifiers(&mut self) {
        for shape in self.shapes.iter_mut() {
            shape.is_stale |= mem::replace(&mut shape.modifier, Modifier::NONE) != Modifier::NONE;
        }
    }

    pub fn modify(&mut self, stat: Tag, operation: Operation, size: f32) {
        if let Some(shape) = self.shape(stat) {
            shape.modifier.include(operation, size);
            shape.is_stale = true;
        }
    }

    /// Notes that `stat` has changed, for itself and for those that it bounds.
    pub fn touch(&mut self, stat: Tag) {
        for shape in self.shapes.iter_mut() {
            shape.is_stale |= shape.stat == stat || shape.limits.has(stat);
        }
    }

    fn shape(&mut self, stat: Tag) -> Option<&mut Shape> {
        self.shapes.iter_mut().find(|shape| shape.stat == stat)
    }
}

impl<N> Clone for Shaping<N> {
    clone_by_field!(shapes, follow_write, revision, stamp, has_unheard);
}

impl Amounts<f32> {
    /// Takes on the bounds of `book` and drops the modifiers. The caller adds those, and settles.
    pub(in crate::abilities) fn learn(&mut self, book: &Rulebook) {
        let earlier = mem::take(&mut self.shaping);
        for amount in self.sorted.iter_mut() {
            amount.current = amount.base.unwrap_or_default();
        }
        for stat in book.changed_stats() {
            self.entry(stat);
        }
        for (stat, limits) in book.shaped_stats() {
            self.entry(stat);
            let (modifier, is_at, is_unheard) = (Modifier::NONE, [false; 2], [false; 2]);
            let shape = Shape { stat, modifier, limits, is_stale: true, is_at, is_unheard };
            self.shaping.shapes.push(shape);
        }
        earlier.unheard().for_each(|(stat, side)| self.shaping.mark_unheard(stat, side));
        self.shaping.revision = book.revision;
        self.shaping.follow_write = Some(|amounts, stat, is_first| {
            amounts.shaping.touch(stat);
            // A character that starts with full health has not reached it.
            amounts.settle(!is_first);
        });
    }

    /// Works out the stale values. `is_news` tells whether reaching a bound is worth a notice.
    pub(in crate::abilities) fn settle(&mut self, is_news: bool) {
        for place in 0..self.shaping.shapes.len() {
            if self.shaping.shapes[place].is_stale {
                self.settle_one(place, is_news);
            }
        }
    }

    #[expect(clippy::float_cmp)]
    fn settle_one(&mut self, place: usize, is_news: bool) {
        let Shape { stat, modifier, limits, .. } = self.shaping.shapes[place];
        let (min, max) = (self.value_of(limits.min), self.value_of(limits.max));
        let bounded = |value: f32| {
            let value = min.map_or(value, |min| value.max(min));
            max.map_or(value, |max| value.min(max))
        };
        let amount = self.entry(stat);
        amount.base = amount.base.map(bounded);
        let current = bounded(modifier.apply(amount.base.unwrap_or_default()));
        let is_news = is_news && amount.base.is_some();
        if mem::replace(&mut amount.current, current) != current {
            self.shaping.touch(stat);
        }

        let shape = &mut self.shaping.shapes[place];
        let is_at = [min.is_some_and(|min| current <= min), max.is_some_and(|max| current >= max)];
        for (side, was_at) in mem::replace(&mut shape.is_at, is_at).into_iter().enumerate() {
            if is_news && is_at[side] && !was_at {
                (shape.is_unheard[side], self.shaping.has_unheard) = (true, true);
            }
        }
        shape.is_stale = false;
    }

    fn value_of(&self, limit: Option<Limit>) -> Option<f32> {
        match limit? {
            Limit::Number(number) => Some(number),
            Limit::Stat(stat) => self.find(stat).and_then(|it| it.base.and(Some(it.current))),
        }
    }
}
