use core::fmt;

use crate::__private::Bits;
use crate::StateKey;

/// Identifies a state of one [`StateSet`](super::StateSet), and of the machine that starts from it.
///
/// Once the state is removed its handle is stale for good, even if the name is used again. It
/// displays as `#slot.generation`; [`StateSet::name`](super::StateSet::name) gives the name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Handle {
    pub(super) owner: u16,
    pub(super) slot: u16,
    pub(super) generation: u32,
}

impl fmt::Display for Handle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "#{}.{}", self.slot, self.generation)
    }
}

impl StateKey for Handle {}

#[allow(clippy::cast_possible_truncation)]
impl Bits for Handle {
    fn __to_bits(self) -> u64 {
        (u64::from(self.owner) << 48) | (u64::from(self.slot) << 32) | u64::from(self.generation)
    }

    fn __from_bits(bits: u64) -> Self {
        Self { owner: (bits >> 48) as u16, slot: (bits >> 32) as u16, generation: bits as u32 }
    }
}
