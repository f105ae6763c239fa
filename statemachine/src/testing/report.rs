//! What a search has found, and how far it has looked.

use alloc::string::String;
use alloc::vec::Vec;
use core::fmt::{self, Debug, Display, Formatter};

use super::search::{Extent, Limit};
use super::walks::Walks;
use super::{Coverage, Finding, Step};
use crate::Inspect;

/// A longer list of steps is displayed without its end.
const MOST_NAMES_SHOWN: usize = 30;

/// The result of [`Explorer::run`](super::Explorer::run) or [`walk`](super::Explorer::walk). It displays all that it has.
#[must_use = "a report says nothing until it is asked or displayed"]
pub struct Report<M: Inspect> {
    pub(super) machine: &'static str,
    /// There is none if only walks were made.
    pub(super) extent: Option<Extent>,
    pub(super) walks: Option<Walks>,
    pub(super) steps: Vec<String>,
    pub(super) unsent: Vec<&'static str>,
    /// The states that would need a chosen tick, and have got none.
    pub(super) untimed: Vec<&'static str>,
    pub(super) findings: Vec<Finding<M>>,
    pub(super) coverage: Coverage,
    pub(super) covering_paths: Vec<Vec<Step<M>>>,
}

impl<M: Inspect> Report<M> {
    /// Whether the search is complete, and has found nothing at all.
    #[must_use]
    pub fn is_proved(&self) -> bool {
        self.is_complete() && self.findings.is_empty()
    }

    /// Whether every configuration that the steps lead to was visited. It is false after a limit, and for walks alone.
    #[must_use]
    pub fn is_complete(&self) -> bool {
        self.extent.as_ref().is_some_and(|extent| extent.cut.is_none())
    }

    /// How many different pairs of machine and context the search has found. Walks count none.
    #[must_use]
    pub fn configurations(&self) -> usize {
        self.extent.as_ref().map_or(0, |extent| extent.configurations)
    }

    /// The broken invariant or condition, fault, error or panic that has the shortest path.
    #[must_use]
    pub fn violation(&self) -> Option<&Finding<M>> {
        self.findings.first().filter(|finding| finding.is_violation())
    }

    /// The violations, and then the dead ends and the lost states, each by the length of its path.
    #[must_use]
    pub fn findings(&self) -> &[Finding<M>] {
        &self.findings
    }

    /// The states and rules that were reached, and those that were not.
    #[must_use]
    pub const fn coverage(&self) -> &Coverage {
        &self.coverage
    }

    /// A few paths, each from the start, that together fire every rule that was reached.
    pub fn covering_paths(&self) -> impl ExactSizeIterator<Item = &[Step<M>]> {
        self.covering_paths.iter().map(Vec::as_slice)
    }

    fn write_verdict(&self, out: &mut Formatter) -> fmt::Result {
        let findings = Count(self.findings.len(), "finding");
        match (self.is_complete(), self.findings.is_empty()) {
            (true, true) => write!(out, "{}: proved for these steps.", self.machine),
            (true, false) => write!(out, "{}: {findings}.", self.machine),
            (false, true) => write!(out, "{}: not proved, though nothing was found.", self.machine),
            (false, false) => write!(out, "{}: not proved, and {findings} so far.", self.machine),
        }
    }

    fn write_extent(&self, out: &mut Formatter) -> fmt::Result {
        if let Some(Extent { configurations, depth, cut, blur }) = &self.extent {
            let (found, depth) = (Count(*configurations, "configuration"), Count(*depth, "step"));
            match cut {
                None => write!(
                    out,
                    "\nThe search is complete, with {found} within {depth} of the start."
                )?,
                Some((limit, last)) => write!(
                    out,
                    "\nThe search has stopped at `{limit}`, with {found}, {depth} from the start. The last has {last}.\
                     \nIf a counter only grows, no limit is enough. If a clock does, set `clock_horizon`."
                )?,
            }
            if let Some(grain) = blur.grain {
                write!(out, "\nClocks were compared to the nearest {grain} s.")?;
            }
            if let Some(horizon) = blur.horizon {
                write!(
                    out,
                    "\nAll clocks beyond {horizon} were taken for the same, so no longer timer is covered."
                )?;
            }
        }
        if let Some(Walks { count, length, seed }) = self.walks {
            write!(
                out,
                "\nIt took {} of {}, with the seed {seed}.",
                Count(count, "random walk"),
                Count(length, "step")
            )?;
        }
        let shown = self.steps.len().min(MOST_NAMES_SHOWN);
        write!(out, "\nThe steps: {}", self.steps[..shown].join(", "))?;
        if shown < self.steps.len() {
            write!(out, " and {} more", self.steps.len() - shown)?;
        }
        if !self.untimed.is_empty() {
            write!(
                out,
                "\nTime passes only up to a timer. Add `tick(dt)` for the states that count it themselves: {}",
                self.untimed.join(", ")
            )?;
        }
        if !self.unsent.is_empty() {
            write!(out, "\nEvents that no step sends: {}", self.unsent.join(", "))?;
        }
        Ok(())
    }
}

impl<M: Inspect> Display for Report<M> {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        self.write_verdict(out)?;
        self.write_extent(out)?;
        for (index, finding) in self.findings.iter().enumerate() {
            write!(out, "\n\nFinding {}: {finding}", index + 1)?;
        }
        if self.coverage.unentered().next().is_some() || self.coverage.unfired().next().is_some() {
            let scope =
                if self.is_complete() { "These steps do not reach" } else { "Not reached so far" };
            write!(out, "\n\n{scope}:")?;
            self.coverage.write_unreached(out)?;
        }
        Ok(())
    }
}

impl<M: Inspect> Debug for Report<M> {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        Display::fmt(self, out)
    }
}

/// As the call that sets it.
impl Display for Limit {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        match self {
            Self::Configurations(most) => write!(out, "max_configurations({most})"),
            Self::Depth(most) => write!(out, "max_depth({most})"),
            Self::Bytes(most) => write!(out, "max_memory({most})"),
        }
    }
}

struct Count(usize, &'static str);

impl Display for Count {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        write!(out, "{} {}{}", self.0, self.1, if self.0 == 1 { "" } else { "s" })
    }
}
