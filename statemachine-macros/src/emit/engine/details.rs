//! What the observer hears beside signals: the verdict of each rule, the kept events that are lost, and
//! where a call begins and ends. With `()` for an observer, the optimiser removes them all.

use proc_macro2::TokenStream;

use super::{signals, triggers};
use crate::emit::writing::Writer;
use crate::emit::writing::locals::{CALL, CAUSE, CX, DT, EVENT, OBSERVER};
use crate::emit::writing::names::{Names, ident, number};
use crate::resolve::graph::RuleId;

fn module(w: &Writer) -> TokenStream {
    let support = &w.names.support;
    code!(#support::details)
}

/// An expression that tells the `verdict` on the rule or branch with this `id`, and is `false`.
fn telling(w: &Writer, id: usize, verdict: &str) -> Option<TokenStream> {
    let (runtime, details, id) = (&w.names.runtime, module(w), number(id));
    w.is_observed().then(|| {
        if verdict == "GuardFalse" {
            return code!(#details::refused(#OBSERVER, #id));
        }
        let verdict = ident(verdict);
        code!(#details::verdict(#OBSERVER, #id, #runtime::signals::Verdict::#verdict))
    })
}

pub fn verdict(w: &Writer, id: usize, verdict: &str) -> Option<TokenStream> {
    telling(w, id, verdict).map(|telling| code!(#telling;))
}

/// `condition`, with that verdict if it is false.
pub fn or_verdict(w: &Writer, condition: TokenStream, id: usize, verdict: &str) -> TokenStream {
    match telling(w, id, verdict) {
        Some(telling) => code!((#condition || #telling)),
        None => condition,
    }
}

pub fn fired(w: &Writer, rule: RuleId) -> Option<TokenStream> {
    let (details, id) = (module(w), number(rule.0));
    w.is_observed().then(|| code!(#details::fired(#OBSERVER, #id);))
}

/// For a `defer` that matches. One in a region gets its verdict in [`conclude_deferring`].
pub fn deferred(w: &Writer, rule: RuleId) -> Option<TokenStream> {
    let Some(place) = w.needs.regional_defers.iter().position(|&own| own == rule) else {
        return verdict(w, rule.0, "Deferred");
    };
    w.is_observed().then(|| code!(#CALL.deferring.note(#OBSERVER, #place);))
}

/// `outcome`, which is that of offering one event.
pub fn conclude_deferring(w: &Writer, outcome: TokenStream) -> TokenStream {
    if w.needs.regional_defers.is_empty() || !w.is_observed() {
        return outcome;
    }
    let rules = w.needs.regional_defers.iter().map(|rule| number(rule.0));
    code!({ let outcome = #outcome; #CALL.deferring.conclude(#OBSERVER, [#(#rules),*], outcome); outcome })
}

/// A closure that tells how the event on offer is lost.
pub fn on_loss(w: &Writer) -> TokenStream {
    let details = module(w);
    if w.is_observed() {
        code!(|loss| #details::lost(#OBSERVER, #CAUSE, loss))
    } else {
        code!(|_| ())
    }
}

/// An expression that tells of the `loss` of the event with this `cause`.
pub fn lost(w: &Writer, cause: &TokenStream, loss: &str) -> TokenStream {
    let (details, loss) = (module(w), ident(loss));
    if w.is_observed() {
        code!(#details::lost(#OBSERVER, #cause, #details::Loss::#loss))
    } else {
        code!(())
    }
}

/// The same for the kept `event`, a reference.
pub fn lost_event(w: &Writer, event: &TokenStream, loss: &str) -> TokenStream {
    lost(w, &signals::cause_of_event(w, event), loss)
}

/// For an event that was raised or kept.
pub fn offered(w: &Writer) -> TokenStream {
    let (details, cause) = (module(w), signals::cause_of_event(w, &code!(&#EVENT)));
    code!(#details::offered(#OBSERVER, #cause);)
}

pub enum Call {
    Tick,
    Event,
    /// Its name is in the local `cause`.
    Delegate(usize),
    Start,
    Stop,
    /// That of a future. rustc does not know the type of the context yet where this stands.
    #[cfg_attr(not(feature = "driving"), expect(dead_code))]
    Answer,
    Other(&'static str),
}

pub fn began(w: &Writer, call: &Call) -> Option<TokenStream> {
    let Names { support, option, .. } = w.names;
    let details = module(w);
    let (variant, values) = match *call {
        _ if !w.is_observed() => return None,
        Call::Tick => (code!(Tick(#support::viewing::number(#DT))), Vec::new()),
        Call::Event => {
            let cause = signals::cause_of_event(w, &code!(&#EVENT));
            (code!(Of(#cause)), vec![EVENT.ident()])
        }
        Call::Delegate(index) => (code!(Of(#CAUSE)), triggers::argument_names(w, index)),
        Call::Start => (code!(Start), Vec::new()),
        Call::Stop => (code!(Stop), Vec::new()),
        Call::Answer => (code!(Other("answer")), Vec::new()),
        Call::Other(name) => (code!(Other(#name)), Vec::new()),
    };
    let shows_context = w.graph.context.is_some() && !matches!(call, Call::Answer);
    if values.is_empty() && !shows_context {
        return Some(
            code!(#details::began(#OBSERVER, #details::Call::#variant, &[], #option::None);),
        );
    }
    let context = if shows_context {
        code!(#support::viewing::Shown(&#CX).value())
    } else {
        code!(#option::None)
    };
    Some(code!({
        use #support::viewing::Unshown as _;
        #details::began(#OBSERVER, #details::Call::#variant, &[#(#support::viewing::Shown(&#values).value()),*], #context);
    }))
}

/// `core` is a reference to what the call has left.
pub fn ended(w: &Writer, outcome: &TokenStream, core: &TokenStream) -> Option<TokenStream> {
    let details = module(w);
    w.is_observed().then(|| code!(#details::ended(#OBSERVER, #outcome, #core);))
}
