//! The events that `defer` keeps: in a plain ring, or with `for` in the runtime's `Buffer`.
//!
//! An event from a ring goes through the selection with its place, `kept_at`. One from a buffer has that in the call.

use proc_macro2::{Span, TokenStream};
use quote::quote_spanned;

use super::{details, signals, user_code};
use crate::emit::writing::Writer;
use crate::emit::writing::locals::{CALL, CAUSE, DT, EVENT};
use crate::emit::writing::names::{Names, number};
use crate::resolve::graph::RuleId;

pub fn store_type(w: &Writer, event: &TokenStream, span: Span) -> TokenStream {
    let Names { support, time, .. } = w.names;
    let queue = number(w.graph.queue);
    if w.needs.buffers {
        quote_spanned!(span=> #support::Buffer<#event, #support::Clock<#time>, #queue>)
    } else {
        quote_spanned!(span=> #support::Ring<#event, #queue>)
    }
}

pub fn empty_store(w: &Writer) -> TokenStream {
    let support = &w.names.support;
    if w.needs.buffers { code!(#support::Buffer::new()) } else { code!(#support::Ring::new()) }
}

pub fn has_place(w: &Writer) -> bool {
    w.needs.defers && !w.needs.buffers
}

pub fn place_parameter(w: &Writer) -> Option<TokenStream> {
    let option = &w.names.option;
    has_place(w).then(|| code!(kept_at: #option<usize>,))
}

pub fn pass_time(w: &Writer) -> Option<TokenStream> {
    let this = &w.this;
    w.needs.buffers.then(|| {
        let expired = details::lost_event(w, &code!(#EVENT), "Expired");
        code!(#this.kept.pass(#DT, |#EVENT| #expired);)
    })
}

pub fn begin_selection(w: &Writer) -> Option<TokenStream> {
    w.needs.buffers.then(|| code!(#CALL.keeping.begin_selection();))
}

/// What a `defer` notes when it is selected.
pub fn note(w: &Writer, rule: RuleId) -> Option<TokenStream> {
    let time = &w.names.time;
    let limit = user_code::guard(w, w.graph[rule].buffer_time()?);
    Some(code!(let limit: #time = #limit; #CALL.keeping.keep_for(limit);))
}

/// The arms for an `Offer` of an event that no rule has taken.
pub fn arms(w: &Writer) -> TokenStream {
    let this = &w.this;
    let support = &w.names.support;
    let deferred = code!(#support::Offer::Passed(#EVENT, #support::Claim::Deferred));
    if w.needs.buffers {
        let on_loss = details::on_loss(w);
        code! {
            #deferred => #this.kept.keep(#EVENT, &mut #CALL.keeping, &mut #CALL.trouble, #on_loss),
            #support::Offer::Passed(#EVENT, #support::Claim::None) => #this.kept.decline(#EVENT, &mut #CALL.keeping, #on_loss),
        }
    } else {
        let (outcome, dropped) = (&w.names.outcome, details::lost(w, &code!(#CAUSE), "Dropped"));
        code! {
            #deferred => { #support::keep(&mut #this.kept, #EVENT, kept_at, &mut #CALL.trouble) }
            #support::Offer::Passed(_, #support::Claim::None) if kept_at.is_some() => { #dropped; #outcome::Ignored }
        }
    }
}

pub fn drop_all(w: &Writer) -> TokenStream {
    let (none, dropped) = (empty_store(w), details::lost_event(w, &code!(#EVENT), "Dropped"));
    let tell = signals::if_listening(w, &code!(for #EVENT in self.kept.iter() { #dropped; }));
    code!(#tell self.kept = #none;)
}

/// Offers the kept events, oldest first, until one is taken. `dispatch` offers the one at `index`.
pub fn offer(w: &Writer, dispatch: &TokenStream) -> TokenStream {
    let Names { support, option, outcome, .. } = w.names;
    let taken = code!(settled = #support::merge(settled, outcome); break;);
    if w.needs.buffers {
        return code! {
            let mut behind = self.kept.len();
            loop {
                let #option::Some(next) = behind.checked_sub(1) else { return settled };
                behind = next;
                let #option::Some(#EVENT) = self.kept.offer(behind, &mut #CALL.keeping) else { return settled };
                let outcome = #dispatch;
                if #CALL.keeping.end_offer(outcome) { #taken }
            }
        };
    }
    code! {
        let mut index = 0;
        loop {
            let #option::Some(#EVENT) = self.kept.remove(index) else { return settled };
            let others = self.kept.len();
            let outcome = #dispatch;
            if self.kept.len() > others {
                index += 1;
            } else if outcome != #outcome::Ignored {
                #taken
            }
        }
    }
}
