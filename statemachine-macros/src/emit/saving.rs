//! `Serialize`: each cell hands its active states, with what they store, to the runtime's writer.

use std::collections::HashSet;

use proc_macro2::{Ident, TokenStream};
use quote::quote_spanned;

use super::Emitter;
use super::generics::Declared;
use super::names::number;
use crate::plan::generics::Parameters;
use crate::plan::layout::{CellId, Slot};
use crate::resolve::graph::{Attributes, ROOT, RuleId, StateId, TimeType, Trigger};
use crate::resolve::key;
use crate::tokens::{self, Token};

const SERDE_DERIVES: [&str; 2] = ["Serialize", "Deserialize"];

impl Emitter<'_> {
    fn derive_span(&self, name: &str) -> Option<proc_macro2::Span> {
        let paths = self.graph[ROOT].attributes.derives.iter();
        paths.filter_map(|path| path.last()).find(|last| last.is_word(name)).map(Token::span)
    }

    /// Only the runtime knows whether its `serde` feature is on, so it picks one of two expansions.
    pub(super) fn serde_items(&self, quiet: Option<&TokenStream>) -> Option<TokenStream> {
        let [saves, loads] = SERDE_DERIVES.map(|name| self.derive_span(name));
        let refusal = quote_spanned!(saves.or(loads)?=> ::core::compile_error! {
            "saving a machine needs the `serde` feature of `statemachine`; add `features = [\"serde\"]` to that dependency"
        });
        let mut items = self.saved_state_impls();
        items.extend(saves.iter().flat_map(|_| self.save_impls()));
        items.extend(loads.iter().flat_map(|_| self.load_impls()));
        let support = &self.names.support;
        Some(code!(#support::if_serde! { { #(#quiet #items)* } else { #refusal } }))
    }

    /// The machine's struct, whose serde derives hand over to the core. Without the feature there is
    /// nothing to hand over to, and they are left out so as to add no errors to the one about that.
    pub(super) fn with_serde_if_possible(
        &self,
        attributes: &Attributes,
        item: impl Fn(&Attributes, TokenStream) -> TokenStream,
    ) -> TokenStream {
        if SERDE_DERIVES.iter().all(|name| !attributes.derives(name)) {
            return item(attributes, code!());
        }
        let mut without = attributes.clone();
        without.derives.retain(|path| {
            !path.last().and_then(Token::word).is_some_and(|name| SERDE_DERIVES.contains(&name))
        });
        without.others.retain(|attribute| !attribute[0].is_word("serde"));
        let (import, bounds) = self.serde_bounds().unzip();
        let (support, on, off) = (
            &self.names.support,
            item(attributes, code!(#[serde(transparent)] #bounds)),
            item(&without, code!()),
        );
        code!(#support::if_serde! { { #on #import } else { #off } })
    }

    pub(super) fn saving(&self) -> TokenStream {
        let support = &self.names.support;
        code!(#support::saving)
    }

    /// Floats count seconds and integers count units, so a save survives a change within either pair.
    pub(super) fn time_kind(&self) -> &'static str {
        match self.graph.time {
            TimeType::F32 | TimeType::F64 => "seconds",
            TimeType::U32 | TimeType::U64 => "units",
            TimeType::Duration => "durations",
        }
    }

    /// For an impl on a type that has the parameters `set`, and holds what `states` store.
    ///
    /// It asks `bound` of the stored types, whose own derives know what to ask of the parameters.
    pub(super) fn declare_bounded(
        &self,
        set: &Parameters,
        states: impl Iterator<Item = StateId>,
        lifetime: &TokenStream,
        bound: &TokenStream,
    ) -> Declared {
        let declarations =
            set.iter().map(|&index| &self.graph.generics.parameters[index].declaration);
        let mut types = Vec::new();
        for state in states.filter(|_| !set.is_empty()) {
            types.extend(
                (!self.plan.generics.data[state.0].is_empty()).then(|| self.data_type(state)),
            );
            types.extend(self.graph[state].mount.iter().map(|mount| tokens::stream(&mount.ty)));
            types.extend((state == ROOT && self.needs.defers).then(|| self.event_type()));
        }
        let mut seen = HashSet::new();
        types.retain(|ty| seen.insert(ty.to_string()));
        let own = self.declare(set).bounds;
        let start = if own.is_empty() { code!(where) } else { code!(#own,) };
        Declared {
            parameters: code!(<#lifetime #(#declarations),*>),
            bounds: code!(#start #(#types: #bound),*),
        }
    }

    /// Has the derives on a generic machine ask no more than its core does.
    fn serde_bounds(&self) -> Option<(TokenStream, TokenStream)> {
        let settings = self.graph[ROOT]
            .attributes
            .others
            .iter()
            .filter(|attribute| attribute[0].is_word("serde"));
        let has_own = settings
            .flat_map(|attribute| attribute.iter().flat_map(Token::inside))
            .any(|word| word.is_word("bound"));
        if has_own || self.plan.generics.machine.is_empty() {
            return None;
        }
        // A string cannot hold `$crate`.
        let (saving, alias, core) = (self.saving(), self.names.hidden("Saving"), self.core_type());
        let saves = format!("{core}: {alias}::Serialize");
        let loads = format!("{core}: {alias}::Deserialize<'de>");
        Some((
            code!(use #saving as #alias;),
            code!(#[serde(bound(serialize = #saves, deserialize = #loads))]),
        ))
    }

    fn saved_state_impls(&self) -> Vec<TokenStream> {
        let (saving, state, machine, result) =
            (self.saving(), &self.names.state, self.names.machine(), code!(::core::result::Result));
        let ids = || self.graph.state_ids().skip(1);
        let names = ids().map(|id| {
            let written = key(&self.graph[id].name);
            self.graph[id].saved.name.as_ref().map_or_else(|| code!(#written), |name| code!(#name))
        });
        let aliases = ids().flat_map(|id| {
            let value = self.state_value(id);
            self.graph[id].saved.aliases.iter().map(move |alias| code!((#alias, #value)))
        });
        let parallels =
            ids().filter(|&id| self.graph.is_parallel(id)).map(|id| self.state_value(id));
        vec![
            code!(impl #saving::SavedState for #state {
                const NAMES: &'static [&'static str] = &[#(#names),*];
                const ALIASES: &'static [(&'static str, Self)] = &[#(#aliases),*];
                const PARALLELS: &'static [Self] = &[#(#parallels),*];
                const MACHINE: &'static str = #machine;
            }),
            code!(impl #saving::Serialize for #state {
                fn serialize<__S: #saving::Serializer>(&self, serializer: __S) -> #result<__S::Ok, __S::Error> { #saving::serialize_state(*self, serializer) }
            }),
            code!(impl<'de> #saving::Deserialize<'de> for #state {
                fn deserialize<__D: #saving::Deserializer<'de>>(deserializer: __D) -> #result<Self, __D::Error> { #saving::deserialize_state(deserializer) }
            }),
        ]
    }

    /// `Some(HeroState::Air)`, or `None` for the machine.
    pub(super) fn owner_value(&self, state: StateId) -> TokenStream {
        let (option, value) = (&self.names.option, self.state_value(state));
        if state == ROOT { code!(#option::None) } else { code!(#option::Some(#value)) }
    }

    pub(super) fn part(&self, slot: Slot) -> TokenStream {
        let place_among_its_kind = |id: RuleId| {
            let kind = std::mem::discriminant(&self.graph[id].trigger);
            let rules = self.graph[self.graph[id].state].rules.iter();
            number(
                rules
                    .filter(|&&rule| {
                        rule <= id && std::mem::discriminant(&self.graph[rule].trigger) == kind
                    })
                    .count(),
            )
        };
        let variant = match slot {
            Slot::Data => code!(Data),
            Slot::Clock => code!(Clock),
            Slot::Updated => code!(Updated),
            Slot::Ring => code!(Ring),
            Slot::Stack => code!(Stack),
            Slot::Mounted => code!(Mounted),
            Slot::Reported => code!(Reported),
            Slot::Period(rule) | Slot::Timer(rule) | Slot::LastDelay(rule) => {
                let number = place_among_its_kind(rule);
                match (slot, &self.graph[rule].trigger) {
                    (Slot::Period(_), _) => code!(Every(#number)),
                    (Slot::Timer(_), _) => code!(After(#number)),
                    (_, Trigger::Every(_)) => code!(Period(#number)),
                    _ => code!(Delay(#number)),
                }
            }
        };
        let saving = self.saving();
        code!(#saving::Part::#variant)
    }

    /// The slots of `state`, which are borrowed under their own names, as the runtime's `Parts`.
    fn parts(&self, state: StateId) -> TokenStream {
        let (saving, owner) = (self.saving(), self.owner_value(state));
        self.layout.slots(state).iter().rev().fold(code!(()), |rest, &slot| {
            let (part, name) = (self.part(slot), self.names.slot(slot));
            match slot {
                Slot::Data => code!((#part, #saving::ByName(#name), #rest)),
                Slot::Stack => code!((#part, #saving::Frames(#owner, #name), #rest)),
                _ => code!((#part, #name, #rest)),
            }
        })
    }

    fn save_impls(&self) -> Vec<TokenStream> {
        let (support, saving, core, time) =
            (&self.names.support, self.saving(), self.core_type(), self.time_kind());
        let Declared { parameters, bounds } = self.declare_bounded(
            &self.plan.generics.machine,
            self.graph.state_ids(),
            &code!(),
            &code!(#saving::Serialize),
        );
        let (borrow, own) =
            (self.borrow_slots(false, ROOT, self.layout.slots(ROOT)), self.parts(ROOT));
        let [shallow, deep] = [false, true].map(|wanted| {
            let histories = self.layout.histories.iter().filter(|(_, is_deep)| *is_deep == wanted);
            let records = histories.map(|&(owner, is_deep)| {
                let (owner, fields) = (
                    self.state_value(owner),
                    self.record_fields_of(owner, is_deep).into_iter().map(|(_, field)| field),
                );
                code!((#owner, &[#(self.records.#fields),*]))
            });
            code!(&[#(#records),*])
        });
        let kept = if self.needs.defers {
            code!(&self.kept)
        } else {
            code!(&#support::Ring::<(), 0>::new())
        };
        let mut items = vec![code!(impl #parameters #saving::Serialize for #core #bounds {
            fn serialize<__S: #saving::Serializer>(&self, serializer: __S) -> ::core::result::Result<__S::Ok, __S::Error> {
                #borrow
                #saving::save(serializer, #time, #own, &self.active, [#shallow, #deep], #kept)
            }
        })];
        items.extend((0..self.layout.cells.len()).map(|cell| self.save_cell(CellId(cell))));
        items
    }

    fn save_cell(&self, cell: CellId) -> TokenStream {
        let (saving, state, ty, vacant) =
            (self.saving(), &self.names.state, self.cell_type(cell), self.vacant_arm(cell));
        let Declared { parameters, bounds } = self.declare_bounded(
            &self.plan.generics.cells[cell.0],
            self.layout.cells[cell.0]
                .variants
                .iter()
                .flat_map(|variant| (variant.0..self.graph[*variant].end).map(StateId)),
            &code!(),
            &code!(#saving::Serialize),
        );
        let arms = self.layout.cells[cell.0].variants.iter().map(|&variant| {
            let inner: Vec<Ident> = self.layout.cells_in(self.graph, variant).into_iter().map(|inner| self.cell_field(inner)).collect();
            let slots = self.layout.slots(variant).iter().map(|&slot| self.slot_part(variant, slot));
            let fields: Vec<_> = slots.chain(inner.iter().map(|field| (variant, code!(#field)))).collect();
            let (pattern, value, parts) = (self.pattern(cell, variant, &fields), self.state_value(variant), self.parts(variant));
            code!(#pattern => { sink.write_state(#value, #parts)?; #(#saving::SaveCell::save(#inner, sink)?;)* })
        });
        code!(impl #parameters #saving::SaveCell<#state> for #ty #bounds {
            fn save<__K: #saving::Sink<#state>>(&self, sink: &mut __K) -> ::core::result::Result<(), __K::Error> {
                match self { #(#arms)* #vacant }
                ::core::result::Result::Ok(())
            }
        })
    }
}
