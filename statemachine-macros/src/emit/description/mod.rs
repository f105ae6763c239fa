//! The graph as text: the constant behind `Describe`, and the table in the machine's docs.
//!
//! The constant has one string for each state and conduit, which costs rustc next to nothing. The
//! runtime's `diagram/format.rs` gives their format, and checks the columns when the constant is evaluated.

mod rows;
mod table;

use proc_macro2::TokenStream;

use super::writing::Writer;
use super::writing::generics::Declared;
use super::writing::names::Names;
use crate::collections::{Gather, sort_by_key};
use crate::resolve::graph::{
    ConduitId, Goal, GoalKind, Graph, ROOT, StateId, StateKind, Target, all_goals,
};
use crate::resolve::key;
use crate::text;
use quote::quote_spanned;
use rows::Row;

/// A state or a conduit. The conduits are numbered after the states.
pub struct Node {
    kind: &'static str,
    name: String,
    parent: Option<StateId>,
    children: Vec<usize>,
    histories: String,
    mounted: Option<String>,
    condition: Option<String>,
    hooks: String,
    events: Vec<String>,
    rows: Vec<Row>,
}

/// The name that the runtime has for a column, and what goes into it.
type Column<T> = (&'static str, fn(&T) -> String);
const NODE_COLUMNS: [Column<Node>; 9] = [
    ("Kind", |node| node.kind.to_owned()),
    ("Name", |node| node.name.clone()),
    ("Parent", |node| node.parent.map(|parent| parent.0.to_string()).unwrap_or_default()),
    ("Children", |node| node.children.iter().map(usize::to_string).collect::<Vec<_>>().join(" ")),
    ("Histories", |node| node.histories.clone()),
    ("Mounted", |node| node.mounted.clone().unwrap_or_default()),
    ("Condition", |node| node.condition.clone().unwrap_or_default()),
    ("Hooks", |node| node.hooks.clone()),
    ("Events", |node| node.events.join(" ")),
];
const RULE_COLUMNS: [Column<Row>; 10] = [
    ("Id", |row| row.id.map(|id| id.to_string()).unwrap_or_default()),
    ("Effect", |row| row.effect.to_owned()),
    ("Trigger", |row| row.trigger.clone()),
    ("Guard", |row| row.guard.clone()),
    ("Target", |row| row.target.clone()),
    ("Goals", |row| row.goals.join(" ")),
    ("WayBack", |row| row.way_back.clone()),
    ("Value", |row| row.value.clone()),
    ("Attempt", |row| row.attempt.clone()),
    ("Action", |row| row.action.clone()),
];

fn write_line<T>(record: &mut String, columns: &[Column<T>], subject: &T) {
    for (_, text) in columns {
        record.push_str(&text(subject));
        record.push('\t');
    }
    record.truncate(record.trim_end_matches('\t').len());
}

fn record(node: &Node) -> String {
    let mut record = String::new();
    write_line(&mut record, &NODE_COLUMNS, node);
    for row in &node.rows {
        record.push('\n');
        write_line(&mut record, &RULE_COLUMNS, row);
    }
    record
}

/// The table for the machine's docs, and the impls that describe it.
pub fn table_and_impl(w: &Writer) -> (String, [TokenStream; 2]) {
    let nodes = nodes(w.graph);
    let Names { runtime, support, state, .. } = w.names;
    let machine = w.machine_type();
    let Declared { parameters, bounds } = w.declare(&w.plan.generics.machine);
    let records = nodes.iter().map(record);
    let node_columns = NODE_COLUMNS.map(|(name, _)| name);
    let rule_columns = RULE_COLUMNS.map(|(name, _)| name);
    let columns = code!([&[#(#node_columns),*], &[#(#rule_columns),*]]);
    let mut rows: Vec<&Row> = nodes.iter().gather(|node| &node.rows).collect();
    sort_by_key(&mut rows, |row| row.id);
    // Only a call that has the user's own span throughout gives the user's line.
    let lines = rows.iter().filter_map(|row| row.span).map(|span| quote_spanned!(span=> __line!()));
    let file = quote_spanned!(w.graph[ROOT].name.span()=> __file!());
    let items = [
        code!(impl #support::Charted for #state {
            const CHART: &'static #support::Chart = {
                use ::core::{file as __file, line as __line};
                &#support::chart::<Self>(#columns, &[#(#records),*], #file, &[#(#lines),*])
            };
            #[inline]
            fn node(self) -> usize { self as usize + 1 }
        }),
        code!(impl #parameters #runtime::Describe for #machine #bounds {
            const DESCRIPTION: #runtime::diagram::Description<#state> = #support::description(<#state as #support::Charted>::CHART);
        }),
    ];
    (table::markdown(&nodes), items)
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
        histories: String::new(),
        mounted: state.mount.as_ref().map(|mount| text::of_type(&mount.ty)),
        condition: None,
        hooks: rows::hooks(graph, state),
        events: if state.parent.is_none() { rows::events(graph) } else { Vec::new() },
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
            histories: String::new(),
            mounted: None,
            condition: conduit.condition.as_ref().map(|condition| condition.text.clone()),
            hooks: String::new(),
            events: Vec::new(),
            rows: rows::of_conduit(graph, ConduitId(index)),
        });
    }
    mark_histories(graph, &mut nodes);
    // Only the `initial`s have no number yet.
    let mut next = graph.rules.len()..;
    for node in &mut nodes {
        for row in &mut node.rows {
            row.id = row.id.or_else(|| next.next());
        }
    }
    nodes
}

/// Marks the states whose history is a goal somewhere.
fn mark_histories(graph: &Graph, nodes: &mut [Node]) {
    let mut mark = |goals: &[Goal]| {
        for goal in all_goals(goals) {
            let GoalKind::History { is_deep, .. } = goal.kind else { continue };
            let marks = &mut nodes[goal.state.0].histories;
            if !marks.contains(rows::history_mark(is_deep)) {
                marks
                    .insert_str(if is_deep { marks.len() } else { 0 }, rows::history_mark(is_deep));
            }
        }
    };
    for rule in &graph.rules {
        mark(rule.target().map_or(&[], Target::goals));
    }
    for conduit in &graph.conduits {
        for branch in &conduit.branches {
            mark(branch.target.as_ref().map_or(&[], Target::goals));
        }
    }
    for state in &graph.states {
        mark(&state.initial);
    }
}
