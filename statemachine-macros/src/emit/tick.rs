//! A tick: each active state, from the outermost inward, runs its clauses from top to bottom.

use proc_macro2::{Ident, TokenStream};

use super::Emitter;
use super::names::{ident, number};
use super::routines::{Function, Routine, lint_attributes};
use super::step::declared_bindings;
use crate::plan::layout::Slot;
use crate::plan::moves::{Arrival, Move, is_decided_late};
use crate::resolve::code::Code;
use crate::resolve::graph::{
    Binding, Link, ROOT, RuleId, StateId, StateKind, Target, TickClause, Trigger,
};
use crate::resolve::statechart::Inside;

impl Emitter<'_> {
    pub(super) fn run_tick(&self, state: StateId) -> Option<TokenStream> {
        self.layout.is_ticked(state).then(|| self.invoke(Routine::Tick(state), &code!(dt,)))
    }

    pub(super) fn update(&self, state: StateId, index: usize) -> Function {
        let update = &self.graph[state].updates[index];
        self.callback(&update.body, Some((&update.parameter, &self.names.time)))
    }

    pub(super) fn run_update(&self, state: StateId, index: usize, dt: &TokenStream) -> TokenStream {
        self.invoke_callback(Routine::Update(state, index), &code!(#dt,))
    }

    pub(super) fn tick_state(&self, id: StateId) -> Function {
        let (state, time, outcome) = (&self.graph[id], &self.names.time, &self.names.outcome);
        let mut clocks = self.layout.slots(id).to_vec();
        clocks.retain(|slot| matches!(slot, Slot::Clock | Slot::Period(_)));
        let (borrow, names) = (
            self.borrow_slots(true, id, &clocks),
            clocks.iter().map(|&slot| self.names.slot(slot)),
        );
        let mut body = code!(#borrow #(#names.advance(dt);)*);

        let rules = state.tick.iter().filter_map(|clause| {
            if let TickClause::Rule(rule) = clause { Some(*rule) } else { None }
        });
        let rules: Vec<RuleId> = rules.collect();
        let stays = |rule: RuleId| self.moves(rule).iter().any(|option| option.domain == id);
        let can_move_inside = rules.iter().any(|&rule| stays(rule));
        if can_move_inside {
            let regions = state
                .children
                .iter()
                .filter(|_| self.graph.is_parallel(id))
                .map(|&region| self.is_fresh(region));
            body.extend(code!(let mut has_moved = false; #(let mut #regions = false;)*));
        }
        body.extend(self.chosen_local(&rules));
        let mut may_have_moved = false;
        for &clause in &state.tick {
            body.extend(match clause {
                TickClause::Update(index) => self.update_clause(id, index),
                TickClause::Rule(rule) => {
                    let clause = self.polled_rule(rule, may_have_moved);
                    may_have_moved |= stays(rule);
                    clause
                }
            });
        }
        body.extend(self.tick_children(id, can_move_inside));
        self.method(&code!(dt: #time,), body).returning(outcome)
    }

    /// The local that says that a region was entered in this tick.
    fn is_fresh(&self, region: StateId) -> Ident {
        ident(&format!("is_fresh_{}", self.names.snake(region)))
    }

    fn stop_on_fault(&self) -> Option<TokenStream> {
        let outcome = &self.names.outcome;
        (self.needs.raises || self.needs.has_mounts || self.needs.has_stacks)
            .then(|| code!(if call.trouble.is_some() { return #outcome::Faulted; }))
    }

    fn update_clause(&self, state: StateId, index: usize) -> TokenStream {
        let uses = &self.graph[state].updates[index].body.uses;
        let mark = self.graph[state]
            .always_update
            .map(|_| self.borrow_slots(true, state, &[Slot::Updated]))
            .into_iter();
        let (note, update) = (self.note(), self.run_update(state, index, &code!(dt)));
        let (watch, stop) = (
            uses.mount.map(|state| self.after_touching_mounted(state)),
            self.stop_on_fault().filter(|_| uses.raises()),
        );
        code!(#(#mark *updated = true;)* #note #update #watch #stop)
    }

    fn tick_children(&self, id: StateId, can_move_inside: bool) -> TokenStream {
        let (support, outcome) = (&self.names.support, &self.names.outcome);
        let handled = code!(#outcome::Handled);
        match self.graph[id].kind {
            StateKind::Leaf | StateKind::Final => self.tick_mounted(id).unwrap_or(handled),
            StateKind::Compound => {
                let children = self.match_arms_below(
                    id,
                    |inner| !self.graph[inner].tick.is_empty(),
                    |inner| Some(self.arms_by_leaf(inner, &self.run_tick(inner)?)),
                    &handled,
                );
                let moved =
                    can_move_inside.then(|| code!(if has_moved { return #outcome::Transitioned; }));
                code!(#moved #children)
            }
            StateKind::Parallel => {
                let depth = number(self.graph[id].depth);
                let (reset, stop_if_left) = self
                    .needs
                    .tick_escapes
                    .then(|| {
                        (
                            code!(call.domain_depth = u8::MAX;),
                            code!(if call.domain_depth < #depth { return outcome; }),
                        )
                    })
                    .unzip();
                let stop = self.stop_on_fault();
                let regions = self.graph[id].children.iter().filter_map(|&region| {
                    let (tick, is_fresh) = (self.run_tick(region)?, self.is_fresh(region));
                    let visit =
                        code!(outcome = #support::merge(outcome, #tick); #stop_if_left #stop);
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

    fn polled_rule(&self, id: RuleId, may_have_moved: bool) -> TokenStream {
        let rule = &self.graph[id];
        let mut clause = match &rule.trigger {
            Trigger::When(condition) => self.fire(id, Some(self.guard(condition)), &code!(), None),
            Trigger::WhenLet(links) => self.when_let(id, links),
            Trigger::Every(_) => self.every(id),
            Trigger::After(_) => self.after(id),
            _ => code!(),
        };
        if matches!(rule.target(), Some(Target::Conduit(..))) {
            let routes = self.names.hidden("Routes");
            clause = code!(let routes = &mut #routes::new(); #clause);
        }
        let mut conditions =
            Vec::from_iter((may_have_moved && rule.target().is_some()).then(|| code!(!has_moved)));
        conditions.extend(self.is_not_skipped(id, rule.target()));
        let lints = lint_attributes(&rule.attributes);
        match (conditions.is_empty(), lints.is_empty()) {
            (true, true) => clause,
            (true, false) => code!(#lints { #clause };),
            (false, _) => code!(#lints if #(#conditions)&&* { #clause }),
        }
    }

    /// The bindings leave the `match`es by value, so that their borrows end before the step begins.
    fn when_let(&self, id: RuleId, links: &[Link<Code>]) -> TokenStream {
        let rule = &self.graph[id];
        let option = &self.names.option;
        let is_chain = links.len() > 1;
        let steps = rule.target().and_then(Target::steps);
        let is_carried = |binding: &&Binding| {
            let is_tested = links[1..].iter().any(|link| link.value.mentions(&binding.name));
            rule.acting_code().chain(steps).any(|code| code.mentions(&binding.name))
                || !(is_tested || binding.is_guessed)
        };
        let bindings: Vec<_> = rule.bindings.iter().filter(is_carried).collect();
        let names = bindings.iter().map(|binding| &binding.name);
        let found = links.iter().rev().fold(code!(#option::Some((#(#names,)*))), |inner, Link { pattern, value }| {
            let Some(pattern) = pattern else {
                let condition = self.guard(value);
                return code!(if #condition { #inner } else { #option::None });
            };
            let pattern = self.written_pattern(id, pattern, !is_chain);
            let queries = self.queries([value]);
            let visible = self.bindings(value, None, true);
            let subject = self.scrutinee(value);
            code!({ #queries #visible match #subject { #pattern => #inner, _ => #option::None } })
        });
        // Either copy of a `mut` binding may be the one that is changed, and a link may need its parentheses.
        let allow = is_chain.then(|| code!(#[allow(unused_mut, unused_parens)]));
        let declared = declared_bindings(&bindings);
        let fire = self.fire(id, None, &code!(), None);
        code! {
            #allow
            let found = #found;
            #allow
            if let #option::Some((#declared)) = found { #fire }
        }
    }

    /// `fired` runs once nothing can stop the rule any more, and `refused` if it does not match.
    pub(super) fn fire(
        &self,
        id: RuleId,
        condition: Option<TokenStream>,
        fired: &TokenStream,
        refused: Option<TokenStream>,
    ) -> TokenStream {
        let (rule, outcome) = (&self.graph[id], &self.names.outcome);
        let conditions: Vec<TokenStream> =
            condition.into_iter().chain(self.admission(id)).collect();
        let phases = self.perform(id, &code!(return #outcome::Faulted;), fired);
        let chosen = is_decided_late(rule).then(|| code!(chosen));
        let sequel = self.by_move(chosen.as_ref(), self.moves(id), |option| self.sequel(option));
        let stop = self.stop_on_fault().filter(|_| {
            rule.target().is_none()
                && rule.acting_code().any(|code| code.uses.raises() || code.uses.mount.is_some())
        });
        let body = code!(#phases #sequel #stop);
        let refused = refused.into_iter();
        if conditions.is_empty() {
            body
        } else {
            code!(if #(#conditions)&&* { #body } #(else { #refused })*)
        }
    }

    /// How the tick goes on after a transition.
    fn sequel(&self, option: &Move) -> TokenStream {
        let (state, outcome) = (self.graph[option.rule].state, &self.names.outcome);
        if option.domain != state {
            let depth = number(self.graph[option.domain].depth);
            let escape = self
                .graph
                .encloses(option.domain, self.graph.lane(state))
                .then(|| code!(call.domain_depth = #depth;));
            return code!(#escape return #outcome::Transitioned;);
        }
        let fresh: Vec<StateId> = match &option.arrival {
            _ if !self.graph.is_parallel(state) => Vec::new(),
            Arrival::Enter(Inside::Children(regions)) => {
                regions.iter().map(|region| region.state).collect()
            }
            _ => self.graph[state].children.clone(),
        };
        let (fresh, stop) =
            (fresh.into_iter().map(|region| self.is_fresh(region)), self.stop_on_fault());
        let finished = self.has_finished().filter(|_| state == ROOT).into_iter();
        code!(has_moved = true; #(#fresh = true;)* #stop #(if #finished { return #outcome::Transitioned; })*)
    }
}
