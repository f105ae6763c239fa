//! The rest of the language: foreign events, generics, the other kinds of time, and of input.

use crate::Score;

::charts::state_machine! {
    pub machine Digits<W>(out: W) where W: ::core::fmt::Write {
        events = char;
        time Duration;
        initial Reading;
        state Reading {
            on digit @ '0'..='9' do out.write_char(digit).unwrap();
            #[cfg(any())]
            on '_' => Missing;
            on '_';
            on _ => Read;
            after 1.5s => Read;
        }
        final Read;
    }
}

::charts::state_machine! {
    pub machine Line<W: ::core::fmt::Write>(out: W) {
        events = char;
        time Duration;
        initial (Number, Small);
        parallel Open {
            enter { out.write_char('(').unwrap(); }
            exit { out.write_char(')').unwrap(); }
            priority on '!' => reenter (Number, Capital);
            on done(Field) => Closed;
            state Field {
                initial Number;
                state Number runs Digits { forward _; on done => Filled; }
                final Filled;
            }
            state Case {
                initial Small;
                state Small;
                state Capital;
            }
        }
        final Closed;
    }
}

::charts::state_machine! {
    pub machine Fuse(score: Score) {
        time f64;
        initial Damp;
        state Damp { when score.points > 0 => Burning; }
        state Burning { every 250ms do score.points += 1; after 1s => Out; }
        final Out;
    }
}

::charts::state_machine! {
    pub machine Greeter(letters: usize) {
        device;
        time u64;
        initial Title;
        state Title { show(_) {} ask AnyKey; answer => Name; }
        state Name { show(_) {} ask Text(1..=8); answer name => Sure do *letters = name.len(); }
        state Sure { show(_) {} ask YesNo; answer yes => Greeted; answer no => Name; }
        final Greeted;
    }
}
