//! What the command line asks for.

use crate::Result;

pub const USAGE: &str = "\
usage: [OPTION]... [TABLE]...
       --source CHART SIZE FILE   only writes the program of a large chart

  --counts   takes only callgrind's counts of a workload, from this program as it is
  --once     times each build once, not as the best of three
  --small    cuts the large charts to a tenth, to see that a table works";

#[derive(Default)]
pub struct Options<'a> {
    pub counts_only: bool,
    once: bool,
    small: bool,
    pub tables: Vec<&'a str>,
}

impl<'a> Options<'a> {
    pub fn parse(arguments: &[&'a str]) -> Result<Self> {
        let mut options = Self::default();
        for &argument in arguments {
            match argument {
                "--counts" => options.counts_only = true,
                "--once" => options.once = true,
                "--small" => options.small = true,
                _ if argument.starts_with('-') => return Err(USAGE.into()),
                table => options.tables.push(table),
            }
        }
        Ok(options)
    }

    pub fn rounds(&self) -> usize {
        if self.once { 1 } else { 3 }
    }

    pub fn chart_size(&self, full: usize) -> usize {
        if self.small { (full / 10).max(crate::large::SMALLEST) } else { full }
    }
}
