//! The impl of `Device`: what the active states show, whose turn it is, and the result.

mod hearing;
mod turns;

use proc_macro2::{Ident, TokenStream};

use super::engine::states::inspect;
use super::engine::user_code;
use super::writing::Writer;
use super::writing::generics::Declared;
use super::writing::lints::allow_owned_pointee;
use super::writing::locals::{CX, OBSERVER};
use super::writing::names::Names;
use super::writing::routines::{Function, ordinal};
use crate::collections::Gather;
use crate::resolve::code::Fact;
use crate::resolve::devices::Speech;
use crate::resolve::graph::{ROOT, StateId};
use crate::tokens;
use turns::THIS;

pub fn items(w: &Writer) -> Vec<TokenStream> {
    if w.graph.device.is_none() {
        return Vec::new();
    }
    let Names { runtime, support, option, outcome, time, .. } = w.names;
    let (Declared { parameters, bounds }, context) = w.declare_on_trait();
    let observer = w.observer_parameter();
    let machine = w.machine_type();
    let core = w.core_type();
    let name = w.names.machine();
    let converse = converse(w);
    let speaker = speaker(w);
    let result = device_result(w);
    let output = output_type(w);
    let cx = w.context_argument();
    let device = code!(impl #parameters #runtime::devices::Device<#context> for #machine #bounds {
    type Output = #output;
    const NAME: &'static str = #name;
    fn result(&self, #CX: &#context) -> #option<#output> { self.core.#result(#cx) }
    });
    let converse = code!(impl #parameters #support::devices::Converse<#context> for #machine #bounds {
        fn __speaker(&self) -> &'static str { #runtime::State::name(self.core.#speaker()) }
        fn __converse(turn: #support::devices::Turn<'_, '_, Self, #context, #time>, #observer)
            -> ::core::result::Result<#outcome, #support::devices::Halt>
        {
            <#core>::#converse(turn.map(|machine| &machine.core, |machine| &mut machine.core), #OBSERVER)
        }
    });
    vec![device, converse]
}

fn output_type(w: &Writer) -> TokenStream {
    let output = w.graph.device.as_ref().and_then(|device| device.output.as_ref());
    output.map_or_else(|| code!(()), |output| tokens::stream(output))
}

fn read_only_context(w: &Writer) -> Option<TokenStream> {
    let ty = w.context_type()?;
    let allow = allow_owned_pointee(&w.graph.context.as_ref()?.ty);
    Some(code!(#allow #CX: &#ty,))
}

/// The pattern that the local `speaker` matches in any of `leaves`.
pub fn any_speaker(w: &Writer, leaves: &[StateId]) -> TokenStream {
    let values = leaves.iter().map(|&leaf| w.state_value(leaf));
    code!(#(#values)|*)
}

fn speaker(w: &Writer) -> Ident {
    w.routine(ROOT, &["speaker"], move |w| {
        let Names { support, state, .. } = w.names;
        let body = if w.graph.has_regions() {
            let leaves = inspect::leaves(w);
            let speakers = any_speaker(w, &w.graph.speakers(ROOT));
            code!(#support::devices::speaker(self.#leaves(), |leaf| ::core::matches!(leaf, #speakers)))
        } else {
            let leaf = inspect::leaf(w);
            code!(self.#leaf())
        };
        Function::plain(code!(&self), body).returning(&code!(#state))
    })
}

fn converse(w: &Writer) -> Ident {
    w.routine(ROOT, &["converse"], move |w| {
        let w = &w.on(code!(#THIS));
        let Names { support, outcome, option, .. } = w.names;
        let cx = w.context_argument();
        let shows = w
            .graph
            .state_ids()
            .gather(|state| (0..w.graph[state].page.shows.len()).map(move |index| (state, index)));
        let shows = shows.map(|(state, index)| {
            let show = show(w, state, index);
            let is_active =
                if state == ROOT { code!(true) } else { inspect::ask(w, Fact::IsIn(state)) };
            code!(if #is_active { #THIS.#show(out, #cx); })
        });
        let mut mounted = TokenStream::new();
        let mut others = TokenStream::new();
        for &(state, ref leaves) in w.plan.conversations.iter() {
            let is_mounted = w.graph.speech(leaves[0]) == Speech::Mounted;
            let turn = turns::turn(w, state);
            let pattern = any_speaker(w, leaves);
            let arms = if is_mounted { &mut mounted } else { &mut others };
            arms.extend(code!(#pattern => Self::#turn(turn, speaker, #OBSERVER),));
        }
        let speaker = speaker(w);
        let settle = turns::changing(w, "run on", &code!(), &code!(#outcome::Handled));
        turns::turn_function(
            w,
            &code!(),
            code! {
                if let #option::Some((#THIS, #CX, out)) = turn.showing() { #(#shows)* }
                let speaker = turn.machine().#speaker();
                match speaker {
                    #mounted
                    _ if turn.is_settling() => { let (#THIS, #CX) = turn.change(); #settle }
                    #others
                    _ => ::core::result::Result::Err(#support::devices::Halt::Silent),
                }
            },
        )
    })
}

fn show(w: &Writer, state: StateId, index: usize) -> Ident {
    w.routine(state, &["show", w.names.snake(state), &ordinal(index)], move |w| {
        let runtime = &w.names.runtime;
        let context = read_only_context(w);
        let show = &w.graph[state].page.shows[index].1;
        let name = &show.parameter;
        let body = user_code::hook_body(w, &show.body);
        let name = if show.body.mentions(name) {
            code!(#[allow(unused_variables)] #name)
        } else {
            code!(_)
        };
        Function::generic(code!(&self, #name: &mut #runtime::devices::Out<'_>, #context), body)
    })
}

fn device_result(w: &Writer) -> Ident {
    w.routine(ROOT, &["result"], move |w| {
        let option = &w.names.option;
        let output = output_type(w);
        let has_output = w.graph.device.as_ref().is_some_and(|device| device.output.is_some());
        let arms = w.graph.finals(ROOT).filter_map(|state| {
            let value = match &w.graph[state].page.ending {
                Some((_, Some(result))) if has_output => {
                    let facts = user_code::facts(w, &[result]);
                    let value = user_code::value(w, result, Some(&output), None);
                    code!({ #facts let result: #output = #value; result })
                }
                None if !has_output => code!(()),
                _ => return None,
            };
            let pattern = w.state_value(state);
            Some(code!(#pattern => #option::Some(#value),))
        });
        let speaker = speaker(w);
        let context = read_only_context(w);
        Function::generic(
            code!(&self, #context),
            code!(match self.#speaker() { #(#arms)* _ => #option::None }),
        )
        .returning(&code!(#option<#output>))
    })
}
