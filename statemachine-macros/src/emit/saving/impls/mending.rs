//! `restore`: one walk over a draft fills its gaps, and a second, beside the machine that is taken out of
//! it, runs the hooks of what is new.

use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, quote_spanned};

use super::{data, drafts, parts};
use crate::emit::engine::calls::{faults, frame, settling};
use crate::emit::engine::states::build::{self, Site};
use crate::emit::engine::steps::{hooks, mounts, operations};
use crate::emit::engine::{call, details};
use crate::emit::writing::Writer;
use crate::emit::writing::generics::Declared;
use crate::emit::writing::locals::{ACTIVE, CALL, CX, MOUNTED, STACK};
use crate::emit::writing::names::{Names, number};
use crate::emit::writing::routines::Function;
use crate::emit::writing::waiting::as_future;
use crate::plan::duties::Visit;
use crate::plan::layout::{CellId, Slot};
use crate::resolve::graph::{HookKind, ROOT, StateId, StateKind};
use crate::resolve::key;
use crate::resolve::statechart::{Entry, Inside};

pub fn mend_impl(w: &Writer) -> TokenStream {
    let Names { support, option, outcome, .. } = w.names;
    let (saving, draft, error) = (parts::saving(w), drafts::root_type(w), w.error_type());
    let (Declared { parameters, bounds }, context) =
        if frame::reports(w) { w.declare_on_async_trait(false) } else { w.declare_on_trait() };
    let on_core = &w.on(code!(core));
    let (core, machine) = (w.core_type(), &w.graph[ROOT].name);
    let (call, shared, fill) = (call::new_call(w), w.shared_arguments(), fill_machine(w));
    let arrive = on_core.invoke(&arrive_in_machine(w), &code!(self, mending, entries,));
    let report =
        if frame::reports(w) { frame::report(w) } else { code!(#support::Report::of(outcome)) };
    let (began, ended) = (
        details::began(w, &details::Call::Other("restore")),
        details::ended(w, &code!(outcome), &code!(&core)),
    );
    let fail = w.needs.fails.then(|| faults::fail(on_core)).into_iter();
    let body = code! {
        #began
        #call
        let entries = mending.entries;
        <#core>::#fill(self, mending, #shared);
        let mut core = self.core(false);
        let outcome = #arrive;
        #ended
        let mut report: #support::Report<#error> = #report;
        #(if let #option::Some(error) = report.error.take_if(|_| on_error == #support::OnError::Fault) {
            #fail
            report.outcome = #outcome::Faulted;
        })*
        (#machine { core }, report)
    };
    let output = code!((Self::Machine, #support::Report<Self::Error>));
    let (name, (output, body)) = if w.graph.is_async {
        (code!(MendLater<#saving::Async, #context>), as_future(&output, &body))
    } else {
        (code!(Mend<#context>), (output, body))
    };
    let (mending, observer) = (mending_parameter(w), w.observer_parameter());
    code!(impl #parameters #saving::#name for #draft #bounds {
        type Error = #error;
        fn mend(&mut self, #mending on_error: #support::OnError, #CX: &mut #context, #observer) -> #output { #body }
    })
}

fn mending_parameter(w: &Writer) -> TokenStream {
    let (runtime, saving) = (&w.names.runtime, parts::saving(w));
    code!(mending: &mut #saving::Mending<impl ::core::ops::FnMut(#runtime::saving::Repair)>,)
}

fn cell_parameters(w: &Writer, cell: CellId) -> TokenStream {
    let (ty, mending) = (drafts::cell_type(w, cell), mending_parameter(w));
    code!(draft: &mut #ty, #mending)
}

/// The state that a routine for `cell` is named after.
fn subject(w: &Writer, cell: CellId) -> (StateId, &'static str) {
    let cell = &w.layout.cells[cell.0];
    cell.region.map_or((cell.holder, "inside"), |region| (region, "region"))
}

/// What a hole can lack.
#[derive(Clone, Copy)]
enum Lack {
    Region(StateId),
    ChildOf(StateId),
}

/// A `match` on the local `hole` of `cell`.
fn match_lack(w: &Writer, id: CellId, arm: &dyn Fn(Lack) -> TokenStream) -> TokenStream {
    let Names { support, option, .. } = w.names;
    let cell = &w.layout.cells[id.0];
    let region = cell.region.map(|region| arm(Lack::Region(region))).into_iter();
    let inside = cell.holder.0..w.graph[cell.holder].end;
    let parents = inside
        .map(StateId)
        .filter(|&state| w.graph[state].kind == StateKind::Compound && w.layout.below(state) == id);
    let parents = parents.map(|state| {
        let (value, body) = (parts::owner_value(w, state), arm(Lack::ChildOf(state)));
        code!((#value, #option::None) => { #body })
    });
    code!(match (hole.parent, hole.region) { #((_, #option::Some(_)) => { #region })* #(#parents)* _ => #support::broken() })
}

/// Statements that run `body` on each `frame` of the stack of `state`, with its `level`.
fn each_frame(w: &Writer, state: StateId, body: &dyn Fn() -> TokenStream) -> Option<TokenStream> {
    let (option, size) = (&w.names.option, number(w.graph[state].stack?));
    let body = body();
    Some(
        code!(for level in 0..#size { if let #option::Some(frame) = node.stack.frame(level) { #body } }),
    )
}

/// The arms for those variants of `cell` for which there is `work`.
fn variant_arms(w: &Writer, cell: CellId, work: &dyn Fn(StateId) -> TokenStream) -> TokenStream {
    let arms = w.layout.cells[cell.0].variants.iter().filter_map(|&state| {
        let (pattern, work) = (drafts::pattern(w, state), work(state));
        (!work.is_empty()).then(|| code!(#pattern => { #work }))
    });
    arms.collect()
}

fn fill_machine(w: &Writer) -> Ident {
    w.routine(ROOT, &["fill_draft"], move |w| {
        let (name, ty) = (w.names.hidden("Draft"), drafts::root_type(w));
        let (mending, context, call) =
            (mending_parameter(w), w.context_parameter(), w.call_parameter());
        let site = Site { records: code!(draft.records), ..build::site(w, false, false) };
        let fill = fill_state(w, ROOT, &site);
        Function::generic(
            code!(draft: &mut #ty, #mending #context #call),
            code!(let #name { node, active, .. } = draft; #fill),
        )
    })
}

fn fill_state(w: &Writer, state: StateId, site: &Site) -> TokenStream {
    let (owner, ty) = (parts::owner_value(w, state), &w.names.state);
    let fillable = data::fields(w, state)
        .filter(|&field| w.graph[field].default.is_some() && data::may_be_missing(w, field));
    let fields = fillable.map(|field| {
        let (name, text, value) =
            (w.field_name(field), key(&w.graph[field].name), build::default_value(w, field));
        code!(mending.fill::<#ty, _>(&mut node.data.partial().#name, #owner, #text, || #value);)
    });
    let fill = |cell, draft: TokenStream| {
        let call = build::call_builder(w, &fill_cell(w, cell), &code!(#draft, mending,), site);
        code!(#call;)
    };
    let frames = each_frame(w, state, &|| fill(w.layout.below(state), code!(frame)));
    let cells = w
        .layout
        .cells_in(w.graph, state)
        .into_iter()
        .map(|cell| fill(cell, w.cell_field(cell).into_token_stream()));
    code!(#(#fields)* #frames #(#cells)*)
}

fn fill_cell(w: &Writer, cell: CellId) -> Ident {
    let (subject, place) = subject(w, cell);
    w.routine(subject, &["fill", place, w.names.snake(subject)], move |w| {
        let (option, ty, site) =
            (&w.names.option, drafts::cell_name(w, cell), &build::builder_site(w));
        let made = match_lack(w, cell, &|lack| match lack {
            Lack::Region(state) => {
                build::entry_value(w, &Entry { state, goal: None, inside: Inside::Initial }, site)
            }
            Lack::ChildOf(state) => build::cell_value(w, state, &Inside::Initial, site),
        });
        let arms = variant_arms(w, cell, &|state| fill_state(w, state, site));
        let body = code!(match draft {
            #ty::__Hole(hole) => { mending.enter(hole); hole.made = #option::Some(#made); }
            #arms
            _ => {}
        });
        build::builder(w, &cell_parameters(w, cell), &code!(()), body)
    })
}

fn arrive_in_machine(w: &Writer) -> Ident {
    w.routine(ROOT, &["arrive"], move |w| {
        let (name, ty, outcome) = (w.names.hidden("Draft"), drafts::root_type(w), &w.names.outcome);
        let (ready, arrive) = (operations::ready(w), arrive_in_state(w, ROOT));
        let settle = settling::concluded(w, &code!(#outcome::Handled), false);
        let body = code! {
            let #name { node, active, .. } = draft;
            #ready
            #arrive
            if mending.entries == entries || mending.is_suspended {
                return #outcome::Handled;
            }
            #settle
        };
        let mending = mending_parameter(w);
        w.method(&code!(draft: &mut #ty, #mending entries: usize,), body).returning(outcome)
    })
}

fn arrive_in_state(w: &Writer, state: StateId) -> TokenStream {
    let arrive = |cell, draft: TokenStream| {
        let call = w.invoke(&arrive_in_cell(w, cell), &code!(#draft, mending,));
        code!(#call;)
    };
    let frames = each_frame(w, state, &|| {
        let borrow = w.borrow_stack(state);
        let swap = code!({ #borrow #STACK.swap(level, #ACTIVE); });
        let arrive = arrive(w.layout.below(state), code!(frame));
        code! {
            let was_suspended = ::core::mem::replace(&mut mending.is_suspended, true);
            #swap #arrive #swap
            mending.is_suspended = was_suspended;
        }
    });
    let cells = w
        .layout
        .cells_in(w.graph, state)
        .into_iter()
        .map(|cell| arrive(cell, w.cell_field(cell).into_token_stream()));
    let mounted = arrive_in_mounted(w, state);
    code!(#mounted #frames #(#cells)*)
}

fn arrive_in_cell(w: &Writer, cell: CellId) -> Ident {
    let (subject, place) = subject(w, cell);
    w.routine(subject, &["arrive", place, w.names.snake(subject)], move |w| {
        let duties = &w.plan.duties;
        let enter = match_lack(w, cell, &|lack| {
            let (Lack::Region(state) | Lack::ChildOf(state)) = lack;
            let own = |kind| matches!(lack, Lack::Region(_)).then_some(Visit::Own(kind, state));
            let entries =
                own(HookKind::Enter).into_iter().chain(duties.entries(state, &Inside::Initial));
            let suspensions =
                duties.below(HookKind::Suspend, state).into_iter().chain(own(HookKind::Suspend));
            let [enter, suspend] = [entries.collect::<Vec<_>>(), suspensions.collect::<Vec<_>>()]
                .map(|visits| hooks::visits(w, &visits));
            code!(#enter if mending.is_suspended { #suspend })
        });
        let (ty, arms) =
            (drafts::cell_name(w, cell), variant_arms(w, cell, &|state| arrive_in_state(w, state)));
        w.method(
            &cell_parameters(w, cell),
            code!(match draft { #ty::__Hole(hole) => #enter, #arms _ => {} }),
        )
    })
}

/// Restores the machine that `state` runs, or starts it if the save has none.
fn arrive_in_mounted(w: &Writer, state: StateId) -> Option<TokenStream> {
    let mount = w.graph[state].mount.as_ref()?;
    let Names { support, option, .. } = w.names;
    let (saving, value) = (parts::saving(w), w.state_value(state));
    let borrow = w.borrow_slots(true, state, &[Slot::Mounted]);
    let restore = if parts::is_of_parameter(w, mount)
        || mount.with.iter().any(|with| with.uses.is_broken)
    {
        code!(#borrow *#MOUNTED = node.mounted.take(true);)
    } else {
        let (observer, on_error, wait) = (w.observer(), mounts::on_error(w), w.wait());
        let method = if w.graph.is_async { code!(mend_later) } else { code!(mend) };
        let arguments = code!((#MOUNTED, inner), mending, #on_error, relay);
        let chain = quote_spanned!(mounts::mount_span(w, state)=> .#method(#arguments) #wait);
        let prelude = code!(use #saving::NoMending as _; let relay = #support::relay(#value, #observer); #borrow);
        let mend = mounts::outcome_of_report(w, state, &mounts::pair(w, state, &prelude, &chain));
        let watch = mounts::after_touching_mounted(w, state);
        code! {
            let entries = mending.entries;
            let outcome = #mend;
            #CALL.trouble.watch(outcome);
            if mending.entries != entries { #watch }
        }
    };
    let [start, suspend] =
        [HookKind::Enter, HookKind::Suspend].map(|kind| mounts::mounted_duty(w, kind, state));
    let note = call::note(w);
    Some(code! {
        if let #option::Some(inner) = &mut node.mounted.0 {
            #restore
            #note
        } else {
            mending.mount(#value);
            #start
            if mending.is_suspended { #suspend }
        }
    })
}
