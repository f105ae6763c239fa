//! What `cargo expand` shows, one feature at a time.

use super::expand;

fn pretty(items: Vec<syn::Item>) -> String {
    let mut file: syn::File = syn::parse_quote!();
    file.items = items;
    prettyplease::unparse(&file)
}

fn items(definition: &str) -> Vec<syn::Item> {
    syn::parse2::<syn::File>(expand(definition)).unwrap().items
}

/// The private types and their methods. The rest hardly varies, and `flat` shows it.
fn core(definition: &str) -> String {
    let mut items = items(definition);
    let is_core = |item: &syn::Item| matches!(item, syn::Item::Struct(item) if item.ident.to_string().ends_with("Core"));
    let is_machine = |item: &syn::Item| matches!(item, syn::Item::Struct(_));
    items.truncate(items.iter().rposition(is_machine).unwrap());
    pretty(items.split_off(items.iter().position(is_core).unwrap()))
}

const FLAT: &str = "pub machine Lamp {
    events { Switch }
    initial Off;
    state Off { on Switch => On; }
    state On { on Switch => Off; }
}";

#[test]
fn flat() {
    insta::assert_snapshot!(pretty(items(FLAT)));
}

#[test]
fn a_flat_machine_has_no_trace_of_the_other_features() {
    let code = expand(FLAT).to_string();
    for machinery in [
        "__LampCall",
        "Step",
        ":: Offer",
        "clock",
        "Ring",
        "Stack",
        "Records",
        "Routes",
        "Vacant",
        "settle",
        "suspend_below",
        "sync",
        "Data",
        "devices",
        "unsafe",
        "dyn ",
    ] {
        assert!(!code.contains(machinery), "found `{machinery}`");
    }
}

#[test]
fn nested() {
    let code = core(
        "machine Hero(cx: Body) {
        events { Jump, Hit }
        initial Alive;
        state Alive {
            initial Ground;
            exit { cx.fall(); }
            on Hit if cx.health == 0 => Dead;
            state Ground { on Jump => Air; }
            state Air { enter { cx.speed = 5.0; } exit { cx.speed = 0.0; } }
        }
        state Dead;
    }",
    );
    insta::assert_snapshot!(code);
}

#[test]
fn data() {
    let code = core(
        "machine Link {
        events { Dial(Socket), Answer }
        initial Idle;
        state Idle { on Dial(socket) => Ringing { socket }; }
        state Ringing { data socket: Socket; on Answer => Talking { socket: take!(socket) }; }
        state Talking { data socket: Socket; }
    }",
    );
    insta::assert_snapshot!(code);
}

#[test]
fn timer() {
    let code = core(
        "machine Blinker {
        initial Lit;
        state Lit { after 800ms => Dark; }
        state Dark;
    }",
    );
    insta::assert_snapshot!(code);
}

#[test]
fn regions() {
    let code = core(
        "machine Body {
        events { Stop }
        initial Both;
        parallel Both {
            state Legs { initial Run; state Run { on Stop => Stand; } state Stand; }
            state Arms { initial Aim; state Aim { on Stop => Rest; } state Rest; }
        }
    }",
    );
    insta::assert_snapshot!(code);
}

#[test]
fn raised_events() {
    let code = core(
        "machine Echo {
        events { Ping, Pong }
        initial Only;
        state Only { on Ping do raise!(Pong); on Pong; }
    }",
    );
    insta::assert_snapshot!(code);
}

#[test]
fn device() {
    let code = core(
        "machine Gate(gold: u32) {
        device;
        initial Toll;
        state Toll {
            show(out) { write!(out, \"How much?\") }
            ask Int(0..=*gold);
            answer 0;
            answer paid => Through do *gold -= paid;
        }
        final Through;
    }",
    );
    insta::assert_snapshot!(code);
}

#[test]
fn doc_comments_reach_their_items() {
    let code = pretty(items(
        "/** The machine. */ pub machine Docs {
        /** The events. */ events { /** An event. */ Go }
        delegates { /** A delegate. */ poke(); }
        initial Only;
        /** A state. */ state Only { /** A field. */ pub data size: u8 = 0; on Go; bind poke(); }
    }",
    ));
    for (doc, item) in [
        ("The machine.", "pub struct Docs "),
        ("The events.", "pub enum DocsEvent "),
        ("An event.", "Go,"),
        ("A delegate.", "pub fn poke("),
        ("A state.", "Only,"),
        ("A field.", "pub size: u8,"),
    ] {
        let mut lines = code.lines().map(str::trim).skip_while(|line| !line.contains(doc));
        let documented = lines.find(|line| line.starts_with(char::is_alphabetic));
        assert!(
            documented.is_some_and(|line| line.starts_with(item)),
            "`{doc}` is on {documented:?}"
        );
    }
}

#[test]
fn a_large_machine() {
    let padding: Vec<String> = (0..96).map(|number| format!("state Pad{number};")).collect();
    let code = core(&format!(
        "#[allow(unreachable_state)] machine Hero(cx: Body) {{
        events {{ Jump, Land, Hit }}
        initial Alive;
        state Alive {{
            initial Ground;
            exit {{ cx.fall(); }}
            state Ground {{ on Jump => Air; on Hit => Dead; }}
            state Air {{ enter {{ cx.speed = 5.0; }} on Land => Ground do cx.thud(); }}
        }}
        state Dead;
        state Limbo; {}
    }}",
        padding.join(" ")
    ));
    let lines: Vec<&str> = code.lines().filter(|line| !line.contains("Pad")).collect();
    insta::assert_snapshot!(lines.join("\n"));
}
