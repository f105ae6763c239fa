//! A machine's graph as data, and as Mermaid and Graphviz diagrams. None of it needs a heap.
//!
//! ```
//! use statemachine::{Describe, state_machine};
//!
//! state_machine! {
//!     machine Lamp {
//!         events { Switch }
//!         initial Off;
//!         state Off { on Switch => On; }
//!         state On { after 60s => Off; }
//!     }
//! }
//!
//! println!("{}", Lamp::DESCRIPTION.mermaid());
//! println!("{}", Lamp::DESCRIPTION.dot().with_active(&Lamp::start()));
//!
//! let rule = Lamp::DESCRIPTION.node(LampState::On).rules().next().unwrap();
//! assert_eq!((rule.trigger(), rule.target()), ("after 60s", Some("Off")));
//! ```

mod arrow;
pub(crate) mod description;
mod dot;
mod drawing;
mod format;
mod mermaid;
mod rule;

use core::fmt::{self, Display, Formatter};

pub use description::{AnyState, Description, Node, NodeKind};
pub use rule::{Effect, Goal, GoalKind, Rule, RuleId};

use crate::{Inspect, State};

/// A machine whose graph is known at compile time, as is that of every `state_machine!`.
pub trait Describe: Inspect<State: State> {
    /// The states and rules. A binary holds them only if it uses this constant.
    const DESCRIPTION: Description<Self::State>;
}

/// The source text of a diagram, which [`Display`] writes.
///
/// What it draws is stable, but the exact text may change between releases.
#[derive(Clone, Copy, Debug)]
#[must_use = "a diagram does nothing until it is displayed"]
pub struct Diagram<S> {
    description: Description<S>,
    language: Language,
}

#[derive(Clone, Copy, Debug)]
enum Language {
    Mermaid,
    Dot,
}

impl<S: State> Description<S> {
    /// The graph as a Mermaid state diagram.
    pub const fn mermaid(self) -> Diagram<S> {
        Diagram { description: self, language: Language::Mermaid }
    }

    /// The graph in DOT, the language of Graphviz.
    pub const fn dot(self) -> Diagram<S> {
        Diagram { description: self, language: Language::Dot }
    }
}

impl<S: State> Diagram<S> {
    /// The same diagram, with the states that `machine` is in marked.
    #[must_use = "a diagram does nothing until it is displayed"]
    pub fn with_active(self, machine: &impl Inspect<State = S>) -> impl Display {
        Written(move |out: &mut Formatter| self.write(out, |state| machine.is_in(state)))
    }

    fn write(self, out: &mut Formatter, is_in: impl Fn(S) -> bool) -> fmt::Result {
        let is_active = |node: Node<S>| node.state().is_some_and(&is_in);
        match self.language {
            Language::Mermaid => mermaid::write(out, self.description, &is_active),
            Language::Dot => dot::write(out, self.description, &is_active),
        }
    }
}

impl<S: State> Display for Diagram<S> {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        self.write(out, |_| false)
    }
}

/// Displays as whatever its closure writes.
struct Written<F>(F);

impl<F: Fn(&mut Formatter) -> fmt::Result> Display for Written<F> {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        self.0(out)
    }
}
