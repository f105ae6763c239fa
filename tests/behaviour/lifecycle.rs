use std::collections::HashSet;

use statemachine::Outcome::Ignored;
use statemachine::{Machine, Receive, Start, state_machine};

use crate::log::Log;

state_machine! {
    #[derive(Clone, Debug, PartialEq, Eq, Hash)]
    machine Job(cx: Log) {
        events { Work, Quit }
        delegates { poke(); }
        data name: &'static str;
        data done: u32 = 0;
        initial Busy;
        enter { cx.say(format!("+{name}:{done}")); }
        exit { cx.say(format!("-{name}:{done}")); raise!(Quit); }
        on Work do { *done += 1; *name = "renamed"; }
        bind poke() do cx.say("poke");
        update(_) { cx.say("update"); }

        state Busy {
            exit { cx.say("-busy"); }
            on Quit => Over do raise!(Work);
            after 9.0 => Over;
        }
        final Over { enter { cx.say("+over"); } exit { cx.say("-over"); } }
    }
}

#[test]
fn a_finished_machine_ignores_everything_until_it_is_stopped() {
    let log = &mut Log::default();
    let mut job = Job::start("job", log);
    assert!(!job.is_finished());
    job.send(JobEvent::Quit, log);
    assert!(job.is_finished());
    assert_eq!([job.send(JobEvent::Work, log), job.poke(log), job.tick(1.0, log)], [Ignored; 3]);
    job.stop(log);
    assert_eq!(log.take(), "+job:0 -busy +over -over -job:0");
}

#[test]
fn restart_keeps_only_the_arguments() {
    let log = &mut Log::default();
    let mut job = Job::start("job", log);
    job.send(JobEvent::Work, log);
    job.tick(1.0, log);
    log.take();
    job.restart(log);
    assert_eq!(log.take(), "-busy -renamed:1 +renamed:0");
    assert_eq!(job, Job::start("renamed", log));
}

#[test]
fn dropping_runs_no_hook() {
    let log = &mut Log::default();
    let _ = Job::start("job", log);
    assert_eq!(log.take(), "+job:0");
}

#[test]
fn derives_cover_the_clocks() {
    let log = &mut Log::default();
    let job = Job::start("job", log);
    let mut later = job.clone();
    later.tick(0.5, log);
    assert_eq!(HashSet::from([job.clone(), job, later]).len(), 2);
}

#[test]
fn generic_code_drives_a_machine_through_the_traits() {
    fn drive<M, Args, Event, Cx>(args: Args, event: Event, cx: &mut Cx) -> bool
    where
        M: Start<Args, Cx> + Receive<Event, Cx> + Machine<Cx, Time = f32>,
    {
        let mut machine = M::start(args, cx);
        machine.tick(0.5, cx);
        machine.send(event, cx);
        let is_finished = machine.is_finished();
        machine.stop(cx);
        is_finished
    }
    let log = &mut Log::default();
    assert!(drive::<Job, _, _, _>(("job",), JobEvent::Quit, log));
    assert_eq!(log.take(), "+job:0 update -busy +over -over -job:0");
}
