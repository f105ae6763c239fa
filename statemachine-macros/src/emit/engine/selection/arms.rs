//! The rules of one state as the arms of a `match`.

use proc_macro2::TokenStream;

use super::{admission, noting, replies};
use crate::emit::engine::steps::stages::Surroundings;
use crate::emit::engine::steps::{actions, stages};
use crate::emit::engine::{details, kept, patterns, signals, triggers};
use crate::emit::writing::Writer;
use crate::emit::writing::lints::lint_attributes;
use crate::emit::writing::locals::{CALL, CHOSEN, EVENT};
use crate::emit::writing::names::Names;
use crate::plan::moves::is_decided_late;
use crate::plan::sharing::Family;
use crate::resolve::graph::{Effect, RuleId, StateId};

pub fn try_rules(
    w: &Writer,
    family: Family,
    state: StateId,
    otherwise: &TokenStream,
) -> TokenStream {
    let rules = w.selection.rules_of(family, state);
    if rules.is_empty() {
        return otherwise.clone();
    }
    let arms = rules.iter().map(|&rule| arm(w, family, rule));
    let rest = if family.carries_event() { code!(#EVENT) } else { code!(_) };
    let chosen = chosen_local(w, rules);
    let subject = triggers::subject_of(w, family);
    let alone: Vec<RuleId> =
        rules.iter().copied().filter(|&rule| !w.plan.is_shared(rule)).collect();
    let cause = signals::cause_for(w, &alone);
    let chosen = code!(#chosen #cause);
    let body = code!(match #subject { #(#arms)* #rest => #otherwise, });
    if !rules.iter().any(|&rule| breaks_out(w, family, rule)) {
        return code!(#chosen #body);
    }
    let leave = w.leave_routine();
    let passed = replies::passed(w, family, &code!(claim));
    let label = w.label("rules");
    code!(#chosen let claim = #label: { let offer = #body; #leave offer; }; #passed)
}

/// The local in which a rule that is decided late notes its move.
pub fn chosen_local(w: &Writer, rules: &[RuleId]) -> Option<TokenStream> {
    let ty = w.names.hidden("Choice");
    rules
        .iter()
        .any(|&rule| is_decided_late(&w.graph[rule]))
        .then(|| code!(let mut #CHOSEN = #ty::None;))
}

fn is_only_noted(w: &Writer, rule: RuleId) -> bool {
    w.plan.is_shared(rule) || matches!(w.graph[rule].effect, Effect::Defer(_))
}

/// An arm with bindings would take the event apart. So a rule that has to hand the event back
/// leaves from inside its guard, where the bindings have their types but nothing has moved yet.
fn breaks_out(w: &Writer, family: Family, rule: RuleId) -> bool {
    family.carries_event() && is_only_noted(w, rule) && !w.graph[rule].bindings.is_empty()
}

fn arm(w: &Writer, family: Family, id: RuleId) -> TokenStream {
    let rule = &w.graph[id];
    let Names { support, outcome, .. } = w.names;
    let lints = lint_attributes(&rule.attributes);
    let mut conditions = Vec::from_iter(patterns::trigger_test(w, id));
    conditions.extend(actions::count_try_of_guard(w, id));
    conditions.extend(admission::is_not_skipped(w, id));
    conditions.extend(admission::admission(w, id));
    let condition = (!conditions.is_empty()).then(|| code!(#(#conditions)&&*)).into_iter();
    let pattern = patterns::trigger_pattern(w, id, is_only_noted(w, id));

    if !is_only_noted(w, id) {
        let leave = w.leave_routine();
        let faulted = replies::answered(w, family, &code!(#outcome::Faulted));
        let budget =
            (family == Family::Always).then(|| code!(if #CALL.is_exhausted() { #leave #faulted; }));
        let handled = replies::answered(w, family, &code!(#outcome::Handled));
        let around = Surroundings {
            bail: code!(#leave #faulted;),
            commit: code!(),
            dropped: code!(#leave #handled;),
        };
        let (step, result) = stages::perform(w, id, &around).into_parts();
        let result = replies::answered(w, family, &result);
        return code!(#lints #pattern #(if #condition)* => { #budget #step #result });
    }
    let (note, claim) = match rule.effect {
        Effect::Defer(_) => {
            let (note, verdict) = (kept::note(w, id), details::deferred(w, id));
            (code!(#note #verdict), code!(#support::Claim::Deferred))
        }
        _ => (noting::choose(w, id), code!(#support::Claim::Chosen)),
    };
    if breaks_out(w, family, id) {
        let label = w.label("rules");
        code!(#lints #pattern if { if #(#condition &&)* true { #note break #label #claim; } false } => #support::broken(),)
    } else {
        let passed = replies::passed(w, family, &claim);
        code!(#lints #pattern #(if #condition)* => { #note #passed })
    }
}
