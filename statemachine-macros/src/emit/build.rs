//! Expressions that build the cells of the states being entered, outermost data first.

use proc_macro2::{Ident, TokenStream};

use super::Emitter;
use super::names::ident;
use super::routines::{Function, Routine};
use crate::plan::layout::Slot;
use crate::resolve::graph::{FieldId, FieldValue, Goal, GoalKind, StateId, StateKind};
use crate::resolve::key;
use crate::resolve::statechart::{Entry, Inside};
use crate::tokens;

/// What an expression that builds states can refer to.
#[derive(Clone)]
pub struct Site {
    /// The records of history.
    pub records: TokenStream,
    /// What new clocks start at.
    pub head_start: TokenStream,
    /// The locals that hold target fields are `Option`s, because not every path sets them.
    pub values_are_optional: bool,
}

/// The cells of one state's children.
pub enum Children {
    Each(Vec<TokenStream>),
    /// The regions of a parallel, when one decision covers them all.
    Tuple(TokenStream),
}

impl Children {
    pub fn joined(self) -> TokenStream {
        match self {
            Self::Each(cells) => code!((#(#cells,)*)),
            Self::Tuple(tuple) => tuple,
        }
    }
}

impl Emitter<'_> {
    /// The site of a transition.
    pub(super) fn site(&self, has_head_start: bool, values_are_optional: bool) -> Site {
        let support = &self.names.support;
        let head_start =
            if has_head_start { code!(head_start) } else { code!(#support::Clock::ZERO) };
        Site { records: code!(self.records), head_start, values_are_optional }
    }

    /// The site inside a builder.
    pub(super) fn builder_site(&self) -> Site {
        Site { records: code!(records), ..self.site(true, false) }
    }

    /// A function without `self`, since the machine is not whole while it runs.
    pub(super) fn builder(
        &self,
        parameters: &TokenStream,
        output: &TokenStream,
        body: TokenStream,
    ) -> Function {
        let (support, time, records) =
            (&self.names.support, &self.names.time, self.names.hidden("Records"));
        let records = self.has_records().then(|| code!(records: &#records,));
        let head_start = self.names.has_clocks.then(|| code!(head_start: #support::Clock<#time>,));
        let (context, call) = (self.context_parameter(), self.call_parameter());
        Function::generic(code!(#parameters #records #head_start #context #call), body)
            .returning(output)
    }

    pub(super) fn call_builder(
        &self,
        routine: Routine,
        arguments: &TokenStream,
        site: &Site,
    ) -> TokenStream {
        let (name, shared) = (self.name_of(routine), self.shared_arguments());
        let records = self.has_records().then_some(&site.records).into_iter();
        let head_start = self.names.has_clocks.then_some(&site.head_start).into_iter();
        code!(Self::#name(#arguments #(&#records,)* #(#head_start,)* #shared))
    }

    /// What `Inside::Initial` stands for in a state that has children.
    pub(super) fn initial_inside(&self, state: StateId) -> Inside<'_> {
        if !self.graph.is_parallel(state) {
            return self.graph.inside(state, &self.graph[state].initial);
        }
        Inside::Children(
            self.graph[state]
                .children
                .iter()
                .map(|&state| Entry { state, goal: None, inside: Inside::Initial })
                .collect(),
        )
    }

    /// The cell below a compound state.
    pub(super) fn cell_value(&self, state: StateId, inside: &Inside, site: &Site) -> TokenStream {
        match inside {
            Inside::Children(entries) => self.entry_value(&entries[0], site),
            Inside::Initial if self.has_constant_initial(state) => {
                self.cell_value(state, &self.initial_inside(state), site)
            }
            Inside::Initial => self.call_builder(Routine::Initial(state), &code!(), site),
            Inside::History { is_deep, fallback } => {
                let fallback = self.cell_value(
                    state,
                    fallback,
                    &Site { values_are_optional: true, ..site.clone() },
                );
                self.history_value(state, *is_deep, &fallback, site)
            }
        }
    }

    pub(super) fn children(&self, state: StateId, inside: &Inside, site: &Site) -> Children {
        match (self.graph[state].kind, inside) {
            (StateKind::Leaf | StateKind::Final, _) => Children::Each(Vec::new()),
            (StateKind::Compound, _) => Children::Each(vec![self.cell_value(state, inside, site)]),
            (StateKind::Parallel, Inside::Initial) => {
                self.children(state, &self.initial_inside(state), site)
            }
            (StateKind::Parallel, Inside::Children(regions)) => Children::Each(
                regions.iter().map(|region| self.entry_value(region, site)).collect(),
            ),
            (StateKind::Parallel, Inside::History { is_deep, fallback }) => {
                let fallback = self.children(
                    state,
                    fallback,
                    &Site { values_are_optional: true, ..site.clone() },
                );
                Children::Tuple(self.history_value(state, *is_deep, &fallback.joined(), site))
            }
        }
    }

    pub(super) fn entry_value(&self, entry: &Entry, site: &Site) -> TokenStream {
        self.state_in_cell(
            entry.state,
            entry.values(),
            self.children(entry.state, &entry.inside, site),
            site,
        )
    }

    /// The value that the cell of `state` has with these `children` below it.
    pub(super) fn state_in_cell(
        &self,
        state: StateId,
        values: &[FieldValue],
        children: Children,
        site: &Site,
    ) -> TokenStream {
        let (ty, variant) =
            (self.names.cell(self.layout.cell_of(state)), self.names.variant(state));
        let slots = self
            .layout
            .slots(state)
            .iter()
            .map(|&slot| (self.names.slot(slot), self.fresh_slot(state, slot, values, site)));
        let (names, mut slots): (Vec<Ident>, Vec<TokenStream>) = slots.unzip();
        let fields: Vec<Ident> = self
            .layout
            .cells_in(self.graph, state)
            .into_iter()
            .map(|cell| self.cell_field(cell))
            .collect();
        match children {
            Children::Each(mut cells) if !self.layout.is_variant(state) => cells.remove(0),
            Children::Each(cells) if cells.is_empty() && slots.is_empty() => code!(#ty::#variant),
            Children::Each(cells) => {
                code!(#ty::#variant { #(#names: #slots,)* #(#fields: #cells,)* })
            }
            Children::Tuple(tuple) => {
                let data = self
                    .layout
                    .has(state, Slot::Data)
                    .then(|| std::mem::replace(&mut slots[0], code!(data)))
                    .into_iter();
                code!({
                    #(let data = #data;)*
                    let (#(#fields,)*) = #tuple;
                    #ty::#variant { #(#names: #slots,)* #(#fields,)* }
                })
            }
        }
    }

    pub(super) fn fresh_slot(
        &self,
        state: StateId,
        slot: Slot,
        values: &[FieldValue],
        site: &Site,
    ) -> TokenStream {
        let (runtime, support) = (&self.names.runtime, &self.names.support);
        match slot {
            Slot::Data => self.data_value(state, |field| {
                let local = self.value_local(values.iter().find(|value| value.field == field)?);
                Some(if site.values_are_optional {
                    // Not a move: rules of several regions can reach one branch of a conduit.
                    code!(#support::given(#local.take()))
                } else {
                    code!(#local)
                })
            }),
            Slot::Clock | Slot::Period(_) => site.head_start.clone(),
            Slot::LastDelay(_) => code!(#support::LastDelay::UNKNOWN),
            Slot::Timer(_) => code!(#support::Timer::Waiting),
            Slot::Updated | Slot::Reported => code!(false),
            Slot::Ring => code!(#runtime::History::new()),
            Slot::Stack => code!(#support::Stack::new()),
            Slot::Mounted => code!(#support::Mounted::IDLE),
        }
    }

    pub(super) fn data_value(
        &self,
        state: StateId,
        given: impl Fn(FieldId) -> Option<TokenStream>,
    ) -> TokenStream {
        let fields = (0..self.graph[state].fields.len()).map(|index| {
            let id = FieldId { state, index };
            let (name, value) =
                (self.field_name(id), given(id).unwrap_or_else(|| self.default_value(id)));
            if name == value.to_string() { value } else { code!(#name: #value) }
        });
        let ty = self.data_name(state);
        code!(#ty { #(#fields),* })
    }

    pub(super) fn default_value(&self, field: FieldId) -> TokenStream {
        if self.graph[field].default.is_none() {
            let support = &self.names.support;
            return code!(#support::missing());
        }
        let (name, shared) = (self.name_of(Routine::Default(field)), self.shared_arguments());
        code!(Self::#name(#shared))
    }

    pub(super) fn default(&self, field: FieldId) -> Function {
        let (context, call, field) =
            (self.context_parameter(), self.call_parameter(), &self.graph[field]);
        let body = field.default.iter().map(|default| self.expression(default, None)).collect();
        Function::generic(code!(#context #call), body).returning(&tokens::stream(&field.ty))
    }

    /// Whether the `initial` of `state` leads to a leaf through states that store nothing.
    pub(super) fn has_constant_initial(&self, state: StateId) -> bool {
        let [goal] = self.graph[state].initial.as_slice() else { return false };
        let is_bare = |inner| self.layout.slots(inner).is_empty() && !self.graph.is_parallel(inner);
        !goal.is_history()
            && self.graph.path_up(goal.state, state).all(is_bare)
            && (self.graph[goal.state].children.is_empty() || self.has_constant_initial(goal.state))
    }

    pub(super) fn initial(&self, state: StateId) -> Function {
        let (site, goals) = (self.builder_site(), &self.graph[state].initial);
        let declarations = self.declare_values(goals, false, false);
        let values = self.assign_values(goals, &site, false, &|value| {
            self.value(&value.value, Some(&self.field_type(value)), None)
        });
        let cell = self.cell_value(state, &self.initial_inside(state), &site);
        self.builder(
            &code!(),
            &self.cell_type(self.layout.below(state)),
            code!(#declarations #values #cell),
        )
    }

    pub(super) fn field_type(&self, value: &FieldValue) -> TokenStream {
        tokens::stream(&self.graph[value.field].ty)
    }

    fn value_local(&self, value: &FieldValue) -> Ident {
        ident(&format!("new_{}_{}", key(&self.graph[value.field].name), value.number))
    }

    /// Declares the locals for the fields of `goals` that [`Self::assign_values`] does not declare itself.
    pub(super) fn declare_values(
        &self,
        goals: &[Goal],
        are_optional: bool,
        is_scoped: bool,
    ) -> TokenStream {
        let option = &self.names.option;
        let declarations = goals.iter().map(|goal| match &goal.kind {
            GoalKind::History { fallback, .. } => {
                self.declare_values(fallback.as_deref().unwrap_or_default(), true, is_scoped)
            }
            GoalKind::Enter(values) => {
                let (locals, types) = (
                    values.iter().map(|value| self.value_local(value)),
                    values.iter().map(|value| self.field_type(value)),
                );
                match (are_optional, is_scoped) {
                    (true, _) => code!(#(let mut #locals: #option<#types> = #option::None;)*),
                    (false, true) => code!(#(let #locals: #types;)*),
                    (false, false) => code!(),
                }
            }
        });
        declarations.collect()
    }

    /// Evaluates the fields of `goals` in written order; those of an `else`, only if it is taken.
    /// With `is_scoped`, this runs in a block that the locals have to outlive.
    pub(super) fn assign_values(
        &self,
        goals: &[Goal],
        site: &Site,
        is_scoped: bool,
        evaluate: &impl Fn(&FieldValue) -> TokenStream,
    ) -> TokenStream {
        let option = &self.names.option;
        let mut statements = TokenStream::new();
        for goal in goals {
            for value in goal.values() {
                let (local, ty, value) =
                    (self.value_local(value), self.field_type(value), evaluate(value));
                statements.extend(match (site.values_are_optional, is_scoped) {
                    (true, _) => code!(#local = #option::Some(#value);),
                    (false, true) => code!(#local = #value;),
                    (false, false) => code!(let #local: #ty = #value;),
                });
            }
            if let GoalKind::History { is_deep, fallback: Some(fallback) } = &goal.kind {
                let values = self.assign_values(
                    fallback,
                    &Site { values_are_optional: true, ..site.clone() },
                    is_scoped,
                    evaluate,
                );
                let (records, record) = (&site.records, self.first_record(goal.state, *is_deep));
                statements.extend(
                    (!values.is_empty()).then(|| code!(if #records.#record.is_none() { #values })),
                );
            }
        }
        statements
    }
}
