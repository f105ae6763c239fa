//! The calls to a mounted machine, whose kind only rustc knows.
//!
//! Generated code takes a [`Pairing`](super::mount::Pairing) through `waiting`, `trying` and `link`. The
//! first of those whose inherent method applies makes a [`Link`], and [`Misfit`] lets the others pass.

mod misfit;
mod plain;
mod trying;
mod waiting;

pub use misfit::Misfit;

/// One call to a mounted machine.
pub struct Link<'a, Cx: ?Sized, Cargo, Manner> {
    cx: &'a mut Cx,
    /// The arguments or the event. Its type is settled first, so that a wrong one is reported by
    /// the message of the trait rather than as a bare mismatch.
    cargo: Cargo,
    manner: Manner,
}

impl<'a, Cx: ?Sized, Cargo, Manner> Link<'a, Cx, Cargo, Manner> {
    #[inline]
    pub fn carry<Other>(self, cargo: Other) -> Link<'a, Cx, Other, Manner> {
        Link { cx: self.cx, cargo, manner: self.manner }
    }
}

/// What becomes of a mounted machine's error.
#[derive(Clone, Copy, PartialEq)]
pub enum OnError {
    PassOn,
    /// The machine around it has no `error`.
    Fault,
}
