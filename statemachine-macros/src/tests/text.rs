//! Code reads in a description as rustfmt writes it.

use crate::{text, tokens};

fn read(source: &str) -> Vec<tokens::Token> {
    tokens::read(source.parse().unwrap())
}

#[test]
fn formatted_code_reads_as_it_is_written() {
    for source in [
        "cx.hp == 0",
        "!is_in!(Run) && !*drawn || cx.pair.0 != -1",
        "a * *b - -c & &d <= (e + 1) << 2",
        "a < b && c > d >> 1",
        "cx.items[0].len() >= [1, 2][i] as usize",
        "cx.list.iter().any(|&(a, b): &(u8, u8)| a | b > 0)",
        "cx.slot.map_or_else(|| true, move |_| false)",
        "size_of::<Vec<Option<&'static str>>>() > <T as Sized>::N",
        "matches!(key, 'a'..='z' | '_') && (..3).contains(&n) && ::core::f32::MAX > 1.5e3",
        "{ let x: u8 = cx.get()?.0; if !x.ok() { x } else { -x } }",
        "match *n { Some(ref all @ 1..) => &mut all, _ => {} }",
        "Hit { damage: 1, .. }",
        r#"name == r"a  b" || r#type == b'\n'"#,
    ] {
        assert_eq!(text::of_code(&read(source)), source);
    }
}

#[test]
fn other_spacing_is_put_right() {
    assert_eq!(
        text::of_code(&read("cx . hp==-1&&!\n  is_in ! ( Run )")),
        "cx.hp == -1 && !is_in!(Run)"
    );
}

#[test]
fn a_literal_stays_on_one_line() {
    assert_eq!(text::of_code(&read("\"a\n\tb\"")), r#""a\n\tb""#);
}

#[test]
fn the_angles_of_a_type_are_brackets() {
    let source = "ai::Patrol<'a, Vec<(u8, Box<dyn Fn(u8) -> u8 + Send>)>, { N < 2 }>";
    assert_eq!(text::of_type(&read(source)), source);
}
