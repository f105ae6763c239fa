use statemachine::state_machine;

state_machine! {
    #[derive(Default)]
    machine DerivesDefault {
        initial A;
        state A;
    }
}

state_machine! {
    machine RuleInFinal {
        events { Go }
        initial A;
        final A { on Go => B; }
        state B;
    }
}

state_machine! {
    machine ChildInFinal {
        initial A;
        final A { state B; }
    }
}

state_machine! {
    machine FinalRegion {
        initial A;
        parallel A { state B; final C; }
    }
}

state_machine! {
    machine NoRegions {
        initial A;
        parallel A;
    }
}

state_machine! {
    machine NothingFinishes {
        initial A;
        state A { initial B; state B; on done => C; }
        state C;
    }
}

state_machine! {
    machine RegionNeverFinishes {
        initial A;
        parallel A { state B { initial C; final C; } state D; when is_done!(A) do (); }
    }
}

state_machine! {
    machine DoneOfFinal {
        initial A;
        state A { initial B; final B; on done(B); }
    }
}

state_machine! {
    machine DoneOfMachine {
        initial A;
        on done;
        final A;
    }
}

state_machine! {
    machine StackInLeaf {
        events { Go }
        initial A;
        state A { stack 1; on Go => push A; }
    }
}

state_machine! {
    machine RingInParallel {
        initial A;
        parallel A { remember 2; state B; }
    }
}

state_machine! {
    machine ForgetWithoutRing {
        initial A;
        #[forget]
        state A;
    }
}

state_machine! {
    machine ForgetOnRule {
        events { Go }
        initial A;
        state A { #[forget] on Go; }
    }
}

state_machine! {
    machine AlwaysUpdateAlone {
        initial A;
        state A { always_update; }
    }
}

state_machine! {
    machine SettingInState {
        initial A;
        state A { time u32; }
    }
}

state_machine! {
    machine DeriveOnState {
        initial A;
        #[derive(Debug)]
        state A;
    }
}

state_machine! {
    machine AttributeOnRule {
        events { Go }
        initial A;
        state A { #[priority] on Go; }
    }
}

state_machine! {
    machine SkippedInSaves {
        initial A;
        #[serde(skip)]
        state A;
    }
}

state_machine! {
    machine SavedAsAnother {
        initial A;
        state A { when true => B; }
        #[serde(alias = "A")]
        state B;
    }
}

state_machine! {
    machine PublicState {
        initial A;
        pub state A;
    }
}

fn main() {}
