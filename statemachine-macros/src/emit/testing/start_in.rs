//! Building a machine in chosen states, for tests.

use proc_macro2::{Ident, TokenStream};

use crate::emit::engine::call;
use crate::emit::engine::calls::{faults, invariants, lifecycle};
use crate::emit::engine::states::build;
use crate::emit::engine::states::build::Children;
use crate::emit::writing::Writer;
use crate::emit::writing::generics::Declared;
use crate::emit::writing::locals::{CHOSEN, CX, OBSERVER};
use crate::emit::writing::names::{Names, number};
use crate::emit::writing::routines::Function;
use crate::plan::duties::Visit;
use crate::resolve::graph::{HookKind, ROOT, StateId, StateKind};
use crate::resolve::statechart::Inside;

fn choice_result(w: &Writer, value: &TokenStream) -> TokenStream {
    let Names { runtime, state, .. } = w.names;
    code!(::core::result::Result<#value, #runtime::StartInError<#state>>)
}

/// The cell below a compound state, by way of the first of `chosen` that lies inside it.
fn chosen_below(w: &Writer, state: StateId) -> Ident {
    w.routine(state, &["chosen_in", w.names.snake(state)], move |w| {
        let Names { support, option, .. } = w.names;
        let site = &build::builder_site(w);
        let arms = w.graph[state].children.iter().map(|&child| {
            let first = number(child.0 - 1);
            let last = number(w.graph[child].end - 2);
            let value = chosen_value(w, child);
            code!(#option::Some(#first..=#last) => #value,)
        });
        let start = number(state.0);
        let end = number(w.graph[state].end - 1);
        let initial = build::cell_value(w, state, &Inside::Initial, site);
        let ty = &w.names.state;
        let body = code!(::core::result::Result::Ok(match #support::first_within(#CHOSEN, #start..#end) { #(#arms)* _ => #initial }));
        build::builder(w, &code!(#CHOSEN: &[#ty],),
            &choice_result(w, &w.cell_type(w.layout.below(state))),
            body,
        )
    })
}

fn chosen_value(w: &Writer, id: StateId) -> TokenStream {
    let state = &w.graph[id];
    let site = &build::builder_site(w);
    if state.fields.iter().any(|field| field.default.is_none()) {
        let runtime = &w.names.runtime;
        let value = w.state_value(id);
        return code!(::core::result::Result::Err(#runtime::StartInError::NeedsData(#value))?);
    }
    let cells = if state.kind == StateKind::Compound {
        let below = build::call_builder(w, &chosen_below(w, id), &code!(#CHOSEN,), site);
        vec![code!(#below?)]
    } else {
        state.children.iter().map(|&region| chosen_value(w, region)).collect()
    };
    build::state_in_cell(w, id, &[], Children::Each(cells), site)
}

fn new_in(w: &Writer) -> Ident {
    w.routine(ROOT, &["new_in"], move |w| {
        let state = &w.names.state;
        let site = &lifecycle::first_site(w);
        let active = build::call_builder(w, &chosen_below(w, ROOT), &code!(#CHOSEN,), site);
        let Function { parameters, body, .. } = lifecycle::new_core_with(w, &code!(#active?));
        Function::generic(
            code!(#CHOSEN: &[#state], #parameters),
            code!(::core::result::Result::Ok(#body)),
        )
        .returning(&choice_result(w, &code!(Self)))
    })
}

fn begin_in(w: &Writer) -> Ident {
    w.routine(ROOT, &["begin_in"], move |w| {
        lifecycle::begin_with(w, &[Visit::Below(HookKind::Enter, ROOT)])
    })
}

pub fn start_in_impl(w: &Writer) -> TokenStream {
    let Names { runtime, support, state, .. } = w.names;
    let machine = w.machine_type();
    let (Declared { parameters, bounds }, context) = w.declare_on_async_trait(false);
    let (names, types) = lifecycle::start_arguments(w);
    let call = call::new_call(w);
    let shared = w.shared_arguments();
    let result = choice_result(w, &code!(Self));
    let core = w.core_type();
    let new = new_in(w);
    let begin = begin_in(w);
    let head_start = w.names.has_clocks.then(|| code!(#support::Clock::ZERO,));
    let core_writer = &w.on(code!(machine.core));
    let begin = faults::unless_failed(core_writer, &core_writer.invoke(&begin, &code!()));
    let check = invariants::check(core_writer, None);
    let run = check.map_or_else(
        || code!(#begin;),
        |check| code!(let outcome = #begin; #check let _ = outcome;),
    );
    let (name, asyncness) = if w.graph.is_async {
        (code!(asynchronous::AsyncStartIn), code!(async))
    } else {
        (code!(StartIn), code!())
    };
    code!(impl #parameters #runtime::#name<(#(#types,)*), #context> for #machine #bounds {
        #asyncness fn start_in(#CHOSEN: &[#state], (#(#names,)*): (#(#types,)*), #CX: &mut #context) -> #result {
            #call
            let mut machine = Self { core: <#core>::#new(#CHOSEN, #(#names,)* #head_start #shared)? };
            #support::check_chosen(&machine, #CHOSEN)?;
            let #OBSERVER = &mut #support::nobody::<#state>();
            #run
            ::core::result::Result::Ok(machine)
        }
    })
}
