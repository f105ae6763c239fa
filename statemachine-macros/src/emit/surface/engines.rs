//! The hidden methods by which an engine's plugin copies a machine and tells whether it has changed.

use proc_macro2::{Literal, TokenStream};

use crate::emit::writing::Writer;
use crate::emit::writing::names::{Names, number};
use crate::plan::writes::TickWrites;
use crate::resolve::graph::ROOT;

pub fn tick_writes(w: &Writer) -> Option<TokenStream> {
    let support = &w.names.support;
    let writes = code!(#support::engines::Writes);
    let of_states = match TickWrites::new(w.graph, w.layout) {
        TickWrites::Always(0) if !w.needs.defers => return None,
        TickWrites::Always(bits) => {
            let bits = number(bits);
            code!(#writes(#bits))
        }
        TickWrites::ByLeaf(leaves) => {
            let state = &w.names.state;
            let arms = leaves.iter().map(|&(leaf, bits)| {
                let (leaf, bits) = (w.names.variant(leaf), number(bits));
                code!(#state::#leaf => #bits,)
            });
            code!(#writes::of(Self::leaves(self), |leaf| match leaf { #(#arms)* _ => 0 }))
        }
        TickWrites::Table(table) => {
            let table = Literal::byte_string(&table);
            code!(#writes::of(Self::leaves(self), |leaf| #table[leaf as usize]))
        }
    };
    let kept = w.needs.defers.then(|| code!(.with_kept(self.core.kept.is_empty())));
    Some(code!(#[inline] fn __tick_writes(&self) -> #writes { #of_states #kept }))
}

pub fn derives_reflect(w: &Writer) -> Option<TokenStream> {
    w.graph[ROOT].attributes.derives("Reflect").then(|| {
        code!(
            const __DERIVES_REFLECT: bool = true;
        )
    })
}

pub fn copy(w: &Writer) -> Option<TokenStream> {
    copying(w, &code!(__copy(&self)), &code!(self), &code!(Self))
}

pub fn copy_arguments(w: &Writer, tuple: &TokenStream) -> Option<TokenStream> {
    copying(w, &code!(__copy_arguments(arguments: &#tuple)), &code!(arguments), tuple)
}

/// The derive on a generic machine has bounds that this `impl` may lack, so rustc decides.
fn copying(
    w: &Writer,
    signature: &TokenStream,
    original: &TokenStream,
    ty: &TokenStream,
) -> Option<TokenStream> {
    let Names { support, option, .. } = w.names;
    w.graph[ROOT].attributes.derives("Clone").then(|| {
        code!(#[inline] fn #signature -> #option<#ty> {
            use #support::engines::Uncopied as _;
            #support::engines::Copied(#original).copy()
        })
    })
}
