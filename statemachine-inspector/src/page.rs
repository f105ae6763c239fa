//! Puts the page together: alone for a server, or with a recording in it for a file.

use serde_json::{Value, json};

use crate::drawing;
use crate::protocol::{self, Folding, Log, MOST_RECORDS};
use crate::store::Store;

/// How many records a file has of all its instances together.
const MOST_SAVED: usize = 20_000;
const FORMAT: u32 = 1;

/// They share one scope, in this order.
const SCRIPTS: [&str; 10] = [
    include_str!("../page/dom.js"),
    include_str!("../page/source.js"),
    include_str!("../page/model.js"),
    include_str!("../page/camera.js"),
    include_str!("../page/chart.js"),
    include_str!("../page/instances.js"),
    include_str!("../page/timeline.js"),
    include_str!("../page/why.js"),
    include_str!("../page/rules.js"),
    include_str!("../page/main.js"),
];

#[derive(serde::Serialize)]
struct Recording {
    format: u32,
    selected: Option<u64>,
    logs: Vec<Log>,
    overview: Value,
    drawings: Value,
}

pub fn live() -> String {
    let style = concat!(include_str!("drawing/chart.css"), include_str!("../page/page.css"));
    include_str!("../page/index.html")
        .replace("/* style */", style)
        .replace("/* script */", &SCRIPTS.concat())
}

/// The recording comes last, so that a file which is cut short still has the script that says so.
pub fn recording(store: &Store, selected: Option<u64>, folding: Option<Folding>) -> String {
    let (listed, _) = protocol::matching(store, "", selected);
    let share = (MOST_SAVED / listed.len().max(1)).min(MOST_RECORDS);
    let logs = listed
        .iter()
        .map(|own| {
            protocol::log(own, 0, if Some(own.id) == selected { MOST_RECORDS } else { share })
        })
        .collect();
    let overview = protocol::overview(store, &listed, listed.len(), 0);
    let recording =
        Recording { format: FORMAT, selected, logs, overview, drawings: drawings(store, folding) };
    // JSON has a `<` only inside a string, where this escape means the same and ends no element.
    let recording = protocol::to_json(&recording).replace('<', "\\u003c");
    live().replace("<body>", "<body data-saved>")
        + "<script id=\"recording\" type=\"application/json\">"
        + &recording
        + "</script>\n"
}

/// A file cannot lay a chart out, so it gets each chart whole, folded to each depth, and as the page has it.
fn drawings(store: &Store, folding: Option<Folding>) -> Value {
    let charts = store.charts();
    let by_depth = charts.iter().enumerate().flat_map(|(chart, own)| {
        drawing::folds_by_depth(own.description)
            .into_iter()
            .map(move |folded| Folding { chart, folded })
    });
    let drawings = by_depth.chain(folding).filter_map(|Folding { chart, folded }| {
        let svg = drawing::draw(charts.get(chart)?.description, &folded).ok()?;
        Some(json!({ "chart": chart, "folded": folded, "svg": svg }))
    });
    drawings.collect()
}
