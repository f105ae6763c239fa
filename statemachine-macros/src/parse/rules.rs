//! Rules: a trigger, a guard, an effect and an action.

use proc_macro2::{Delimiter, Span};

use super::expect::is_between_clauses;
use super::extent::{self, Braces};
use super::mentions::MentionKind;
use super::syntax::{Attributes, Effect, Link, Lint, Rule, Rust, Trigger};
use super::{Parsed, Parser};
use crate::tokens::{self, Cursor};

impl Parser<'_> {
    /// Reads the rule whose `keyword` has just been eaten.
    pub(super) fn rule(
        &mut self,
        input: &mut Cursor,
        keyword: &str,
        attributes: Attributes,
    ) -> Parsed<Rule> {
        let span = input.previous_span();
        let trigger = self.trigger(input, keyword)?;
        let is_when = matches!(trigger, Trigger::When(_) | Trigger::WhenLet(_));
        if is_when && input.word() == Some("if") {
            return Err(self.errors.report(
                input.span(),
                "`when` has no separate guard; put the condition in its expression",
            ));
        }
        let mut guard = self.guard(input)?;
        let after_guard = input.position();
        let attempt = self.attempt(input, keyword)?;
        let ends_in_block = attempt.is_some()
            && input.since(0).last().is_some_and(|last| last.is_group(Delimiter::Brace));
        if attempt.is_some() && input.word() == Some("if") {
            return Err(self
                .errors
                .report(input.span(), "the guard comes before `try`; write `if … try …`"));
        }
        let effect = match keyword {
            "defer" => Effect::Defer(self.buffer_time(input, guard.is_some())?),
            _ if input.word() == Some("for") => {
                let message = "only `defer` keeps an event for a time; put `defer … for …;` where the event has to wait";
                return Err(self.errors.report(input.span(), message));
            }
            _ if input.word() == Some("return") => self.query_value(input, keyword)?,
            "forward" if self.arrow(input) => {
                Effect::Forward(Some(self.expression(input, "the event to forward")?))
            }
            "forward" => Effect::Forward(None),
            _ if self.arrow(input) => self.transition(input)?,
            _ => Effect::Stay,
        };
        if guard.is_none() && matches!(effect, Effect::Go { .. }) && input.word() == Some("if") {
            self.errors
                .report(input.span(), "the guard comes before the target; write `if … => Target`");
            guard = self.guard(input)?;
        }
        if input.word() == Some("try") {
            let message = "a rule has one `try`, before its target; write `try … => Target`, with a block for several steps";
            return Err(self.errors.report(input.span(), message));
        }
        let action = match effect {
            Effect::Stay if ends_in_block && is_between_clauses(input) => None,
            Effect::Return(..) if input.word() == Some("do") || input.at("=>") => {
                let message = "a query only answers, so its binding has no target or action; remove this part";
                return Err(self.errors.report(input.span(), message));
            }
            Effect::Return(_, ref value)
                if value[value.len() - 1].is_group(Delimiter::Brace)
                    && is_between_clauses(input) =>
            {
                None
            }
            Effect::Defer(_) | Effect::Forward(_) | Effect::Return(..) => {
                self.end_of_clause(input).map(|()| None)?
            }
            Effect::Stay | Effect::Go { .. } => self.action_and_end(input)?,
        };
        let is_timer = matches!(trigger, Trigger::After(_) | Trigger::Every(_));
        let consequence = if is_timer { input.since(after_guard).to_vec() } else { Vec::new() };
        Ok(Rule { attributes, span, trigger, guard, attempt, effect, action, consequence })
    }

    /// The `for d` of a `defer`, if it has one.
    fn buffer_time(&mut self, input: &mut Cursor, has_guard: bool) -> Parsed<Option<(Span, Rust)>> {
        let Some(span) = input.eat_word("for") else { return Ok(None) };
        let time = self.expression(input, "how long to keep the event")?;
        if !has_guard && input.word() == Some("if") {
            let message = "the guard comes before `for`; write `defer … if … for …`";
            return Err(self.errors.report(input.span(), message));
        }
        Ok(Some((span, time)))
    }

    fn query_value(&mut self, input: &mut Cursor, keyword: &str) -> Parsed<Effect> {
        let span = input.take(1)[0].span();
        if keyword != "bind" {
            let message = "only the binding of a query returns a value; write `do …` for an action";
            return Err(self.errors.report(span, message));
        }
        let value = self.expression(input, "the query's value")?;
        if input.word() == Some("if") {
            let message = "the guard comes before `return`; write `if … return …`";
            return Err(self.errors.report(input.span(), message));
        }
        Ok(Effect::Return(span, value))
    }

    fn transition(&mut self, input: &mut Cursor) -> Parsed<Effect> {
        if input.at_group(Delimiter::Brace) {
            self.gaps.unsure.push(Lint::UnreachableState);
            return Err(self.errors.report(
                input.previous_span(),
                "`=>` leads to a state; name one, or write `do { … }` to run code",
            ));
        }
        Ok(Effect::Go { reenter: input.eat_word("reenter"), target: self.target(input)? })
    }

    fn trigger(&mut self, input: &mut Cursor, keyword: &str) -> Parsed<Trigger> {
        let is_priority = keyword == "priority";
        if is_priority && input.eat_word("on").is_none() {
            return Err(self.expected(input, "`on` after `priority`"));
        }
        Ok(match keyword {
            "on" if input.word() == Some("done") => self.done(input)?,
            "on" | "priority" | "defer" | "forward"
                if self.has_error_setting && input.word() == Some("error") =>
            {
                self.on_error(input, keyword)?
            }
            "bind" => self.bind(input)?,
            "answer" => Trigger::Answer(self.answer_pattern(input)?),
            "always" => Trigger::Always,
            "when" => self.when(input)?,
            "after" => Trigger::After(self.expression(input, "a delay")?),
            "every" => Trigger::Every(self.expression(input, "a period")?),
            _ => Trigger::Event { alternatives: self.alternatives(input, &[])?, is_priority },
        })
    }

    fn done(&mut self, input: &mut Cursor) -> Parsed<Trigger> {
        let span = input.take(1)[0].span();
        let Some(group) = input.eat_group(Delimiter::Parenthesis) else {
            return Ok(Trigger::Done { span, state: None });
        };
        let inside = &mut Cursor::inside(&group);
        self.mention(MentionKind::State, inside);
        let state = self.name(inside, "the name of a state")?;
        if !inside.is_done() {
            return Err(self
                .errors
                .report(inside.span(), "`done` names one state; write a rule for each"));
        }
        Ok(Trigger::Done { span, state: Some(state) })
    }

    fn bind(&mut self, input: &mut Cursor) -> Parsed<Trigger> {
        self.gaps.unsure.extend(input.word().is_none().then_some(Lint::UnboundDelegate));
        let delegate = self.name(input, "the name of a delegate")?;
        let Some(group) = input.eat_group(Delimiter::Parenthesis) else {
            let message = if delegate.to_string().starts_with(char::is_uppercase) {
                format!("`bind` is for delegates; write `on {delegate}` for an event")
            } else {
                format!("a binding lists the delegate's arguments; write `bind {delegate}(…)`")
            };
            return Err(self.errors.report(delegate.span(), message));
        };
        let patterns = tokens::read(group.stream());
        let patterns = extent::split_patterns(&patterns).into_iter();
        Ok(Trigger::Bind { delegate, patterns: patterns.map(<[_]>::to_vec).collect() })
    }

    fn when(&mut self, input: &mut Cursor) -> Parsed<Trigger> {
        let outline = extent::outline(input.rest(), Braces::StructLiteral);
        if outline.lets.is_empty() {
            return self.condition(input).map(Trigger::When);
        }
        let joints = |operator| -> Vec<usize> {
            let joints = outline.joints.iter().copied();
            joints.filter(|&at| tokens::starts_with(&input.rest()[at..], operator)).collect()
        };
        let mut ends = joints("&&");
        match joints("||").first() {
            Some(_) if outline.lets == [0] => ends.clear(),
            Some(&at) => {
                let message = "only `&&` can join a `let` to a condition; put this `||` and its operands in parentheses";
                return Err(self.errors.report(input.rest()[at].span(), message));
            }
            None => {}
        }
        let (start, mut links) = (input.position(), Vec::new());
        for end in ends {
            links.push(self.link(input, start + end)?);
            input.eat("&&");
        }
        links.push(self.link(input, start + outline.length)?);
        Ok(Trigger::WhenLet(links))
    }

    /// Reads up to the position `end`.
    fn link(&mut self, input: &mut Cursor, end: usize) -> Parsed<Link<Rust>> {
        let mut pattern = None;
        if input.eat_word("let").is_some() {
            let written = input.take(extent::pattern(input.rest())).to_vec();
            if written.is_empty() || !extent::is_assignment(input.rest()) {
                return Err(self.expected(input, "`pattern = value` after `when let`"));
            }
            input.take(1);
            pattern = Some(written);
        }
        let what = if pattern.is_some() { "a value" } else { "a condition" };
        let value = self.piece(input, end.saturating_sub(input.position()), what)?;
        self.refuse_let(&value)?;
        Ok(Link { pattern, value })
    }

    pub(super) fn guard(&mut self, input: &mut Cursor) -> Parsed<Option<Rust>> {
        input.eat_word("if").map(|_| self.condition(input)).transpose()
    }

    fn condition(&mut self, input: &mut Cursor) -> Parsed<Rust> {
        let condition = self.expression(input, "a condition")?;
        self.refuse_let(&condition)?;
        Ok(condition)
    }

    pub(super) fn refuse_let(&mut self, condition: &[tokens::Token]) -> Parsed<()> {
        match extent::outline(condition, Braces::StructLiteral).lets.first() {
            Some(&at) => Err(self.errors.report(
                condition[at].span(),
                "a guard cannot bind with `let`; test with `matches!`, or bind with `when let` or in the action",
            )),
            None => Ok(()),
        }
    }

    pub(super) fn action_and_end(&mut self, input: &mut Cursor) -> Parsed<Option<Rust>> {
        let has_keyword = input.eat_word("do").is_some();
        let action = if input.at_group(Delimiter::Brace) {
            if !has_keyword {
                self.errors.report(input.span(), "an action follows `do`; write `do { … }`");
            }
            input.take(1).to_vec()
        } else if has_keyword {
            self.expression(input, "an action")?
        } else {
            return self.end_of_clause(input).map(|()| None);
        };
        if input.at("=>") {
            return Err(self.errors.report(
                input.span(),
                "the target comes before the action; write `=> Target do …`",
            ));
        }
        if !action[0].is_group(Delimiter::Brace) || input.at(";") || input.at(",") {
            self.end_of_clause(input)?;
        }
        Ok(Some(action))
    }
}
