//! What the inspector keeps for each type of machine.

use std::any::TypeId;
use std::sync::atomic::{AtomicBool, AtomicU64};

use serde_json::{Value, json};
use statemachine::diagram::{AnyState, Description, Effect, Node, NodeKind, Rule};

pub struct Chart {
    pub id: u32,
    pub identity: TypeId,
    pub description: Description<AnyState>,
    /// How often each rule has fired, in all instances.
    pub counts: Vec<AtomicU64>,
    pub state_breaks: Vec<AtomicBool>,
    pub rule_breaks: Vec<AtomicBool>,
}

impl Chart {
    pub fn new(id: u32, identity: TypeId, description: Description<AnyState>) -> Self {
        let rules = || {
            description.nodes().flat_map(|node| {
                node.initial().into_iter().chain(node.checks()).chain(node.rules())
            })
        };
        Self {
            id,
            identity,
            description,
            counts: rules().map(|_| AtomicU64::new(0)).collect(),
            state_breaks: description.nodes().map(|_| AtomicBool::new(false)).collect(),
            rule_breaks: rules().map(|_| AtomicBool::new(false)).collect(),
        }
    }

    /// The page's `Chart`.
    pub fn to_json(&self) -> Value {
        let rules = self.description.nodes().flat_map(|node| {
            node.checks().chain(node.rules()).map(move |rule| rule_to_json(node, rule))
        });
        json!({
            "name": self.description.root().name(),
            "nodes": self.description.nodes().map(node_to_json).collect::<Value>(),
            "rules": rules.collect::<Value>(),
            "firstFolds": crate::drawing::first_folds(self.description),
        })
    }
}

pub const fn kind_name(kind: NodeKind) -> &'static str {
    match kind {
        NodeKind::Compound => "compound",
        NodeKind::Parallel => "parallel",
        NodeKind::Final => "final",
        NodeKind::Conduit => "conduit",
        _ => "leaf",
    }
}

fn node_to_json(node: Node<AnyState>) -> Value {
    json!({
        "name": node.name(),
        "kind": kind_name(node.kind()),
        "parent": node.parent().map(Node::index),
        "mounted": node.mounted(),
        "hooks": node.hooks().collect::<Vec<_>>(),
    })
}

fn rule_to_json(node: Node<AnyState>, rule: Rule<AnyState>) -> Value {
    json!({
        "id": rule.id().index(),
        "node": node.index(),
        "trigger": rule.trigger(),
        "guard": rule.guard(),
        "attempt": rule.attempt(),
        "target": rule.target(),
        "value": rule.value(),
        "action": rule.action(),
        "isQuery": rule.effect() == Effect::Return,
    "isCheck": rule.effect() == Effect::Check,
        "file": rule.file(),
        "line": rule.line(),
    })
}
