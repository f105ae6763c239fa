use statemachine::state_machine;

state_machine! {
    machine Missing {
        state A { when true => B; }
        state B;
    }
}

state_machine! {
    machine MissingInside {
        initial A;
        state A { state B; state C; }
    }
}

state_machine! {
    machine Two {
        initial A;
        initial B;
        state A;
        state B;
    }
}

state_machine! {
    machine Outside {
        initial A;
        state A { initial C; state B; }
        state C;
    }
}

state_machine! {
    machine InLeaf {
        initial A;
        state A { initial B; }
        state B;
    }
}

state_machine! {
    machine InParallel {
        initial Both;
        parallel Both { initial A; state A; state B; }
    }
}

state_machine! {
    machine HistoryWithoutElse {
        initial A;
        state A { initial history A; state B; }
    }
}

state_machine! {
    machine Empty {
        
    }
}

fn main() {
    assert!(!Missing::start().is_finished() && !Empty::start().is_finished());
}
