//! Stage 1: tokens to a [`Definition`].
//!
//! The parser mends a likely slip in place and skips a clause that it cannot read, so one mistake
//! hides no other. It looks no name up.

mod attributes;
mod clauses;
mod devices;
mod events;
mod expect;
pub mod extent;
mod failures;
mod generics;
pub mod mentions;
mod rules;
mod settings;
pub mod syntax;
mod targets;

use proc_macro2::{Delimiter, Span, TokenStream};

pub use attributes::Configuration;
#[cfg(test)]
pub use expect::RESERVED;
use mentions::Mention;
use syntax::{Clause, Definition, Gaps, Lint, Settings};
pub use targets::COMPUTED_TARGET;

use crate::errors::{Errors, Reported};
use crate::tokens::{self, Cursor};

pub const MAX_STATES: usize = 4096;
pub const MAX_DEPTH: usize = 64;
/// How deep brackets may nest, states included. It bounds every recursion over tokens.
const MAX_BRACKETS: usize = 256;

const CLAUSE_KEYWORDS: [&str; 30] = [
    "state",
    "parallel",
    "final",
    "conduit",
    "initial",
    "data",
    "enter",
    "exit",
    "suspend",
    "resume",
    "update",
    "always_update",
    "remember",
    "stack",
    "on",
    "priority",
    "bind",
    "always",
    "when",
    "after",
    "every",
    "defer",
    "forward",
    "events",
    "delegates",
    "time",
    "queue",
    "settle",
    "fault",
    "typestate",
];

/// These are common names too, so one that follows another keyword starts no clause.
const SOFT_KEYWORDS: [&str; 11] = [
    "device",
    "show",
    "ask",
    "answer",
    "open",
    "result",
    "cancel",
    "error",
    "awaits",
    "dry_run",
    "invariant",
];

fn keywords() -> impl Iterator<Item = &'static str> {
    CLAUSE_KEYWORDS.into_iter().chain(SOFT_KEYWORDS)
}

pub fn is_keyword(word: &str) -> bool {
    keywords().any(|keyword| keyword == word)
}

type Parsed<T> = Result<T, Reported>;

struct Parser<'a> {
    errors: &'a mut Errors,
    configuration: &'a mut Configuration,
    settings: Settings,
    gaps: Gaps,
    mentions: Vec<Mention>,
    /// The number of states around the current clause.
    depth: usize,
    states: usize,
    /// A limit is passed, so no further state is read.
    is_refused: bool,
    /// The machine has `error Type;`, perhaps further down, so `on error` names no event.
    has_error_setting: bool,
}

/// Fails only if there is no machine to generate at all.
pub fn parse(
    input: TokenStream,
    configuration: &mut Configuration,
    errors: &mut Errors,
) -> Parsed<Definition> {
    check_brackets(input.clone(), errors)?;
    let parser = Parser {
        errors,
        configuration,
        settings: Settings::default(),
        gaps: Gaps::default(),
        mentions: Vec::new(),
        depth: 0,
        states: 0,
        is_refused: false,
        has_error_setting: false,
    };
    parser.definition(&mut Cursor::new(tokens::read(input), Span::call_site()))
}

/// Measures the nesting without recursion.
fn check_brackets(input: TokenStream, errors: &mut Errors) -> Parsed<()> {
    let mut open = vec![input.into_iter()];
    while let Some(level) = open.last_mut() {
        match level.next() {
            Some(proc_macro2::TokenTree::Group(group)) if open.len() > MAX_BRACKETS => {
                return Err(errors.report(
                    group.span_open(),
                    format!(
                        "brackets nest more than {MAX_BRACKETS} deep here; states may nest {MAX_DEPTH} deep, and deeper code belongs in a function"
                    ),
                ));
            }
            Some(proc_macro2::TokenTree::Group(group)) => open.push(group.stream().into_iter()),
            Some(_) => {}
            None => drop(open.pop()),
        }
    }
    Ok(())
}

impl Parser<'_> {
    fn definition(mut self, input: &mut Cursor) -> Parsed<Definition> {
        let attributes = self.attributes(input);
        let visibility = Self::visibility(input);
        let asyncness = input.eat_word("async");
        self.machine_keyword(input)?;
        let name = self.name(input, "the machine's name")?;
        let mut generics = self.generics(input)?;
        let context = match input.eat_group(Delimiter::Parenthesis) {
            Some(group) => self.context(&mut Cursor::inside(&group))?,
            None => None,
        };
        self.where_clause(input, &mut generics)?;
        let body = self.group(input, Delimiter::Brace, "the machine's body in `{ … }`")?;
        let body = &mut Cursor::inside(&body);
        self.has_error_setting = failures::has_error_setting(body.rest());
        let mut clauses = self.clauses(body);
        input.eat(";");
        if !input.is_done() {
            self.errors.report(
                input.span(),
                "the machine has ended before this; give each machine a `state_machine!` of its own, and put other items outside",
            );
        }
        if self.is_refused {
            // What is left gives the machine its methods, and takes no time to compile.
            clauses.retain(|clause| matches!(clause, Clause::Data(_)));
            clauses.push(Clause::Skipped);
            self.gaps.unsure.extend(Lint::ALL);
            self.gaps.has_nameless = true;
        }
        let Self { settings, gaps, mentions, .. } = self;
        Ok(Definition {
            attributes,
            visibility,
            asyncness,
            name,
            generics,
            context,
            settings,
            clauses,
            gaps,
            mentions,
        })
    }

    fn machine_keyword(&mut self, input: &mut Cursor) -> Parsed<()> {
        if input.eat_word("machine").is_some() {
            return Ok(());
        }
        let reported = self.expected(input, "`machine Name { … }`");
        match input.rest() {
            [first, second, ..] if first.word().is_some() && second.word().is_some() => {
                input.take(1);
                Ok(())
            }
            [first, _, ..] if first.word().is_some() => Ok(()),
            _ => Err(reported),
        }
    }

    fn context(&mut self, input: &mut Cursor) -> Parsed<Option<syntax::Parameter>> {
        if input.is_done() {
            return Ok(None);
        }
        let mut context = self.parameter(input, "the context, as in `cx: World`")?;
        if let [ampersand, rest @ ..] = context.ty.as_slice() {
            if ampersand.is_punct('&') && rest.first().is_some_and(|token| token.is_word("mut")) {
                self.errors.report(
                    ampersand.span(),
                    "the context is already lent as `&mut` on every call; write its type without `&mut`",
                );
                context.ty.drain(..2);
            }
        }
        input.eat(",");
        if !input.is_done() {
            self.errors.report(
                input.span(),
                "a machine has one context; put everything that it needs in one struct",
            );
        }
        Ok(Some(context))
    }
}
