//! What a routine that was offered a trigger gives back: an `Outcome`, or an `Offer` if the family is threaded.

use proc_macro2::TokenStream;

use crate::emit::writing::Writer;
use crate::emit::writing::locals::EVENT;
use crate::emit::writing::names::Names;
use crate::plan::sharing::Family;

pub fn answered(w: &Writer, family: Family, outcome: &TokenStream) -> TokenStream {
    let support = &w.names.support;
    if w.selection.is_threaded(family) {
        code!(#support::Offer::Taken(#outcome))
    } else {
        outcome.clone()
    }
}

pub fn passed(w: &Writer, family: Family, claim: &TokenStream) -> TokenStream {
    let support = &w.names.support;
    let event = handed_back(family);
    code!(#support::Offer::Passed(#event, #claim))
}

pub fn declined(w: &Writer, family: Family) -> TokenStream {
    let Names { support, outcome, .. } = w.names;
    if w.selection.is_threaded(family) {
        passed(w, family, &code!(#support::Claim::None))
    } else {
        code!(#outcome::Ignored)
    }
}

pub fn handed_back(family: Family) -> TokenStream {
    if family.carries_event() { code!(#EVENT) } else { code!(()) }
}
