//! Selection: a `match` on the active state, and then one on the event.
//!
//! Each state with rules has a function that tries them in written order and otherwise passes the
//! trigger on to the state around it.

use proc_macro2::TokenStream;

use super::Emitter;
use super::routines::{Function, Routine};
use crate::plan::sharing::Family;
use crate::resolve::graph::{ROOT, StateId, StateKind};

impl Emitter<'_> {
    /// Whether the functions of `family` answer with an `Offer`, which hands the trigger back,
    /// rather than with a plain `Outcome`.
    pub(super) fn is_threaded(&self, family: Family) -> bool {
        family == Family::Priority
            || (family == Family::Event && self.needs.defers)
            || self.needs.shared.contains(&family)
            || self.needs.in_regions.contains(&family)
    }

    /// The parameters that say what happened, and the arguments that pass them on.
    pub(super) fn trigger(&self, family: Family) -> (TokenStream, TokenStream) {
        match family {
            Family::Priority | Family::Event => {
                let (ty, mutable) =
                    (self.event_type(), self.needs.borrows_event_mutably.then(|| code!(mut)));
                (code!(#mutable event: #ty,), code!(event,))
            }
            Family::Done => {
                let ty = &self.names.state;
                (code!(done: #ty,), code!(done,))
            }
            Family::Always | Family::Answer => (code!(), code!()),
            Family::Delegate(delegate) | Family::Multicast(delegate) => {
                self.delegate_arguments(delegate)
            }
        }
    }

    /// The trigger, and the notes that one selection keeps.
    pub(super) fn selection(&self, family: Family) -> (TokenStream, TokenStream) {
        let (mut parameters, mut arguments) = self.trigger(family);
        for (is_used, name, ty) in [
            (&self.needs.shared, code!(step), "Step"),
            (&self.needs.routed, code!(routes), "Routes"),
        ] {
            if is_used.contains(&family) {
                let ty = self.names.hidden(ty);
                parameters.extend(code!(#name: &mut #ty,));
                arguments.extend(code!(#name,));
            }
        }
        (parameters, arguments)
    }

    /// Sets up those notes for `families`.
    pub(super) fn selection_notes(&self, families: &[Family]) -> TokenStream {
        let (step, routes) = (self.names.hidden("Step"), self.names.hidden("Routes"));
        let step = families
            .iter()
            .any(|family| self.needs.shared.contains(family))
            .then(|| code!(let step = &mut #step::new();));
        let routes = families
            .iter()
            .any(|family| self.needs.routed.contains(family))
            .then(|| code!(let routes = &mut #routes::new();));
        code!(#step #routes)
    }

    pub(super) fn select(&self, routine: Routine, family: Family) -> TokenStream {
        self.invoke(routine, &self.selection(family).1)
    }

    fn selector(&self, family: Family, body: TokenStream) -> Function {
        let (support, outcome) = (&self.names.support, &self.names.outcome);
        let handed_back = if carries_event(family) { self.event_type() } else { code!(()) };
        let output = if self.is_threaded(family) {
            code!(#support::Offer<#handed_back>)
        } else {
            outcome.clone()
        };
        self.method(&self.selection(family).0, body).returning(&output)
    }

    pub(super) fn answered(&self, family: Family, outcome: &TokenStream) -> TokenStream {
        let support = &self.names.support;
        if self.is_threaded(family) {
            code!(#support::Offer::Taken(#outcome))
        } else {
            outcome.clone()
        }
    }

    pub(super) fn passed(&self, family: Family, claim: &TokenStream) -> TokenStream {
        let (support, event) = (&self.names.support, handed_back(family));
        code!(#support::Offer::Passed(#event, #claim))
    }

    fn declined(&self, family: Family) -> TokenStream {
        let (support, outcome) = (&self.names.support, &self.names.outcome);
        if self.is_threaded(family) {
            self.passed(family, &code!(#support::Claim::None))
        } else {
            code!(#outcome::Ignored)
        }
    }

    /// Selects and takes the rules for one event, `done` or round of `always`.
    pub(super) fn dispatch(&self, family: Family) -> Function {
        let (support, option, outcome) =
            (&self.names.support, &self.names.option, &self.names.outcome);
        let is_event = family == Family::Event;
        let notes =
            self.selection_notes(&[family, if is_event { Family::Priority } else { family }]);
        let priority = (is_event && self.answers(Family::Priority, ROOT)).then(|| {
            let offer = self.select(Routine::Offer(Family::Priority, ROOT), Family::Priority);
            // Otherwise the `match` on the active state is enough to ignore a finished machine.
            let (finished, ignored) = (
                self.has_finished().into_iter(),
                self.signal_if_ignored(&code!(#outcome::Ignored)),
            );
            code!(#(if #finished { return #ignored; })* let event = match #offer {
                #support::Offer::Taken(outcome) => return outcome,
                #support::Offer::Passed(event, _) => event,
            };)
        });
        let kept_at = (is_event && self.needs.defers).then(|| code!(kept_at: #option<usize>,));
        let mut body = self.offer_in_lane(family, ROOT);
        if self.is_threaded(family) {
            let event = handed_back(family);
            let step = self
                .needs
                .shared
                .contains(&family)
                .then(|| self.select(Routine::SharedStep(family), family))
                .into_iter();
            let keep = kept_at
                .as_ref()
                .map(|_| code!(#support::keep(&mut self.kept, event, kept_at, &mut call.trouble)))
                .into_iter();
            body = code!(match #body {
                #support::Offer::Taken(outcome) => outcome,
                #(#support::Offer::Passed(#event, #support::Claim::Chosen) => #step,)*
                #(#support::Offer::Passed(event, #support::Claim::Deferred) => #keep,)*
                #support::Offer::Passed(..) => #outcome::Ignored,
            });
        }
        let (trigger, cause) = (self.trigger(family).0, is_event.then(|| self.name_event()));
        let body = if is_event { self.signal_if_ignored(&body) } else { body };
        self.method(&code!(#trigger #kept_at), code!(#cause #notes #priority #body))
            .returning(outcome)
    }

    /// The state that gets the trigger next, from `state` outward, without leaving the lane.
    fn responder(&self, family: Family, state: StateId, starts_at_tip: bool) -> Option<StateId> {
        let lane = self.graph.lane(state);
        if starts_at_tip && self.graph.is_parallel(state) && self.answers(family, state) {
            return Some(state);
        }
        let mut in_lane = self
            .graph
            .lineage(state)
            .take_while(|&outer| outer >= lane)
            .skip(usize::from(!starts_at_tip));
        in_lane.find(|&outer| !self.rules_of(family, outer).is_empty())
    }

    fn offer_to(&self, family: Family, responder: Option<StateId>) -> TokenStream {
        responder.map_or_else(
            || self.declined(family),
            |state| self.select(Routine::Offer(family, state), family),
        )
    }

    /// The tips of `lane`, in runs that have the same responder.
    fn responders(&self, family: Family, lane: StateId) -> Vec<(Vec<StateId>, Option<StateId>)> {
        let mut runs: Vec<(Vec<StateId>, Option<StateId>)> = Vec::new();
        for tip in self.graph.tips(lane) {
            let has_finished = self.graph.ends_machine(tip);
            let responder = self.responder(family, tip, true).filter(|_| !has_finished);
            match runs.last_mut() {
                Some((tips, last)) if *last == responder => tips.push(tip),
                _ => runs.push((vec![tip], responder)),
            }
        }
        runs
    }

    pub(super) fn offer_in_lane(&self, family: Family, lane: StateId) -> TokenStream {
        match self.responders(family, lane).as_slice() {
            [(_, only)] => self.offer_to(family, *only),
            _ => self.select(Routine::Lane(family, lane), family),
        }
    }

    pub(super) fn lane(&self, family: Family, lane: StateId) -> Function {
        let (cell, mut runs) = (self.layout.cell_of(lane), self.responders(family, lane));
        let count = runs.len();
        runs.retain(|(_, responder)| responder.is_some());
        let otherwise = (runs.len() < count || self.layout.cells[cell.0].can_be_vacant)
            .then(|| self.declined(family))
            .into_iter();
        let arms = runs.into_iter().map(|(tips, responder)| {
            let (pattern, offer) = (self.any_of(cell, &tips), self.offer_to(family, responder));
            code!(#pattern => #offer,)
        });
        let subject = self.cell_ref(cell);
        self.selector(family, code!(match #subject { #(#arms)* #(_ => #otherwise,)* }))
    }

    pub(super) fn offer(&self, family: Family, state: StateId) -> Function {
        if family == Family::Priority {
            return self.selector(
                family,
                self.try_rules(family, state, &self.offer_priority_below(state)),
            );
        }
        let own = self.try_rules(
            family,
            state,
            &self.offer_to(family, self.responder(family, state, false)),
        );
        if !(self.graph.is_parallel(state) && self.has_rules_inside.contains(&(family, state))) {
            return self.selector(family, own);
        }
        let passed = self.passed(family, &code!(claim));
        let regions =
            self.offer_to_regions(family, state, |region| self.offer_in_lane(family, region));
        self.selector(family, code!(#regions if claim.is_some() { return #passed; } #own))
    }

    /// Passes the trigger through the regions in turn, and leaves their strongest `claim` in a local.
    fn offer_to_regions(
        &self,
        family: Family,
        parallel: StateId,
        offer: impl Fn(StateId) -> TokenStream,
    ) -> TokenStream {
        let (support, event) = (&self.names.support, handed_back(family));
        let mutable =
            (carries_event(family) && self.needs.borrows_event_mutably).then(|| code!(mut));
        let regions =
            self.graph[parallel].children.iter().filter(|&&region| self.answers(family, region));
        let offers = regions.map(|&region| offer(region));
        code! {
            let claim = #support::Claim::None;
            #(let (#mutable #event, claim) = match #offers {
                #support::Offer::Passed(#event, other) => (#event, claim.or(other)),
                taken => return taken,
            };)*
        }
    }

    fn offer_priority_below(&self, state: StateId) -> TokenStream {
        let (family, declined) = (Family::Priority, self.declined(Family::Priority));
        let offer = |child| self.select(Routine::Offer(family, child), family);
        match self.graph[state].kind {
            _ if !self.has_rules_inside.contains(&(family, state)) => declined,
            StateKind::Parallel => {
                let (regions, passed) = (
                    self.offer_to_regions(family, state, offer),
                    self.passed(family, &code!(claim)),
                );
                code!({ #regions #passed })
            }
            _ => self.match_below(
                state,
                |inner| !self.rules_of(family, inner).is_empty(),
                |inner| self.answers(family, inner).then(|| offer(inner)),
                &declined,
            ),
        }
    }
}

pub fn carries_event(family: Family) -> bool {
    matches!(family, Family::Priority | Family::Event)
}

fn handed_back(family: Family) -> TokenStream {
    if carries_event(family) { code!(event) } else { code!(()) }
}
