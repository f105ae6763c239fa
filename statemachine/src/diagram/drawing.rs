//! What a diagram shows, in whichever language: its vertices, the routes between them and their words.

use core::fmt::{self, Display, Formatter};
use core::iter::successors;

use super::{Effect, Goal, GoalKind, Node, NodeKind, Rule, Written};
use crate::State;

/// An end of an arrow. It displays as an identifier, which is never a name: that could be a keyword.
#[derive(Clone, Copy, PartialEq)]
pub enum Vertex<S> {
    Node(Node<S>),
    /// Stands for a frame inside that frame, as neither language can join a frame to its contents.
    Tag(Node<S>),
    /// The dot from which `initial` leads.
    Start(Node<S>),
    History(Node<S>, GoalKind),
    /// Where the `pop`, `last` or `revert` of a node's nth rule leads.
    WayBack(Node<S>, usize),
    /// Holds the label of the arrow that a node's nth route takes.
    Caption(Node<S>, usize),
}

impl<S> Display for Vertex<S> {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        match self {
            Self::Node(node) => write!(out, "s{}", node.index),
            Self::Tag(node) => write!(out, "s{}_tag", node.index),
            Self::Start(node) => write!(out, "s{}_start", node.index),
            Self::History(node, GoalKind::DeepHistory) => write!(out, "s{}_deep", node.index),
            Self::History(node, _) => write!(out, "s{}_history", node.index),
            Self::WayBack(node, rule) => write!(out, "s{}_back{rule}", node.index),
            Self::Caption(node, route) => write!(out, "s{}_label{route}", node.index),
        }
    }
}

impl<S: State> Vertex<S> {
    /// The frame, or the machine, in which it is drawn. For a caption, its arrow decides that.
    pub fn frame(self) -> Node<S> {
        match self {
            Self::Tag(frame) | Self::Start(frame) | Self::History(frame, _) => frame,
            Self::Node(node) | Self::WayBack(node, _) | Self::Caption(node, _) => {
                successors(node.parent(), |outer| outer.parent())
                    .find(|outer| outer.is_frame())
                    .unwrap_or(node)
            }
        }
    }

    pub fn is_frame(self) -> bool {
        matches!(self, Self::Node(node) if node.is_frame())
    }
}

/// The way from one vertex to another that a single rule takes.
#[derive(Clone, Copy)]
pub struct Route<S> {
    pub from: Vertex<S>,
    pub to: Vertex<S>,
    /// The rule whose words it bears.
    rule: Option<Rule<S>>,
    pub is_fallback: bool,
}

/// A line of a label, in two pieces that are joined by a space.
pub type Phrase = (&'static str, &'static str);

impl<S: State> Route<S> {
    pub fn label(self) -> impl Iterator<Item = Phrase> {
        let manner = self.rule.and_then(|rule| match rule.effect() {
            Effect::Push => Some(("(push)", "")),
            Effect::Reenter => Some(("(reenter)", "")),
            _ => None,
        });
        let fallback = self.is_fallback.then_some(("else", ""));
        self.rule.into_iter().flat_map(rule_phrases).flatten().chain(manner).chain(fallback)
    }
}

fn rule_phrases<S: State>(rule: Rule<S>) -> [Option<Phrase>; 3] {
    let trigger = Some((rule.trigger(), "")).filter(|(trigger, _)| !trigger.is_empty());
    let keyword = if rule.effect() == Effect::Defer { "for" } else { "return" };
    [trigger, rule.guard().map(|guard| ("if", guard)), rule.value().map(|value| (keyword, value))]
}

/// The phrases, escaped by `escape` and divided by `separator`.
pub fn write_phrases(
    out: &mut Formatter,
    phrases: impl IntoIterator<Item = Phrase>,
    separator: &str,
    escape: fn(&mut Formatter, &str) -> fmt::Result,
) -> fmt::Result {
    for (index, (first, second)) in phrases.into_iter().enumerate() {
        out.write_str(if index == 0 { "" } else { separator })?;
        escape(out, first)?;
        out.write_str(if second.is_empty() { "" } else { " " })?;
        escape(out, second)?;
    }
    Ok(())
}

pub fn history_symbol(kind: GoalKind) -> &'static str {
    if kind == GoalKind::DeepHistory { "H*" } else { "H" }
}

pub fn indent(depth: usize) -> impl Display {
    Written(move |out: &mut Formatter| write!(out, "{:1$}", "", depth * 2))
}

impl<S: State> Node<S> {
    /// Whether it is drawn around other states. A conduit in a leaf is drawn beside that leaf.
    pub(super) fn is_frame(self) -> bool {
        self.children().next().is_some_and(|child| child.state().is_some())
    }

    pub(super) fn is_region(self) -> bool {
        let in_parallel = self.parent().map(Self::kind) == Some(NodeKind::Parallel);
        in_parallel && self.state().is_some()
    }

    /// Whether it is a frame, and `inner` is itself or lies in it.
    pub(super) fn frames(self, inner: Self) -> bool {
        self.is_frame() && successors(Some(inner), |node| node.parent()).any(|node| node == self)
    }

    /// Whether it is a frame that has something to write on its tag, or an arrow that ends there.
    pub(super) fn has_tag(self) -> bool {
        let starts_at_tag = |route: Route<S>| matches!(route.from, Vertex::Tag(_));
        self.notes().next().is_some() || self.routes().any(starts_at_tag) || self.leads_to_tag(self)
    }

    fn leads_to_tag(self, frame: Self) -> bool {
        self.routes().any(|route| matches!(route.to, Vertex::Tag(node) if node == frame))
            || self.children().any(|child| child.leads_to_tag(frame))
    }

    /// What its box says first. The box of a frame is its tag.
    pub(super) fn title(self) -> Phrase {
        if self.is_frame() { ("in", self.name()) } else { (self.name(), "") }
    }

    /// The lines below its name: what it runs, its condition, and its rules that lead nowhere else.
    pub(super) fn notes(self) -> impl Iterator<Item = impl Iterator<Item = Phrase>> {
        let facts = [("runs", self.mounted()), ("if", self.condition())];
        let facts = facts.map(|(word, text)| text.map(|text| [Some((word, text)), None, None]));
        let is_note = move |rule: &Rule<S>| {
            rule.target().is_none() || rule.goals().any(|goal| self.is_loop(*rule, goal))
        };
        let rules = self.rules().filter(is_note).map(|rule| {
            let [trigger, guard, value] = rule_phrases(rule);
            [trigger, guard, rule.target().map(|target| ("=>", target)).or(value)]
        });
        facts.into_iter().flatten().chain(rules).map(|phrases| phrases.into_iter().flatten())
    }

    /// A loop gets no arrow: Graphviz piles up their labels, and Mermaid drops all but one.
    fn is_loop(self, rule: Rule<S>, goal: Goal<S>) -> bool {
        goal.node() == self && goal.kind() == GoalKind::Plain && rule.way_back().is_none()
    }

    /// The vertex and the word of each of its `pop`, `last` and `revert`.
    pub(super) fn ways_back(self) -> impl Iterator<Item = (Vertex<S>, &'static str)> {
        let rules = self.rules().enumerate();
        rules
            .filter_map(move |(index, rule)| Some((Vertex::WayBack(self, index), rule.way_back()?)))
    }

    pub(super) fn initial_routes(self) -> impl Iterator<Item = Route<S>> {
        self.initial().into_iter().flat_map(Rule::goals).map(move |goal| Route {
            from: Vertex::Start(self),
            to: self.end_at(goal),
            rule: None,
            is_fallback: goal.is_fallback(),
        })
    }

    pub(super) fn routes(self) -> impl Iterator<Item = Route<S>> {
        self.rules().enumerate().flat_map(move |(index, rule)| {
            let way_back = rule.way_back().map(|_| Vertex::WayBack(self, index));
            // The machine has no frame, so its routes always start at its tag.
            let from = if self.parent().is_some() { Vertex::Node(self) } else { Vertex::Tag(self) };
            let first = way_back.map(|to| Route { from, to, rule: Some(rule), is_fallback: false });
            let goals = rule.goals().filter(move |&goal| !self.is_loop(rule, goal));
            first.into_iter().chain(goals.map(move |goal| {
                let from = if self.frames(goal.node()) { Vertex::Tag(self) } else { from };
                Route {
                    from: way_back.unwrap_or(from),
                    to: self.end_at(goal),
                    rule: way_back.is_none().then_some(rule),
                    is_fallback: goal.is_fallback(),
                }
            }))
        })
    }

    /// Where an arrow from here to `goal` ends.
    fn end_at(self, goal: Goal<S>) -> Vertex<S> {
        match goal.kind() {
            GoalKind::Plain if goal.node().frames(self) => Vertex::Tag(goal.node()),
            GoalKind::Plain => Vertex::Node(goal.node()),
            kind => Vertex::History(goal.node(), kind),
        }
    }
}
