//! Paths such as `HeroState::Ru`, from which rust-analyzer completes a name and finds its declaration.
//!
//! They sit in a block that is always configured out. rustc drops it unresolved, so an unknown name
//! adds no error, while rust-analyzer still looks up the path under the cursor.
//!
//! To complete, rust-analyzer expands the macro a second time with a marker typed at the cursor, and
//! needs both expansions to agree up to that point. So this block comes first and the errors last,
//! and a missing name gets a stand-in. `scripts/check_editor.py` checks all of this.

use proc_macro2::TokenStream;

use super::Emitter;
use super::names::ident;
use crate::parse::mentions::MentionKind;

impl Emitter<'_> {
    pub(super) fn editor_paths(&self) -> TokenStream {
        let (state, stand_in) = (ident(&self.names.state.to_string()), ident("__"));
        let paths = self.graph.mentions.iter().map(|mention| {
            let name = mention.name.as_ref().unwrap_or(&stand_in);
            match mention.kind {
                // An expression would also be offered the enum's methods.
                MentionKind::State => code!(use #state::#name;),
                // A pattern is offered the payload too, and sees through a type alias.
                MentionKind::Event => {
                    let path = self.variant_path(name);
                    code!(let #path;)
                }
            }
        });
        code!(const _: () = { #[cfg(any())] { #(#paths)* } };)
    }
}
