use statemachine::state_machine;

#[derive(Clone, Copy)]
enum Verb {
    Buy,
    Leave,
}
use Verb::{Buy, Leave};

struct Game {
    gold: u32,
    names: Vec<String>,
}

state_machine! {
    machine UncoveredOption {
        device;
        initial A;
        state A { show(_) {} ask Choice([("Buy", Buy), ("Leave", Leave)]); answer Buy; }
    }
}

state_machine! {
    machine UncoveredNumber(cx: Game) {
        device;
        initial A;
        state A { show(_) {} ask Int(0..=cx.gold); answer 0; }
    }
}

state_machine! {
    machine UncoveredCancellation {
        device;
        initial A;
        state A { open UncoveredOption::start(); answer Some(()); }
    }
}

state_machine! {
    machine WrongPattern {
        device;
        initial A;
        state A { show(_) {} ask YesNo; answer 1; answer _; }
    }
}

state_machine! {
    machine NoKind {
        device;
        initial A;
        state A { show(_) {} ask Text(20); answer _; }
    }
}

state_machine! {
    machine NoValues {
        device;
        initial A;
        state A { show(_) {} ask Choice(["Buy", "Leave"]); answer _; }
    }
}

state_machine! {
    machine ShowWrites(cx: Game) {
        device;
        initial A;
        state A { show(_) { cx.gold += 1; } ask AnyKey; answer; }
    }
}

state_machine! {
    machine LimitWrites(cx: Game) {
        device;
        initial A;
        state A { show(_) {} ask Int(0..=std::mem::take(&mut cx.gold)); answer _; }
    }
}

state_machine! {
    machine BorrowedOption(cx: Game) {
        device;
        initial A;
        state A { show(_) {} ask Choice(cx.names.iter().map(|name| (name, name))); answer _; }
    }
}

state_machine! {
    machine OtherContext(cx: u8) {
        device;
        initial A;
        state A { open ShowWrites::start(&mut Game { gold: 0, names: Vec::new() }); answer _; }
    }
}

state_machine! {
    machine WrongResult {
        device -> u8;
        initial A;
        final A { result "one"; }
    }
}

state_machine! {
    machine MixedValues {
        device;
        initial A;
        answer _ => B;
        state A { show(_) {} ask YesNo; }
        state B { show(_) {} ask Text; }
    }
}

fn main() {}
