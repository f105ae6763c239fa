//! The impl of `Device`: what the active states show, whose turn it is, and the result.

mod answers;
mod turns;

use proc_macro2::TokenStream;

use super::Emitter;
use super::generics::Declared;
use super::routines::{Function, Routine, allow_owned_pointee};
use crate::resolve::code::Query;
use crate::resolve::devices::Speech;
use crate::resolve::graph::{ROOT, StateId};
use crate::tokens;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum DeviceRoutine {
    Converse,
    Speaker,
    Result,
    Show(StateId, usize),
    /// The question and the answers of the conversation that has this outermost state.
    Turn(StateId),
}

impl DeviceRoutine {
    pub fn subject(self) -> StateId {
        if let Self::Show(state, _) | Self::Turn(state) = self { state } else { ROOT }
    }

    pub fn name(self, state: &str) -> String {
        match self {
            Self::Converse => "converse".to_owned(),
            Self::Speaker => "speaker".to_owned(),
            Self::Result => "result".to_owned(),
            Self::Show(..) => format!("show_{state}"),
            Self::Turn(_) => format!("turn_of_{state}"),
        }
    }
}

impl Emitter<'_> {
    pub(super) fn device_function(&self, routine: DeviceRoutine) -> Function {
        match routine {
            DeviceRoutine::Converse => self.converse(),
            DeviceRoutine::Speaker => self.speaker(),
            DeviceRoutine::Result => self.device_result(),
            DeviceRoutine::Show(state, index) => self.show(state, index),
            DeviceRoutine::Turn(state) => {
                let leaves = &self.plan.conversations[&state];
                match self.graph.speech(leaves[0]) {
                    Speech::Mounted => self.turn_of_mounted(state),
                    Speech::Opens => self.turn_of_opener(state),
                    _ => self.turn_of_askers(state, leaves),
                }
            }
        }
    }

    fn device_routine(&self, routine: DeviceRoutine) -> proc_macro2::Ident {
        self.name_of(Routine::Device(routine))
    }

    pub(super) fn device_impl(&self) -> Option<TokenStream> {
        self.graph.device.as_ref()?;
        let (runtime, support, option, outcome, time) = (
            &self.names.runtime,
            &self.names.support,
            &self.names.option,
            &self.names.outcome,
            &self.names.time,
        );
        let ((Declared { parameters, bounds }, context), observer) =
            (self.declare_on_trait(), self.observer_parameter());
        let (machine, core, name) = (self.machine_type(), self.core_type(), self.names.machine());
        let [converse, speaker, result] =
            [DeviceRoutine::Converse, DeviceRoutine::Speaker, DeviceRoutine::Result]
                .map(|routine| self.device_routine(routine));
        let (output, cx) = (self.output_type(), self.context_argument());
        Some(code!(impl #parameters #runtime::devices::Device<#context> for #machine #bounds {
            type Output = #output;
            const NAME: &'static str = #name;
            fn result(&self, cx: &#context) -> #option<#output> { self.core.#result(#cx) }
            fn __speaker(&self) -> &'static str { #runtime::State::name(self.core.#speaker()) }
            fn __converse(turn: #support::devices::Turn<'_, '_, Self, #context, #time>, #observer)
                -> ::core::result::Result<#outcome, #support::devices::Halt>
            {
                <#core>::#converse(turn.map(|machine| &machine.core, |machine| &mut machine.core), observer)
            }
        }))
    }

    fn output_type(&self) -> TokenStream {
        let output = self.graph.device.as_ref().and_then(|device| device.output.as_ref());
        output.map_or_else(|| code!(()), |output| tokens::stream(output))
    }

    fn read_only_context(&self) -> Option<TokenStream> {
        let (ty, allow) =
            (self.context_type()?, allow_owned_pointee(&self.graph.context.as_ref()?.ty));
        Some(code!(#allow cx: &#ty,))
    }

    /// The pattern that the local `speaker` matches in any of `leaves`.
    fn any_speaker(&self, leaves: &[StateId]) -> TokenStream {
        let values = leaves.iter().map(|&leaf| self.state_value(leaf));
        code!(#(#values)|*)
    }

    fn speaker(&self) -> Function {
        let support = &self.names.support;
        let body = if self.has_regions() {
            let (leaves, speakers) =
                (self.name_of(Routine::Leaves), self.any_speaker(&self.graph.speakers(ROOT)));
            code!(#support::devices::speaker(self.#leaves(), |leaf| ::core::matches!(leaf, #speakers)))
        } else {
            let leaf = self.name_of(Routine::Leaf);
            code!(self.#leaf())
        };
        let state = &self.names.state;
        Function::plain(code!(&self), body).returning(&code!(#state))
    }

    fn converse(&self) -> Function {
        let (support, outcome, cx) =
            (&self.names.support, &self.names.outcome, self.context_argument());
        let shows = self.graph.state_ids().flat_map(|state| {
            (0..self.graph[state].page.shows.len()).map(move |index| (state, index))
        });
        let shows = shows.map(|(state, index)| {
            let show = self.device_routine(DeviceRoutine::Show(state, index));
            let is_active = if state == ROOT { code!(true) } else { self.ask(Query::IsIn(state)) };
            code!(if #is_active { self.#show(out, #cx); })
        });
        let (mut mounted, mut others) = (TokenStream::new(), TokenStream::new());
        for (&state, leaves) in &self.plan.conversations {
            let is_mounted = self.graph.speech(leaves[0]) == Speech::Mounted;
            let (turn, pattern) =
                (self.device_routine(DeviceRoutine::Turn(state)), self.any_speaker(leaves));
            let arms = if is_mounted { &mut mounted } else { &mut others };
            arms.extend(code!(#pattern => Self::#turn(turn, speaker, observer),));
        }
        let (speaker, option) = (self.device_routine(DeviceRoutine::Speaker), &self.names.option);
        let settle = self.changing(&code!(), &code!(#outcome::Handled));
        self.turn_function(
            &code!(),
            code! {
                if let #option::Some((self, cx, out)) = turn.showing() { #(#shows)* }
                let speaker = turn.machine().#speaker();
                match speaker {
                    #mounted
                    _ if turn.is_settling() => { let (self, cx) = turn.change(); #settle }
                    #others
                    _ => ::core::result::Result::Err(#support::devices::Halt::Silent),
                }
            },
        )
    }

    fn show(&self, state: StateId, index: usize) -> Function {
        let (runtime, context) = (&self.names.runtime, self.read_only_context());
        let show = &self.graph[state].page.shows[index].1;
        let (name, body) = (&show.parameter, self.hook_body(&show.body));
        let name = if show.body.mentions(name) {
            code!(#[allow(unused_variables)] #name)
        } else {
            code!(_)
        };
        Function::generic(code!(&self, #name: &mut #runtime::devices::Out<'_>, #context), body)
    }

    fn device_result(&self) -> Function {
        let (option, output) = (&self.names.option, self.output_type());
        let has_output = self.graph.device.as_ref().is_some_and(|device| device.output.is_some());
        let arms = self.graph.finals(ROOT).filter_map(|state| {
            let value = match &self.graph[state].page.ending {
                Some((_, Some(result))) if has_output => {
                    let (queries, value) =
                        (self.queries([result]), self.value(result, Some(&output), None));
                    code!({ #queries let result: #output = #value; result })
                }
                None if !has_output => code!(()),
                _ => return None,
            };
            let pattern = self.state_value(state);
            Some(code!(#pattern => #option::Some(#value),))
        });
        let (speaker, context) =
            (self.device_routine(DeviceRoutine::Speaker), self.read_only_context());
        Function::generic(
            code!(&self, #context),
            code!(match self.#speaker() { #(#arms)* _ => #option::None }),
        )
        .returning(&code!(#option<#output>))
    }
}
