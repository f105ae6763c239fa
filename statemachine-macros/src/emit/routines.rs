//! The methods of the core: asking for one, and writing all that were asked for.

use std::collections::BTreeMap;

use proc_macro2::{Ident, TokenStream};

use super::Emitter;
pub use super::catalogue::Routine;
use super::generics::Declared;
use super::names::{ident, unique};
use crate::resolve::graph::{Attributes, ConduitId, FieldId, ROOT, StateId, Target};
use crate::tokens::{self, Token};

#[derive(Default)]
pub struct Requests {
    names: BTreeMap<Routine, Ident>,
    unwritten: Vec<Routine>,
}

/// A routine, less its name.
pub struct Function {
    /// With a comma after each.
    pub parameters: TokenStream,
    pub output: Option<TokenStream>,
    pub body: TokenStream,
    /// It takes the context, and so the generic parameters that go with it.
    pub is_generic: bool,
}

impl Function {
    pub fn plain(parameters: TokenStream, body: TokenStream) -> Self {
        Self { parameters, output: None, body, is_generic: false }
    }

    pub fn generic(parameters: TokenStream, body: TokenStream) -> Self {
        Self { is_generic: true, ..Self::plain(parameters, body) }
    }

    pub fn returning(self, output: &TokenStream) -> Self {
        Self { output: Some(output.clone()), ..self }
    }
}

impl Emitter<'_> {
    pub(super) fn name_of(&self, routine: Routine) -> Ident {
        let Requests { names, unwritten } = &mut *self.requests.borrow_mut();
        let name = names.entry(routine).or_insert_with(|| {
            unwritten.push(routine);
            ident(&unique(self.describe(routine), &mut self.names.routines.borrow_mut()))
        });
        name.clone()
    }

    /// A method that takes `parameters`, and then the context, the call and the observer.
    pub(super) fn method(&self, parameters: &TokenStream, body: TokenStream) -> Function {
        let (context, call, observer) =
            (self.context_parameter(), self.call_parameter(), self.observer_parameter());
        Function::generic(code!(&mut self, #parameters #context #call #observer), body)
    }

    /// Calls such a method.
    pub(super) fn invoke(&self, routine: Routine, arguments: &TokenStream) -> TokenStream {
        self.invoke_on(&code!(self), routine, arguments)
    }

    pub(super) fn invoke_on(
        &self,
        core: &TokenStream,
        routine: Routine,
        arguments: &TokenStream,
    ) -> TokenStream {
        let (name, shared) = (self.name_of(routine), self.shared_arguments());
        code!(#core.#name(#arguments #shared observer))
    }

    /// Calls a method that is just a block of the user's, and so has no observer.
    pub(super) fn invoke_callback(&self, routine: Routine, arguments: &TokenStream) -> TokenStream {
        let (name, shared) = (self.name_of(routine), self.shared_arguments());
        code!(self.#name(#arguments #shared);)
    }

    /// Calls such a method as a statement, with no arguments of its own.
    pub(super) fn run(&self, routine: Routine) -> TokenStream {
        let call = self.invoke(routine, &code!());
        code!(#call;)
    }

    pub(super) fn context_parameter(&self) -> Option<TokenStream> {
        let (ty, allow) =
            (self.context_type()?, allow_owned_pointee(&self.graph.context.as_ref()?.ty));
        Some(code!(#allow cx: &mut #ty,))
    }

    pub(super) fn context_argument(&self) -> Option<TokenStream> {
        self.graph.context.as_ref().map(|_| code!(cx,))
    }

    pub(super) fn shared_arguments(&self) -> TokenStream {
        match (self.graph.context.is_some(), self.has_call()) {
            (true, true) => code!(cx, call,),
            (true, false) => code!(cx,),
            (false, true) => code!(call,),
            (false, false) => code!(),
        }
    }

    /// rustc has to check the user's code even where nothing runs it.
    pub(super) fn request_unreached_code(&self) {
        for state in self.graph.state_ids() {
            let defaults = self.graph[state]
                .fields
                .iter()
                .enumerate()
                .filter(|(_, field)| field.default.is_some());
            for (index, _) in defaults {
                self.name_of(Routine::Default(FieldId { state, index }));
            }
            if !crate::resolve::graph::values_in(&self.graph[state].initial).is_empty() {
                self.name_of(Routine::Initial(state));
            }
        }
        for (conduit, index) in self.graph.conduits.iter().zip(0..) {
            let id = ConduitId(index);
            self.name_of(Routine::Route(id));
            if self.needs.conduits_act {
                self.name_of(Routine::RouteActions(id));
            }
            for (index, branch) in conduit.branches.iter().enumerate() {
                for value in branch.target.iter().flat_map(Target::values) {
                    self.name_of(Routine::BranchValue(id, index, value.number));
                }
            }
        }
        if self.graph.fault.is_some() {
            self.name_of(Routine::Fault);
        }
    }

    pub(super) fn routines(&self) -> TokenStream {
        let mut written = Vec::new();
        let on_method = self.declare_on_method();
        let next = || self.requests.borrow_mut().unwritten.pop();
        while let Some(routine) = next() {
            written.push(((self.subject(routine), routine), self.write(routine, &on_method)));
        }
        written.sort_by_key(|(order, _)| *order);
        let functions = written.into_iter().map(|(_, function)| function);
        let Declared { parameters, bounds } = self.declare(&self.plan.generics.machine);
        let (core, arguments) = (&self.names.core, self.arguments(&self.plan.generics.machine));
        let lints = lint_attributes(&self.graph[ROOT].attributes);
        code!(#lints impl #parameters #core #arguments #bounds { #(#functions)* })
    }

    fn write(&self, routine: Routine, on_method: &Declared) -> TokenStream {
        let Function { parameters, output, body, is_generic } = self.function(routine);
        let name = self.name_of(routine);
        let (generics, bounds) =
            is_generic.then_some((&on_method.parameters, &on_method.bounds)).unzip();
        let lints = self.inherited_lints(self.subject(routine), false);
        let hint = self.inline_hint(routine);
        let output = output.into_iter();
        code!(#lints #hint fn #name #generics(#parameters) #(-> #output)* #bounds { #body })
    }

    /// The lint attributes of `state` and of the states around it, outermost first.
    pub(super) fn inherited_lints(&self, state: StateId, with_machine: bool) -> TokenStream {
        let around = self.graph.lineage(state).filter(|&outer| with_machine || outer != ROOT);
        let around: Vec<&Attributes> = around
            .map(|outer| &self.graph[outer].attributes)
            .filter(|own| !own.lints.is_empty())
            .collect();
        around.into_iter().rev().map(lint_attributes).collect()
    }
}

/// The user's `#[allow]` and its kin, which belong wherever the item's code goes.
pub fn lint_attributes(attributes: &Attributes) -> TokenStream {
    let lints = attributes.lints.iter().map(|lint| tokens::stream(lint));
    code!(#(#[#lints])*)
}

/// Clippy would have a slice in whichever routine does not happen to need the user's `Vec`.
pub fn allow_owned_pointee(ty: &[Token]) -> Option<TokenStream> {
    let is_owned = |word| matches!(word, "Vec" | "String" | "PathBuf" | "Cow");
    let has_owned = ty.iter().filter_map(Token::word).any(is_owned);
    has_owned.then(|| code!(#[allow(clippy::ptr_arg)]))
}
