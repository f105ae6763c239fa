//! The locals of generated code that one function binds and another uses.

use proc_macro2::{Ident, Span, TokenStream};
use quote::ToTokens;

use super::names::{at, ident};

pub struct Local(&'static str);

/// The context, by `&mut`.
pub const CX: Local = Local("cx");

/// What lasts for one call from outside: see `engine::call`.
pub const CALL: Local = Local("call");
pub const OBSERVER: Local = Local("observer");

/// By which a call has `run` drop a future.
pub const CANCELLER: Local = Local("canceller");

/// The event that is on offer, or the error.
pub const EVENT: Local = Local("event");

/// The state whose `done` is on offer.
pub const DONE: Local = Local("done");

/// The name of the event or the delegate, for signals.
pub const CAUSE: Local = Local("cause");
pub const DT: Local = Local("dt");

/// The choices that a selection has noted for a shared step.
pub const STEP: Local = Local("step");

/// What a selection has found out about the conduits.
pub const ROUTES: Local = Local("routes");

/// The choice of a rule that acts alone and is decided late.
pub const CHOSEN: Local = Local("chosen");

/// In the choice of a `revert`: the tip that it goes back to.
pub const TIP: Local = Local("tip");

/// In the choice of a bundle: where the conduit has led.
pub const END: Local = Local("end");

/// What the rules of a shared step have come to so far.
pub const OUTCOME: Local = Local("outcome");

/// What the mounted machine made of a forwarded event.
pub const FORWARDED: Local = Local("forwarded");

/// What the clocks of new states start at.
pub const HEAD_START: Local = Local("head_start");

/// The records of history.
pub const RECORDS: Local = Local("records");

/// The children of a state. This and the rest are fields too, which a pattern binds by their own names.
pub const ACTIVE: Local = Local("active");
pub const CLOCK: Local = Local("clock");
pub const RING: Local = Local("ring");
pub const STACK: Local = Local("stack");
pub const STARTED: Local = Local("started");
pub const MOUNTED: Local = Local("mounted");

impl Local {
    pub const fn new(name: &'static str) -> Self {
        Self(name)
    }

    pub fn ident(&self) -> Ident {
        ident(self.0)
    }

    /// The same, where rustc's errors about it should point to the user's token.
    pub fn at(&self, user: Span) -> Ident {
        Ident::new(self.0, at(user))
    }
}

impl ToTokens for Local {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        self.ident().to_tokens(tokens);
    }
}
