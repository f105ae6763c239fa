//! The graph as text: the constant behind `Describe`, and the table in the machine's docs.
//!
//! The constant has one string for each state and conduit, which costs rustc next to nothing. The
//! runtime's `diagram/description.rs` gives their format.

mod rows;
mod table;

use std::collections::HashSet;

use proc_macro2::TokenStream;

use super::writing::Writer;
use super::writing::generics::Declared;
use super::writing::names::Names;
use crate::resolve::graph::{ConduitId, GoalKind, Graph, StateId, StateKind, Target, all_goals};
use crate::resolve::key;
use crate::text;
use rows::Row;

/// A state or a conduit. The conduits are numbered after the states.
pub struct Node {
    kind: &'static str,
    name: String,
    parent: Option<StateId>,
    children: Vec<usize>,
    mounted: Option<String>,
    condition: Option<String>,
    rows: Vec<Row>,
}

impl Node {
    fn record(&self, id: usize, histories: &HashSet<(usize, bool)>) -> String {
        let children: Vec<String> = self.children.iter().map(usize::to_string).collect();
        let histories: String = [false, true]
            .into_iter()
            .filter(|&is_deep| histories.contains(&(id, is_deep)))
            .map(rows::history_mark)
            .collect();
        let header: [&str; 7] = [
            self.kind,
            &self.name,
            &self.parent.map(|parent| parent.0.to_string()).unwrap_or_default(),
            &children.join(" "),
            &histories,
            self.mounted.as_deref().unwrap_or_default(),
            self.condition.as_deref().unwrap_or_default(),
        ];
        let mut lines = vec![header.join("\t")];
        lines.extend(self.rows.iter().map(|row| {
            let goals = row.goals.join(" ");
            [row.effect, &row.trigger, &row.guard, &row.target, &goals, &row.way_back].join("\t")
        }));
        lines.iter().map(|line| line.trim_end_matches('\t')).collect::<Vec<_>>().join("\n")
    }
}

/// The table for the machine's docs, and its impl of `Describe`.
pub fn table_and_impl(w: &Writer) -> (String, TokenStream) {
    let nodes = nodes(w.graph);
    let Names { runtime, support, state, .. } = w.names;
    let machine = w.machine_type();
    let Declared { parameters, bounds } = w.declare(&w.plan.generics.machine);
    let histories = histories(w.graph);
    let records = nodes.iter().enumerate().map(|(id, node)| node.record(id, &histories));
    (
        table::markdown(&nodes),
        code!(impl #parameters #runtime::Describe for #machine #bounds {
            const DESCRIPTION: #runtime::diagram::Description<#state> = #support::description(&[#(#records),*]);
        }),
    )
}

fn nodes(graph: &Graph) -> Vec<Node> {
    let states = graph.states.iter().map(|state| Node {
        kind: match state.kind {
            StateKind::Leaf => "leaf",
            StateKind::Final => "final",
            StateKind::Compound => "compound",
            StateKind::Parallel => "parallel",
        },
        name: key(&state.name),
        parent: state.parent,
        children: state.children.iter().map(|child| child.0).collect(),
        mounted: state.mount.as_ref().map(|mount| text::of_type(&mount.ty)),
        condition: None,
        rows: rows::of_state(graph, state),
    });
    let mut nodes: Vec<Node> = states.collect();
    for (index, conduit) in graph.conduits.iter().enumerate() {
        nodes[conduit.state.0].children.push(rows::conduit_number(graph, ConduitId(index)));
        nodes.push(Node {
            kind: "conduit",
            name: key(&conduit.name),
            parent: Some(conduit.state),
            children: Vec::new(),
            mounted: None,
            condition: conduit.condition.as_ref().map(|condition| condition.text.clone()),
            rows: rows::of_conduit(graph, conduit),
        });
    }
    nodes
}

/// The states whose history is a goal somewhere, and whether it is the deep one.
fn histories(graph: &Graph) -> HashSet<(usize, bool)> {
    let branches = graph.conduits.iter().flat_map(|conduit| &conduit.branches);
    let targets = (graph.rules.iter().filter_map(|rule| rule.target()))
        .chain(branches.filter_map(|branch| branch.target.as_ref()));
    let initials = graph.states.iter().map(|state| state.initial.as_slice());
    (targets.map(Target::goals).chain(initials).flat_map(all_goals))
        .filter_map(|goal| match goal.kind {
            GoalKind::History { is_deep, .. } => Some((goal.state.0, is_deep)),
            GoalKind::Enter(_) => None,
        })
        .collect()
}
