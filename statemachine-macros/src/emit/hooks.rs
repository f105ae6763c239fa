//! What runs when a state is entered, exited, suspended or resumed, and in which order.

use proc_macro2::TokenStream;

use super::Emitter;
use super::names::number;
use super::routines::{Function, Routine};
use crate::plan::layout::Slot;
use crate::plan::moves::{Exit, Move};
use crate::resolve::code::Query;
use crate::resolve::graph::{HookKind, ROOT, StateId, StateKind};
use crate::resolve::statechart::{Entry, Inside};

/// A run of more statements than this gets a routine, which the transitions that need it share.
const LONGEST_INLINE_RUN: usize = 2;

/// For one kind of hook, the statements of each state.
pub struct Duties {
    own: Vec<Vec<TokenStream>>,
    /// A state inside has more to do than send signals.
    has_work_below: Vec<bool>,
}

impl Emitter<'_> {
    pub(super) fn collect_duties(&self, kind: HookKind) -> Duties {
        let (mut own, mut has_work_below) = (Vec::new(), vec![false; self.graph.states.len()]);
        for id in self.graph.state_ids().rev() {
            let (mut before, after) = self.duties_around_hooks(kind, id);
            if let Some(parent) = self.graph[id].parent {
                let has_work = self.has_hooks(kind, id) || !before.is_empty() || !after.is_empty();
                has_work_below[parent.0] |= has_work || has_work_below[id.0];
            }
            if kind == HookKind::Exit && self.graph[id].stack.is_some() {
                let unwind = self.run(Routine::Unwind(id));
                before.insert(
                    0,
                    if has_work_below[id.0] { unwind } else { self.if_listening(&unwind) },
                );
            }
            let has_finished = kind == HookKind::Enter && self.graph.ends_machine(id);
            let finished = has_finished.then(|| self.signal(&code!(Finished)));
            own.push(
                before
                    .into_iter()
                    .chain(self.hooks_with_signals(kind, id))
                    .chain(finished)
                    .chain(after)
                    .collect(),
            );
        }
        own.reverse();
        Duties { own, has_work_below }
    }

    fn duties_around_hooks(
        &self,
        kind: HookKind,
        id: StateId,
    ) -> (Vec<TokenStream>, Vec<TokenStream>) {
        let state = &self.graph[id];
        let mounted = state.mount.as_ref().map(|_| self.mounted_duty(kind, id));
        match kind {
            HookKind::Enter => {
                let finished = state.parent.filter(|_| state.kind == StateKind::Final);
                (
                    Vec::new(),
                    mounted
                        .into_iter()
                        .chain(finished.and_then(|parent| self.announcement(parent)))
                        .collect(),
                )
            }
            HookKind::Resume => (Vec::new(), Vec::from_iter(mounted)),
            HookKind::Suspend => (Vec::from_iter(mounted), Vec::new()),
            HookKind::Exit => {
                let mut before = [self.record_duty(id), mounted, self.final_update(id)];
                // A mounted machine stops first, as a child would, unless `update` needs it.
                if state.updates.iter().any(|update| update.body.uses.mount.is_some()) {
                    before.swap(1, 2);
                }
                (before.into_iter().flatten().collect(), Vec::new())
            }
        }
    }

    pub(super) fn has_hooks(&self, kind: HookKind, state: StateId) -> bool {
        self.graph[state].hooks.iter().any(|hook| hook.kinds.contains(&kind))
    }

    pub(super) fn hooks_with_signals(&self, kind: HookKind, state: StateId) -> Option<TokenStream> {
        if self.has_hooks(kind, state) {
            self.hooks_by_value(kind, state).or_else(|| Some(self.run(Routine::Hooks(kind, state))))
        } else {
            self.bare_signals(kind, state)
        }
    }

    pub(super) fn hook_bodies(&self, kind: HookKind, state: StateId) -> TokenStream {
        let hooks = self.graph[state]
            .hooks
            .iter()
            .enumerate()
            .filter(|(_, hook)| hook.kinds.contains(&kind));
        let hooks = hooks.map(|(index, hook)| {
            if hook.kinds.len() > 1 {
                self.invoke_callback(Routine::SharedHook(state, index), &code!())
            } else {
                self.hook_body(&hook.body)
            }
        });
        hooks.collect()
    }

    pub(super) fn hooks(&self, kind: HookKind, state: StateId) -> Function {
        let (hooks, (before, after)) =
            (self.hook_bodies(kind, state), self.signals_around(kind, state));
        let after = after.map(|signal| code!(#[allow(unreachable_code)] #signal));
        self.method(&code!(), code!(#before #hooks #after))
    }

    fn final_update(&self, state: StateId) -> Option<TokenStream> {
        self.graph[state].always_update?;
        let updates = (0..self.graph[state].updates.len())
            .map(|index| self.run_update(state, index, &code!(call.dt)));
        let borrow = self.borrow_slots(false, state, &[Slot::Updated]);
        Some(code!({ #borrow if !*updated { #(#updates)* } }))
    }

    pub(super) fn duties(&self, kind: HookKind, state: StateId) -> &[TokenStream] {
        &self.duties[&kind].own[state.0]
    }

    /// Whether the machine has more to do than send signals.
    pub(super) fn has_work(&self, kind: HookKind) -> bool {
        self.has_hooks(kind, ROOT) || self.duties[&kind].has_work_below[ROOT.0]
    }

    pub(super) fn shared_hook(&self, state: StateId, index: usize) -> Function {
        self.callback(&self.graph[state].hooks[index].body, None)
    }

    /// Runs the duties of whatever is active below `state`.
    pub(super) fn below(&self, kind: HookKind, state: StateId) -> Option<TokenStream> {
        let walk = (!self.graph[state].children.is_empty())
            .then(|| self.run(Routine::Walk(kind, state)))?;
        Some(if self.duties[&kind].has_work_below[state.0] {
            walk
        } else {
            self.if_listening(&walk)
        })
    }

    /// Runs the duties of `state` and of what is active below it.
    pub(super) fn visit(&self, kind: HookKind, state: StateId) -> TokenStream {
        let (own, below) = (self.duties(kind, state), self.below(kind, state));
        match kind {
            HookKind::Enter | HookKind::Resume => code!(#(#own)* #below),
            HookKind::Exit | HookKind::Suspend => code!(#below #(#own)*),
        }
    }

    pub(super) fn walk(&self, kind: HookKind, state: StateId) -> Function {
        if !self.graph.is_parallel(state) {
            let arm = |child| Some(self.visit(kind, child)).map(|visit| code!({ #visit }));
            return self.method(&code!(), self.match_below(state, |_| true, arm, &code!({})));
        }
        let mut regions: Vec<TokenStream> =
            self.graph[state].children.iter().map(|&region| self.visit(kind, region)).collect();
        if matches!(kind, HookKind::Exit | HookKind::Suspend) {
            regions.reverse();
        }
        self.method(&code!(), code!(#(#regions)*))
    }

    /// The duties of `inner` and of its ancestors below `outer`, in the order of `kind`.
    fn path_duties(&self, kind: HookKind, inner: StateId, outer: StateId) -> Vec<TokenStream> {
        let mut path: Vec<StateId> = self.graph.path_up(inner, outer).collect();
        if kind == HookKind::Enter {
            path.reverse();
        }
        path.into_iter().flat_map(|state| self.duties(kind, state)).cloned().collect()
    }

    pub(super) fn path(&self, kind: HookKind, inner: StateId, outer: StateId) -> Function {
        self.method(&code!(), self.path_duties(kind, inner, outer).into_iter().collect())
    }

    fn run_path(&self, kind: HookKind, inner: StateId, outer: StateId) -> Vec<TokenStream> {
        let length: usize =
            self.graph.path_up(inner, outer).map(|state| self.duties(kind, state).len()).sum();
        match kind {
            HookKind::Enter if length > LONGEST_INLINE_RUN => {
                vec![self.run(Routine::EnterPath { outer, inner })]
            }
            HookKind::Exit if length > LONGEST_INLINE_RUN => {
                vec![self.run(Routine::ExitPath { inner, outer })]
            }
            _ => self.path_duties(kind, inner, outer),
        }
    }

    /// The exits of a move, or the suspensions of a push.
    pub(super) fn exits(&self, option: &Move) -> TokenStream {
        let kind = if option.is_push() { HookKind::Suspend } else { HookKind::Exit };
        let mut statements = Vec::new();
        for &exit in &option.exits {
            match exit {
                Exit::Below(state) => statements.extend(self.below(kind, state)),
                Exit::Upward(state) => {
                    statements.extend_from_slice(self.duties(kind, state));
                    statements.extend(self.run_path(
                        kind,
                        self.graph[state].parent.unwrap_or(ROOT),
                        option.domain,
                    ));
                }
            }
        }
        statements.into_iter().collect()
    }

    /// The entries below `state`, which is already entered.
    pub(super) fn entries(&self, state: StateId, inside: &Inside) -> Vec<TokenStream> {
        if self.graph[state].children.is_empty() {
            return Vec::new();
        }
        match inside {
            Inside::History { .. } => Vec::from_iter(self.below(HookKind::Enter, state)),
            Inside::Children(entries) => {
                entries.iter().flat_map(|entry| self.entry_chain(state, entry)).collect()
            }
            Inside::Initial => {
                let statements = self.initial_entries(state);
                if statements.len() > LONGEST_INLINE_RUN {
                    vec![self.run(Routine::EnterInitial(state))]
                } else {
                    statements
                }
            }
        }
    }

    fn entry_chain(&self, outer: StateId, mut entry: &Entry) -> Vec<TokenStream> {
        while let Inside::Children(children) = &entry.inside {
            let [only] = children.as_slice() else { break };
            entry = only;
        }
        let mut statements =
            self.run_path(HookKind::Enter, self.graph[entry.state].parent.unwrap_or(ROOT), outer);
        statements.extend_from_slice(self.duties(HookKind::Enter, entry.state));
        statements.extend(self.entries(entry.state, &entry.inside));
        statements
    }

    fn initial_entries(&self, state: StateId) -> Vec<TokenStream> {
        self.entries(state, &self.initial_inside(state))
    }

    pub(super) fn enter_initial(&self, state: StateId) -> Function {
        self.method(&code!(), self.initial_entries(state).into_iter().collect())
    }

    /// Gives each suspended frame the ordinary exit, newest first, and leaves all where they were:
    /// the action still has to see the data of the states that were active.
    pub(super) fn unwind(&self, owner: StateId) -> Function {
        let (borrow, exit) = (self.borrow_stack(owner), self.below(HookKind::Exit, owner));
        let capacity = self.graph[owner].stack.map(number);
        let has_frame = self.ask_slot(owner, Slot::Stack, &code!(is_deeper_than(depth)));
        let swap = code!(#borrow stack.swap(depth, active););
        self.method(
            &code!(),
            code! {
                let mut depth = #capacity;
                while depth > 0 {
                    depth -= 1;
                    if #has_frame { #swap #exit #swap }
                }
            },
        )
    }

    /// Queues the `done` of a state that has just finished, if any rule can learn of it.
    pub(super) fn announcement(&self, state: StateId) -> Option<TokenStream> {
        self.needs.is_watched(self.graph, state).then(|| self.run(Routine::Announce(state)))
    }

    pub(super) fn announce(&self, state: StateId) -> Function {
        let value = self.state_value(state);
        let waiting = self.raised_count();
        let own = self.needs.awaited.contains(&state).then(|| {
            if self.graph.is_parallel(state) {
                code!(call.done.push_parallel(#value, #waiting);)
            } else {
                code!(call.done.push(#value, #waiting);)
            }
        });
        let parallel = self.graph[state].parent.filter(|&parent| self.graph.is_parallel(parent));
        let outer = parallel.and_then(|parallel| {
            let (announcement, is_done) =
                (self.announcement(parallel)?, self.ask(Query::IsDone(parallel)));
            Some(code!(if #is_done { #announcement }))
        });
        self.method(&code!(), code!(#own #outer))
    }
}
