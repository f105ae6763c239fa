use alloc::string::String;
use alloc::vec::Vec;

use super::Input;

/// All that a front end needs in order to show a device and prompt for its input.
///
/// With the `serde` feature it is `Serialize` and `Deserialize`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Frame {
    /// The name of the device.
    pub device: String,
    /// What the `show` clauses of the active states wrote, outermost first.
    pub content: String,
    /// The labels of the options. The first has the number 1, unless they are chosen by label alone.
    pub options: Vec<String>,
    /// The kind of input, with its limits.
    pub input: Input,
}
