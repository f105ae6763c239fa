//! Prints the stages of a step, for a rule that acts alone or for several that share it.

use proc_macro2::{Ident, TokenStream};

use super::{actions, attempts, choices, compact, operations};
use crate::emit::engine::states::build;
use crate::emit::engine::states::build::Site;
use crate::emit::engine::{details, signals, triggers};
use crate::emit::writing::Writer;
use crate::emit::writing::locals::{CALL, EVENT, OUTCOME, STEP};
use crate::emit::writing::names::Names;
use crate::plan::sharing::{Family, needs_event};
use crate::plan::step::{ORDER, Op, Phase, Share, Stage};
use crate::plan::strides::Stride;
use crate::resolve::graph::{ROOT, RuleId, Trigger};

/// What the code around a step does at three points in it.
#[derive(Default)]
pub struct Surroundings {
    /// Leaves after a fault, before anything has run.
    pub bail: TokenStream,
    /// Runs once nothing can stop the step any more.
    pub commit: TokenStream,
    /// Leaves after a `try` has failed.
    pub dropped: TokenStream,
}

/// A whole step, and its outcome.
pub struct Performed {
    statements: TokenStream,
    /// The last call of the step, if that gives the outcome.
    tail: Option<TokenStream>,
    outcome: TokenStream,
}

impl Performed {
    pub fn into_statements(self) -> TokenStream {
        let Self { statements, tail, .. } = self;
        let tail = tail.map(|tail| code!(#tail;));
        code!(#statements #tail)
    }

    /// The statements, and an expression for the outcome that has to follow them.
    pub fn into_parts(self) -> (TokenStream, TokenStream) {
        (self.statements, self.tail.unwrap_or(self.outcome))
    }
}

pub fn perform(w: &Writer, rule: RuleId, around: &Surroundings) -> Performed {
    let has_head_start = matches!(w.graph[rule].trigger, Trigger::After(_));
    let site = &build::site(w, has_head_start, w.plan.choices_of(rule).len() > 1);
    let chosen = choices::own_choice(w, rule);
    let mut stages = w.plan.step(&[&[rule]], &ORDER);
    let tail = take_last_strides(&mut stages)
        .map(|strides| compact::stride(w, &w.plan.moves_of(rule)[0], &strides, site));
    let mut statements = signals::declare_source(w, rule).unwrap_or_default();
    for stage in &stages {
        statements.extend(match stage {
            Stage::Once(ops) => operations::of_step(w, ops, around),
            Stage::Try { .. } => attempts::attempt(w, rule, &around.dropped),
            Stage::Tell { .. } => details::fired(w, rule).unwrap_or_default(),
            Stage::Act { .. } => {
                let locals = actions::declare_fields(w, rule, site);
                let action = actions::act(w, rule, chosen.as_ref(), site);
                code!(#locals #action)
            }
            Stage::ByChoice { parts, .. } => by_choice(w, chosen.as_ref(), parts, site, around),
        });
    }
    Performed { statements, tail, outcome: actions::outcome_of(w, rule) }
}

fn take_last_strides(stages: &mut [Stage]) -> Option<Vec<Stride>> {
    let Some(Stage::ByChoice { parts, .. }) = stages.last_mut() else { return None };
    let ops = &mut parts.last_mut()?.ops;
    let Some(Op::Strides(strides)) = ops.last().cloned() else { return None };
    ops.pop();
    Some(strides)
}

fn by_choice(
    w: &Writer,
    chosen: Option<&TokenStream>,
    parts: &[Share],
    site: &Site,
    around: &Surroundings,
) -> TokenStream {
    let mut bodies = Vec::new();
    for own in parts.chunk_by(|first, second| first.rule == second.rule) {
        let ways = w.plan.choices_of(own[0].rule);
        for Share { choice, ops, .. } in own {
            bodies.push((ways[*choice], operations::of_move(w, ways[*choice], ops, site, around)));
        }
    }
    choices::match_choice(w, chosen, bodies)
}

/// The given `phases` of the step for the rules of `family` that are noted in [`STEP`].
pub fn of_noted(w: &Writer, family: Family, phases: &[Phase]) -> TokenStream {
    let outcome = &w.names.outcome;
    let around =
        &Surroundings { bail: code!(return #outcome::Faulted;), ..Surroundings::default() };
    let site = &build::site(w, false, true);
    let lanes = w.selection.lanes(Some(family));
    let chosen = |lane: usize| {
        let field = choices::lane_field(w, lanes[lane].0);
        code!(#STEP.#field)
    };
    let rules: Vec<&[RuleId]> = lanes.iter().map(|(_, rules)| rules.as_slice()).collect();
    let mut statements = TokenStream::new();
    for stage in &w.plan.step(&rules, phases) {
        statements.extend(match *stage {
            Stage::Once(ref ops) => operations::of_step(w, ops, around),
            Stage::Try { lane } => attempts::of_noted(w, family, rules[lane], &chosen(lane)),
            Stage::Tell { lane } => {
                let arms = rules[lane].iter().map(|&rule| {
                    let (pattern, fired) = (choices::any_of_rule(w, rule), details::fired(w, rule));
                    code!(#pattern => { #fired })
                });
                let chosen = chosen(lane);
                signals::if_listening(w, &code!(match #chosen { #(#arms)* _ => {} }))
            }
            Stage::Act { lane } => {
                let chosen = chosen(lane);
                // Rules of two lanes may lead through one conduit, and so share the locals of its fields.
                let declared = if lane == 0 { rules.concat() } else { Vec::new() };
                let locals = declared.iter().map(|&rule| actions::declare_fields(w, rule, site));
                let arms = rules[lane]
                    .iter()
                    .map(|&rule| actions::shared_action(w, rule, family, &chosen));
                code!(#(#locals)* match #chosen { #(#arms)* _ => {} })
            }
            Stage::ByChoice { lane, ref parts } => {
                by_choice(w, Some(&chosen(lane)), parts, site, around)
            }
        });
    }
    statements
}

pub fn shared_step(w: &Writer, family: Family) -> Ident {
    w.routine(ROOT, &["take", &w.topic(family), "step"], move |w| {
        let Names { option, outcome, .. } = w.names;
        let mut rules = Vec::new();
        for (_, own) in w.selection.lanes(Some(family)) {
            rules.extend(own);
        }
        let budget = (family == Family::Always)
            .then(|| code!(if #CALL.is_exhausted() { return #outcome::Faulted; }));
        let sources = rules.iter().filter_map(|&rule| signals::declare_source(w, rule));
        let cause = signals::cause_for(w, &rules);
        let shares_event =
            family == Family::Event && rules.iter().any(|&rule| needs_event(&w.graph[rule]));
        let event = shares_event.then(|| code!(let mut #EVENT = #option::Some(#EVENT);));
        // A delegate has checked for room already, before its bindings without a target.
        let mut phases = ORDER.to_vec();
        phases.retain(|&phase| phase != Phase::Room || !matches!(family, Family::Delegate(_)));
        let step = of_noted(w, family, &phases);
        let body = code! {
            #budget
            #(#sources)*
            #cause
            #event
            let mut #OUTCOME = #outcome::Ignored;
            #step
            #OUTCOME
        };
        w.method(&triggers::selection(w, family).0, body).returning(outcome)
    })
}
