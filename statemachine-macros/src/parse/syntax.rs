//! The output of parsing: a definition as it is written, with no name looked up.

use std::collections::HashSet;

use proc_macro2::{Delimiter, Group, Ident, Span, TokenStream, TokenTree};

use super::mentions::Mention;
use crate::collections::Gather;
use crate::errors::Level;
use crate::tokens::{self, Cursor, Token};

/// A run of the user's own Rust: an expression, a block, a type or a pattern.
pub type Rust = Vec<Token>;

pub struct Definition {
    pub attributes: Attributes,
    pub visibility: TokenStream,
    /// The `async` before `machine`.
    pub asyncness: Option<Span>,
    pub name: Ident,
    pub generics: Generics,
    pub context: Option<Parameter>,
    pub settings: Settings,
    pub clauses: Vec<Clause>,
    pub gaps: Gaps,
    pub mentions: Vec<Mention>,
}

/// What the parser left out, so that later stages do not report its absence as a new mistake.
#[derive(Default)]
pub struct Gaps {
    /// Every word of the clauses that were skipped after a syntax error.
    pub skipped: HashSet<String>,
    /// The words among them that may have declared a field.
    pub fields: HashSet<String>,
    /// The checks that a rule without a target, an event or a delegate could set off.
    pub unsure: Vec<Lint>,
    /// A state or a conduit has no name, so any unknown name may be meant for it.
    pub has_nameless: bool,
    /// A macro call stands among the clauses, and may be meant to declare anything.
    pub has_macro_call: bool,
    /// The names of the items that `#[cfg]` turned off.
    pub disabled: HashSet<String>,
}

#[derive(Clone, Default)]
pub struct Attributes {
    /// The inside of each `#[doc = …]`.
    pub docs: Vec<TokenStream>,
    /// The paths in `#[derive(…)]`.
    pub derives: Vec<Rust>,
    /// What `#[allow]`, `#[warn]` and `#[deny]` say of this macro's checks.
    pub levels: Vec<(Lint, Level)>,
    /// The inside of each `#[allow]`, `#[warn]`, `#[deny]` and `#[forbid]` that is meant for rustc.
    pub lints: Vec<Rust>,
    pub forget: Option<Span>,
    /// The inside of every other attribute.
    pub others: Vec<Rust>,
    /// A `#[cfg]` is false.
    pub is_disabled: bool,
}

impl Attributes {
    pub fn derives(&self, name: &str) -> bool {
        self.derives.iter().any(|path| path.last().is_some_and(|last| last.is_word(name)))
    }

    /// The settings in each `#[serde(…)]`, such as `rename = "old"`.
    pub fn serde_settings(&self) -> Vec<Rust> {
        let mut settings = Vec::new();
        for attribute in self.others.iter().filter(|attribute| attribute[0].is_word("serde")) {
            let list = attribute.get(1).map(Token::inside).unwrap_or_default();
            let own = crate::tokens::split_types(&list, ',').into_iter();
            settings.extend(own.filter(|setting| !setting.is_empty()).map(<[Token]>::to_vec));
        }
        settings
    }

    pub fn level(&self, lint: Lint) -> Option<Level> {
        self.levels.iter().rfind(|(own, _)| *own == lint).map(|(_, level)| *level)
    }

    /// Whether they turn a lint of rustc's on or off, if they name it.
    pub fn turns_on(&self, lint: &str) -> Option<bool> {
        let names_it = |attribute: &&Rust| {
            attribute[1..].iter().gather(Token::inside).any(|name| name.is_word(lint))
        };
        self.lints.iter().rfind(names_it).map(|attribute| !attribute[0].is_word("allow"))
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Lint {
    UnreachableState,
    ShadowedRule,
    UnhandledEvent,
    UnboundDelegate,
    IneffectiveSerde,
    DeadEnd,
    IgnoredEvent,
}

impl Lint {
    pub const ALL: [Self; 7] = [
        Self::UnreachableState,
        Self::ShadowedRule,
        Self::UnhandledEvent,
        Self::UnboundDelegate,
        Self::IneffectiveSerde,
        Self::DeadEnd,
        Self::IgnoredEvent,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::UnreachableState => "unreachable_state",
            Self::ShadowedRule => "shadowed_rule",
            Self::UnhandledEvent => "unhandled_event",
            Self::UnboundDelegate => "unbound_delegate",
            Self::IneffectiveSerde => "ineffective_serde",
            Self::DeadEnd => "dead_end",
            Self::IgnoredEvent => "ignored_event",
        }
    }
}

#[derive(Default)]
pub struct Generics {
    pub parameters: Vec<GenericParameter>,
    /// One `Subject: Bound` for each bound, whether written inline or after `where`.
    pub predicates: Vec<Rust>,
}

pub struct GenericParameter {
    /// `T`, or `'a` with its quote.
    pub name: String,
    /// As it is passed: `T`, `'a` or `N`.
    pub argument: TokenStream,
    /// As it is declared, without bounds: `T`, `'a` or `const N: usize`.
    pub declaration: TokenStream,
    pub default: Option<Rust>,
    pub kind: GenericKind,
}

#[derive(Clone, Copy, PartialEq)]
pub enum GenericKind {
    Lifetime,
    Type,
    Const,
}

pub struct Parameter {
    pub name: Ident,
    pub ty: Rust,
}

#[derive(Default)]
pub struct Settings {
    pub events: Option<Events>,
    pub delegates: Vec<Delegate>,
    pub time: Option<TimeType>,
    pub queue: Option<Number>,
    pub settle: Option<Number>,
    pub fault: Option<Callback>,
    pub typestate: Option<Span>,
    pub dry_run: Option<Span>,
    pub device: Option<DeviceSetting>,
    pub error: Option<Rust>,
}

pub struct DeviceSetting {
    pub span: Span,
    pub output: Option<Rust>,
}

pub enum DeviceClause {
    Show(Callback),
    Ask(Rust),
    Open(Rust),
    Result(Rust),
    Cancel,
}

pub enum Events {
    Declared { span: Span, attributes: Attributes, variants: Vec<Variant> },
    External(Rust),
}

pub struct Invariant<Condition> {
    /// Of the keyword.
    pub span: Span,
    pub attributes: Attributes,
    pub condition: Condition,
}

pub struct Variant {
    pub attributes: Attributes,
    pub name: Ident,
    pub payload: Option<Group>,
    pub discriminant: Option<Rust>,
}

/// One field of an event's payload.
pub struct PayloadField {
    /// Its `#[cfg]` attributes.
    pub conditions: TokenStream,
    pub name: Option<TokenTree>,
    pub ty: Rust,
}

impl Variant {
    pub fn is_tuple(&self) -> bool {
        self.payload.as_ref().is_some_and(|payload| payload.delimiter() == Delimiter::Parenthesis)
    }

    pub fn fields(&self) -> Vec<PayloadField> {
        let payload =
            self.payload.as_ref().map(|payload| tokens::read(payload.stream())).unwrap_or_default();
        let fields = tokens::split_types(&payload, ',').into_iter().map(|field| {
            let mut field = Cursor::new(field.to_vec(), self.name.span());
            let mut conditions = TokenStream::new();
            while field.eat("#") {
                let attribute = field
                    .eat_group(Delimiter::Bracket)
                    .filter(|attribute| Cursor::inside(attribute).word() == Some("cfg"));
                conditions.extend(attribute.map(|attribute| quote::quote!(# #attribute)));
            }
            let label = field.take(if self.is_tuple() { 0 } else { 2 });
            let name = label.first().map(|name| name.tree.clone());
            PayloadField { conditions, name, ty: field.rest().to_vec() }
        });
        fields.collect()
    }
}

pub struct Delegate {
    pub attributes: Attributes,
    pub name: Ident,
    pub parameters: Vec<Parameter>,
    /// The type after `->`, which makes it a query.
    pub output: Option<Rust>,
    /// A query lacks it only after an error.
    pub default: Option<Rust>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum TimeType {
    F32,
    F64,
    Duration,
    U32,
    U64,
}

#[derive(Clone, Copy)]
pub struct Number {
    pub value: u32,
    /// The keyword before the number.
    pub span: Span,
}

/// `update(dt) { … }`, `show(out) { … }` or `fault(f) { … }`.
pub struct Callback {
    pub parameter: Ident,
    pub body: Rust,
}

pub enum Clause {
    State(State),
    Conduit(Conduit),
    Initial(Span, Vec<Goal>),
    Data(Data),
    Hook(Vec<HookKind>, Rust),
    Update(Callback),
    AlwaysUpdate(Span),
    Remember(Number),
    Stack(Number),
    Rule(Box<Rule>),
    Awaits(Span, Rust),
    Invariant(Invariant<Rust>),
    Device(Span, DeviceClause),
    /// Stands for a clause that could not be read.
    Skipped,
}

pub struct State {
    pub attributes: Attributes,
    pub keyword: StateKeyword,
    pub name: Ident,
    pub mount: Option<Mount>,
    pub clauses: Vec<Clause>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum StateKeyword {
    State,
    Parallel,
    Final,
}

pub struct Mount {
    pub name: Option<Ident>,
    pub ty: Rust,
    pub arguments: Vec<Rust>,
    pub with: Option<Rust>,
}

pub struct Conduit {
    pub attributes: Attributes,
    pub name: Ident,
    pub parameters: Vec<Parameter>,
    pub condition: Option<Rust>,
    pub branches: Vec<Branch>,
}

pub struct Branch {
    pub span: Span,
    pub guard: Option<Rust>,
    pub target: Target,
    pub action: Option<Rust>,
}

pub struct Data {
    pub attributes: Attributes,
    pub visibility: TokenStream,
    pub name: Ident,
    pub ty: Rust,
    pub default: Option<Rust>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum HookKind {
    Enter,
    Exit,
    Suspend,
    Resume,
}

impl HookKind {
    pub const ALL: [Self; 4] = [Self::Enter, Self::Exit, Self::Suspend, Self::Resume];

    pub fn name(self) -> &'static str {
        match self {
            Self::Enter => "enter",
            Self::Exit => "exit",
            Self::Suspend => "suspend",
            Self::Resume => "resume",
        }
    }
}

pub struct Rule {
    pub attributes: Attributes,
    /// The rule's first keyword.
    pub span: Span,
    pub trigger: Trigger,
    pub guard: Option<Rust>,
    pub attempt: Option<Attempt<Rust>>,
    pub effect: Effect,
    pub action: Option<Rust>,
    /// All that follows the guard of a timer, by which a save knows it.
    pub consequence: Rust,
}

/// `try value`, or `try let pattern: Type = value`.
pub struct Attempt<Value> {
    /// Of the keyword.
    pub span: Span,
    pub pattern: Option<Rust>,
    pub ty: Option<Rust>,
    pub value: Value,
}

pub enum Trigger {
    Event { alternatives: Vec<Alternative>, is_priority: bool },
    Done { span: Span, state: Option<Ident> },
    Bind { delegate: Ident, patterns: Vec<Rust> },
    Answer(Rust),
    Error(Rust),
    Always,
    When(Rust),
    WhenLet(Vec<Link<Rust>>),
    After(Rust),
    Every(Rust),
}

/// One side of a `&&` in a `when` that has a `let`: `let pattern = value`, or a condition.
pub struct Link<Value> {
    pub pattern: Option<Rust>,
    pub value: Value,
}

/// One side of a top-level `|` in an event pattern.
pub struct Alternative {
    /// `name @`, if the whole event is bound.
    pub binding: Rust,
    pub shape: Shape,
}

/// The parser gives a `Variant` for every bare name. `resolve/events.rs` knows the type, and sorts them.
pub enum Shape {
    Any(Span),
    Variant {
        name: Ident,
        payload: Option<Group>,
    },
    /// A path that ends in `name`.
    Constant {
        name: Ident,
        path: Rust,
    },
    /// A name in capitals, of which only rustc can tell which it is.
    VariantOrConstant(Ident),
    /// Any other pattern, which is written as it stands.
    Value(Rust),
}

pub enum Effect {
    Stay,
    Go {
        reenter: Option<Span>,
        target: Target,
    },
    /// With the time after `for`.
    Defer(Option<(Span, Rust)>),
    Forward(Option<Rust>),
    Return(Span, Rust),
}

pub enum Target {
    /// States, or a conduit: only its declaration tells.
    Goals(Vec<Goal>),
    Push(Span, Vec<Goal>),
    Pop(Span, Option<Vec<Goal>>),
    /// `last` has no `steps`.
    Revert {
        span: Span,
        steps: Option<Rust>,
        fallback: Option<Vec<Goal>>,
    },
}

pub enum Goal {
    /// Only a conduit takes `arguments`.
    State {
        name: Ident,
        fields: Vec<(Ident, Rust)>,
        arguments: Option<(Span, Vec<Rust>)>,
    },
    History {
        name: Ident,
        is_deep: bool,
        fallback: Option<Vec<Goal>>,
    },
}
