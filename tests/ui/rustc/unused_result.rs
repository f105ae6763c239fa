//! rustc runs this lint only on code that has no other error.

statemachine::state_machine! {
    machine Inner {
        error std::fmt::Error;
        delegates { poke(); }
        initial A;
        state A { bind poke() do return Err(std::fmt::Error); }
    }
}

statemachine::state_machine! {
    #[deny(unused_must_use)]
    machine Outer {
        initial A;
        state A runs inner: Inner { after 1s do inner.poke(); }
    }
}

fn main() {}
