//! The phases of one rule: exits, action, fields, dropping, building and entries.

use proc_macro2::{Span, TokenStream};

use super::Emitter;
use super::build::{Children, Site};
use super::names::{ident, number};
use super::routines::Routine;
use super::user_code::Taken;
use crate::plan::layout::{CellId, Slot};
use crate::plan::moves::{Arrival, Move, is_decided_late};
use crate::resolve::code::Query;
use crate::resolve::graph::{
    Effect, FieldId, FieldValue, HookKind, RuleId, StateId, Target, Trigger,
};
use crate::resolve::key;
use crate::resolve::statechart::Inside;

impl Emitter<'_> {
    pub(super) fn moves(&self, rule: RuleId) -> &[Move<'_>] {
        &self.plan.moves[rule.0]
    }

    /// The variant that notes a rule, or one of its moves, as chosen.
    pub(super) fn choice_name(&self, rule: RuleId, index: usize) -> proc_macro2::Ident {
        let (state, ordinal) =
            (key(&self.graph[self.graph[rule].state].name), self.names.ordinal(rule));
        let machine = if self.graph[self.graph[rule].state].parent.is_none() { "Own" } else { "" };
        let way =
            if self.moves(rule).len() > 1 { format!("Way{}", index + 1) } else { String::new() };
        ident(&format!("{state}Rule{ordinal}{way}{machine}"))
    }

    /// That variant as a value or a pattern. The one of `revert` carries `tip`.
    pub(super) fn choice(&self, rule: RuleId, index: usize) -> TokenStream {
        let (ty, name) = (self.names.hidden("Choice"), self.choice_name(rule, index));
        if let Some(Arrival::Revert) = self.moves(rule).get(index).map(|option| &option.arrival) {
            code!(#ty::#name(tip))
        } else {
            code!(#ty::#name)
        }
    }

    /// Runs `phase` for whichever of `moves` is `chosen`. With no `chosen`, there is only one.
    pub(super) fn by_move<'m>(
        &self,
        chosen: Option<&TokenStream>,
        moves: impl IntoIterator<Item = &'m Move<'m>>,
        phase: impl Fn(&Move) -> TokenStream,
    ) -> TokenStream {
        let Some(chosen) = chosen else { return moves.into_iter().map(phase).collect() };
        let arms: Vec<TokenStream> = moves
            .into_iter()
            .filter_map(|option| {
                let (pattern, body) = (self.choice(option.rule, option.index), phase(option));
                (!body.is_empty()).then(|| code!(#pattern => { #body }))
            })
            .collect();
        if arms.is_empty() { code!() } else { code!(match #chosen { #(#arms)* _ => {} }) }
    }

    /// All that must hold, beyond the trigger, for a rule to match. It may set the local `chosen`.
    pub(super) fn admission(&self, id: RuleId) -> Vec<TokenStream> {
        let rule = &self.graph[id];
        let mut conditions = Vec::from_iter(rule.guard.as_ref().map(|guard| self.guard(guard)));
        if is_decided_late(rule) {
            let (decision, ty) = (self.decision(id), self.names.hidden("Choice"));
            conditions.push(
                code!({ chosen = #decision; match chosen { #ty::None => false, _ => true } }),
            );
        } else if let [option @ Move { arrival: Arrival::Pop, .. }] = self.moves(id) {
            conditions.push(self.can_pop(option));
        }
        conditions
    }

    pub(super) fn is_not_skipped(
        &self,
        rule: RuleId,
        target: Option<&Target>,
    ) -> Option<TokenStream> {
        let active = self
            .graph
            .skipped_while(&self.graph[rule], target?)?
            .into_iter()
            .map(|state| self.ask(Query::IsIn(state)));
        Some(code!((#(!#active)||*)))
    }

    pub(super) fn can_pop(&self, option: &Move) -> TokenStream {
        let is_empty = self.ask_slot(option.domain, Slot::Stack, &code!(is_empty()));
        code!(!#is_empty)
    }

    fn decision(&self, id: RuleId) -> TokenStream {
        match self.graph[id].target() {
            Some(&Target::Conduit(conduit, _)) => self.conduit_decision(id, conduit),
            target => {
                let steps = target.and_then(Target::steps).map(|steps| self.guard(steps));
                self.decision_on_way(self.moves(id), steps)
            }
        }
    }

    /// Chooses among the moves of one way: the `pop` or the `revert`, or else its `else`.
    pub(super) fn decision_on_way(
        &self,
        moves: &[Move],
        steps: Option<TokenStream>,
    ) -> TokenStream {
        let (option, ty) = (&self.names.option, self.names.hidden("Choice"));
        let choice = |index: usize| {
            moves
                .get(index)
                .map_or_else(|| code!(#ty::None), |option| self.choice(option.rule, option.index))
        };
        let (first, second) = (choice(0), choice(1));
        match moves.first() {
            Some(pop @ Move { arrival: Arrival::Pop, .. }) => {
                let can_pop = self.can_pop(pop);
                code!(if #can_pop { #first } else { #second })
            }
            Some(Move { arrival: Arrival::Revert, domain, .. }) => {
                let steps = steps.unwrap_or_else(|| code!(1));
                let back = self.ask_slot(*domain, Slot::Ring, &code!(back(steps)));
                code!({
                    let steps: usize = #steps;
                    match #back { #option::Some(tip) => #first, #option::None => #second }
                })
            }
            _ => first,
        }
    }

    /// Reports a full stack and leaves by `bail`, before anything of the step has run.
    pub(super) fn check_room(&self, option: &Move, bail: &TokenStream) -> TokenStream {
        let (Arrival::Push(_), Some(capacity)) = (&option.arrival, self.graph[option.domain].stack)
        else {
            return code!();
        };
        let (runtime, none, capacity) = (&self.names.runtime, &self.names.option, number(capacity));
        let (is_full, owner) = (
            self.ask_slot(option.domain, Slot::Stack, &code!(is_full())),
            key(&self.graph[option.domain].name),
        );
        code!(if #is_full {
            call.trouble.report(#runtime::FaultKind::StackFull { owner: #owner, capacity: #capacity }, #none::None);
            #bail
        })
    }

    pub(super) fn leave(&self, option: &Move) -> TokenStream {
        let is_remembered = self.graph[option.domain].remember.is_some()
            && matches!(option.arrival, Arrival::Enter(_) | Arrival::Revert);
        let remember =
            is_remembered.then(|| self.name_of(Routine::Remember(option.domain))).into_iter();
        let exits = self.exits(option);
        let source = self.note_source(option);
        code!(#source #(self.#remember();)* #exits)
    }

    /// Declares the locals that carry a rule's target fields from its action to the building.
    pub(super) fn declare_fields(&self, rule: RuleId, site: &Site) -> TokenStream {
        let is_scoped = self.taken(rule).is_some();
        self.moves(rule)
            .iter()
            .map(|option| self.declare_values(option.goals(), site.values_are_optional, is_scoped))
            .collect()
    }

    fn taken(&self, rule: RuleId) -> Taken {
        self.graph[rule]
            .acting_code()
            .flat_map(|code| &code.uses.takes)
            .map(|(field, _)| field.state)
            .min()
    }

    /// The action, those of the conduits, and the target's fields.
    pub(super) fn act(&self, id: RuleId, chosen: Option<&TokenStream>, site: &Site) -> TokenStream {
        let (rule, taken) = (&self.graph[id], self.taken(id));
        let queries = self.queries(rule.acting_code());
        let action = match &rule.effect {
            Effect::Forward(event) => Some(self.forward(rule, event.as_deref())),
            _ => rule.action.as_ref().map(|action| self.action(action, taken)),
        };
        let conduits = self.conduit_actions(id);
        let fields =
            self.by_move(chosen.filter(|_| self.moves(id).len() > 1), self.moves(id), |option| {
                self.assign_values(option.goals(), site, taken.is_some(), &|value: &FieldValue| {
                    match option.way.branch {
                        Some((conduit, branch)) => self
                            .invoke(Routine::BranchValue(conduit, branch, value.number), &code!()),
                        None => self.value(&value.value, Some(&self.field_type(value)), taken),
                    }
                })
            });
        match taken {
            None => code!(#queries #action #conduits #fields),
            Some(outermost) => {
                let locals = self.move_data_out(id, self.layout.cell_of(outermost));
                code!({ #queries #locals #action #conduits #fields })
            }
        }
    }

    /// Empties `cell`, and puts the fields in it that the rule mentions into locals.
    fn move_data_out(&self, id: RuleId, cell: CellId) -> TokenStream {
        let uses = self.graph[id].acting_code().map(|code| &code.uses);
        let mut fields: Vec<FieldId> = uses
            .flat_map(|uses| uses.takes.iter().map(|(field, _)| field).chain(&uses.fields))
            .copied()
            .collect();
        fields.retain(|field| self.taken(id).is_some_and(|outermost| field.state >= outermost));
        fields.sort_unstable();
        fields.dedup();
        let parts = self.data_parts(&fields, |field| {
            let (name, local) =
                (self.field_name(field), self.taken_local(field, Span::mixed_site()));
            code!(#name: mut #local)
        });
        let pattern = parts.last().map(|&(deepest, _)| self.pattern(cell, deepest, &parts));
        let (place, ty, support) =
            (self.cell_place(cell), self.names.cell(cell), &self.names.support);
        code! {
            let left = ::core::mem::replace(&mut #place, #ty::__Vacant);
            let #pattern = left else { #support::broken() };
        }
    }

    /// The cells that a move replaces.
    fn replaced_cells(&self, option: &Move) -> Vec<CellId> {
        match &option.arrival {
            Arrival::Enter(Inside::Children(regions)) if self.graph.is_parallel(option.domain) => {
                regions.iter().map(|region| self.layout.cell_of(region.state)).collect()
            }
            _ => self.layout.cells_in(self.graph, option.domain),
        }
    }

    /// Drops the old data, where code that builds new data could otherwise find it still alive.
    pub(super) fn vacate(&self, option: &Move) -> TokenStream {
        let builds_data = match &option.arrival {
            Arrival::Push(_) => return code!(),
            Arrival::Pop => false,
            Arrival::Enter(inside) => self.may_run_defaults(option.domain, inside),
            Arrival::Revert => true,
        };
        if !(self.layout.has_values_within(option.domain)
            && (builds_data || self.is_shared(option.rule)))
        {
            return code!();
        }
        self.replaced_cells(option).into_iter().map(|cell| self.vacate_cell(cell)).collect()
    }

    pub(super) fn vacate_cell(&self, cell: CellId) -> TokenStream {
        if !self.layout.cells[cell.0].can_be_vacant {
            return code!();
        }
        let (place, ty) = (self.cell_place(cell), self.names.cell(cell));
        code!(#place = #ty::__Vacant;)
    }

    fn may_run_defaults(&self, state: StateId, inside: &Inside) -> bool {
        let Inside::Children(entries) = inside else { return self.layout.has_values_within(state) };
        entries.iter().any(|entry| {
            self.graph[entry.state].fields.len() > entry.values().len()
                || self.may_run_defaults(entry.state, &entry.inside)
        })
    }

    pub(super) fn build(&self, option: &Move, site: &Site) -> TokenStream {
        let (domain, cells) = (option.domain, self.replaced_cells(option));
        let children = match &option.arrival {
            Arrival::Enter(inside) => self.children(domain, inside, site),
            Arrival::Revert => {
                Children::Each(vec![self.call_builder(Routine::Revert(domain), &code!(tip,), site)])
            }
            Arrival::Push(inside) => {
                let (next, borrow) =
                    (self.cell_value(domain, inside, site), self.borrow_stack(domain));
                return code!(let next = #next; #borrow stack.push(active, next););
            }
            Arrival::Pop => {
                let borrow = self.borrow_stack(domain);
                return code!(#borrow stack.pop(active););
            }
        };
        let places = cells.iter().map(|&cell| self.cell_place(cell));
        match children {
            Children::Each(values) => code!(#(#places = #values;)*),
            Children::Tuple(tuple) => code!((#(#places,)*) = #tuple;),
        }
    }

    pub(super) fn arrive(&self, option: &Move) -> TokenStream {
        match &option.arrival {
            Arrival::Enter(inside) | Arrival::Push(inside) => {
                self.entries(option.domain, inside).into_iter().collect()
            }
            Arrival::Revert => self.below(HookKind::Enter, option.domain).unwrap_or_default(),
            Arrival::Pop => self.below(HookKind::Resume, option.domain).unwrap_or_default(),
        }
    }

    /// The whole step of a rule that acts alone. `fired` runs once nothing can stop it any more.
    pub(super) fn perform(
        &self,
        id: RuleId,
        bail: &TokenStream,
        fired: &TokenStream,
    ) -> TokenStream {
        let (rule, moves) = (&self.graph[id], self.moves(id));
        let chosen = is_decided_late(rule).then(|| code!(chosen));
        let chosen = chosen.as_ref();
        let has_head_start = matches!(rule.trigger, Trigger::After(_));
        let site = &self.site(has_head_start, moves.len() > 1);
        if let Some(step) = self.plain_step(id, site) {
            return code!(#fired #step;);
        }

        let room = self.by_move(chosen, moves, |option| self.check_room(option, bail));
        let exits = self.by_move(chosen, moves, |option| self.leave(option));
        let (locals, action) = (self.declare_fields(id, site), self.act(id, chosen, site));
        let note = self.note();
        let arrival = self.by_move(chosen, moves, |option| {
            let (vacate, build, ready, entries) = (
                self.vacate(option),
                self.build(option, site),
                self.ready_to_enter(),
                self.arrive(option),
            );
            let entries = self.with_head_start(has_head_start, entries);
            let signal = self.signal_transition(option);
            code!(#vacate #build #signal #ready #entries)
        });
        let source = self.declare_source(id);
        code!(#room #fired #note #source #exits #locals #action #arrival)
    }
}
