//! The code that runs beside the generated machines. The scratch crate compiles these very files.

pub mod call;
pub mod driver;
pub mod failure;
pub mod interrupts;
pub mod mirror;
pub mod output;
pub mod patched;
pub mod probe;
pub mod saving;
pub mod waiting;
