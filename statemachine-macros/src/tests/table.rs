//! The transition table in a machine's docs.

use syn::{Expr, ExprLit, Item, Lit};

use super::{compile, expand};

/// The last doc attribute of the struct `Subject`.
fn table(code: proc_macro2::TokenStream) -> String {
    let items = syn::parse2::<syn::File>(code).unwrap().items;
    let machine = items.iter().find_map(|item| match item {
        Item::Struct(item) if item.ident == "Subject" => Some(item),
        _ => None,
    });
    let mut docs = machine.unwrap().attrs.iter().filter(|each| each.path().is_ident("doc"));
    let value = &docs.next_back().unwrap().meta.require_name_value().unwrap().value;
    let Expr::Lit(ExprLit { lit: Lit::Str(text), .. }) = value else { panic!("not a string") };
    text.value()
}

fn rows(table: &str) -> Vec<&str> {
    table.lines().skip(5).map(str::trim).collect()
}

#[test]
fn every_state_and_rule_has_a_row() {
    let table = table(expand(
        "machine Subject(cx: World) {
            events { Go }
            initial Idle;
            state Idle { on Go if cx.list[0] < 1 => Pick; after 5s => End; }
            conduit Pick if cx.is_ready { if cx.is_near => Fight; else => Lost; }
            state Fight runs Combat<u8> { forward Go => Strike; }
            state Lost;
            final End;
        }",
    ));
    assert_eq!(
        rows(&table),
        [
            "| `Subject` | `initial` |  | `Idle` |",
            "| `Idle` | `on Go` | `cx.list[0] < 1` | `Pick` |",
            "|  | `after 5s` |  | `End` |",
            "| `Fight` | `runs Combat<u8>` |  |  |",
            "|  | `forward Go` |  |  |",
            "| `Lost` |  |  |  |",
            "| `End` | `final` |  |  |",
            "| `Pick` | `conduit` | `cx.is_ready` |  |",
            "|  |  | `cx.is_near` | `Fight` |",
            "|  | `else` |  | `Lost` |",
        ]
    );
}

#[test]
fn a_guard_cannot_leave_its_cell() {
    let table = table(expand(
        "machine Subject { initial A; state A { every 1s if a || b; every 2s if \"\n```\"; } }",
    ));
    assert_eq!(
        rows(&table)[1..],
        [
            "| `A` | `every 1s` | <code>a &#124;&#124; b</code> |  |",
            "|  | `every 2s` | <code>&#34;&#92;n&#96;&#96;&#96;&#34;</code> |  |",
        ]
    );
}

#[test]
fn a_rule_with_an_error_is_left_out() {
    let definition = "machine Subject {
        events { Go } initial A; state A { on Gone => A; on Go => Nowhere; after 1s => A; }
    }";
    let (code, errors) = compile(&definition.parse().unwrap());
    assert!(!errors.is_empty());
    assert_eq!(rows(&table(code))[1..], ["| `A` | `after 1s` |  | `A` |"]);
}
