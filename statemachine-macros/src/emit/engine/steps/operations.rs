//! Prints the operations of a step, one by one.

use proc_macro2::{Ident, TokenStream};

use super::stages::Surroundings;
use super::{actions, compact, hooks};
use crate::emit::engine::states::build::{Children, Site};
use crate::emit::engine::states::{build, history};
use crate::emit::engine::{call, conduits, signals};
use crate::emit::writing::Writer;
use crate::emit::writing::locals::{ACTIVE, CALL, CAUSE, END, HEAD_START, STACK, TIP};
use crate::emit::writing::names::{Names, number};
use crate::plan::layout::Slot;
use crate::plan::moves::{Arrival, Move};
use crate::plan::step::{Op, Phase};
use crate::resolve::graph::{ROOT, StateId};
use crate::resolve::key;

/// A move, with what its operations need to know of the rule that makes it.
struct Passage<'a> {
    way: &'a Move<'a>,
    /// The leaf that is left.
    from: TokenStream,
    cause: TokenStream,
    site: &'a Site,
}

/// Operations that belong to no single move.
pub fn of_step(w: &Writer, ops: &[Op], around: &Surroundings) -> TokenStream {
    ops.iter().map(|op| without_move(w, op, around)).collect()
}

pub fn of_move(
    w: &Writer,
    way: &Move,
    ops: &[Op],
    site: &Site,
    around: &Surroundings,
) -> TokenStream {
    if ops.is_empty() {
        return code!();
    }
    let passage = &Passage {
        way,
        from: signals::source(w, way),
        cause: signals::cause_of(w, way.rule),
        site,
    };
    ops.iter().map(|op| operation(w, op, passage, around)).collect()
}

fn operation(w: &Writer, op: &Op, passage: &Passage, around: &Surroundings) -> TokenStream {
    let Passage { way, from, cause, site } = passage;
    match op {
        Op::NoteSource(state) => {
            let leaf = signals::leaf_within(w, *state);
            code!(#from = #leaf;)
        }
        Op::Build => rebuild(w, way, site),
        Op::Signal => signals::signal_transition(w, way, from, cause),
        Op::Bundled(bundle, phases) => {
            let head_start = w.names.has_clocks.then_some(&site.head_start).into_iter();
            let call = w.invoke(
                &bundled(w, *bundle, phases.clone()),
                &code!(#END, #from, #cause, #(#head_start,)*),
            );
            code!(#call;)
        }
        Op::Strides(strides) => {
            let call = compact::stride(w, way, strides, site);
            code!(#call;)
        }
        _ => without_move(w, op, around),
    }
}

fn without_move(w: &Writer, op: &Op, around: &Surroundings) -> TokenStream {
    let support = &w.names.support;
    match *op {
        Op::CheckRoom(owner) => check_room(w, owner, &around.bail),
        Op::Commit => around.commit.clone(),
        Op::NoteStates => w.run(&call::note_states(w)),
        Op::Remember(owner) => {
            let remember = w.ask(&history::remember(w, owner));
            code!(#remember;)
        }
        Op::Visit(visit) => hooks::visits(w, &[visit]),
        Op::Vacate(cell) => build::vacate_cell(w, cell),
        Op::Disturb(start, end) => code!(#CALL.disturbed.replace(#start, #end);),
        Op::MoveInside(StateId(state)) => code!(#CALL.disturbed.move_inside(#state);),
        Op::CountStep => code!(#CALL.done.next_step();),
        Op::LendHeadStart(true) => code!(#CALL.head_start = #HEAD_START;),
        Op::LendHeadStart(false) => code!(#CALL.head_start = #support::Clock::ZERO;),
        Op::NoteSource(_) | Op::Build | Op::Signal | Op::Bundled(..) | Op::Strides(_) => code!(),
    }
}

/// What comes between building the new states and entering them.
pub fn ready(w: &Writer) -> TokenStream {
    of_step(w, &w.plan.ready(), &Surroundings::default())
}

fn check_room(w: &Writer, owner: StateId, bail: &TokenStream) -> TokenStream {
    let Names { runtime, option, .. } = w.names;
    let capacity = w.graph[owner].stack.map(number);
    let is_full = w.ask_slot(owner, Slot::Stack, &code!(is_full()));
    let owner = key(&w.graph[owner].name);
    code! {
        if #is_full {
            let kind = #runtime::FaultKind::StackFull { owner: #owner, capacity: #capacity };
            #CALL.trouble.report(kind, #option::None);
            #bail
        }
    }
}

fn rebuild(w: &Writer, way: &Move, site: &Site) -> TokenStream {
    let domain = way.domain;
    let children = match &way.arrival {
        Arrival::Enter(inside) => build::children(w, domain, inside, site),
        Arrival::Revert => Children::Each(vec![build::call_builder(
            w,
            &history::revert(w, domain),
            &code!(#TIP,),
            site,
        )]),
        Arrival::Push(inside) => {
            let next = build::cell_value(w, domain, inside, site);
            let borrow = w.borrow_stack(domain);
            return code!(let next = #next; #borrow #STACK.push(#ACTIVE, next););
        }
        Arrival::Pop => {
            let borrow = w.borrow_stack(domain);
            return code!(#borrow #STACK.pop(#ACTIVE););
        }
    };
    let places = w.plan.replaced_cells(way).into_iter().map(|cell| w.cell_place(cell));
    match children {
        Children::Each(values) => code!(#(#places = #values;)*),
        Children::Tuple(tuple) => code!((#(#places,)*) = #tuple;),
    }
}

/// Some `phases` of each way in a bundle. The one that drops the old data evaluates the fields first.
fn bundled(w: &Writer, index: usize, phases: Vec<Phase>) -> Ident {
    let bundle = &w.plan.bundles[index];
    let part = if let [only] = phases[..] {
        format!("{only:?}").to_lowercase()
    } else {
        format!("arrive_{}", phases.len())
    };
    let shared = if bundle.is_shared {
        format!("shared_{:?}", phases[0]).to_lowercase()
    } else {
        String::new()
    };
    let words =
        [&part, "by", w.names.conduit(bundle.conduit), "in", w.names.snake(bundle.domain), &shared];
    w.routine(ROOT, &words, move |w| {
        let Names { runtime, support, state, time, .. } = w.names;
        let site = &build::site(w, true, false);
        let mut arms = TokenStream::new();
        for &(rule, index) in &w.plan.bundles[index].ways {
            let way = &w.plan.moves_of(rule)[index];
            let passage = &Passage { way, from: code!(from), cause: code!(#CAUSE), site };
            let mut body = TokenStream::new();
            for &phase in &phases {
                if phase == Phase::Drop {
                    body.extend(build::declare_values(w, way.goals(), false, false));
                    body.extend(actions::assign_fields(w, way, site, None));
                }
                for op in &w.plan.operations(way, phase) {
                    body.extend(operation(w, op, passage, &Surroundings::default()));
                }
            }
            let end = conduits::route_end(w, way);
            arms.extend(code!(#end => { #body }));
        }
        let end = w.names.hidden("End");
        let head_start = w.names.has_clocks.then(|| code!(#HEAD_START: #support::Clock<#time>,));
        let parameters =
            code!(#END: #end, from: #state, #CAUSE: #runtime::signals::Cause, #head_start);
        w.method(&parameters, code!(match #END { #arms _ => {} }))
            .inlined_if(w.plan.size.is_flattened)
    })
}
