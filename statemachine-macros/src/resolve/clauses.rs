//! The second pass over one state's body.

use proc_macro2::Span;

use super::Resolver;
use super::code::{Role, Scope};
use super::declarations::Body;
use super::graph::{
    Binding, Callback, Goal, GoalKind, Hook, Invariant, Lint, ROOT, StateId, StateKind, TickClause,
    Trigger,
};
use crate::parse::syntax::{self, Clause, Number};

impl Resolver<'_> {
    pub(super) fn body(&mut self, body: Body) {
        let state = body.state;
        for (field, default) in body.defaults {
            let default = self.code(&default, Scope::detached(Role::Setup));
            self.graph[state].fields[field.index].default = Some(default);
        }
        if let Some(written) = body.mount {
            let arguments = written
                .arguments
                .iter()
                .map(|argument| self.code(argument, Scope::detached(Role::Argument)));
            let arguments = arguments.collect();
            let with = written.with.map(|with| self.code(&with, Scope::detached(Role::Lending)));
            if let Some(mount) = &mut self.graph[state].mount {
                (mount.arguments, mount.with) = (arguments, with);
            }
        }
        for (conduit, condition, branches) in body.conduits {
            self.conduit_body(conduit, condition.as_deref(), branches);
        }
        let mut has_initial = false;
        // Before the answers, which depend on it.
        for clause in &body.clauses {
            if let Clause::Awaits(span, future) = clause {
                self.awaits(state, *span, future);
            }
        }
        for clause in body.clauses {
            match clause {
                Clause::Initial(span, goals) => {
                    self.initial(state, span, goals, std::mem::replace(&mut has_initial, true));
                }
                Clause::Hook(kinds, body) => {
                    let body = self.code(&body, Scope::within(state, Role::Hook));
                    self.graph[state].hooks.push(Hook { kinds, body });
                }
                Clause::Update(update) => {
                    let update = self.callback(
                        update,
                        Scope { sees_mount: true, ..Scope::within(state, Role::Hook) },
                    );
                    let state = &mut self.graph[state];
                    state.tick.push(TickClause::Update(state.updates.len()));
                    state.updates.push(update);
                }
                Clause::AlwaysUpdate(span) => self.graph[state].always_update = Some(span),
                Clause::Remember(size) => {
                    self.graph[state].remember =
                        self.capacity(state, "remember", size, self.graph[state].remember);
                }
                Clause::Stack(size) => {
                    self.graph[state].stack =
                        self.capacity(state, "stack", size, self.graph[state].stack);
                }
                Clause::Invariant(Invariant { span, attributes, condition }) => {
                    let scope = Scope { sees_mount: true, ..Scope::within(state, Role::Guard) };
                    let condition = self.code(&condition, scope);
                    self.graph[state].invariants.push(Invariant { span, attributes, condition });
                }
                Clause::Rule(rule) => self.rule(state, *rule),
                Clause::Device(span, clause) => self.device_clause(state, span, clause),
                Clause::Skipped => self.graph[state].is_incomplete = true,
                Clause::State(_) | Clause::Conduit(_) | Clause::Data(_) | Clause::Awaits(..) => {}
            }
        }
        self.require_initial(state, has_initial);
        if let Some(&(span, _)) = self.graph[state].awaits.as_ref().filter(|_| !self.graph.is_async)
        {
            self.report_not_async(span, "awaits");
            self.graph.cut_awaits(state);
        }
    }

    pub(super) fn fault(&mut self, fault: Option<syntax::Callback>) {
        self.graph.fault =
            fault.map(|fault| self.callback(fault, Scope::within(ROOT, Role::Fault)));
    }

    pub(super) fn callback(&mut self, callback: syntax::Callback, scope: Scope) -> Callback {
        let bindings = &[Binding::plain(&callback.parameter)];
        Callback {
            body: self.code(&callback.body, Scope { bindings, ..scope }),
            parameter: callback.parameter,
        }
    }

    fn initial(&mut self, state: StateId, span: Span, goals: Vec<syntax::Goal>, is_repeated: bool) {
        let name = &self.graph[state].name;
        let message = match self.graph[state].kind {
            _ if is_repeated => format!("`{name}` already has an `initial`; keep one"),
            StateKind::Parallel => format!(
                "all the regions of parallel `{name}` are entered at once; give each its own `initial`, or make `{name}` a `state`"
            ),
            StateKind::Leaf | StateKind::Final if self.graph[state].is_incomplete => return,
            StateKind::Leaf | StateKind::Final => format!(
                "`{name}` has no states inside it; move `initial` to the state that holds its target"
            ),
            StateKind::Compound => {
                self.graph[state].initial_keyword = Some(span);
                self.graph[state].initial =
                    self.goals(goals, Scope::detached(Role::Setup)).unwrap_or_default();
                return;
            }
        };
        self.errors.report(span, message);
        self.graph.doubts.unsure.push(Lint::UnreachableState);
        // The `initial` that was written here may be the one that a state around it lacks.
        self.gaps.skipped.insert("initial".to_owned());
    }

    fn require_initial(&mut self, id: StateId, has_initial: bool) {
        let state = &self.graph[id];
        if state.kind != StateKind::Compound || !state.initial.is_empty() {
            return;
        }
        if !has_initial && !state.is_incomplete && !self.gaps.skipped.contains("initial") {
            let (name, first) = (&state.name, &self.graph[state.children[0]].name);
            self.errors.report(
                name.span(),
                format!(
                    "`{name}` does not say which of its states comes first; add `initial {first};`"
                ),
            );
        }
        self.graph.replace_initial(id);
    }

    fn capacity(
        &mut self,
        id: StateId,
        keyword: &str,
        size: Number,
        earlier: Option<u32>,
    ) -> Option<u32> {
        let state = &self.graph[id];
        let name = &state.name;
        let message = match state.kind {
            StateKind::Compound if earlier.is_none() => return Some(size.value),
            StateKind::Compound => format!("`{name}` already has a `{keyword}`; keep one"),
            StateKind::Parallel => format!(
                "`{keyword}` works on one active child, and `{name}` is a parallel; move it to a region, or to the state around `{name}`"
            ),
            StateKind::Leaf | StateKind::Final => format!(
                "`{keyword}` works on children, and `{name}` has none; move it to the state around `{name}`"
            ),
        };
        self.errors.report(size.span, message);
        self.graph.doubts.names.insert(keyword.to_owned());
        earlier
    }
}

impl super::Graph {
    /// Leaves out an `awaits` that has an error, and the answers that have no type without it.
    pub fn cut_awaits(&mut self, state: StateId) {
        self[state].awaits = None;
        for rule in self[state].rules.clone() {
            if matches!(self[rule].trigger, Trigger::Answer { .. }) {
                self[rule].trigger = Trigger::Broken;
            }
        }
    }

    /// Stands in for an `initial` that has an error.
    pub fn replace_initial(&mut self, state: StateId) {
        let goal = Goal {
            state: self[state].children[0],
            span: Span::call_site(),
            kind: GoalKind::Enter(Vec::new()),
        };
        self[state].initial = vec![goal];
        self[state].is_incomplete = true;
        self.doubts.unsure.push(Lint::UnreachableState);
    }
}
