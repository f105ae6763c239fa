//! One call of a machine, as it is kept.

use std::fmt::{self, Write};

use statemachine::__private::details::Call;
use statemachine::Outcome;
use statemachine::signals::Verdict;

/// Of one value, in bytes.
const LONGEST_VALUE: usize = 2048;
/// What a value gets when the record has no room left, so that a name stays whole.
const LEAST_VALUE: usize = 64;

/// A call from outside, with those to mounted machines in it, or a run of ticks in which nothing happened.
#[derive(Clone)]
pub struct Record {
    pub head: Head,
    /// The steps of the call, and then what the machine holds after it.
    pub items: Vec<Item>,
    pub text: String,
}

#[derive(Clone, Copy)]
pub struct Head {
    /// Counts the records of one instance.
    pub number: u64,
    pub call: Call,
    /// There is none for a signal that came outside any call.
    pub chart: Option<u32>,
    /// There is none if the call never returned.
    pub outcome: Option<Outcome>,
    /// How many ticks the instance has had by the end of it, and their sum.
    pub frame: u64,
    pub time: f64,
    /// How many calls it stands for.
    pub calls: u64,
    /// How many of the items are steps.
    pub steps: usize,
    pub is_quiet: bool,
    /// Steps or values were left out, for lack of room.
    pub is_cut: bool,
    /// The calls before it were made while the recording was frozen.
    pub follows_gap: bool,
}

/// A state is the number of its node. All between `Into` and its `Out` is of a mounted machine.
#[derive(Clone, Copy, PartialEq)]
pub enum Item {
    Into {
        node: u32,
        chart: u32,
    },
    Out,
    Rule(u32, Verdict),
    Change(Change, u32),
    Transition(u32, u32),
    Note(Note, Text),
    Leaf(u32),
    Clock(u32, f64),
    Data(u32, Text),
    /// It belongs to the kept event before it.
    TimeLeft(f64),
}

#[derive(Clone, Copy, PartialEq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Change {
    Exited,
    Entered,
    Suspended,
    Resumed,
}

#[derive(Clone, Copy, PartialEq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Note {
    Argument,
    Context,
    Offered,
    Ignored,
    Expired,
    Dropped,
    Fault,
    Signal,
    Kept,
}

/// A part of the record's text.
#[derive(Clone, Copy, PartialEq)]
pub struct Text(u32, u32);

impl Record {
    pub const fn new() -> Self {
        let head = Head {
            number: 0,
            call: Call::Start,
            chart: None,
            outcome: None,
            frame: 0,
            time: 0.0,
            calls: 1,
            steps: 0,
            is_quiet: true,
            is_cut: false,
            follows_gap: false,
        };
        Self { head, items: Vec::new(), text: String::new() }
    }

    pub fn text_of(&self, Text(start, end): Text) -> &str {
        &self.text[start as usize..end as usize]
    }

    /// Adds `value` to the text, as far as that stays within `room` bytes.
    pub fn write(&mut self, value: fmt::Arguments, room: usize) -> Text {
        let start = self.text.len();
        let end = room.clamp(start + LEAST_VALUE, start + LONGEST_VALUE);
        // The error ends the formatting of a large value early.
        if Limited(&mut self.text, end).write_fmt(value).is_err() {
            self.text.push('…');
        }
        Text(narrow(start), narrow(self.text.len()))
    }

    /// Whether `next` only says again what this does, apart from clocks and data.
    pub fn is_repeated_by(&self, next: &Self) -> bool {
        let is_quiet_tick = |head: Head| head.is_quiet && matches!(head.call, Call::Tick(_));
        let is_lasting =
            |item: &&Item| matches!(item, Item::Into { .. } | Item::Rule(..) | Item::Leaf(_));
        is_quiet_tick(next.head)
            && is_quiet_tick(self.head)
            && !next.head.follows_gap
            && (self.head.chart, self.head.outcome) == (next.head.chart, next.head.outcome)
            && self.items.iter().filter(is_lasting).eq(next.items.iter().filter(is_lasting))
    }

    /// Keeps the buffers that it has.
    pub fn copy_from(&mut self, other: &Self) {
        self.head = other.head;
        self.items.clear();
        self.items.reserve_exact(other.items.len());
        self.items.extend_from_slice(&other.items);
        self.text.clear();
        self.text.reserve_exact(other.text.len());
        self.text.push_str(&other.text);
    }

    /// Its bytes on the heap, with the allocator's own.
    pub fn weight(&self) -> usize {
        self.items.capacity() * size_of::<Item>() + self.text.capacity() + 32
    }
}

struct Limited<'a>(&'a mut String, usize);

impl Write for Limited<'_> {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        let room = self.1.saturating_sub(self.0.len());
        self.0.push_str(&text[..text.floor_char_boundary(room)]);
        if text.len() <= room { Ok(()) } else { Err(fmt::Error) }
    }
}

/// For a number that is far below the limit.
pub fn narrow(number: impl TryInto<u32>) -> u32 {
    number.try_into().unwrap_or(u32::MAX)
}
