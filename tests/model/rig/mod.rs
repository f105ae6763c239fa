//! The code that runs beside the generated machines. The scratch crate compiles these very files.

pub mod call;
pub mod driver;
pub mod mirror;
pub mod probe;
pub mod saving;
