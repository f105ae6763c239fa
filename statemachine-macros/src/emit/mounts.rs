//! The calls from a state to the machine that it runs.

use proc_macro2::{Span, TokenStream};
use quote::quote_spanned;

use super::Emitter;
use super::names::at;
use super::routines::{Function, Routine};
use crate::plan::layout::Slot;
use crate::resolve::code::Code;
use crate::resolve::graph::{HookKind, Rule, StateId};
use crate::tokens;

impl Emitter<'_> {
    /// A block that ends in `call`, a method call on the runtime's `Link` to the machine in `state`.
    fn call_mounted(&self, state: StateId, call: &TokenStream) -> TokenStream {
        let (support, value) = (&self.names.support, self.state_value(state));
        let borrow = self.borrow_slots(true, state, &[Slot::Mounted]);
        self.link(state, &code!(let relay = #support::relay(#value, observer); #borrow), call)
    }

    fn link(&self, state: StateId, borrow: &TokenStream, call: &TokenStream) -> TokenStream {
        let Some(mount) = &self.graph[state].mount else { return code!() };
        let (span, ty) = (at(mount.ty[0].span()), tokens::stream(&mount.ty));
        let (support, time) = (&self.names.support, &self.names.time);
        let (bindings, lender) = match (&mount.with, &self.graph.context) {
            (Some(with), _) if with.uses.is_broken => return code!({ #support::missing() }),
            (Some(with), _) => {
                let (bindings, place) = (self.bindings(with, None, true), self.operand(with));
                let lender = quote_spanned!(span=> #support::Lender(&mut #place).peel());
                (code!(use #support::Peel as _; #bindings), lender)
            }
            (None, Some(_)) => (code!(), quote_spanned!(span=> #support::Lender(cx))),
            (None, None) => (code!(), quote_spanned!(span=> #support::Lender(&mut ()))),
        };
        quote_spanned!(span=> { use #support::Misfit as _; #borrow #bindings #lender.to::<#ty, #time>().link().#call })
    }

    fn mount_span(&self, state: StateId) -> Span {
        at(self.graph[state]
            .mount
            .as_ref()
            .map_or_else(Span::call_site, |mount| mount.ty[0].span()))
    }

    pub(super) fn mounted_duty(&self, kind: HookKind, state: StateId) -> TokenStream {
        match kind {
            HookKind::Enter => self.run(Routine::StartMounted(state)),
            HookKind::Exit => {
                let stop = self.call_mounted(state, &code!(stop(mounted, call.dt, relay)));
                code!(let () = #stop;)
            }
            HookKind::Suspend => {
                let suspend = self.call_mounted(state, &code!(suspend(mounted, relay)));
                code!(let () = #suspend;)
            }
            HookKind::Resume => {
                let (resume, watch) = (
                    self.call_mounted(state, &code!(resume(mounted, relay))),
                    self.after_touching_mounted(state),
                );
                code!({ let outcome = #resume; call.trouble.watch(outcome); #watch })
            }
        }
    }

    pub(super) fn start_mounted(&self, state: StateId) -> Function {
        let Some(mount) = &self.graph[state].mount else { return self.method(&code!(), code!()) };
        let (support, span) = (&self.names.support, self.mount_span(state));
        let queries = self.queries(&mount.arguments);
        let arguments = mount.arguments.iter().map(|argument| self.value(argument, None, None));
        let (ty, holes) = (tokens::stream(&mount.ty), mount.arguments.iter().map(|_| code!(_)));
        let signature =
            quote_spanned!(span=> #support::Signature::<#ty, (#(#holes,)*), _>::UNKNOWN.inferred());
        let start = quote_spanned!(span=> carry(arguments).start(mounted, &signature, call.head_start, relay));
        let start = self.call_mounted(state, &start);
        let (watch, note) = (self.after_touching_mounted(state), self.note());
        self.method(
            &code!(),
            code! {
                #queries
                let signature = { use #support::NoSignature as _; #signature };
                let arguments = signature.arguments((#(#arguments,)*));
                let outcome = #start;
                call.trouble.watch(outcome);
                #watch
                #note
            },
        )
    }

    pub(super) fn tick_mounted(&self, state: StateId) -> Option<TokenStream> {
        self.graph[state].mount.as_ref()?;
        let (tick, watch) = (
            self.call_mounted(state, &code!(tick(mounted, dt, relay))),
            self.after_touching_mounted(state),
        );
        Some(code!(let outcome = #tick; #watch call.trouble.watch(outcome)))
    }

    pub(super) fn next_mounted_timer(&self, state: StateId) -> Option<TokenStream> {
        self.graph[state].mount.as_ref()?;
        let (option, pattern) =
            (&self.names.option, self.core_pattern(&[self.slot_part(state, Slot::Mounted)]));
        let next = self.link(state, &code!(), &code!(next_timer(mounted)));
        Some(code!(match self { #pattern => #next, _ => #option::None }))
    }

    pub(super) fn sync_mounted(&self, state: StateId) -> TokenStream {
        if self.graph[state].mount.is_none() {
            return code!();
        }
        let (support, pattern) =
            (&self.names.support, self.core_pattern(&[self.slot_part(state, Slot::Mounted)]));
        let sync = self.call_mounted(state, &code!(sync(mounted, twin, direction, relay)));
        code! {
            let twin = other.as_deref_mut().map(|other| match other { #pattern => mounted, _ => #support::broken() });
            let () = #sync;
        }
    }

    /// Sends `event`, or the event itself, and leaves the result in the local `forwarded`.
    pub(super) fn forward(&self, rule: &Rule, event: Option<&Code>) -> TokenStream {
        let (state, send) =
            (rule.state, quote_spanned!(at(rule.span)=> carry(event).send(mounted, relay)));
        if event.is_some_and(|event| event.uses.is_broken) {
            let outcome = &self.names.outcome;
            return code!(let forwarded = #outcome::Handled;);
        }
        let event = event.map(|event| self.value(event, None, None)).into_iter();
        let (send, watch) = (self.call_mounted(state, &send), self.after_touching_mounted(state));
        code!(#(let event = #event;)* let forwarded = #send; let forwarded = call.trouble.watch(forwarded); #watch)
    }

    /// If the value of `action` is the mounted machine's `Outcome`, a fault there faults this call too.
    pub(super) fn action_on_mounted(
        &self,
        state: StateId,
        action: &TokenStream,
        may_return: bool,
    ) -> TokenStream {
        let support = &self.names.support;
        let outcome = &self.names.outcome;
        let action = self.confine(
            may_return,
            None,
            &code!(outcome = #support::Value({ #action }).outcome();),
        );
        let watch = self.after_touching_mounted(state);
        code!({
            use #support::ValueOfOtherType as _;
            let mut outcome = #outcome::Handled;
            #action;
            call.trouble.watch(outcome);
            #watch
        })
    }

    /// Anything that has the mounted machine in its hands may have finished it.
    pub(super) fn after_touching_mounted(&self, state: StateId) -> TokenStream {
        if self.layout.has(state, Slot::Reported) {
            self.run(Routine::WatchMounted(state))
        } else {
            code!()
        }
    }

    pub(super) fn watch_mounted(&self, state: StateId) -> Function {
        let (borrow, announcement) = (
            self.borrow_slots(true, state, &[Slot::Mounted, Slot::Reported]),
            self.announcement(state),
        );
        self.method(
            &code!(),
            code! {
                #borrow
                if !*reported && mounted.is_finished() {
                    *reported = true;
                    #announcement
                }
            },
        )
    }

    pub(super) fn is_mounted_running(&self, state: StateId) -> TokenStream {
        self.ask_slot(state, Slot::Mounted, &code!(is_running()))
    }

    /// Lets the machines that `entries` start begin with the overshoot of an `after`.
    pub(super) fn with_head_start(
        &self,
        has_head_start: bool,
        entries: TokenStream,
    ) -> TokenStream {
        let support = &self.names.support;
        if has_head_start && self.needs.has_mounts && !entries.is_empty() {
            code!(call.head_start = head_start; #entries call.head_start = #support::Clock::ZERO;)
        } else {
            entries
        }
    }
}
