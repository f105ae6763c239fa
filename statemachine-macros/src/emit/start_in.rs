//! Building a machine in chosen states, for tests.

use proc_macro2::TokenStream;

use super::Emitter;
use super::build::Children;
use super::generics::Declared;
use super::names::number;
use super::routines::{Function, Routine};
use crate::resolve::graph::{HookKind, ROOT, StateId, StateKind};

impl Emitter<'_> {
    fn choice_result(&self, value: &TokenStream) -> TokenStream {
        let (runtime, state) = (&self.names.runtime, &self.names.state);
        code!(::core::result::Result<#value, #runtime::StartInError<#state>>)
    }

    /// The cell below a compound state, by way of the first of `chosen` that lies inside it.
    pub(super) fn chosen_below(&self, state: StateId) -> Function {
        let (support, option, site) =
            (&self.names.support, &self.names.option, &self.builder_site());
        let arms = self.graph[state].children.iter().map(|&child| {
            let (first, last, value) =
                (number(child.0 - 1), number(self.graph[child].end - 2), self.chosen_value(child));
            code!(#option::Some(#first..=#last) => #value,)
        });
        let (start, end) = (number(state.0), number(self.graph[state].end - 1));
        let (initial, ty) = (
            self.cell_value(state, &crate::resolve::statechart::Inside::Initial, site),
            &self.names.state,
        );
        let body = code!(::core::result::Result::Ok(match #support::first_within(chosen, #start..#end) { #(#arms)* _ => #initial }));
        self.builder(
            &code!(chosen: &[#ty],),
            &self.choice_result(&self.cell_type(self.layout.below(state))),
            body,
        )
    }

    fn chosen_value(&self, id: StateId) -> TokenStream {
        let (state, site) = (&self.graph[id], &self.builder_site());
        if state.fields.iter().any(|field| field.default.is_none()) {
            let (runtime, value) = (&self.names.runtime, self.state_value(id));
            return code!(::core::result::Result::Err(#runtime::StartInError::NeedsData(#value))?);
        }
        let cells = if state.kind == StateKind::Compound {
            let below = self.call_builder(Routine::Chosen(id), &code!(chosen,), site);
            vec![code!(#below?)]
        } else {
            state.children.iter().map(|&region| self.chosen_value(region)).collect()
        };
        self.state_in_cell(id, &[], Children::Each(cells), site)
    }

    pub(super) fn new_in(&self) -> Function {
        let (state, site) = (&self.names.state, &self.first_site());
        let active = self.call_builder(Routine::Chosen(ROOT), &code!(chosen,), site);
        let Function { parameters, body, .. } = self.new_core_with(&code!(#active?));
        Function::generic(
            code!(chosen: &[#state], #parameters),
            code!(::core::result::Result::Ok(#body)),
        )
        .returning(&self.choice_result(&code!(Self)))
    }

    pub(super) fn begin_in(&self) -> Function {
        self.begin_with(&self.below(HookKind::Enter, ROOT).unwrap_or_default())
    }

    pub(super) fn start_in_impl(&self) -> TokenStream {
        let (runtime, support, state, machine) =
            (&self.names.runtime, &self.names.support, &self.names.state, self.machine_type());
        let ((Declared { parameters, bounds }, context), (names, types)) =
            (self.declare_on_trait(), self.start_arguments());
        let (call, shared, result) =
            (self.new_call(), self.shared_arguments(), self.choice_result(&code!(Self)));
        let (core, new, begin) =
            (self.core_type(), self.name_of(Routine::NewIn), self.name_of(Routine::BeginIn));
        let head_start = self.names.has_clocks.then(|| code!(#support::Clock::ZERO,));
        code!(impl #parameters #runtime::StartIn<(#(#types,)*), #context> for #machine #bounds {
            fn start_in(chosen: &[#state], (#(#names,)*): (#(#types,)*), cx: &mut #context) -> #result {
                #call
                let mut machine = Self { core: <#core>::#new(chosen, #(#names,)* #head_start #shared)? };
                #support::check_chosen(&machine, chosen)?;
                machine.core.#begin(#shared &mut ());
                ::core::result::Result::Ok(machine)
            }
        })
    }
}
