//! The lint attributes of generated items.

use proc_macro2::TokenStream;

use super::Writer;
use crate::resolve::graph::{Attributes, ROOT, StateId};
use crate::tokens::{self, Token};

impl Writer<'_> {
    /// With the user's own span, a `pub` from a `macro_rules!` would have each unused method reported.
    pub fn method_visibility(&self) -> TokenStream {
        let tokens = self.graph.visibility.clone().into_iter().map(|mut token| {
            token.set_span(proc_macro2::Span::mixed_site());
            token
        });
        tokens.collect()
    }

    /// The lint attributes of `state` and of the states around it, outermost first.
    pub fn inherited_lints(&self, state: StateId, with_machine: bool) -> TokenStream {
        let mut lints = TokenStream::new();
        for outer in self.graph.lineage(state).filter(|&outer| with_machine || outer != ROOT) {
            if !self.graph[outer].attributes.lints.is_empty() {
                let own = lint_attributes(&self.graph[outer].attributes);
                lints = code!(#own #lints);
            }
        }
        lints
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
    ty.iter().filter_map(Token::word).any(is_owned).then(|| code!(#[allow(clippy::ptr_arg)]))
}
