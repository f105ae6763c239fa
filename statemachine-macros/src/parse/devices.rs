//! The setting and the clauses of a device.

use super::syntax::{Clause, DeviceClause, DeviceSetting, Rust};
use super::{Parsed, Parser, extent};
use crate::tokens::{self, Cursor, starts_with};

impl Parser<'_> {
    /// `;` or `-> Type;`, after `device`.
    pub(super) fn device(&mut self, input: &mut Cursor) -> Parsed<DeviceSetting> {
        let span = input.previous_span();
        let output = if input.eat("->") { Some(self.ty(input)?) } else { None };
        self.end_of_clause(input)?;
        Ok(DeviceSetting { span, output })
    }

    /// Reads the clause whose `keyword` has just been eaten.
    pub(super) fn device_clause(&mut self, input: &mut Cursor, keyword: &str) -> Parsed<Clause> {
        let span = input.previous_span();
        let clause = match keyword {
            "show" if input.peek().is_some_and(|next| next.group().is_none()) => {
                return Err(self.errors.report(
                    span,
                    "`show` writes its content; use `show(out) { writeln!(out, …) }`",
                ));
            }
            "show" => DeviceClause::Show(self.callback(input, keyword, "out")?),
            "ask" => DeviceClause::Ask(self.expression(input, "a kind of input")?),
            "open" => DeviceClause::Open(self.expression(input, "a started device")?),
            "result" => DeviceClause::Result(self.expression(input, "the device's result")?),
            _ => DeviceClause::Cancel,
        };
        if keyword != "show" {
            self.end_of_clause(input)?;
        }
        Ok(Clause::Device(span, clause))
    }

    /// The pattern after `answer`, which may be left out.
    pub(super) fn answer_pattern(&mut self, input: &mut Cursor) -> Parsed<Rust> {
        let pattern = input.take(extent::pattern(input.rest())).to_vec();
        let is_range = pattern.len() > 1 && starts_with(&pattern[pattern.len() - 2..], "..");
        match pattern.last().map(|last| &last.kind) {
            Some(tokens::Kind::Punct(..)) if !is_range => {
                Err(self.expected(input, "the rest of the pattern"))
            }
            _ => Ok(pattern),
        }
    }
}
