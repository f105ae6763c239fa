//! A description in DOT, where a frame is a cluster.

use core::fmt::{self, Formatter, Write};
use core::iter::empty;

use super::arrow::Arrow;
use super::drawing::{Phrase, Vertex, history_symbol, indent, write_phrases};
use super::{Description, Node, NodeKind};
use crate::State;

const LAYOUT: &str = "compound=true, newrank=true, nodesep=0.3, ranksep=0.35";
// There `newrank` prints labels on each other, and with captions the frames rank without it.
const CROWDED_LAYOUT: &str = "compound=true, nodesep=0.3, ranksep=0.35, outputorder=edgesfirst";
const DEFAULTS: &str = r##"  graph [fontname="Arial", fontsize=13, labeljust=l];
  node [shape=box, style="rounded,filled", fillcolor="#eef1fb", fontname="Arial", fontsize=12];
  edge [color="#555555", arrowsize=0.8, fontname="Arial", fontsize=10];
"##;
const CAPTION: &str =
    r##"shape=none, fillcolor="#eeeeee", fontsize=10, width=0, height=0, margin=0.04"##;
const ACTIVE_NODE: &str = r##", fillcolor="#ffd866", penwidth=2"##;
const ACTIVE_FRAME: &str = r##"color="#c77700", penwidth=2"##;
const INACTIVE_FRAME: &str = r##"color="#777777", penwidth=1"##;

pub fn write<S: State>(
    out: &mut Formatter,
    description: Description<S>,
    is_active: &impl Fn(Node<S>) -> bool,
) -> fmt::Result {
    let description = description.arranged();
    let machine = description.root();
    let layout = if description.is_crowded { CROWDED_LAYOUT } else { LAYOUT };
    write!(out, "digraph \"{}\" {{\n  graph [{layout}];\n{DEFAULTS}", machine.name())?;
    contents(out, description.root(), 1, is_active)?;
    // An arrow that stood in a cluster would pull both of its ends in.
    for node in description.nodes() {
        for route in node.initial_routes() {
            edge(out, route.from, route.to, route.label(), route.is_fallback)?;
        }
        node.arrows().try_for_each(|each| arrow(out, each))?;
    }
    out.write_str("}\n")
}

fn contents<S: State>(
    out: &mut Formatter,
    frame: Node<S>,
    depth: usize,
    is_active: &impl Fn(Node<S>) -> bool,
) -> fmt::Result {
    let (margin, tag) = (indent(depth), Vertex::Tag(frame));
    if frame.initial().is_some() {
        let start = Vertex::Start(frame);
        writeln!(out, "{margin}{start} [shape=point, width=0.14, fillcolor=black];")?;
    }
    if frame.has_tag() || frame.routes().next().is_some() {
        write!(out, "{margin}{tag} [")?;
        label(out, frame)?;
        out.write_str(", shape=tab, style=solid, color=\"#777777\"];\n")?;
    } else if frame.parent().is_some() && frame.initial().is_none() {
        writeln!(out, "{margin}{tag} [shape=point, style=invis];")?;
    }
    for kind in frame.histories() {
        let (vertex, symbol) = (Vertex::History(frame, kind), history_symbol(kind));
        writeln!(
            out,
            "{margin}{vertex} [label=\"{symbol}\", shape=circle, margin=0, width=0.35];"
        )?;
    }
    if frame.parent().is_none() {
        ways_back(out, frame, depth)?;
    }
    frame.children().try_for_each(|child| node(out, child, depth, is_active))?;
    frame.visit_captions(|caption, arrow| {
        write!(out, "{margin}{caption} [label=\"")?;
        write_phrases(out, arrow.label(), "\\n", escape)?;
        writeln!(out, "\", {CAPTION}];")
    })
}

fn node<S: State>(
    out: &mut Formatter,
    this: Node<S>,
    depth: usize,
    is_active: &impl Fn(Node<S>) -> bool,
) -> fmt::Result {
    let (margin, vertex, name) = (indent(depth), Vertex::Node(this), this.name());
    if this.is_frame() {
        let style = if this.is_region() { "rounded,dashed" } else { "rounded" };
        let pen = if is_active(this) { ACTIVE_FRAME } else { INACTIVE_FRAME };
        writeln!(out, "{margin}subgraph cluster_{vertex} {{")?;
        writeln!(out, "{margin}  graph [label=\"{name}\", style=\"{style}\", margin=14, {pen}];")?;
        contents(out, this, depth + 1, is_active)?;
        writeln!(out, "{margin}}}")?;
    } else {
        write!(out, "{margin}{vertex} [")?;
        label(out, this)?;
        out.write_str(match this.kind() {
            NodeKind::Final => ", peripheries=2",
            NodeKind::Conduit => ", shape=hexagon, style=solid",
            _ if this.is_region() => ", style=\"rounded,filled,dashed\"",
            _ => "",
        })?;
        writeln!(out, "{}];", if is_active(this) { ACTIVE_NODE } else { "" })?;
        this.children().try_for_each(|conduit| node(out, conduit, depth, is_active))?;
    }
    ways_back(out, this, depth)
}

fn ways_back<S: State>(out: &mut Formatter, node: Node<S>, depth: usize) -> fmt::Result {
    node.ways_back().try_for_each(|(vertex, word)| {
        write!(out, "{}{vertex} [label=\"", indent(depth))?;
        escape(out, word)?;
        out.write_str("\", shape=ellipse, style=dashed, height=0.3];\n")
    })
}

fn label<S: State>(out: &mut Formatter, node: Node<S>) -> fmt::Result {
    out.write_str("label=<")?;
    write_phrases(out, [node.title()], "", escape_html)?;
    for note in node.notes() {
        out.write_str("<br/><font point-size=\"10\">")?;
        write_phrases(out, note, " ", escape_html)?;
        out.write_str("</font>")?;
    }
    out.write_char('>')
}

fn arrow<S: State>(out: &mut Formatter, arrow: Arrow<S>) -> fmt::Result {
    let is_fallback = arrow.is_fallback();
    match arrow.caption() {
        Some(caption) => {
            edge(out, arrow.from, caption, empty(), is_fallback)?;
            edge(out, caption, arrow.to, empty(), is_fallback)
        }
        None => edge(out, arrow.from, arrow.to, arrow.label(), is_fallback),
    }
}

fn edge<S: State>(
    out: &mut Formatter,
    from: Vertex<S>,
    to: Vertex<S>,
    label: impl Iterator<Item = Phrase>,
    is_fallback: bool,
) -> fmt::Result {
    write!(out, "  {} -> {} [label=\"", tail(from), head(to))?;
    let mut label = label.peekable();
    if label.peek().is_some() {
        // The spaces keep the words off the line. A single one would be lost in SVG.
        out.write_str("  ")?;
        write_phrases(out, label, "\\l  ", escape)?;
        out.write_str("\\l")?;
    }
    out.write_char('"')?;
    if to.is_frame() {
        write!(out, ", lhead=cluster_{to}")?;
    } else if matches!(to, Vertex::Caption(..)) {
        out.write_str(", arrowhead=none")?;
    }
    out.write_str(if is_fallback { ", style=dashed];\n" } else { "];\n" })
}

/// An arrow that was cut off at the border of its cluster would leave its label behind.
fn tail<S: State>(start: Vertex<S>) -> Vertex<S> {
    match start {
        Vertex::Node(node) if node.is_frame() => Vertex::Tag(node),
        _ => start,
    }
}

/// A cluster is no vertex: an arrow aims at one inside it, and is cut off at its border.
fn head<S: State>(end: Vertex<S>) -> Vertex<S> {
    match end {
        Vertex::Node(node) if node.initial().is_some() => Vertex::Start(node),
        Vertex::Node(node) if node.is_frame() => Vertex::Tag(node),
        _ => end,
    }
}

fn escape(out: &mut Formatter, text: &str) -> fmt::Result {
    text.chars().try_for_each(|letter| match letter {
        '"' | '\\' => write!(out, "\\{letter}"),
        // Graphviz reads entities in quoted strings too.
        '&' => out.write_str("&amp;"),
        _ => out.write_char(letter),
    })
}

fn escape_html(out: &mut Formatter, text: &str) -> fmt::Result {
    text.chars().try_for_each(|letter| match letter {
        '\\' => out.write_str("\\\\"),
        '&' => out.write_str("&amp;"),
        '<' => out.write_str("&lt;"),
        '>' => out.write_str("&gt;"),
        // Graphviz hands the text to an XML parser, and some versions trip over a bare one.
        ']' => out.write_str("&#93;"),
        _ => out.write_char(letter),
    })
}
