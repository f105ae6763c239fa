//! What every machine has in public: its types, its methods and the impls of the runtime's traits.

pub mod api;
pub mod asking;
pub mod editor;
mod engines;
pub mod entries;
pub mod public_types;
pub mod reporting;
pub mod traits;
mod viewing;
pub mod warnings;

use proc_macro2::TokenStream;

use super::writing::Writer;
use crate::resolve::graph::StateId;

/// The extras add the attributes `on_states` to the enum of the states, and `on_data` to a state's data.
pub fn items(
    w: &Writer,
    on_states: Option<&TokenStream>,
    on_data: &dyn Fn(StateId) -> TokenStream,
) -> Vec<TokenStream> {
    let mut items = public_types::public_types(w, on_states, on_data);
    items.push(api::api(w));
    items.extend(traits::trait_impls(w));
    items.extend(asking::impls(w));
    items.extend(reporting::impls(w));
    items.extend(viewing::impls(w));
    items
}
