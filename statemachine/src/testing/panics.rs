//! Catching a panic of the user's code, with its place and without its message on the terminal.

use alloc::boxed::Box;
use alloc::string::{String, ToString};
use core::cell::Cell;
use core::panic::AssertUnwindSafe;
use std::panic;
use std::sync::Once;

pub struct Panic {
    /// The file and the line. It is empty if the program has replaced our hook.
    pub place: String,
    pub text: String,
}

std::thread_local! {
    static IS_CATCHING: Cell<bool> = const { Cell::new(false) };
    static PLACE: Cell<String> = const { Cell::new(String::new()) };
}

/// The hook is one for the whole process, so ours hands every other panic to the one before it.
pub fn install_hook() {
    static ONCE: Once = Once::new();
    ONCE.call_once(|| {
        let earlier = panic::take_hook();
        panic::set_hook(Box::new(move |info| match info.location() {
            Some(at) if IS_CATCHING.get() => {
                PLACE.set(alloc::format!("{}:{}", at.file(), at.line()));
            }
            _ => earlier(info),
        }));
    });
}

#[inline]
pub fn catch<T>(code: impl FnOnce() -> T) -> Result<T, Panic> {
    let was_catching = IS_CATCHING.replace(true);
    let result = panic::catch_unwind(AssertUnwindSafe(code));
    IS_CATCHING.set(was_catching);
    result.map_err(|payload| {
        let text = payload.downcast_ref::<String>().map(String::as_str);
        let text = text.or(payload.downcast_ref::<&str>().copied());
        Panic { place: PLACE.take(), text: text.unwrap_or("a value that is no text").to_string() }
    })
}
