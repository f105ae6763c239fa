use core::fmt;

/// The children that a state has set aside with `push`, oldest first.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Stack<T, const N: usize> {
    frames: [Option<T>; N],
    len: u8,
}

impl<T, const N: usize> Stack<T, N> {
    #[inline]
    pub const fn new() -> Self {
        Self { frames: [const { None }; N], len: 0 }
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.len.into()
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    #[inline]
    pub fn is_full(&self) -> bool {
        self.len() >= N
    }

    /// Sets `active` aside and puts `next` in its place. The step has checked for room.
    #[inline]
    pub fn push(&mut self, active: &mut T, next: T) {
        self.add(core::mem::replace(active, next));
    }

    #[inline]
    pub(super) fn add(&mut self, frame: T) {
        self.frames[self.len()] = Some(frame);
        self.len += 1;
    }

    pub(super) fn frames(&self) -> impl Iterator<Item = &T> {
        self.frames.iter().flatten()
    }

    /// Brings the newest frame back in place of `active`. The step has checked that there is one.
    #[inline]
    pub fn pop(&mut self, active: &mut T) {
        self.len -= 1;
        *active = super::given(self.frames[self.len()].take());
    }

    /// Trades `active` for a frame, so that the frame can exit the ordinary way.
    #[inline]
    pub fn swap(&mut self, index: usize, active: &mut T) {
        core::mem::swap(super::given(self.frames[index].as_mut()), active);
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
