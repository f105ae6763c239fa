//! The actions and the fields of the branches that a selection went through.

use proc_macro2::{Ident, TokenStream};

use super::{note_parameters, notes, routes};
use crate::emit::engine::states::build;
use crate::emit::engine::user_code;
use crate::emit::writing::Writer;
use crate::plan::passing;
use crate::resolve::graph::{ConduitId, FieldValue, ROOT, RuleId, Target};

/// What stands before and after the piece at `index` in the [`effect_code`](crate::resolve::graph::Branch::effect_code)
/// of a branch: it gets the parameters that it uses, and leaves those that a later piece needs.
fn around(
    w: &Writer,
    conduit: ConduitId,
    branch: usize,
    index: usize,
) -> (TokenStream, TokenStream) {
    let pieces = w.graph[conduit].branches[branch].effect_code();
    let mut used = passing::used_by(w.graph, conduit, &pieces[index..=index]);
    let release = routes::release(w, conduit, &used);
    let later = passing::used_by(w.graph, conduit, &pieces[index + 1..]);
    used.retain(|parameter| later.contains(parameter));
    (release, routes::hold(w, conduit, &used))
}

pub fn actions_of(w: &Writer, rule: RuleId) -> Option<TokenStream> {
    let &Target::Conduit(conduit, ..) = w.graph[rule].target().filter(|_| w.needs.conduits_act)?
    else {
        return None;
    };
    Some(run_actions(w, conduit, Some(rule)))
}

fn run_actions(w: &Writer, conduit: ConduitId, rule: Option<RuleId>) -> TokenStream {
    let call = w.invoke(&actions(w, conduit), &notes(w, conduit, rule));
    code!(#call;)
}

pub fn actions(w: &Writer, id: ConduitId) -> Ident {
    w.routine(ROOT, &["act_in", w.names.conduit(id)], move |w| {
        let support = &w.names.support;
        let arms = w.graph[id].branches.iter().enumerate().filter_map(|(index, branch)| {
            let action = branch.action.as_ref().map(|action| {
                let facts = user_code::facts(w, &[action]);
                let (before, after) = around(w, id, index, 0);
                let action = user_code::action(w, action, None);
                code!(#facts #before #action #after)
            });
            let next = match branch.target {
                Some(Target::Conduit(next, ..)) => Some(run_actions(w, next, None)),
                _ => None,
            };
            (action.is_some() || next.is_some())
                .then(|| code!(#support::Route::Open(#index, _) => { #action #next }))
        });
        let verdict = routes::verdict(w, id);
        w.method(&note_parameters(w, id), code!(match #verdict { #(#arms)* _ => {} }))
    })
}

/// The value of a field in the target of a branch, for `rule`.
pub fn field(
    w: &Writer,
    rule: RuleId,
    (conduit, branch): (ConduitId, usize),
    value: &FieldValue,
) -> TokenStream {
    let routes =
        (!w.graph[conduit].parameters.is_empty()).then(|| routes::argument(w, conduit, Some(rule)));
    w.invoke(&field_value(w, conduit, branch, value.number), &code!(#routes))
}

pub fn field_value(w: &Writer, conduit: ConduitId, branch: usize, number: usize) -> Ident {
    w.routine(ROOT, &[w.names.conduit(conduit), "value", &number.to_string()], move |w| {
        let own = &w.graph[conduit].branches[branch];
        let values = own.target.as_ref().map(Target::values).unwrap_or_default();
        let Some(index) = values.iter().position(|value| value.number == number) else {
            return w.method(&code!(), code!());
        };
        let (value, ty) = (&values[index].value, build::field_type(w, values[index]));
        let facts = user_code::facts(w, &[value]);
        let (before, after) = around(w, conduit, branch, index + usize::from(own.action.is_some()));
        let body = if after.is_empty() {
            user_code::whole_body(w, value, &ty)
        } else {
            let value = user_code::value(w, value, Some(&ty), None);
            code!(let value: #ty = #value; #after value)
        };
        let routes =
            (!w.graph[conduit].parameters.is_empty()).then(|| routes::parameter(w, conduit));
        w.method(&code!(#routes), code!(#facts #before #body)).returning(&ty)
    })
}
