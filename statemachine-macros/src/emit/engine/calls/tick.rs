//! A tick: each active state, from the outermost inward, runs its clauses from top to bottom.

use proc_macro2::{Ident, TokenStream};

use super::timers;
use crate::emit::engine::conduits::routes;
use crate::emit::engine::selection::{admission, arms, errors};
use crate::emit::engine::states::inspect;
use crate::emit::engine::steps::stages::Surroundings;
use crate::emit::engine::steps::{actions, attempts, choices, hooks, mounts, stages};
use crate::emit::engine::{call, details, patterns, user_code};
use crate::emit::writing::Writer;
use crate::emit::writing::lints::lint_attributes;
use crate::emit::writing::locals::{CALL, DT};
use crate::emit::writing::names::{Names, ident, number};
use crate::plan::layout::Slot;
use crate::plan::moves::{Arrival, Move};
use crate::plan::sharing::Family;
use crate::resolve::code::Code;
use crate::resolve::graph::{
    Binding, Link, ROOT, RuleId, StateId, StateKind, Target, TickClause, Trigger,
};
use crate::resolve::statechart::Inside;

fn run_tick(w: &Writer, state: StateId) -> Option<TokenStream> {
    w.layout.is_ticked(state).then(|| w.invoke(&tick_state(w, state), &code!(#DT,)))
}

pub fn tick_state(w: &Writer, id: StateId) -> Ident {
    w.routine(id, &["tick", w.names.snake(id)], move |w| {
        let state = &w.graph[id];
        let Names { time, outcome, .. } = w.names;
        let mut clocks = w.layout.slots(id).to_vec();
        clocks.retain(|slot| matches!(slot, Slot::Clock | Slot::Period(_)));
        let borrow = w.borrow_slots(true, id, &clocks);
        let passed_over = leave_if_replaced(w, id);
        let mut body = code!(#passed_over #borrow);
        for clock in clocks {
            let name = w.names.slot(clock);
            body.extend(code!(#name.advance(#DT);));
        }

        let rules = state.tick.iter().filter_map(|clause| {
            if let TickClause::Rule(rule) = clause { Some(*rule) } else { None }
        });
        let rules: Vec<RuleId> = rules.collect();
        let stays = |rule: RuleId| w.plan.moves_of(rule).iter().any(|way| way.domain == id);
        let can_move_inside = rules.iter().any(|&rule| stays(rule));
        if can_move_inside {
            let regions = state
                .children
                .iter()
                .filter(|_| w.graph.is_parallel(id))
                .map(|&region| is_fresh(w, region));
            body.extend(code!(let mut has_moved = false; #(let mut #regions = false;)*));
        }
        body.extend(arms::chosen_local(w, &rules));
        let mut may_have_moved = false;
        for &clause in &state.tick {
            body.extend(match clause {
                TickClause::Update(index) => update_clause(w, id, index),
                TickClause::Rule(rule) => {
                    let clause = polled_rule(w, rule, may_have_moved);
                    may_have_moved |= stays(rule);
                    clause
                }
            });
            let can_fail = match clause {
                TickClause::Update(index) => state.updates[index].body.uses.may_return,
                TickClause::Rule(_) => true,
            };
            body.extend(after_errors(w, id).filter(|_| can_fail));
        }
        body.extend(tick_children(w, id, can_move_inside));
        w.method(&code!(#DT: #time,), body).returning(outcome).inlined_if(w.plan.size.is_flattened)
    })
}

fn leave_if_replaced(w: &Writer, state: StateId) -> Option<TokenStream> {
    let outcome = &w.names.outcome;
    let index = state.0;
    (w.needs.disturbs_tick && state != ROOT)
        .then(|| code!(if #CALL.disturbed.is_replaced(#index) { return #outcome::Transitioned; }))
}

/// Offers the error of a clause of `state`, and ends the visit if a rule leaves nothing to go on with.
fn after_errors(w: &Writer, state: StateId) -> Option<TokenStream> {
    let outcome = &w.names.outcome;
    let offer = errors::offer_if_waiting(w)?;
    let stop = stop_on_fault(w);
    let replaced = leave_if_replaced(w, state);
    let finished = inspect::has_finished(w).filter(|_| state == ROOT).into_iter();
    Some(code!(#offer #stop #replaced #(if #finished { return #outcome::Transitioned; })*))
}

/// The local that says that a region was entered in this tick.
fn is_fresh(w: &Writer, region: StateId) -> Ident {
    ident(&format!("is_fresh_{}", w.names.snake(region)))
}

fn stop_on_fault(w: &Writer) -> Option<TokenStream> {
    let outcome = &w.names.outcome;
    (w.needs.raises || w.needs.has_mounts || w.needs.has_stacks)
        .then(|| code!(if #CALL.trouble.is_some() { return #outcome::Faulted; }))
}

fn update_clause(w: &Writer, state: StateId, index: usize) -> TokenStream {
    let uses = &w.graph[state].updates[index].body.uses;
    let mark = w.graph[state]
        .always_update
        .map(|_| w.borrow_slots(true, state, &[Slot::Updated]))
        .into_iter();
    let note = call::note(w);
    let update = hooks::run_update(w, state, index, &code!(#DT));
    let watch = uses.mount.map(|state| mounts::after_touching_mounted(w, state));
    let stop = stop_on_fault(w).filter(|_| uses.raises());
    code!(#(#mark *updated = true;)* #note #update #watch #stop)
}

fn tick_children(w: &Writer, id: StateId, can_move_inside: bool) -> TokenStream {
    let Names { support, outcome, .. } = w.names;
    let handled = code!(#outcome::Handled);
    match w.graph[id].kind {
        StateKind::Leaf | StateKind::Final => {
            match (mounts::tick_mounted(w, id), errors::offer_if_waiting(w)) {
                (Some(tick), Some(offer)) => code!(let outcome = { #tick }; #offer outcome),
                (tick, _) => tick.unwrap_or(handled),
            }
        }
        StateKind::Compound => {
            let children = w.match_arms_below(
                id,
                &|inner| !w.graph[inner].tick.is_empty(),
                &|inner| Some(arms_by_leaf(w, inner, &run_tick(w, inner)?)),
                &handled,
            );
            let moved =
                can_move_inside.then(|| code!(if has_moved { return #outcome::Transitioned; }));
            code!(#moved #children)
        }
        StateKind::Parallel => {
            let depth = number(w.graph[id].depth);
            let (reset, stop_if_left) = w
                .needs
                .tick_escapes
                .then(|| {
                    (
                        code!(#CALL.domain_depth = u8::MAX;),
                        code!(if #CALL.domain_depth < #depth { return outcome; }),
                    )
                })
                .unzip();
            let stop = stop_on_fault(w);
            let regions = w.graph[id].children.iter().filter_map(|&region| {
                let tick = run_tick(w, region)?;
                let is_fresh = is_fresh(w, region);
                let visit = code!(outcome = #support::merge(outcome, #tick); #stop_if_left #stop);
                Some(if can_move_inside { code!(if !#is_fresh { #visit }) } else { visit })
            });
            let first = if can_move_inside {
                code!(if has_moved { #outcome::Transitioned } else { #handled })
            } else {
                handled
            };
            code!(let mut outcome = #first; #reset #(#regions)* outcome)
        }
    }
}

/// The arms that run `body` while `state` is active. With one for each leaf, the `match` inside the
/// inlined routine is decided already.
fn arms_by_leaf(w: &Writer, state: StateId, body: &TokenStream) -> TokenStream {
    let variants = w.layout.variants_of(w.graph, state);
    let runs = variants.chunks(if w.plan.size.is_flattened { 1 } else { variants.len().max(1) });
    let patterns = runs.map(|run| w.any_of(w.layout.cell_of(state), run));
    code!(#(#patterns => #body,)*)
}

fn polled_rule(w: &Writer, id: RuleId, may_have_moved: bool) -> TokenStream {
    let rule = &w.graph[id];
    let mut clause = match &rule.trigger {
        Trigger::When(condition) => {
            let condition =
                details::or_verdict(w, user_code::guard(w, condition), id.0, "GuardFalse");
            fire(w, id, Some(condition), &code!(), None)
        }
        Trigger::WhenLet(links) => when_let(w, id, links),
        Trigger::Every(_) => timers::every(w, id),
        Trigger::After(_) => timers::after(w, id),
        _ => code!(),
    };
    if matches!(rule.target(), Some(Target::Conduit(..))) {
        let routes = routes::new_routes(w);
        clause = code!(#routes #clause);
    }
    let mut conditions =
        Vec::from_iter((may_have_moved && rule.target().is_some()).then(|| code!(!has_moved)));
    let moves_inside =
        |&other: &RuleId| w.plan.moves_of(other).iter().any(|way| way.domain == rule.state);
    if rule.target().is_some()
        && w.selection.rules_of(Family::Error, rule.state).iter().any(moves_inside)
    {
        let state = rule.state.0;
        conditions.push(code!(!#CALL.disturbed.has_moved_inside(#state)));
    }
    conditions.extend(admission::is_not_skipped(w, id));
    let lints = lint_attributes(&rule.attributes);
    match (conditions.is_empty(), lints.is_empty()) {
        (true, true) => clause,
        (true, false) => code!(#lints { #clause };),
        (false, _) => code!(#lints if #(#conditions)&&* { #clause }),
    }
}

/// The bindings leave the `match`es by value, so that their borrows end before the step begins.
fn when_let(w: &Writer, id: RuleId, links: &[Link<Code>]) -> TokenStream {
    let rule = &w.graph[id];
    let option = &w.names.option;
    let is_chain = links.len() > 1;
    let deciding = rule.target().map_or(&[][..], Target::deciding_code);
    let is_carried = |binding: &&Binding| {
        let is_tested = links[1..].iter().any(|link| link.value.mentions(&binding.name));
        rule.acting_code().chain(deciding).any(|code| code.mentions(&binding.name))
            || !(is_tested || binding.is_guessed)
    };
    let bindings: Vec<_> = rule.bindings.iter().filter(is_carried).collect();
    let names = bindings.iter().map(|binding| &binding.name);
    let found = links.iter().rev().fold(
        code!(#option::Some((#(#names,)*))),
        |inner, Link { pattern, value }| {
            let Some(pattern) = pattern else {
                let condition = user_code::guard(w, value);
                return code!(if #condition { #inner } else { #option::None });
            };
            let pattern = patterns::written_pattern(w, id, pattern, !is_chain);
            let facts = user_code::facts(w, &[value]);
            let visible = user_code::bindings(w, value, None, true);
            let subject = user_code::scrutinee(w, value);
            code!({ #facts #visible match #subject { #pattern => #inner, _ => #option::None } })
        },
    );
    // Either copy of a `mut` binding may be the one that is changed, and a link may need its parentheses.
    let allow = is_chain.then(|| code!(#[allow(unused_mut, unused_parens)]));
    let declared = actions::declared_bindings(&bindings);
    let refused = details::verdict(w, id.0, "GuardFalse").into_iter();
    let fire = fire(w, id, None, &code!(), None);
    code! {
        #allow
        let found = #found;
        #allow
        if let #option::Some((#declared)) = found { #fire } #(else { #refused })*
    }
}

/// `fired` runs once nothing can stop the rule any more, and `refused` if it does not match.
pub fn fire(
    w: &Writer,
    id: RuleId,
    condition: Option<TokenStream>,
    fired: &TokenStream,
    refused: Option<TokenStream>,
) -> TokenStream {
    let rule = &w.graph[id];
    let outcome = &w.names.outcome;
    let conditions: Vec<TokenStream> =
        condition.into_iter().chain(admission::admission(w, id)).collect();
    let around = Surroundings {
        bail: code!(return #outcome::Faulted;),
        commit: fired.clone(),
        dropped: attempts::leave(),
    };
    let phases = stages::perform(w, id, &around).into_statements();
    let chosen = choices::own_choice(w, id);
    let sequel = choices::by_choice(w, chosen.as_ref(), id, &|way| sequel(w, way));
    let stop = stop_on_fault(w).filter(|_| {
        (rule.target().is_none() || rule.attempt.is_some())
            && rule.acting_code().any(|code| code.uses.raises() || code.uses.mount.is_some())
    });
    let offer = errors::offer_if_waiting(w).filter(|_| rule.target().is_some());
    let body = attempts::leavable(w, id, code!(#phases #offer #sequel));
    let body = code!(#body #stop);
    let refused = refused.into_iter();
    if conditions.is_empty() {
        body
    } else {
        code!(if #(#conditions)&&* { #body } #(else { #refused })*)
    }
}

/// How the tick goes on after a transition.
fn sequel(w: &Writer, way: &Move) -> TokenStream {
    let state = w.graph[way.rule].state;
    let outcome = &w.names.outcome;
    if way.domain != state {
        let depth = number(w.graph[way.domain].depth);
        let escape = w
            .graph
            .encloses(way.domain, w.graph.lane(state))
            .then(|| code!(#CALL.domain_depth = #depth;));
        return code!(#escape return #outcome::Transitioned;);
    }
    let fresh: Vec<StateId> = match &way.arrival {
        _ if !w.graph.is_parallel(state) => Vec::new(),
        Arrival::Enter(Inside::Children(regions)) => {
            regions.iter().map(|region| region.state).collect()
        }
        _ => w.graph[state].children.clone(),
    };
    let fresh = fresh.into_iter().map(|region| is_fresh(w, region));
    let stop = stop_on_fault(w);
    let finished = inspect::has_finished(w).filter(|_| state == ROOT).into_iter();
    code!(has_moved = true; #(#fresh = true;)* #stop #(if #finished { return #outcome::Transitioned; })*)
}
