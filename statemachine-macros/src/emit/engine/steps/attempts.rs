//! A rule's `try`, which runs before anything changes and drops the rule if it fails.

use proc_macro2::{Ident, TokenStream};
use quote::quote_spanned;

use super::{actions, choices, mounts};
use crate::emit::engine::{details, patterns, user_code};
use crate::emit::writing::Writer;
use crate::emit::writing::lints::lint_attributes;
use crate::emit::writing::locals::{CALL, OUTCOME, STEP};
use crate::emit::writing::names::{Names, at, ident};
use crate::plan::sharing::{Family, needs_event};
use crate::resolve::graph::{Attempt, Binding, RuleId};
use crate::resolve::patterns::collect_bindings;
use crate::tokens;

/// Leaves the statements of a rule that are [`leavable`].
pub fn leave() -> TokenStream {
    code!(break 'attempt;)
}

pub fn leavable(w: &Writer, rule: RuleId, statements: TokenStream) -> TokenStream {
    if w.graph[rule].attempt.is_some() { code!('attempt: { #statements }) } else { statements }
}

/// Statements that bind the pattern of the `try` of `rule`, or else run `dropped`, which leaves.
pub fn attempt(w: &Writer, rule: RuleId, dropped: &TokenStream) -> TokenStream {
    let Some(Attempt { pattern, ty, value, span }) = &w.graph[rule].attempt else { return code!() };
    let option = &w.names.option;
    let ty = match (pattern, ty) {
        (_, Some(ty)) => tokens::stream(ty),
        (Some(_), None) => code!(_),
        (None, None) => quote_spanned!(at(*span)=> ()),
    };
    let facts = user_code::facts(w, &[value]);
    let result = user_code::attempt(w, value, &ty);
    let verdict = details::verdict(w, rule.0, "TryFailed");
    let watch = value.uses.mount.map(|state| mounts::after_touching_mounted(w, state));
    let bind = pattern.as_ref().map(|pattern| {
        let pattern = patterns::written_pattern(w, rule, pattern, false);
        code!(let #pattern = value;)
    });
    code! {
        #facts
        let result = #result;
        #watch
        let #option::Some(value) = #CALL.errors.check(result) else { #verdict #dropped };
        #bind
    }
}

/// The names that a noted rule carries from its `try` to its action. A delegate's arguments are not
/// among them, since the other regions need those too.
fn carried(w: &Writer, id: RuleId, family: Family) -> Vec<Binding> {
    let rule = &w.graph[id];
    let mut bindings = Vec::new();
    collect_bindings(
        rule.attempt.iter().find_map(|own| own.pattern.as_deref()).unwrap_or_default(),
        &mut bindings,
    );
    for binding in rule.bindings.iter().filter(|_| family.carries_event()) {
        if bindings.iter().all(|own| own.name != binding.name) {
            bindings.push(binding.clone());
        }
    }
    bindings.retain(|binding| rule.effect_code().any(|code| code.mentions(&binding.name)));
    bindings
}

fn carrier(w: &Writer, rule: RuleId) -> Ident {
    ident(&format!("tried_{}", w.rule_name(rule)))
}

/// Runs the `try` of whichever of `rules` is `chosen`, and takes back that choice if it fails.
pub fn of_noted(w: &Writer, family: Family, rules: &[RuleId], chosen: &TokenStream) -> TokenStream {
    let Names { support, option, outcome, .. } = w.names;
    let ty = w.names.hidden("Choice");
    let mut locals = TokenStream::new();
    let mut arms = TokenStream::new();
    for &rule in rules.iter().filter(|&&rule| w.graph[rule].attempt.is_some()) {
        let event = ident(&format!("event_of_{}", w.rule_name(rule)));
        let carrier = carrier(w, rule);
        if family.carries_event() && needs_event(&w.graph[rule]) {
            locals.extend(code!(let mut #event;));
        }
        locals.extend(code!(let mut #carrier = #option::None;));

        let (keep_count, restore_count) = actions::tries_of_guard(w, rule)
            .map(|count| (code!(let count = #STEP.#count;), code!(#STEP.#count = count;)))
            .unzip();
        let bindings = actions::rebind(w, rule, family, Some(&event));
        let leave = leave();
        let dropped = code!(#chosen = #ty::None; #OUTCOME = #support::merge(#OUTCOME, #outcome::Handled); #leave);
        let attempt = attempt(w, rule, &dropped);
        let names = carried(w, rule, family).into_iter().map(|binding| binding.name);
        let body = leavable(
            w,
            rule,
            code!(#keep_count #bindings #restore_count #attempt #carrier = #option::Some((#(#names,)*));),
        );
        let lints = lint_attributes(&w.graph[rule].attributes);
        let pattern = choices::any_of_rule(w, rule);
        // Either copy of a `mut` binding may be the one that is changed.
        arms.extend(code!(#lints #[allow(unused_mut)] #pattern => { #body }));
    }
    code!(#locals match #chosen { #arms _ => {} })
}

/// Binds for the action of a noted rule what its trigger and its `try` have bound.
pub fn rebind(w: &Writer, rule: RuleId, family: Family) -> TokenStream {
    let support = &w.names.support;
    let arguments = (!family.carries_event()).then(|| actions::rebind(w, rule, family, None));
    let bindings = carried(w, rule, family);
    let declared = actions::declared_bindings(&Vec::from_iter(&bindings));
    let carrier = carrier(w, rule);
    code!(#arguments #[allow(unused_mut, unused_variables)] let (#declared) = #support::given(#carrier);)
}
