//! The typed view: a wrapper of the machine for each leaf, whose methods consume it.

mod loaded;
mod signatures;

use std::collections::HashMap;

use proc_macro2::{Ident, TokenStream};

use super::engine::calls::lifecycle;
use super::engine::states::storage;
use super::surface::api;
use super::writing::Writer;
use super::writing::generics::Declared;
use super::writing::names::unique;
use crate::plan::typestate::{Call, Method, Typestates};
use crate::resolve::graph::{ROOT, StateId};
use crate::resolve::key;
use signatures::Signature;

pub fn items(w: &Writer) -> Vec<TokenStream> {
    let Some(typestates) = &w.plan.typestates else { return Vec::new() };
    let machine = w.machine_type();
    let typed = w.names.public("Typed");
    let leaves: Vec<StateId> = typestates.leaves.iter().map(|(leaf, _)| *leaf).collect();
    let summary = format!("A `{}` as the type of the leaf that it is in.", w.names.machine());
    let mut items = Vec::from(leaf_enum(w, &typed, &summary, &leaves));
    let narrowed = narrow(w, &typed, &leaves);
    let ty = with_machine_arguments(w, &typed);
    items.push(trait_impl(
        w,
        &code!(::core::convert::From<#machine>),
        &ty,
        &code!(#[inline] fn from(machine: #machine) -> Self { #narrowed }),
    ));
    items.extend(loaded::frame_checks(w, typestates));
    for (leaf, methods) in &typestates.leaves {
        items.extend(leaf_type(w, *leaf, typestates));
        items.extend(leaf_methods(w, *leaf, methods, typestates.start == [*leaf]));
    }
    items
}

/// `DoorLocked`.
fn leaf_name(w: &Writer, leaf: StateId) -> Ident {
    let mut name = w.names.public(&key(&w.graph[leaf].name));
    name.set_span(w.graph[leaf].name.span());
    name
}

fn with_machine_arguments(w: &Writer, name: &Ident) -> TokenStream {
    let arguments = w.arguments(&w.plan.generics.machine);
    code!(#name #arguments)
}

fn trait_impl(w: &Writer, name: &TokenStream, ty: &TokenStream, body: &TokenStream) -> TokenStream {
    let Declared { parameters, bounds } = w.declare(&w.plan.generics.machine);
    code!(impl #parameters #name for #ty #bounds { #body })
}

/// The attributes and visibility of a type that holds the machine.
fn wrapper_head(w: &Writer, summary: &str) -> TokenStream {
    let derives = storage::structural_derives(w);
    let lints = w.inherited_lints(ROOT, true);
    let visibility = &w.graph.visibility;
    code!(#[doc = #summary] #lints #[allow(dead_code, missing_docs)] #[must_use = "this is the machine, and dropping it runs no `exit` hook"] #derives #visibility)
}

fn leaf_type(w: &Writer, leaf: StateId, typestates: &Typestates) -> [TokenStream; 4] {
    let name = leaf_name(w, leaf);
    let machine = w.machine_type();
    let state = w.state_value(leaf);
    let Declared { parameters, bounds } = w.declare(&w.plan.generics.machine);
    let head = wrapper_head(
        w,
        &format!(
            "A `{}` that is known to be in `{}`.",
            w.names.machine(),
            key(&w.graph[leaf].name)
        ),
    );
    let ty = with_machine_arguments(w, &name);
    let result = code!(::core::result::Result);
    let wrapped = storage::holding(w, &w.graph[ROOT].name, &w.plan.generics.machine, ROOT);
    let fits = loaded::fits(w, leaf, typestates);
    [
        code!(#[repr(transparent)] #head struct #name #parameters #bounds { machine: #wrapped }),
        trait_impl(
            w,
            &code!(::core::convert::From<#ty>),
            &machine,
            &code!(#[inline] fn from(typed: #ty) -> Self { typed.machine }),
        ),
        trait_impl(
            w,
            &code!(::core::convert::TryFrom<#machine>),
            &ty,
            &code! {
                /// The machine, which this type does not describe.
                type Error = #machine;
                #[inline]
                fn try_from(machine: #machine) -> #result<Self, #machine> {
                    if machine.state() == #state #(&& #fits)* { #result::Ok(Self { machine }) } else { #result::Err(machine) }
                }
            },
        ),
        trait_impl(
            w,
            &code!(::core::ops::Deref),
            &ty,
            &code! {
                type Target = #machine;
                #[inline]
                fn deref(&self) -> &#machine { &self.machine }
            },
        ),
    ]
}

fn leaf_enum(w: &Writer, name: &Ident, summary: &str, leaves: &[StateId]) -> [TokenStream; 2] {
    let machine = w.machine_type();
    let head = wrapper_head(w, summary);
    let ty = with_machine_arguments(w, name);
    let Declared { parameters, bounds } = w.declare(&w.plan.generics.machine);
    let variants: Vec<&Ident> = leaves.iter().map(|&leaf| w.names.variant(leaf)).collect();
    let types = leaves
        .iter()
        .map(|&leaf| storage::holding(w, &leaf_name(w, leaf), &w.plan.generics.machine, ROOT));
    let from = code!(#[inline] fn from(typed: #ty) -> Self { match typed { #(#name::#variants(leaf) => leaf.machine,)* } });
    [
        code!(#head enum #name #parameters #bounds { #(#variants(#types),)* }),
        trait_impl(w, &code!(::core::convert::From<#ty>), &machine, &from),
    ]
}

/// The enum for the `leaves` that a method can end in, or an alias of the `original` that has the same.
fn result_type(
    w: &Writer,
    name: &Ident,
    summary: &str,
    leaves: &[StateId],
    original: Option<&Ident>,
) -> Vec<TokenStream> {
    let Declared { parameters, bounds } = w.declare(&w.plan.generics.machine);
    if let Some(original) = original {
        let visibility = &w.graph.visibility;
        let original = with_machine_arguments(w, original);
        let inherited = w.inherited_lints(ROOT, true);
        let lints = code!(#inherited #[allow(dead_code, type_alias_bounds)]);
        return vec![
            code!(#[doc = #summary] #lints #visibility type #name #parameters = #original;),
        ];
    }
    let ty = with_machine_arguments(w, name);
    let machine = w.machine_type();
    let narrowed = narrow(w, name, leaves);
    let mut items = Vec::from(leaf_enum(w, name, summary, leaves));
    items.push(code!(impl #parameters #ty #bounds { #[inline] fn __narrow(machine: #machine) -> Self { #narrowed } }));
    items
}

/// The local `machine`, which is in one of `leaves`, as the enum `name`.
fn narrow(w: &Writer, name: &Ident, leaves: &[StateId]) -> TokenStream {
    let arms = leaves.iter().map(|&leaf| {
        let state = w.state_value(leaf);
        let variant = w.names.variant(leaf);
        let ty = leaf_name(w, leaf);
        code!(#state => #name::#variant(#ty { machine }),)
    });
    match_leaf(w, &code!(#(#arms)*))
}

/// The local `machine` as the type of `leaf`.
fn narrow_to(w: &Writer, leaf: StateId) -> TokenStream {
    let state = w.state_value(leaf);
    let ty = leaf_name(w, leaf);
    match_leaf(w, &code!(#state => #ty { machine },))
}

fn match_leaf(w: &Writer, arms: &TokenStream) -> TokenStream {
    let support = &w.names.support;
    let name = w.names.machine();
    code!(match machine.state() { #arms leaf => #support::mistyped(#name, leaf) })
}

fn leaf_methods(w: &Writer, leaf: StateId, methods: &[Method], is_start: bool) -> Vec<TokenStream> {
    let own = leaf_name(w, leaf);
    let context = w.context_argument();
    let mut items = Vec::new();
    let mut functions = TokenStream::new();
    let mut uses = HashMap::new();
    for Method { call, results, same_as } in methods {
        let Signature { name, span, title, parameters, method, arguments } =
            signatures::signature(w, *call);
        // An event keeps its name, so `tick` and a delegate give way.
        if !matches!(call, Call::Event(_)) && uses.contains_key(&name) {
            continue;
        }
        let name = signatures::method_name(&unique(name, &mut uses), span);
        let (output, result) = if let [only] = results.as_slice() {
            (leaf_name(w, *only), narrow_to(w, *only))
        } else {
            let ty = Ident::new(&format!("{own}After{title}"), own.span());
            let summary = format!("Where `{own}::{}` can lead.", key(&name));
            let original = same_as.map(|(leaf, call)| {
                Ident::new(
                    &format!("{}After{}", leaf_name(w, leaf), signatures::signature(w, call).title),
                    own.span(),
                )
            });
            items.extend(result_type(w, &ty, &summary, results, original.as_ref()));
            (ty.clone(), code!(#ty::__narrow(machine)))
        };
        let output = with_machine_arguments(w, &output);
        let body =
            code!(let mut machine = self.machine; machine.#method(#arguments #context); #result);
        let summary = format!(
            "Calls `{}::{method}`, and returns the machine as the leaf that it ends in.",
            w.names.machine()
        );
        let function = api::with_context(
            w,
            &code!(#name),
            &code!(self, #parameters),
            &code!(-> #output),
            &body,
        );
        functions.extend(code!(#[doc = #summary] #function));
    }
    if is_start && !uses.contains_key("start") {
        let (names, types) = lifecycle::start_arguments(w);
        let machine = w.machine_type();
        let result = narrow_to(w, leaf);
        let body = code!(let machine = <#machine>::start(#(#names,)* #context); #result);
        let function = api::with_context(
            w,
            &code!(start),
            &code!(#(#names: #types,)*),
            &code!(-> Self),
            &body,
        );
        functions.extend(
            code!(/** Starts the machine, which always comes to rest in this leaf. */ #function),
        );
    }
    let Declared { parameters, bounds } = w.declare(&w.plan.generics.machine);
    let ty = with_machine_arguments(w, &own);
    items.extend(
        (!functions.is_empty())
            .then(|| code!(#[allow(dead_code)] impl #parameters #ty #bounds { #functions })),
    );
    items
}
