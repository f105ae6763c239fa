//! Which of the machine's generic parameters each generated type takes. Methods take the rest.

use super::layout::Layout;
use super::needs::Needs;
use crate::collections::{Gather, Set};
use crate::resolve::graph::{Events, GenericKind, Graph, ROOT, Rust, StateId, Variant};
use crate::tokens::{self, Token, starts_with};

/// Indices into the machine's generic parameters.
pub type Parameters = Set<usize>;

pub struct GenericsSplit {
    pub machine: Parameters,
    /// Those of the machine that none of its fields mention.
    pub phantom: Parameters,
    pub events: Parameters,
    /// All but the lifetimes that only events have.
    pub without_events: Parameters,
    /// For each state.
    pub data: Vec<Parameters>,
    /// For each cell.
    pub cells: Vec<Parameters>,
    /// For each predicate, the parameters that a type must have to carry it.
    pub predicates: Vec<Parameters>,
    /// The stored types that name an associated type of a parameter, each with the state that stores it.
    pub projections: Vec<(StateId, Rust)>,
    /// The parameters whose associated types those name.
    pub projected: Parameters,
}

impl GenericsSplit {
    pub fn new(graph: &Graph, layout: &Layout, needs: &Needs) -> Self {
        let parameters = &graph.generics.parameters;
        let events = match &graph.events {
            Some(Events::External(events)) => needed_by(graph, &events.ty),
            Some(Events::Declared { variants, .. }) => {
                let payloads = variants.iter().filter_map(|variant| variant.payload.as_ref());
                payloads
                    .gather(|payload| needed_by(graph, &tokens::read(payload.stream())))
                    .collect()
            }
            None => Parameters::new(),
        };
        let (mut data, mut cells) = (Vec::new(), vec![Parameters::new(); layout.cells.len()]);
        let mut stored = if needs.defers { events.clone() } else { Parameters::new() };
        for id in graph.state_ids() {
            let mut own: Parameters =
                graph[id].fields.iter().gather(|field| needed_by(graph, &field.ty)).collect();
            data.push(own.clone());
            own.extend(graph[id].mount.iter().gather(|mount| needed_by(graph, &mount.ty)));
            if !own.is_empty() {
                graph
                    .path_up(id, ROOT)
                    .for_each(|state| cells[layout.cell_of(state).0].extend(own.clone()));
                stored.extend(own);
            }
        }
        let inferable = inferable_from_context(graph);
        let is_phantom = |index: &usize| {
            parameters[*index].kind != GenericKind::Lifetime
                && !stored.contains(index)
                && (events.contains(index) || !inferable.contains(index))
        };
        let phantom: Parameters = (0..parameters.len()).filter(is_phantom).collect();
        let predicates =
            graph.generics.predicates.iter().map(|predicate| mentioned(graph, predicate)).collect();
        let projections = projections(graph, needs);
        let mut projected = Parameters::new();
        for (_, ty) in &projections {
            projected.extend(mentioned_where(graph, ty, is_projected));
        }
        let in_context =
            graph.context.as_ref().map(|context| mentioned(graph, &context.ty)).unwrap_or_default();
        let is_of_events = |index: &usize| {
            parameters[*index].kind == GenericKind::Lifetime
                && events.contains(index)
                && !stored.contains(index)
                && !in_context.contains(index)
        };
        Self {
            without_events: (0..parameters.len()).filter(|index| !is_of_events(index)).collect(),
            machine: stored.iter().chain(phantom.iter()).copied().collect(),
            phantom,
            events,
            data,
            cells,
            predicates,
            projections,
            projected,
        }
    }
}

fn projections(graph: &Graph, needs: &Needs) -> Vec<(StateId, Rust)> {
    let mut types = Vec::new();
    for id in graph.state_ids().filter(|_| !graph.generics.parameters.is_empty()) {
        types.extend(graph[id].fields.iter().map(|field| (id, field.ty.clone())));
        types.extend(graph[id].mount.iter().map(|mount| (id, mount.ty.clone())));
    }
    match graph.events.as_ref().filter(|_| needs.defers) {
        Some(Events::External(events)) => types.push((ROOT, events.ty.clone())),
        Some(Events::Declared { variants, .. }) => {
            let fields = variants.iter().gather(Variant::fields);
            types.extend(
                fields.filter(|field| field.conditions.is_empty()).map(|field| (ROOT, field.ty)),
            );
        }
        None => {}
    }
    types.retain(|(_, ty)| !mentioned_where(graph, ty, is_projected).is_empty());
    types
}

/// The parameters of a type that holds a `ty`. `I::Item` means nothing without the bounds of `I`, so
/// it brings along the parameters that those mention.
fn needed_by(graph: &Graph, ty: &[Token]) -> Parameters {
    let projected = mentioned_where(graph, ty, is_projected);
    let bounds = graph
        .generics
        .predicates
        .iter()
        .filter(|predicate| !mentioned(graph, &predicate[..1]).is_disjoint(&projected));
    bounds.gather(|predicate| mentioned(graph, predicate)).chain(mentioned(graph, ty)).collect()
}

fn is_projected(level: &[Token], index: usize) -> bool {
    starts_with(&level[index + 1..], "::")
        || level.get(index + 1).is_some_and(|next| next.is_word("as"))
}

fn mentioned(graph: &Graph, rust: &[Token]) -> Parameters {
    mentioned_where(graph, rust, |_, _| true)
}

fn mentioned_where(
    graph: &Graph,
    rust: &[Token],
    counts: impl Fn(&[Token], usize) -> bool,
) -> Parameters {
    let (parameters, mut found) = (&graph.generics.parameters, Parameters::new());
    if parameters.is_empty() {
        return found;
    }
    tokens::walk(rust, &mut |level, index| {
        let Some(word) = level[index].word() else { return };
        if index >= 2 && starts_with(&level[index - 2..], "::") || !counts(level, index) {
            return;
        }
        let quote = if index > 0 && level[index - 1].is_punct('\'') { "'" } else { "" };
        found.extend(
            parameters
                .iter()
                .position(|parameter| parameter.name.strip_prefix(quote) == Some(word)),
        );
    });
    found
}

/// The parameters that a caller's context settles: `C` in `Frame<C>`, and `T` in `C: Source<Item = T>`.
fn inferable_from_context(graph: &Graph) -> Parameters {
    let Some(context) = &graph.context else { return Parameters::new() };
    let is_whole = |level: &[Token], index: usize| !is_projected(level, index);
    let mut inferable = mentioned_where(graph, &context.ty, is_whole);
    for predicate in &graph.generics.predicates {
        let subject = mentioned(graph, &predicate[..1]);
        if !subject.is_empty() && subject.is_subset(&inferable) {
            inferable.extend(mentioned_where(graph, predicate, |level, index| {
                let is_output = index >= 2
                    && (level[index - 1].is_punct('=') || starts_with(&level[index - 2..], "->"));
                is_output && is_whole(level, index)
            }));
        }
    }
    inferable
}
