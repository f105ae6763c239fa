//! Draws a chart: `shapes` says what is in it, `layout` where, and `svg` writes that.

mod layout;
mod shapes;
mod svg;

use std::fmt;

use statemachine::State;
use statemachine::diagram::{AnyState, Description, Node};

/// The page first shows a larger chart folded, so that its names can be read.
const MOST_AT_FIRST: usize = 48;

/// The layout engine has failed on a chart.
#[derive(Clone, Debug)]
pub struct DrawError(String);

impl fmt::Display for DrawError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the chart cannot be laid out: {}", self.0)
    }
}

impl std::error::Error for DrawError {}

/// A machine's chart as a whole SVG file, which follows the viewer's light or dark scheme.
///
/// What it draws is stable, but the exact text may change between releases.
///
/// # Errors
/// If the layout engine fails. No chart is known that makes it.
pub fn svg<S: State>(description: Description<S>) -> Result<String, DrawError> {
    let style = concat!("<style>", include_str!("chart.css"), "</style>");
    Ok(svg::write(&layout::place(shapes::of(description.erased(), &[]))?, style))
}

/// The same for the page, which has the style already. The states in `folded` hide what is inside them.
pub(crate) fn draw(
    description: Description<AnyState>,
    folded: &[usize],
) -> Result<String, DrawError> {
    Ok(svg::write(&layout::place(shapes::of(description, folded))?, ""))
}

fn depth(node: Node<AnyState>) -> usize {
    std::iter::successors(node.parent(), |node| node.parent()).count()
}

fn folds_from(description: Description<AnyState>, level: usize) -> Vec<usize> {
    description
        .nodes()
        .filter(|&node| depth(node) >= level && node.children().next().is_some())
        .map(Node::index)
        .collect()
}

/// For each depth, the states that are folded to show no more than that. The last folds nothing.
pub(crate) fn folds_by_depth(description: Description<AnyState>) -> Vec<Vec<usize>> {
    let deepest = description.nodes().map(depth).max().unwrap_or(1);
    (1..=deepest).map(|level| folds_from(description, level)).collect()
}

pub(crate) fn first_folds(description: Description<AnyState>) -> Vec<usize> {
    let mut depths: Vec<_> = description.nodes().map(depth).collect();
    depths.sort_unstable();
    depths.get(MOST_AT_FIRST).map_or_else(Vec::new, |too_deep| {
        folds_from(description, too_deep.saturating_sub(1).max(1))
    })
}
