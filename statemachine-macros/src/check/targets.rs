//! Targets that no legal configuration answers to.

use crate::collections::sort_by_key;
use crate::errors::{Errors, Reported};
use crate::resolve::graph::{
    Effect, Goal, GoalKind, Graph, Lint, Rule, StateId, StateKind, Target,
};
use crate::resolve::statechart::Way;

type Verdict = Result<(), Reported>;

pub fn check_initials(graph: &mut Graph, errors: &mut Errors) {
    for state in graph.state_ids() {
        if check_initial(graph, state, errors).is_err() {
            graph.replace_initial(state);
        }
    }
}

fn check_initial(graph: &Graph, state: StateId, errors: &mut Errors) -> Verdict {
    let (name, mut goals) = (&graph[state].name, graph[state].initial.as_slice());
    check_goals(graph, goals, errors)?;
    check_held(graph, state, goals, &format!("the `initial` of `{name}`"), errors)?;
    while let Some(goal) = goals.iter().find(|goal| goal.state == state) {
        let GoalKind::History { fallback: Some(fallback), .. } = &goal.kind else {
            let first = &graph[graph[state].children[0]].name;
            return Err(errors.report(
                goal.span,
                format!("`{name}` has no history when it is first entered; add `else {first}`"),
            ));
        };
        goals = fallback;
    }
    Ok(())
}

pub fn check_branches(graph: &mut Graph, errors: &mut Errors) {
    for conduit in 0..graph.conduits.len() {
        for index in 0..graph.conduits[conduit].branches.len() {
            let target = graph.conduits[conduit].branches[index].target.as_ref();
            if target.is_some_and(|target| check_goals(graph, target.goals(), errors).is_err()) {
                graph.conduits[conduit].branches[index].target = None;
                graph.doubts.unsure.push(Lint::UnreachableState);
            }
        }
    }
}

pub fn check_transitions(graph: &mut Graph, errors: &mut Errors) {
    for id in graph.rule_ids() {
        let rule = &graph[id];
        let Some(target) = rule.target() else { continue };
        let verdict = check_goals(graph, target.goals(), errors).and_then(|()| {
            graph.ways(rule).into_iter().try_for_each(|way| check_way(graph, rule, way, errors))
        });
        if verdict.is_err() {
            graph[id].effect = Effect::Broken;
            graph.doubts.unsure.push(Lint::UnreachableState);
        }
    }
}

/// The goals of one target must be able to be active together.
fn check_goals(graph: &Graph, goals: &[Goal], errors: &mut Errors) -> Verdict {
    for goal in goals {
        let GoalKind::History { fallback, .. } = &goal.kind else { continue };
        let name = &graph[goal.state].name;
        if graph[goal.state].children.is_empty() {
            return Err(errors.report(goal.span, format!("`{name}` has no children, so it has no history; target `{name}` itself, or the history of the state around it")));
        }
        let fallback = fallback.as_deref().unwrap_or_default();
        check_goals(graph, fallback, errors)?;
        check_held(
            graph,
            goal.state,
            fallback,
            &format!("the `else` of `history {name}`"),
            errors,
        )?;
    }
    // In written order of the states, any clash shows between neighbours.
    let mut order: Vec<usize> = (0..goals.len()).collect();
    sort_by_key(&mut order, |&index| (goals[index].state, goals[index].is_history()));
    for pair in order.windows(2) {
        let (first, second) = (&goals[pair[0]], &goals[pair[1]]);
        let (outer, inner) = (&graph[first.state].name, &graph[second.state].name);
        let message = if first.is_history() && graph.covers(first.state, second.state) {
            format!(
                "`history {outer}` already decides what is active inside `{outer}`; keep one of the two targets"
            )
        } else if first.state == second.state && !second.is_history() {
            format!("`{outer}` is named twice; keep one")
        } else if !graph.covers(first.state, second.state)
            && !graph.is_parallel(graph.common_ancestor(first.state, second.state))
        {
            format!(
                "`{outer}` and `{inner}` are in one region, so they cannot both be active; keep one"
            )
        } else {
            continue;
        };
        return Err(errors.report(goals[pair[0].max(pair[1])].span, message));
    }
    Ok(())
}

fn check_held(
    graph: &Graph,
    outer: StateId,
    goals: &[Goal],
    what: &str,
    errors: &mut Errors,
) -> Verdict {
    let Some(stray) = goals.iter().find(|goal| !graph.holds(outer, goal)) else { return Ok(()) };
    let (name, outer) = (&graph[stray.state].name, &graph[outer].name);
    Err(errors.report(
        stray.span,
        format!("`{name}` is not inside `{outer}`; {what} must name a state inside it"),
    ))
}

fn check_way(graph: &Graph, rule: &Rule, way: Way, errors: &mut Errors) -> Verdict {
    let (keyword, setting) = match way.target {
        Target::Goals(goals) => return check_reentry(graph, rule, way, goals, errors),
        Target::Push(..) => ("push", "stack"),
        Target::Pop(..) => ("pop", "stack"),
        Target::Revert { steps: None, .. } => ("last", "remember"),
        Target::Revert { .. } | Target::Conduit(..) => ("revert", "remember"),
    };
    let Some(owner) = graph.domain(rule, way.target) else {
        if graph.doubts.names.contains(setting) {
            return Err(Reported);
        }
        let mut around =
            graph.lineage(rule.state).filter(|&state| graph[state].kind == StateKind::Compound);
        let home =
            around.find(|&state| way.target.goals().iter().all(|goal| graph.holds(state, goal)));
        let home = &graph[home.unwrap_or(rule.state)].name;
        // The rules that miss the same setting are one mistake.
        return Err(errors.report_once(
            format!("{setting} in {home}"),
            way.target.span(),
            format!(
                "`{keyword}` needs a `{setting}` in or around `{}`; add `{setting} 1;` to `{home}`",
                graph[rule.state].name
            ),
        ));
    };
    let name = &graph[owner].name;
    if let Some(span) =
        rule.reenter().filter(|_| owner == rule.state && graph[owner].parent.is_some())
    {
        return Err(errors.report(
            span,
            format!(
                "`{keyword}` keeps `{name}` active, since it has the `{setting}`; remove `reenter`"
            ),
        ));
    }
    check_held(
        graph,
        owner,
        way.target.goals(),
        &format!("a `{keyword}` that uses its `{setting}`"),
        errors,
    )
}

/// Aiming at a sibling region restarts every region, which is rarely what was meant.
fn check_reentry(
    graph: &Graph,
    rule: &Rule,
    way: Way,
    goals: &[Goal],
    errors: &mut Errors,
) -> Verdict {
    let (Some(domain), Some(written), None) =
        (graph.domain(rule, way.target), rule.target(), rule.reenter())
    else {
        return Ok(());
    };
    for parallel in
        graph.path_up(rule.state, domain).skip(1).filter(|&state| graph.is_parallel(state))
    {
        if let Some(goal) = goals.iter().find(|goal| graph.holds(parallel, goal)) {
            let span = if way.branch.is_some() { written.span() } else { goal.span };
            let (target, parallel) = (&graph[goal.state].name, &graph[parallel].name);
            return Err(errors.report(
                span,
                format!("going to `{target}` from here exits parallel `{parallel}` and enters all its regions again; write `=> reenter …` if that is meant, or `raise!` an event for the other region"),
            ));
        }
    }
    Ok(())
}
