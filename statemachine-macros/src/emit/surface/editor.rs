//! Paths such as `HeroState::Ru`, from which rust-analyzer completes a name and finds its declaration.
//!
//! They sit in a block that is always configured out. rustc drops it unresolved, so an unknown name
//! adds no error, while rust-analyzer still looks up the path under the cursor.
//!
//! To complete, rust-analyzer expands the macro a second time with a marker typed at the cursor, and
//! needs both expansions to agree up to that point. So this block comes first and the errors last,
//! and a missing name gets a stand-in. `scripts/check_editor.py` checks all of this.

use proc_macro2::TokenStream;

use crate::emit::engine::patterns;
use crate::emit::writing::Writer;
use crate::emit::writing::names::ident;
use crate::parse::mentions::MentionKind;

pub fn editor_paths(w: &Writer) -> TokenStream {
    let state = ident(&w.names.state.to_string());
    let stand_in = ident("__");
    let paths = w.graph.mentions.iter().map(|mention| {
        let name = mention.name.as_ref().unwrap_or(&stand_in);
        match mention.kind {
            // An expression would also be offered the enum's methods.
            MentionKind::State => code!(use #state::#name;),
            // A pattern is offered the payload too, and sees through a type alias.
            MentionKind::Event => {
                let path = patterns::variant_path(w, name);
                code!(let #path;)
            }
        }
    });
    code!(const _: () = { #[cfg(any())] { #(#paths)* } };)
}
