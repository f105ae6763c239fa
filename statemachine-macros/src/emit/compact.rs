//! The shorter code of a large machine, which rustc checks several times faster.
//!
//! Its hooks are arms of one `enter` and one `exit` instead of methods, and a plain transition is one
//! call. The states in these calls are constants, so the optimiser picks the arms and arrives at the
//! code that a smaller machine spells out.

use proc_macro2::TokenStream;

use super::Emitter;
use super::build::Site;
use super::names::number;
use super::routines::{Function, Routine};
use crate::plan::layout::{CellId, ROOT_CELL};
use crate::plan::moves::{Arrival, Move, is_decided_late};
use crate::resolve::graph::{Graph, HookKind, ROOT, RuleId, StateId, StateKind};
use crate::resolve::key;
use crate::resolve::statechart::Inside;

const MOST_STATES_SPELT_OUT: usize = 100;
/// The time to check a function grows faster than its length.
const STATES_IN_GROUP: usize = 64;

/// What plain transitions that share a routine have in common.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Stride {
    pub cell: CellId,
    pub exits: usize,
    pub entries: usize,
    /// It gets just the name of an event, which is shorter than a whole `Cause`.
    pub is_on_event: bool,
}

pub fn is_large(graph: &Graph) -> bool {
    graph.states.len() - 1 > MOST_STATES_SPELT_OUT
}

impl Emitter<'_> {
    /// The statement that runs a state's hooks and signals by its value, if it has no method for them.
    pub(super) fn hooks_by_value(&self, kind: HookKind, state: StateId) -> Option<TokenStream> {
        let is_an_arm =
            self.is_large && state != ROOT && matches!(kind, HookKind::Enter | HookKind::Exit);
        is_an_arm.then(|| self.run_hooks_of(kind, &self.state_value(state)))
    }

    fn run_hooks_of(&self, kind: HookKind, state: &TokenStream) -> TokenStream {
        let call = self.invoke(Routine::HooksByValue(kind), &code!(#state,));
        code!(#call;)
    }

    fn group_with_hooks(&self, kind: HookKind, first: StateId) -> impl Iterator<Item = StateId> {
        let group = self.graph.state_ids().skip(first.0).take(STATES_IN_GROUP);
        group.filter(move |&state| self.has_hooks(kind, state))
    }

    pub(super) fn hooks_of_any(&self, kind: HookKind) -> Function {
        let firsts = self.graph.state_ids().skip(1).step_by(STATES_IN_GROUP);
        let groups = firsts
            .enumerate()
            .filter(|&(_, first)| self.group_with_hooks(kind, first).next().is_some());
        let arms = groups.map(|(index, first)| {
            let (index, run) = (
                number(index),
                self.invoke_callback(Routine::HookGroup(kind, first), &code!(state,)),
            );
            code!(#index => { #run })
        });
        let ((before, after), ty, size) =
            (self.signals_of(kind, &code!(state)), &self.names.state, number(STATES_IN_GROUP));
        self.method(
            &code!(state: #ty,),
            code!(#before match state as usize / #size { #(#arms)* _ => {} } #after),
        )
    }

    pub(super) fn hook_group(&self, kind: HookKind, first: StateId) -> Function {
        let arms = self.group_with_hooks(kind, first).map(|state| {
            let (lints, value, hooks) = (
                self.inherited_lints(state, false),
                self.state_value(state),
                self.hook_bodies(kind, state),
            );
            code!(#lints #value => { #hooks })
        });
        let (ty, context, call) =
            (&self.names.state, self.context_parameter(), self.call_parameter());
        Function::generic(
            code!(&mut self, state: #ty, #context #call),
            code!(match state { #(#arms)* _ => {} }),
        )
    }

    /// The whole step as one call that gives its outcome, if it leads from leaf to leaf and runs nothing but hooks.
    pub(super) fn plain_step(&self, id: RuleId, site: &Site) -> Option<TokenStream> {
        let (rule, [Move { arrival: Arrival::Enter(inside), domain, .. }]) =
            (&self.graph[id], self.moves(id))
        else {
            return None;
        };
        let is_plain = self.is_large
            && !is_decided_late(rule)
            && rule.acting_code().next().is_none()
            && self.graph[rule.state].kind == StateKind::Leaf
            && self.graph[*domain].kind == StateKind::Compound
            && self.graph[*domain].remember.is_none();
        let target = is_plain.then(|| self.only_leaf(*domain, inside))??;
        let (exited, entered) =
            (|| self.graph.path_up(rule.state, *domain), || self.graph.path_up(target, *domain));
        let exits_plainly =
            |state| !self.graph.is_parallel(state) && self.duties(HookKind::Exit, state).len() == 1;
        let enters_plainly = |state: StateId| {
            self.graph[state].fields.is_empty() && self.duties(HookKind::Enter, state).len() == 1
        };
        if !(exited().all(exits_plainly) && entered().all(enters_plainly)) {
            return None;
        }
        let event = self.only_event(id).map(key);
        let stride = Stride {
            cell: self.layout.below(*domain),
            exits: exited().count(),
            entries: entered().count(),
            is_on_event: event.is_some(),
        };
        let (from, to, next, cause) = (
            self.state_value(rule.state),
            self.state_value(target),
            self.cell_value(*domain, inside, site),
            event.map_or_else(|| self.cause_of(id), |name| code!(#name)),
        );
        Some(self.invoke(Routine::Go(stride), &code!(#from, #to, #next, #cause,)))
    }

    /// The leaf that `inside` leads to, if there is no region, history or field on the way.
    fn only_leaf(&self, state: StateId, inside: &Inside) -> Option<StateId> {
        match inside {
            _ if self.graph.is_parallel(state) => None,
            Inside::Initial if self.graph[state].children.is_empty() => Some(state),
            Inside::Initial if self.has_constant_initial(state) => {
                self.only_leaf(state, &self.initial_inside(state))
            }
            Inside::Children(entries) => self.only_leaf(entries[0].state, &entries[0].inside),
            Inside::Initial | Inside::History { .. } => None,
        }
    }

    pub(super) fn go(&self, Stride { cell, exits, entries, is_on_event }: Stride) -> Function {
        let (runtime, support, state) =
            (&self.names.runtime, &self.names.support, &self.names.state);
        let hooks = |kind, leaf: TokenStream, levels| {
            let ancestor = (0..levels).fold(leaf, |inner, _| code!(#support::parent(#inner)));
            self.run_hooks_of(kind, &ancestor)
        };
        let exits = (0..exits).map(|levels| hooks(HookKind::Exit, code!(from), levels));
        let entries = (0..entries).rev().map(|levels| hooks(HookKind::Enter, code!(to), levels));
        let (ty, place, note, ready) =
            (self.cell_type(cell), self.cell_place(cell), self.note(), self.ready_to_enter());
        let (outcome, cause) = (&self.names.outcome, code!(#runtime::signals::Cause));
        let (parameter, cause) = if is_on_event {
            (code!(event: &'static str), code!(#cause::Event(event)))
        } else {
            (code!(cause: #cause), code!(cause))
        };
        self.method(
            &code!(from: #state, to: #state, next: #ty, #parameter,),
            code!(#note #(#exits)* #place = next; #support::transition(observer, from, to, #cause); #ready #(#entries)* #outcome::Transitioned),
        ).returning(outcome)
    }

    /// Exits all states by a loop from the leaf outward, if that is all there is to it.
    pub(super) fn exit_all_by_value(&self) -> Option<TokenStream> {
        let is_plain = self.is_large
            && !self.has_regions()
            && !self.layout.cells[ROOT_CELL.0].can_be_vacant
            && self
                .graph
                .state_ids()
                .skip(1)
                .all(|state| self.duties(HookKind::Exit, state).len() == 1);
        is_plain.then(|| {
            let (runtime, option, leaf) =
                (&self.names.runtime, &self.names.option, self.name_of(Routine::Leaf));
            let (exit, own) = (
                self.run_hooks_of(HookKind::Exit, &code!(state)),
                self.duties(HookKind::Exit, ROOT),
            );
            code! {
                let mut next = #option::Some(self.#leaf());
                while let #option::Some(state) = next {
                    #exit
                    next = #runtime::State::parent(state);
                }
                #(#own)*
            }
        })
    }
}
