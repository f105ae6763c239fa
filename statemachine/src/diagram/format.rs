//! The columns and words of a description, and the test that the macro has written just these.
//!
//! There is one string for each node: the machine, its states in written order, and its conduits. Its
//! first line has the node's columns, divided by tabs, and each further line has those of a rule. Nodes
//! refer to each other by position. Empty columns at the end are left out.

use super::{Effect, NodeKind};

macro_rules! columns {
    ($name:ident: $($(#[$doc:meta])* $column:ident),*) => {
        #[derive(Clone, Copy)]
        pub enum $name { $($(#[$doc])* $column),* }

        impl $name {
            const SPELLING: &[&str] = &[$(stringify!($column)),*];

            /// This column of `line`, unless it is empty.
            pub fn of(self, line: &'static str) -> Option<&'static str> {
                line.split('\t').nth(self as usize).filter(|text| !text.is_empty())
            }
        }
    };
}

columns! {
    NodeColumn: Kind, Name, Parent, Children,
    /// `H` and `D`, if its shallow and its deep history are a goal somewhere.
    Histories, Mounted, Condition,
    /// Each is a head, U+001F, its code and U+001E.
    Hooks, Events
}

columns! {
    RuleColumn: Id, Effect, Trigger, Guard, Target,
    /// For each goal: `?` if it follows an `else`, `H` or `D` for a history, and its node's position.
    Goals, WayBack, Value, Attempt, Action
}

const KINDS: [(&str, NodeKind); 5] = [
    ("leaf", NodeKind::Leaf),
    ("compound", NodeKind::Compound),
    ("parallel", NodeKind::Parallel),
    ("final", NodeKind::Final),
    ("conduit", NodeKind::Conduit),
];

const EFFECTS: [(&str, Effect); 10] = [
    ("stay", Effect::Stay),
    ("go", Effect::Go),
    ("reenter", Effect::Reenter),
    ("push", Effect::Push),
    ("pop", Effect::Pop),
    ("revert", Effect::Revert),
    ("defer", Effect::Defer),
    ("forward", Effect::Forward),
    ("return", Effect::Return),
    ("check", Effect::Check),
];

pub fn kind(line: &'static str) -> NodeKind {
    meaning(&KINDS, NodeColumn::Kind.of(line))
}

pub fn effect(line: &'static str) -> Effect {
    meaning(&EFFECTS, RuleColumn::Effect.of(line))
}

fn meaning<T: Copy>(words: &[(&str, T)], word: Option<&str>) -> T {
    let found = words.iter().find(|(known, _)| Some(*known) == word);
    found.expect("the macro writes only words that the runtime knows").1
}

/// Whether the macro's names for the columns of a node and of a rule are those above, in that order.
pub const fn is_spelt([node, rule]: [&[&str]; 2]) -> bool {
    are_same(node, NodeColumn::SPELLING) && are_same(rule, RuleColumn::SPELLING)
}

const fn are_same(first: &[&str], second: &[&str]) -> bool {
    match (first, second) {
        ([own, first @ ..], [other, second @ ..]) => {
            is_same(own.as_bytes(), other.as_bytes()) && are_same(first, second)
        }
        _ => first.len() == second.len(),
    }
}

const fn is_same(first: &[u8], second: &[u8]) -> bool {
    match (first, second) {
        ([own, first @ ..], [other, second @ ..]) => *own == *other && is_same(first, second),
        _ => first.len() == second.len(),
    }
}

#[cfg(test)]
mod tests {
    use super::{NodeColumn, RuleColumn, is_spelt};

    #[test]
    fn columns_that_are_moved_renamed_or_missing_are_noticed() {
        let rule = RuleColumn::SPELLING;
        let node = <[&str; 9]>::try_from(NodeColumn::SPELLING).unwrap();
        let (mut moved, mut renamed) = (node, node);
        moved.swap(0, 1);
        renamed[0] = "Kin";
        let verdicts = [&node[..], &moved, &renamed, &node[..8]].map(|node| is_spelt([node, rule]));
        assert_eq!(verdicts, [true, false, false, false]);
    }
}
