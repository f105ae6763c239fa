//! A cycle of conduits would be a decision that never ends.

use crate::errors::Errors;
use crate::resolve::graph::{ConduitId, Graph, Lint, Target};

#[derive(Clone, Copy, PartialEq)]
enum Visit {
    New,
    OnPath,
    Finished,
}

/// A depth-first search with its own stack, since a chain of conduits has no bound on its length.
pub fn cut_cycles(graph: &mut Graph, errors: &mut Errors) {
    let mut visits = vec![Visit::New; graph.conduits.len()];
    for first in (0..graph.conduits.len()).map(ConduitId) {
        let mut path = Vec::from_iter((visits[first.0] == Visit::New).then_some((first, 0)));
        while let Some((conduit, index)) = path.pop() {
            let Some(branch) = graph[conduit].branches.get(index) else {
                visits[conduit.0] = Visit::Finished;
                continue;
            };
            visits[conduit.0] = Visit::OnPath;
            path.push((conduit, index + 1));
            let Some(Target::Conduit(next, span, _)) = branch.target else { continue };
            match visits[next.0] {
                Visit::New => path.push((next, 0)),
                Visit::Finished => {}
                Visit::OnPath => {
                    let name = &graph[next].name;
                    errors.report(span, format!("this branch leads back to conduit `{name}`, so the decision might never end; target a state instead"));
                    graph[conduit].branches[index].target = None;
                    graph.doubts.unsure.push(Lint::UnreachableState);
                }
            }
        }
    }
}
