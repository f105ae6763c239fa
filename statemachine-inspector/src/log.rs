//! The newest records of one instance.

use std::collections::VecDeque;

use crate::record::{Head, Record};

#[derive(Default)]
pub struct Log {
    records: VecDeque<Record>,
    weight: usize,
    /// How many of the oldest are gone, which is also the number of the first that is left.
    pub dropped: u64,
}

impl Log {
    /// Adds a copy of `record`, or folds it into the last, and gives its number.
    pub fn add(&mut self, record: &Record, room: usize) -> u64 {
        let mut number = self.end();
        if let Some(last) = self.records.back_mut().filter(|last| last.is_repeated_by(record)) {
            let Head { calls, follows_gap, .. } = last.head;
            number -= 1;
            self.weight -= last.weight();
            last.copy_from(record);
            last.head = Head { number, calls: calls + 1, follows_gap, ..record.head };
            self.weight += last.weight();
        } else {
            let is_full = self.bytes() + record.weight() > room;
            let mut copy =
                is_full.then(|| self.drop_oldest()).flatten().unwrap_or_else(Record::new);
            copy.copy_from(record);
            copy.head.number = number;
            self.weight += copy.weight();
            if self.records.len() == self.records.capacity() {
                self.records.reserve_exact(self.records.len() / 8 + 1);
            }
            self.records.push_back(copy);
        }
        self.trim(room);
        number
    }

    fn bytes(&self) -> usize {
        self.weight + self.records.capacity() * size_of::<Record>()
    }

    pub fn trim(&mut self, room: usize) {
        while self.bytes() > room && self.records.len() > 1 {
            self.drop_oldest();
            if self.records.len() < self.records.capacity() / 4 * 3 {
                self.records.shrink_to_fit();
            }
        }
    }

    fn drop_oldest(&mut self) -> Option<Record> {
        let oldest = self.records.pop_front()?;
        self.weight -= oldest.weight();
        self.dropped += 1;
        Some(oldest)
    }

    /// The number after the last.
    pub fn end(&self) -> u64 {
        self.dropped + self.records.len() as u64
    }

    pub fn starting_at(&self, number: u64) -> impl Iterator<Item = &Record> {
        self.records
            .iter()
            .skip(usize::try_from(number.saturating_sub(self.dropped)).unwrap_or(usize::MAX))
    }

    /// The last that says which states are active.
    pub fn present(&self) -> Option<&Record> {
        self.records
            .iter()
            .rev()
            .take(8)
            .find(|record| record.head.chart.is_some() && record.head.outcome.is_some())
    }
}
