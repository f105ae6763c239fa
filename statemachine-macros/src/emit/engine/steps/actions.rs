//! The part of a step that is the rule's own: its action, and the fields of its target.

use proc_macro2::{Ident, Span, TokenStream};
use quote::quote_spanned;

use super::{attempts, choices, mounts};
use crate::collections::{Gather, sort_by_key};
use crate::emit::engine::conduits::effects;
use crate::emit::engine::states::build;
use crate::emit::engine::states::build::Site;
use crate::emit::engine::user_code::Taken;
use crate::emit::engine::{patterns, triggers, user_code};
use crate::emit::writing::Writer;
use crate::emit::writing::lints::lint_attributes;
use crate::emit::writing::locals::{EVENT, FORWARDED, OUTCOME, STEP};
use crate::emit::writing::names::{Names, at, ident};
use crate::plan::layout::CellId;
use crate::plan::moves::Move;
use crate::plan::sharing::{Family, needs_event};
use crate::resolve::code::Code;
use crate::resolve::graph::{Binding, BindingMode, Effect, FieldId, RuleId, StateId, Trigger};
use crate::tokens;

/// A statement. Its facts are already answered.
fn action(w: &Writer, code: &Code, taken: Taken) -> TokenStream {
    match code.uses.mount.filter(|_| !code.uses.is_broken) {
        Some(state) => mounts::action_on_mounted(w, state, code, taken),
        None => user_code::action(w, code, taken),
    }
}

/// Declares the locals that carry a rule's target fields from its action to the building.
pub fn declare_fields(w: &Writer, rule: RuleId, site: &Site) -> TokenStream {
    let is_scoped = taken(w, rule).is_some();
    let ways = w.plan.choices_of(rule).into_iter().filter(|way| way.bundle.is_none());
    ways.map(|way| build::declare_values(w, way.goals(), site.values_are_optional, is_scoped))
        .collect()
}

pub fn assign_fields(w: &Writer, way: &Move, site: &Site, taken: Taken) -> TokenStream {
    build::assign_values(w, way.goals(), site, taken.is_some(), &|value| match way.way.branch {
        Some(branch) => effects::field(w, way.rule, branch, value),
        None => user_code::value(w, &value.value, Some(&build::field_type(w, value)), taken),
    })
}

fn taken(w: &Writer, rule: RuleId) -> Taken {
    w.graph[rule].acting_code().gather(|code| &code.uses.takes).map(|(field, _)| field.state).min()
}

/// The action, those of the conduits, and the target's fields.
pub fn act(w: &Writer, id: RuleId, chosen: Option<&TokenStream>, site: &Site) -> TokenStream {
    let rule = &w.graph[id];
    let taken = taken(w, id);
    let facts = user_code::facts(w, &rule.effect_code().collect::<Vec<_>>());
    let action = match &rule.effect {
        Effect::Forward(event) => Some(mounts::forward(w, rule, event.as_deref())),
        _ => rule.action.as_ref().map(|code| action(w, code, taken)),
    };
    let conduits = effects::actions_of(w, id);
    let chosen = chosen.filter(|_| w.plan.choices_of(id).len() > 1);
    let fields = choices::by_choice(w, chosen, id, &|way| {
        if way.bundle.is_some() { code!() } else { assign_fields(w, way, site, taken) }
    });
    match taken {
        None => code!(#facts #action #conduits #fields),
        Some(outermost) => {
            let locals = move_data_out(w, id, w.layout.cell_of(outermost));
            code!({ #facts #locals #action #conduits #fields })
        }
    }
}

/// Empties `cell`, and puts the fields in it that the rule mentions into locals.
fn move_data_out(w: &Writer, id: RuleId, cell: CellId) -> TokenStream {
    let uses = w.graph[id].acting_code().map(|code| &code.uses);
    let mut fields: Vec<FieldId> = uses
        .gather(|uses| uses.takes.iter().map(|(field, _)| field).chain(&uses.fields))
        .copied()
        .collect();
    fields.retain(|field| taken(w, id).is_some_and(|outermost| field.state >= outermost));
    sort_by_key(&mut fields, |&own| own);
    fields.dedup();
    let parts = user_code::data_parts(w, &fields, |field| {
        let name = w.field_name(field);
        let local = user_code::taken_local(w, field, Span::mixed_site());
        code!(#name: mut #local)
    });
    let pattern = parts.last().map(|&(deepest, _)| w.pattern(cell, deepest, &parts));
    let place = w.cell_place(cell);
    let ty = w.names.cell(cell);
    let support = &w.names.support;
    code! {
        let left = ::core::mem::replace(&mut #place, #ty::__Vacant);
        let #pattern = left else { #support::broken() };
    }
}

/// With `a | b` in a pattern, the guard may pass on a later alternative than the first that
/// fits. Counting its attempts lets the action bind by that same alternative.
pub fn tries_of_guard(w: &Writer, id: RuleId) -> Option<Ident> {
    let rule = &w.graph[id];
    if !(w.plan.is_shared(id) && rule.guard.is_some() && needs_event(rule))
        || matches!(rule.effect, Effect::Forward(None))
    {
        return None;
    }
    let mut has_alternatives = false;
    tokens::walk(&tokens::read(patterns::trigger_pattern(w, id, true)), &mut |level, index| {
        has_alternatives |= level[index].is_punct('|');
    });
    has_alternatives.then(|| ident(&format!("{}_attempts", w.rule_name(id))))
}

pub fn count_try_of_guard(w: &Writer, rule: RuleId) -> Option<TokenStream> {
    tries_of_guard(w, rule).map(|attempts| code!({ #STEP.#attempts += 1; true }))
}

/// The bindings that the action of a rule mentions.
fn acting_bindings<'a>(w: &Writer<'a>, id: RuleId) -> Vec<&'a Binding> {
    let rule = &w.graph[id];
    rule.bindings
        .iter()
        .filter(|binding| rule.acting_code().any(|code| code.mentions(&binding.name)))
        .collect()
}

/// Keeps rustc from calling a binding unused where only the other copy of its pattern uses it.
pub fn touch_bindings(w: &Writer, rule: RuleId) -> TokenStream {
    let names = acting_bindings(w, rule).into_iter().map(|binding| &binding.name);
    code!(#(let _ = &#names;)*)
}

/// Binds again what the action of a noted rule mentions. An event that has to outlive the block goes
/// in the local `holder`.
pub fn rebind(w: &Writer, id: RuleId, family: Family, holder: Option<&Ident>) -> TokenStream {
    let rule = &w.graph[id];
    let support = &w.names.support;
    let sharing = w.plan.sharing[id.0];
    if !needs_event(rule) {
        return code!();
    }
    let mutable = w.needs.borrows_event_mutably.then(|| code!(mut));
    let holder = holder.filter(|_| family.carries_event());
    let place = holder.map_or_else(|| code!(let #mutable #EVENT), |holder| code!(#holder));
    let event = match rule.trigger {
        Trigger::Event { .. } if sharing.clones_event => {
            let event = EVENT.at(rule.span);
            quote_spanned!(at(rule.span)=> let sharer = #support::Sharer(&#event); #place = sharer.share();)
        }
        Trigger::Event { .. } => code!(#place = #support::given(#EVENT.take());),
        _ => code!(),
    };
    let bindings = acting_bindings(w, id);
    if bindings.is_empty() {
        return event;
    }
    let names = bindings.iter().map(|binding| &binding.name);
    let declared = declared_bindings(&bindings);
    let subject = holder.map_or_else(|| triggers::subject_of(w, family), |holder| code!(#holder));
    let pattern = patterns::trigger_pattern(w, id, true);
    let same_attempt = tries_of_guard(w, id)
        .map(|attempts| code!(if { #STEP.#attempts -= 1; #STEP.#attempts == 0 }));
    code! {
        #event
        #[allow(unused_variables)]
        let (#declared) = match #subject {
            #pattern #same_attempt => (#(#names,)*),
            _ => #support::broken(),
        };
    }
}

/// A condition for each `push` that would suspend `state`: that it is part of this step.
fn pushes_over(w: &Writer, state: StateId, family: Family) -> Vec<TokenStream> {
    let mut conditions = Vec::new();
    for (lane, rules) in w.selection.lanes(Some(family)) {
        let field = choices::lane_field(w, lane);
        for rule in rules {
            for way in w.plan.moves_of(rule) {
                if way.is_push() && w.graph.encloses(way.domain, state) {
                    let choice = choices::choice(w, way);
                    conditions.push(code!(::core::matches!(#STEP.#field, #choice)));
                }
            }
        }
    }
    conditions
}

pub fn shared_action(w: &Writer, id: RuleId, family: Family, chosen: &TokenStream) -> TokenStream {
    let rule = &w.graph[id];
    let Names { support, outcome, .. } = w.names;
    let pattern = choices::any_of_rule(w, id);
    let bindings = if rule.attempt.is_some() {
        attempts::rebind(w, id, family)
    } else {
        rebind(w, id, family, None)
    };
    let action = act(w, id, Some(chosen), &build::site(w, false, true));
    let result = outcome_of(w, id);
    let mut body = code!(#bindings #action #OUTCOME = #support::merge(#OUTCOME, #result););
    // Another region may have stopped or suspended the mounted machine that this rule is about.
    let needs_mounted = matches!(rule.effect, Effect::Forward(_))
        || rule.effect_code().any(|code| code.uses.mount.is_some());
    if needs_mounted && rule.target().is_none() {
        let is_running = mounts::is_mounted_running(w, rule.state);
        let pushes = pushes_over(w, rule.state, family);
        body = code!(if #is_running #(&& !#pushes)* { #body } else { #OUTCOME = #support::merge(#OUTCOME, #outcome::Handled); });
    }
    let lints = lint_attributes(&rule.attributes);
    code!(#lints #pattern => { #body })
}

/// `a, mut b,` as the user declared them.
pub fn declared_bindings(bindings: &[&Binding]) -> TokenStream {
    let declared = bindings.iter().map(|Binding { name, mode, .. }| {
        if *mode == BindingMode::Mut { code!(mut #name,) } else { code!(#name,) }
    });
    declared.collect()
}

pub fn outcome_of(w: &Writer, rule: RuleId) -> TokenStream {
    let outcome = &w.names.outcome;
    match w.graph[rule].effect {
        Effect::Forward(_) => code!(#FORWARDED),
        Effect::Go { .. } => code!(#outcome::Transitioned),
        Effect::Stay | Effect::Defer(_) | Effect::Return(_) | Effect::Broken => {
            code!(#outcome::Handled)
        }
    }
}
