//! Recording where a state was, and going back there: `history`, and the ring behind `last`.

use proc_macro2::{Ident, TokenStream};

use super::Emitter;
use super::build::{Children, Site};
use super::names::ident;
use super::routines::{Function, Routine};
use crate::plan::layout::{CellId, Slot};
use crate::resolve::code::Query;
use crate::resolve::graph::{ROOT, StateId, StateKind};
use crate::resolve::statechart::{Entry, Inside};

impl Emitter<'_> {
    pub(super) fn has_records(&self) -> bool {
        !self.layout.histories.is_empty()
    }

    /// Deep history records one tip for the state itself, and one for each region inside it.
    fn recorded_lanes(&self, state: StateId, is_deep: bool) -> Vec<StateId> {
        let own = (!is_deep || !self.graph.is_parallel(state)).then_some(state);
        own.into_iter()
            .chain(
                self.graph
                    .descendants(state)
                    .filter(|&inner| is_deep && self.graph.is_region(inner)),
            )
            .collect()
    }

    fn record_field(&self, state: StateId, is_deep: bool, lane: StateId) -> Ident {
        let name = self.names.snake(state);
        ident(&match is_deep {
            false => format!("child_of_{name}"),
            true if lane == state => format!("tip_of_{name}"),
            true => format!("tip_{}_of_{name}", lane.0),
        })
    }

    /// The field that tells whether there is a record at all.
    pub(super) fn first_record(&self, state: StateId, is_deep: bool) -> Ident {
        let lane = if is_deep && self.graph.is_parallel(state) {
            self.graph[state].children[0]
        } else {
            state
        };
        self.record_field(state, is_deep, lane)
    }

    /// The fields of one record, each with its lane.
    pub(super) fn record_fields_of(&self, state: StateId, is_deep: bool) -> Vec<(StateId, Ident)> {
        let lanes = self.recorded_lanes(state, is_deep).into_iter();
        lanes.map(|lane| (lane, self.record_field(state, is_deep, lane))).collect()
    }

    pub(super) fn record_fields(&self) -> Vec<Ident> {
        let records = self
            .layout
            .histories
            .iter()
            .flat_map(|&(state, is_deep)| self.record_fields_of(state, is_deep));
        records.map(|(_, field)| field).collect()
    }

    pub(super) fn record_duty(&self, state: StateId) -> Option<TokenStream> {
        let is_recorded =
            [false, true].iter().any(|&is_deep| self.layout.histories.contains(&(state, is_deep)));
        is_recorded.then(|| {
            let name = self.name_of(Routine::Record(state));
            code!(self.#name();)
        })
    }

    pub(super) fn record(&self, state: StateId) -> Function {
        let option = &self.names.option;
        let mut body = code!(let mut records = self.records;);
        if self.layout.histories.contains(&(state, false)) {
            let field = self.record_field(state, false, state);
            let child = if self.graph.is_parallel(state) {
                self.state_value(state)
            } else {
                let (subject, support) = (self.recorded_cell(state), &self.names.support);
                let children = self.graph[state].children.iter();
                let (patterns, values): (Vec<_>, Vec<_>) = children
                    .map(|&child| (self.active_pattern(child), self.state_value(child)))
                    .unzip();
                code!(match #subject { #(#patterns => #values,)* _ => #support::broken() })
            };
            body.extend(code!(records.#field = #option::Some(#child);));
        }
        if self.layout.histories.contains(&(state, true)) {
            // The regions that are not active now must leave no trace, in a comparison or in a save.
            let regions =
                self.record_fields_of(state, true).into_iter().skip(1).map(|(_, field)| field);
            body.extend(code!(#(records.#regions = #option::None;)*));
            for cell in self.layout.cells_in(self.graph, state) {
                let region =
                    self.layout.cells[cell.0].region.filter(|_| self.graph.is_parallel(state));
                let subject =
                    if region.is_some() { self.cell_ref(cell) } else { self.recorded_cell(state) };
                body.extend(self.record_tips(state, region.unwrap_or(state), cell, &subject));
            }
        }
        Function::plain(code!(&mut self), code!(#body self.records = records;))
    }

    /// The children of a compound state as history sees them: under a stack, the oldest ones.
    fn recorded_cell(&self, state: StateId) -> TokenStream {
        if self.graph[state].stack.is_none() {
            return self.cell_ref(self.layout.below(state));
        }
        let borrow =
            self.borrow(false, &[self.slot_part(state, Slot::Stack), (state, code!(active))]);
        code!({ #borrow stack.oldest(active) })
    }

    /// Records for `owner` the tip of `lane`, which `subject`, a value of `cell`, leads to.
    fn record_tips(
        &self,
        owner: StateId,
        lane: StateId,
        cell: CellId,
        subject: &TokenStream,
    ) -> TokenStream {
        let (option, support, field) =
            (&self.names.option, &self.names.support, self.record_field(owner, true, lane));
        let variants = self.layout.cells[cell.0]
            .variants
            .iter()
            .filter(|&&variant| self.graph.encloses(owner, variant));
        let arms = variants.map(|&variant| {
            let inner_cells = self.layout.cells_in(self.graph, variant);
            let mut parts: Vec<_> = inner_cells
                .iter()
                .map(|&inner| self.cell_field(inner))
                .map(|field| (variant, code!(#field)))
                .collect();
            let body = if self.graph[variant].kind == StateKind::Compound {
                let has_stack = self.graph[variant].stack.is_some();
                parts.extend(has_stack.then(|| self.slot_part(variant, Slot::Stack)));
                self.record_tips(
                    owner,
                    lane,
                    inner_cells[0],
                    &if has_stack { code!(stack.oldest(active)) } else { code!(active) },
                )
            } else {
                let regions = self.graph[variant].children.iter().zip(inner_cells).zip(&parts);
                let regions = regions.map(|((&region, inner), (_, field))| {
                    self.record_tips(owner, region, inner, field)
                });
                let tip = self.state_value(variant);
                code!(records.#field = #option::Some(#tip); #(#regions)*)
            };
            let pattern = self.pattern(cell, variant, &parts);
            code!(#pattern => { #body })
        });
        code!(match #subject { #(#arms)* _ => #support::broken() })
    }

    /// The children of `state` from its record, or else `fallback`.
    pub(super) fn history_value(
        &self,
        state: StateId,
        is_deep: bool,
        fallback: &TokenStream,
        site: &Site,
    ) -> TokenStream {
        let (records, record) = (&site.records, self.first_record(state, is_deep));
        let restored = self.call_builder(Routine::Restore { state, is_deep }, &code!(), site);
        code!(if #records.#record.is_some() { #restored } else { #fallback })
    }

    pub(super) fn restore(&self, state: StateId, is_deep: bool) -> Function {
        let site = &self.builder_site();
        let types =
            self.layout.cells_in(self.graph, state).into_iter().map(|cell| self.cell_type(cell));
        let (output, body) = match (self.graph.is_parallel(state), is_deep) {
            (true, true) => {
                (code!((#(#types,)*)), self.restored_regions(state, state, site).joined())
            }
            (true, false) => {
                (code!((#(#types,)*)), self.children(state, &Inside::Initial, site).joined())
            }
            (false, true) => (code!(#(#types)*), self.restored_lane(state, state, site)),
            (false, false) => {
                let field = self.record_field(state, false, state);
                let children = self.graph[state].children.iter().map(|&child| {
                    (
                        child,
                        self.entry_value(
                            &Entry { state: child, goal: None, inside: Inside::Initial },
                            site,
                        ),
                    )
                });
                (code!(#(#types)*), self.match_state(&code!(records.#field), children))
            }
        };
        self.builder(&code!(), &output, body)
    }

    fn restored_regions(&self, owner: StateId, tip: StateId, site: &Site) -> Children {
        Children::Each(
            self.graph[tip]
                .children
                .iter()
                .map(|&region| self.restored_lane(owner, region, site))
                .collect(),
        )
    }

    fn restored_lane(&self, owner: StateId, lane: StateId, site: &Site) -> TokenStream {
        let outer = if lane == owner { owner } else { self.graph[lane].parent.unwrap_or(ROOT) };
        let tips = self.graph.tips(lane).into_iter();
        let field = self.record_field(owner, true, lane);
        self.match_state(
            &code!(records.#field),
            tips.map(|tip| {
                (tip, self.path_value(outer, tip, self.restored_regions(owner, tip, site), site))
            }),
        )
    }

    /// A `match` on an `Option` of a state that is known to be among `arms`.
    fn match_state(
        &self,
        subject: &TokenStream,
        arms: impl Iterator<Item = (StateId, TokenStream)>,
    ) -> TokenStream {
        let (option, support) = (&self.names.option, &self.names.support);
        let (states, values): (Vec<_>, Vec<_>) =
            arms.map(|(state, value)| (self.state_value(state), value)).unzip();
        code!(match #subject { #(#option::Some(#states) => #values,)* _ => #support::broken() })
    }

    /// The states from below `outer` down to `tip`, with their defaults.
    fn path_value(
        &self,
        outer: StateId,
        tip: StateId,
        children: Children,
        site: &Site,
    ) -> TokenStream {
        let inner = self.state_in_cell(tip, &[], children, site);
        let around = self.graph.path_up(tip, outer).skip(1);
        around.fold(inner, |inner, state| {
            self.state_in_cell(state, &[], Children::Each(vec![inner]), site)
        })
    }

    pub(super) fn revert(&self, owner: StateId) -> Function {
        let (site, option, state) = (&self.builder_site(), &self.names.option, &self.names.state);
        let tips = self.graph.remembered_tips(owner).into_iter();
        let arms = tips.map(|tip| {
            (tip, self.path_value(owner, tip, self.children(tip, &Inside::Initial, site), site))
        });
        self.builder(
            &code!(tip: #state,),
            &self.cell_type(self.layout.below(owner)),
            self.match_state(&code!(#option::Some(tip)), arms),
        )
    }

    /// Adds the active child of `owner` to its ring.
    pub(super) fn remember(&self, owner: StateId) -> Function {
        let cell = self.layout.below(owner);
        let arms = self.graph.remembered_tips(owner).into_iter().map(|tip| {
            let child = self.graph.path_up(tip, owner).last().unwrap_or(tip);
            let (pattern, tip, time) = (
                self.pattern(cell, tip, &[]),
                self.state_value(tip),
                self.ask(Query::TimeIn(child)),
            );
            code!(#pattern => (#tip, #time),)
        });
        let is_interrupted = self.graph[owner]
            .stack
            .map(|_| self.ask_slot(owner, Slot::Stack, &code!(is_empty())))
            .into_iter();
        let (subject, borrow) =
            (self.cell_ref(cell), self.borrow_slots(true, owner, &[Slot::Ring]));
        if self.graph.remembered_tips(owner).is_empty() {
            return Function::plain(code!(&mut self), code!());
        }
        Function::plain(
            code!(&mut self),
            code! {
                #(if !#is_interrupted { return; })*
                let (tip, spent) = match #subject { #(#arms)* _ => return };
                #borrow
                ring.record(tip, spent);
            },
        )
    }
}
