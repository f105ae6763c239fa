//! A step that several rules share: each is noted when it is selected, and they run phase by phase.

use std::collections::BTreeMap;

use proc_macro2::{Ident, TokenStream};
use quote::quote_spanned;

use super::Emitter;
use super::names::{at, ident, number};
use super::routines::{Function, lint_attributes};
use crate::plan::moves::{Move, is_decided_late};
use crate::plan::sharing::{self, Family, needs_event};
use crate::resolve::graph::{Binding, BindingMode, Effect, RuleId, StateId, Trigger};
use crate::tokens;

impl Emitter<'_> {
    /// The shared rules that note themselves in a lane, by lane.
    fn lanes(&self, wanted: impl Fn(Family) -> bool) -> BTreeMap<StateId, Vec<RuleId>> {
        let mut lanes: BTreeMap<StateId, Vec<RuleId>> = BTreeMap::new();
        for id in self
            .graph
            .rule_ids()
            .filter(|&id| self.is_shared(id) && !matches!(self.graph[id].effect, Effect::Defer))
        {
            if sharing::family(&self.graph[id])
                .is_some_and(|family| !matches!(family, Family::Multicast(_)) && wanted(family))
            {
                lanes.entry(self.graph.lane(self.graph[id].state)).or_default().push(id);
            }
        }
        lanes
    }

    fn lane_field(&self, lane: StateId) -> Ident {
        ident(&format!("in_{}", self.names.snake(lane)))
    }

    /// The enum of choices, and the struct in which a selection notes them.
    pub(super) fn selection_types(&self) -> Vec<TokenStream> {
        let (support, state, choice) =
            (&self.names.support, &self.names.state, self.names.hidden("Choice"));
        let lanes = self.lanes(|_| true);
        let mut rules: Vec<RuleId> = lanes.values().flatten().copied().collect();
        rules.extend(
            self.graph
                .rule_ids()
                .filter(|&id| !self.is_shared(id) && is_decided_late(&self.graph[id])),
        );
        let mut items = Vec::new();
        if !rules.is_empty() {
            let variants = rules.iter().flat_map(|&rule| {
                (0..self.moves(rule).len().max(1)).map(move |index| {
                    let name = self.choice_name(rule, index);
                    let is_revert = self.moves(rule).get(index).is_some_and(Move::is_revert);
                    if is_revert { code!(#name(#state)) } else { code!(#name) }
                })
            });
            items.push(code!(#[derive(::core::clone::Clone, ::core::marker::Copy)] enum #choice { None, #(#variants),* }));
        }
        if !self.needs.shared.is_empty() {
            let mut fields: Vec<_> = lanes
                .keys()
                .map(|&lane| (self.lane_field(lane), code!(#choice), code!(#choice::None)))
                .collect();
            fields.extend(self.needs.has_conflicts.then(|| {
                (ident("domains"), code!(#support::Domains), code!(#support::Domains::new()))
            }));
            for rule in self.graph.rule_ids() {
                fields.extend(self.match_flag(rule).map(|flag| (flag, code!(bool), code!(false))));
                fields
                    .extend(self.attempts(rule).map(|attempts| (attempts, code!(usize), code!(0))));
            }
            items.extend(Self::scratch_struct(
                &self.names.hidden("Step"),
                &code!(),
                &code!(),
                &fields,
                &code!(),
            ));
        }
        items
    }

    /// With `a | b` in a pattern, the guard may pass on a later alternative than the first that
    /// fits. Counting its attempts lets the action bind by that same alternative.
    fn attempts(&self, id: RuleId) -> Option<Ident> {
        let rule = &self.graph[id];
        if !(self.is_shared(id) && rule.guard.is_some() && needs_event(rule))
            || matches!(rule.effect, Effect::Forward(None))
        {
            return None;
        }
        let mut has_alternatives = false;
        tokens::walk(&tokens::read(self.trigger_pattern(id, true)), &mut |level, index| {
            has_alternatives |= level[index].is_punct('|');
        });
        has_alternatives.then(|| ident(&format!("{}_attempts", self.rule_name(id))))
    }

    pub(super) fn count_attempt(&self, rule: RuleId) -> Option<TokenStream> {
        self.attempts(rule).map(|attempts| code!({ step.#attempts += 1; true }))
    }

    /// The bindings that the action of a rule mentions.
    pub(super) fn acting_bindings(&self, id: RuleId) -> Vec<&Binding> {
        let rule = &self.graph[id];
        rule.bindings
            .iter()
            .filter(|binding| rule.acting_code().any(|code| code.mentions(&binding.name)))
            .collect()
    }

    /// Keeps rustc from calling a binding unused where only the other copy of its pattern uses it.
    pub(super) fn touch_bindings(&self, rule: RuleId) -> TokenStream {
        let names = self.acting_bindings(rule).into_iter().map(|binding| &binding.name);
        code!(#(let _ = &#names;)*)
    }

    /// Notes a selected rule in its lane, unless its transition overlaps an earlier one.
    pub(super) fn choose(&self, id: RuleId) -> TokenStream {
        let (lane, touch) =
            (self.lane_field(self.graph.lane(self.graph[id].state)), self.touch_bindings(id));
        let chosen = is_decided_late(&self.graph[id]).then(|| code!(chosen));
        let choice = chosen.clone().unwrap_or_else(|| self.choice(id, 0));
        if !self.needs.has_conflicts || self.moves(id).is_empty() {
            return code!(#touch step.#lane = #choice;);
        }
        let note = self.by_move(chosen.as_ref(), self.moves(id), |option| {
            let (start, end) = (number(option.domain.0), number(self.graph[option.domain].end));
            code!(if step.domains.reserve(#start, #end) { step.#lane = #choice; })
        });
        code!(#touch #note)
    }

    /// Binds again what the action of a noted rule mentions.
    pub(super) fn rebind(&self, id: RuleId, family: Family) -> TokenStream {
        let (rule, support, sharing) =
            (&self.graph[id], &self.names.support, self.plan.sharing[id.0]);
        if !needs_event(rule) {
            return code!();
        }
        let mutable = self.needs.borrows_event_mutably.then(|| code!(mut));
        let event = match rule.trigger {
            Trigger::Event { .. } if sharing.clones_event => {
                quote_spanned!(at(rule.span)=> let sharer = #support::Sharer(&event); let #mutable event = sharer.share();)
            }
            Trigger::Event { .. } => code!(let #mutable event = #support::given(event.take());),
            _ => code!(),
        };
        let bindings = self.acting_bindings(id);
        if bindings.is_empty() {
            return event;
        }
        let (names, declared) =
            (bindings.iter().map(|binding| &binding.name), declared_bindings(&bindings));
        let (subject, pattern, attempts) = (
            self.subject_of(family),
            self.trigger_pattern(id, true),
            self.attempts(id).into_iter(),
        );
        code! {
            #event
            #[allow(unused_variables)]
            let (#declared) = match #subject {
                #pattern #(if { step.#attempts -= 1; step.#attempts == 0 })* => (#(#names,)*),
                _ => #support::broken(),
            };
        }
    }

    /// Runs `phase` for the move noted in each lane, in written order.
    fn by_lane(
        &self,
        lanes: &BTreeMap<StateId, Vec<RuleId>>,
        phase: impl Fn(&Move) -> TokenStream,
    ) -> Vec<TokenStream> {
        let each = lanes.iter().map(|(&lane, rules)| {
            let field = self.lane_field(lane);
            self.by_move(
                Some(&code!(step.#field)),
                rules.iter().flat_map(|&rule| self.moves(rule)),
                &phase,
            )
        });
        each.collect()
    }

    /// Faults before anything has run if a noted `push` finds its stack full.
    pub(super) fn check_room_in_step(&self, family: Family) -> TokenStream {
        let outcome = &self.names.outcome;
        let checks = self.by_lane(&self.lanes(|own| own == family), |option| {
            self.check_room(option, &code!(return #outcome::Faulted;))
        });
        code!(#(#checks)*)
    }

    pub(super) fn shared_step(&self, family: Family) -> Function {
        let (option, outcome) = (&self.names.option, &self.names.outcome);
        let (lanes, site) = (self.lanes(|own| own == family), &self.site(false, true));
        let rules = || lanes.values().flatten().copied();

        let budget = (family == Family::Always)
            .then(|| code!(if call.is_exhausted() { return #outcome::Faulted; }));
        // A delegate has checked already, before its bindings without a target.
        let room =
            (!matches!(family, Family::Delegate(_))).then(|| self.check_room_in_step(family));
        let event = (family == Family::Event && rules().any(|rule| needs_event(&self.graph[rule])))
            .then(|| code!(let mut event = #option::Some(event);));
        let exits = self.by_lane(&lanes, |option| self.leave(option)).into_iter().rev();
        let locals = rules().map(|rule| self.declare_fields(rule, site));
        let actions = lanes.iter().map(|(&lane, rules)| {
            let field = self.lane_field(lane);
            let arms =
                rules.iter().map(|&rule| self.shared_action(rule, family, &code!(step.#field)));
            code!(match step.#field { #(#arms)* _ => {} })
        });
        let (sources, cause) =
            (rules().filter_map(|rule| self.declare_source(rule)), self.cause_for(rules()));
        let signals = self.by_lane(&lanes, |option| self.signal_transition(option));
        let drops = self.by_lane(&lanes, |option| self.vacate(option)).into_iter().rev();
        let builds = self.by_lane(&lanes, |option| self.build(option, site));
        let (note, ready, entries) = (
            self.note(),
            self.ready_to_enter(),
            self.by_lane(&lanes, |option| self.arrive(option)),
        );
        let body = code! {
            #budget #room #note #(#sources)* #cause #event
            let mut outcome = #outcome::Ignored;
            #(#exits)* #(#locals)* #(#actions)* #(#drops)* #(#builds)* #(#signals)* #ready #(#entries)*
            outcome
        };
        self.method(&self.selection(family).0, body).returning(outcome)
    }

    /// A condition for each `push` that would suspend `state`: that it is part of this step.
    fn pushes_over(&self, state: StateId, family: Family) -> Vec<TokenStream> {
        let rules = self.lanes(|own| own == family).into_values().flatten();
        let pushes = rules
            .flat_map(|rule| self.moves(rule))
            .filter(|option| option.is_push() && self.graph.encloses(option.domain, state));
        let conditions = pushes.map(|option| {
            let lane = self.lane_field(self.graph.lane(self.graph[option.rule].state));
            let choice = self.choice(option.rule, option.index);
            code!(::core::matches!(step.#lane, #choice))
        });
        conditions.collect()
    }

    fn shared_action(&self, id: RuleId, family: Family, chosen: &TokenStream) -> TokenStream {
        let (rule, support, outcome, ty) = (
            &self.graph[id],
            &self.names.support,
            &self.names.outcome,
            self.names.hidden("Choice"),
        );
        let patterns = (0..self.moves(id).len().max(1)).map(|index| self.choice_name(id, index));
        let (bindings, action, result) = (
            self.rebind(id, family),
            self.act(id, Some(chosen), &self.site(false, true)),
            self.outcome_of(id),
        );
        let mut body = code!(#bindings #action outcome = #support::merge(outcome, #result););
        // Another region may have stopped or suspended the mounted machine that this rule is about.
        let needs_mounted = matches!(rule.effect, Effect::Forward(_))
            || rule.acting_code().any(|code| code.uses.mount.is_some());
        if needs_mounted && rule.target().is_none() {
            let (is_running, pushes) =
                (self.is_mounted_running(rule.state), self.pushes_over(rule.state, family));
            body = code!(if #is_running #(&& !#pushes)* { #body } else { outcome = #support::merge(outcome, #outcome::Handled); });
        }
        let lints = lint_attributes(&rule.attributes);
        code!(#lints #(#ty::#patterns { .. })|* => { #body })
    }
}

/// `a, mut b,` as the user declared them.
pub fn declared_bindings(bindings: &[&Binding]) -> TokenStream {
    let declared = bindings.iter().map(|Binding { name, mode, .. }| {
        if *mode == BindingMode::Mut { code!(mut #name,) } else { code!(#name,) }
    });
    declared.collect()
}
