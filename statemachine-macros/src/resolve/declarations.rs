//! The first pass: every event, delegate, state, conduit and field gets its index.

use proc_macro2::{Ident, Span};
use quote::{format_ident, quote};

use super::events::EventType;
use super::graph::{
    Attributes, Conduit, ConduitId, Delegate, Events, Field, FieldId, GenericKind, Lint, Mount,
    ROOT, Rust, SavedNames, State, StateId, StateKind,
};
use super::lifetimes::with_lifetimes;
use super::{Resolver, key};
use crate::errors::Level;
use crate::parse::syntax::{self, Clause, GenericParameter, StateKeyword};
use crate::tokens::Token;

const BUILT_IN_METHODS: [&str; 14] = [
    "start",
    "send",
    "tick",
    "is_in",
    "state",
    "leaves",
    "data",
    "data_mut",
    "mounted",
    "history",
    "history_in",
    "is_finished",
    "stop",
    "restart",
];

/// What is left of a state for the second pass.
pub struct Body {
    pub state: StateId,
    pub clauses: Vec<Clause>,
    pub defaults: Vec<(FieldId, Rust)>,
    pub mount: Option<syntax::Mount>,
    pub conduits: Vec<(ConduitId, Option<Rust>, Vec<syntax::Branch>)>,
}

impl Resolver<'_> {
    pub(super) fn declare_events(&mut self, events: Option<syntax::Events>) {
        self.graph.events = events.map(|events| match events {
            syntax::Events::External(ty) => {
                let ty = self.name_elided_lifetimes(&ty);
                let parameters = &self.graph.generics.parameters;
                let is_parameter = |word: &str| parameters.iter().any(|own| own.name == word);
                Events::External(EventType::new(ty, is_parameter))
            }
            syntax::Events::Declared { span, attributes, mut variants } => {
                variants.retain(|variant| {
                    let (name, index) = (&variant.name, self.event_ids.len());
                    let is_new = *self.event_ids.entry(key(name)).or_insert(index) == index;
                    if !is_new {
                        self.errors.report(
                            name.span(),
                            format!("there is already an event `{name}`; remove or rename one"),
                        );
                    }
                    is_new
                });
                Events::Declared { span, attributes, variants }
            }
        });
    }

    /// An event may be handed back or kept, and a signature can only say so with a named lifetime.
    fn name_elided_lifetimes(&mut self, ty: &[Token]) -> Rust {
        let lifetime = quote!('__event);
        let mut is_needed = false;
        let named = with_lifetimes(ty, &mut || {
            is_needed = true;
            lifetime.clone()
        });
        if is_needed {
            let (name, declaration) = (lifetime.to_string(), lifetime.clone());
            let parameter = GenericParameter {
                name,
                argument: lifetime,
                declaration,
                default: None,
                kind: GenericKind::Lifetime,
            };
            self.graph.generics.parameters.insert(0, parameter);
        }
        named
    }

    pub(super) fn declare_delegates(&mut self, delegates: Vec<Delegate>) {
        for mut delegate in delegates {
            let (word, span) = (key(&delegate.name), delegate.name.span());
            if self.delegate_ids.contains_key(&word) {
                self.errors.report(
                    span,
                    format!("there is already a delegate `{word}`; remove or rename one"),
                );
                continue;
            }
            let is_dry_run = self.graph.dry_run.is_some() && word == "dry_run";
            if is_dry_run || BUILT_IN_METHODS.contains(&word.as_str()) {
                let which = if is_dry_run { " with `dry_run;`" } else { "" };
                self.errors.report(
                    span,
                    format!(
                        "every machine{which} has a method `{word}`; give the delegate another name"
                    ),
                );
                delegate.name = format_ident!("__{word}", span = span);
                delegate.attributes.levels.push((Lint::UnboundDelegate, Level::Allow));
            }
            self.delegate_ids.insert(word, self.graph.delegates.len());
            self.graph.delegates.push(delegate);
        }
    }

    /// Declares `state` and all inside it, and adds their bodies to `bodies` in written order.
    pub(super) fn declare_state(
        &mut self,
        state: syntax::State,
        parent: Option<StateId>,
        bodies: &mut Vec<Body>,
    ) {
        let id = StateId(self.graph.states.len());
        let syntax::State { mut attributes, keyword, mut name, mount, clauses } = state;
        let saved = parent.map(|_| self.saved_names(&mut attributes)).unwrap_or_default();
        if parent.is_some() && self.is_new_name(&mut name) {
            self.state_ids.insert(key(&name), id);
        }
        let (mut children, mut others): (Vec<_>, Vec<_>) = (Vec::new(), Vec::new());
        for clause in clauses {
            match clause {
                Clause::State(child) => children.push(child),
                other => others.push(other),
            }
        }
        let is_incomplete = others.iter().any(|clause| matches!(clause, Clause::Skipped));
        if parent.is_none() && children.is_empty() {
            children.push(self.stand_in_state(&name, &mut others, is_incomplete));
        }
        let kind = self.kind(keyword, &name, &children, is_incomplete);
        self.graph.states.push(State::new(
            name,
            attributes,
            kind,
            parent.map(|id| (id, &self.graph[id])),
        ));
        self.graph[id].saved = saved;
        self.graph[id].is_incomplete =
            is_incomplete || (keyword == StateKeyword::Final && !children.is_empty());

        let mut body = Body {
            state: id,
            clauses: Vec::new(),
            defaults: Vec::new(),
            mount: None,
            conduits: Vec::new(),
        };
        for clause in others {
            match clause {
                Clause::Data(data) => self.declare_field(data, &mut body),
                Clause::Conduit(conduit) => self.declare_conduit(conduit, &mut body),
                other => body.clauses.push(other),
            }
        }
        body.mount = mount.and_then(|mount| self.declare_mount(id, mount, &children));
        bodies.push(body);
        for child in children {
            let child_id = StateId(self.graph.states.len());
            self.graph[id].children.push(child_id);
            self.declare_state(child, Some(id), bodies);
        }
        self.graph[id].end = self.graph.states.len();
    }

    /// Gives a machine without states one, so that its types can still be generated.
    fn stand_in_state(
        &mut self,
        machine: &Ident,
        clauses: &mut Vec<Clause>,
        is_incomplete: bool,
    ) -> syntax::State {
        if !is_incomplete && !clauses.iter().any(|clause| matches!(clause, Clause::Initial(..))) {
            self.errors.report(
                machine.span(),
                format!("machine `{machine}` has no states; add `initial Idle;` and `state Idle;`"),
            );
        }
        clauses.push(Clause::Skipped);
        self.graph.doubts.unsure.push(Lint::UnreachableState);
        let name = Ident::new("__Missing", Span::call_site());
        syntax::State {
            attributes: Attributes::default(),
            keyword: StateKeyword::State,
            name,
            mount: None,
            clauses: Vec::new(),
        }
    }

    fn kind(
        &mut self,
        keyword: StateKeyword,
        name: &Ident,
        children: &[syntax::State],
        is_incomplete: bool,
    ) -> StateKind {
        match (keyword, children.first()) {
            (StateKeyword::State, None) => StateKind::Leaf,
            (StateKeyword::State, Some(_)) => StateKind::Compound,
            (StateKeyword::Parallel, Some(_)) => StateKind::Parallel,
            (StateKeyword::Parallel, None) => {
                if !is_incomplete {
                    self.errors.report(
                        name.span(),
                        format!("parallel `{name}` has no regions; put a `state` in it for each"),
                    );
                }
                StateKind::Leaf
            }
            (StateKeyword::Final, None) => StateKind::Final,
            (StateKeyword::Final, Some(child)) => {
                self.errors.report(
                    child.name.span(),
                    format!(
                        "final `{name}` cannot have children; make it a `state`, or move `{}` out",
                        child.name
                    ),
                );
                StateKind::Compound
            }
        }
    }

    /// States and conduits share one namespace. A repeated name is replaced by a free one.
    fn is_new_name(&mut self, name: &mut Ident) -> bool {
        let word = key(name);
        let what = if self.conduit_ids.contains_key(&word) { "conduit" } else { "state" };
        if what == "state" && !self.state_ids.contains_key(&word) {
            return true;
        }
        self.errors.report(name.span(), format!("there is already a {what} `{name}`; names are unique in the whole machine, so rename one"));
        self.graph.doubts.unsure.push(Lint::UnreachableState);
        let number = self.graph.states.len() + self.graph.conduits.len();
        *name = format_ident!("{word}__{number}", span = name.span());
        self.ambiguous.insert(word);
        false
    }

    fn declare_conduit(&mut self, conduit: syntax::Conduit, body: &mut Body) {
        let syntax::Conduit { attributes, mut name, parameters, condition, branches } = conduit;
        let id = ConduitId(self.graph.conduits.len());
        if self.is_new_name(&mut name) {
            self.conduit_ids.insert(key(&name), id);
        }
        self.graph.conduits.push(Conduit {
            state: body.state,
            name,
            attributes,
            parameters,
            condition: None,
            branches: Vec::new(),
        });
        body.conduits.push((id, condition, branches));
    }

    fn declare_field(&mut self, data: syntax::Data, body: &mut Body) {
        let syntax::Data { attributes, visibility, name, ty, default } = data;
        if !self.is_free_in(body.state, &name) {
            return;
        }
        let field = FieldId { state: body.state, index: self.graph[body.state].fields.len() };
        self.field_ids.entry(key(&name)).or_default().insert(field.state, field.index);
        body.defaults.extend(default.map(|default| (field, default)));
        self.graph[field.state].fields.push(Field {
            attributes,
            visibility,
            name,
            ty,
            default: None,
        });
    }

    fn is_free_in(&mut self, state: StateId, name: &Ident) -> bool {
        let holder = match self.visible_field(state, &key(name)) {
            Some(field) => format!("a field of `{}`", self.graph[field.state].name),
            None if self.graph.context.as_ref().is_some_and(|context| context.name == *name) => {
                "the context".to_owned()
            }
            None => return true,
        };
        self.errors.report(
            name.span(),
            format!("`{name}` is already the name of {holder}; choose another"),
        );
        self.lost_fields.insert(key(name));
        false
    }

    fn declare_mount(
        &mut self,
        state: StateId,
        mount: syntax::Mount,
        children: &[syntax::State],
    ) -> Option<syntax::Mount> {
        let path: Vec<&str> = mount
            .ty
            .iter()
            .take_while(|token| !token.is_punct('<'))
            .filter_map(Token::word)
            .collect();
        let machine = key(&self.graph[ROOT].name);
        let own = &self.graph[state].name;
        if path == ["Self"] || path == [&machine] || path == ["self", &machine] {
            self.errors.report(mount.ty[0].span(), format!("`{machine}` cannot run itself, since it would hold itself by value; use `push` and `pop` to come back to a state"));
        } else if let Some(child) = children.first() {
            self.errors.report(
                child.name.span(),
                format!(
                    "`{own}` runs a machine, which stands in place of children; move `{}` out",
                    child.name
                ),
            );
        } else {
            let name = mount.name.clone().filter(|name| self.is_free_in(state, name));
            self.graph[state].mount =
                Some(Mount { name, ty: mount.ty.clone(), arguments: Vec::new(), with: None });
            return Some(mount);
        }
        self.graph[state].is_incomplete = true;
        self.lost_fields.extend(mount.name.as_ref().map(key));
        None
    }
}

impl State {
    fn new(
        name: Ident,
        attributes: Attributes,
        kind: StateKind,
        parent: Option<(StateId, &State)>,
    ) -> Self {
        Self {
            name,
            attributes,
            saved: SavedNames::default(),
            kind,
            parent: parent.map(|(id, _)| id),
            children: Vec::new(),
            end: 0,
            depth: parent.map_or(0, |(_, parent)| parent.depth + 1),
            initial: Vec::new(),
            fields: Vec::new(),
            hooks: Vec::new(),
            updates: Vec::new(),
            rules: Vec::new(),
            tick: Vec::new(),
            always_update: None,
            remember: None,
            stack: None,
            mount: None,
            awaits: None,
            initial_keyword: None,
            invariants: Vec::new(),
            page: super::devices::Page::default(),
            is_incomplete: false,
        }
    }
}
