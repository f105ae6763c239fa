//! Recording where a state was, and going back there: `history`, and the ring behind `last`.

use proc_macro2::{Ident, TokenStream};

use super::build::{Children, Site};
use super::{build, inspect};
use crate::collections::Gather;
use crate::emit::writing::Writer;
use crate::emit::writing::locals::{ACTIVE, RECORDS, RING, STACK, TIP};
use crate::emit::writing::names::{Names, ident};
use crate::emit::writing::routines::Function;
use crate::plan::layout::{CellId, Slot};
use crate::resolve::code::Fact;
use crate::resolve::graph::{ROOT, StateId, StateKind};
use crate::resolve::statechart::{Entry, Inside};

/// Deep history records one tip for the state itself, and one for each region inside it.
fn recorded_lanes(w: &Writer, state: StateId, is_deep: bool) -> Vec<StateId> {
    let own = (!is_deep || !w.graph.is_parallel(state)).then_some(state);
    own.into_iter()
        .chain(w.graph.descendants(state).filter(|&inner| is_deep && w.graph.is_region(inner)))
        .collect()
}

fn record_field(w: &Writer, state: StateId, is_deep: bool, lane: StateId) -> Ident {
    let name = w.names.snake(state);
    ident(&match is_deep {
        false => format!("child_of_{name}"),
        true if lane == state => format!("tip_of_{name}"),
        true => format!("tip_{}_of_{name}", lane.0),
    })
}

/// The field that tells whether there is a record at all.
pub fn first_record(w: &Writer, state: StateId, is_deep: bool) -> Ident {
    let lane =
        if is_deep && w.graph.is_parallel(state) { w.graph[state].children[0] } else { state };
    record_field(w, state, is_deep, lane)
}

/// The fields of one record, each with its lane.
pub fn record_fields_of(w: &Writer, state: StateId, is_deep: bool) -> Vec<(StateId, Ident)> {
    let lanes = recorded_lanes(w, state, is_deep).into_iter();
    lanes.map(|lane| (lane, record_field(w, state, is_deep, lane))).collect()
}

pub fn record_fields(w: &Writer) -> Vec<Ident> {
    let records =
        w.layout.histories.iter().gather(|&(state, is_deep)| record_fields_of(w, state, is_deep));
    records.map(|(_, field)| field).collect()
}

pub fn record(w: &Writer, state: StateId) -> Ident {
    w.routine(state, &["record_history_of", w.names.snake(state)], move |w| {
        let Names { option, support, .. } = w.names;
        let mut body = code!(let mut #RECORDS = self.records;);
        if w.layout.histories.contains(&(state, false)) {
            let field = record_field(w, state, false, state);
            let child = if w.graph.is_parallel(state) {
                w.state_value(state)
            } else {
                let subject = recorded_cell(w, state);
                let children = w.graph[state].children.iter();
                let (patterns, values): (Vec<_>, Vec<_>) =
                    children.map(|&child| (w.active_pattern(child), w.state_value(child))).unzip();
                code!(match #subject { #(#patterns => #values,)* _ => #support::broken() })
            };
            body.extend(code!(#RECORDS.#field = #option::Some(#child);));
        }
        if w.layout.histories.contains(&(state, true)) {
            // The regions that are not active now must leave no trace, in a comparison or in a save.
            for (_, region) in &record_fields_of(w, state, true)[1..] {
                body.extend(code!(#RECORDS.#region = #option::None;));
            }
            for cell in w.layout.cells_in(w.graph, state) {
                let region = w.layout.cells[cell.0].region.filter(|_| w.graph.is_parallel(state));
                let subject =
                    if region.is_some() { w.cell_ref(cell) } else { recorded_cell(w, state) };
                body.extend(record_tips(w, state, region.unwrap_or(state), cell, &subject));
            }
        }
        Function::plain(code!(&mut self), code!(#body self.records = #RECORDS;))
            .inlined_if(w.plan.size.is_flattened)
    })
}

/// The children of a compound state as history sees them: under a stack, the oldest ones.
fn recorded_cell(w: &Writer, state: StateId) -> TokenStream {
    if w.graph[state].stack.is_none() {
        return w.cell_ref(w.layout.below(state));
    }
    let borrow = w.borrow(false, &[w.slot_part(state, Slot::Stack), (state, code!(#ACTIVE))]);
    code!({ #borrow #STACK.oldest(#ACTIVE) })
}

/// Records for `owner` the tip of `lane`, which `subject`, a value of `cell`, leads to.
fn record_tips(
    w: &Writer,
    owner: StateId,
    lane: StateId,
    cell: CellId,
    subject: &TokenStream,
) -> TokenStream {
    let Names { option, support, .. } = w.names;
    let field = record_field(w, owner, true, lane);
    let variants =
        w.layout.cells[cell.0].variants.iter().filter(|&&variant| w.graph.encloses(owner, variant));
    let arms = variants.map(|&variant| {
        let inner_cells = w.layout.cells_in(w.graph, variant);
        let mut parts: Vec<_> = inner_cells
            .iter()
            .map(|&inner| w.cell_field(inner))
            .map(|field| (variant, code!(#field)))
            .collect();
        let body = if w.graph[variant].kind == StateKind::Compound {
            let has_stack = w.graph[variant].stack.is_some();
            parts.extend(has_stack.then(|| w.slot_part(variant, Slot::Stack)));
            record_tips(
                w,
                owner,
                lane,
                inner_cells[0],
                &if has_stack { code!(#STACK.oldest(#ACTIVE)) } else { code!(#ACTIVE) },
            )
        } else {
            let regions = w.graph[variant].children.iter().zip(inner_cells).zip(&parts);
            let regions = regions
                .map(|((&region, inner), (_, field))| record_tips(w, owner, region, inner, field));
            let tip = w.state_value(variant);
            code!(#RECORDS.#field = #option::Some(#tip); #(#regions)*)
        };
        let pattern = w.pattern(cell, variant, &parts);
        code!(#pattern => { #body })
    });
    code!(match #subject { #(#arms)* _ => #support::broken() })
}

/// The children of `state` from its record, or else `fallback`.
pub fn history_value(
    w: &Writer,
    state: StateId,
    is_deep: bool,
    fallback: &TokenStream,
    site: &Site,
) -> TokenStream {
    let records = &site.records;
    let record = first_record(w, state, is_deep);
    let restored = build::call_builder(w, &restore(w, state, is_deep), &code!(), site);
    code!(if #records.#record.is_some() { #restored } else { #fallback })
}

fn restore(w: &Writer, state: StateId, is_deep: bool) -> Ident {
    w.routine(
        state,
        &[if is_deep { "deep_history_of" } else { "history_of" }, w.names.snake(state)],
        move |w| {
            let site = &build::builder_site(w);
            let types = w.layout.cells_in(w.graph, state).into_iter().map(|cell| w.cell_type(cell));
            let (output, body) = match (w.graph.is_parallel(state), is_deep) {
                (true, true) => {
                    (code!((#(#types,)*)), restored_regions(w, state, state, site).joined())
                }
                (true, false) => (
                    code!((#(#types,)*)),
                    build::children(w, state, &Inside::Initial, site).joined(),
                ),
                (false, true) => (code!(#(#types)*), restored_lane(w, state, state, site)),
                (false, false) => {
                    let field = record_field(w, state, false, state);
                    let children = w.graph[state].children.iter().map(|&child| {
                        (
                            child,
                            build::entry_value(
                                w,
                                &Entry { state: child, goal: None, inside: Inside::Initial },
                                site,
                            ),
                        )
                    });
                    (code!(#(#types)*), match_state(w, &code!(#RECORDS.#field), children))
                }
            };
            build::builder(w, &code!(), &output, body)
        },
    )
}

fn restored_regions(w: &Writer, owner: StateId, tip: StateId, site: &Site) -> Children {
    Children::Each(
        w.graph[tip].children.iter().map(|&region| restored_lane(w, owner, region, site)).collect(),
    )
}

fn restored_lane(w: &Writer, owner: StateId, lane: StateId, site: &Site) -> TokenStream {
    let outer = if lane == owner { owner } else { w.graph[lane].parent.unwrap_or(ROOT) };
    let tips = w.graph.tips(lane).into_iter();
    let field = record_field(w, owner, true, lane);
    match_state(
        w,
        &code!(#RECORDS.#field),
        tips.map(|tip| {
            (tip, path_value(w, outer, tip, restored_regions(w, owner, tip, site), site))
        }),
    )
}

/// A `match` on an `Option` of a state that is known to be among `arms`.
fn match_state(
    w: &Writer,
    subject: &TokenStream,
    arms: impl Iterator<Item = (StateId, TokenStream)>,
) -> TokenStream {
    let Names { option, support, .. } = w.names;
    let (states, values): (Vec<_>, Vec<_>) =
        arms.map(|(state, value)| (w.state_value(state), value)).unzip();
    code!(match #subject { #(#option::Some(#states) => #values,)* _ => #support::broken() })
}

/// The states from below `outer` down to `tip`, with their defaults.
fn path_value(
    w: &Writer,
    outer: StateId,
    tip: StateId,
    children: Children,
    site: &Site,
) -> TokenStream {
    let inner = build::state_in_cell(w, tip, &[], children, site);
    let around = w.graph.path_up(tip, outer).skip(1);
    around.fold(inner, |inner, state| {
        build::state_in_cell(w, state, &[], Children::Each(vec![inner]), site)
    })
}

pub fn revert(w: &Writer, owner: StateId) -> Ident {
    w.routine(owner, &["revert_in", w.names.snake(owner)], move |w| {
        let site = &build::builder_site(w);
        let Names { option, state, .. } = w.names;
        let tips = w.graph.remembered_tips(owner).into_iter();
        let arms = tips.map(|tip| {
            (tip, path_value(w, owner, tip, build::children(w, tip, &Inside::Initial, site), site))
        });
        build::builder(
            w,
            &code!(#TIP: #state,),
            &w.cell_type(w.layout.below(owner)),
            match_state(w, &code!(#option::Some(#TIP)), arms),
        )
    })
}

/// Adds the active child of `owner` to its ring.
pub fn remember(w: &Writer, owner: StateId) -> Ident {
    w.routine(owner, &["remember_in", w.names.snake(owner)], move |w| {
        let cell = w.layout.below(owner);
        let arms = w.graph.remembered_tips(owner).into_iter().map(|tip| {
            let child = w.graph.path_up(tip, owner).last().unwrap_or(tip);
            let pattern = w.pattern(cell, tip, &[]);
            let tip = w.state_value(tip);
            let time = inspect::ask(w, Fact::TimeIn(child));
            code!(#pattern => (#tip, #time),)
        });
        let is_interrupted = w.graph[owner]
            .stack
            .map(|_| w.ask_slot(owner, Slot::Stack, &code!(is_empty())))
            .into_iter();
        let subject = w.cell_ref(cell);
        let borrow = w.borrow_slots(true, owner, &[Slot::Ring]);
        if w.graph.remembered_tips(owner).is_empty() {
            return Function::plain(code!(&mut self), code!());
        }
        Function::plain(
            code!(&mut self),
            code! {
                #(if !#is_interrupted { return; })*
                let (#TIP, spent) = match #subject { #(#arms)* _ => return };
                #borrow
                #RING.record(#TIP, spent);
            },
        )
    })
}
