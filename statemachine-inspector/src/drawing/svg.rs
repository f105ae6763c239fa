//! Writes a chart that is laid out. The page finds its parts by their classes and `data-` attributes.

use std::fmt::{self, Display, Write};

use statemachine::diagram::NodeKind;

use super::shapes::{
    Area, Arrow, Drawing, LINE_HEIGHT, Line, MARGIN, MARK_WIDTH, NAME_HEIGHT, Shape,
};
use crate::charts::kind_name;

const CORNER: f64 = 7.0;
const HEAD: f64 = 8.0;

/// The user's text, which must stay text.
struct Escaped<'a>(&'a str);

impl Display for Escaped<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.chars().try_for_each(|letter| match letter {
            '<' | '>' | '&' | '"' => write!(f, "&#{};", u32::from(letter)),
            '\u{fffe}' | '\u{ffff}' => f.write_char(char::REPLACEMENT_CHARACTER),
            _ => f.write_char(letter),
        })
    }
}

pub fn write(drawing: &Drawing, style: &str) -> String {
    fmt::from_fn(|out| {
        let Area { x, y, width, height } = drawing.boxes[0].area;
        let (width, height) = ((width + 2.0 * x).ceil(), (height + 2.0 * y).ceil());
        write!(out, r#"<svg xmlns="http://www.w3.org/2000/svg" class="statechart" width="{width}" height="{height}" viewBox="0 0 {width} {height}">"#)?;
        writeln!(out, "{style}")?;
        drawing.boxes.iter().try_for_each(|shape| write_box(out, shape))?;
        drawing.arrows.iter().try_for_each(|arrow| write_arrow(out, arrow))?;
        // Text goes over the arrows, which may cross the head of a box.
        drawing.arrows.iter().try_for_each(|arrow| write_label(out, arrow))?;
        drawing.boxes.iter().try_for_each(|shape| write_head(out, shape))?;
        writeln!(out, "</svg>")
    })
    .to_string()
}

fn open_group(out: &mut impl Write, part: &str, shape: &Shape) -> fmt::Result {
    let node = shape.node;
    let is_region = node.parent().is_some_and(|parent| parent.kind() == NodeKind::Parallel)
        && node.kind() != NodeKind::Conduit;
    write!(out, r#"<g class="{part} {}"#, kind_name(node.kind()))?;
    for (class, applies) in
        [("machine", node.index() == 0), ("region", is_region), ("folded", shape.is_folded)]
    {
        if applies {
            write!(out, " {class}")?;
        }
    }
    write!(out, r#"" data-node="{}">"#, node.index())
}

fn write_box(out: &mut impl Write, shape: &Shape) -> fmt::Result {
    let Area { x, y, width, height } = shape.area;
    open_group(out, "box", shape)?;
    if shape.node.kind() == NodeKind::Conduit {
        let (half, side) = (height / 2.0, width - 2.0 * MARGIN);
        write!(
            out,
            r#"<path class="body" d="M{x:.1} {:.1}l{MARGIN} -{half}h{side:.1}l{MARGIN} {half}l-{MARGIN} {half}h-{side:.1}z"/>"#,
            y + half
        )?;
    } else {
        write!(
            out,
            r#"<rect class="body" x="{x:.1}" y="{y:.1}" width="{width:.1}" height="{height:.1}" rx="{CORNER}"/>"#
        )?;
    }
    if shape.node.kind() == NodeKind::Final {
        write!(
            out,
            r#"<rect class="ring" x="{:.1}" y="{:.1}" width="{:.1}" height="{:.1}" rx="4"/>"#,
            x + 3.0,
            y + 3.0,
            width - 6.0,
            height - 6.0
        )?;
    }
    writeln!(out, "</g>")
}

fn write_head(out: &mut impl Write, shape: &Shape) -> fmt::Result {
    let Area { x, y, .. } = shape.area;
    let left = x + if shape.node.kind() == NodeKind::Conduit { 1.5 * MARGIN } else { MARGIN };
    let middle = y + NAME_HEIGHT / 2.0;
    open_group(out, "head", shape)?;
    if shape.is_initial {
        write!(
            out,
            r#"<path class="initial" d="M{:.1} {middle:.1}a3 3 0 1 1 0 .1zM{:.1} {:.1}l5 3.5l-5 3.5z"><title>initial</title></path>"#,
            left - 2.0,
            left + 6.0,
            middle - 3.5
        )?;
    }
    let start = left + if shape.is_initial { MARK_WIDTH } else { 0.0 };
    write!(
        out,
        r#"<text class="name" x="{start:.1}" y="{:.1}">{}</text>"#,
        middle + 5.0,
        Escaped(shape.node.name())
    )?;
    let bottom = write_lines(out, &shape.lines, left, y + NAME_HEIGHT - 3.0)?;
    if shape.is_folded {
        let count = descendants(shape.node);
        write!(
            out,
            r#"<text class="inside" x="{left:.1}" y="{:.1}">{count} {}</text>"#,
            bottom + LINE_HEIGHT - 2.0,
            if count == 1 { "state" } else { "states" }
        )?;
    }
    writeln!(out, "</g>")
}

fn descendants(node: statemachine::diagram::Node<statemachine::diagram::AnyState>) -> usize {
    node.children()
        .filter(|child| child.kind() != NodeKind::Conduit)
        .map(|child| 1 + descendants(child))
        .sum()
}

/// Gives where they end.
fn write_lines(
    out: &mut impl Write,
    lines: &[Line],
    x: f64,
    mut y: f64,
) -> Result<f64, fmt::Error> {
    for Line { rule, text, whole } in lines {
        y += LINE_HEIGHT;
        write!(out, r#"<text class="line" x="{x:.1}" y="{:.1}""#, y - 3.0)?;
        rule.iter().try_for_each(|rule| write!(out, r#" data-rules="{rule}""#))?;
        write!(out, ">{}<title>{}</title></text>", Escaped(text), Escaped(whole))?;
    }
    Ok(y)
}

fn open_arrow(out: &mut impl Write, part: &str, arrow: &Arrow) -> fmt::Result {
    let rules: Vec<_> = arrow.rules.iter().map(ToString::to_string).collect();
    write!(
        out,
        r#"<g class="{part}" data-rules="{}" data-from="{}" data-to="{}">"#,
        rules.join(" "),
        arrow.from.index(),
        arrow.to.index()
    )
}

/// The point `distance` away from `from` on the way to `to`, but at most halfway.
fn toward(from: (f64, f64), to: (f64, f64), distance: f64) -> (f64, f64) {
    let share = (distance / (to.0 - from.0).hypot(to.1 - from.1)).min(0.5);
    (from.0 + (to.0 - from.0) * share, from.1 + (to.1 - from.1) * share)
}

fn write_arrow(out: &mut impl Write, arrow: &Arrow) -> fmt::Result {
    let [first, .., last] = arrow.points[..] else { return Ok(()) };
    open_arrow(out, "arrow", arrow)?;
    write!(out, r#"<path class="shaft" d="M{:.1} {:.1}"#, first.0, first.1)?;
    for &[before, corner, after] in arrow.points.array_windows() {
        let [start, end] = [before, after].map(|neighbour| toward(corner, neighbour, CORNER));
        write!(
            out,
            "L{:.1} {:.1}Q{:.1} {:.1} {:.1} {:.1}",
            start.0, start.1, corner.0, corner.1, end.0, end.1
        )?;
    }
    let before = arrow.points.iter().rfind(|&&point| point != last).unwrap_or(&first);
    let angle = (last.1 - before.1).atan2(last.0 - before.0).to_degrees();
    let end = toward(last, *before, HEAD / 2.0);
    write!(out, r#"L{:.1} {:.1}"/>"#, end.0, end.1)?;
    writeln!(
        out,
        r#"<path class="tip" d="M0 0l-{HEAD} -3.5v7z" transform="translate({:.1} {:.1})rotate({angle:.0})"/></g>"#,
        last.0, last.1
    )
}

fn write_label(out: &mut impl Write, arrow: &Arrow) -> fmt::Result {
    let Area { x, y, width, height } = arrow.label;
    open_arrow(out, "label", arrow)?;
    write!(out, r#"<rect x="{x:.1}" y="{y:.1}" width="{width:.1}" height="{height:.1}" rx="4"/>"#)?;
    write_lines(out, &arrow.lines, x + 3.0, y + 1.0)?;
    writeln!(out, "</g>")
}
