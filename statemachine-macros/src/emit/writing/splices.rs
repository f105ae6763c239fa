//! Copies of routines, in place of their calls: see `plan::splicing`.

use proc_macro2::{Span, TokenStream};

use super::Writer;
use super::locals::OBSERVER;
use super::routines::Function;
use crate::plan::splicing::Holding;
use crate::resolve::graph::StateId;

impl Writer<'_> {
    /// For code that is to have such copies.
    pub fn splicing(&self) -> Self {
        Self { splices: self.plan.splicing.as_ref().map(|_| 0), ..self.clone() }
    }

    /// Like [`routine`](Self::routine) and then [`invoke`](Self::invoke). Each of `arguments` is the
    /// local that has the name of its parameter, so a copy needs none.
    pub fn invoke_or_splice(
        &self,
        subject: StateId,
        words: &[&str],
        arguments: &TokenStream,
        holding: Holding,
        write: impl Fn(&Writer) -> Function + Copy + 'static,
    ) -> TokenStream {
        let is_copied = self.splices.is_some()
            && self
                .plan
                .splicing
                .as_ref()
                .is_some_and(|splicing| splicing.copies(subject, holding))
            && self
                .known_name(&write, words)
                .is_some_and(|name| self.waiting.borrow_mut().takes_copy(&name));
        if !is_copied {
            return self.invoke(&self.routine(subject, words, write), arguments);
        }
        let inner = Self { splices: self.splices.map(|depth| depth + 1), ..self.clone() };
        let Function { body, output, .. } = write(&inner);
        let label = inner.label("routine");
        let lints = self.inherited_lints(subject, false);
        let output = output.unwrap_or_else(|| code!(()));
        code!(({ #lints let value: #output = #label: { #body }; value }))
    }

    /// The same as a statement, with no arguments.
    pub fn run_or_splice(
        &self,
        subject: StateId,
        words: &[&str],
        holding: Holding,
        write: impl Fn(&Writer) -> Function + Copy + 'static,
    ) -> TokenStream {
        let call = self.invoke_or_splice(subject, words, &code!(), holding, write);
        code!(#call;)
    }

    /// `return`, in a routine that may be a copy.
    pub fn leave_routine(&self) -> TokenStream {
        let label = self.label("routine");
        if self.splices.is_some() { code!(break #label) } else { code!(return) }
    }

    /// rustc warns of a label inside another of the same name.
    pub fn label(&self, name: &str) -> syn::Lifetime {
        let depth = self.splices.map(|depth| format!("_{depth}")).unwrap_or_default();
        syn::Lifetime::new(&format!("'{name}{depth}"), Span::mixed_site())
    }

    /// Code with copies in it has no observer.
    pub fn is_observed(&self) -> bool {
        self.splices.is_none() && !self.is_silent
    }

    /// The observer, by `&mut`. Where there are copies it is a `()` by value, which takes no room in the future.
    pub fn observer(&self) -> TokenStream {
        if self.splices.is_some() {
            code!(&mut #OBSERVER)
        } else if self.is_silent {
            code!(&mut ())
        } else {
            code!(#OBSERVER)
        }
    }

    /// `Self`, in a routine that may be a copy.
    pub fn own_type(&self) -> TokenStream {
        if self.splices.is_none() {
            return code!(Self);
        }
        let core = self.core_type();
        code!(<#core>)
    }
}
