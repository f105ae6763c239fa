//! `async machine`, and the future that a state awaits.

use proc_macro2::{Delimiter, Span};

use super::Resolver;
use super::code::{Role, Scope};
use super::graph::{ROOT, StateId};
use super::locals::Locals;
use crate::errors::Errors;
use crate::parse::syntax::DeviceSetting;
use crate::tokens::Token;

/// All that needs `async machine` has one cause, and so one error.
const NOT_ASYNC: &str = "not async";

pub fn is_async(
    keyword: Option<Span>,
    device: Option<&DeviceSetting>,
    errors: &mut Errors,
) -> bool {
    if let (Some(_), Some(device)) = (keyword, device) {
        let message = "a device takes a line and answers at once, so it cannot be async; remove `async`, and wait in the code that calls it";
        errors.report_once(NOT_ASYNC.to_owned(), device.span, message);
    }
    keyword.is_some() && device.is_none()
}

impl Resolver<'_> {
    pub(super) fn report_not_async(&mut self, span: Span, what: &str) {
        let name = &self.graph[ROOT].name;
        let message = format!("`{what}` needs an async machine; write `async machine {name}`");
        self.errors.report_once(NOT_ASYNC.to_owned(), span, message);
    }

    pub(super) fn awaits(&mut self, state: StateId, span: Span, future: &[Token]) {
        if self.graph[state].awaits.is_some() {
            let name = &self.graph[state].name;
            let message = format!(
                "`{name}` already awaits a future; join the two, or give each a region of a `parallel`"
            );
            self.errors.report(span, message);
            return;
        }
        let mut code = self.code(future, Scope::within(state, Role::Awaiting));
        let is_lent = |name: &&proc_macro2::Ident| {
            self.graph.context.iter().any(|context| context.name == **name)
                || code.uses.fields.iter().any(|&field| self.graph[field].name == **name)
        };
        if is_async_block(future) {
            if let Some(name) = Locals::of(future).free().iter().find(is_lent) {
                let message = format!(
                    "the future outlives this call, so it cannot borrow `{name}`; copy or clone what it needs first, as in `awaits {{ let own = …; async move {{ … }} }}`"
                );
                self.errors.report(name.span(), message);
                code.uses.is_broken = true;
            }
        }
        self.graph[state].awaits = Some((span, code));
    }
}

fn is_async_block(rust: &[Token]) -> bool {
    matches!(rust, [first, .., last] if rust.len() <= 3 && first.is_word("async") && last.is_group(Delimiter::Brace))
}
