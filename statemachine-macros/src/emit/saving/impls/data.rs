//! The twin of each state's `data`, which serde's derive reads, and in which a field may still be missing.

use proc_macro2::TokenStream;

use super::parts;
use crate::emit::writing::Writer;
use crate::emit::writing::generics::Declared;
use crate::emit::writing::names::ident;
use crate::resolve::graph::{FieldId, ROOT, Rust, StateId};
use crate::resolve::key;
use crate::tokens;

/// The real struct is loaded through its twin.
pub fn data_attributes(w: &Writer, state: StateId, loads: bool) -> TokenStream {
    let path = parts::setting(w, "crate").into_iter();
    let twin = loads.then(|| parts::twin_type(w, state).to_string()).into_iter();
    code!(#(#[serde(#path)])* #(#[serde(try_from = #twin)])*)
}

fn is_reader(setting: &Rust) -> bool {
    setting[0].is_word("with") || setting[0].is_word("deserialize_with")
}

/// Whether the twin has the runtime's `Field` for it. Otherwise serde alone says what its absence means.
pub fn may_be_missing(w: &Writer, field: FieldId) -> bool {
    let is_generic = !w.plan.generics.data[field.state.0].is_empty();
    let is_settled = |setting: &Rust| {
        let words = ["default", "skip", "skip_deserializing", "flatten", "borrow"];
        words.iter().any(|word| setting[0].is_word(word)) || (is_generic && is_reader(setting))
    };
    // serde lends `&str` and `&[u8]`, also in an `Option`, by the look of the type.
    let ty = tokens::unwrapped(&w.graph[field].ty);
    let borrows = ty.first().is_some_and(|first| first.is_punct('&'))
        || (ty.iter().any(|token| token.is_word("Option"))
            && ty.iter().any(|token| token.is_punct('&')));
    !borrows && !w.graph[field].attributes.serde_settings().iter().any(is_settled)
}

pub fn fields(w: &Writer, state: StateId) -> impl Iterator<Item = FieldId> + use<> {
    (0..w.graph[state].fields.len()).map(move |index| FieldId { state, index })
}

pub fn twins(w: &Writer) -> Vec<TokenStream> {
    let mut items = Vec::new();
    for state in w.graph.state_ids().filter(|&state| !w.graph[state].fields.is_empty()) {
        items.extend(twin(w, state));
        items.extend(conversions(w, state));
    }
    items
}

fn twin(w: &Writer, state: StateId) -> Vec<TokenStream> {
    let mut derives = w.graph[ROOT].attributes.derives.iter();
    let derive = derives.find(|path| path.last().is_some_and(|last| last.is_word("Deserialize")));
    let derive = derive.map(|path| tokens::stream(path));
    let name = parts::twin_name(w, state);
    let real_name = w.data_name(state).to_string();
    // Such data writes keys that serde would then deny.
    let has_loose_keys = w.graph[state].fields.iter().any(|field| {
        let settings = field.attributes.serde_settings();
        settings.iter().any(|setting| {
            setting[0].is_word("flatten") || setting[0].is_word("skip_deserializing")
        })
    });
    let denial = parts::setting(w, "deny_unknown_fields").filter(|_| !has_loose_keys);
    let settings = parts::setting(w, "crate").into_iter().chain(denial);
    let Declared { parameters, bounds } = w.declare(&w.plan.generics.data[state.0]);
    let lints = w.inherited_lints(state, true);
    let mut items = Vec::new();
    let fields: TokenStream =
        fields(w, state).map(|field| twin_field(w, field, &mut items)).collect();
    items.push(code! {
        #lints #[derive(#derive)] #[serde(rename = #real_name #(, #settings)*)]
        struct #name #parameters #bounds { #fields }
    });
    items
}

/// Adds to `items` a function that wraps the user's own reader, if the field has one.
fn twin_field(w: &Writer, field: FieldId, items: &mut Vec<TokenStream>) -> TokenStream {
    let (saving, alias) = (parts::saving(w), parts::alias(w));
    let (name, ty) = (w.field_name(field), tokens::stream(&w.graph[field].ty));
    let mut settings = w.graph[field].attributes.serde_settings();
    if !may_be_missing(w, field) {
        let settings = settings.iter().map(|setting| tokens::stream(setting));
        return code!(#(#[serde(#settings)])* #name: #ty,);
    }
    let reader =
        settings.iter().position(is_reader).and_then(|index| reader_path(&settings.remove(index)));
    let own = if let Some(reader) = reader {
        let twin = parts::twin_name(w, field.state);
        let function = ident(&format!("read_{}", field.index));
        items.push(code!(impl #twin {
            fn #function<'de, __D: #saving::Deserializer<'de>>(deserializer: __D) -> ::core::result::Result<#saving::Field<#ty>, __D::Error> {
                #reader(deserializer).map(#saving::Field::of)
            }
        }));
        let (default, function) =
            (format!("{alias}::Field::missing"), format!("{twin}::{function}"));
        code!(default = #default, deserialize_with = #function)
    } else {
        let default = format!("{alias}::Field::absent");
        code!(default = #default)
    };
    let settings = settings.iter().map(|setting| tokens::stream(setting));
    code!(#[serde(#own #(, #settings)*)] #name: #saving::Field<#ty>,)
}

/// If it is malformed, the derive on the real struct says so.
fn reader_path(setting: &Rust) -> Option<TokenStream> {
    let text: syn::LitStr = syn::parse2(tokens::stream(setting.get(2..)?)).ok()?;
    let path: TokenStream = text.parse().ok()?;
    Some(if setting[0].is_word("with") { code!(#path::deserialize) } else { path })
}

fn conversions(w: &Writer, state: StateId) -> [TokenStream; 2] {
    let (saving, support, option) = (parts::saving(w), &w.names.support, &w.names.option);
    let (twin, real, real_name) =
        (parts::twin_type(w, state), w.data_type(state), w.data_name(state));
    let Declared { parameters, bounds } = w.declare(&w.plan.generics.data[state.0]);
    let gaps = fields(w, state).filter(|&field| may_be_missing(w, field)).map(|field| {
        let (name, text) = (w.field_name(field), key(&w.graph[field].name));
        let unless_given = w.graph[field].default.as_ref().map(|_| code!(&&!is_hopeless));
        code!(if self.#name.0.is_none() #unless_given { return #option::Some(#text); })
    });
    let values = fields(w, state).map(|field| {
        let name = w.field_name(field);
        if may_be_missing(w, field) {
            code!(#name: #support::given(self.#name.0))
        } else {
            code!(#name: self.#name)
        }
    });
    [
        code!(impl #parameters #saving::Partial for #twin #bounds {
            type Whole = #real;
            fn gap(&self, is_hopeless: bool) -> #option<&'static str> { #(#gaps)* #option::None }
            fn whole(self) -> #real { #real_name { #(#values),* } }
        }),
        code!(impl #parameters ::core::convert::TryFrom<#twin> for #real #bounds {
            type Error = #saving::MissingField;
            fn try_from(partial: #twin) -> ::core::result::Result<Self, #saving::MissingField> { #saving::whole(partial) }
        }),
    ]
}
