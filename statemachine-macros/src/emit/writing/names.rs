//! The names of generated types, fields and locals, and the paths that they are built from.

use std::collections::HashMap;

use proc_macro2::{Ident, Literal, Span, TokenStream, TokenTree};

use super::Writer;
use super::locals::{ACTIVE, CLOCK, MOUNTED, RING, STACK, STARTED};
use crate::collections::Gather;
use crate::plan::Plan;
use crate::plan::layout::{CellId, Slot};
use crate::plan::sharing::Family;
use crate::resolve::graph::{ConduitId, FieldId, ROOT, RuleId, StateId, TimeType};
use crate::resolve::key;

pub struct Names {
    /// `statemachine`, under whatever name the user's crate knows it.
    pub runtime: TokenTree,
    /// Its hidden module.
    pub support: TokenStream,
    pub option: TokenStream,
    pub outcome: TokenStream,
    pub time: TokenStream,
    pub state: Ident,
    pub core: Ident,
    machine: String,
    machine_span: Span,
    /// For each state, and then for each conduit: its name in snake case, made unique.
    snake: Vec<String>,
    /// For each state, its name without the user's span, which keeps lints off hidden items.
    variants: Vec<Ident>,
    cells: Vec<Ident>,
    /// For each rule, its place in its state, from 1.
    ordinals: Vec<usize>,
    pub has_clocks: bool,
}

impl Names {
    pub fn new(plan: &Plan, runtime: &TokenTree) -> Self {
        let graph = plan.graph;
        let (machine, machine_span) = (key(&graph[ROOT].name), graph[ROOT].name.span());
        let written = graph.states[1..]
            .iter()
            .map(|state| &state.name)
            .chain(graph.conduits.iter().map(|conduit| &conduit.name));
        let mut uses = HashMap::new();
        let snake =
            std::iter::once("machine".to_owned()).chain(written.map(|name| snake_case(&key(name))));
        let cells = plan.layout.cells.iter().map(|cell| match cell.region {
            Some(region) => ident(&format!("__{machine}Region{}", key(&graph[region].name))),
            None if cell.holder == ROOT => ident(&format!("__{machine}Active")),
            None => ident(&format!("__{machine}Inside{}", key(&graph[cell.holder].name))),
        });
        let mut ordinals = vec![0; graph.rules.len()];
        for (index, rule) in graph.states.iter().gather(|state| state.rules.iter().enumerate()) {
            ordinals[rule.0] = index + 1;
        }
        Self {
            runtime: runtime.clone(),
            support: code!(#runtime::__private),
            option: code!(::core::option::Option),
            outcome: code!(#runtime::Outcome),
            time: match graph.time {
                TimeType::F32 => code!(f32),
                TimeType::F64 => code!(f64),
                TimeType::Duration => code!(::core::time::Duration),
                TimeType::U32 => code!(u32),
                TimeType::U64 => code!(u64),
            },
            state: ident(&format!("{machine}State")),
            core: ident(&format!("__{machine}Core")),
            snake: snake.map(|name| unique(name, &mut uses)).collect(),
            variants: graph.states.iter().map(|state| respan(&state.name)).collect(),
            cells: cells.collect(),
            ordinals,
            has_clocks: plan.layout.has_clocks(),

            machine,
            machine_span,
        }
    }

    pub fn machine(&self) -> &str {
        &self.machine
    }

    /// `HeroEvent` for "Event".
    pub fn public(&self, suffix: &str) -> Ident {
        Ident::new(&format!("{}{suffix}", self.machine), self.machine_span)
    }

    /// `__HeroCall` for "Call".
    pub fn hidden(&self, suffix: &str) -> Ident {
        ident(&format!("__{}{suffix}", self.machine))
    }

    pub fn snake(&self, state: StateId) -> &str {
        &self.snake[state.0]
    }

    pub fn conduit(&self, conduit: ConduitId) -> &str {
        &self.snake[self.variants.len() + conduit.0]
    }

    pub fn variant(&self, state: StateId) -> &Ident {
        &self.variants[state.0]
    }

    pub fn cell(&self, cell: CellId) -> &Ident {
        &self.cells[cell.0]
    }

    pub fn ordinal(&self, rule: RuleId) -> usize {
        self.ordinals[rule.0]
    }

    pub fn slot(&self, slot: Slot) -> Ident {
        match slot {
            Slot::Data => ident("data"),
            Slot::Clock => CLOCK.ident(),
            Slot::Period(rule) => ident(&format!("period_{}", self.ordinal(rule))),
            Slot::Timer(rule) => ident(&format!("timer_{}", self.ordinal(rule))),
            Slot::LastDelay(rule) => ident(&format!("last_delay_{}", self.ordinal(rule))),
            Slot::Updated => ident("updated"),
            Slot::Ring => RING.ident(),
            Slot::Stack => STACK.ident(),
            Slot::Mounted => MOUNTED.ident(),
            Slot::Reported => ident("reported"),
            Slot::Started => STARTED.ident(),
        }
    }
}

impl Writer<'_> {
    /// `HeroState::Air`.
    pub fn state_value(&self, state: StateId) -> TokenStream {
        let ty = &self.names.state;
        let variant = self.names.variant(state);
        code!(#ty::#variant)
    }

    /// `HeroAirData`.
    pub fn data_name(&self, state: StateId) -> Ident {
        let own = &self.graph[state].name;
        let mut name = self.names.public(&if state == ROOT {
            "Data".to_owned()
        } else {
            format!("{}Data", key(own))
        });
        name.set_span(own.span());
        name
    }

    pub fn field_name(&self, field: FieldId) -> Ident {
        respan(&self.graph[field].name)
    }

    /// The field of its holder that a cell is.
    pub fn cell_field(&self, cell: CellId) -> Ident {
        match self.layout.cells[cell.0].region {
            Some(region) => ident(&format!("{}_region", self.names.snake(region))),
            None => ACTIVE.ident(),
        }
    }

    /// The word for `family` in the name of a routine.
    pub fn topic(&self, family: Family) -> String {
        match family {
            Family::Priority => "priority".to_owned(),
            Family::Event => "event".to_owned(),
            Family::Done => "done".to_owned(),
            Family::Answer => "answer".to_owned(),
            Family::Error => "error".to_owned(),
            Family::Always => "always".to_owned(),
            Family::Delegate(delegate) | Family::Multicast(delegate) | Family::Query(delegate) => {
                format!("delegate_{}", key(&self.graph.delegates[delegate].name))
            }
        }
    }

    /// `air_rule_2`.
    pub fn rule_name(&self, rule: RuleId) -> String {
        format!("{}_rule_{}", self.names.snake(self.graph[rule].state), self.names.ordinal(rule))
    }
}

/// An identifier of our own.
pub fn ident(name: &str) -> Ident {
    Ident::new(name, Span::mixed_site())
}

/// A span of our own at which rustc's errors point to the user's token.
pub fn at(user: Span) -> Span {
    Span::mixed_site().located_at(user)
}

pub fn respan(name: &Ident) -> Ident {
    let mut name = name.clone();
    name.set_span(Span::mixed_site());
    name
}

pub fn number(value: impl TryInto<u64>) -> Literal {
    Literal::u64_unsuffixed(value.try_into().unwrap_or(u64::MAX))
}

/// `name`, or `name_2` and so on if it is taken.
pub fn unique(mut name: String, uses: &mut HashMap<String, usize>) -> String {
    loop {
        let count = uses.entry(name.clone()).or_default();
        *count += 1;
        if *count == 1 {
            return name;
        }
        name = format!("{name}_{count}");
    }
}

pub fn snake_case(name: &str) -> String {
    let mut snake = String::new();
    let mut after_lowercase = false;
    for letter in name.chars() {
        if letter.is_ascii_uppercase() && after_lowercase {
            snake.push('_');
        }
        after_lowercase = letter.is_ascii_lowercase() || letter.is_ascii_digit();
        snake.push(letter.to_ascii_lowercase());
    }
    snake
}
