//! A description as a Mermaid state diagram.
//!
//! Regions are frames of their own: Mermaid's `--` gives them no name, and no arrow can leave them.

use core::fmt::{self, Formatter, Write};

use super::drawing::{Arrow, Phrase, Vertex, history_symbol, indent, write_phrases};
use super::{Description, Node, NodeKind};
use crate::State;

const HEADER: &str = "stateDiagram-v2
  classDef region stroke-dasharray:6 4
  classDef pseudo fill:#fff,stroke:#777,color:#000
  classDef active fill:#ffd866,stroke:#c77700,stroke-width:2px,color:#000
  classDef activeFrame stroke:#c77700,stroke-width:2px
";

pub fn write<S: State>(
    out: &mut Formatter,
    description: Description<S>,
    is_active: &impl Fn(Node<S>) -> bool,
) -> fmt::Result {
    out.write_str(HEADER)?;
    contents(out, description.root(), 1)?;
    // An arrow that stood in a frame would pull both of its ends in.
    description.nodes().flat_map(Node::arrows).try_for_each(|each| arrow(out, each, 1))?;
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

fn contents<S: State>(out: &mut Formatter, frame: Node<S>, depth: usize) -> fmt::Result {
    // `[*]` has to stand in its frame. The last mention of a state places it, so these come first.
    frame.initial_arrows().try_for_each(|each| arrow(out, each, depth))?;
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
    frame.children().try_for_each(|child| node(out, child, depth))
}

fn node<S: State>(out: &mut Formatter, this: Node<S>, depth: usize) -> fmt::Result {
    let (margin, vertex) = (indent(depth), Vertex::Node(this));
    if this.is_frame() {
        declare(out, vertex, (this.name(), ""), depth, " {")?;
        contents(out, this, depth + 1)?;
        writeln!(out, "{margin}}}")?;
    } else {
        declare(out, vertex, this.title(), depth, "")?;
        notes(out, vertex, this, depth)?;
        if this.kind() == NodeKind::Final {
            writeln!(out, "{margin}{vertex} --> [*]")?;
        }
        this.children().try_for_each(|conduit| node(out, conduit, depth))?;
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

fn arrow<S: State>(out: &mut Formatter, arrow: Arrow<S>, depth: usize) -> fmt::Result {
    match arrow.from {
        Vertex::Start(_) => write!(out, "{}[*] --> {}", indent(depth), arrow.to)?,
        from => write!(out, "{}{from} --> {}", indent(depth), arrow.to)?,
    }
    if arrow.label().next().is_some() {
        out.write_str(" : ")?;
        write_phrases(out, arrow.label(), "<br>", escape)?;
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

fn ends_with_word(text: &str, word: &str) -> bool {
    let end = text.len().checked_sub(word.len()).and_then(|start| text.get(start..));
    end.is_some_and(|end| end.eq_ignore_ascii_case(word))
}
