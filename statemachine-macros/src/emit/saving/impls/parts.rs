//! What writing and reading a save have in common.

use std::collections::HashSet;
use std::fmt::Write;

use proc_macro2::{Ident, TokenStream};

use crate::collections::Gather;
use crate::emit::writing::Writer;
use crate::emit::writing::generics::Declared;
use crate::plan::generics::Parameters;
use crate::plan::layout::{CellId, Slot};
use crate::resolve::graph::{GenericKind, Mount, ROOT, RuleId, StateId, TimeType, Trigger};
use crate::resolve::key;
use crate::tokens::{self, Token};

pub fn saving(w: &Writer) -> TokenStream {
    let support = &w.names.support;
    code!(#support::saving)
}

/// The same module, for a path in one of serde's strings, which cannot hold `$crate`.
pub fn alias(w: &Writer) -> Ident {
    w.names.hidden("Saving")
}

/// The setting of that name in a `#[serde(…)]` on the machine.
pub fn setting(w: &Writer, name: &str) -> Option<TokenStream> {
    let settings = w.graph[ROOT].attributes.serde_settings();
    settings.iter().find(|setting| setting[0].is_word(name)).map(|setting| tokens::stream(setting))
}

/// Floats count seconds and integers count units, so a save survives a change within either pair.
pub fn time_kind(w: &Writer) -> &'static str {
    match w.graph.time {
        TimeType::F32 | TimeType::F64 => "seconds",
        TimeType::U32 | TimeType::U64 => "units",
        TimeType::Duration => "durations",
    }
}

/// Which way an impl goes.
#[derive(Clone, Copy, PartialEq)]
pub enum Way {
    Saving,
    Loading,
}

/// The states that have their contents in `cell`.
pub fn states_in(w: &Writer, cell: CellId) -> impl Iterator<Item = StateId> {
    let variants = w.layout.cells[cell.0].variants.iter();
    variants.gather(|variant| (variant.0..w.graph[*variant].end).map(StateId))
}

/// For an impl on a type that has the parameters `set`, and holds what `states` store.
///
/// It asks serde's trait of the stored types, whose own derives know what to ask of the parameters.
pub fn declare_bounded(
    w: &Writer,
    set: &Parameters,
    states: impl Iterator<Item = StateId>,
    way: Way,
) -> Declared {
    let saving = saving(w);
    let declarations = set.iter().map(|&index| &w.graph.generics.parameters[index].declaration);
    let (lifetime, bound) = match way {
        Way::Saving => (code!(), code!(#saving::Serialize)),
        Way::Loading => (code!('de,), code!(#saving::Deserialize<'de>)),
    };
    let mut predicates = Vec::new();
    for state in states.filter(|_| !set.is_empty()) {
        if !w.plan.generics.data[state.0].is_empty() {
            let ty = if way == Way::Saving { w.data_type(state) } else { twin_type(w, state) };
            predicates.push(code!(#ty: #bound));
        }
        if let Some(mount) = &w.graph[state].mount {
            let (ty, draft) = (tokens::stream(&mount.ty), mounted_draft(w, mount));
            let is_drafted = way == Way::Loading && !is_of_parameter(w, mount);
            predicates.push(if is_drafted {
                code!(#draft: #saving::ReadDraft<'de>)
            } else {
                code!(#ty: #bound)
            });
        }
        if state == ROOT && w.needs.defers {
            let ty = w.event_type();
            predicates.push(code!(#ty: #bound));
        }
    }
    let mut seen = HashSet::new();
    predicates.retain(|predicate| seen.insert(predicate.to_string()));
    // rustc cannot choose among predicates that differ only in their lifetimes.
    seen.clear();
    if !predicates.iter().all(|own| seen.insert(without_lifetimes(&tokens::read(own.clone())))) {
        let parameters = set.iter().map(|&index| &w.graph.generics.parameters[index]);
        predicates = parameters
            .filter(|parameter| parameter.kind == GenericKind::Type)
            .map(|parameter| {
                let ty = &parameter.argument;
                code!(#ty: #bound)
            })
            .collect();
    }
    let own = w.declare(set).bounds;
    let start = if own.is_empty() { code!(where) } else { code!(#own,) };
    Declared {
        parameters: code!(<#lifetime #(#declarations),*>),
        bounds: code!(#start #(#predicates),*),
    }
}

pub fn twin_name(w: &Writer, state: StateId) -> Ident {
    let own = if state == ROOT { String::new() } else { key(&w.graph[state].name) };
    w.names.hidden(&format!("PartialData{own}"))
}

pub fn twin_type(w: &Writer, state: StateId) -> TokenStream {
    let (name, arguments) = (twin_name(w, state), w.arguments(&w.plan.generics.data[state.0]));
    code!(#name #arguments)
}

/// Of such a machine nothing is known but the user's bounds, so it is loaded whole.
pub fn is_of_parameter(w: &Writer, mount: &Mount) -> bool {
    let first = &tokens::unwrapped(&mount.ty)[0];
    first.is_punct('<')
        || w.graph.generics.parameters.iter().any(|parameter| first.is_word(&parameter.name))
}

pub fn mounted_draft(w: &Writer, mount: &Mount) -> TokenStream {
    let (runtime, saving, ty) = (&w.names.runtime, saving(w), tokens::stream(&mount.ty));
    if is_of_parameter(w, mount) {
        code!(#saving::Undivided<#ty>)
    } else {
        code!(<#ty as #runtime::saving::Restorable>::__Draft)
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

/// The slots of its timers, in the order of the runtime's `SavedState::timers`.
pub fn timer_slots(w: &Writer, state: StateId) -> Vec<Slot> {
    let is_timer =
        |slot: &Slot| matches!(slot, Slot::Period(_) | Slot::Timer(_) | Slot::LastDelay(_));
    w.layout.slots(state).iter().copied().filter(is_timer).collect()
}

/// The key of `slot` in a save.
pub fn part_key(w: &Writer, slot: Slot) -> TokenStream {
    let of_timer = |word: &str, id: RuleId| {
        let kind = |rule: RuleId| std::mem::discriminant(&w.graph[rule].trigger);
        let rules = w.graph[w.graph[id].state].rules.iter();
        let place = rules.filter(|&&rule| rule <= id && kind(rule) == kind(id)).count();
        format!("{word} {place} {}", w.graph[id].saved_as)
    };
    let key = match slot {
        Slot::Data => "data",
        Slot::Clock => "clock",
        Slot::Updated => "updated",
        Slot::Ring => "remembered",
        Slot::Stack => "stack",
        Slot::Mounted => "mounted",
        Slot::Reported | Slot::Started => "done raised",
        Slot::Period(rule) => &of_timer("every", rule),
        Slot::Timer(rule) => &of_timer("after", rule),
        Slot::LastDelay(rule) if matches!(w.graph[rule].trigger, Trigger::Every(_)) => {
            &of_timer("period", rule)
        }
        Slot::LastDelay(rule) => &of_timer("delay", rule),
    };
    code!(#key)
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
