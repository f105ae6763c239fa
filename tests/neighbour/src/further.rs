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

::charts::state_machine! {
    #[derive(Clone, Debug, PartialEq, Eq, Hash)]
    pub machine Boxer(score: Score) {
        #[derive(Clone, Debug, PartialEq, Eq, Hash)]
        events { Punch(u32), Duck }
        delegates { routes(place: u32) -> &u32 = &score.points; }
        dry_run;
        fault(_fault) {}
        initial Ready;
        defer Punch(force) if force > 0 for 500ms;

        state Ready {
            on Punch(force) if is_in!(Ready | Tired) => Judge(&score.points, force);
            on Duck;
        }
        conduit Judge(end: &u32, place: u32) {
            if *end % 2 == 0 => Tired { place } do score.points += place;
            else => Ready do score.points += 1;
        }
        state Tired {
            data place: u32;
            bind routes(1) return place;
            after 300ms => Ready;
        }
    }
}
