//! Expressions that build the cells of the states being entered, outermost data first.

use proc_macro2::{Ident, TokenStream};

use super::history;
use crate::emit::engine::user_code;
use crate::emit::writing::Writer;
use crate::emit::writing::locals::{HEAD_START, RECORDS};
use crate::emit::writing::names::{Names, ident};
use crate::emit::writing::routines::Function;
use crate::plan::layout::{CellId, Slot};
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

/// The site of a transition.
pub fn site(w: &Writer, has_head_start: bool, values_are_optional: bool) -> Site {
    let this = &w.this;
    let support = &w.names.support;
    let head_start = if has_head_start { code!(#HEAD_START) } else { code!(#support::Clock::ZERO) };
    Site { records: code!(#this.records), head_start, values_are_optional }
}

/// The site inside a builder.
pub fn builder_site(w: &Writer) -> Site {
    Site { records: code!(#RECORDS), ..site(w, true, false) }
}

/// A function without `self`, since the machine is not whole while it runs.
pub fn builder(
    w: &Writer,
    parameters: &TokenStream,
    output: &TokenStream,
    body: TokenStream,
) -> Function {
    let Names { support, time, .. } = w.names;
    let records = w.names.hidden("Records");
    let records = w.layout.has_records().then(|| code!(#RECORDS: &#records,));
    let head_start = w.names.has_clocks.then(|| code!(#HEAD_START: #support::Clock<#time>,));
    let context = w.context_parameter();
    let call = w.call_parameter();
    Function::generic(code!(#parameters #records #head_start #context #call), body)
        .returning(output)
}

pub fn call_builder(
    w: &Writer,
    routine: &Ident,
    arguments: &TokenStream,
    site: &Site,
) -> TokenStream {
    let name = routine;
    let shared = w.shared_arguments();
    let records = w.layout.has_records().then_some(&site.records).into_iter();
    let head_start = w.names.has_clocks.then_some(&site.head_start).into_iter();
    let core = w.own_type();
    code!(#core::#name(#arguments #(&#records,)* #(#head_start,)* #shared))
}

/// The cell below a compound state.
pub fn cell_value(w: &Writer, state: StateId, inside: &Inside, site: &Site) -> TokenStream {
    match inside {
        Inside::Children(entries) => entry_value(w, &entries[0], site),
        Inside::Initial if w.layout.has_constant_initial(w.graph, state) => {
            cell_value(w, state, &w.graph.initial_inside(state), site)
        }
        Inside::Initial => call_builder(w, &initial(w, state), &code!(), site),
        Inside::History { is_deep, fallback } => {
            let fallback =
                cell_value(w, state, fallback, &Site { values_are_optional: true, ..site.clone() });
            history::history_value(w, state, *is_deep, &fallback, site)
        }
    }
}

pub fn children(w: &Writer, state: StateId, inside: &Inside, site: &Site) -> Children {
    match (w.graph[state].kind, inside) {
        (StateKind::Leaf | StateKind::Final, _) => Children::Each(Vec::new()),
        (StateKind::Compound, _) => Children::Each(vec![cell_value(w, state, inside, site)]),
        (StateKind::Parallel, Inside::Initial) => {
            children(w, state, &w.graph.initial_inside(state), site)
        }
        (StateKind::Parallel, Inside::Children(regions)) => {
            Children::Each(regions.iter().map(|region| entry_value(w, region, site)).collect())
        }
        (StateKind::Parallel, Inside::History { is_deep, fallback }) => {
            let fallback =
                children(w, state, fallback, &Site { values_are_optional: true, ..site.clone() });
            Children::Tuple(history::history_value(w, state, *is_deep, &fallback.joined(), site))
        }
    }
}

pub fn entry_value(w: &Writer, entry: &Entry, site: &Site) -> TokenStream {
    state_in_cell(
        w,
        entry.state,
        entry.values(),
        children(w, entry.state, &entry.inside, site),
        site,
    )
}

/// The value that the cell of `state` has with these `children` below it.
pub fn state_in_cell(
    w: &Writer,
    state: StateId,
    values: &[FieldValue],
    children: Children,
    site: &Site,
) -> TokenStream {
    let ty = w.names.cell(w.layout.cell_of(state));
    let variant = w.names.variant(state);
    let slots = w
        .layout
        .slots(state)
        .iter()
        .map(|&slot| (w.names.slot(slot), fresh_slot(w, state, slot, values, site)));
    let (names, mut slots): (Vec<Ident>, Vec<TokenStream>) = slots.unzip();
    let fields: Vec<Ident> =
        w.layout.cells_in(w.graph, state).into_iter().map(|cell| w.cell_field(cell)).collect();
    match children {
        Children::Each(mut cells) if !w.layout.is_variant(state) => cells.remove(0),
        Children::Each(cells) if cells.is_empty() && slots.is_empty() => code!(#ty::#variant),
        Children::Each(cells) => {
            code!(#ty::#variant { #(#names: #slots,)* #(#fields: #cells,)* })
        }
        Children::Tuple(tuple) => {
            let data = w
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

pub fn fresh_slot(
    w: &Writer,
    state: StateId,
    slot: Slot,
    values: &[FieldValue],
    site: &Site,
) -> TokenStream {
    let Names { runtime, support, .. } = w.names;
    match slot {
        Slot::Data => data_value(w, state, |field| {
            let local = value_local(w, values.iter().find(|value| value.field == field)?);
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
        Slot::Started => code!(#support::Started(false)),
        Slot::Ring => code!(#runtime::History::new()),
        Slot::Stack => code!(#support::Stack::new()),
        Slot::Mounted => code!(#support::Mounted::IDLE),
    }
}

pub fn data_value(
    w: &Writer,
    state: StateId,
    given: impl Fn(FieldId) -> Option<TokenStream>,
) -> TokenStream {
    let fields = (0..w.graph[state].fields.len()).map(|index| {
        let id = FieldId { state, index };
        let name = w.field_name(id);
        let value = given(id).unwrap_or_else(|| default_value(w, id));
        if name == value.to_string() { value } else { code!(#name: #value) }
    });
    let ty = w.data_name(state);
    code!(#ty { #(#fields),* })
}

pub fn default_value(w: &Writer, field: FieldId) -> TokenStream {
    if w.graph[field].default.is_none() {
        let support = &w.names.support;
        return code!(#support::missing());
    }
    let name = default(w, field);
    let shared = w.shared_arguments();
    let core = w.own_type();
    code!(#core::#name(#shared))
}

pub fn default(w: &Writer, field: FieldId) -> Ident {
    w.routine(
        field.state,
        &["default", w.names.snake(field.state), &key(&w.graph[field].name)],
        move |w| {
            let context = w.context_parameter();
            let call = w.call_parameter();
            let field = &w.graph[field];
            let ty = &tokens::stream(&field.ty);
            let body =
                field.default.iter().map(|default| user_code::whole_body(w, default, ty)).collect();
            Function::generic(code!(#context #call), body).returning(ty)
        },
    )
}

pub fn initial(w: &Writer, state: StateId) -> Ident {
    w.routine(state, &["initial_of", w.names.snake(state)], move |w| {
        let site = builder_site(w);
        let goals = &w.graph[state].initial;
        let declarations = declare_values(w, goals, false, false);
        let values = assign_values(w, goals, &site, false, &|value| {
            user_code::value(w, &value.value, Some(&field_type(w, value)), None)
        });
        let cell = cell_value(w, state, &w.graph.initial_inside(state), &site);
        builder(
            w,
            &code!(),
            &w.cell_type(w.layout.below(state)),
            code!(#declarations #values #cell),
        )
    })
}

pub fn field_type(w: &Writer, value: &FieldValue) -> TokenStream {
    tokens::stream(&w.graph[value.field].ty)
}

fn value_local(w: &Writer, value: &FieldValue) -> Ident {
    ident(&format!("new_{}_{}", key(&w.graph[value.field].name), value.number))
}

/// Declares the locals for the fields of `goals` that [`assign_values`] does not declare itself.
pub fn declare_values(
    w: &Writer,
    goals: &[Goal],
    are_optional: bool,
    is_scoped: bool,
) -> TokenStream {
    let option = &w.names.option;
    let declarations = goals.iter().map(|goal| match &goal.kind {
        GoalKind::History { fallback, .. } => {
            declare_values(w, fallback.as_deref().unwrap_or_default(), true, is_scoped)
        }
        GoalKind::Enter(values) => {
            let locals = values.iter().map(|value| value_local(w, value));
            let types = values.iter().map(|value| field_type(w, value));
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
pub fn assign_values(
    w: &Writer,
    goals: &[Goal],
    site: &Site,
    is_scoped: bool,
    evaluate: &dyn Fn(&FieldValue) -> TokenStream,
) -> TokenStream {
    let option = &w.names.option;
    let mut statements = TokenStream::new();
    for goal in goals {
        for value in goal.values() {
            let local = value_local(w, value);
            let ty = field_type(w, value);
            let value = evaluate(value);
            statements.extend(match (site.values_are_optional, is_scoped) {
                (true, _) => code!(#local = #option::Some(#value);),
                (false, true) => code!(#local = #value;),
                (false, false) => code!(let #local: #ty = #value;),
            });
        }
        if let GoalKind::History { is_deep, fallback: Some(fallback) } = &goal.kind {
            let values = assign_values(
                w,
                fallback,
                &Site { values_are_optional: true, ..site.clone() },
                is_scoped,
                evaluate,
            );
            let records = &site.records;
            let record = history::first_record(w, goal.state, *is_deep);
            statements.extend(
                (!values.is_empty()).then(|| code!(if #records.#record.is_none() { #values })),
            );
        }
    }
    statements
}

pub fn vacate_cell(w: &Writer, cell: CellId) -> TokenStream {
    let place = w.cell_place(cell);
    let ty = w.names.cell(cell);
    code!(#place = #ty::__Vacant;)
}
