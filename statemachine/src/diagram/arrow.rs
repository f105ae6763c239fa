//! The arrows of a diagram, arranged so that no label lies on another.

use core::fmt;
use core::iter::successors;

use super::drawing::{Phrase, Route, Vertex};
use super::{Description, Node};
use crate::State;

/// A route or, in a crowded diagram, all routes from one vertex to another.
#[derive(Clone, Copy)]
pub struct Arrow<S> {
    pub from: Vertex<S>,
    pub to: Vertex<S>,
    owner: Node<S>,
    /// The position of its first route among those of `owner`.
    first: usize,
}

impl<S: State> Arrow<S> {
    fn has(self, route: &Route<S>) -> bool {
        route.from == self.from && route.to == self.to
    }

    fn all_routes(self) -> impl Iterator<Item = Route<S>> {
        self.owner.routes().skip(self.first).filter(move |route| self.has(route))
    }

    fn routes(self) -> impl Iterator<Item = Route<S>> {
        self.all_routes().take(if self.owner.description.is_crowded { usize::MAX } else { 1 })
    }

    fn meets_border(self) -> bool {
        self.from.is_frame() || self.to.is_frame() || self.from.frame() != self.to.frame()
    }

    /// Both languages can place a pair of arrows side by side, but only between plain states.
    fn crowds(self) -> bool {
        let most = if self.meets_border() { 1 } else { 2 };
        (self.from.is_frame() && self.to.is_frame()) || self.all_routes().nth(most).is_some()
    }

    fn is_first(self) -> bool {
        !self.owner.description.is_crowded
            || self.owner.routes().position(|route| self.has(&route)) == Some(self.first)
    }

    pub fn label(self) -> impl Iterator<Item = Phrase> {
        self.routes().enumerate().flat_map(|(index, route)| {
            (index > 0).then_some(("or", "")).into_iter().chain(route.label())
        })
    }

    pub fn is_fallback(self) -> bool {
        self.routes().all(|route| route.is_fallback)
    }

    /// The innermost frame that has both of its ends.
    fn frame(self) -> Node<S> {
        let (from, to) = (self.from.frame(), self.to.frame());
        successors(Some(from), |frame| frame.parent())
            .find(|frame| frame.frames(to))
            .unwrap_or(from)
    }

    /// A vertex to hold its label, if it meets the border of a frame.
    ///
    /// Both languages keep vertices apart, but not the labels of such arrows.
    pub fn caption(self) -> Option<Vertex<S>> {
        (self.owner.description.is_crowded && self.meets_border())
            .then_some(Vertex::Caption(self.owner, self.first))
    }
}

impl<S: State> Description<S> {
    /// The same, knowing whether any arrows would lie on each other if each route had its own.
    pub(super) fn arranged(mut self) -> Self {
        self.is_crowded = self.nodes().flat_map(Node::arrow_of_each_route).any(Arrow::crowds);
        self
    }
}

impl<S: State> Node<S> {
    fn arrow_of_each_route(self) -> impl Iterator<Item = Arrow<S>> {
        let routes = self.routes().enumerate();
        routes.map(move |(first, Route { from, to, .. })| Arrow { from, to, owner: self, first })
    }

    pub(super) fn arrows(self) -> impl Iterator<Item = Arrow<S>> {
        self.arrow_of_each_route().filter(|arrow| arrow.is_first())
    }

    /// Visits each caption that is drawn directly in this frame, with its arrow.
    pub(super) fn visit_captions(
        self,
        mut visit: impl FnMut(Vertex<S>, Arrow<S>) -> fmt::Result,
    ) -> fmt::Result {
        self.visit_captions_in(self, &mut visit)
    }

    fn visit_captions_in(
        self,
        frame: Self,
        visit: &mut impl FnMut(Vertex<S>, Arrow<S>) -> fmt::Result,
    ) -> fmt::Result {
        self.arrow_of_each_route().try_for_each(|arrow| match arrow.caption() {
            Some(caption) if arrow.frame() == frame && arrow.is_first() => visit(caption, arrow),
            _ => Ok(()),
        })?;
        self.children().try_for_each(|child| child.visit_captions_in(frame, visit))
    }
}
