//! The error of generated machines.

use super::output::say;

/// It is not `Clone`.
#[derive(Debug)]
pub struct Failure {
    /// The number of the code that failed.
    pub code: u64,
    pub n: u8,
}

impl Failure {
    pub fn of(code: u64) -> Self {
        Self { code, n: code.to_le_bytes()[0] % 4 }
    }

    pub fn line(&self) -> String {
        format!("error {}", self.code)
    }
}

pub const DROPPED: &str = "an error is dropped";

pub fn fail_if(condition: bool, code: u64) -> Result<(), Failure> {
    if condition { Err(Failure::of(code)) } else { Ok(()) }
}

/// Prints the error, if there is one.
pub fn shown<T>(result: Result<T, Failure>) -> Option<T> {
    result.inspect_err(|failure| say(&failure.line())).ok()
}
