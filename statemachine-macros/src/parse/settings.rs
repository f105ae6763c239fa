//! The clauses that apply to the whole machine.

use proc_macro2::Delimiter;

use super::syntax::{Attributes, Delegate, Events, TimeType, Variant};
use super::{Parsed, Parser};
use crate::tokens::Cursor;

impl Parser<'_> {
    /// Reads the setting whose `keyword` has just been eaten.
    pub(super) fn setting(
        &mut self,
        input: &mut Cursor,
        keyword: &str,
        attributes: Attributes,
    ) -> Parsed<()> {
        let span = input.previous_span();
        if self.depth > 0 {
            self.errors.report(
                span,
                format!("`{keyword}` applies to the whole machine; move it out of the state"),
            );
        }
        macro_rules! set {
            ($setting:ident, $value:expr) => {{
                let is_enabled = !attributes.is_disabled;
                let value = $value;
                if is_enabled && self.once(self.settings.$setting.is_some(), span, keyword) {
                    self.settings.$setting = Some(value);
                }
            }};
        }
        match keyword {
            "events" => set!(events, self.events(input, attributes)?),
            "typestate" => set!(typestate, self.end_of_clause(input).map(|()| span)?),
            "dry_run" => set!(dry_run, self.end_of_clause(input).map(|()| span)?),
            "device" => set!(device, self.device(input)?),
            "error" => {
                if let Some(slip) =
                    ["=", ":"].into_iter().find(|slip| input.at(slip) && !input.at("::"))
                {
                    let message = format!("the type follows `error` directly; remove `{slip}`");
                    self.errors.report(input.span(), message);
                    input.eat(slip);
                }
                set!(error, self.ty(input)?);
                self.end_of_clause(input)?;
            }
            "time" => {
                set!(time, self.time(input)?);
                self.end_of_clause(input)?;
            }
            "queue" => set!(queue, self.number(input, keyword, u16::MAX.into())?),
            "settle" => set!(settle, self.number(input, keyword, u32::MAX)?),
            "fault" => set!(fault, self.callback(input, keyword, "fault")?),
            _ => {
                let delegates = self.delegates(input)?;
                if !attributes.is_disabled {
                    self.settings.delegates.extend(delegates);
                }
            }
        }
        Ok(())
    }

    fn events(&mut self, input: &mut Cursor, attributes: Attributes) -> Parsed<Events> {
        let span = input.previous_span();
        if input.eat("=") {
            let ty = self.ty(input)?;
            self.end_of_clause(input)?;
            return Ok(Events::External(ty));
        }
        let variants =
            self.items(input, ",", "`{ Name, … }` or `= Type;` after `events`", Self::variant)?;
        Ok(Events::Declared { span, attributes, variants })
    }

    fn variant(&mut self, input: &mut Cursor, attributes: Attributes) -> Parsed<Variant> {
        let name = self.name(input, "the name of an event")?;
        let payload =
            input.eat_group(Delimiter::Brace).or_else(|| input.eat_group(Delimiter::Parenthesis));
        let discriminant =
            if input.eat("=") { Some(self.expression(input, "a discriminant")?) } else { None };
        Ok(Variant { attributes, name, payload, discriminant })
    }

    fn delegates(&mut self, input: &mut Cursor) -> Parsed<Vec<Delegate>> {
        self.items(input, ";", "`{ name(…); … }` after `delegates`", Self::delegate)
    }

    fn delegate(&mut self, input: &mut Cursor, attributes: Attributes) -> Parsed<Delegate> {
        if let Some(span) = input.eat_word("fn") {
            self.errors.report(span, "a delegate is declared by its name alone; remove `fn`");
        }
        let name = self.name(input, "the name of a delegate")?;
        let parameters = if let Some(group) = input.eat_group(Delimiter::Parenthesis) {
            self.separated(&mut Cursor::inside(&group), |parser, input| {
                parser.parameter(input, "an argument, as in `axis: f32`")
            })?
        } else {
            self.errors
                .report(name.span(), format!("a delegate lists its arguments; write `{name}()`"));
            Vec::new()
        };
        let arrow = input.span();
        let output = if input.eat("->") { Some(self.ty(input)?) } else { None };
        let default =
            if input.eat("=") { Some(self.expression(input, "a default value")?) } else { None };
        match (&output, &default) {
            (Some(_), None) => {
                let message = format!(
                    "query `{name}` has no value for when no state answers; add `= default` after its type"
                );
                self.errors.report(arrow, message);
            }
            (None, Some(_)) => {
                let message = format!("a query has a type; write `{name}(…) -> Type = default;`");
                return Err(self.errors.report(arrow, message));
            }
            _ => {}
        }
        Ok(Delegate { attributes, name, parameters, output, default })
    }

    /// A braced list in which a broken item does not take its neighbours with it.
    fn items<T>(
        &mut self,
        outer: &mut Cursor,
        separator: &str,
        what: &str,
        item: fn(&mut Self, &mut Cursor, Attributes) -> Parsed<T>,
    ) -> Parsed<Vec<T>> {
        let input = &mut Cursor::inside(&self.group(outer, Delimiter::Brace, what)?);
        outer.eat(";");
        let mut items = Vec::new();
        while !input.is_done() {
            let attributes = self.attributes(input);
            if self.skip_macro_call(input) {
                continue;
            }
            let (start, is_disabled) = (input.position(), attributes.is_disabled);
            if is_disabled {
                self.gaps.disabled.extend(input.word().map(str::to_owned));
            }
            let parsed = item(self, input, attributes).and_then(|item| {
                items.extend((!is_disabled).then_some(item));
                self.separator(input, separator)
            });
            if parsed.is_err() {
                while !input.is_done() && !input.eat(separator) {
                    input.take(1);
                }
                self.note_skipped(input, start);
            }
        }
        Ok(items)
    }

    fn separator(&mut self, input: &mut Cursor, separator: &str) -> Parsed<()> {
        if input.is_done() || input.eat(separator) {
            return Ok(());
        }
        if input.word().is_some() || input.at("#") {
            self.errors.report(
                input.previous_span(),
                format!("this item has no end; add `{separator}` after it"),
            );
            return Ok(());
        }
        let reported = self.expected(input, &format!("`{separator}`"));
        if input.eat(",") || input.eat(";") { Ok(()) } else { Err(reported) }
    }

    fn time(&mut self, input: &mut Cursor) -> Parsed<TimeType> {
        let ty = self.ty(input)?;
        let last = &ty[ty.len() - 1];
        let time = match last.word() {
            Some("f32") => TimeType::F32,
            Some("f64") => TimeType::F64,
            Some("Duration") => TimeType::Duration,
            Some("u32") => TimeType::U32,
            Some("u64") => TimeType::U64,
            other => {
                self.errors.report(last.span(), "a machine cannot count time in this type; use `f32`, `f64`, `Duration`, `u32` or `u64`");
                if other.is_some_and(|word| word.starts_with(['u', 'i'])) {
                    TimeType::U32
                } else {
                    TimeType::F32
                }
            }
        };
        Ok(time)
    }
}
