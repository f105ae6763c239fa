//! What a typed view needs: one active leaf, known payloads, and a free name for each leaf's type.

use std::collections::HashSet;

use crate::errors::Errors;
use crate::resolve::graph::{Events, Graph, ROOT};
use crate::resolve::key;

pub fn check(graph: &mut Graph, errors: &mut Errors) {
    let Some(span) = graph.typestate else { return };
    let with_data = graph.states[1..].iter().filter(|state| !state.fields.is_empty());
    let mut taken: HashSet<String> =
        with_data.map(|state| format!("{}Data", key(&state.name))).collect();
    taken.extend(["State", "Typed"].map(str::to_owned));
    taken.extend(graph.events.as_ref().map(|_| "Event".to_owned()));
    taken.extend(graph[ROOT].fields.first().map(|_| "Data".to_owned()));
    taken.extend(
        graph.delegates.iter().find(|own| own.output.is_none()).map(|_| "Delegates".to_owned()),
    );
    let mut leaves = graph.tips(ROOT).into_iter().map(|leaf| &graph[leaf].name);

    if graph.is_async {
        errors.report(span, "a typed view has no type for a call that is dropped midway; remove `typestate`, or `async`");
    } else if graph.error.is_some() {
        errors.report(
            span,
            "a typed view has no type for a call that fails; remove `typestate`, or `error`",
        );
    } else if let Some(parallel) = graph.state_ids().find(|&state| graph.is_parallel(state)) {
        let name = &graph[parallel].name;
        errors.report(span, format!("a typed view needs one active leaf, and parallel `{name}` has several; remove `typestate`, or make the regions machines of their own"));
    } else if matches!(graph.events, Some(Events::External(_))) {
        errors.report(span, "a typed view has a method for each event, so it has to see their payloads; declare them with `events { … }`");
    } else if let Some(name) = leaves.find(|name| taken.contains(&key(name))) {
        let ty = format!("{}{}", key(&graph[ROOT].name), key(name));
        errors.report(
            name.span(),
            format!("the type of this leaf would be `{ty}`, which is taken; rename the state"),
        );
    } else {
        return;
    }
    graph.typestate = None;
}
