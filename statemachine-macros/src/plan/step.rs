//! A step as a list of operations. [`ORDER`] is the only place that says what comes after what.

use super::Plan;
use super::duties::Visit;
use super::layout::CellId;
use super::moves::{Arrival, Exit, Move};
use super::strides::{self, Stride};
use crate::resolve::graph::{HookKind, RuleId, StateId, Trigger};
use crate::resolve::statechart::Inside;

/// Every rule of a step finishes a phase before any rule begins the next.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Phase {
    /// The last that can stop the step.
    Room,
    Commit,
    /// It can still drop a rule, whose trigger is spent.
    Try,
    /// The observer hears which rules fire.
    Tell,
    Exit,
    /// Actions, and the fields of targets.
    Act,
    Drop,
    Build,
    Signal,
    Ready,
    Enter,
}

pub const ORDER: [Phase; 11] = [
    Phase::Room,
    Phase::Commit,
    Phase::Try,
    Phase::Tell,
    Phase::Exit,
    Phase::Act,
    Phase::Drop,
    Phase::Build,
    Phase::Signal,
    Phase::Ready,
    Phase::Enter,
];

#[derive(Clone, Debug, PartialEq)]
pub enum Op {
    /// Ends the step with a fault if the stack of this state is full.
    CheckRoom(StateId),
    /// Whatever the trigger does once it is sure to be taken, such as marking its timer.
    Commit,
    /// Notes the answers to `is_in!` for the code that comes next.
    NoteStates,
    /// Looks up the active leaf in this state, for the signal of the transition.
    NoteSource(StateId),
    /// Tells the rest of the tick that the states in this range are not those that it began with.
    Disturb(usize, usize),
    /// Tells it that this state has taken a transition and is still active.
    MoveInside(StateId),
    /// Adds the active child of this state to its ring.
    Remember(StateId),
    Visit(Visit),
    /// Drops the data in a cell.
    Vacate(CellId),
    /// Puts the new states in their cells.
    Build,
    Signal,
    /// Tells the queue of `done` that the entries of a new step begin.
    CountStep,
    /// Gives the overshoot of an `after` to the machines that are started, or takes it back.
    LendHeadStart(bool),
    /// These phases of whichever way in a bundle was chosen.
    Bundled(usize, Vec<Phase>),
    /// A call of the routine that a compact machine has for these operations.
    Strides(Vec<Stride>),
}

#[derive(Debug, PartialEq)]
pub enum Stage {
    Once(Vec<Op>),
    /// The `try` of the rule that was chosen in a lane.
    Try {
        lane: usize,
    },
    /// The verdict on the rule that was chosen in a lane.
    Tell {
        lane: usize,
    },
    /// The action and the fields of the rule that was chosen in a lane.
    Act {
        lane: usize,
    },
    /// The operations for each choice that can be made in a lane.
    ByChoice {
        lane: usize,
        parts: Vec<Share>,
    },
}

/// What one choice of a rule does in a stage.
#[derive(Debug, PartialEq)]
pub struct Share {
    pub rule: RuleId,
    pub choice: usize,
    pub ops: Vec<Op>,
}

impl Plan<'_> {
    /// The given `phases` of a step in which each of `lanes` takes at most one of its rules.
    pub fn step(&self, lanes: &[&[RuleId]], phases: &[Phase]) -> Vec<Stage> {
        let alone = if let &[&[rule]] = lanes {
            Some(rule).filter(|&rule| !self.is_shared(rule))
        } else {
            None
        };
        let mut stages = Vec::new();
        for &phase in phases {
            match phase {
                Phase::Commit => {
                    stages.push(Stage::Once([vec![Op::Commit], self.notes()].concat()));
                }
                Phase::Try => {
                    let tries = |lane: &usize| {
                        lanes[*lane].iter().any(|&rule| self.graph[rule].attempt.is_some())
                    };
                    stages.extend((0..lanes.len()).filter(tries).map(|lane| Stage::Try { lane }));
                }
                Phase::Tell => stages.extend((0..lanes.len()).map(|lane| Stage::Tell { lane })),
                Phase::Ready if alone.is_none() => stages.push(Stage::Once(self.ready())),
                Phase::Act if alone.is_some_and(|rule| !self.acts(rule)) => {}
                Phase::Act if !alone.is_some_and(|rule| strides::acts_by_number(self, rule)) => {
                    stages.extend((0..lanes.len()).map(|lane| Stage::Act { lane }));
                }
                _ => {
                    let is_reversed = matches!(phase, Phase::Exit | Phase::Drop);
                    for turn in 0..lanes.len() {
                        let lane = if is_reversed { lanes.len() - 1 - turn } else { turn };
                        append(&mut stages, lane, self.parts(lanes[lane], phase));
                    }
                }
            }
        }
        stages
    }

    /// What comes between building the new states and entering them.
    pub fn ready(&self) -> Vec<Op> {
        let mut ops = self.notes();
        ops.extend(self.needs.awaits_parallel.then_some(Op::CountStep));
        ops
    }

    pub fn notes(&self) -> Vec<Op> {
        Vec::from_iter((!self.needs.noted.is_empty()).then_some(Op::NoteStates))
    }

    fn acts(&self, id: RuleId) -> bool {
        let rule = &self.graph[id];
        rule.effect_code().next().is_some()
            || rule.target().is_none()
            || self.moves_of(id).iter().any(|way| way.way.branch.is_some())
    }

    fn parts(&self, rules: &[RuleId], phase: Phase) -> Vec<Share> {
        let mut parts = Vec::new();
        for &rule in rules {
            let lends =
                matches!(self.graph[rule].trigger, Trigger::After(_)) && self.needs.has_mounts;
            for way in self.choices_of(rule) {
                let mut ops = match way.bundle {
                    Some(bundle) if !matches!(phase, Phase::Room | Phase::Exit) => {
                        vec![Op::Bundled(bundle, vec![phase])]
                    }
                    _ => strides::of(self, way, phase).map_or_else(
                        || self.operations(way, phase),
                        |strides| vec![Op::Strides(strides)],
                    ),
                };
                match phase {
                    Phase::Exit => drop(ops.splice(..0, self.disturbances(way))),
                    Phase::Drop if lends => ops.insert(0, Op::LendHeadStart(true)),
                    Phase::Enter if lends => ops.push(Op::LendHeadStart(false)),
                    _ => {}
                }
                parts.push(Share { rule, choice: way.choice, ops });
            }
        }
        parts
    }

    /// A tick knows what its own rules replace, but not which `on error` rule will be taken.
    fn disturbances(&self, way: &Move) -> Vec<Op> {
        let rule = &self.graph[way.rule];
        if !(self.needs.disturbs_tick && matches!(rule.trigger, Trigger::Error(_))) {
            return Vec::new();
        }
        let mut ops = match &way.arrival {
            Arrival::Enter(Inside::Children(regions)) if self.graph.is_parallel(way.domain) => {
                regions
                    .iter()
                    .map(|region| Op::Disturb(region.state.0, self.graph[region.state].end))
                    .collect()
            }
            _ => vec![Op::Disturb(way.domain.0 + 1, self.graph[way.domain].end)],
        };
        ops.extend((way.domain == rule.state).then_some(Op::MoveInside(rule.state)));
        ops
    }

    /// What one move does in `phase`.
    pub fn operations(&self, way: &Move, phase: Phase) -> Vec<Op> {
        let mut ops = Vec::new();
        match phase {
            Phase::Room => ops.extend(way.is_push().then_some(Op::CheckRoom(way.domain))),

            Phase::Exit => {
                ops.extend(self.compound_source(way).map(Op::NoteSource));
                ops.extend(self.is_remembered(way).then_some(Op::Remember(way.domain)));
                ops.extend(self.duties.exits(way).into_iter().map(Op::Visit));
            }
            Phase::Drop if self.drops_first(way) => {
                let mut cells = self.replaced_cells(way);
                cells.retain(|cell| self.layout.cells[cell.0].can_be_vacant);
                ops.extend(cells.into_iter().map(Op::Vacate));
            }
            Phase::Commit | Phase::Try | Phase::Tell | Phase::Act | Phase::Drop => {}
            Phase::Build => ops.push(Op::Build),
            Phase::Signal => ops.push(Op::Signal),
            Phase::Ready => ops = self.ready(),
            Phase::Enter => {
                let visits = match &way.arrival {
                    Arrival::Enter(inside) | Arrival::Push(inside) => {
                        self.duties.entries(way.domain, inside)
                    }
                    Arrival::Revert => vec![Visit::Below(HookKind::Enter, way.domain)],
                    Arrival::Pop => vec![Visit::Below(HookKind::Resume, way.domain)],
                };
                ops.extend(visits.into_iter().map(Op::Visit));
            }
        }
        ops
    }

    /// The state that a transition comes from, unless that is a leaf and so needs no looking up.
    pub fn compound_source(&self, way: &Move) -> Option<StateId> {
        let state = self.graph[way.rule].state;
        let source = match way.exits.last() {
            Some(&Exit::Upward(first_region)) if way.domain == state => first_region,
            _ => state,
        };
        (!self.graph[state].children.is_empty()).then_some(source)
    }

    pub fn is_remembered(&self, way: &Move) -> bool {
        self.graph[way.domain].remember.is_some()
            && matches!(way.arrival, Arrival::Enter(_) | Arrival::Revert)
    }

    pub fn replaced_cells(&self, way: &Move) -> Vec<CellId> {
        match &way.arrival {
            Arrival::Enter(Inside::Children(regions)) if self.graph.is_parallel(way.domain) => {
                regions.iter().map(|region| self.layout.cell_of(region.state)).collect()
            }
            _ => self.layout.cells_in(self.graph, way.domain),
        }
    }

    /// Whether code that builds new data could find the old data still alive, were it not dropped first.
    fn drops_first(&self, way: &Move) -> bool {
        let builds_data = match &way.arrival {
            Arrival::Push(_) => return false,
            Arrival::Pop => false,
            Arrival::Enter(inside) => self.may_run_defaults(way.domain, inside),
            Arrival::Revert => true,
        };
        self.layout.has_values_within(way.domain) && (builds_data || self.is_shared(way.rule))
    }

    fn may_run_defaults(&self, state: StateId, inside: &Inside) -> bool {
        let Inside::Children(entries) = inside else { return self.layout.has_values_within(state) };
        entries.iter().any(|entry| {
            self.graph[entry.state].fields.len() > entry.values().len()
                || self.may_run_defaults(entry.state, &entry.inside)
        })
    }
}

/// Adds a stage, or continues the last one if that is of the same lane.
fn append(stages: &mut Vec<Stage>, lane: usize, parts: Vec<Share>) {
    if parts.iter().all(|part| part.ops.is_empty()) {
        return;
    }
    let Some(Stage::ByChoice { parts: earlier, .. }) = stages
        .last_mut()
        .filter(|last| matches!(last, Stage::ByChoice { lane: own, .. } if *own == lane))
    else {
        return stages.push(Stage::ByChoice { lane, parts });
    };
    for (earlier, part) in earlier.iter_mut().zip(parts) {
        for op in part.ops {
            match (earlier.ops.last_mut(), op) {
                (Some(Op::Bundled(_, phases)), Op::Bundled(_, more)) => phases.extend(more),
                (Some(Op::Strides(strides)), Op::Strides(more)) => strides.extend(more),
                (_, op) => earlier.ops.push(op),
            }
        }
    }
}
