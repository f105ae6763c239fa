//! The shorter code of a compact machine, whose routines take states as arguments.

use proc_macro2::{Ident, TokenStream};

use super::{actions, hooks, operations};
use crate::emit::engine::signals;
use crate::emit::engine::states::build::Site;
use crate::emit::engine::states::{build, inspect};
use crate::emit::writing::Writer;
use crate::emit::writing::lints::lint_attributes;
use crate::emit::writing::locals::{CAUSE, EVENT, Local, OBSERVER};
use crate::emit::writing::names::{Names, number};
use crate::emit::writing::routines::{Function, Inlining};
use crate::plan::duties::Visit;
use crate::plan::layout::ROOT_CELL;
use crate::plan::moves::{Arrival, Move};
use crate::plan::size::ARMS_IN_GROUP;
use crate::plan::strides;
use crate::plan::strides::Stride;
use crate::resolve::graph::{HookKind, ROOT, RuleId};
use crate::resolve::key;

/// The number of the rule that acts. A constant of the user's could be called `rule`.
const RULE: Local = Local::new("__rule");

/// Calls the routine for `strides`, which gives the outcome of the transition.
pub fn stride(w: &Writer, way: &Move, strides: &[Stride], site: &Site) -> TokenStream {
    let mut arguments = signals::source(w, way);
    if strides.contains(&Stride::Act) {
        let rule = number(way.rule.0);
        arguments.extend(code!(, #rule));
    }
    let (Arrival::Enter(inside), true) = (&way.arrival, strides.contains(&Stride::Signal)) else {
        return w.invoke(&go(w, strides.to_vec(), false), &code!(#arguments,));
    };
    let to = strides::plain_target(w.plan, way).map(|target| w.state_value(target));
    let next = build::cell_value(w, way.domain, inside, site);
    // The name of an event is shorter than a whole `Cause`.
    let event = signals::only_event(w, way.rule).map(key);
    let routine = go(w, strides.to_vec(), event.is_some());
    let cause = event.map_or_else(|| signals::cause_of(w, way.rule), |name| code!(#name));
    w.invoke(&routine, &code!(#arguments, #to, #next, #cause,))
}

fn go(w: &Writer, strides: Vec<Stride>, is_on_event: bool) -> Ident {
    let mut words = vec!["go".to_owned()];
    for stride in &strides {
        words.extend(match *stride {
            Stride::Up(count) => Some(format!("up_{count}")),
            Stride::Act => Some("act".to_owned()),
            Stride::Build(cell) => (cell != ROOT_CELL).then(|| format!("in_cell_{}", cell.0)),
            Stride::Down(count) => Some(format!("down_{count}")),
            Stride::Signal => (!is_on_event).then(|| "for_cause".to_owned()),
            Stride::Ready => None,
        });
    }
    w.routine(ROOT, &[&words.join("_")], move |w| {
        let Names { runtime, support, state, outcome, .. } = w.names;
        let hooks = |kind, leaf: TokenStream, levels| {
            let ancestor = (0..levels).fold(leaf, |inner, _| parent_of(w, &inner));
            hooks::of_value(w, kind, &ancestor)
        };
        let mut parameters = code!(from: #state,);
        let mut body = TokenStream::new();
        for stride in strides {
            match stride {
                Stride::Up(count) => body.extend((0..count).map(|levels| hooks(HookKind::Exit, code!(from), levels))),
                Stride::Act => {
                    parameters.extend(code!(#RULE: usize,));
                    body.extend(w.invoke_callback(&act(w), &code!(#RULE,)));
                }
                Stride::Build(cell) => {
                    let ty = w.cell_type(cell);
                    let place = w.cell_place(cell);
                    parameters.extend(code!(to: #state, next: #ty,));
                    body.extend(code!(#place = next;));
                }
                Stride::Signal if is_on_event => {
                    parameters.extend(code!(#EVENT: &'static str,));
                    body.extend(code!(#support::transition(#OBSERVER, from, to, #runtime::signals::Cause::Event(#EVENT));));
                }
                Stride::Signal => {
                    parameters.extend(code!(#CAUSE: #runtime::signals::Cause,));
                    body.extend(code!(#support::transition(#OBSERVER, from, to, #CAUSE);));
                }
                Stride::Ready => body.extend(operations::ready(w)),
                Stride::Down(count) => body.extend((0..count).rev().map(|levels| hooks(HookKind::Enter, code!(to), levels))),
            }
        }
        // It has to see its states as constants.
        w.method(&parameters, code!(#body #outcome::Transitioned)).returning(outcome).inlining(Inlining::Always)
    })
}

/// Runs the action of the rule whose number it is given.
fn act(w: &Writer) -> Ident {
    w.routine(ROOT, &["act"], move |w| {
        let mut rules: Vec<RuleId> = w.graph.rule_ids().collect();
        rules.retain(|&rule| strides::acts_by_number(w.plan, rule));
        let mut arms = TokenStream::new();
        for group in
            rules.chunk_by(|first, second| first.0 / ARMS_IN_GROUP == second.0 / ARMS_IN_GROUP)
        {
            let index = number(group[0].0 / ARMS_IN_GROUP);
            let run = w.invoke_callback(&act_in_group(w, group.to_vec()), &code!(#RULE,));
            arms.extend(code!(#index => { #run }));
        }
        let size = number(ARMS_IN_GROUP);
        of_rule(w, &code!(#RULE / #size), &arms).inlining(Inlining::Always)
    })
}

fn act_in_group(w: &Writer, rules: Vec<RuleId>) -> Ident {
    w.routine(ROOT, &["act", &w.rule_name(rules[0]), "or_later"], move |w| {
        let site = &build::site(w, false, false);
        let mut arms = TokenStream::new();
        for rule in rules {
            let lints = w.inherited_lints(w.graph[rule].state, false);
            let own_lints = lint_attributes(&w.graph[rule].attributes);
            let index = number(rule.0);
            let action = actions::act(w, rule, None, site);
            arms.extend(code!(#lints #own_lints #index => { #action }));
        }
        of_rule(w, &code!(#RULE), &arms)
    })
}

fn of_rule(w: &Writer, subject: &TokenStream, arms: &TokenStream) -> Function {
    let context = w.context_parameter();
    let call = w.call_parameter();
    Function::generic(
        code!(&mut self, #RULE: usize, #context #call),
        code!(match #subject { #arms _ => {} }),
    )
}

/// Exits all states by a loop from the leaf outward.
pub fn exit_by_loop(w: &Writer) -> TokenStream {
    let Names { runtime, option, .. } = w.names;
    let leaf = w.ask(&inspect::leaf(w));
    let exit = hooks::of_value(w, HookKind::Exit, &code!(state));
    let own = hooks::visits(w, &[Visit::Own(HookKind::Exit, ROOT)]);
    code! {
        let mut next = #option::Some(#leaf);
        while let #option::Some(state) = next {
            #exit
            next = #runtime::State::parent(state);
        }
        #own
    }
}

/// A bare lookup, which LLVM folds in the very act of inlining it. `State::parent` is folded too late.
fn parent_of(w: &Writer, state: &TokenStream) -> TokenStream {
    let routine = w.routine(ROOT, &["parent"], move |w| {
        let ty = &w.names.state;
        let parents = w.graph.state_ids().skip(1).map(|state| {
            w.state_value(w.graph[state].parent.filter(|&parent| parent != ROOT).unwrap_or(state))
        });
        let body = code!(const PARENTS: &[#ty] = &[#(#parents),*]; PARENTS[state as usize]);
        Function::plain(code!(state: #ty), body).returning(&code!(#ty)).inlining(Inlining::Always)
    });
    code!(Self::#routine(#state))
}
