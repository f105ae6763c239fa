//! Selection: a `match` on the active state, and then one on the event.
//!
//! Each state with rules has a function that tries them in written order and otherwise passes the
//! trigger on to the state around it.

use proc_macro2::TokenStream;

use super::{arms, replies};
use crate::emit::engine::states::inspect;
use crate::emit::engine::steps::stages;
use crate::emit::engine::{details, kept, patterns, signals, triggers};
use crate::emit::writing::Writer;
use crate::emit::writing::locals::EVENT;
use crate::emit::writing::names::Names;
use crate::emit::writing::routines::{Function, Inlining};
use crate::plan::selection::Branch;
use crate::plan::sharing::Family;
use crate::plan::splicing::Holding;
use crate::resolve::graph::{ROOT, StateId, Trigger};

fn selector(w: &Writer, family: Family, body: TokenStream) -> Function {
    let Names { support, outcome, .. } = w.names;
    let handed_back = triggers::carried_type(w, family);
    let output = if w.selection.is_threaded(family) {
        code!(#support::Offer<#handed_back>)
    } else {
        outcome.clone()
    };
    w.method(&triggers::selection(w, family).0, body).returning(&output)
}

/// Selects and takes the rules for one event, `done` or round of `always`. The trigger is in its local,
/// and so is `kept_at`, the place of an event that was deferred before.
pub fn dispatch(w: &Writer, family: Family) -> TokenStream {
    let kept_at = (family == Family::Event && kept::has_place(w)).then(|| code!(kept_at,));
    let arguments = triggers::trigger(w, family).1;
    w.invoke_or_splice(
        ROOT,
        &["dispatch", &w.topic(family)],
        &code!(#arguments #kept_at),
        Holding::Nothing,
        move |w| {
            let outcome = &w.names.outcome;
            let trigger = triggers::trigger(w, family).0;
            let body = offer_and_take(w, family);
            if family != Family::Event {
                let notes = triggers::selection_notes(w, &[family]);
                let is_inlined = family == Family::Always && w.plan.size.is_flattened;
                return w
                    .method(&trigger, code!(#notes #body))
                    .returning(outcome)
                    .inlined_if(is_inlined);
            }
            let kept_at = kept::place_parameter(w);
            let begin = kept::begin_selection(w);
            let cause = signals::name_event(w);
            let notes = triggers::selection_notes(w, &[family, Family::Priority]);
            let priority = offer_priority(w);
            let body = signals::signal_if_ignored(w, &details::conclude_deferring(w, body));
            let function =
                w.method(&code!(#trigger #kept_at), code!(#cause #notes #begin #priority #body));
            function.returning(outcome).inlined_if(w.needs.settles())
        },
    )
}

fn offer_priority(w: &Writer) -> Option<TokenStream> {
    let Names { support, outcome, .. } = w.names;
    let offer = w
        .selection
        .answers(Family::Priority, ROOT)
        .then(|| offer_to(w, Family::Priority, Some(ROOT)))?;
    // Otherwise the `match` on the active state is enough to ignore a finished machine.
    let finished = inspect::has_finished(w).into_iter();
    let ignored = signals::signal_if_ignored(w, &code!(#outcome::Ignored));
    let leave = w.leave_routine();
    Some(code! {
        #(if #finished { #leave #ignored; })*
        let #EVENT = match #offer {
            #support::Offer::Taken(outcome) => #leave outcome,
            #support::Offer::Passed(#EVENT, _) => #EVENT,
        };
    })
}

fn offer_and_take(w: &Writer, family: Family) -> TokenStream {
    let Names { support, outcome, .. } = w.names;
    let offer = offer_in_lane(w, family, ROOT);
    if !w.selection.is_threaded(family) {
        return offer;
    }
    let event = replies::handed_back(family);
    let step = w.needs.shared.contains(&family).then(|| {
        let step = triggers::select(w, &stages::shared_step(w, family), family);
        code!(#support::Offer::Passed(#event, #support::Claim::Chosen) => #step,)
    });
    let keep = (family == Family::Event && w.needs.defers).then(|| kept::arms(w));
    code! {
        match #offer {
            #support::Offer::Taken(outcome) => outcome,
            #step
            #keep
            #support::Offer::Passed(..) => #outcome::Ignored,
        }
    }
}

fn offer_to(w: &Writer, family: Family, responder: Option<StateId>) -> TokenStream {
    responder.map_or_else(|| replies::declined(w, family), |state| offer(w, family, state))
}

pub fn offer_in_lane(w: &Writer, family: Family, state: StateId) -> TokenStream {
    match w.selection.branches(family, state).as_slice() {
        [only] if only.by_event.is_empty() => offer_to(w, family, only.otherwise),
        _ => lane(w, family, state),
    }
}

/// Finds the innermost state of a lane that has rules for the trigger.
fn lane(w: &Writer, family: Family, lane: StateId) -> TokenStream {
    let words = ["offer", &w.topic(family), "in", w.names.snake(lane)];
    w.invoke_or_splice(
        lane,
        &words,
        &triggers::selection(w, family).1,
        Holding::Nothing,
        move |w| {
            let cell = w.layout.cell_of(lane);
            let mut is_exhaustive = !w.layout.cells[cell.0].can_be_vacant;
            let mut arms = TokenStream::new();
            for branch in w.selection.branches(family, lane) {
                if branch.by_event.is_empty() && branch.otherwise.is_none() {
                    is_exhaustive = false;
                    continue;
                }
                let pattern = w.any_of(cell, &branch.tips);
                let offer = offer_by_event(w, family, &branch);
                arms.extend(code!(#pattern => #offer,));
            }
            let declined = replies::declined(w, family);
            let otherwise = (!is_exhaustive).then(|| code!(_ => #declined,));
            let subject = w.cell_ref(cell);
            selector(w, family, code!(match #subject { #arms #otherwise }))
                .inlining(Inlining::Always)
        },
    )
}

fn offer_by_event(w: &Writer, family: Family, branch: &Branch) -> TokenStream {
    let otherwise = offer_to(w, family, branch.otherwise);
    let mut arms = TokenStream::new();
    for &(rule, alternative, state) in &branch.by_event {
        let Trigger::Event { alternatives, .. } = &w.graph[rule].trigger else { continue };
        let pattern = patterns::arm_for_name(w, &alternatives[alternative].shape);
        let offer = offer_to(w, family, Some(state));
        arms.extend(code!(#pattern => #offer,));
    }
    if arms.is_empty() { otherwise } else { code!(match #EVENT { #arms _ => #otherwise }) }
}

/// Tries the rules of `state`, and otherwise passes the trigger on.
fn offer(w: &Writer, family: Family, state: StateId) -> TokenStream {
    let words = [w.names.snake(state), "on", &w.topic(family)];
    w.invoke_or_splice(state, &words, &triggers::selection(w, family).1, Holding::Rules, move |w| {
        let otherwise = match family {
            Family::Priority => offer_priority_below(w, state),
            _ => offer_to(w, family, w.selection.next(family, state)),
        };
        let mut body = arms::try_rules(w, family, state, &otherwise);
        if family != Family::Priority
            && w.graph.is_parallel(state)
            && w.selection.has_rules_inside(family, state)
        {
            let passed = replies::passed(w, family, &code!(claim));
            let regions =
                offer_to_regions(w, family, state, &|region| offer_in_lane(w, family, region));
            let leave = w.leave_routine();
            body = code!(#regions if claim.is_some() { #leave #passed; } #body);
        }
        selector(w, family, body).inlined_if(is_inlined(w, state))
    })
}

/// A leaf's rules have one caller, and optimised alone they would turn into slower tables.
pub fn is_inlined(w: &Writer, state: StateId) -> bool {
    w.plan.size.is_flattened || w.graph[state].children.is_empty()
}

/// Passes the trigger through the regions in turn, and leaves their strongest `claim` in a local.
fn offer_to_regions(
    w: &Writer,
    family: Family,
    parallel: StateId,
    offer: &dyn Fn(StateId) -> TokenStream,
) -> TokenStream {
    let support = &w.names.support;
    let event = replies::handed_back(family);
    let mutable = (family.carries_event() && w.needs.borrows_event_mutably).then(|| code!(mut));
    let regions =
        w.graph[parallel].children.iter().filter(|&&region| w.selection.answers(family, region));
    let offers = regions.map(|&region| offer(region));
    let leave = w.leave_routine();
    code! {
        let claim = #support::Claim::None;
        #(let (#mutable #event, claim) = match #offers {
            #support::Offer::Passed(#event, other) => (#event, claim.or(other)),
            taken => #leave taken,
        };)*
    }
}

fn offer_priority_below(w: &Writer, state: StateId) -> TokenStream {
    let family = Family::Priority;
    let declined = replies::declined(w, family);
    let offer = |child| offer_to(w, family, Some(child));
    if !w.selection.has_rules_inside(family, state) {
        declined
    } else if w.graph.is_parallel(state) {
        let regions = offer_to_regions(w, family, state, &offer);
        let passed = replies::passed(w, family, &code!(claim));
        code!({ #regions #passed })
    } else {
        let has_rules = |inner| !w.selection.rules_of(family, inner).is_empty();
        w.match_below(
            state,
            &has_rules,
            &|inner| w.selection.answers(family, inner).then(|| offer(inner)),
            &declined,
        )
    }
}
