//! The code that runs beside the generated machines. The scratch crate compiles these very files.

pub mod call;
pub mod driver;
pub mod probe;
