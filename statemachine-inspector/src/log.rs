//! The newest records of one instance.

use std::collections::VecDeque;

use crate::record::Record;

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
        let repeated = self.records.pop_back_if(|last| last.is_repeated_by(record));
        let earlier = repeated.as_ref().map(|last| last.head);
        let is_full = self.bytes() + record.weight() > room;
        let mut copy = match repeated {
            Some(last) => {
                self.weight -= last.weight();
                last
            }
            None if is_full => self.drop_oldest().unwrap_or_else(Record::new),
            None => Record::new(),
        };
        copy.copy_from(record);
        let number = self.end();
        copy.head.number = number;
        if let Some(earlier) = earlier {
            (copy.head.calls, copy.head.follows_gap) = (earlier.calls + 1, earlier.follows_gap);
        }
        self.weight += copy.weight();
        if self.records.len() == self.records.capacity() {
            self.records.reserve_exact(self.records.len() / 8 + 1);
        }
        self.records.push_back(copy);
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
