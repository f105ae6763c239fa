//! Stage 5: a [`Plan`] to tokens. It cannot fail, and it decides nothing about what the machine does.
//!
//! Each folder uses only those before it: `writing`, `engine`, `surface`, and then the extras, which
//! do not know of each other. An extra is a folder and a line in [`write`].

/// Like `quote!`, but the locals that it writes can neither see nor shadow the user's.
macro_rules! code {
    ($($tokens:tt)*) => { quote::quote_spanned!(proc_macro2::Span::mixed_site()=> $($tokens)*) };
}

mod description;
mod devices;
mod driving;
mod engine;
mod reflecting;
mod saving;
mod surface;
#[cfg(feature = "testing")]
mod testing;
mod typestates;
mod writing;

use std::cell::RefCell;

use proc_macro2::{TokenStream, TokenTree};

use crate::errors::Warning;
use crate::plan::Plan;
use surface::{editor, public_types, warnings};
use writing::Writer;
use writing::names::Names;
use writing::routines::Routines;
use writing::waiting::Waiting;

pub struct Options<'a> {
    /// Parts of the user's code are missing, so what is left may look unused.
    pub has_errors: bool,
    pub warnings: &'a [Warning],
    /// The runtime's `testing` feature is on.
    #[cfg_attr(not(feature = "testing"), expect(dead_code))]
    pub is_for_tests: bool,
}

pub fn emit(plan: &Plan, runtime: &TokenTree, options: &Options) -> TokenStream {
    let names = Names::new(plan, runtime);
    let mut routines = RefCell::<Routines>::default();
    let mut waiting = RefCell::<Waiting>::default();
    if plan.graph.is_async {
        write(&Writer::new(plan, &names, &routines, &waiting), options);
        routines = RefCell::new(routines.into_inner().names_only());
        waiting = RefCell::new(waiting.into_inner().learned());
    }
    write(&Writer::new(plan, &names, &routines, &waiting), options)
}

fn write(w: &Writer, options: &Options) -> TokenStream {
    let quiet = options.has_errors.then(|| code!(#[allow(unused, nonstandard_style)]));

    let on_states = reflecting::state_attributes(w);
    let mut items =
        surface::items(w, on_states.as_ref(), &|state| saving::data_attributes(w, state));
    items.extend(devices::items(w));
    items.extend(reflecting::items(w));
    #[cfg(feature = "testing")]
    if options.is_for_tests {
        items.extend(testing::items(w));
    }
    items.extend(typestates::items(w));
    let driving_items = driving::items(w, quiet.as_ref());
    let serde_items = saving::serde_items(w, quiet.as_ref());
    // It has the routines that all the above have asked for.
    items.extend(engine::items(w));
    // These two quote guards, which change with each keystroke, so they follow the user's code: see `editor`.
    let (table, description) = description::table_and_impl(w);
    items.push(saving::with_serde_if_possible(w, &|attributes, serde| {
        let reflect = reflecting::machine_attributes(w);
        public_types::machine_struct(w, attributes, &table, &code!(#serde #reflect))
    }));
    items.extend(description);

    let editor_paths = editor::editor_paths(w);
    let warnings = warnings::warnings(w.graph, options.warnings);
    code!(#editor_paths #(#quiet #items)* #driving_items #serde_items #warnings)
}
