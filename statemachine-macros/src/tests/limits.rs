//! Input past a limit is refused, and the expansion grows in step with input within them.

use std::fmt::Write;

use proc_macro2::{Delimiter, Group, TokenStream, TokenTree};
use quote::quote;

use super::{compile, expand, messages};

fn errors(definition: &str) -> Vec<String> {
    messages(&compile(&definition.parse().unwrap()).1)
}

fn repeat(count: usize, piece: impl Fn(usize) -> String) -> String {
    (0..count).fold(String::new(), |mut text, index| {
        write!(text, "{} ", piece(index)).unwrap();
        text
    })
}

fn size(code: TokenStream) -> usize {
    code.into_iter()
        .map(|token| if let TokenTree::Group(group) = token { 1 + size(group.stream()) } else { 1 })
        .sum()
}

/// Doubling the input may double the expansion, and no more.
fn assert_linear(count: usize, definition: impl Fn(usize) -> String) {
    let [small, medium, large] = [1, 2, 4].map(|factor| size(expand(&definition(count * factor))));
    assert!((large - medium) * 10 <= (medium - small) * 21, "{small}, {medium} and {large} tokens");
}

fn wide(states: usize) -> String {
    let states = repeat(states, |index| {
        format!("state S{index} {{ enter {{}} on Go => S{}; }}", (index + 1) % states)
    });
    format!("machine Wide {{ events {{ Go }} initial S0; {states} }}")
}

fn deep(levels: usize) -> String {
    let open = repeat(levels, |index| {
        format!("initial S{index}; state S{index} {{ data d{index}: u8 = 0; exit {{}} on Go => S0;")
    });
    format!("machine Deep {{ events {{ Go }} {open} {} }}", "}".repeat(levels))
}

#[test]
fn the_limits_are_4096_states_and_64_levels() {
    assert_eq!(errors(&wide(4096)), [""; 0]);
    assert_eq!(errors(&deep(64)), [""; 0]);
    let advice = "move a part to a machine of its own, and mount it with `runs`";
    assert_eq!(errors(&wide(4097)), [format!("a machine has at most 4,096 states; {advice}")]);
    assert_eq!(errors(&deep(65)), [format!("states nest at most 64 deep; {advice}")]);
}

#[test]
fn brackets_10000_deep_are_refused_without_recursion() {
    let nested = (0..10_000).fold(TokenStream::new(), |inner, _| {
        TokenTree::from(Group::new(Delimiter::Brace, inner)).into()
    });
    let errors =
        messages(&compile(&quote!(machine Deep { initial A; state A { enter #nested } })).1);
    assert!(
        matches!(errors.as_slice(), [only] if only.starts_with("brackets nest more than 256 deep")),
        "{errors:?}"
    );
}

#[test]
fn chains_10000_long_need_no_deep_stack() {
    let machine = |clauses: String| {
        format!(
            "machine Long {{ events {{ Go }} initial A; state A {{ initial B; state B; {clauses} }} }}"
        )
    };
    let conduits =
        repeat(10_000, |index| format!("conduit C{index} {{ else => C{}; }}", index + 1));
    assert_eq!(
        errors(&machine(format!("on Go => C0; {conduits} conduit C10000 {{ else => B; }}"))),
        [""; 0]
    );
    let (open, close) = ("Box<&".repeat(10_000), "> ".repeat(10_000));
    assert_eq!(
        errors(&machine(format!(
            "data boxed: {open}u8{close} = {}true; on Go;",
            "!".repeat(10_000)
        ))),
        [""; 0]
    );
    let fallbacks = errors(&machine(format!("on Go => {} B;", "history A else ".repeat(10_000))));
    assert_eq!(fallbacks, ["a target has at most 64 `else`s in a row; remove the rest"]);
}

#[test]
fn states_expand_to_code_of_linear_size() {
    // Above 100 states the code takes another form, so each is compared with itself.
    assert_linear(200, wide);
}

#[test]
fn chained_diamonds_of_conduits_expand_to_code_of_linear_size() {
    assert_linear(5, |diamonds| {
        let conduits = repeat(diamonds, |index| {
            let next = index + 1;
            format!(
                "conduit Top{index} {{ if *cx > 1 => Left{index} do *cx += 1; else => Right{index}; }}
                conduit Left{index} {{ if *cx > 2 => Top{next}; }}
                conduit Right{index} {{ if *cx > 3 => Top{next} do *cx -= 1; }}"
            )
        });
        format!(
            "machine Maze(cx: u32) {{ events {{ Go }} initial A; state A {{ on Go => Top0; }} {conduits} conduit Top{diamonds} {{ else => A; }} }}"
        )
    });
}

#[test]
fn a_device_whose_leaves_share_an_answer_grows_in_step_with_them() {
    assert_linear(200, |count| {
        let states = repeat(count, |index| {
            let next = (index + 1) % count;
            format!("state S{index} {{ show(_) {{}} ask Int; answer 1 => S{next}; }}")
        });
        format!("machine Wide {{ device; initial S0; answer _; {states} }}")
    });
}
