//! The Rust inside a definition. A state `S3` calls its field `d3` and its mounted machine `m3`.

use super::{join, time_type};
use crate::chart::{
    Amount, Argument, Chart, Code, Effect, Events, Field, Guard, Length, Reading, TimeType,
};
use crate::rig::call::Signal;

pub fn statements(code: &Code) -> String {
    let readings = join(code.readings.iter().map(|&it| reading(it)), ", ");
    let note = format!("cx.note({:?}, &[{readings}]);", code.label);
    join([note].into_iter().chain(code.effects.iter().map(|&it| effect(code, it))), " ")
}

pub fn fresh_datum(code: &Code) -> String {
    format!("{{ {} Datum::new({}) }}", statements(code), code.number)
}

pub fn field(field: &Field) -> String {
    match field {
        Field::Fresh(code) => fresh_datum(code),
        Field::TakenFrom(id) => format!("take!(d{id})"),
    }
}

pub fn guard(guard: &Guard) -> String {
    let verdict = format!("{} % 2 == {}", reading(guard.reading), u8::from(guard.odd));
    format!("cx.guard({}, {verdict})", guard.number)
}

pub fn time(chart: &Chart, length: &Length) -> String {
    match length {
        Length::Fixed(units) => literal_time(chart.time, *units),
        Length::Changing { by, choices } => {
            let place = format!("({}) as usize % {}", reading(*by), choices.len());
            format!("{}::of_units({choices:?}[{place}])", time_type(chart))
        }
    }
}

pub fn literal_time(time: TimeType, units: u8) -> String {
    match time {
        TimeType::U32 | TimeType::U64 => units.to_string(),
        _ if units % 2 == 1 => format!("{}ms", u32::from(units) * 250),
        TimeType::Duration => format!("{:?}s", f32::from(units) / 4.0),
        _ => format!("{:?}", f32::from(units) / 4.0),
    }
}

pub fn argument(Argument(own, place): Argument) -> String {
    format!("(({} + {place}) % 7) as u8", reading(own))
}

pub fn count(amount: Amount) -> String {
    match amount {
        Amount::Fixed(count) => count.to_string(),
        Amount::LowBits => "usize::from(cx.bits & 3)".into(),
    }
}

pub fn event(signal: Signal) -> String {
    signal.to_string().replace("Parcel", "Parcel::new()")
}

pub fn event_type(chart: &Chart) -> String {
    match chart.events {
        Events::Own => format!("{}Event", chart.name),
        Events::Shared => "Event".into(),
    }
}

pub fn reading(reading: Reading) -> String {
    match reading {
        Reading::Bit(bit) => format!("cx.bit({bit}) as u64"),
        Reading::AllBits => "u64::from(cx.bits)".into(),
        Reading::IsIn(id) => format!("is_in!(S{id}) as u64"),
        Reading::IsDone(id) => format!("is_done!(S{id}) as u64"),
        Reading::TimeIn(id) => format!("time_in!(S{id}).units()"),
        Reading::Datum(id) => format!("d{id}.read()"),
        Reading::LiveData => "Datum::live().len() as u64".into(),
        Reading::MountedLeaf(id) => format!("first_number(m{id}.leaves())"),
        Reading::N => "u64::from(n)".into(),
        Reading::Dt => "dt.units()".into(),
    }
}

fn effect(code: &Code, effect: Effect) -> String {
    match effect {
        Effect::Flip(bit) => format!("cx.bits ^= 1 << {bit};"),
        Effect::Bump(id) => format!("d{id}.bump();"),
        Effect::Take(id) => format!("cx.note(\"took\", &[take!(d{id}).read()]);"),
        Effect::Raise(signal) => format!("raise!({});", event(signal)),
        Effect::PokeMounted(id, false) => format!("m{id}.poke(cx);"),
        Effect::PokeMounted(id, true) => format!("m{id}.poke(cx).await;"),
        Effect::FailIf(bit) if code.number % 2 == 0 => {
            format!("fail_if(cx.bit({bit}), {})?;", code.number)
        }
        Effect::FailIf(bit) => {
            format!("if cx.bit({bit}) {{ return Err(Failure::of({})); }}", code.number)
        }
        Effect::Pause => "pause().await;".into(),
    }
}
