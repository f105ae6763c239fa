//! The routines that tell which states are active.

use proc_macro2::{Ident, TokenStream};

use crate::emit::writing::Writer;
use crate::emit::writing::locals::{ACTIVE, CLOCK, MOUNTED};
use crate::emit::writing::names::{Names, ident, number};
use crate::emit::writing::routines::Function;
use crate::plan::layout::{CellId, ROOT_CELL, Slot};
use crate::plan::moves::Move;
use crate::resolve::code::Fact;
use crate::resolve::graph::{ROOT, StateId};

pub fn fact_name(w: &Writer, fact: Fact) -> Ident {
    ident(&match fact {
        Fact::IsIn(state) => format!("is_in_{}", w.names.snake(state)),
        Fact::IsDone(state) => format!("is_done_{}", w.names.snake(state)),
        Fact::TimeIn(state) => format!("time_in_{}", w.names.snake(state)),
    })
}

pub fn ask(w: &Writer, fact: Fact) -> TokenStream {
    w.ask(&self::fact(w, fact))
}

/// The condition, in a machine that can finish at all.
pub fn has_finished(w: &Writer) -> Option<TokenStream> {
    w.graph.can_finish(ROOT).then(|| ask(w, Fact::IsDone(ROOT)))
}

pub fn fact(w: &Writer, fact: Fact) -> Ident {
    w.routine(fact.state(), &[&fact_name(w, fact).to_string()], move |w| {
        let (body, output) = match fact {
            Fact::IsIn(state) => {
                (is_any_active(w, w.layout.variants_of(w.graph, state)), code!(bool))
            }
            Fact::IsDone(state) => (is_done(w, state), code!(bool)),
            Fact::TimeIn(state) => {
                let borrow = w.borrow_slots(false, state, &[Slot::Clock]);
                (code!(#borrow #CLOCK.time()), w.names.time.clone())
            }
        };
        Function::plain(code!(&self), body).returning(&output)
    })
}

fn is_any_active(w: &Writer, variants: &[StateId]) -> TokenStream {
    let this = &w.this;
    if variants.is_empty() {
        return code!(false);
    }
    let pattern = w.any_of(ROOT_CELL, variants);
    code!(match #this.active { #pattern => true, _ => false })
}

fn is_done(w: &Writer, state: StateId) -> TokenStream {
    let this = &w.this;
    if w.graph.is_parallel(state) {
        let regions = w.graph[state].children.iter().map(|&region| ask(w, Fact::IsDone(region)));
        code!(#(#regions)&&*)
    } else if w.graph[state].mount.is_some() {
        let pattern = w.core_pattern(&[w.slot_part(state, Slot::Mounted)]);
        code!(match #this { #pattern => #MOUNTED.is_finished(), _ => false })
    } else {
        is_any_active(w, &w.graph.finals(state).collect::<Vec<_>>())
    }
}

/// Begins a call on the machine. Only a panic that unwinds can leave a cell vacant, or a state
/// without the machine that it runs.
pub fn refuse_if_vacant(w: &Writer) -> Option<TokenStream> {
    let this = &w.this;
    let can_be_broken = w.layout.cells[ROOT_CELL.0].can_be_vacant || w.needs.has_mounts;
    let check = (can_be_broken && !w.graph.is_async).then(|| vacancy_check(w))?;
    Some(code!(#this.core.#check();))
}

/// The condition, in an async machine. A panic interrupts that too.
pub fn is_interrupted(w: &Writer) -> Option<TokenStream> {
    let this = &w.this;
    let cell = w.names.cell(ROOT_CELL);
    w.graph.is_async.then(|| code!(::core::matches!(#this.#ACTIVE, #cell::__Vacant)))
}

fn vacancy_check(w: &Writer) -> Ident {
    w.routine(ROOT, &["refuse_if_vacant"], move |w| {
        let cells = (0..w.layout.cells.len())
            .map(CellId)
            .filter(|cell| w.layout.cells[cell.0].can_be_vacant);
        let patterns: Vec<TokenStream> = cells
            .map(|cell| {
                let holder = w.layout.cells[cell.0].holder;
                let ty = w.names.cell(cell);
                let field = w.cell_field(cell);
                if cell == ROOT_CELL {
                    code!(#ty::__Vacant)
                } else {
                    w.pattern(ROOT_CELL, holder, &[(holder, code!(#field: #ty::__Vacant))])
                }
            })
            .collect();
        let support = &w.names.support;
        let machine = w.names.machine();
        let mut tests = Vec::from_iter(
            (!patterns.is_empty()).then(|| code!(::core::matches!(self.active, #(#patterns)|*))),
        );
        for state in w.graph.state_ids().filter(|&state| w.graph[state].mount.is_some()) {
            let pattern = w.core_pattern(&[w.slot_part(state, Slot::Mounted)]);
            tests.push(code!(::core::matches!(self, #pattern if !#MOUNTED.is_running())));
        }
        let body = code!(#[cfg(panic = "unwind")] if #(#tests)||* { #support::vacant(#machine) });
        Function::plain(code!(&self), body)
    })
}

/// The one active leaf of a machine without regions.
pub fn leaf(w: &Writer) -> Ident {
    w.routine(ROOT, &["leaf"], move |w| {
        let arms = w.graph.tips(ROOT).into_iter().map(|tip| {
            let pattern = w.pattern(ROOT_CELL, tip, &[]);
            let value = w.state_value(tip);
            code!(#pattern => #value,)
        });
        let first = w.state_value(w.graph.tips(ROOT)[0]);
        let vacant =
            if w.graph.is_async { Some(code!(_ => #first,)) } else { w.vacant_arm(ROOT_CELL) };
        let state = &w.names.state;
        Function::plain(code!(&self), code!(match self.active { #(#arms)* #vacant }))
            .returning(&code!(#state))
    })
}

/// The active leaves in an array with gaps, in which each region has a place of its own.
pub fn leaves(w: &Writer) -> Ident {
    w.routine(ROOT, &["leaves"], move |w| {
        let Names { option, state, .. } = w.names;
        let (body, width) = if w.graph.has_regions() {
            let (fill, width) = fill_leaves(w, ROOT, 0);
            let length = number(width);
            (code!(let mut leaves = [#option::None; #length]; #fill leaves), width)
        } else {
            let leaf = leaf(w);
            (code!([#option::Some(self.#leaf())]), 1)
        };
        let width = number(width);
        let interrupted = is_interrupted(w).into_iter();
        let body = code!(#(if #interrupted { return [#option::None; #width]; })* #body);
        Function::plain(code!(&self), body).returning(&code!([#option<#state>; #width]))
    })
}

/// Writes the leaves of `lane` from `start` on, and tells where its places end.
fn fill_leaves(w: &Writer, lane: StateId, start: usize) -> (TokenStream, usize) {
    let option = &w.names.option;
    let cell = w.layout.cell_of(lane);
    let index = number(start);
    let mut arms = TokenStream::new();
    let mut end = start + 1;
    for tip in w.graph.tips(lane) {
        let pattern = w.pattern(cell, tip, &[]);
        let value = w.state_value(tip);
        let mut regions = TokenStream::new();
        let mut next = start;
        for &region in &w.graph[tip].children {
            let fill;
            (fill, next) = fill_leaves(w, region, next);
            regions.extend(fill);
        }
        end = end.max(next);
        arms.extend(if regions.is_empty() {
            code!(#pattern => leaves[#index] = #option::Some(#value),)
        } else {
            code!(#pattern => { #regions })
        });
    }
    let subject = w.cell_ref(cell);
    let vacant = w.vacant_arm(cell);
    (code!(match #subject { #arms #vacant }), end)
}

pub fn can_pop(w: &Writer, way: &Move) -> TokenStream {
    let is_empty = w.ask_slot(way.domain, Slot::Stack, &code!(is_empty()));
    code!(!#is_empty)
}

/// The time on the clock of a state, if that is active and has one.
pub fn time_in(w: &Writer) -> Ident {
    w.routine(ROOT, &["clock_of"], move |w| {
        let Names { option, state, time, .. } = w.names;
        let arms =
            w.graph.state_ids().skip(1).filter(|&own| w.layout.has(own, Slot::Clock)).map(|own| {
                let value = w.state_value(own);
                let pattern = w.core_pattern(&[w.slot_part(own, Slot::Clock)]);
                code!(#value => if let #pattern = self { return #option::Some(#CLOCK.time()); },)
            });
        Function::plain(
            code!(&self, state: #state),
            code!(match state { #(#arms)* _ => {} } #option::None),
        )
        .returning(&code!(#option<#time>))
    })
}
