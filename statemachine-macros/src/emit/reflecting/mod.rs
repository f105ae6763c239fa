//! Bevy's `Reflect`, for a machine that derives it.
//!
//! The machine is opaque, since an editor could otherwise put it in an impossible configuration. Its
//! data and kept events can still be visited, which is how the entities in them are remapped.

use proc_macro2::TokenStream;

use super::engine::calls::lifecycle;
use super::writing::Writer;
use super::writing::generics::Declared;
use crate::collections::Gather;
use crate::plan::generics::Parameters;
use crate::plan::layout::{CellId, Slot};
use crate::resolve::graph::{ROOT, StateId};
use crate::tokens::{self, Token};

/// The path of the derive, which names the trait too. A machine that says `opaque` itself is left alone.
fn reflect_path(w: &Writer) -> Option<TokenStream> {
    let attributes = &w.graph[ROOT].attributes;
    let settings = attributes.others.iter().filter(|attribute| attribute[0].is_word("reflect"));
    if settings.gather(|own| own[1..].iter().gather(Token::inside)).any(|it| it.is_word("opaque")) {
        return None;
    }
    let is_reflect = |path: &&Vec<Token>| path.last().is_some_and(|last| last.is_word("Reflect"));
    attributes.derives.iter().find(is_reflect).map(|path| tokens::stream(path))
}

pub fn machine_attributes(w: &Writer) -> Option<TokenStream> {
    reflect_path(w).map(|_| code!(#[reflect(opaque, Clone)]))
}

pub fn state_attributes(w: &Writer) -> Option<TokenStream> {
    reflect_path(w).map(|path| code!(#[derive(#path)] #[reflect(Clone, Debug, Hash, PartialEq)]))
}

pub fn items(w: &Writer) -> Vec<TokenStream> {
    let Some(reflect) = reflect_path(w) else { return Vec::new() };
    let visitor = Visitor { w, reflect };
    let mut items = vec![blueprint(w), visitor.machine(), visitor.core()];
    items.extend((0..w.layout.cells.len()).map(|cell| visitor.cell(CellId(cell))));
    items
}

fn blueprint(w: &Writer) -> TokenStream {
    let support = &w.names.support;
    let Declared { parameters, bounds } = w.declare(&w.plan.generics.machine);
    let machine = w.machine_type();
    let types = lifecycle::start_arguments(w).1;
    let arguments = w.graph[ROOT].fields.iter().filter(|field| field.default.is_none());
    let has_settings = arguments
        .gather(|field| &field.attributes.others)
        .any(|attribute| attribute[0].is_word("serde") || attribute[0].is_word("reflect"));
    let plain = if has_settings { &[] } else { types.as_slice() };
    code!(impl #parameters #support::engines::Blueprint for #machine #bounds {
        type Arguments = (#(#types,)*);
        type PlainArguments = (#(#plain,)*);
    })
}

struct Visitor<'a> {
    w: &'a Writer<'a>,
    reflect: TokenStream,
}

/// The code that visits what one state stores.
#[derive(Default)]
struct Visit {
    fields: TokenStream,
    body: TokenStream,
    bounds: TokenStream,
}

impl Visitor<'_> {
    fn contents(&self) -> TokenStream {
        let (support, reflect) = (&self.w.names.support, &self.reflect);
        code!(#support::engines::Contents<dyn #reflect>)
    }

    fn machine(&self) -> TokenStream {
        let (w, contents) = (self.w, self.contents());
        let core = w.core_type();
        let body = code!(<#core as #contents>::visit_contents(&mut self.core, visit););
        self.implement(
            &w.machine_type(),
            &w.plan.generics.machine,
            &code!(#core: #contents,),
            &body,
        )
    }

    fn core(&self) -> TokenStream {
        let (w, reflect) = (self.w, &self.reflect);
        let Visit { fields, mut body, mut bounds } = self.stored_in(ROOT);
        if w.needs.defers {
            let event = w.event_type();
            body.extend(code!(for event in self.kept.events_mut() {
                visit(event);
            }));
            bounds.extend(code!(#event: #reflect,));
        }
        let body = code!(let Self { #fields .. } = self; #body);
        self.implement(&w.core_type(), &w.plan.generics.machine, &bounds, &body)
    }

    fn cell(&self, cell: CellId) -> TokenStream {
        let w = self.w;
        let (mut arms, mut all_bounds) = (TokenStream::new(), TokenStream::new());
        for &state in &w.layout.cells[cell.0].variants {
            let Visit { fields, body, bounds } = self.stored_in(state);
            let name = w.names.variant(state);
            arms.extend(
                (!fields.is_empty()).then(|| code!(Self::#name { #fields .. } => { #body })),
            );
            all_bounds.extend(bounds);
        }
        let body = code!(match self { #arms _ => {} });
        self.implement(&w.cell_type(cell), &w.plan.generics.cells[cell.0], &all_bounds, &body)
    }

    fn stored_in(&self, state: StateId) -> Visit {
        let (w, reflect, contents) = (self.w, &self.reflect, self.contents());
        let mut visit = Visit::default();
        let mut descend = |field, ty: TokenStream| {
            visit.fields.extend(code!(#field,));
            visit.body.extend(code!(<_ as #contents>::visit_contents(#field, visit);));
            visit.bounds.extend(code!(#ty: #contents,));
        };
        for cell in w.layout.cells_in(w.graph, state) {
            descend(w.cell_field(cell), w.cell_type(cell));
        }
        if w.layout.has(state, Slot::Stack) {
            descend(w.names.slot(Slot::Stack), w.cell_type(w.layout.below(state)));
        }
        if let Some(mount) = &w.graph[state].mount {
            descend(w.names.slot(Slot::Mounted), tokens::stream(&mount.ty));
        }
        if w.layout.has(state, Slot::Data) {
            let (data, ty) = (w.names.slot(Slot::Data), w.data_type(state));
            visit.fields.extend(code!(#data,));
            visit.body.extend(code!(visit(#data);));
            visit.bounds.extend(code!(#ty: #reflect,));
        }
        visit
    }

    /// Without generics, `needed` is left out, so that rustc reports what is missing only once.
    fn implement(
        &self,
        ty: &TokenStream,
        set: &Parameters,
        needed: &TokenStream,
        body: &TokenStream,
    ) -> TokenStream {
        let (reflect, contents) = (&self.reflect, self.contents());
        let Declared { parameters, bounds } = self.w.declare(set);
        let bounds = match (set.is_empty(), bounds.is_empty()) {
            (true, _) => bounds,
            (false, true) => code!(where #needed),
            (false, false) => code!(#bounds, #needed),
        };
        code!(impl #parameters #contents for #ty #bounds {
            fn visit_contents(&mut self, visit: &mut dyn ::core::ops::FnMut(&mut (dyn #reflect + 'static))) { #body }
        })
    }
}
