//! The typed view: a wrapper of the machine for each leaf, whose methods consume it.

use std::collections::HashMap;

use proc_macro2::{Ident, Span, TokenStream};

use super::Emitter;
use super::generics::Declared;
use super::names::{ident, respan, snake_case, unique};
use crate::parse::syntax::PayloadField;
use crate::plan::layout::{CellId, Slot};
use crate::plan::typestate::{Call, Method, Typestates};
use crate::resolve::graph::{Events, ROOT, StateId, Variant};
use crate::resolve::key;
use crate::tokens;

/// A typed method before its result is known.
struct Signature {
    name: String,
    span: Span,
    /// The end of the name of its result's enum.
    title: String,
    parameters: TokenStream,
    /// The call on the plain machine, up to its context.
    method: TokenStream,
    arguments: TokenStream,
}

impl Emitter<'_> {
    pub(super) fn typestates(&self, typestates: &Typestates) -> Vec<TokenStream> {
        let (machine, typed) = (self.machine_type(), self.names.public("Typed"));
        let leaves: Vec<StateId> = typestates.leaves.iter().map(|(leaf, _)| *leaf).collect();
        let summary =
            format!("A `{}` as the type of the leaf that it is in.", self.names.machine());
        let mut items = Vec::from(self.leaf_enum(&typed, &summary, &leaves));
        let (narrowed, ty) = (self.narrow(&typed, &leaves), self.with_machine_arguments(&typed));
        items.push(self.trait_impl(
            &code!(::core::convert::From<#machine>),
            &ty,
            &code!(#[inline] fn from(machine: #machine) -> Self { #narrowed }),
        ));
        items.extend(self.frame_checks(typestates));
        for (leaf, methods) in &typestates.leaves {
            items.extend(self.leaf_type(*leaf, typestates));
            items.extend(self.leaf_methods(*leaf, methods, typestates.start == [*leaf]));
        }
        items
    }

    /// `DoorLocked`.
    fn leaf_name(&self, leaf: StateId) -> Ident {
        let mut name = self.names.public(&key(&self.graph[leaf].name));
        name.set_span(self.graph[leaf].name.span());
        name
    }

    fn with_machine_arguments(&self, name: &Ident) -> TokenStream {
        let arguments = self.arguments(&self.plan.generics.machine);
        code!(#name #arguments)
    }

    fn trait_impl(&self, name: &TokenStream, ty: &TokenStream, body: &TokenStream) -> TokenStream {
        let Declared { parameters, bounds } = self.declare(&self.plan.generics.machine);
        code!(impl #parameters #name for #ty #bounds { #body })
    }

    /// The attributes and visibility of a type that holds the machine.
    fn wrapper_head(&self, summary: &str) -> TokenStream {
        let (derives, lints, visibility) =
            (self.structural_derives(), self.inherited_lints(ROOT, true), &self.graph.visibility);
        code!(#[doc = #summary] #lints #[allow(dead_code)] #[must_use = "this is the machine, and dropping it runs no `exit` hook"] #derives #visibility)
    }

    fn leaf_type(&self, leaf: StateId, typestates: &Typestates) -> [TokenStream; 4] {
        let (name, machine, state) =
            (self.leaf_name(leaf), self.machine_type(), self.state_value(leaf));
        let Declared { parameters, bounds } = self.declare(&self.plan.generics.machine);
        let head = self.wrapper_head(&format!(
            "A `{}` that is known to be in `{}`.",
            self.names.machine(),
            key(&self.graph[leaf].name)
        ));
        let (ty, result) = (self.with_machine_arguments(&name), code!(::core::result::Result));
        let (wrapped, fits) = (self.holding(&machine, ROOT), self.fits(leaf, typestates));
        [
            code!(#[repr(transparent)] #head struct #name #parameters #bounds { machine: #wrapped }),
            self.trait_impl(&code!(::core::convert::From<#ty>), &machine, &code!(#[inline] fn from(typed: #ty) -> Self { typed.machine })),
            self.trait_impl(&code!(::core::convert::TryFrom<#machine>), &ty, &code! {
                /// The machine, which this type does not describe.
                type Error = #machine;
                #[inline]
                fn try_from(machine: #machine) -> #result<Self, #machine> {
                    if machine.state() == #state #(&& #fits)* { #result::Ok(Self { machine }) } else { #result::Err(machine) }
                }
            }),
            self.trait_impl(&code!(::core::ops::Deref), &ty, &code! {
                type Target = #machine;
                #[inline]
                fn deref(&self) -> &#machine { &self.machine }
            }),
        ]
    }

    fn leaf_enum(&self, name: &Ident, summary: &str, leaves: &[StateId]) -> [TokenStream; 2] {
        let (machine, head, ty) =
            (self.machine_type(), self.wrapper_head(summary), self.with_machine_arguments(name));
        let Declared { parameters, bounds } = self.declare(&self.plan.generics.machine);
        let variants: Vec<&Ident> = leaves.iter().map(|&leaf| self.names.variant(leaf)).collect();
        let types = leaves
            .iter()
            .map(|&leaf| self.holding(&self.with_machine_arguments(&self.leaf_name(leaf)), ROOT));
        let from = code!(#[inline] fn from(typed: #ty) -> Self { match typed { #(#name::#variants(leaf) => leaf.machine,)* } });
        [
            code!(#[allow(missing_docs)] #head enum #name #parameters #bounds { #(#variants(#types),)* }),
            self.trait_impl(&code!(::core::convert::From<#ty>), &machine, &from),
        ]
    }

    /// The local `machine`, which is in one of `leaves`, as the enum `name`.
    fn narrow(&self, name: &Ident, leaves: &[StateId]) -> TokenStream {
        let arms = leaves.iter().map(|&leaf| {
            let (state, variant, ty) =
                (self.state_value(leaf), self.names.variant(leaf), self.leaf_name(leaf));
            code!(#state => #name::#variant(#ty { machine }),)
        });
        self.match_leaf(&code!(#(#arms)*))
    }

    /// The local `machine` as the type of `leaf`.
    fn narrow_to(&self, leaf: StateId) -> TokenStream {
        let (state, ty) = (self.state_value(leaf), self.leaf_name(leaf));
        self.match_leaf(&code!(#state => #ty { machine },))
    }

    fn match_leaf(&self, arms: &TokenStream) -> TokenStream {
        let (support, name) = (&self.names.support, self.names.machine());
        code!(match machine.state() { #arms leaf => #support::mistyped(#name, leaf) })
    }

    /// The conditions on the local `machine` that the results of the calls in `leaf` rest on. Only a
    /// machine from a save, or a device after a fault, can fail them.
    fn fits(&self, leaf: StateId, typestates: &Typestates) -> Vec<TokenStream> {
        let mut conditions = Vec::new();
        if let (true, Some(Events::Declared { variants, .. })) =
            (self.needs.defers && !self.graph.ends_machine(leaf), &self.graph.events)
        {
            let kept = typestates.kept[&leaf]
                .iter()
                .map(|&index| self.any_payload(&respan(&variants[index].name)));
            conditions.push(code!(machine.core.kept.iter().all(|event| match event { #(#kept => true,)* _ => false })));
        }
        conditions.extend(self.needs.has_stacks.then(|| code!(machine.core.has_known_frames())));
        conditions
    }

    /// `has_known_frames` for the core, and for each cell that has a stack in it.
    fn frame_checks(&self, typestates: &Typestates) -> Vec<TokenStream> {
        let has_stack_in = |state: StateId| {
            typestates.suspended.range(state..StateId(self.graph[state].end)).next().is_some()
        };
        let check_of = |state: StateId| {
            let cell = self.layout.below(state);
            let is_deep =
                self.layout.cells[cell.0].variants.iter().any(|&inner| has_stack_in(inner));
            let (in_active, in_frame) = is_deep
                .then(|| (code!(&&active.has_known_frames()), code!(&&frame.has_known_frames())))
                .unzip();
            let mut parts = vec![(state, code!(active))];
            let frames = typestates.suspended.get(&state).map(|leaves| {
                parts.push(self.slot_part(state, Slot::Stack));
                let leaves = leaves.iter().map(|&leaf| self.pattern(cell, leaf, &[]));
                code!(&& stack.frames().all(|frame| (match frame { #(#leaves => true,)* _ => false }) #in_frame))
            });
            (parts, code!(true #frames #in_active))
        };
        let method = |set, ty: TokenStream, arms: TokenStream| {
            let Declared { parameters, bounds } = self.declare(set);
            code!(impl #parameters #ty #bounds { fn has_known_frames(&self) -> bool { match self { #arms _ => true } } })
        };
        let mut items = Vec::from_iter(has_stack_in(ROOT).then(|| {
            let (parts, check) = check_of(ROOT);
            let pattern = self.core_pattern(&parts);
            method(&self.plan.generics.machine, self.core_type(), code!(#pattern => #check,))
        }));
        for (index, cell) in self.layout.cells.iter().enumerate() {
            let arms = cell.variants.iter().filter(|&&state| has_stack_in(state)).map(|&state| {
                let (parts, check) = check_of(state);
                let pattern = self.pattern(CellId(index), state, &parts);
                code!(#pattern => #check,)
            });
            let arms: TokenStream = arms.collect();
            items.extend((!arms.is_empty()).then(|| {
                method(&self.plan.generics.cells[index], self.cell_type(CellId(index)), arms)
            }));
        }
        items
    }

    fn leaf_methods(&self, leaf: StateId, methods: &[Method], is_start: bool) -> Vec<TokenStream> {
        let (own, context) = (self.leaf_name(leaf), self.context_argument());
        let (mut items, mut functions, mut uses) = (Vec::new(), TokenStream::new(), HashMap::new());
        for Method { call, results } in methods {
            let Signature { name, span, title, parameters, method, arguments } =
                self.signature(*call);
            // An event keeps its name, so `tick` and a delegate give way.
            if !matches!(call, Call::Event(_)) && uses.contains_key(&name) {
                continue;
            }
            let name = method_name(&unique(name, &mut uses), span);
            let (output, result) = if let [only] = results.as_slice() {
                (self.leaf_name(*only), self.narrow_to(*only))
            } else {
                let ty = Ident::new(&format!("{own}After{title}"), own.span());
                items.extend(self.leaf_enum(
                    &ty,
                    &format!("Where `{own}::{}` can lead.", key(&name)),
                    results,
                ));
                (ty.clone(), self.narrow(&ty, results))
            };
            let output = self.with_machine_arguments(&output);
            let body = code!(let mut machine = self.machine; machine.#method(#arguments #context); #result);
            let summary = format!(
                "Calls `{}::{method}`, and returns the machine as the leaf that it ends in.",
                self.names.machine()
            );
            let function = self.with_context(
                &code!(#name),
                &code!(self, #parameters),
                &code!(-> #output),
                &body,
            );
            functions.extend(code!(#[doc = #summary] #function));
        }
        if is_start && !uses.contains_key("start") {
            let ((names, types), machine) = (self.start_arguments(), self.machine_type());
            let result = self.narrow_to(leaf);
            let body = code!(let machine = <#machine>::start(#(#names,)* #context); #result);
            let function = self.with_context(
                &code!(start),
                &code!(#(#names: #types,)*),
                &code!(-> Self),
                &body,
            );
            functions.extend(code!(/** Starts the machine, which always comes to rest in this leaf. */ #function));
        }
        let (Declared { parameters, bounds }, ty) =
            (self.declare(&self.plan.generics.machine), self.with_machine_arguments(&own));
        items.extend(
            (!functions.is_empty())
                .then(|| code!(#[allow(dead_code)] impl #parameters #ty #bounds { #functions })),
        );
        items
    }

    fn signature(&self, call: Call) -> Signature {
        match (call, &self.graph.events) {
            (Call::Event(index), Some(Events::Declared { variants, .. })) => {
                self.event_signature(&variants[index])
            }
            (Call::Delegate(index), _) => {
                let (delegate, (parameters, arguments)) =
                    (&self.graph.delegates[index].name, self.delegate_arguments(index));
                let name = key(delegate);
                let words = name.split('_').flat_map(|word| {
                    word.chars().take(1).flat_map(char::to_uppercase).chain(word.chars().skip(1))
                });
                Signature {
                    title: words.collect(),
                    name,
                    span: delegate.span(),
                    parameters,
                    method: code!(#delegate),
                    arguments,
                }
            }
            _ => {
                let (time, span) = (&self.names.time, Span::mixed_site());
                Signature {
                    name: "tick".to_owned(),
                    span,
                    title: "Tick".to_owned(),
                    parameters: code!(dt: #time,),
                    method: code!(tick),
                    arguments: code!(dt,),
                }
            }
        }
    }

    /// The payload's fields become the arguments.
    fn event_signature(&self, variant: &Variant) -> Signature {
        let is_tuple = variant.is_tuple();
        let (mut parameters, mut fields) = (TokenStream::new(), TokenStream::new());
        for (index, PayloadField { conditions, name, ty }) in
            variant.fields().into_iter().enumerate()
        {
            let name = name.unwrap_or_else(|| ident(&format!("value_{index}")).into());
            let ty = tokens::stream(&ty);
            parameters.extend(code!(#conditions #name: #ty,));
            fields.extend(code!(#conditions #name,));
        }
        let (path, title) = (self.variant_path(&variant.name), key(&variant.name));
        let arguments = if is_tuple { code!(#path(#fields),) } else { code!(#path { #fields },) };
        Signature {
            name: snake_case(&title),
            span: variant.name.span(),
            title,
            parameters,
            method: code!(send),
            arguments,
        }
    }
}

/// `Move` becomes `r#move`. The few keywords that cannot be raw get a `_`.
fn method_name(name: &str, span: Span) -> Ident {
    let span = super::names::at(span);
    match name {
        "self" | "super" | "crate" | "_" => Ident::new(&format!("{name}_"), span),
        _ if name == "gen" || syn::parse_str::<Ident>(name).is_err() => Ident::new_raw(name, span),
        _ => Ident::new(name, span),
    }
}
