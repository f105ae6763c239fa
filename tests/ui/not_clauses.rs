use statemachine::state_machine;

state_machine! {
    machine MacroForClause {
        events { Go, Cancel }
        initial A;
        state A { on Go => A; cancels!(); }
        state B;
    }
}

state_machine! {
    machine MacroForEvents {
        events { Go, keys::all! { a, b } }
        initial A;
        state A { on Go | KeyA => A; }
    }
}

state_machine! {
    machine MethodForTarget(cx: u8) {
        events { Go }
        initial A;
        state A { on Go => cx.best(); }
        state B;
    }
}

state_machine! {
    machine IfForTarget(cx: bool) {
        events { Go }
        initial A;
        state A { on Go => if *cx { A } else { B }; }
        state B;
    }
}

state_machine! {
    machine BindingForTarget {
        events { Go(BindingForTargetState) }
        initial A;
        state A { on Go(next) => next; }
        state B;
    }
}

state_machine! {
    machine ClosureBesideHiddenField {
        initial A;
        state A { data target: u8 = 0; after 1s => Pick; }
        conduit Pick { if Some(*target).is_some_and(|near| near > 3) => A; }
    }
}

state_machine! {
    machine FunctionTypeBesideSelf {
        initial A;
        state A { enter { let _: Option<fn()> = None; self.count += 1; } }
    }
}

state_machine! {
    machine OrInChain(cx: Option<bool>) {
        initial A;
        state A { when cx.is_none() || let Some(true) = cx => A; }
    }
}

fn main() {}
