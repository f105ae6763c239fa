//! Queries: delegates that have a type, and whose bindings give a value.

use super::Resolver;
use super::code::{Code, Role, Scope};
use super::graph::{Binding, ROOT, Trigger};
use crate::parse::syntax;
use crate::tokens::Token;

impl Resolver<'_> {
    pub(super) fn query_defaults(&mut self) {
        for index in 0..self.graph.delegates.len() {
            let delegate = &mut self.graph.delegates[index];
            let Some(default) = delegate.default.take() else { continue };
            let bindings: Vec<Binding> =
                delegate.parameters.iter().map(|own| Binding::plain(&own.name)).collect();
            let scope = Scope { bindings: &bindings, ..Scope::within(ROOT, Role::Returning) };
            let default = self.query_value(index, &default, scope);
            self.graph.query_defaults.push((index, default));
        }
    }

    /// `?` gives an early value, as in a function, if the type of the query has a place for one.
    pub(super) fn query_value(&mut self, delegate: usize, rust: &[Token], scope: Scope) -> Code {
        let output = self.graph.delegates[delegate].output.as_deref();
        let mut path = output.unwrap_or_default().iter().take_while(|token| !token.is_punct('<'));
        let is_matched = path.any(|token| {
            token.word().is_some_and(|word| word.ends_with("Option") || word.ends_with("Result"))
        });
        self.code(rust, Scope { role: Role::Returning, is_matched, ..scope })
    }

    /// Whether a binding gives a value if, and only if, its delegate is a query.
    pub(super) fn fits_its_delegate(&mut self, rule: &syntax::Rule, trigger: &Trigger) -> bool {
        let &Trigger::Bind { delegate, span, .. } = trigger else { return true };
        let name = &self.graph.delegates[delegate].name;
        let (span, message) = match (&rule.effect, self.graph.delegates[delegate].output.is_some())
        {
            (syntax::Effect::Return(span, _), false) => (
                *span,
                format!(
                    "delegate `{name}` returns no value; declare it as a query, `{name}(…) -> Type = default;`"
                ),
            ),
            (syntax::Effect::Return(..), true) => match &rule.attempt {
                Some(attempt) => (
                    attempt.span,
                    "a query takes no `try`; remove it, and return an `Option` or a `Result`"
                        .to_owned(),
                ),
                None => return true,
            },
            // The type may be the mistake, and is reported.
            (_, true) if self.graph.delegates[delegate].default.is_none() => return false,
            (_, true) => (
                span,
                format!(
                    "`{name}` is a query, so its binding has a value and no target or action; write `bind {name}(…) return value;`"
                ),
            ),
            (_, false) => return true,
        };
        self.errors.report(span, message);
        false
    }
}
