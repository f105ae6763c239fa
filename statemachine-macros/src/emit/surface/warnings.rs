//! On stable Rust a macro cannot warn. It can use something deprecated, under the user's span.

use proc_macro2::{Ident, TokenStream};

use crate::emit::writing::lints::lint_attributes;
use crate::emit::writing::names::ident;
use crate::errors::Warning;
use crate::resolve::graph::{Graph, ROOT};

pub fn warnings(graph: &Graph, warnings: &[Warning]) -> TokenStream {
    let lints = lint_attributes(&graph[ROOT].attributes);
    let items = warnings.iter().map(|Warning { span, check, message }| {
        let declared = ident(check);
        let used = Ident::new(check, *span);
        let used = quote::quote_spanned!(*span=> #used!(););
        code! {
            #lints
            const _: () = {
                #[deprecated(note = #message)]
                macro_rules! #declared { () => {}; }
                #used
            };
        }
    });
    items.collect()
}
