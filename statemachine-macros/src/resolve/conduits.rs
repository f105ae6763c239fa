//! Conduits: their branches, their parameters, and the arguments that a target gives them.

use proc_macro2::{Ident, Span};

use super::code::{Code, Role, Scope};
use super::graph::{Attempt, Binding, Branch, ConduitId, Effect, Lint, Parameter, Rust, Target};
use super::lifetimes::with_lifetimes;
use super::locals::{self, Locals};
use super::patterns::collect_bindings;
use super::{Resolver, key};
use crate::parse::syntax;
use crate::tokens::{self, Token};

impl Parameter {
    /// Whether it may borrow from what a transition changes, and so cannot outlast the selection.
    pub fn is_borrowed(&self) -> bool {
        let mut is_borrowed = false;
        with_lifetimes(&self.ty, &mut || {
            is_borrowed = true;
            proc_macro2::TokenStream::new()
        });
        is_borrowed
    }
}

impl Resolver<'_> {
    pub(super) fn conduit_body(
        &mut self,
        id: ConduitId,
        condition: Option<&[Token]>,
        branches: Vec<syntax::Branch>,
    ) {
        let parameters = &self.graph[id].parameters;
        let bindings: Vec<Binding> =
            parameters.iter().map(|own| Binding::plain(&own.name)).collect();
        let borrowed: Vec<Ident> =
            parameters.iter().filter(|own| own.is_borrowed()).map(|own| own.name.clone()).collect();
        let guard_scope =
            Scope { bindings: &bindings, borrowed: &borrowed, ..Scope::detached(Role::Guard) };
        let action_scope = guard_scope.with_role(Role::Action);
        self.graph[id].condition = condition.map(|condition| self.code(condition, guard_scope));
        for branch in branches {
            let branch = Branch {
                span: branch.span,
                guard: branch.guard.map(|guard| self.code(&guard, guard_scope)),
                target: self.target(branch.target, action_scope),
                action: branch.action.map(|action| self.code(&action, action_scope)),
            };
            self.graph[id].branches.push(branch);
        }
    }

    /// rustc would only say that it cannot find the name.
    pub(super) fn refuses_borrowed(
        &mut self,
        rust: &[Token],
        locals: &Locals,
        scope: Scope,
    ) -> bool {
        let is_used = |name: &&Ident| locals::has_variable(rust, name) && !locals.declares(name);
        let Some(name) = scope.borrowed.iter().find(is_used).filter(|_| !scope.role.is_read_only())
        else {
            return false;
        };
        let mut span = None;
        tokens::walk(rust, &mut |level, index| {
            if level[index].ident() == Some(name) && locals::is_variable(level, index) {
                span.get_or_insert(level[index].span());
            }
        });
        self.errors.report(
            span.unwrap_or(name.span()),
            format!("`{name}` is a reference, which only the conditions of a conduit see; pass what this code needs by value"),
        );
        true
    }

    /// The arguments are written after the `try`, but are evaluated before it.
    pub(super) fn refuse_tried_arguments(
        &mut self,
        effect: &mut Effect,
        attempt: Option<&Attempt<Code>>,
    ) {
        let Effect::Go { target: Target::Conduit(_, _, arguments), .. } = effect else { return };
        let mut tried = Vec::new();
        collect_bindings(
            attempt.and_then(|own| own.pattern.as_deref()).unwrap_or_default(),
            &mut tried,
        );
        for argument in arguments {
            if let Some(Binding { name, .. }) =
                tried.iter().find(|own| argument.mentions(&own.name))
            {
                self.errors.report(argument.span, format!("a conduit chooses before the `try` has bound `{name}`; put `{name}` in the data of a state that goes on by `always`"));
                argument.uses.is_broken = true;
            }
        }
    }

    /// The conduit that `goals` name, if they name one.
    pub(super) fn conduit_named(&self, goals: &[syntax::Goal]) -> Option<ConduitId> {
        let [syntax::Goal::State { name, .. }] = goals else { return None };
        self.conduit_ids.get(&key(name)).copied().filter(|_| !self.ambiguous.contains(&key(name)))
    }

    pub(super) fn conduit_target(
        &mut self,
        id: ConduitId,
        goal: &syntax::Goal,
        scope: Scope,
    ) -> Option<Target> {
        let syntax::Goal::State { name, fields, arguments } = goal else { return None };
        let names: Vec<String> =
            self.graph[id].parameters.iter().map(|own| own.name.to_string()).collect();
        let (span, written): (Span, &[Rust]) =
            arguments.as_ref().map_or((name.span(), &[]), |(span, written)| (*span, written));
        if written.len() != names.len() {
            let message = if names.is_empty() {
                format!(
                    "conduit `{name}` takes no arguments; declare them, as in `conduit {name}(roll: f32)`"
                )
            } else {
                let (count, plural) = (names.len(), if names.len() == 1 { "" } else { "s" });
                format!(
                    "conduit `{name}` takes {count} argument{plural}, not {}; write `{name}({})`",
                    written.len(),
                    names.join(", ")
                )
            };
            self.errors.report(span, message);
            self.graph.doubts.unsure.push(Lint::UnreachableState);
            return None;
        }
        if let Some((field, _)) = fields.first() {
            self.errors.report(
                field.span(),
                format!("conduit `{name}` has no fields; give them to the targets of its branches"),
            );
        }
        let arguments = written.iter().map(|argument| self.code(argument, scope)).collect();
        Some(Target::Conduit(id, name.span(), arguments))
    }
}
