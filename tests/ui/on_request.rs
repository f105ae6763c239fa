use statemachine::state_machine;

state_machine! {
    #[deny(dead_end)]
    machine Stuck {
        events { Go, Reset }
        initial Job;
        state Job {
            initial Ready;
            on done => Regions;
            state Ready { on Go => Failed; on Reset => Over; }
            // Neither of these leads out.
            state Failed { on Reset => Failed; }
            final Over;
        }
        parallel Regions {
            state Left { initial A; on Reset => A; state A; state B { on Go => A; } }
            state Right { initial C; state C { on Go => D; } #[allow(dead_end)] state D; }
            on Go => B;
        }
    }
}

state_machine! {
    #[deny(dead_end)]
    machine LeftByAnotherRegion {
        events { Go }
        initial Both;
        parallel Both { state Quiet; state Busy { on Go => Over; } }
        final Over;
    }
}

state_machine! {
    #[deny(ignored_event)]
    machine Protocol {
        events { Open, Data(u8), Close, #[allow(ignored_event)] Ping }
        initial Closed;
        on Close => Closed;
        state Closed { on Open => Opening; on Ping; }
        state Opening { on Open; defer Data; after 1s => Up; }
        parallel Up {
            on Open;
            state Link { initial Idle; state Idle { on Data => Busy; } state Busy { after 1s => Idle; } }
            state Watchdog { after 9s => Draining; }
        }
        state Draining { on _; after 1s => Lost; }
        state Lost { after 1s => Gone; }
        final Gone;
    }
}

state_machine! {
    machine Invariants(count: u8) {
        initial A;
        state A { invariant; }
        invariant let 1 = *count;
        assert *count > 0;
        invariant { raise!(Go); true }
    }
}

state_machine! {
    machine Errand { initial Going; state Going { after 1s => There; } final There; }
}

state_machine! {
    #[deny(dead_end, ignored_event)]
    machine Mounting {
        events { Go }
        initial Passing;
        state Passing { always => Outer; }
        state Outer {
            initial Left;
            on done => Passing;
            on Go;
            state Left runs Errand { on done => Unheard; after 9s => Over; }
            state Unheard runs Errand;
            final Over;
        }
    }
}

fn main() {}
