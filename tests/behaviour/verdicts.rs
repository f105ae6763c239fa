//! What an observer hears of each rule that is tried.

use statemachine::diagram::Rule;
use statemachine::signals::{
    Detail, DetailKind, Listeners, Observer, Recorder, Signal, Trace, Verdict,
};
use statemachine::{Describe, Machine, Receive, Start, state_machine};

/// The lines without their places.
fn lines(trace: &mut Trace) -> Vec<String> {
    trace.take_lines().iter().map(|line| line.split(" (tests").next().unwrap().to_owned()).collect()
}

const FIRST_LINE: u32 = line!() + 9;
state_machine! {
    machine Hero(jumps: u8) {
        events { Jump, Land, Back }
        delegates { steer(angle: u8); }
        stack 1;
        initial Air;
        on Jump do *jumps = 0; on Land if false => push Ground;
        state Air {
            on Jump if *jumps < 2 do *jumps += 1;
            on Land => Where;
            on Back => pop;
            bind steer(angle) if angle > 1;
            bind steer(_) if *jumps > 5 => Ground;
            enter | resume { *jumps += 0; }
            after 1s if *jumps > 5;
            after 1s;
            when *jumps > 5 => Ground;
        }
        conduit Where { if *jumps == 0 => Ground; if *jumps == 1 => Air; }
        state Ground;
    }
}

#[test]
fn a_line_has_the_state_the_rule_the_verdict_and_the_place() {
    let (jumps, trace) = (&mut 2, &mut Trace::new());
    Hero::start(jumps).send_observed(HeroEvent::Jump, jumps, trace);
    assert_eq!(
        trace.take_lines(),
        [
            format!("Air: `on Jump if *jumps < 2`: guard false ({}:{FIRST_LINE})", file!()),
            format!("Hero: `on Jump`: fired ({}:{})", file!(), FIRST_LINE - 2),
        ]
    );
}

#[test]
fn timers_polled_rules_and_bindings_have_verdicts() {
    let (jumps, trace) = (&mut 0, &mut Trace::new());
    let mut hero = Hero::start(jumps);
    hero.tick_observed(0.5, jumps, trace);
    assert_eq!(lines(trace), ["Air: `when *jumps > 5`: guard false"]);
    hero.tick_observed(0.5, jumps, trace);
    assert_eq!(
        lines(trace)[..2],
        ["Air: `after 1s if *jumps > 5`: guard false", "Air: `after 1s`: fired"]
    );
    hero.steer_observed(2, jumps, trace);
    assert_eq!(
        lines(trace),
        [
            "Air: `bind steer(_) if *jumps > 5`: guard false",
            "Air: `bind steer(angle) if angle > 1`: fired"
        ]
    );
    hero.send_observed(HeroEvent::Back, jumps, trace);
    assert_eq!(lines(trace), ["Air: `on Back`: nothing to go back to"]);
}

#[test]
fn a_conduit_tells_of_each_branch() {
    let trace = &mut Trace::new();
    let mut hero = Hero::start(&mut 0);
    hero.send_observed(HeroEvent::Land, &mut 2, trace);
    assert_eq!(
        lines(trace),
        [
            "Where: `if *jumps == 0`: guard false",
            "Where: `if *jumps == 1`: guard false",
            "Air: `on Land`: conduit found no way",
            "Hero: `on Land if false`: guard false"
        ]
    );
    hero.send_observed(HeroEvent::Land, &mut 0, trace);
    assert_eq!(lines(trace), ["Where: `if *jumps == 0`: chosen", "Air: `on Land`: fired"]);
}

#[test]
fn the_description_has_actions_hooks_and_events() {
    let air = Hero::DESCRIPTION.node(HeroState::Air);
    assert_eq!(air.rules().map(Rule::action).collect::<Vec<_>>()[..2], [Some("*jumps += 1"), None]);
    assert_eq!(air.hooks().collect::<Vec<_>>(), [("enter | resume", "{ *jumps += 0; }")]);
    assert_eq!(Hero::DESCRIPTION.events().collect::<Vec<_>>(), ["Jump", "Land", "Back"]);
    let mut ids: Vec<_> = Hero::DESCRIPTION
        .nodes()
        .flat_map(|node| node.initial().into_iter().chain(node.rules()))
        .map(|rule| rule.id().index())
        .collect();
    ids.sort_unstable();
    assert_eq!(ids, (0..13).collect::<Vec<_>>());
}

state_machine! {
    machine Team {
        events { Go, Wait, Risk }
        error ();
        initial Both;
        parallel Both {
            on error;
            state Left { on Go => Away; defer Wait; on Risk try Err(())? => Away; }
            state Right { initial Near; when true => Near; on Go => Away; on Wait if time_in!(Right) > 0.0; state Near; }
        }
        final Away;
    }
}

#[test]
fn rules_of_regions_lose_defer_or_fail() {
    let (mut team, trace) = (Team::start().unwrap(), &mut Trace::new());
    team.send_observed(TeamEvent::Risk, &mut (), trace);
    assert_eq!(lines(trace), ["Left: `on Risk`: try failed", "Both: `on error`: fired"]);
    team.send_observed(TeamEvent::Wait, &mut (), trace);
    assert_eq!(
        lines(trace)[..2],
        ["Right: `on Wait if time_in!(Right) > 0.0`: guard false", "Left: `defer Wait`: deferred"]
    );
    team.tick_observed(1.0, &mut (), trace);
    assert_eq!(
        lines(trace),
        [
            "Right: `when true`: target already active",
            "Right: `on Wait if time_in!(Right) > 0.0`: fired",
            "Left: `defer Wait`: lost to another region",
        ]
    );
    team.send_observed(TeamEvent::Go, &mut (), trace);
    assert_eq!(lines(trace), ["Right: `on Go`: lost to another region", "Left: `on Go`: fired"]);
}

#[test]
fn kept_events_expire_or_are_dropped() {
    state_machine! {
        machine Buffered {
            events { Jump, Talk, Next }
            initial A;
            state A { defer Jump for 1s; defer Talk; on Next => B; }
            state B { defer Jump for 1s; on Next => C; }
            final C;
        }
    }
    state_machine! {
        machine Patient { events { Talk, Next } initial A; state A { defer Talk; on Next => B; } state B; }
    }
    use BufferedEvent::{Jump, Next, Talk};
    let (mut machine, trace) = (Buffered::start(), &mut Trace::new());
    let losses = |trace: &mut Trace| {
        lines(trace).into_iter().filter(|line| line.contains("kept")).collect::<Vec<_>>()
    };
    for event in [Jump, Jump] {
        machine.send_observed(event, &mut (), trace);
    }
    machine.tick_observed(2.0, &mut (), trace);
    assert_eq!(losses(trace), ["Buffered: kept `Jump` dropped", "Buffered: kept `Jump` expired"]);
    for event in [Talk, Next, Jump, Next] {
        machine.send_observed(event, &mut (), trace);
    }
    assert_eq!(losses(trace), ["Buffered: kept `Talk` dropped", "Buffered: kept `Jump` dropped"]);

    let mut machine = Patient::start();
    for event in [PatientEvent::Talk, PatientEvent::Next, PatientEvent::Talk] {
        machine.send_observed(event, &mut (), trace);
    }
    assert_eq!(losses(trace), ["Patient: kept `Talk` dropped"]);
}

state_machine! {
    machine Arm(jumps: u8) { events = HeroEvent; initial Holding; state Holding runs Hero { forward _; } }
}

state_machine! {
    machine Body(jumps: u8) { events = HeroEvent; initial Alive; state Alive runs Arm { forward Jump; } }
}

#[derive(Default)]
struct Kinds(Vec<(usize, bool, DetailKind)>);

impl<S> Observer<S> for Kinds {
    fn signal(&mut self, _: Signal<S>) {}

    fn detail(&mut self, detail: &Detail<'_>) {
        self.0.push((detail.mounted_in().count(), detail.is_of::<HeroState>(), detail.kind()));
    }
}

#[test]
fn mounted_machines_report_through_any_observer_that_passes_things_on() {
    let (jumps, trace, kinds, recorder) =
        (&mut 0, &mut Trace::new(), &mut Kinds::default(), &mut Recorder::new());
    let mut body = <Body as Start<(), u8>>::start((), jumps);
    let mut listeners = Listeners::new();
    listeners.add((&mut *trace, &mut *kinds, &mut *recorder));
    body.send_observed(HeroEvent::Jump, jumps, &mut listeners);
    drop(listeners);
    assert_eq!(
        lines(trace),
        [
            "Alive: `forward Jump`: fired",
            "in Alive: Holding: `forward _`: fired",
            "in Alive: in Holding: Air: `on Jump if *jumps < 2`: fired",
        ]
    );
    let rule = Hero::DESCRIPTION.node(HeroState::Air).rules().next().unwrap().id();
    let handled = DetailKind::Ended(statemachine::Outcome::Handled);
    assert_eq!(
        kinds.0[4..],
        [
            (2, true, DetailKind::Began),
            (2, true, DetailKind::Rule(rule, Verdict::Fired)),
            (2, true, handled),
            (1, false, handled),
            (0, false, handled),
        ]
    );
    assert_eq!(recorder.take(), []);
}

state_machine! {
    machine Gate(is_open: bool) {
        events { Go }
        initial Outside;
        state Outside { on Go => Way; }
        state Inside;
        conduit Way if *is_open { else => Inside; }
    }
}

#[test]
fn a_conduit_tells_that_its_own_condition_is_false() {
    let mut trace = Trace::new();
    Gate::start(&mut false).send_observed(GateEvent::Go, &mut false, &mut trace);
    let line = line!() - 8;
    assert_eq!(
        trace.take_lines()[0],
        format!("Way: `if *is_open`: guard false ({}:{line})", file!())
    );
}
