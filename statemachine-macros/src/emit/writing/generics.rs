//! Generic parameter lists, `where` clauses, and the types that the user's generics go into.

use proc_macro2::{Span, TokenStream};

use super::Writer;
use crate::plan::generics::Parameters;
use crate::plan::layout::CellId;
use crate::resolve::graph::{Events, GenericKind, ROOT, StateId};
use crate::resolve::lifetimes::with_lifetimes;
use crate::tokens::{self, Token};

/// `<'a, T>` and its `where` clause. Either may be empty.
pub struct Declared {
    pub parameters: TokenStream,
    pub bounds: TokenStream,
}

impl Writer<'_> {
    pub fn arguments(&self, set: &Parameters) -> TokenStream {
        angled(set.iter().map(|&index| self.graph.generics.parameters[index].argument.clone()))
    }

    fn declarations(&self, set: &Parameters) -> impl Iterator<Item = TokenStream> {
        set.iter().map(|&index| self.graph.generics.parameters[index].declaration.clone())
    }

    fn bounds(&self, applies: impl Fn(&Parameters) -> bool) -> TokenStream {
        let predicates = self.graph.generics.predicates.iter().zip(&self.plan.generics.predicates);
        let predicates: Vec<TokenStream> = predicates
            .filter(|(_, set)| applies(set))
            .map(|(rust, _)| tokens::stream(rust))
            .collect();
        if predicates.is_empty() { TokenStream::new() } else { code!(where #(#predicates),*) }
    }

    /// For a type or an `impl` that has the parameters `set`.
    pub fn declare(&self, set: &Parameters) -> Declared {
        Declared {
            parameters: angled(self.declarations(set)),
            bounds: self.bounds(|needed| needed.is_subset(set)),
        }
    }

    /// For a public type, which also takes the defaults.
    pub fn declare_with_defaults(&self, set: &Parameters) -> Declared {
        let parameters = set.iter().map(|&index| {
            let parameter = &self.graph.generics.parameters[index];
            let declaration = &parameter.declaration;
            let default = parameter.default.iter().map(|rust| tokens::stream(rust));
            code!(#declaration #(= #default)*)
        });
        Declared { parameters: angled(parameters), ..self.declare(set) }
    }

    /// For a method of the machine: all that the machine's type lacks.
    pub fn declare_on_method(&self) -> Declared {
        self.declare_on_method_after(None)
    }

    /// The same after the lifetime for which a query borrows both the machine and the context.
    pub fn declare_on_query(&self) -> Declared {
        self.declare_on_method_after(Some(code!('__query)))
    }

    fn declare_on_method_after(&self, lifetime: Option<TokenStream>) -> Declared {
        let machine = &self.plan.generics.machine;
        let own = (0..self.graph.generics.parameters.len())
            .filter(|index| !machine.contains(index))
            .collect();
        Declared {
            parameters: angled(lifetime.into_iter().chain(self.declarations(&own))),
            bounds: self.bounds(|needed| !needed.is_subset(machine)),
        }
    }

    /// For the `impl` of a trait that takes the context, and that context.
    pub fn declare_on_trait(&self) -> (Declared, TokenStream) {
        self.declare_with_context(Vec::new(), &self.all_parameters(), self.context_type())
    }

    /// The same with a name for each lifetime of the context, which a method's future has to capture.
    /// It captures every parameter, so a trait that does not name the events cannot have theirs.
    pub fn declare_on_async_trait(&self, names_events: bool) -> (Declared, TokenStream) {
        let mut lifetimes = Vec::new();
        let context = self.context_type().map(|ty| {
            tokens::stream(&with_lifetimes(&tokens::read(ty), &mut || {
                let name = syn::Lifetime::new(
                    &format!("'__context{}", lifetimes.len()),
                    Span::call_site(),
                );
                lifetimes.push(code!(#name));
                code!(#name)
            }))
        });
        let set =
            if names_events { &self.all_parameters() } else { &self.plan.generics.without_events };
        self.declare_with_context(lifetimes, set, context)
    }

    fn all_parameters(&self) -> Parameters {
        (0..self.graph.generics.parameters.len()).collect()
    }

    fn declare_with_context(
        &self,
        mut parameters: Vec<TokenStream>,
        set: &Parameters,
        context: Option<TokenStream>,
    ) -> (Declared, TokenStream) {
        parameters.extend(self.declarations(set));
        parameters.extend(context.is_none().then(|| code!(__Context: ?::core::marker::Sized)));
        let declared = Declared { parameters: angled(parameters), ..self.declare(set) };
        (declared, context.unwrap_or_else(|| code!(__Context)))
    }

    /// `use<…>`, for an `impl Trait` that does not borrow the machine.
    pub fn captures_no_borrow(&self) -> TokenStream {
        let parameters =
            self.plan.generics.machine.iter().map(|&index| &self.graph.generics.parameters[index]);
        let captured = parameters
            .filter(|parameter| parameter.kind != GenericKind::Lifetime)
            .map(|parameter| &parameter.argument);
        code!(use<#(#captured),*>)
    }

    pub fn context_type(&self) -> Option<TokenStream> {
        let rust = &tokens::unwrapped(&self.graph.context.as_ref()?.ty);
        let ty = tokens::stream(rust);
        let has_lifetime = || {
            tokens::split_types(rust, '+')
                .iter()
                .any(|bound| bound.first().is_some_and(|first| first.is_punct('\'')))
        };
        Some(match rust.first().and_then(Token::word) {
            Some("dyn") if has_lifetime() => code!((#ty)),
            Some("dyn") => code!((#ty + '_)),
            _ => ty,
        })
    }

    pub fn machine_type(&self) -> TokenStream {
        let name = &self.graph[ROOT].name;
        let arguments = self.arguments(&self.plan.generics.machine);
        code!(#name #arguments)
    }

    pub fn core_type(&self) -> TokenStream {
        let name = &self.names.core;
        let arguments = self.arguments(&self.plan.generics.machine);
        code!(#name #arguments)
    }

    pub fn event_type(&self) -> TokenStream {
        match &self.graph.events {
            None => code!(()),
            Some(Events::External(events)) => tokens::stream(&events.ty),
            Some(Events::Declared { .. }) => {
                let name = self.names.public("Event");
                let arguments = self.arguments(&self.plan.generics.events);
                code!(#name #arguments)
            }
        }
    }

    pub fn error_type(&self) -> TokenStream {
        self.graph
            .error
            .as_ref()
            .map_or_else(|| code!(::core::convert::Infallible), |ty| tokens::stream(ty))
    }

    pub fn data_type(&self, state: StateId) -> TokenStream {
        let name = self.data_name(state);
        let arguments = self.arguments(&self.plan.generics.data[state.0]);
        code!(#name #arguments)
    }

    pub fn cell_type(&self, cell: CellId) -> TokenStream {
        let name = self.names.cell(cell);
        let arguments = self.arguments(&self.plan.generics.cells[cell.0]);
        code!(#name #arguments)
    }
}

pub fn angled(items: impl IntoIterator<Item = TokenStream>) -> TokenStream {
    let items: Vec<TokenStream> = items.into_iter().collect();
    if items.is_empty() { TokenStream::new() } else { code!(<#(#items),*>) }
}
