use core::{fmt, mem};

/// The children that a state has set aside with `push`, oldest first.
///
/// Its methods visit every place instead of indexing by the depth, which lets the optimiser keep a
/// small stack in registers.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Stack<T, const N: usize> {
    frames: [Option<T>; N],
}

impl<T, const N: usize> Stack<T, N> {
    #[inline]
    pub const fn new() -> Self {
        Self { frames: [const { None }; N] }
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.frames().count()
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        !self.is_deeper_than(0)
    }

    #[inline]
    pub fn is_full(&self) -> bool {
        self.is_deeper_than(N - 1)
    }

    #[inline]
    pub fn is_deeper_than(&self, depth: usize) -> bool {
        matches!(self.frames.get(depth), Some(Some(_)))
    }

    /// Sets `active` aside and puts `next` in its place. The step has checked for room.
    #[inline]
    pub fn push(&mut self, active: &mut T, next: T) {
        self.add(mem::replace(active, next));
    }

    #[inline]
    pub(super) fn add(&mut self, frame: T) {
        let mut homeless = Some(frame);
        for place in &mut self.frames {
            if place.is_none() {
                *place = homeless.take();
            }
        }
    }

    pub fn frames(&self) -> impl Iterator<Item = &T> {
        self.frames.iter().flatten()
    }

    pub(super) fn frames_mut(&mut self) -> impl Iterator<Item = &mut T> {
        self.frames.iter_mut().flatten()
    }

    /// Brings the newest frame back in place of `active`. The step has checked that there is one.
    #[inline]
    pub fn pop(&mut self, active: &mut T) {
        let mut newest = None;
        for place in self.frames.iter_mut().rev() {
            if newest.is_none() {
                newest = place.take();
            }
        }
        *active = super::given(newest);
    }

    /// Trades `active` for a frame, so that the frame can exit the ordinary way.
    #[inline]
    pub fn swap(&mut self, index: usize, active: &mut T) {
        mem::swap(super::given(self.frames[index].as_mut()), active);
    }

    /// What history records: the oldest frame, or `active` if nothing is set aside.
    #[inline]
    pub fn oldest<'a>(&'a self, active: &'a T) -> &'a T {
        self.frames.first().and_then(Option::as_ref).unwrap_or(active)
    }
}

impl<T: fmt::Debug, const N: usize> fmt::Debug for Stack<T, N> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.frames()).finish()
    }
}
