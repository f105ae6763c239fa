//! The boxes and arrows of a chart, with their text and their sizes.

use statemachine::diagram::{AnyState, Description, Effect, GoalKind, Node, NodeKind, Rule};

/// The fonts are monospaced, so a text's width needs no font to measure it.
pub const NAME_LETTER: f64 = 9.65;
pub const LINE_LETTER: f64 = 7.25;
pub const LINE_HEIGHT: f64 = 15.0;
pub const NAME_HEIGHT: f64 = 30.0;
pub const MARGIN: f64 = 11.0;
/// For the mark of an initial state, and for the button that folds a state.
pub const MARK_WIDTH: f64 = 16.0;

const LONGEST_LINE: usize = 44;
/// An arrow's text is kept narrow, since arrows run side by side.
const LONGEST_ON_ARROW: usize = 17;
const MOST_LINES_OF_RULE: usize = 3;
const MOST_LINES_IN_BOX: usize = 6;
const MOST_LINES_ON_ARROW: usize = 5;

#[derive(Clone, Copy, Default)]
pub struct Area {
    pub x: f64,
    pub y: f64,
    pub width: f64,
    pub height: f64,
}

pub struct Drawing {
    /// Each comes after the one that it is in.
    pub boxes: Vec<Shape>,
    pub arrows: Vec<Arrow>,
}

pub struct Shape {
    pub node: Node<AnyState>,
    pub is_folded: bool,
    pub is_initial: bool,
    /// What it runs, and its rules that have no arrow.
    pub lines: Vec<Line>,
    /// Until it is laid out, the room that its own text needs.
    pub area: Area,
}

pub struct Arrow {
    pub from: Node<AnyState>,
    pub to: Node<AnyState>,
    pub rules: Vec<usize>,
    pub lines: Vec<Line>,
    pub label: Area,
    pub points: Vec<(f64, f64)>,
}

pub struct Line {
    pub rule: Option<usize>,
    pub text: String,
    /// All of it, for a tooltip.
    pub whole: String,
}

pub fn lineage(node: Node<AnyState>) -> impl Iterator<Item = Node<AnyState>> {
    std::iter::successors(Some(node), |node| node.parent())
}

pub fn of(description: Description<AnyState>, folded: &[usize]) -> Drawing {
    let is_folded = |node: Node<AnyState>| {
        node.index() > 0 && folded.contains(&node.index()) && node.children().next().is_some()
    };
    let shown: Vec<_> = description
        .nodes()
        .map(|node| lineage(node).filter(|&outer| is_folded(outer)).last().unwrap_or(node))
        .collect();
    let initials = description.nodes().filter_map(Node::initial).flat_map(Rule::goals);
    let initials: Vec<_> = initials
        .filter(|goal| goal.kind() == GoalKind::Plain)
        .map(|goal| goal.node().index())
        .collect();
    let mut drawing = Drawing { boxes: Vec::new(), arrows: Vec::new() };
    for node in description.nodes() {
        let from = shown[node.index()];
        let preface = node
            .mounted()
            .map(|machine| format!("runs {machine}"))
            .or(node.condition().map(|condition| format!("[{condition}]")));
        let mut lines = preface.map(|text| wrapped(None, &text, LONGEST_LINE)).unwrap_or_default();
        for rule in node.rules().filter(|rule| rule.effect() != Effect::Return) {
            let goals: Vec<_> =
                rule.goals().filter(|goal| shown[goal.node().index()] != from).collect();
            if goals.is_empty() || matches!(rule.effect(), Effect::Pop | Effect::Revert) {
                let target = rule.target().map(|target| format!(" → {target}")).unwrap_or_default();
                lines.extend(lines_of(rule, &target, LONGEST_LINE));
            }
            for goal in goals {
                let way = match (goal.kind(), rule.effect()) {
                    _ if goal.is_fallback() => " (else)",
                    (GoalKind::History, _) => " (history)",
                    (GoalKind::DeepHistory, _) => " (deep history)",
                    (_, Effect::Push) => " (push)",
                    _ => "",
                };
                drawing.join(from, shown[goal.node().index()], rule, way);
            }
        }
        if from == node {
            drawing.boxes.push(shape(
                node,
                is_folded(node),
                initials.contains(&node.index()),
                lines,
            ));
        }
    }
    for arrow in &mut drawing.arrows {
        shorten(&mut arrow.lines, MOST_LINES_ON_ARROW);
        (arrow.label.width, arrow.label.height) =
            (width_of(&arrow.lines) + 6.0, height_of(&arrow.lines) + 2.0);
    }
    drawing
}

impl Drawing {
    /// Rules between the same two boxes share an arrow.
    fn join(&mut self, from: Node<AnyState>, to: Node<AnyState>, rule: Rule<AnyState>, way: &str) {
        let place = self
            .arrows
            .iter()
            .rposition(|arrow| (arrow.from, arrow.to) == (from, to))
            .unwrap_or_else(|| {
                self.arrows.push(Arrow {
                    from,
                    to,
                    rules: Vec::new(),
                    lines: Vec::new(),
                    label: Area::default(),
                    points: Vec::new(),
                });
                self.arrows.len() - 1
            });
        let arrow = &mut self.arrows[place];
        arrow.rules.push(rule.id().index());
        let lines = lines_of(rule, way, LONGEST_ON_ARROW);
        if !arrow.lines.iter().any(|line| line.whole == lines[0].whole) {
            arrow.lines.extend(lines);
        }
    }
}

fn shape(node: Node<AnyState>, is_folded: bool, is_initial: bool, mut lines: Vec<Line>) -> Shape {
    shorten(&mut lines, MOST_LINES_IN_BOX);
    let has_button =
        node.index() > 0 && (node.children().next().is_some() || node.mounted().is_some());
    let marks = f64::from(u8::from(is_initial) + u8::from(has_button)) * MARK_WIDTH;
    let mut width = (columns(node.name()) * NAME_LETTER + marks).max(width_of(&lines));
    let mut height = NAME_HEIGHT + height_of(&lines) + if lines.is_empty() { 0.0 } else { 5.0 };
    if is_folded {
        // The page writes the active leaf there.
        (width, height) = (width.max(16.0 * LINE_LETTER), height + LINE_HEIGHT + 5.0);
    } else if node.kind() == NodeKind::Conduit {
        width += MARGIN;
    }
    Shape {
        node,
        is_folded,
        is_initial,
        lines,
        area: Area { width: width + 2.0 * MARGIN, height, ..Area::default() },
    }
}

/// `Jump [*jumps < 2]`.
fn lines_of(rule: Rule<AnyState>, ending: &str, longest: usize) -> Vec<Line> {
    let trigger = rule.trigger().strip_prefix("on ").unwrap_or(rule.trigger());
    let guard = rule.guard().map(|guard| format!("[{guard}]")).unwrap_or_default();
    let whole = format!("{trigger} {guard}").trim().to_owned() + ending;
    wrapped(Some(rule.id().index()), &whole, longest)
}

/// Breaks `whole` after spaces, dots and opening brackets, and indents all lines but the first.
fn wrapped(rule: Option<usize>, whole: &str, longest: usize) -> Vec<Line> {
    let mut texts = vec![String::new()];
    let mut next = whole.chars().skip(1);
    let is_break = |letter| {
        let is_in_number = next.next().is_some_and(|next| next.is_ascii_digit());
        matches!(letter, ' ' | '(') || letter == '.' && !is_in_number
    };
    for word in whole.split_inclusive(is_break) {
        match texts.last_mut() {
            Some(text)
                if text.is_empty()
                    || text.chars().chain(word.trim_end().chars()).count() <= longest =>
            {
                text.push_str(word);
            }
            _ => texts.push(format!(" {word}")),
        }
    }
    let is_cut = texts.len() > MOST_LINES_OF_RULE;
    texts.truncate(MOST_LINES_OF_RULE);
    let lines = texts.iter().enumerate().map(|(place, text)| {
        let mut short: String = text.trim_end().chars().take(longest + 4).collect();
        if short.len() < text.trim_end().len() || (is_cut && place + 1 == MOST_LINES_OF_RULE) {
            short.push('…');
        }
        Line { rule, text: short, whole: whole.to_owned() }
    });
    lines.collect()
}

fn shorten(lines: &mut Vec<Line>, most: usize) {
    if lines.len() > most {
        let mut rest: Vec<_> = lines.drain(most - 1..).map(|line| line.whole).collect();
        rest.dedup();
        lines.push(Line {
            rule: None,
            text: format!("and {} more", rest.len()),
            whole: rest.join("\n"),
        });
    }
}

/// From the first Hangul letters on, most that can be in a name are twice as wide.
fn columns(text: &str) -> f64 {
    text.chars()
        .map(|letter| if letter < '\u{1100}' || matches!(letter, '…' | '→') { 1.0 } else { 2.0 })
        .sum()
}

fn width_of(lines: &[Line]) -> f64 {
    lines.iter().map(|line| columns(&line.text) * LINE_LETTER).fold(0.0, f64::max)
}

fn height_of(lines: &[Line]) -> f64 {
    lines.iter().map(|_| LINE_HEIGHT).sum()
}
