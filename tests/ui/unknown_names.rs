use statemachine::state_machine;

state_machine! {
    machine Misspelled {
        events { Run }
        initial Idle;
        state Idle { on Run => Runing; }
        state Running;
    }
}

state_machine! {
    machine NoSuchState {
        events { Go }
        initial A;
        state A { on Go => Nowhere; }
        state B;
    }
}

state_machine! {
    machine MisspelledInitial {
        initial Idel;
        state Busy;
        state Idle { when true => Busy; }
    }
}

state_machine! {
    machine EventTypo {
        events { Jump }
        initial A;
        state A { on Jupm => B; }
        state B;
    }
}

state_machine! {
    machine NoSuchEvent {
        events { Go }
        initial A;
        state A { on Explode => A; }
    }
}

state_machine! {
    machine BindsWithoutAt {
        events { Go }
        initial A;
        state A { on other do drop(other); }
    }
}

state_machine! {
    machine NoEvents {
        initial A;
        state A { on Go => B; }
        state B { on Back => A; }
    }
}

state_machine! {
    machine MisspelledRaise {
        events { Ping }
        initial A;
        state A { on Ping do raise!(Pnig); }
    }
}

state_machine! {
    machine MisspelledQuery {
        initial Idle;
        state Idle { when is_in!(Idlle) do (); }
    }
}

state_machine! {
    machine MisspelledDelegate {
        delegates { walk(axis: f32); }
        initial A;
        state A { bind wlak(axis) => B do drop(axis); }
        state B;
    }
}

state_machine! {
    machine NoSuchDelegate {
        initial A;
        state A { bind walk(); }
    }
}

state_machine! {
    machine MisspelledConduit {
        events { Go }
        initial A;
        conduit Choose { else => B; }
        state A { on Go => Chose; }
        state B;
    }
}

state_machine! {
    machine ConduitAsInitial {
        initial Pick;
        conduit Pick { else => A; }
        state A;
    }
}

state_machine! {
    machine TurnedOff {
        events { Go }
        initial A;
        state A { on Go => Debugging; }
        #[cfg(any())]
        state Debugging;
    }
}

state_machine! {
    machine MisspelledCheck {
        events { Go }
        initial A;
        state A { on Go; }
        #[allow(unreachable_states)]
        state B;
    }
}

fn main() {
    let mut machine = Misspelled::start();
    machine.send(MisspelledEvent::Run);
    assert!(machine.is_in(MisspelledState::Running));
    MisspelledDelegate::start().walk(1.0);
}
