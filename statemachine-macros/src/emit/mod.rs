//! Stage 5: a [`Plan`] to tokens. It cannot fail.
//!
//! The public type wraps a private core, whose small methods are called routines here. A routine is
//! written only once something has asked to call it, and the user's code is written exactly once.

/// Like `quote!`, but the locals that it writes can neither see nor shadow the user's.
macro_rules! code {
    ($($tokens:tt)*) => { quote::quote_spanned!(proc_macro2::Span::mixed_site()=> $($tokens)*) };
}

mod access;
mod api;
mod arms;
mod build;
mod call;
mod catalogue;
mod compact;
mod conduits;
mod delegates;
mod description;
mod devices;
mod editor;
mod generics;
mod history;
mod hooks;
mod inlining;
mod inspect;
mod lifecycle;
mod loading;
mod mounts;
mod names;
mod patterns;
mod public_types;
mod routines;
mod saving;
mod select;
mod settling;
mod signals;
mod start_in;
mod step;
mod storage;
mod sync;
mod tick;
mod timers;
mod traits;
mod transition;
mod typestate;
mod user_code;
mod warnings;

use std::cell::RefCell;
use std::collections::{HashMap, HashSet};

use proc_macro2::{TokenStream, TokenTree};

use names::Names;
use routines::Requests;

use crate::errors::Warning;
use crate::plan::Plan;
use crate::plan::layout::Layout;
use crate::plan::needs::Needs;
use crate::plan::sharing::{self, Family};
use crate::resolve::graph::{Graph, HookKind, RuleId, StateId};

struct Emitter<'a> {
    plan: &'a Plan<'a>,
    graph: &'a Graph,
    layout: &'a Layout,
    needs: &'a Needs,
    names: Names,
    requests: RefCell<Requests>,
    /// The rules that a state has of each family.
    rules: HashMap<(Family, StateId), Vec<RuleId>>,
    /// The states that have rules of a family somewhere inside them.
    has_rules_inside: HashSet<(Family, StateId)>,
    duties: HashMap<HookKind, hooks::Duties>,
    /// Its routines are inlined for each leaf.
    is_small: bool,
    /// Its hooks and transitions take their compact form.
    is_large: bool,
}

pub struct Options<'a> {
    /// Parts of the user's code are missing, so what is left may look unused.
    pub has_errors: bool,
    pub warnings: &'a [Warning],
    /// The runtime's `testing` feature is on.
    pub is_for_tests: bool,
}

pub fn emit(plan: &Plan, runtime: &TokenTree, options: &Options) -> TokenStream {
    let emitter = Emitter::new(plan, runtime);
    let mut items = emitter.public_types();
    items.extend(emitter.api());
    items.extend(emitter.trait_impls());
    items.extend(options.is_for_tests.then(|| emitter.start_in_impl()));
    items.extend(plan.typestates.iter().flat_map(|typestates| emitter.typestates(typestates)));
    emitter.request_unreached_code();
    let routines = emitter.routines();
    items.extend(emitter.storage_types());
    items.extend(emitter.call_type());
    items.extend(emitter.selection_types());
    items.extend(emitter.conduit_types());
    items.push(routines);
    items.extend(emitter.described_machine());
    let quiet = options.has_errors.then(|| code!(#[allow(unused, nonstandard_style)]));
    let editor_paths = emitter.editor_paths();
    let serde_items = emitter.serde_items(quiet.as_ref());
    let warnings = warnings::warnings(plan.graph, options.warnings);
    code!(#editor_paths #(#quiet #items)* #serde_items #warnings)
}

impl<'a> Emitter<'a> {
    fn new(plan: &'a Plan<'a>, runtime: &TokenTree) -> Self {
        let graph = plan.graph;
        let mut emitter = Self {
            plan,
            graph,
            layout: &plan.layout,
            needs: &plan.needs,
            names: Names::new(plan, runtime),
            requests: RefCell::default(),
            rules: HashMap::new(),
            has_rules_inside: HashSet::new(),
            duties: HashMap::new(),
            is_small: inlining::is_small(graph),
            is_large: compact::is_large(graph),
        };
        for id in graph.rule_ids() {
            let Some(family) = sharing::family(&graph[id]) else { continue };
            emitter.rules.entry((family, graph[id].state)).or_default().push(id);
            for outer in graph.lineage(graph[id].state).skip(1) {
                if !emitter.has_rules_inside.insert((family, outer)) {
                    break;
                }
            }
        }
        emitter.duties =
            HookKind::ALL.into_iter().map(|kind| (kind, emitter.collect_duties(kind))).collect();
        emitter
    }

    fn rules_of(&self, family: Family, state: StateId) -> &[RuleId] {
        self.rules.get(&(family, state)).map_or(&[], Vec::as_slice)
    }

    /// Whether `state`, or one inside it, has a rule of `family`.
    fn answers(&self, family: Family, state: StateId) -> bool {
        self.rules.contains_key(&(family, state))
            || self.has_rules_inside.contains(&(family, state))
    }

    fn is_shared(&self, rule: RuleId) -> bool {
        self.plan.sharing[rule.0].is_shared
    }
}
