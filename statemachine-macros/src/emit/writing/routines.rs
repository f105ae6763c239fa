//! The methods of the core, which are called routines: asking for one, and writing all that were asked for.
//!
//! A routine is written only once something calls it, and only after the code that called it, so that
//! a long chain of them needs no deep stack.

use std::any::TypeId;
use std::collections::HashMap;

use proc_macro2::{Ident, TokenStream};
use quote::ToTokens;

use super::Writer;
use super::generics::{Declared, angled};
use super::lints::{allow_owned_pointee, lint_attributes};
use super::locals::{CALL, CX, OBSERVER};
use super::names::{Names, ident, unique};
use super::waiting::as_future;
use crate::resolve::graph::{ROOT, StateId};

#[derive(Default)]
pub struct Routines {
    /// By the closure that writes it and its words, and with whether it has been asked for.
    names: HashMap<(TypeId, String), (Ident, bool)>,
    spellings: HashMap<String, usize>,
    requests: Vec<Option<Request>>,
}

impl Routines {
    /// For a second writing, in which each routine has the same name.
    pub fn names_only(mut self) -> Self {
        self.names.values_mut().for_each(|(_, is_requested)| *is_requested = false);
        Self { requests: Vec::new(), ..self }
    }
}

struct Request {
    name: Ident,
    subject: StateId,
    write: Box<dyn FnOnce(&Writer) -> Function>,
}

/// A routine, less its name.
pub struct Function {
    /// With a comma after each.
    pub parameters: TokenStream,
    pub body: TokenStream,
    pub output: Option<TokenStream>,
    /// It takes the context, and so the generic parameters that go with it.
    is_generic: bool,
    /// It has the lifetime of a query.
    is_query: bool,
    inlining: Inlining,
}

/// LLVM would not copy a function that has several callers, but only a copy sees the active state as a
/// constant. The rest of these choices keep the usual way through a call in one function.
#[derive(Clone, Copy)]
pub enum Inlining {
    Hint,
    Always,
    Never,
    Cold,
}

impl Function {
    pub fn plain(parameters: TokenStream, body: TokenStream) -> Self {
        Self {
            parameters,
            body,
            output: None,
            is_generic: false,
            is_query: false,
            inlining: Inlining::Hint,
        }
    }

    pub fn generic(parameters: TokenStream, body: TokenStream) -> Self {
        Self { is_generic: true, ..Self::plain(parameters, body) }
    }

    pub fn query(parameters: TokenStream, body: TokenStream) -> Self {
        Self { is_query: true, ..Self::generic(parameters, body) }
    }

    pub fn returning(self, output: &TokenStream) -> Self {
        Self { output: Some(output.clone()), ..self }
    }

    pub fn inlining(self, inlining: Inlining) -> Self {
        Self { inlining, ..self }
    }

    pub fn inlined_if(self, is_forced: bool) -> Self {
        if is_forced { self.inlining(Inlining::Always) } else { self }
    }
}

impl Writer<'_> {
    /// The name of the routine that `write` writes. `words` make that name, and must tell apart all
    /// the routines of one closure. Those with the same `subject` stand together, under its lints.
    pub fn routine<W: FnOnce(&Writer) -> Function + 'static>(
        &self,
        subject: StateId,
        words: &[&str],
        write: W,
    ) -> Ident {
        self.request(TypeId::of::<W>(), subject, words, Box::new(write))
    }

    fn request(
        &self,
        kind: TypeId,
        subject: StateId,
        words: &[&str],
        write: Box<dyn FnOnce(&Writer) -> Function>,
    ) -> Ident {
        let Routines { names, spellings, requests } = &mut *self.routines.borrow_mut();
        let (name, is_requested) = names.entry((kind, words.join(" "))).or_insert_with(|| {
            (ident(&unique(words.join("_").trim_end_matches('_').to_owned(), spellings)), false)
        });
        if !std::mem::replace(is_requested, true) {
            requests.push(Some(Request { name: name.clone(), subject, write }));
        }
        name.clone()
    }

    /// The name that such a routine has got before, without asking for it.
    pub(super) fn known_name<W: 'static>(&self, _: &W, words: &[&str]) -> Option<Ident> {
        let names = &self.routines.borrow().names;
        names.get(&(TypeId::of::<W>(), words.join(" "))).map(|(name, _)| name.clone())
    }

    /// The `impl` of the core, with every routine that has been asked for.
    pub fn core_impl(&self) -> TokenStream {
        let (on_method, on_query) = (self.declare_on_method(), self.declare_on_query());
        let mut by_subject = vec![TokenStream::new(); self.graph.states.len()];
        let take = |index: usize| self.routines.borrow_mut().requests.get_mut(index)?.take();
        for Request { name, subject, write } in (0..).map_while(take) {
            self.waiting.borrow_mut().current = Some(name.clone());
            let Function { parameters, mut body, mut output, is_generic, is_query, inlining } =
                write(self);
            if self.waiting.borrow().is_async(&name) {
                let future;
                (future, body) = as_future(&output.unwrap_or_else(|| code!(())), &body);
                output = Some(future);
            }
            let declared = if is_query { &on_query } else { &on_method };
            let (generics, bounds) =
                is_generic.then_some((&declared.parameters, &declared.bounds)).unzip();
            let lints = self.inherited_lints(subject, false);
            let output = output.map(|output| code!(-> #output));
            by_subject[subject.0].extend(
                code!(#lints #inlining fn #name #generics(#parameters) #output #bounds { #body }),
            );
        }
        self.waiting.borrow_mut().current = None;
        let Declared { parameters, bounds } = self.declare(&self.plan.generics.machine);
        let core = self.core_type();
        let lints = lint_attributes(&self.graph[ROOT].attributes);
        code!(#[allow(clippy::too_many_arguments, clippy::unnecessary_wraps)] #lints impl #parameters #core #bounds { #(#by_subject)* })
    }

    /// A method that takes `parameters`, and then the context, the call and the observer.
    pub fn method(&self, parameters: &TokenStream, body: TokenStream) -> Function {
        let context = self.context_parameter();
        let call = self.call_parameter();
        let observer = self.observer_parameter();
        Function::generic(code!(&mut self, #parameters #context #call #observer), body)
    }

    /// Calls such a method.
    pub fn invoke(&self, routine: &Ident, arguments: &TokenStream) -> TokenStream {
        let this = &self.this;
        let shared = self.shared_arguments();
        let wait = self.wait_for(routine);
        let observer = self.observer();
        code!(#this.#routine(#arguments #shared #observer) #wait)
    }

    /// Calls such a method as a statement, with no arguments of its own.
    pub fn run(&self, routine: &Ident) -> TokenStream {
        let call = self.invoke(routine, &code!());
        code!(#call;)
    }

    /// Calls a method that is just a block of the user's, and so has no observer.
    pub fn invoke_callback(&self, routine: &Ident, arguments: &TokenStream) -> TokenStream {
        let this = &self.this;
        let shared = self.shared_arguments();
        let wait = self.wait_for(routine);
        code!(#this.#routine(#arguments #shared) #wait;)
    }

    /// Calls a method that takes nothing but the core.
    pub fn ask(&self, routine: &Ident) -> TokenStream {
        let this = &self.this;
        code!(#this.#routine())
    }

    pub fn context_parameter(&self) -> Option<TokenStream> {
        self.context_behind(&code!(&mut))
    }

    pub fn context_behind(&self, reference: &TokenStream) -> Option<TokenStream> {
        let ty = self.context_type()?;
        let allow = allow_owned_pointee(&self.graph.context.as_ref()?.ty);
        Some(code!(#allow #CX: #reference #ty,))
    }

    pub fn context_argument(&self) -> Option<TokenStream> {
        self.graph.context.as_ref().map(|_| code!(#CX,))
    }

    pub fn call_parameter(&self) -> Option<TokenStream> {
        let name = self.needs.has_call().then(|| self.names.hidden("Call"))?;
        let arguments = self.call_generics(code!('_), self.event_type(), self.error_type());
        Some(code!(#CALL: &mut #name #arguments,))
    }

    /// Those of these three that the type of the call has.
    pub fn call_generics(
        &self,
        lifetime: TokenStream,
        event: TokenStream,
        error: TokenStream,
    ) -> TokenStream {
        let needs = self.needs;
        let mut used = Vec::new();
        used.extend((needs.raises || needs.cancels()).then_some(lifetime));
        used.extend(needs.can_fault().then_some(event));
        used.extend(needs.fails.then_some(error));
        angled(used)
    }

    pub fn observer_parameter(&self) -> TokenStream {
        let Names { runtime, state, .. } = self.names;
        code!(#OBSERVER: &mut impl #runtime::signals::Observer<#state>,)
    }

    pub fn shared_arguments(&self) -> TokenStream {
        let context = self.context_argument();
        let call = self.needs.has_call().then(|| code!(#CALL,));
        code!(#context #call)
    }
}

impl ToTokens for Inlining {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        tokens.extend(match self {
            Self::Hint => code!(#[inline]),
            // A debug build gains nothing by it, and would pay in stack.
            Self::Always => code!(#[cfg_attr(not(debug_assertions), inline(always))]),
            Self::Never => code!(#[inline(never)]),
            Self::Cold => code!(#[cold]),
        });
    }
}

/// The last word for the routine at `index` among several of a state.
pub fn ordinal(index: usize) -> String {
    if index == 0 { String::new() } else { (index + 1).to_string() }
}
