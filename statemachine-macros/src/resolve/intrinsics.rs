//! `raise!`, `is_in!`, `is_done!`, `time_in!` and `take!`, and literals such as `800ms`.

use proc_macro2::{Delimiter, Group, Ident, Span, TokenStream};

use super::code::{Fact, Piece, Role, Scope, Uses};
use super::graph::{Events, ROOT, TimeType};
use super::{Resolver, key};
use crate::collections::Gather;
use crate::errors::closest;
use crate::parse::mentions::{Mention, MentionKind};
use crate::tokens::{self, Token, starts_with};

impl Resolver<'_> {
    /// The intrinsic whose three tokens start at `index`, if one does.
    pub(super) fn intrinsic(
        &mut self,
        level: &[Token],
        index: usize,
        scope: Scope,
        uses: &mut Uses,
    ) -> Option<Piece> {
        let [name, bang, arguments, ..] = &level[index..] else { return None };
        let word = name
            .word()
            .filter(|word| matches!(*word, "raise" | "is_in" | "is_done" | "time_in" | "take"))?;
        let has_path = index >= 2 && starts_with(&level[index - 2..], "::");
        let group = arguments.group().filter(|_| bang.is_punct('!') && !has_path)?;
        let mut arguments = tokens::read(group.stream());
        if arguments.last().is_some_and(|last| last.is_punct(',')) {
            arguments.pop();
        }
        let span = name.span();
        let piece = match word {
            "raise" => self.raise(span, &arguments, scope, uses),
            "take" => self.take(span, &arguments, scope, uses),
            "is_in" if arguments.iter().any(|token| token.is_punct('|')) => {
                self.is_in_any(span, &arguments, scope, uses)
            }
            _ => self.fact(word, span, &arguments, scope, uses),
        };
        uses.is_broken |= piece.is_none();
        Some(piece.unwrap_or_else(|| {
            Piece::Token(Group::new(Delimiter::Parenthesis, TokenStream::new()).into())
        }))
    }

    /// Answers `is_in(Run)` and `raise(Jump)`, which rustc would take for two unknown names.
    pub(super) fn check_for_missing_bang(&mut self, call: &[Token], uses: &mut Uses) {
        let [name, arguments, ..] = call else { return };
        let Some(word @ ("raise" | "is_in" | "is_done" | "time_in")) = name.word() else { return };
        let arguments =
            arguments.group().map(|group| tokens::read(group.stream())).unwrap_or_default();
        let is_known = |first| {
            if word == "raise" {
                self.event_ids.contains_key(first)
            } else {
                self.state_ids.contains_key(first)
            }
        };
        let is_path = arguments.len() > 1 && starts_with(&arguments[1..], "::");
        if arguments.first().and_then(Token::word).is_some_and(is_known) && !is_path {
            self.errors.report(name.span(), format!("`{word}` is a macro; write `{word}!(…)`"));
            uses.is_broken = true;
        }
    }

    fn raise(
        &mut self,
        span: Span,
        arguments: &[Token],
        scope: Scope,
        uses: &mut Uses,
    ) -> Option<Piece> {
        self.graph.mentions.push(Mention::new(MentionKind::Event, arguments.first()));
        let refusal = match scope.role {
            Role::Guard | Role::Delay => {
                Some("a guard only decides; move `raise!` to the action, after `do`")
            }
            Role::Returning => {
                Some("a query changes nothing; move `raise!` to a plain delegate or to a rule")
            }
            Role::Fault => Some(
                "the call is over when `fault` runs; note the event in the context and send it later",
            ),
            Role::Lending => {
                Some("`with` only says which context to lend; move `raise!` to an `enter` hook")
            }
            Role::Showing | Role::Opening => Some(
                "this code runs between the device's steps; move `raise!` to an `enter` hook or to an answer",
            ),
            Role::Awaiting => Some(
                "a future starts between the machine's calls; move `raise!` to an `enter` hook or to an answer",
            ),
            _ if arguments.is_empty() => Some("`raise!` needs an event; write `raise!(Name)`"),
            _ => None,
        };
        if let Some(message) = refusal {
            self.errors.report(span, message);
            return None;
        }
        let first = arguments[0].ident().filter(|_| !starts_with(&arguments[1..], "::"));
        if let (Some(Events::External(events)), Some(name), [_]) =
            (&self.graph.events, first, arguments)
        {
            if events.references == 0 && events.is_ambiguous(name) {
                uses.raised.push(None);
                return Some(Piece::RaiseNamed(name.clone(), span));
            }
        }
        let has_variants = match &self.graph.events {
            Some(Events::External(events)) => events.path.is_some() && events.references == 0,
            _ => true,
        };
        let names_variant = |name: &&Ident| {
            self.event_ids.contains_key(&key(name))
                || self.delegate_ids.contains_key(&key(name))
                || (key(name).starts_with(char::is_uppercase) && has_variants)
        };
        let variant = first.filter(names_variant);
        uses.raised.push(variant.map(key));
        let Some(name) = variant else {
            if self.graph.events.is_none() {
                self.report_no_events(span, "…");
                return None;
            }
            return Some(Piece::Raise {
                span,
                variant: None,
                rest: self.pieces(arguments, scope, uses),
            });
        };
        if !matches!(self.graph.events, Some(Events::External(_))) {
            self.event(name)?;
        }
        let rest = self.pieces(&arguments[1..], scope, uses);
        Some(Piece::Raise { span, variant: Some(name.clone()), rest })
    }

    fn only_name(&mut self, span: Span, arguments: &[Token], usage: &str) -> Option<Ident> {
        if let [only] = arguments {
            if let Some(name) = only.ident() {
                return Some(name.clone());
            }
        }
        let span = arguments.first().map_or(span, Token::span);
        self.errors.report(span, format!("expected one name, with no path; write `{usage}`"));
        None
    }

    fn fact(
        &mut self,
        word: &str,
        span: Span,
        arguments: &[Token],
        scope: Scope,
        uses: &mut Uses,
    ) -> Option<Piece> {
        self.graph.mentions.push(Mention::new(MentionKind::State, arguments.first()));
        let several = if word == "is_in" { "` or `is_in!(A | B)" } else { "" };
        let name = self.only_name(span, arguments, &format!("{word}!(State){several}"))?;
        let is_machine = name == self.graph[ROOT].name && !self.state_ids.contains_key(&key(&name));
        let state = if is_machine && word == "time_in" { ROOT } else { self.state(&name)? };
        if matches!(scope.role, Role::Setup | Role::Lending) {
            self.errors.report(span, format!("this code sees only the context, as the states are being replaced; move `{word}!` to an `enter` hook"));
            return None;
        }
        let fact = match word {
            "is_in" => Fact::IsIn(state),
            "is_done" => Fact::IsDone(state),
            _ if scope.state.is_some_and(|own| self.graph.covers(state, own)) => {
                Fact::TimeIn(state)
            }
            _ => {
                self.errors.report(name.span(), format!("the clock of `{name}` is not visible here; use `time_in!` in `{name}` or in a state inside it"));
                return None;
            }
        };
        uses.facts.push((fact, name.span()));
        Some(Piece::Fact(fact, span))
    }

    /// `is_in!(A | B)`.
    fn is_in_any(
        &mut self,
        span: Span,
        arguments: &[Token],
        scope: Scope,
        uses: &mut Uses,
    ) -> Option<Piece> {
        let own = Span::mixed_site().located_at(span);
        let mut pieces = Vec::new();
        for name in arguments.split(|token| token.is_punct('|')) {
            if !pieces.is_empty() {
                pieces.extend(quote::quote_spanned!(own=> ||).into_iter().map(Piece::Token));
            }
            pieces.push(self.fact("is_in", span, name, scope, uses)?);
        }
        let mut parentheses = Group::new(Delimiter::Parenthesis, TokenStream::new());
        parentheses.set_span(own);
        Some(Piece::Group(parentheses, pieces))
    }

    fn take(
        &mut self,
        span: Span,
        arguments: &[Token],
        scope: Scope,
        uses: &mut Uses,
    ) -> Option<Piece> {
        let name = self.only_name(span, arguments, "take!(field)")?;
        let Some(state) = scope.state.filter(|_| matches!(scope.role, Role::Action | Role::Field))
        else {
            self.errors.report(span, "`take!` works only in the action or the target's fields of a rule; move it there, in a rule that leaves the state");
            return None;
        };
        let Some(field) = self.visible_field(state, &key(&name)) else {
            if !self.lost_fields.contains(&key(&name)) {
                let fields = self.graph.lineage(state).gather(|state| &self.graph[state].fields);
                let names: Vec<String> = fields.map(|field| key(&field.name)).collect();
                let advice = closest(&key(&name), names.iter().map(String::as_str)).map_or_else(
                    || "`take!` moves `data` of the rule's state or of one around it".to_owned(),
                    |meant| format!("did you mean `{meant}`?"),
                );
                self.errors.report(name.span(), format!("no field `{name}` here; {advice}"));
            }
            return None;
        };
        if field.state == ROOT {
            self.errors.report(name.span(), format!("the machine's own data never exits; make `{name}` an `Option` and call `{name}.take()`"));
            return None;
        }
        uses.takes.push((field, name.span()));
        Some(Piece::Take(field, name.span()))
    }

    /// A literal with the suffix `s`, `ms`, `us` or `ns`.
    pub(super) fn duration(&mut self, literal: &str, span: Span, uses: &mut Uses) -> Option<Piece> {
        let unit_start =
            literal.find(|letter: char| !letter.is_ascii_digit() && !"._".contains(letter))?;
        let (number, unit) = literal.split_at(unit_start);
        let decimals = match unit {
            _ if number.is_empty() => return None,
            "s" => Some(9),
            "ms" => Some(6),
            "us" => Some(3),
            "ns" => Some(0),
            "m" | "min" | "h" | "sec" | "secs" => None,
            _ => return None,
        };
        let message = match decimals.map(|decimals| nanoseconds(&number.replace('_', ""), decimals))
        {
            _ if matches!(self.graph.time, TimeType::U32 | TimeType::U64) => {
                "this machine counts time in a unit of its own; write a plain number, or use `time Duration;`"
            }
            Some(Some(nanoseconds)) => return Some(Piece::Nanoseconds(nanoseconds, span)),
            Some(None) => {
                "this time is not a whole number of nanoseconds that a `Duration` holds; round it"
            }
            None => "a time has the unit `s`, `ms`, `us` or `ns`; convert it to one of them",
        };
        self.errors.report(span, message);
        uses.is_broken = true;
        None
    }
}

/// Shifts a decimal `number` left by `decimals` places, without rounding.
fn nanoseconds(number: &str, decimals: usize) -> Option<u128> {
    let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
    let fraction = fraction.trim_end_matches('0');
    let shifted: u128 = format!("{whole}{fraction:0<decimals$}").parse().ok()?;
    (fraction.len() <= decimals && shifted <= std::time::Duration::MAX.as_nanos())
        .then_some(shifted)
}
