//! The calls from a state to the machine that it runs.

use proc_macro2::TokenStream;
use quote::quote_spanned;

use super::Emitter;
use super::names::at;
use super::routines::{Function, Routine};
use crate::plan::layout::Slot;
use crate::resolve::code::Code;
use crate::resolve::graph::{HookKind, StateId};

impl Emitter<'_> {
    /// A block that calls `method` of the runtime's `Link` on the machine mounted in `state`.
    fn call_mounted(&self, state: StateId, method: &str, arguments: &TokenStream) -> TokenStream {
        let Some(mount) = &self.graph[state].mount else { return code!() };
        let (support, span) = (&self.names.support, at(mount.ty[0].span()));
        let (bindings, link) = match (&mount.with, &self.graph.context) {
            (Some(with), _) if with.uses.is_broken => return code!({ #support::missing() }),
            (Some(with), _) => {
                let (bindings, place) = (self.bindings(with, None, true), self.bare(with));
                (
                    code!(use #support::Lend as _; #bindings),
                    code!(#support::Lender(&mut (#place)).lend()),
                )
            }
            (None, Some(_)) => (code!(), code!(#support::Link::new(cx))),
            (None, None) => (code!(), code!(#support::Link::new(&mut ()))),
        };
        let (borrow, method) = (
            self.borrow_slots(true, state, &[Slot::Mounted]),
            proc_macro2::Ident::new(method, span),
        );
        let call = quote_spanned!(span=> #link.#method(mounted, #arguments));
        code!({ #borrow #bindings #call })
    }

    pub(super) fn mounted_duty(&self, kind: HookKind, state: StateId) -> TokenStream {
        match kind {
            HookKind::Enter => self.run(Routine::StartMounted(state)),
            HookKind::Exit => {
                let stop = self.call_mounted(state, "stop", &code!(call.dt));
                code!(let () = #stop;)
            }
            HookKind::Suspend => {
                let suspend = self.call_mounted(state, "suspend", &code!());
                code!(let () = #suspend;)
            }
            HookKind::Resume => {
                let (resume, watch) = (
                    self.call_mounted(state, "resume", &code!()),
                    self.after_touching_mounted(state),
                );
                code!({ let outcome = #resume; call.trouble.watch(outcome); #watch })
            }
        }
    }

    pub(super) fn start_mounted(&self, state: StateId) -> Function {
        let written = self.graph[state].mount.iter().flat_map(|mount| &mount.arguments);
        let (queries, arguments) = (
            self.queries(written.clone()),
            written.map(|argument| self.value(argument, None, None)),
        );
        let start = self.call_mounted(state, "start", &code!(arguments, call.head_start));
        let (watch, note) = (self.after_touching_mounted(state), self.note());
        self.method(
            &code!(),
            code! {
                #queries
                let arguments = (#(#arguments,)*);
                let outcome = #start;
                call.trouble.watch(outcome);
                #watch
                #note
            },
        )
    }

    pub(super) fn tick_mounted(&self, state: StateId) -> Option<TokenStream> {
        self.graph[state].mount.as_ref()?;
        let (tick, watch) =
            (self.call_mounted(state, "tick", &code!(dt)), self.after_touching_mounted(state));
        Some(code!(let outcome = #tick; #watch call.trouble.watch(outcome)))
    }

    /// Sends `event`, or the event itself, and leaves the result in the local `forwarded`.
    pub(super) fn forward(&self, state: StateId, event: Option<&Code>) -> TokenStream {
        if event.is_some_and(|event| event.uses.is_broken) {
            let outcome = &self.names.outcome;
            return code!(let forwarded = #outcome::Handled;);
        }
        let event = event.map(|event| self.value(event, None, None)).into_iter();
        let (send, watch) =
            (self.call_mounted(state, "send", &code!(event)), self.after_touching_mounted(state));
        code!(#(let event = #event;)* let forwarded = #send; let forwarded = call.trouble.watch(forwarded); #watch)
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
