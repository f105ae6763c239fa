//! Guards, actions and hooks that use only what their place lets them see.

use super::{Builder, Part, scripts};
use crate::chart::{Code, Effect, Guard, Hook, Id, Moment, ROOT, Reading};
use crate::rig::call::Name;

pub const BITS: u8 = 4;

/// What a piece of code may use.
#[derive(Clone, Copy)]
pub struct Site {
    /// The state whose data and clocks it sees, with those of its ancestors.
    pub state: Option<Id>,
    /// A state whose datum is left alone, since the rule may `take!` it.
    pub reserved: Option<Id>,
    pub sees_states: bool,
    pub may_raise: bool,
    /// `n` or `dt`, if one is bound.
    pub binding: Option<Reading>,
}

impl Site {
    pub const CONTEXT_ONLY: Self =
        Self { state: None, reserved: None, sees_states: false, may_raise: false, binding: None };
    pub const CONDUIT: Self = Self { sees_states: true, may_raise: true, ..Self::CONTEXT_ONLY };

    pub fn inside(state: Id) -> Self {
        Self { state: Some(state), ..Self::CONDUIT }
    }
}

impl Builder<'_> {
    pub(super) fn add_hooks(&mut self, id: Id) {
        if !self.uses(Part::Hooks) && self.chance(85) {
            return;
        }
        let mut hooks = Vec::new();
        // These two are labelled alike, so that the trace alone shows whether they pair up.
        if self.chance(85) {
            for (moment, word) in [(Moment::Enter, "enter"), (Moment::Exit, "exit")] {
                let mut hook = self.hook(id, vec![moment]);
                hook.code.label =
                    format!("{word} {}.{}", self.chart.name, self.chart.state_name(id));
                hooks.push(hook);
            }
        }
        if self.nesting > 0 || self.chart.stack_owner(id).is_some_and(|_| id != ROOT) {
            for moment in [Moment::Suspend, Moment::Resume] {
                if self.chance(60) {
                    hooks.push(self.hook(id, vec![moment]));
                }
            }
        }
        if self.chance(20) {
            let mut moments = vec![Moment::Enter, Moment::Exit, Moment::Suspend, Moment::Resume];
            self.rng.shuffle(&mut moments);
            moments.truncate(self.rng.usize(1..=3));
            hooks.push(self.hook(id, moments));
        }
        self.rng.shuffle(&mut hooks);
        self.chart.states[id].hooks = hooks;
    }

    fn hook(&mut self, id: Id, moments: Vec<Moment>) -> Hook {
        let mut code = self.code("hook", Site::inside(id));
        let stands_alone = self.nesting == 0 && !self.uses(Part::Mounts);
        if moments == [Moment::Enter] && stands_alone && self.maybe(Part::Data, 30) {
            code.readings.push(Reading::LiveData);
        }
        Hook { moments, code }
    }

    pub(super) fn code(&mut self, kind: &str, site: Site) -> Code {
        let number = self.number();
        let mut readings: Vec<_> = (0..self.rng.u8(..3)).map(|_| self.reading(site)).collect();
        // The language leaves open whether a mounted machine is finished while it starts or stops.
        readings.retain(|it| !(matches!(it, Reading::IsDone(_)) && self.uses(Part::Mounts)));
        readings.extend(site.binding);
        let mut effects = Vec::new();
        if self.chance(15) {
            effects.push(Effect::Flip(self.rng.u8(..BITS)));
        }
        if self.chance(40) {
            effects.extend(self.pick(&self.data_in_sight(site)).map(Effect::Bump));
        }
        let mut percent = 9;
        while site.may_raise && self.maybe(Part::Raise, percent) {
            effects.push(Effect::Raise(scripts::signal(self.rng, &Name::EVENTS)));
            percent = 25;
        }
        Code { label: format!("{kind} {number}"), number, readings, effects }
    }

    pub(super) fn guard(&mut self, site: Site) -> Guard {
        let mount = site.state.filter(|&id| self.chart.states[id].mount.is_some());
        let reading = match (site.binding, mount) {
            (Some(binding), _) if self.chance(40) => binding,
            (_, Some(id)) if self.chance(30) => Reading::MountedLeaf(id),
            _ if self.chance(50) => self.reading(site),
            _ => Reading::Bit(self.rng.u8(..BITS)),
        };
        Guard { number: self.number(), reading, odd: self.rng.bool() }
    }

    pub(super) fn reading(&mut self, site: Site) -> Reading {
        let intrinsics = site.sees_states && self.uses(Part::Intrinsics);
        let reading = match (self.rng.u8(..10), site.state) {
            (0..3, _) if intrinsics => Some(Reading::IsIn(self.rng.usize(1..self.chart.ids().end))),
            (3..5, Some(_)) if intrinsics => {
                self.pick(&self.finishable_states()).map(Reading::IsDone)
            }
            (5..7, Some(id)) if intrinsics => {
                let enclosing: Vec<_> = self.chart.lineage(id).filter(|&id| id != ROOT).collect();
                self.pick(&enclosing).map(Reading::TimeIn)
            }
            _ => self.pick(&self.data_in_sight(site)).map(Reading::Datum),
        };
        reading.unwrap_or_else(|| Reading::Bit(self.rng.u8(..BITS)))
    }

    pub(super) fn data_in_sight(&self, site: Site) -> Vec<Id> {
        let states = site.state.into_iter().flat_map(|id| self.chart.lineage(id));
        states
            .filter(|&id| self.chart.states[id].data.is_some() && site.reserved != Some(id))
            .collect()
    }
}
