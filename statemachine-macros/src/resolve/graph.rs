//! The output of resolving: a tree of states, with every name replaced by an index.

use std::collections::HashSet;
use std::ops::{Index, IndexMut};

use proc_macro2::{Ident, Span, TokenStream, TokenTree};

use super::code::Code;
use super::devices::{Device, Page};
use super::events::EventType;
use crate::collections::Gather;
use crate::parse::mentions::Mention;
pub use crate::parse::syntax::{
    Alternative, Attempt, Attributes, Delegate, GenericKind, Generics, HookKind, Invariant, Link,
    Lint, Parameter, Rust, Shape, TimeType, Variant,
};

pub struct Graph {
    pub visibility: TokenStream,
    pub is_async: bool,
    /// The type in the `error` setting.
    pub error: Option<Rust>,
    pub generics: Generics,
    pub context: Option<Parameter>,
    pub events: Option<Events>,
    pub delegates: Vec<Delegate>,
    /// The default of each query, by the index of its delegate.
    pub query_defaults: Vec<(usize, Code)>,
    pub time: TimeType,
    pub queue: u32,
    pub settle: u32,
    pub fault: Option<Callback>,
    pub typestate: Option<Span>,
    pub dry_run: Option<Span>,
    pub device: Option<Device>,
    /// In written order. The first is the machine itself, with its name and attributes.
    pub states: Vec<State>,
    pub rules: Vec<Rule>,
    pub conduits: Vec<Conduit>,
    pub doubts: Doubts,
    pub mentions: Vec<Mention>,
}

/// What a mistake that is already reported may have been meant to use.
#[derive(Default)]
pub struct Doubts {
    pub names: HashSet<String>,
    /// The checks for which there is no telling which name was meant.
    pub unsure: Vec<Lint>,
}

pub enum Events {
    Declared { span: Span, attributes: Attributes, variants: Vec<Variant> },
    External(EventType),
}

macro_rules! ids {
    ($($id:ident => $list:ident: $item:ty),*) => {$(
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $id(pub usize);

        impl Index<$id> for Graph {
            type Output = $item;
            fn index(&self, id: $id) -> &$item {
                &self.$list[id.0]
            }
        }

        impl IndexMut<$id> for Graph {
            fn index_mut(&mut self, id: $id) -> &mut $item {
                &mut self.$list[id.0]
            }
        }
    )*};
}

ids!(StateId => states: State, RuleId => rules: Rule, ConduitId => conduits: Conduit);

pub const ROOT: StateId = StateId(0);

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct FieldId {
    pub state: StateId,
    pub index: usize,
}

impl Index<FieldId> for Graph {
    type Output = Field;
    fn index(&self, id: FieldId) -> &Field {
        &self[id.state].fields[id.index]
    }
}

pub struct State {
    pub name: Ident,
    pub attributes: Attributes,
    pub saved: SavedNames,
    pub kind: StateKind,
    pub parent: Option<StateId>,
    pub children: Vec<StateId>,
    /// The index after its last descendant.
    pub end: usize,
    pub depth: usize,
    /// Only a compound state has one.
    pub initial: Vec<Goal>,
    pub initial_keyword: Option<Span>,
    pub fields: Vec<Field>,
    pub hooks: Vec<Hook>,
    pub updates: Vec<Callback>,
    /// In written order.
    pub rules: Vec<RuleId>,
    /// What a tick runs, in written order.
    pub tick: Vec<TickClause>,
    pub always_update: Option<Span>,
    pub remember: Option<u32>,
    pub stack: Option<u32>,
    pub mount: Option<Mount>,
    /// Its `awaits`, with the span of the keyword.
    pub awaits: Option<(Span, Code)>,
    pub invariants: Vec<Invariant<Code>>,
    pub page: Page,
    /// One of its clauses could not be read, so it may have more than is known.
    pub is_incomplete: bool,
}

/// String literals for a state's name in a save, where that is not just its own.
#[derive(Default)]
pub struct SavedNames {
    pub name: Option<TokenTree>,
    pub aliases: Vec<TokenTree>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum StateKind {
    Leaf,
    Final,
    Compound,
    Parallel,
}

pub struct Field {
    pub attributes: Attributes,
    pub visibility: TokenStream,
    pub name: Ident,
    pub ty: Rust,
    pub default: Option<Code>,
}

pub struct Hook {
    pub kinds: Vec<HookKind>,
    pub body: Code,
}

pub struct Callback {
    pub parameter: Ident,
    pub body: Code,
}

#[derive(Clone, Copy)]
pub enum TickClause {
    Update(usize),
    Rule(RuleId),
}

pub struct Mount {
    pub name: Option<Ident>,
    pub ty: Rust,
    pub arguments: Vec<Code>,
    pub with: Option<Code>,
}

pub struct Rule {
    pub state: StateId,
    pub span: Span,
    pub attributes: Attributes,
    pub trigger: Trigger,
    /// The names that the trigger's patterns bind.
    pub bindings: Vec<Binding>,
    pub guard: Option<Code>,
    pub attempt: Option<Attempt<Code>>,
    pub effect: Effect,
    pub action: Option<Code>,
    /// What a save knows a timer by, apart from its place.
    pub saved_as: String,
}

#[derive(Clone)]
pub struct Binding {
    pub name: Ident,
    pub mode: BindingMode,
    /// It stands in the arguments of a macro, which may not bind it at all.
    pub is_guessed: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum BindingMode {
    Plain,
    Mut,
    RefMut,
}

pub enum Trigger {
    Event {
        alternatives: Vec<Alternative>,
        is_priority: bool,
    },
    Done(StateId, Span),
    Bind {
        delegate: usize,
        span: Span,
        patterns: Vec<Rust>,
    },
    Answer {
        pattern: Rust,
        written: Rust,
    },
    Error(Rust),
    Always,
    When(Code),
    WhenLet(Vec<Link<Code>>),
    After(Code),
    Every(Code),
    /// It has an error. The rule is not emitted, but its target still counts as reachable.
    Broken,
}

pub enum Effect {
    Stay,
    Go {
        reenter: Option<Span>,
        target: Target,
    },
    /// With the time after `for`.
    Defer(Option<Box<Code>>),
    Forward(Option<Box<Code>>),
    /// The value of a query.
    Return(Box<Code>),
    /// The target has an error. The guard and the action are still emitted, for rustc to check.
    Broken,
}

pub enum Target {
    Goals(Vec<Goal>),
    /// With its arguments.
    Conduit(ConduitId, Span, Vec<Code>),
    Push(Span, Vec<Goal>),
    Pop(Span, Option<Vec<Goal>>),
    Revert {
        span: Span,
        steps: Option<Box<Code>>,
        fallback: Option<Vec<Goal>>,
    },
}

/// One state that a target names.
pub struct Goal {
    pub state: StateId,
    pub span: Span,
    pub kind: GoalKind,
}

pub enum GoalKind {
    Enter(Vec<FieldValue>),
    History { is_deep: bool, fallback: Option<Vec<Goal>> },
}

pub struct FieldValue {
    pub field: FieldId,
    pub value: Code,
    /// Tells apart the values of one definition.
    pub number: usize,
}

pub struct Conduit {
    /// The state that it is written in.
    pub state: StateId,
    pub name: Ident,
    pub attributes: Attributes,
    pub parameters: Vec<Parameter>,
    pub condition: Option<Code>,
    pub branches: Vec<Branch>,
}

pub struct Branch {
    pub span: Span,
    pub guard: Option<Code>,
    /// `None` after an error.
    pub target: Option<Target>,
    pub action: Option<Code>,
}

impl Binding {
    pub fn plain(name: &Ident) -> Self {
        Self { name: name.clone(), mode: BindingMode::Plain, is_guessed: false }
    }
}

impl Rule {
    pub fn target(&self) -> Option<&Target> {
        if let Effect::Go { target, .. } = &self.effect { Some(target) } else { None }
    }

    pub fn reenter(&self) -> Option<Span> {
        if let Effect::Go { reenter, .. } = self.effect { reenter } else { None }
    }

    /// The code that runs once the rule is selected.
    pub fn acting_code(&self) -> impl Iterator<Item = &Code> {
        self.attempt.iter().map(|attempt| &attempt.value).chain(self.effect_code())
    }

    /// The code that runs between the exits and the entries.
    pub fn effect_code(&self) -> impl Iterator<Item = &Code> {
        let forwarded =
            if let Effect::Forward(event) = &self.effect { event.as_deref() } else { None };
        let values = self.target().map(Target::values).unwrap_or_default();
        self.action.iter().chain(forwarded).chain(values.into_iter().map(|value| &value.value))
    }

    /// The time after the `for` of a `defer`.
    pub fn buffer_time(&self) -> Option<&Code> {
        if let Effect::Defer(time) = &self.effect { time.as_deref() } else { None }
    }

    /// The code that only reads, and runs while the rule is selected.
    pub fn deciding_code(&self) -> impl Iterator<Item = &Code> {
        let (trigger, links) = match &self.trigger {
            Trigger::When(code) | Trigger::After(code) | Trigger::Every(code) => {
                (Some(code), &[][..])
            }
            Trigger::WhenLet(links) => (None, links.as_slice()),
            _ => (None, &[][..]),
        };
        let trigger = trigger.into_iter().chain(links.iter().map(|link| &link.value));
        let last = match &self.effect {
            Effect::Go { target, .. } => target.deciding_code(),
            Effect::Defer(Some(code)) | Effect::Return(code) => std::slice::from_ref(&**code),
            _ => &[],
        };
        trigger.chain(&self.guard).chain(last)
    }
}

impl Branch {
    /// Its action and then the fields of its target, which run between the exits and the entries.
    pub fn effect_code(&self) -> Vec<&Code> {
        let values = self.target.as_ref().map(Target::values).unwrap_or_default();
        self.action.iter().chain(values.into_iter().map(|value| &value.value)).collect()
    }
}

impl Target {
    /// The states that it names, if only after `else`.
    pub fn goals(&self) -> &[Goal] {
        match self {
            Self::Goals(goals) | Self::Push(_, goals) => goals,
            Self::Pop(_, fallback) | Self::Revert { fallback, .. } => {
                fallback.as_deref().unwrap_or_default()
            }
            Self::Conduit(..) => &[],
        }
    }

    pub fn span(&self) -> Span {
        match self {
            Self::Goals(goals) => goals[0].span,
            Self::Conduit(_, span, _)
            | Self::Push(span, _)
            | Self::Pop(span, _)
            | Self::Revert { span, .. } => *span,
        }
    }

    pub fn steps(&self) -> Option<&Code> {
        if let Self::Revert { steps, .. } = self { steps.as_deref() } else { None }
    }

    /// The steps of a `revert`, or the arguments of a conduit.
    pub fn deciding_code(&self) -> &[Code] {
        match self {
            Self::Conduit(_, _, arguments) => arguments,
            _ => self.steps().map_or(&[], std::slice::from_ref),
        }
    }

    pub fn values(&self) -> Vec<&FieldValue> {
        values_in(self.goals())
    }
}

/// `goals` and those after their `else`s, in written order.
pub fn all_goals(goals: &[Goal]) -> Vec<&Goal> {
    let mut all = Vec::new();
    for goal in goals {
        all.push(goal);
        if let GoalKind::History { fallback: Some(fallback), .. } = &goal.kind {
            all.extend(all_goals(fallback));
        }
    }
    all
}

pub fn values_in(goals: &[Goal]) -> Vec<&FieldValue> {
    all_goals(goals).into_iter().gather(Goal::values).collect()
}

impl Goal {
    pub fn values(&self) -> &[FieldValue] {
        if let GoalKind::Enter(values) = &self.kind { values } else { &[] }
    }

    pub fn is_history(&self) -> bool {
        matches!(self.kind, GoalKind::History { .. })
    }
}
