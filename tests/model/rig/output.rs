//! Where the trace goes.

use std::cell::RefCell;

thread_local! {
    static CAPTURED: RefCell<Option<Vec<String>>> = const { RefCell::new(None) };
}

pub fn say(line: &str) {
    CAPTURED.with_borrow_mut(|captured| match captured {
        Some(lines) => lines.push(line.to_owned()),
        None => println!("{line}"),
    });
}

/// The lines that `work` would have printed.
pub fn captured(work: impl FnOnce()) -> Vec<String> {
    CAPTURED.set(Some(Vec::new()));
    work();
    CAPTURED.take().unwrap_or_default()
}

/// A panic may have left it on.
pub fn stop_capturing() {
    CAPTURED.take();
}
