//! What every machine has in public: its types, its methods and the impls of the runtime's traits.

pub mod api;
pub mod asking;
pub mod editor;
pub mod entries;
pub mod public_types;
pub mod reporting;
pub mod traits;
pub mod warnings;

use proc_macro2::TokenStream;

use super::writing::Writer;

pub fn items(w: &Writer) -> Vec<TokenStream> {
    let mut items = public_types::public_types(w);
    items.push(api::api(w));
    items.extend(traits::trait_impls(w));
    items.extend(asking::impls(w));
    items.extend(reporting::impls(w));
    items
}
