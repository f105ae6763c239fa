//! The states and conduits of a machine, read from the strings that the macro writes.

use core::any::TypeId;
use core::fmt::{self, Debug, Formatter};
use core::marker::PhantomData;

use super::format::{self, NodeColumn as Column};
use super::{Effect, GoalKind, Rule, RuleId};
use crate::State;

/// The graph of a machine whose states are `S`. It comes from [`Describe`](super::Describe).
#[derive(Clone, Copy, Debug)]
pub struct Description<S> {
    pub(crate) chart: &'static Chart,
    /// Set while it is drawn, if its arrows have to be joined and their labels boxed.
    pub(super) is_crowded: bool,
    states: PhantomData<S>,
}

/// A state, a conduit, or the machine itself.
#[derive(Clone, Copy)]
pub struct Node<S> {
    pub(super) description: Description<S>,
    pub(super) index: usize,
}

/// What a [`Node`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum NodeKind {
    /// A `state` with no states in it.
    Leaf,
    /// A `state` with states in it, or the machine.
    Compound,
    /// A `parallel`, whose states are its regions.
    Parallel,
    /// A `final`.
    Final,
    /// A `conduit`, whose rules are its branches.
    Conduit,
}

/// The states of a [`Description`] whose machine is not known. It has no values, so its nodes go by name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum AnyState {}

impl State for AnyState {
    const ALL: &'static [Self] = &[];

    fn name(self) -> &'static str {
        match self {}
    }

    fn parent(self) -> Option<Self> {
        match self {}
    }
}

impl fmt::Display for AnyState {
    fn fmt(&self, _: &mut Formatter) -> fmt::Result {
        match *self {}
    }
}

/// All that the macro writes of a machine.
#[derive(Debug)]
pub struct Chart {
    records: &'static [&'static str],
    pub(super) file: &'static str,
    /// By the id of the rule.
    pub(super) lines: &'static [u32],
    pub(crate) states: fn() -> TypeId,
}

/// The states of a macro machine.
pub trait Charted: State {
    /// Their machine's.
    const CHART: &'static Chart;

    /// Its place among the nodes.
    fn node(self) -> usize;
}

/// What generated code makes its constant with.
///
/// # Panics
/// At compile time, if the macro has written other `columns` than are read here.
#[must_use]
pub const fn chart<S: 'static>(
    columns: [&[&str]; 2],
    records: &'static [&'static str],
    file: &'static str,
    lines: &'static [u32],
) -> Chart {
    assert!(
        format::is_spelt(columns),
        "the macro and the runtime disagree on the columns of a description"
    );
    Chart { records, file, lines, states: TypeId::of::<S> }
}

/// For the constant of `Describe`.
#[must_use]
pub const fn description<S>(chart: &'static Chart) -> Description<S> {
    Description { chart, is_crowded: false, states: PhantomData }
}

impl<S: State> Description<S> {
    /// The machine itself, which has the outermost states as its children.
    #[must_use]
    pub const fn root(self) -> Node<S> {
        Node { description: self, index: 0 }
    }

    /// The node of `state`.
    #[must_use]
    pub fn node(self, state: S) -> Node<S> {
        Node { description: self, index: 1 + S::ALL.partition_point(|&other| other < state) }
    }

    /// The machine, then its states in written order, then its conduits.
    pub fn nodes(self) -> impl Iterator<Item = Node<S>> {
        (0..self.chart.records.len()).map(move |index| Node { description: self, index })
    }

    /// The names of the variants in its `events { … }`. With `events = Type;`, those that its rules name.
    pub fn events(self) -> impl Iterator<Item = &'static str> {
        self.root().column(Column::Events).unwrap_or_default().split_terminator(' ')
    }

    /// The same description, for code that takes that of any machine.
    #[must_use]
    pub const fn erased(self) -> Description<AnyState> {
        description(self.chart)
    }

    /// The rule that has `id`, with the node that it is written in.
    #[must_use]
    pub fn rule(self, id: RuleId) -> Option<(Node<S>, Rule<S>)> {
        self.nodes().find_map(|node| Some((node, node.all_rules().find(|rule| rule.id() == id)?)))
    }

    pub(super) fn numbered(self, number: &str) -> Option<Node<S>> {
        number.parse().ok().map(|index| Node { description: self, index })
    }
}

impl<S: State> Node<S> {
    /// Its name as it is written in the definition.
    #[must_use]
    pub fn name(self) -> &'static str {
        self.column(Column::Name).unwrap_or_default()
    }

    /// Its place in [`Description::nodes`].
    #[must_use]
    pub const fn index(self) -> usize {
        self.index
    }

    /// What it is.
    #[must_use]
    pub fn kind(self) -> NodeKind {
        format::kind(self.lines().next().unwrap_or_default())
    }

    /// The state that it is; `None` for the machine and for a conduit.
    #[must_use]
    pub fn state(self) -> Option<S> {
        S::ALL.get(self.index.checked_sub(1)?).copied()
    }

    /// The node that it is written in; `None` for the machine.
    #[must_use]
    pub fn parent(self) -> Option<Self> {
        self.description.numbered(self.column(Column::Parent)?)
    }

    /// The states that are written directly in it, and then the conduits.
    pub fn children(self) -> impl Iterator<Item = Self> {
        let numbers = self.column(Column::Children).unwrap_or_default().split(' ');
        numbers.filter_map(move |number| self.description.numbered(number))
    }

    /// Its `initial`, as a rule whose trigger is that word.
    #[must_use]
    pub fn initial(self) -> Option<Rule<S>> {
        self.all_rules().next().filter(|rule| rule.is_initial())
    }

    /// Its own rules, or a conduit's branches, in written order.
    pub fn rules(self) -> impl Iterator<Item = Rule<S>> {
        self.all_rules().filter(|rule| !rule.is_initial() && rule.effect() != Effect::Check)
    }

    /// The conditions in it that belong to no rule: a conduit's own `if`.
    pub fn checks(self) -> impl Iterator<Item = Rule<S>> {
        self.all_rules().filter(|rule| rule.effect() == Effect::Check)
    }

    /// The type of the machine that it `runs`, as it is written there.
    #[must_use]
    pub fn mounted(self) -> Option<&'static str> {
        self.column(Column::Mounted)
    }

    /// The text of a conduit's own `if`, without that word.
    #[must_use]
    pub fn condition(self) -> Option<&'static str> {
        self.column(Column::Condition)
    }

    /// Each of its hooks, as its head and the text of its code: `("enter", "{ *jumps = 0; }")`. `update`, `awaits` and
    /// `invariant` are among them, and so is the machine's `fault`.
    pub fn hooks(self) -> impl Iterator<Item = (&'static str, &'static str)> {
        self.column(Column::Hooks)
            .unwrap_or_default()
            .split('\x1e')
            .filter_map(|hook| hook.split_once('\x1f'))
    }

    /// The kinds of its history that are a goal somewhere.
    pub(super) fn histories(self) -> impl Iterator<Item = GoalKind> {
        self.column(Column::Histories)
            .unwrap_or_default()
            .split_inclusive(|_| true)
            .map(GoalKind::of)
    }

    fn lines(self) -> impl Iterator<Item = &'static str> {
        self.description.chart.records[self.index].split('\n')
    }

    fn column(self, which: Column) -> Option<&'static str> {
        which.of(self.lines().next()?)
    }

    fn all_rules(self) -> impl Iterator<Item = Rule<S>> {
        self.lines().skip(1).map(move |line| Rule { description: self.description, line })
    }
}

impl<S> PartialEq for Node<S> {
    fn eq(&self, other: &Self) -> bool {
        self.index == other.index
    }
}

impl<S> Eq for Node<S> {}

impl<S: State> Debug for Node<S> {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        out.debug_tuple("Node").field(&self.name()).finish()
    }
}
