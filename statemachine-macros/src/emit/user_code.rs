//! Writes a piece of the user's code, after binding just the names that it mentions.

use std::collections::BTreeSet;

use proc_macro2::{Delimiter, Ident, Literal, Span, TokenStream, TokenTree};
use quote::quote_spanned;

use super::Emitter;
use super::access::Part;
use super::names::{at, ident};
use super::routines::{Function, Routine, allow_owned_pointee};
use crate::plan::layout::Slot;
use crate::resolve::code::{Code, Piece, Query};
use crate::resolve::graph::{FieldId, StateId, TimeType};
use crate::resolve::key;
use crate::tokens;

/// The outermost state whose data `take!` has moved into locals, if any.
pub type Taken = Option<StateId>;

impl Emitter<'_> {
    /// An expression: a guard, a delay, or anything else that only reads.
    pub(super) fn guard(&self, code: &Code) -> TokenStream {
        let (queries, value) = (self.queries([code]), self.expression(code, None));
        self.confine(code.uses.may_return, None, &code!(#queries #value))
    }

    /// An expression of type `ty`. Its queries are already answered.
    pub(super) fn value(&self, code: &Code, ty: Option<&TokenStream>, taken: Taken) -> TokenStream {
        self.confine(code.uses.may_return, ty, &self.expression(code, taken))
    }

    /// A statement. Its queries are already answered.
    pub(super) fn action(&self, code: &Code, taken: Taken) -> TokenStream {
        if let Some(state) = code.uses.mount.filter(|_| !code.uses.is_broken) {
            let action = self.expression(code, taken);
            return self.action_on_mounted(state, &action, code.uses.may_return);
        }
        let (bindings, statement) = (self.bindings(code, taken, true), self.statement(code));
        // Behind a closure, a call that never returns does not make our own code look unreachable.
        let action = self.confine(
            code.uses.may_return || code.uses.may_diverge,
            None,
            &code!(#bindings #statement),
        );
        code!(#action;)
    }

    /// A hook, in the routine that also sends its signals.
    pub(super) fn hook_body(&self, code: &Code) -> TokenStream {
        let (queries, bindings, statement) =
            (self.queries([code]), self.bindings(code, None, true), self.statement(code));
        let hook = self.confine(code.uses.may_return, None, &code!(#bindings #statement));
        code!(#queries #hook;)
    }

    /// A method whose body is the user's block, so that `return` means what it says.
    pub(super) fn callback(
        &self,
        code: &Code,
        parameter: Option<(&Ident, &TokenStream)>,
    ) -> Function {
        let allow = code.uses.may_mislead.then(|| code!(#[allow(unused_variables)]));
        let context = self.context_type().zip(self.graph.context.as_ref()).map(|(ty, context)| {
            let (name, owned) = (&context.name, allow_owned_pointee(&context.ty));
            if code.uses.context {
                code!(#allow #owned #name: &mut #ty,)
            } else {
                code!(#owned _: &mut #ty,)
            }
        });
        // The grammar demands a name here, so the user is not at fault if it goes unused.
        let parameter = parameter.map(|(name, ty)| {
            if code.mentions(name) { code!(#allow #name: #ty,) } else { code!(_: #ty,) }
        });
        let (call, queries) = (self.call_parameter(), self.queries([code]));
        let (bindings, statement) = (self.bindings(code, None, false), self.statement(code));
        Function::generic(
            code!(&mut self, #parameter #context #call),
            code!(#queries #bindings #statement),
        )
    }

    pub(super) fn confine(
        &self,
        needs_closure: bool,
        ty: Option<&TokenStream>,
        body: &TokenStream,
    ) -> TokenStream {
        let (ty, support) = (ty.into_iter(), &self.names.support);
        if needs_closure { code!(#support::run(|| #(-> #ty)* { #body })) } else { code!({ #body }) }
    }

    fn statement(&self, code: &Code) -> TokenStream {
        if code.uses.is_broken {
            return code!();
        }
        let ends_in_block = matches!(code.pieces.last(), Some(Piece::Token(TokenTree::Group(group)) | Piece::Group(group, _)) if group.delimiter() == Delimiter::Brace);
        let is_operand = starts_with_block(code) && !ends_in_block && code.loose_end.is_none();
        let tokens = if is_operand { self.operand(code) } else { self.tokens(&code.pieces) };
        let semicolon = quote_spanned!(at(code.loose_end.unwrap_or(code.span))=> ;);
        // A block that ends in `;` has no value to throw away.
        let ends_itself = matches!(code.pieces.as_slice(), [Piece::Token(TokenTree::Group(block)) | Piece::Group(block, _)]
            if block.delimiter() == Delimiter::Brace && tokens::read(block.stream()).last().is_none_or(|last| last.is_punct(';')));
        if ends_itself { tokens } else { code!(#tokens #semicolon) }
    }

    /// The bindings, and then the code as the tail of a block.
    pub(super) fn expression(&self, code: &Code, taken: Taken) -> TokenStream {
        let bindings = self.bindings(code, taken, true);
        let support = &self.names.support;
        let tokens = if starts_with_block(code) || code.uses.is_broken {
            self.operand(code)
        } else {
            let rest = code.loose_end.map(|end| quote_spanned!(at(end)=> ; #support::missing()));
            let tokens = self.tokens(&code.pieces);
            code!(#tokens #rest)
        };
        code!(#bindings #tokens)
    }

    /// The code in parentheses, without its bindings.
    ///
    /// What follows a loose end keeps rustc's syntax error there, and hides the type that it recovers.
    /// Nothing may go before the code on that account, or editors cannot complete it: see `editor`.
    pub(super) fn operand(&self, code: &Code) -> TokenStream {
        let support = &self.names.support;
        if code.uses.is_broken {
            return code!(#support::missing());
        }
        let tokens = self.tokens(&code.pieces);
        let Some(end) = code.loose_end else { return quote_spanned!(at(code.span)=> (#tokens)) };
        quote_spanned!(at(end)=> (#tokens, #support::missing()).1)
    }

    /// The same as the subject of a `match`. A closure would move out of a place, so that gets one only if it must.
    pub(super) fn scrutinee(&self, code: &Code) -> TokenStream {
        let (support, subject) = (&self.names.support, self.operand(code));
        let needs_closure = if code.is_place { code.uses.has_return } else { code.uses.may_return };
        if needs_closure { code!(#support::run(|| #subject)) } else { subject }
    }

    /// The `let`s that make the context, the data and the mounted machine visible by their names.
    pub(super) fn bindings(&self, code: &Code, taken: Taken, binds_context: bool) -> TokenStream {
        let is_mut = !code.role.is_read_only();
        let reference = if is_mut { code!(&mut) } else { code!(&) };
        let mut lets = Vec::new();
        if let Some(context) =
            self.graph.context.as_ref().filter(|_| binds_context && code.uses.context)
        {
            let name = &context.name;
            lets.push(code!(let #name = #reference *cx;));
        }
        let (local, stored): (Vec<FieldId>, Vec<FieldId>) = code
            .uses
            .fields
            .iter()
            .partition(|field| taken.is_some_and(|outermost| field.state >= outermost));
        let mut parts = self.data_parts(&stored, |field| {
            let name = &self.graph[field].name;
            code!(#name)
        });
        parts.extend(code.uses.mount.map(|state| self.slot_part(state, Slot::Mounted)));
        lets.extend((!parts.is_empty()).then(|| self.borrow(is_mut, &parts)));
        for field in local {
            let (name, local) =
                (&self.graph[field].name, self.taken_local(field, Span::mixed_site()));
            lets.push(code!(let #name = &mut #local;));
        }
        if let Some(name) =
            code.uses.mount.and_then(|state| self.graph[state].mount.as_ref()?.name.as_ref())
        {
            lets.push(if is_mut {
                code!(let #name = mounted.get_mut();)
            } else {
                code!(let #name = mounted.get();)
            });
        }
        let allow = code.uses.may_mislead.then(|| code!(#[allow(unused_variables)]));
        code!(#(#allow #lets)*)
    }

    /// `data: HeroAirData { …, .. }` for each state among `fields`, which are sorted.
    pub(super) fn data_parts(
        &self,
        fields: &[FieldId],
        pattern: impl Fn(FieldId) -> TokenStream,
    ) -> Vec<Part> {
        let by_state = fields.chunk_by(|first, second| first.state == second.state);
        by_state
            .map(|fields| {
                let (ty, patterns) =
                    (self.data_name(fields[0].state), fields.iter().map(|&field| pattern(field)));
                (fields[0].state, code!(data: #ty { #(#patterns,)* .. }))
            })
            .collect()
    }

    pub(super) fn taken_local(&self, field: FieldId, span: Span) -> Ident {
        Ident::new(&format!("taken_{}", key(&self.graph[field].name)), span)
    }

    /// Answers `is_in!` and its kin before any data is borrowed or moved.
    pub(super) fn queries<'c>(&self, code: impl IntoIterator<Item = &'c Code>) -> TokenStream {
        let asked = code.into_iter().flat_map(|code| {
            code.uses.queries.iter().map(|(query, _)| (*query, code.role.is_read_only()))
        });
        let lets = asked.collect::<BTreeSet<_>>().into_iter().map(|(query, is_live)| {
            let name = self.query_name(query);
            let answer = if !is_live && self.needs.noted.contains(&query) {
                code!(call.#name)
            } else {
                self.ask(query)
            };
            code!(let #name = #answer;)
        });
        lets.collect()
    }

    pub(super) fn query_name(&self, query: Query) -> Ident {
        ident(&match query {
            Query::IsIn(state) => format!("is_in_{}", self.names.snake(state)),
            Query::IsDone(state) => format!("is_done_{}", self.names.snake(state)),
            Query::TimeIn(state) => format!("time_in_{}", self.names.snake(state)),
        })
    }

    pub(super) fn ask(&self, query: Query) -> TokenStream {
        let name = self.name_of(Routine::Query(query));
        code!(self.#name())
    }

    fn tokens(&self, pieces: &[Piece]) -> TokenStream {
        let mut stream = Vec::with_capacity(pieces.len());
        for piece in pieces {
            match piece {
                Piece::Token(token) => stream.push(token.clone()),
                Piece::Group(group, inner) => {
                    stream.push(tokens::regroup(group, self.tokens(inner)));
                }
                Piece::Raise { span, variant, rest } => {
                    let (path, rest) =
                        (variant.as_ref().map(|name| self.variant_path(name)), self.tokens(rest));
                    stream.extend(quote_spanned!(at(*span)=> call.raise(#path #rest)));
                }
                Piece::RaiseNamed(name, span) => {
                    let event = self.named_value(name);
                    stream.extend(quote_spanned!(at(*span)=> call.raise(#event)));
                }
                Piece::Query(query, span) => {
                    let mut name = self.query_name(*query);
                    name.set_span(at(*span));
                    stream.push(name.into());
                }
                Piece::Take(field, span) => {
                    let local = self.taken_local(*field, at(*span));
                    stream.extend(quote_spanned!(at(*span)=> ::core::convert::identity(#local)));
                }
                Piece::Nanoseconds(nanoseconds, span) => {
                    stream.extend(self.time_literal(*nanoseconds, *span));
                }
            }
        }
        stream.into_iter().collect()
    }

    fn time_literal(&self, nanoseconds: u128, span: Span) -> TokenStream {
        let (seconds, rest) = (nanoseconds / 1_000_000_000, nanoseconds % 1_000_000_000);
        if self.graph.time == TimeType::Duration {
            let (seconds, rest) =
                (Literal::u128_unsuffixed(seconds), Literal::u128_unsuffixed(rest));
            return quote_spanned!(at(span)=> ::core::time::Duration::new(#seconds, #rest));
        }
        let fraction = format!("{rest:09}");
        let text = format!("{seconds}.{:0<1}_{}", fraction.trim_end_matches('0'), self.names.time);
        let literal = text.parse::<Literal>().ok().map(|mut literal| {
            literal.set_span(at(span));
            literal
        });
        code!(#literal)
    }
}

/// At the start of a statement, `match a {} == b` would end at the brace.
fn starts_with_block(code: &Code) -> bool {
    match code.pieces.as_slice() {
        [Piece::Token(TokenTree::Ident(word)), ..] => {
            ["if", "match", "unsafe", "loop", "const"].iter().any(|keyword| word == keyword)
        }
        [Piece::Token(TokenTree::Group(group)) | Piece::Group(group, _), _, ..] => {
            group.delimiter() == Delimiter::Brace
        }
        _ => false,
    }
}
