//! Rules: a trigger, a guard, an effect and an action.

use proc_macro2::Delimiter;

use super::mentions::MentionKind;
use super::syntax::{Alternative, Attributes, Effect, Lint, Rule, Rust, Shape, Trigger};
use super::{Parsed, Parser, extent};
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
        let is_when = matches!(trigger, Trigger::When(_) | Trigger::WhenLet { .. });
        if is_when && input.word() == Some("if") {
            return Err(self.errors.report(
                input.span(),
                "`when` has no separate guard; put the condition in its expression",
            ));
        }
        let mut guard = self.guard(input)?;
        let effect = match keyword {
            "defer" => Effect::Defer,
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
        let action = match effect {
            Effect::Defer | Effect::Forward(_) => self.end_of_clause(input).map(|()| None)?,
            Effect::Stay | Effect::Go { .. } => self.action_and_end(input)?,
        };
        Ok(Rule { attributes, span, trigger, guard, effect, action })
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
            "bind" => self.bind(input)?,
            "answer" => Trigger::Answer(self.answer_pattern(input)?),
            "always" => Trigger::Always,
            "when" if input.eat_word("let").is_some() => {
                let pattern = input.take(extent::let_pattern(input.rest())).to_vec();
                if pattern.is_empty() || input.at("=>") || !input.eat("=") {
                    return Err(self.expected(input, "`pattern = value` after `when let`"));
                }
                let value = self.expression(input, "a value")?;
                self.refuse_let(&value)?;
                Trigger::WhenLet { pattern, value }
            }
            "when" => Trigger::When(self.condition(input)?),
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
        let patterns =
            patterns.split(|token| token.is_punct(',')).filter(|pattern| !pattern.is_empty());
        Ok(Trigger::Bind { delegate, patterns: patterns.map(<[_]>::to_vec).collect() })
    }

    /// `A | B { x }`. A binding of the whole event is repeated on each alternative.
    fn alternatives(
        &mut self,
        input: &mut Cursor,
        outer_binding: &[tokens::Token],
    ) -> Parsed<Vec<Alternative>> {
        let mut alternatives = Vec::new();
        input.eat("|");
        loop {
            input.open_fragment();
            let at_sign =
                input.rest().iter().take(4).take_while(|token| token.word().is_some()).count();
            let is_bound =
                at_sign > 0 && input.rest().get(at_sign).is_some_and(|token| token.is_punct('@'));
            let binding =
                [outer_binding, input.take(if is_bound { at_sign + 1 } else { 0 })].concat();
            if let Some(group) = input.eat_group(Delimiter::Parenthesis) {
                let inside = &mut Cursor::inside(&group);
                alternatives.extend(self.alternatives(inside, &binding)?);
                if !inside.is_done() {
                    return Err(self.expected(inside, "`|` or `)`"));
                }
            } else {
                alternatives.push(Alternative { binding, shape: self.shape(input)? });
            }
            if !input.eat("|") {
                return Ok(alternatives);
            }
        }
    }

    fn shape(&mut self, input: &mut Cursor) -> Parsed<Shape> {
        if let Some(span) = input.eat_word("_") {
            return Ok(Shape::Any(span));
        }
        let is_bool = matches!(input.word(), Some("true" | "false"));
        let length = if is_bool { 1 } else { extent::value_pattern(input.rest()) };
        if length > 0 {
            return Ok(Shape::Value(input.take(length).to_vec()));
        }
        let name = self.unqualified_name(input, MentionKind::Event)?;
        if name == "done" {
            return Err(self.errors.report(
                name.span(),
                "`done` is not an event; give it a plain `on done` rule of its own",
            ));
        }
        let is_block = |group: &proc_macro2::Group| {
            tokens::read(group.stream()).iter().any(|token| token.is_punct(';'))
        };
        let payload = match input.peek().and_then(tokens::Token::group) {
            Some(group) if !is_block(group) => input
                .eat_group(Delimiter::Parenthesis)
                .or_else(|| input.eat_group(Delimiter::Brace)),
            _ => None,
        };
        Ok(Shape::Variant { name, payload })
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
        let mut outside_blocks =
            condition.iter().take_while(|token| !token.is_word("if") && !token.is_word("while"));
        match outside_blocks.find(|token| token.is_word("let")) {
            Some(token) => Err(self.errors.report(
                token.span(),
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
