//! The calls that a script makes, and their text form.

use std::fmt;

#[derive(Clone, Copy)]
pub struct Call {
    /// The bits of the context that are flipped before the call.
    pub flips: u8,
    pub verb: Verb,
}

#[derive(Clone, Copy)]
pub enum Verb {
    Start,
    Signal(Signal),
    /// Advances by this many units; a negative number is a bad `dt`.
    Tick(i8),
    Advance(i8),
    /// Saves the machine, and goes on with the loaded copy.
    Save,
    Restart,
    Stop,
}

/// An event or a delegate call.
#[derive(Clone, Copy)]
pub struct Signal {
    pub name: Name,
    pub n: u8,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Name {
    A,
    B,
    C,
    Num,
    Gift,
    Ping,
    Poke,
}

impl Name {
    pub const EVENTS: [Self; 5] = [Self::A, Self::B, Self::C, Self::Num, Self::Gift];
    pub const DELEGATES: [Self; 2] = [Self::Ping, Self::Poke];

    pub fn has_n(self) -> bool {
        matches!(self, Self::Num | Self::Gift | Self::Ping)
    }
}

/// For an event, this is both its `Debug` text and, but for the parcel, its source.
impl fmt::Display for Signal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.name {
            Name::Gift => write!(f, "Gift {{ n: {}, parcel: Parcel }}", self.n),
            name if name.has_n() => write!(f, "{name:?}({})", self.n),
            name => write!(f, "{name:?}"),
        }
    }
}

impl fmt::Display for Call {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.verb {
            Verb::Start => write!(f, "start 0"),
            Verb::Signal(Signal { name, n }) => write!(f, "{name:?} {n}"),
            Verb::Tick(units) => write!(f, "tick {units}"),
            Verb::Advance(units) => write!(f, "advance {units}"),
            Verb::Save => write!(f, "save 0"),
            Verb::Restart => write!(f, "restart 0"),
            Verb::Stop => write!(f, "stop 0"),
        }?;
        write!(f, " flip {:04b}", self.flips)
    }
}

impl Call {
    pub fn parse(text: &str) -> Option<Self> {
        let [word, number, "flip", flips] = text.split(' ').collect::<Vec<_>>()[..] else {
            return None;
        };
        let verb = match word {
            "start" => Verb::Start,
            "tick" => Verb::Tick(number.parse().ok()?),
            "advance" => Verb::Advance(number.parse().ok()?),
            "save" => Verb::Save,
            "restart" => Verb::Restart,
            "stop" => Verb::Stop,
            _ => {
                let mut names = Name::EVENTS.into_iter().chain(Name::DELEGATES);
                let name = names.find(|name| format!("{name:?}") == word)?;
                Verb::Signal(Signal { name, n: number.parse().ok()? })
            }
        };
        Some(Self { flips: u8::from_str_radix(flips, 2).ok()?, verb })
    }
}
