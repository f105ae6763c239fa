//! A description as a Mermaid state diagram.
//!
//! Regions are frames of their own: Mermaid's `--` gives them no name, and no arrow can leave them.

use core::fmt::{self, Formatter, Write};
use core::iter::empty;

use super::arrow::Arrow;
use super::drawing::{Phrase, Vertex, history_symbol, indent, write_phrases};
use super::{Description, Node, NodeKind};
use crate::State;

const HEADER: &str = "stateDiagram-v2
  classDef region stroke-dasharray:6 4
  classDef pseudo fill:#fff,stroke:#777,color:#000
  classDef active fill:#ffd866,stroke:#c77700,stroke-width:2px,color:#000
  classDef activeFrame stroke:#c77700,stroke-width:2px
";
const CAPTION_CLASS: &str = "  classDef caption fill:#eee,stroke:none,color:#000\n";

pub fn write<S: State>(
    out: &mut Formatter,
    description: Description<S>,
    is_active: &impl Fn(Node<S>) -> bool,
) -> fmt::Result {
    let description = description.arranged();
    // Mermaid places labels well until an arrow passes through a border, and a caption costs an arrowhead.
    let mut routes =
        description.nodes().flat_map(|node| node.initial_routes().chain(node.routes()));
    let has_captions =
        description.is_crowded && routes.any(|route| route.from.frame() != route.to.frame());
    write!(out, "{HEADER}{}", if has_captions { CAPTION_CLASS } else { "" })?;
    contents(out, description.root(), 1, has_captions)?;
    // An arrow that stood in a frame would pull both of its ends in.
    description
        .nodes()
        .flat_map(Node::arrows)
        .try_for_each(|each| arrow(out, each, has_captions))?;
    // Mermaid ignores a `class` that stands in a frame.
    description.nodes().try_for_each(|node| classes(out, node, is_active(node)))
}

fn classes<S: State>(out: &mut Formatter, node: Node<S>, is_active: bool) -> fmt::Result {
    let vertex = Vertex::Node(node);
    let pseudo_states = ((node.kind() == NodeKind::Conduit).then_some(vertex).into_iter())
        .chain((node.is_frame() && node.has_tag()).then_some(Vertex::Tag(node)))
        .chain(node.histories().map(|kind| Vertex::History(node, kind)))
        .chain(node.ways_back().map(|(vertex, _)| vertex));
    for pseudo_state in pseudo_states {
        writeln!(out, "  class {pseudo_state} pseudo")?;
    }
    if node.is_region() {
        writeln!(out, "  class {vertex} region")?;
    }
    if is_active {
        writeln!(out, "  class {vertex} active{}", if node.is_frame() { "Frame" } else { "" })?;
    }
    Ok(())
}

fn contents<S: State>(
    out: &mut Formatter,
    frame: Node<S>,
    depth: usize,
    has_captions: bool,
) -> fmt::Result {
    // `[*]` has to stand in its frame. The last mention of a state places it, so these come first.
    frame
        .initial_routes()
        .try_for_each(|route| edge(out, route.from, route.to, route.label(), depth))?;
    if frame.has_tag() {
        declare(out, Vertex::Tag(frame), frame.title(), depth, "")?;
        notes(out, Vertex::Tag(frame), frame, depth)?;
    }
    for kind in frame.histories() {
        declare(out, Vertex::History(frame, kind), (history_symbol(kind), ""), depth, "")?;
    }
    if frame.parent().is_none() {
        ways_back(out, frame, depth)?;
    }
    frame.children().try_for_each(|child| node(out, child, depth, has_captions))?;
    if !has_captions {
        return Ok(());
    }
    frame.visit_captions(|caption, arrow| {
        // In a state's name Mermaid undoes the escapes first, and only a block of HTML keeps Markdown out.
        write!(out, "{}state \"<p>", indent(depth))?;
        write_phrases(out, arrow.label(), "<br>", escape_caption)?;
        writeln!(out, "</p>\" as {caption}")
    })
}

fn node<S: State>(
    out: &mut Formatter,
    this: Node<S>,
    depth: usize,
    has_captions: bool,
) -> fmt::Result {
    let (margin, vertex) = (indent(depth), Vertex::Node(this));
    if this.is_frame() {
        declare(out, vertex, (this.name(), ""), depth, " {")?;
        contents(out, this, depth + 1, has_captions)?;
        writeln!(out, "{margin}}}")?;
    } else {
        declare(out, vertex, this.title(), depth, "")?;
        notes(out, vertex, this, depth)?;
        if this.kind() == NodeKind::Final {
            writeln!(out, "{margin}{vertex} --> [*]")?;
        }
        this.children().try_for_each(|conduit| node(out, conduit, depth, has_captions))?;
    }
    ways_back(out, this, depth)
}

fn declare<S: State>(
    out: &mut Formatter,
    vertex: Vertex<S>,
    title: Phrase,
    depth: usize,
    ending: &str,
) -> fmt::Result {
    write!(out, "{}state \"", indent(depth))?;
    write_phrases(out, [title], "", escape)?;
    writeln!(out, "\" as {vertex}{ending}")
}

fn ways_back<S: State>(out: &mut Formatter, node: Node<S>, depth: usize) -> fmt::Result {
    node.ways_back().try_for_each(|(vertex, word)| declare(out, vertex, (word, ""), depth, ""))
}

fn notes<S: State>(
    out: &mut Formatter,
    vertex: Vertex<S>,
    node: Node<S>,
    depth: usize,
) -> fmt::Result {
    node.notes().try_for_each(|note| {
        write!(out, "{}{vertex} : ", indent(depth))?;
        write_phrases(out, note, " ", escape)?;
        out.write_char('\n')
    })
}

fn arrow<S: State>(out: &mut Formatter, arrow: Arrow<S>, has_captions: bool) -> fmt::Result {
    match arrow.caption().filter(|_| has_captions) {
        Some(caption) => {
            edge(out, arrow.from, caption, empty(), 1)?;
            edge(out, caption, arrow.to, empty(), 1)?;
            writeln!(out, "  class {caption} caption")
        }
        None => edge(out, arrow.from, arrow.to, arrow.label(), 1),
    }
}

fn edge<S: State>(
    out: &mut Formatter,
    from: Vertex<S>,
    to: Vertex<S>,
    label: impl Iterator<Item = Phrase>,
    depth: usize,
) -> fmt::Result {
    match from {
        Vertex::Start(_) => write!(out, "{}[*] --> {to}", indent(depth))?,
        _ => write!(out, "{}{from} --> {to}", indent(depth))?,
    }
    let mut label = label.peekable();
    if label.peek().is_some() {
        out.write_str(" : ")?;
        write_phrases(out, label, "<br>", escape)?;
    }
    out.write_char('\n')
}

/// A label passes through Mermaid's grammar, Markdown and HTML, so only what none of them reads stays.
fn escape(out: &mut Formatter, text: &str) -> fmt::Result {
    text.char_indices().try_for_each(|(index, letter)| {
        let (before, after) = (&text[..index], &text[index + letter.len_utf8()..]);
        let is_plain = match letter {
            // Mermaid obeys `direction LR` anywhere in a line.
            _ if letter.is_whitespace() => letter == ' ' && !ends_with_word(before, "direction"),
            // Markdown would make a link of it.
            '.' => !ends_with_word(before, "www"),
            '_' => {
                before.ends_with(char::is_alphanumeric) && after.starts_with(char::is_alphanumeric)
            }
            '(' | ')' | ',' | '!' | '=' | '?' | '+' | '-' | '/' | '\'' => true,
            _ => letter.is_alphanumeric(),
        };
        if is_plain { out.write_char(letter) } else { write!(out, "#{};", u32::from(letter)) }
    })
}

/// In a state's name, `$$` starts a formula and `:fa-` an icon, escaped or not, unless a tag divides them.
fn escape_caption(out: &mut Formatter, text: &str) -> fmt::Result {
    text.split_inclusive(['$', ':']).enumerate().try_for_each(|(index, piece)| {
        if index > 0 && (piece.starts_with('$') || piece.starts_with("fa-")) {
            out.write_str("<wbr>")?;
        }
        escape(out, piece)
    })
}

fn ends_with_word(text: &str, word: &str) -> bool {
    let end = text.len().checked_sub(word.len()).and_then(|start| text.get(start..));
    end.is_some_and(|end| end.eq_ignore_ascii_case(word))
}
