//! A piece of the user's Rust, with its intrinsics found and the names that it mentions.

use std::collections::HashSet;

use proc_macro2::{Delimiter, Group, Ident, Span, TokenTree};

use super::Resolver;
use super::escapes::{is_bare_return, nested_body_length, without_last_ok};
use super::graph::{Binding, FieldId, StateId};
use super::locals::{Locals, is_plain_macro, is_variable};
use crate::collections::{Gather, sort_by_key};
use crate::parse::extent::is_member;
use crate::text;
use crate::tokens::{self, Kind, Token, starts_with};

pub struct Code {
    pub pieces: Vec<Piece>,
    /// How it reads in the description. Values that a step only passes on have none.
    pub text: String,
    pub span: Span,
    /// The operator that it ends in, if it is still being typed.
    pub loose_end: Option<Span>,
    /// It ends in a field or an index, or is a dereference.
    pub is_place: bool,
    pub role: Role,
    pub uses: Uses,
}

pub enum Piece {
    Token(TokenTree),
    /// A group that has an intrinsic somewhere inside.
    Group(Group, Vec<Piece>),
    /// Without a `variant`, `rest` is a whole expression.
    Raise {
        span: Span,
        variant: Option<Ident>,
        rest: Vec<Piece>,
    },
    /// `raise!` of a name that only rustc can tell from a constant.
    RaiseNamed(Ident, Span),
    Fact(Fact, Span),
    Take(FieldId, Span),
    /// A `return` without a value, in code that can fail.
    Return(Span),
    /// `800ms` or `0.8s`.
    Nanoseconds(u128, Span),
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fact {
    IsIn(StateId),
    IsDone(StateId),
    TimeIn(StateId),
}

impl Fact {
    pub fn state(self) -> StateId {
        let (Self::IsIn(state) | Self::IsDone(state) | Self::TimeIn(state)) = self;
        state
    }
}

#[derive(Default)]
#[allow(clippy::struct_excessive_bools)]
pub struct Uses {
    /// Every word that may be a variable. It errs on the side of too many.
    pub words: HashSet<String>,
    pub context: bool,
    pub fields: Vec<FieldId>,
    /// The state whose mounted machine it names.
    pub mount: Option<StateId>,
    pub facts: Vec<(Fact, Span)>,
    pub takes: Vec<(FieldId, Span)>,
    /// The event of each `raise!`, where it is named.
    pub raised: Vec<Option<String>>,
    /// It has `return` or `?`.
    pub has_return: bool,
    /// It has one of those, or a macro that could hide one.
    pub may_return: bool,
    /// The first `?` that is surely its own.
    pub question_mark: Option<Span>,
    /// It has `.await`, or a macro that could hide one.
    pub may_await: bool,
    /// A second copy might mean something else, as that of a `static` does.
    pub is_unique: bool,
    /// It has a call, which might never come back.
    pub may_diverge: bool,
    /// A word that looks like a use of a variable may be something else.
    pub may_mislead: bool,
    /// It has a variable, a call or a macro, and so is more than arithmetic on constants.
    pub is_variable: bool,
    /// It has an error, and is not emitted.
    pub is_broken: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Guard,
    /// The `d` of `after`, `every` and `for`: a guard that may have `800ms` in it.
    Delay,
    /// The value of a query, or its default.
    Returning,
    Hook,
    Fault,
    Action,
    /// The code after `try`.
    Attempt,
    /// A field of a rule's target.
    Field,
    /// An argument of `runs`, or the event of a `forward`.
    Argument,
    /// The future after `awaits`.
    Awaiting,
    /// A default or a field of `initial`: it runs while the states are being replaced.
    Setup,
    /// The expression after `with`.
    Lending,
    /// `show`, `ask` and `result`, which only read.
    Showing,
    /// The expression after `open`.
    Opening,
}

impl Role {
    pub fn is_read_only(self) -> bool {
        matches!(self, Self::Guard | Self::Delay | Self::Returning | Self::Showing)
    }

    /// Whether it runs inside a call, where the states may be in the middle of a step.
    pub fn is_in_step(self) -> bool {
        !self.is_read_only() && self != Self::Awaiting
    }

    /// In a machine with `error`.
    pub fn can_fail(self) -> bool {
        matches!(self, Self::Hook | Self::Action | Self::Attempt)
    }

    /// In an async machine.
    pub fn can_wait(self) -> bool {
        self.can_fail() || self == Self::Fault
    }
}

/// What a piece of code can see.
#[derive(Clone, Copy)]
pub struct Scope<'a> {
    pub role: Role,
    /// The state whose data and clocks it sees, along with those of its ancestors.
    pub state: Option<StateId>,
    pub sees_mount: bool,
    /// It is the value of a `when let` or of a query, in which `?` may give `None`.
    pub is_matched: bool,
    /// It is inside a closure or an `async` block, to which a `return` then belongs.
    pub is_nested: bool,
    pub bindings: &'a [Binding],
    /// Those among them that are gone once the rule is selected.
    pub borrowed: &'a [Ident],
}

impl Scope<'_> {
    pub fn detached(role: Role) -> Self {
        Self {
            role,
            state: None,
            sees_mount: false,
            is_matched: false,
            is_nested: false,
            bindings: &[],
            borrowed: &[],
        }
    }

    pub fn within(state: StateId, role: Role) -> Self {
        Self { state: Some(state), ..Self::detached(role) }
    }

    pub fn with_role(self, role: Role) -> Self {
        Self { role, ..self }
    }
}

impl Uses {
    pub fn raises(&self) -> bool {
        !self.raised.is_empty()
    }
}

impl Code {
    pub fn mentions(&self, name: &Ident) -> bool {
        self.uses.words.contains(&super::key(name))
    }

    /// Whether a delay can have another value on another tick.
    pub fn may_change(&self) -> bool {
        self.uses.is_variable || self.uses.context || !self.uses.fields.is_empty()
    }
}

impl Resolver<'_> {
    pub(super) fn code(&mut self, rust: &[Token], scope: Scope) -> Code {
        let shortened = self.can_fail(scope).then(|| without_last_ok(rust)).flatten();
        let rust = shortened.as_deref().unwrap_or(rust);
        let mut uses = Uses {
            is_variable: scope.role == Role::Delay && !is_constant(rust),
            ..Uses::default()
        };
        let pieces = self.pieces(rust, scope, &mut uses);
        uses.may_return |= uses.has_return;
        self.check_escapes(rust, scope, &mut uses);
        let span = rust.first().map_or_else(Span::call_site, Token::span);
        let is_described =
            scope.role.is_read_only() || scope.role.can_wait() || scope.role == Role::Awaiting;
        let text = if is_described { text::of_code(rust) } else { String::new() };
        let mut code = Code {
            pieces,
            text,
            span,
            loose_end: loose_end(rust),
            is_place: is_place(rust),
            role: scope.role,
            uses,
        };

        let is_shadowed = |name: &Ident| scope.bindings.iter().any(|binding| binding.name == *name);
        let sees = |code: &Code, name: &Ident| code.mentions(name) && !is_shadowed(name);
        code.uses.context =
            self.graph.context.as_ref().is_some_and(|context| sees(&code, &context.name));
        if let Some(state) = scope.state {
            let mut fields: Vec<FieldId> =
                code.uses.words.iter().filter_map(|word| self.visible_field(state, word)).collect();
            fields.retain(|&field| sees(&code, &self.graph[field].name));
            code.uses.fields = fields;
            let mount = self.graph[state].mount.as_ref().and_then(|mount| mount.name.as_ref());
            code.uses.mount =
                mount.filter(|name| scope.sees_mount && sees(&code, name)).map(|_| state);
        }
        let locals = Locals::of(rust);
        if let Some(span) = locals.stray_self.filter(|_| !code.uses.is_broken) {
            self.report_self(span);
            code.uses.is_broken = true;
        }
        code.uses.is_broken |= self.refuses_borrowed(rust, &locals, scope);
        self.explain_hidden_names(&mut code, &locals.free(), scope);
        // With the field in scope, rustc suggests it for a misspelling.
        let meant =
            scope.state.map(|state| self.fields_near(state, &code.uses.words)).unwrap_or_default();
        code.uses.may_mislead |= !meant.is_empty();
        code.uses
            .fields
            .extend(meant.into_iter().filter(|&field| !is_shadowed(&self.graph[field].name)));
        sort_by_key(&mut code.uses.fields, |&own| own);
        // A name from a clause that could not be read may be a field that is now missing.
        code.uses.is_broken |= code.uses.words.iter().any(|word| self.lost_fields.contains(word));
        code
    }

    pub(super) fn pieces(&mut self, level: &[Token], scope: Scope, uses: &mut Uses) -> Vec<Piece> {
        let (mut pieces, mut index) = (Vec::with_capacity(level.len()), 0);
        let mut nested_until = if scope.is_nested { level.len() } else { 0 };
        while let Some(token) = level.get(index) {
            if index >= nested_until && self.can_fail(scope) {
                nested_until = index + nested_body_length(&level[..index], &level[index..]);
            }
            let scope = Scope { is_nested: index < nested_until, ..scope };
            if let Some(piece) = self.intrinsic(level, index, scope, uses) {
                pieces.push(piece);
                index += 3;
                continue;
            }
            let rewritten = match &token.tree {
                TokenTree::Group(group) => {
                    uses.may_diverge |= group.delimiter() == Delimiter::Parenthesis;
                    let inner = self.pieces(&tokens::read(group.stream()), scope, uses);
                    let is_plain = inner.iter().all(|piece| matches!(piece, Piece::Token(_)));
                    (!is_plain).then(|| Piece::Group(group.clone(), inner))
                }
                TokenTree::Literal(literal) => {
                    let text = literal.to_string();
                    uses.words.extend(format_arguments(&text));
                    uses.may_mislead |= text.contains('{');
                    if scope.role == Role::Delay {
                        self.duration(&text, token.span(), uses)
                    } else {
                        None
                    }
                }
                TokenTree::Ident(_) | TokenTree::Punct(_) => {
                    self.note_word(level, index, uses);
                    (self.can_fail(scope) && !scope.is_nested && is_bare_return(&level[index..]))
                        .then(|| Piece::Return(token.span()))
                }
            };
            pieces.push(rewritten.unwrap_or_else(|| Piece::Token(token.tree.clone())));
            index += 1;
        }
        pieces
    }

    fn can_fail(&self, scope: Scope) -> bool {
        self.graph.error.is_some() && scope.role.can_fail()
    }

    fn note_word(&mut self, level: &[Token], index: usize, uses: &mut Uses) {
        let after = &level[index + 1..];
        let Kind::Word(word) = &level[index].kind else {
            uses.has_return |= level[index].is_punct('?');
            uses.may_mislead |= ['|', '#'].into_iter().any(|punct| level[index].is_punct(punct));
            return;
        };
        let is_macro = matches!(after, [bang, arguments, ..] if bang.is_punct('!') && arguments.group().is_some());
        uses.may_return |= is_macro;
        uses.has_return |= word == "return";
        uses.may_await |= word == "await" || (is_macro && !is_plain_macro(word));
        uses.is_unique |= matches!(word.as_str(), "static" | "impl" | "fn")
            || (is_macro && !is_plain_macro(word));
        uses.may_diverge |= word == "loop";
        let is_label = starts_with(after, ":") && !starts_with(after, "::");
        uses.may_mislead |=
            is_macro || is_label || matches!(word.as_str(), "let" | "for" | "match" | "fn");
        if !is_variable(level, index) {
            return;
        }
        self.check_for_missing_bang(&level[index..], uses);
        uses.words.insert(word.trim_start_matches("r#").to_owned());
    }
}

fn is_constant(rust: &[Token]) -> bool {
    let mut is_constant = true;
    tokens::walk(rust, &mut |level, index| {
        let (before, after) = (&level[..index], &level[index + 1..]);
        let is_prefix =
            before.last().is_none_or(|previous| matches!(previous.kind, Kind::Punct(..)));
        is_constant &= !(level[index].is_punct('*') && is_prefix);
        let Some(word) = level[index].word() else { return };
        let is_called = after.first().is_some_and(|next| next.is_group(Delimiter::Parenthesis))
            || starts_with(after, "!")
            || (starts_with(after, "::") && starts_with(&after[2..], "<"));
        is_constant &= if is_called {
            index >= 3 && before[index - 3].is_word("Duration") && word.starts_with("from_")
        } else {
            word.starts_with(char::is_uppercase)
                || starts_with(after, "::")
                || is_member(level, index)
                || word == "as"
                || before.last().is_some_and(|previous| previous.is_word("as"))
        };
    });
    is_constant
}

fn is_place(rust: &[Token]) -> bool {
    let [first, .., last] = rust else { return false };
    let is_index = last.is_group(Delimiter::Bracket) && !rust[rust.len() - 2].is_punct('!');
    first.is_punct('*') || is_index || is_member(rust, rust.len() - 1)
}

fn loose_end(rust: &[Token]) -> Option<Span> {
    let (last, _) = rust.split_last()?;
    let is_range = rust.len() > 1 && starts_with(&rust[rust.len() - 2..], "..");
    let is_operator = matches!(last.kind, Kind::Punct(punct, _) if !matches!(punct, '?' | '>'));
    (is_operator && !is_range).then(|| last.span())
}

/// The names that a literal would capture as a format string: `{name}`, `{name:?}` and `{:width$}`.
fn format_arguments(literal: &str) -> impl Iterator<Item = String> {
    let placeholders = literal.split('{').skip(1).filter_map(|rest| rest.split_once('}'));
    placeholders.gather(|(inside, _)| {
        inside
            .split(|letter: char| !letter.is_alphanumeric() && letter != '_')
            .map(|word| word.trim_start_matches(|letter: char| letter.is_ascii_digit()).to_owned())
    })
}
