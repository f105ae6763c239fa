//! Offers the first error of a step to the `on error` rules.

use proc_macro2::{Ident, TokenStream};

use super::offers;
use crate::emit::engine::states::inspect;
use crate::emit::engine::triggers;
use crate::emit::writing::Writer;
use crate::emit::writing::locals::{CALL, EVENT};
use crate::emit::writing::names::Names;
use crate::plan::sharing::Family;
use crate::resolve::graph::ROOT;

/// Whether there is an error, and the call has not ended early.
pub fn is_waiting(w: &Writer) -> TokenStream {
    let finished = inspect::has_finished(w).into_iter();
    code!(#CALL.errors.is_waiting() && !#CALL.trouble.is_some() #(&& !#finished)*)
}

pub fn offer_if_waiting(w: &Writer) -> Option<TokenStream> {
    w.needs.catches.then(|| {
        let is_waiting = is_waiting(w);
        let offer = w.run(&offer_error(w));
        code!(if #is_waiting { #offer })
    })
}

pub fn offer_error(w: &Writer) -> Ident {
    w.routine(ROOT, &["dispatch_error"], move |w| {
        let Names { support, option, outcome, .. } = w.names;
        let notes = triggers::selection_notes(w, &[Family::Error]);
        let offer = offers::offer_in_lane(w, Family::Error, ROOT);
        let body = code! {
            let #EVENT = #CALL.errors.begin_offer();
            #notes
            let (outcome, declined) = match #offer {
                #support::Offer::Taken(outcome) => (outcome, #option::None),
                #support::Offer::Passed(error, _) => (#outcome::Ignored, #option::Some(error)),
            };
            #CALL.errors.end_offer(declined);
            outcome
        };
        w.method(&code!(), body).returning(outcome)
    })
}
