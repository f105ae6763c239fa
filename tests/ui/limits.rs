use statemachine::state_machine;

state_machine! {
    machine Deep {
        initial S0; state S0 {
        initial S1; state S1 {
        initial S2; state S2 {
        initial S3; state S3 {
        initial S4; state S4 {
        initial S5; state S5 {
        initial S6; state S6 {
        initial S7; state S7 {
        initial S8; state S8 {
        initial S9; state S9 {
        initial S10; state S10 {
        initial S11; state S11 {
        initial S12; state S12 {
        initial S13; state S13 {
        initial S14; state S14 {
        initial S15; state S15 {
        initial S16; state S16 {
        initial S17; state S17 {
        initial S18; state S18 {
        initial S19; state S19 {
        initial S20; state S20 {
        initial S21; state S21 {
        initial S22; state S22 {
        initial S23; state S23 {
        initial S24; state S24 {
        initial S25; state S25 {
        initial S26; state S26 {
        initial S27; state S27 {
        initial S28; state S28 {
        initial S29; state S29 {
        initial S30; state S30 {
        initial S31; state S31 {
        initial S32; state S32 {
        initial S33; state S33 {
        initial S34; state S34 {
        initial S35; state S35 {
        initial S36; state S36 {
        initial S37; state S37 {
        initial S38; state S38 {
        initial S39; state S39 {
        initial S40; state S40 {
        initial S41; state S41 {
        initial S42; state S42 {
        initial S43; state S43 {
        initial S44; state S44 {
        initial S45; state S45 {
        initial S46; state S46 {
        initial S47; state S47 {
        initial S48; state S48 {
        initial S49; state S49 {
        initial S50; state S50 {
        initial S51; state S51 {
        initial S52; state S52 {
        initial S53; state S53 {
        initial S54; state S54 {
        initial S55; state S55 {
        initial S56; state S56 {
        initial S57; state S57 {
        initial S58; state S58 {
        initial S59; state S59 {
        initial S60; state S60 {
        initial S61; state S61 {
        initial S62; state S62 {
        initial S63; state S63 {
        initial S64; state S64 {
        }}}}}}}}}}}}}}}}}}}}}}}}}}}}}}}}}}}}}}}}}}}}}}}}}}}}}}}}}}}}}}}}}
    }
}

state_machine! {
    machine Brackets {
        initial A;
        state A {
            enter {
                ((((((((((((((((((((((((((((((((((((((((((((((((((((((((((((((((
                ((((((((((((((((((((((((((((((((((((((((((((((((((((((((((((((((
                ((((((((((((((((((((((((((((((((((((((((((((((((((((((((((((((((
                ((((((((((((((((((((((((((((((((((((((((((((((((((((((((((((((((
                ))))))))))))))))))))))))))))))))))))))))))))))))))))))))))))))))
                ))))))))))))))))))))))))))))))))))))))))))))))))))))))))))))))))
                ))))))))))))))))))))))))))))))))))))))))))))))))))))))))))))))))
                ))))))))))))))))))))))))))))))))))))))))))))))))))))))))))))))))
            }
        }
    }
}

macro_rules! doubled {
    ([] $($states:tt)*) => { state_machine! { machine Wide { initial A; $($states)* state Last; } } };
    ([$round:tt $($rounds:tt)*] $($states:tt)*) => { doubled!([$($rounds)*] $($states)* $($states)*); };
}
doubled!([1 2 3 4 5 6 7 8 9 10 11 12] state A;);

fn main() {
    Deep::start().tick(1.0);
}
