//! Random machines must do just what a reference interpreter does.
//!
//! Each seed gives one machine and a few scripts of calls. The machines are compiled in a scratch
//! crate, and every hook, action, outcome and query is compared with the interpreter's. Most machines
//! are saved at random points and go on as the loaded copy, and some are called with an observer.
//! Some have code that fails, and some are async: those must give the same trace however their code
//! yields, and have their calls dropped at each point where they wait. One in nine is driven by timers
//! alone, and must run the same code however `advance` gets its time.
//!
//! `patch` has a second test, which changes a definition between a save and its load.
//!
//! ```text
//! cargo test --test model                                    # the quick run
//! MODEL_MACHINES=2000 cargo test --test model -- --nocapture # a long one, with progress
//! MODEL_SEED=417 MODEL_MACHINES=1 cargo test --test model    # one machine again
//! ```

mod chart;
mod compare;
mod feature;
mod generate;
mod interpret;
mod invariants;
mod patch;
mod print;
#[allow(dead_code, reason = "most of it is used only in the scratch crate")]
mod rig;
mod scratch;

use feature::Feature;
use generate::{CLOCKWORK, Case};
use interpret::Tally;
use scratch::Scratch;

const QUICK_MACHINES: u64 = 64;
const MACHINES_PER_BUILD: usize = 72;

#[test]
fn random_machines_do_what_the_interpreter_does() {
    let (first_seed, machines) = (setting("MODEL_SEED"), setting("MODEL_MACHINES"));
    let is_quick_run = first_seed.is_none() && machines.is_none();
    let first_seed = first_seed.unwrap_or(0);
    let mut seeds: Vec<_> = (first_seed..first_seed + machines.unwrap_or(QUICK_MACHINES)).collect();
    seeds.extend((first_seed..).take(seeds.len() / 8).map(|seed| seed | CLOCKWORK));

    let mut run =
        Run { scratch: Scratch::new("model"), tally: Tally::new(), failures: Vec::new(), calls: 0 };
    for batch in seeds.chunks(MACHINES_PER_BUILD) {
        let cases: Vec<_> = batch.iter().map(|&seed| Case::new(seed)).collect();
        run.check(cases.iter().collect());
        let (last, calls, failures) = (batch[batch.len() - 1], run.calls, run.failures.len());
        println!("up to seed {last}: {calls} calls, {failures} machines failed");
    }
    println!("{:?}", run.tally);

    // The shortest report is the easiest to reduce.
    run.failures.sort_by_key(|(_, report)| report.len());
    if let Some((_, shortest)) = run.failures.first() {
        let seeds: Vec<_> = run.failures.iter().map(|(seed, _)| seed).collect();
        panic!("{shortest}\nall seeds that fail, the shortest first: {seeds:?}");
    }
    if is_quick_run {
        let missed: Vec<_> = Feature::ALL.iter().filter(|it| !run.tally.contains_key(it)).collect();
        assert!(missed.is_empty(), "the quick run never exercised {missed:?}");
    }
}

fn setting(name: &str) -> Option<u64> {
    let text = std::env::var(name).ok()?;
    Some(text.parse().unwrap_or_else(|_| panic!("{name} must be a number, not {text:?}")))
}

struct Run {
    scratch: Scratch,
    tally: Tally,
    failures: Vec<(u64, String)>,
    calls: usize,
}

impl Run {
    fn check(&mut self, mut cases: Vec<&Case>) {
        while let Err(errors) = self.scratch.build(&cases) {
            cases = self.set_aside_broken(&cases, &errors);
        }
        for (case, traces) in cases.iter().zip(self.scratch.play(&cases)) {
            self.calls += traces.iter().map(Vec::len).sum::<usize>();
            if let Some(report) = compare::failure(case, &traces, &mut self.tally) {
                self.fail(case, report);
            }
        }
    }

    fn fail(&mut self, case: &Case, report: String) {
        println!("seed {} fails: {}", case.seed, self.scratch.keep(case.seed, &report).display());
        self.failures.push((case.seed, report));
    }

    /// Fails the cases that the errors lie in, and returns the others.
    fn set_aside_broken<'c>(&mut self, cases: &[&'c Case], errors: &str) -> Vec<&'c Case> {
        let mut others = Vec::new();
        for (place, &case) in cases.iter().enumerate() {
            let own_errors = scratch::errors_of(place, errors);
            if own_errors.is_empty() {
                others.push(case);
            } else {
                let problem = format!("it does not compile:\n{}", own_errors.join("\n"));
                self.fail(case, compare::report(case, &problem));
            }
        }
        assert!(others.len() < cases.len(), "the scratch crate does not compile:\n{errors}");
        others
    }
}
