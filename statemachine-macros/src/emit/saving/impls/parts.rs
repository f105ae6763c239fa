//! What writing and reading a save have in common.

use std::collections::HashSet;
use std::fmt::Write;

use proc_macro2::TokenStream;

use crate::emit::writing::Writer;
use crate::emit::writing::generics::Declared;
use crate::emit::writing::names::number;
use crate::plan::generics::Parameters;
use crate::plan::layout::Slot;
use crate::resolve::graph::{GenericKind, ROOT, RuleId, StateId, TimeType, Trigger};
use crate::tokens::{self, Token};

pub fn saving(w: &Writer) -> TokenStream {
    let support = &w.names.support;
    code!(#support::saving)
}

/// Floats count seconds and integers count units, so a save survives a change within either pair.
pub fn time_kind(w: &Writer) -> &'static str {
    match w.graph.time {
        TimeType::F32 | TimeType::F64 => "seconds",
        TimeType::U32 | TimeType::U64 => "units",
        TimeType::Duration => "durations",
    }
}

/// For an impl on a type that has the parameters `set`, and holds what `states` store.
///
/// It asks `bound` of the stored types, whose own derives know what to ask of the parameters.
pub fn declare_bounded(
    w: &Writer,
    set: &Parameters,
    states: impl Iterator<Item = StateId>,
    lifetime: &TokenStream,
    bound: &TokenStream,
) -> Declared {
    let declarations = set.iter().map(|&index| &w.graph.generics.parameters[index].declaration);
    let mut types = Vec::new();
    for state in states.filter(|_| !set.is_empty()) {
        types.extend((!w.plan.generics.data[state.0].is_empty()).then(|| w.data_type(state)));
        types.extend(w.graph[state].mount.iter().map(|mount| tokens::stream(&mount.ty)));
        types.extend((state == ROOT && w.needs.defers).then(|| w.event_type()));
    }
    let mut seen = HashSet::new();
    types.retain(|ty| seen.insert(ty.to_string()));
    // rustc cannot choose among predicates that differ only in their lifetimes.
    seen.clear();
    if !types.iter().all(|ty| seen.insert(without_lifetimes(&tokens::read(ty.clone())))) {
        let parameters = set.iter().map(|&index| &w.graph.generics.parameters[index]);
        types = parameters
            .filter(|parameter| parameter.kind == GenericKind::Type)
            .map(|parameter| parameter.argument.clone())
            .collect();
    }
    let own = w.declare(set).bounds;
    let start = if own.is_empty() { code!(where) } else { code!(#own,) };
    Declared {
        parameters: code!(<#lifetime #(#declarations),*>),
        bounds: code!(#start #(#types: #bound),*),
    }
}

/// `Some(HeroState::Air)`, or `None` for the machine.
pub fn owner_value(w: &Writer, state: StateId) -> TokenStream {
    let option = &w.names.option;
    let value = w.state_value(state);
    if state == ROOT { code!(#option::None) } else { code!(#option::Some(#value)) }
}

/// What a save has of `state`.
pub fn saved_slots(w: &Writer, state: StateId) -> Vec<Slot> {
    w.layout.slots(state).iter().copied().filter(|&slot| slot != Slot::Started).collect()
}

pub fn part(w: &Writer, slot: Slot) -> TokenStream {
    let place_among_its_kind = |id: RuleId| {
        let kind = std::mem::discriminant(&w.graph[id].trigger);
        let rules = w.graph[w.graph[id].state].rules.iter();
        number(
            rules
                .filter(|&&rule| {
                    rule <= id && std::mem::discriminant(&w.graph[rule].trigger) == kind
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
        Slot::Reported | Slot::Started => code!(Reported),
        Slot::Period(rule) | Slot::Timer(rule) | Slot::LastDelay(rule) => {
            let number = place_among_its_kind(rule);
            match (slot, &w.graph[rule].trigger) {
                (Slot::Period(_), _) => code!(Every(#number)),
                (Slot::Timer(_), _) => code!(After(#number)),
                (_, Trigger::Every(_)) => code!(Period(#number)),
                _ => code!(Delay(#number)),
            }
        }
    };
    let saving = saving(w);
    code!(#saving::Part::#variant)
}

fn without_lifetimes(ty: &[Token]) -> String {
    let mut text = String::new();
    tokens::walk(ty, &mut |level, index| {
        if level[index].group().is_none() && !(index > 0 && level[index - 1].is_punct('\'')) {
            let _ = write!(text, "{} ", level[index].tree);
        }
    });
    text
}
