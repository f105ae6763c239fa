//! The explorer beside stateright on one thread, each as a process of its own.
//!
//! The margins: on a small configuration no more time or memory than stateright, time in step with the count to within a
//! half, and ten million configurations in 2 GB.

use std::{env, fs};

use statemachine::testing::Explorer;
use statemachine::{Machine, state_machine};
use stateright::{Checker, Model, Property};

use crate::Result;
use crate::large::cost::{Cost, timed};
use crate::measure::Table;
use crate::options::Options;

pub const CHILD: &str = "--child-explore";

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Yard<const EXTRA: usize> {
    capacity: u16,
    crates: u16,
    is_blocked: bool,
    /// Loading doubles the crates, so that every configuration is a few dozen steps from the start.
    is_shallow: bool,
    /// It never changes, and only makes each configuration larger.
    settings: [u8; EXTRA],
}

state_machine! {
    #[derive(Clone, Debug, PartialEq, Eq, Hash)]
    machine Crane<const EXTRA: usize>(yard: Yard<EXTRA>) {
        time u32;
        #[derive(Clone, Copy, Debug, PartialEq)]
        events { Left, Right, Lower, Load, Unload }
        invariant yard.crates < yard.capacity;
        initial Working;
        parallel Working {
            state Trolley {
                data place: u8 = 0;
                on Left if *place > 0 do *place -= 1;
                on Right if *place < 49 && !yard.is_blocked do *place += 1;
            }
            state Hook {
                initial Up;
                state Up { on Lower => Lowering; }
                state Lowering { after 3 => Down; when yard.is_blocked => Up; }
                state Down {
                    on Load if yard.is_shallow do yard.crates = (2 * yard.crates + 1) % yard.capacity;
                    on Load if yard.crates + 1 < yard.capacity do yard.crates += 1;
                    on Unload if yard.crates > 0 do yard.crates -= 1;
                    after 5 => Up;
                }
            }
            state Lamp { initial Lit; state Lit { after 2 => Dark; } state Dark { after 3 => Lit; } }
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Step {
    Send(CraneEvent),
    Block,
    Tick(u32),
    Wait,
}

struct Peer<const EXTRA: usize>(Yard<EXTRA>);

impl<const EXTRA: usize> Model for Peer<EXTRA> {
    type State = (Crane, Yard<EXTRA>);
    type Action = Step;

    fn init_states(&self) -> Vec<Self::State> {
        let mut yard = self.0.clone();
        vec![(Crane::start(&mut yard), yard)]
    }

    fn actions(&self, _: &Self::State, steps: &mut Vec<Step>) {
        use CraneEvent::{Left, Load, Lower, Right, Unload};
        steps.extend([Left, Right, Lower, Load, Unload].map(Step::Send));
        steps.extend([Step::Block, Step::Tick(1), Step::Tick(0), Step::Wait]);
    }

    fn next_state(&self, state: &Self::State, step: Step) -> Option<Self::State> {
        let (mut crane, mut yard) = state.clone();
        match step {
            Step::Send(event) => _ = crane.send(event, &mut yard),
            Step::Block => yard.is_blocked ^= true,
            Step::Tick(dt) => _ = crane.tick(dt, &mut yard),
            Step::Wait => _ = crane.tick(crane.next_timer(&mut yard)?, &mut yard),
        }
        Some((crane, yard)).filter(|next| next != state)
    }

    fn properties(&self) -> Vec<Property<Self>> {
        vec![Property::always("room", |_, (_, yard): &Self::State| yard.crates < yard.capacity)]
    }
}

fn count<const EXTRA: usize>(version: &str, capacity: u16, is_shallow: bool) -> usize {
    let mut yard =
        Yard { capacity, crates: 0, is_blocked: false, is_shallow, settings: [7; EXTRA] };
    if version == "stateright" {
        return Peer(yard).checker().threads(1).spawn_bfs().join().unique_state_count();
    }
    let mut explorer = Explorer::new(Crane::start(&mut yard), yard)
        .change("block", |yard| yard.is_blocked ^= true)
        .tick(1)
        .max_configurations(usize::MAX)
        .max_memory(usize::MAX);
    if version.contains("can_always_reach") {
        explorer = explorer.can_always_reach(CraneState::Up);
    }
    let report = explorer.run();
    assert!(report.is_proved(), "{report}");
    report.configurations()
}

pub fn as_child(version: &str, shape: &str, capacity: &str) -> Result<()> {
    let count = if shape == "large" { count::<200> } else { count::<0> };
    print!("{}", count(version, capacity.parse()?, shape == "shallow"));
    Ok(())
}

pub fn tables(name: &str, options: &Options) -> Result<Vec<Table>> {
    let shapes = [("deep", 250), ("deep", 2250), ("shallow", 251), ("large", 250)];
    shapes
        .into_iter()
        .map(|(shape, capacity)| table(name, shape, options.chart_size(capacity), options))
        .collect()
}

fn table(name: &str, shape: &str, capacity: usize, options: &Options) -> Result<Table> {
    let program = env::current_exe()?;
    let report = program.with_extension("cost");
    let versions = ["stateright", "the explorer", "with `can_always_reach`"];
    let (mut costs, mut counts) = ([Cost::UNMEASURED; 3], Vec::new());
    for _ in 0..options.rounds() {
        for (version, cost) in versions.iter().zip(&mut costs) {
            let mut child = timed(&program.to_string_lossy(), &report);
            let output = child.args([CHILD, version, shape, &capacity.to_string()]).output()?;
            if !output.status.success() {
                return Err(String::from_utf8_lossy(&output.stderr).into());
            }
            counts.push(String::from_utf8(output.stdout)?);
            *cost = cost.best(Cost::read(&report)?);
        }
    }
    fs::remove_file(report)?;
    counts.dedup();
    let [count] = &counts[..] else {
        return Err(format!("{name}: the counts differ: {counts:?}").into());
    };
    let bytes = if shape == "large" {
        size_of::<(Crane, Yard<200>)>()
    } else {
        size_of::<(Crane, Yard<0>)>()
    };
    let mut table = Table::new(
        format!("{name}, {shape}, {count} configurations of {bytes} bytes"),
        &Cost::COLUMNS,
    );
    for (version, cost) in versions.into_iter().zip(costs) {
        table.add(version, cost.figures().map(Some));
    }
    Ok(table)
}
