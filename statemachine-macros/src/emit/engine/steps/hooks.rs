//! Prints the duties of states: their hooks, and all else that goes with entering and leaving.

use proc_macro2::{Ident, TokenStream};

use super::{done, mounts};
use crate::emit::engine::states::history;
use crate::emit::engine::{call, signals, user_code};
use crate::emit::writing::Writer;
use crate::emit::writing::locals::{ACTIVE, CALL, STACK, STARTED};
use crate::emit::writing::names::number;
use crate::emit::writing::routines::{Function, Inlining, ordinal};
use crate::plan::duties::{Duty, Visit};
use crate::plan::layout::Slot;
use crate::plan::needs::Waiter;
use crate::plan::size::ARMS_IN_GROUP;
use crate::plan::splicing::Holding;
use crate::resolve::graph::{HookKind, ROOT, StateId};

pub fn visits(w: &Writer, visits: &[Visit]) -> TokenStream {
    let mut statements = TokenStream::new();
    for &visit in visits {
        match visit {
            Visit::Own(kind, state) => {
                for &own in w.plan.duties.of(kind, state) {
                    statements.extend(duty(w, own, kind, state));
                }
            }
            Visit::Below(kind, state) => {
                statements.extend(unless_idle(w, kind, state, walk(w, kind, state)));
            }
            Visit::Path { kind, inner, outer } => {
                statements.extend(path(w, kind, inner, outer));
            }
            Visit::Initial(state) => statements.extend(enter_initial(w, state)),
        }
    }
    statements
}

fn duty(w: &Writer, duty: Duty, kind: HookKind, state: StateId) -> TokenStream {
    match duty {
        Duty::Cancel => {
            let borrow = w.borrow_slots(true, state, &[Slot::Started]);
            let place = call::place(w, Waiter::Own(state));
            let wait = w.wait();
            code!({ #borrow #CALL.canceller.at(#place).cancel(::core::mem::take(&mut #STARTED.0)) #wait; })
        }
        Duty::Unwind => unless_idle(w, kind, state, w.run(&unwind(w, state))),
        Duty::Record => {
            let record = w.ask(&history::record(w, state));
            code!(#record;)
        }
        Duty::Mounted => mounts::mounted_duty(w, kind, state),
        Duty::FinalUpdate => {
            let updates = (0..w.graph[state].updates.len())
                .map(|index| run_update(w, state, index, &code!(#CALL.dt)));
            let borrow = w.borrow_slots(false, state, &[Slot::Updated]);
            code!({ #borrow if !*updated { #(#updates)* } })
        }
        Duty::Hooks => hooks_with_signals(w, kind, state).unwrap_or_default(),
        Duty::Finished => signals::signal(w, &code!(Finished)),
        Duty::Announce(finished) => w.run(&done::announce(w, finished)),
    }
}

/// Runs a routine for the states below `state`: only for an observer, if all that they do is signal.
fn unless_idle(w: &Writer, kind: HookKind, state: StateId, run: TokenStream) -> TokenStream {
    if w.plan.duties.has_work_below(kind, state) { run } else { signals::if_listening(w, &run) }
}

pub fn hooks_with_signals(w: &Writer, kind: HookKind, state: StateId) -> Option<TokenStream> {
    let is_an_arm =
        w.plan.size.is_compact && state != ROOT && matches!(kind, HookKind::Enter | HookKind::Exit);
    if !w.graph.has_hooks(kind, state) {
        signals::bare_signals(w, kind, state)
    } else if is_an_arm {
        Some(of_value(w, kind, &w.state_value(state)))
    } else {
        Some(of_state(w, kind, state))
    }
}

fn of_state(w: &Writer, kind: HookKind, state: StateId) -> TokenStream {
    w.run_or_splice(state, &[kind.name(), w.names.snake(state)], Holding::Hooks, move |w| {
        let hooks = bodies(w, kind, state);
        let (before, after) = signals::signals_around(w, kind, state);
        let after = after.map(|signal| code!(#[allow(unreachable_code)] #signal));
        w.method(&code!(), code!(#before #hooks #after))
    })
}

fn bodies(w: &Writer, kind: HookKind, state: StateId) -> TokenStream {
    let mut bodies = TokenStream::new();
    for (index, hook) in w.graph[state].hooks.iter().enumerate() {
        if hook.kinds == [kind] {
            bodies.extend(user_code::hook_body(w, &hook.body));
        } else if hook.kinds.contains(&kind) {
            bodies.extend(w.invoke_callback(&shared_hook(w, state, index), &code!()));
        }
    }
    bodies
}

/// A hook that serves several kinds.
fn shared_hook(w: &Writer, state: StateId, index: usize) -> Ident {
    let kinds: Vec<&str> =
        w.graph[state].hooks[index].kinds.iter().map(|kind| kind.name()).collect();
    w.routine(state, &[&kinds.join("_or_"), w.names.snake(state), &ordinal(index)], move |w| {
        user_code::callback(w, &w.graph[state].hooks[index].body, None)
    })
}

/// In a compact machine, runs the hooks and the signals of the state that is the value of `state`.
pub fn of_value(w: &Writer, kind: HookKind, state: &TokenStream) -> TokenStream {
    let routine = w.routine(ROOT, &[kind.name()], move |w| {
        let mut arms = TokenStream::new();
        for (index, first) in w.graph.state_ids().skip(1).step_by(ARMS_IN_GROUP).enumerate() {
            if !with_hooks(w, kind, first).is_empty() {
                let index = number(index);
                let run = w.invoke_callback(&group(w, kind, first), &code!(state,));
                arms.extend(code!(#index => { #run }));
            }
        }
        let (before, after) = signals::signals_of(w, kind, &code!(state));
        let ty = &w.names.state;
        let size = number(ARMS_IN_GROUP);
        let body = code!(#before match state as usize / #size { #arms _ => {} } #after);
        // Left alone, LLVM would merge all the groups into it, and then weigh them all at each call.
        w.method(&code!(state: #ty,), body).inlining(Inlining::Always)
    });
    let call = w.invoke(&routine, &code!(#state,));
    code!(#call;)
}

/// The states that have hooks, in the group that begins with `first`.
fn with_hooks(w: &Writer, kind: HookKind, first: StateId) -> Vec<StateId> {
    let group = first.0..w.graph.states.len().min(first.0 + ARMS_IN_GROUP);
    group.map(StateId).filter(|&state| w.graph.has_hooks(kind, state)).collect()
}

fn group(w: &Writer, kind: HookKind, first: StateId) -> Ident {
    w.routine(ROOT, &[kind.name(), w.names.snake(first), "or_later"], move |w| {
        let mut arms = TokenStream::new();
        for state in with_hooks(w, kind, first) {
            let lints = w.inherited_lints(state, false);
            let value = w.state_value(state);
            let hooks = bodies(w, kind, state);
            arms.extend(code!(#lints #value => { #hooks }));
        }
        let ty = &w.names.state;
        let context = w.context_parameter();
        let call = w.call_parameter();
        Function::generic(
            code!(&mut self, state: #ty, #context #call),
            code!(match state { #arms _ => {} }),
        )
    })
}

/// Visits whatever is active below `state`.
fn walk(w: &Writer, kind: HookKind, state: StateId) -> TokenStream {
    w.run_or_splice(
        state,
        &[kind.name(), "below", w.names.snake(state)],
        Holding::Nothing,
        move |w| {
            let body = if w.graph.is_parallel(state) {
                visits(w, &w.plan.duties.regions(kind, state))
            } else {
                let arm = |child| {
                    let visit = visits(w, &w.plan.duties.with_below(kind, child));
                    Some(code!({ #visit }))
                };
                w.match_below(state, &|_| true, &arm, &code!({}))
            };
            let leaves = matches!(kind, HookKind::Exit | HookKind::Suspend);
            w.method(&code!(), body).inlined_if(leaves && w.plan.size.is_flattened)
        },
    )
}

fn path(w: &Writer, kind: HookKind, inner: StateId, outer: StateId) -> TokenStream {
    let [from, to] = if kind == HookKind::Enter { [outer, inner] } else { [inner, outer] };
    w.run_or_splice(
        inner,
        &[kind.name(), "from", w.names.snake(from), "to", w.names.snake(to)],
        Holding::Nothing,
        move |w| w.method(&code!(), visits(w, &w.plan.duties.path(kind, inner, outer))),
    )
}

fn enter_initial(w: &Writer, state: StateId) -> TokenStream {
    w.run_or_splice(
        state,
        &["enter_initial_of", w.names.snake(state)],
        Holding::Nothing,
        move |w| w.method(&code!(), visits(w, &w.plan.duties.initial_entries(state))),
    )
}

/// Gives each suspended frame the ordinary exit, newest first, and leaves all where they were:
/// the action still has to see the data of the states that were active.
fn unwind(w: &Writer, owner: StateId) -> Ident {
    w.routine(owner, &["unwind", w.names.snake(owner)], move |w| {
        let borrow = w.borrow_stack(owner);
        let exit = visits(w, &[Visit::Below(HookKind::Exit, owner)]);
        let capacity = w.graph[owner].stack.map(number);
        let has_frame = w.ask_slot(owner, Slot::Stack, &code!(is_deeper_than(depth)));
        let swap = code!(#borrow #STACK.swap(depth, #ACTIVE););
        let body = code! {
            let mut depth = #capacity;
            while depth > 0 {
                depth -= 1;
                if #has_frame { #swap #exit #swap }
            }
        };
        w.method(&code!(), body).inlined_if(w.plan.size.is_flattened)
    })
}

fn update(w: &Writer, state: StateId, index: usize) -> Ident {
    w.routine(state, &["update", w.names.snake(state), &ordinal(index)], move |w| {
        let update = &w.graph[state].updates[index];
        user_code::callback(w, &update.body, Some((&update.parameter, &w.names.time)))
    })
}

pub fn run_update(w: &Writer, state: StateId, index: usize, dt: &TokenStream) -> TokenStream {
    w.invoke_callback(&update(w, state, index), &code!(#dt,))
}
