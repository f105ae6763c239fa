//! Stage 2: a [`Definition`] to a [`Graph`].
//!
//! A first pass declares every name, and a second looks them up in rules and code. What cannot be
//! resolved is reported and marked as broken, so that later stages neither trip over it nor report it.

mod awaits;
mod clauses;
pub mod code;
mod conduits;
mod declarations;
pub mod devices;
mod escapes;
pub mod events;
pub mod graph;
mod intrinsics;
pub mod lifetimes;
mod locals;
mod names;
pub mod patterns;
mod queries;
mod rules;
mod saved_names;
pub mod statechart;

use std::collections::{HashMap, HashSet};

use proc_macro2::Ident;
use syn::ext::IdentExt;

use devices::Device;
use graph::{ConduitId, Doubts, Graph, StateId, TimeType};

use crate::errors::Errors;
use crate::parse::syntax::{self, Definition, Gaps};

const DEFAULT_QUEUE: u32 = 16;
const DEFAULT_SETTLE: u32 = 1000;

struct Resolver<'a> {
    errors: &'a mut Errors,
    graph: Graph,
    gaps: Gaps,
    state_ids: HashMap<String, StateId>,
    conduit_ids: HashMap<String, ConduitId>,
    event_ids: HashMap<String, usize>,
    delegate_ids: HashMap<String, usize>,
    field_ids: HashMap<String, HashMap<StateId, usize>>,
    /// Names that two states share. Nothing that uses one is resolved.
    ambiguous: HashSet<String>,
    /// Names of fields whose declaration has an error.
    lost_fields: HashSet<String>,
    suggestion_budget: usize,
    field_budget: usize,
    value_count: usize,
}

pub fn resolve(definition: Definition, errors: &mut Errors) -> Graph {
    let Definition {
        attributes,
        visibility,
        asyncness,
        name,
        generics,
        context,
        settings,
        clauses,
        mut gaps,
        mentions,
    } = definition;
    let graph = Graph {
        visibility,
        is_async: awaits::is_async(asyncness, settings.device.as_ref(), errors),
        error: settings.error,
        generics,
        context,
        events: None,
        delegates: Vec::new(),
        query_defaults: Vec::new(),
        time: settings.time.unwrap_or(TimeType::F32),
        queue: settings.queue.map_or(DEFAULT_QUEUE, |queue| queue.value),
        settle: settings.settle.map_or(DEFAULT_SETTLE, |settle| settle.value),
        fault: None,
        typestate: settings.typestate,
        dry_run: settings.dry_run,
        device: settings.device.map(|device| Device { output: device.output, is_declared: true }),
        states: Vec::new(),
        rules: Vec::new(),
        conduits: Vec::new(),
        doubts: Doubts { names: gaps.skipped.clone(), unsure: std::mem::take(&mut gaps.unsure) },
        mentions,
    };
    let mut resolver = Resolver {
        errors,
        graph,
        lost_fields: std::mem::take(&mut gaps.fields),
        gaps,
        state_ids: HashMap::new(),
        conduit_ids: HashMap::new(),
        event_ids: HashMap::new(),
        delegate_ids: HashMap::new(),
        field_ids: HashMap::new(),
        ambiguous: HashSet::new(),
        suggestion_budget: names::SUGGESTION_BUDGET,
        field_budget: names::SUGGESTION_BUDGET,
        value_count: 0,
    };
    resolver.declare_events(settings.events);
    resolver.declare_delegates(settings.delegates);
    let machine = syntax::State {
        attributes,
        keyword: syntax::StateKeyword::State,
        name,
        mount: None,
        clauses,
    };
    let mut bodies = Vec::new();
    resolver.declare_state(machine, None, &mut bodies);
    resolver.check_saved_names();
    resolver.learn_event_type(&bodies);
    for body in bodies {
        resolver.body(body);
    }
    resolver.fault(settings.fault);
    resolver.query_defaults();
    resolver.graph
}

/// A name as it is compared and shown: `r#type` is `type`.
pub fn key(name: &Ident) -> String {
    name.unraw().to_string()
}
