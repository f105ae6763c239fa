use std::cell::RefCell;
use std::fmt::Display;
use std::rc::Rc;

/// A context that records what runs. Guards, which only get `&Log`, can write to it too.
#[derive(Clone, Default)]
pub struct Log {
    entries: Rc<RefCell<Vec<String>>>,
    pub open: bool,
    pub count: u32,
}

impl Log {
    pub fn say(&self, entry: impl Display) {
        self.entries.borrow_mut().push(entry.to_string());
    }

    /// Records that a guard ran, and gives its `verdict`.
    pub fn asks(&self, guard: &str, verdict: bool) -> bool {
        self.say(format_args!("{guard}?"));
        verdict
    }

    pub fn token(&self, name: &'static str) -> Token {
        self.say(format_args!("new:{name}"));
        Token { name, entries: Rc::clone(&self.entries) }
    }

    /// Everything recorded since the last call, with spaces between.
    pub fn take(&self) -> String {
        self.entries.take().join(" ")
    }
}

/// A value that is not `Clone`, and records when it is dropped.
pub struct Token {
    pub name: &'static str,
    entries: Rc<RefCell<Vec<String>>>,
}

impl Drop for Token {
    fn drop(&mut self) {
        self.entries.borrow_mut().push(format!("drop:{}", self.name));
    }
}

/// The active leaves, with spaces between.
pub fn leaves(machine: &impl statemachine::Inspect) -> String {
    machine.leaves().map(|leaf| leaf.to_string()).collect::<Vec<_>>().join(" ")
}
