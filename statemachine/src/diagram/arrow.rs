//! The arrows of a diagram, arranged so that no label lies on another.

use core::fmt;
use core::iter::successors;

use super::Node;
use super::drawing::{Phrase, Route, Vertex};
use crate::State;

/// All routes from one vertex to another. As arrows of their own they would lie on each other.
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

    /// In a machine without frames, both languages place a pair of arrows side by side.
    fn stands_alone(self) -> bool {
        self.owner.routes().filter(|route| self.has(route)).count() == 2
            && self.owner.is_in_flat_machine()
    }

    fn routes(self) -> impl Iterator<Item = Route<S>> {
        let most = if self.stands_alone() { 1 } else { usize::MAX };
        self.owner.routes().skip(self.first).filter(move |route| self.has(route)).take(most)
    }

    fn is_first(self) -> bool {
        self.owner.routes().position(|route| self.has(&route)) == Some(self.first)
            || self.stands_alone()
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
        let meets_border =
            self.from.is_frame() || self.to.is_frame() || self.from.frame() != self.to.frame();
        meets_border.then_some(Vertex::Caption(self.owner, self.first))
    }
}

impl<S: State> Node<S> {
    pub(super) fn is_in_flat_machine(self) -> bool {
        let machine = successors(Some(self), |node| node.parent()).last().unwrap_or(self);
        !machine.children().any(Node::is_frame)
    }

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
