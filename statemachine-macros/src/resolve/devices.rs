//! What the states of a device show, ask and end with, and which answers apply where.

use std::collections::HashSet;

use proc_macro2::{Delimiter, Ident, Span, TokenStream};

use super::Resolver;
use super::code::{Code, Role, Scope};
use super::graph::{
    Callback, Effect, Graph, ROOT, Rule, Rust, StateId, StateKind, Target, Trigger,
};
use super::locals::Locals;
use crate::collections::Gather;
use crate::parse::syntax::DeviceClause;
use crate::tokens::{self, Token, starts_with};

/// The kinds of input that `ask` knows without an import.
const KINDS: [&str; 5] = ["Int", "Text", "YesNo", "AnyKey", "Choice"];

pub struct Device {
    pub output: Option<Rust>,
    /// Without the setting, which is an error, it is a device only so that its code is checked.
    pub is_declared: bool,
}

/// The device clauses of one state, each with the span of its keyword.
#[derive(Default)]
pub struct Page {
    pub shows: Vec<(Span, Callback)>,
    pub question: Option<Question>,
    /// A `result`, or `cancel`.
    pub ending: Option<(Span, Option<Code>)>,
    /// The checks have decided whether the answers cover every value, so rustc need not.
    pub is_coverage_judged: bool,
}

/// An `ask` or an `open`.
pub struct Question {
    pub span: Span,
    pub is_open: bool,
    pub code: Code,
    /// The built-in kind that it names, with what stands in its parentheses.
    pub kind: Option<(&'static str, Option<Rust>)>,
}

/// What a leaf that has the word does with a line.
#[derive(Clone, Copy, PartialEq)]
pub enum Speech {
    /// Reads it by the `ask` of this state, which is the leaf or lies around it.
    Asks(StateId),
    Opens,
    /// Passes it to the machine that it runs.
    Mounted,
    /// Nothing: it is final, or moves on by `always`.
    Silent,
    /// Nothing, by mistake.
    Lacking,
}

impl Resolver<'_> {
    pub(super) fn require_device(&mut self, span: Span, keyword: &str) {
        if self.graph.device.is_none() {
            if !self.gaps.skipped.contains("device") {
                let name = &self.graph[ROOT].name;
                self.errors.report(
                    span,
                    format!("`{keyword}` belongs in a device; add `device;` to `{name}`"),
                );
            }
            self.graph.device = Some(Device { output: None, is_declared: false });
        }
    }

    pub(super) fn device_clause(&mut self, state: StateId, span: Span, clause: DeviceClause) {
        let keyword = match clause {
            DeviceClause::Show(_) => "show",
            DeviceClause::Ask(_) => "ask",
            DeviceClause::Open(_) => "open",
            DeviceClause::Result(_) => "result",
            DeviceClause::Cancel => "cancel",
        };
        if self.graph.is_async {
            let message = format!(
                "`{keyword}` belongs in a device, which cannot be async; remove it, or use `awaits`"
            );
            self.errors.report_once("async device".to_owned(), span, message);
            self.graph[state].is_incomplete = true;
            return;
        }
        self.require_device(span, keyword);
        let scope = Scope { sees_mount: true, ..Scope::within(state, Role::Showing) };
        let (page, name) = (&self.graph[state].page, &self.graph[state].name);
        match clause {
            DeviceClause::Show(show) => {
                let question_mark = question_mark_after_write(&show.body, &show.parameter);
                let mut show = self.callback(show, scope);
                if let Some(span) = question_mark {
                    self.errors.report(span, format!("writing to `{}` gives no `Result`; remove each such `?`, and any `Ok(())`", show.parameter));
                    show.body.uses.is_broken = true;
                }
                self.graph[state].page.shows.push((span, show));
            }
            DeviceClause::Ask(_) | DeviceClause::Open(_) if page.question.is_some() => {
                self.errors.report(span, format!("`{name}` already has an `ask` or an `open`; keep one, and give the other a state of its own"));
            }
            DeviceClause::Ask(rust) | DeviceClause::Open(rust) => {
                let is_open = keyword == "open";
                let code =
                    self.code(&rust, if is_open { scope.with_role(Role::Opening) } else { scope });
                let kind = built_in_kind(&rust).filter(|_| !is_open);
                self.graph[state].page.question = Some(Question { span, is_open, code, kind });
            }
            _ if page.ending.is_some() => {
                self.errors.report(
                    span,
                    format!("`{name}` already has a `result` or a `cancel`; keep one"),
                );
            }
            DeviceClause::Result(rust) => {
                self.graph[state].page.ending = Some((span, Some(self.code(&rust, scope))));
            }
            DeviceClause::Cancel => self.graph[state].page.ending = Some((span, None)),
        }
    }
}

/// Answers the habit from `Display`, for which rustc would have two errors on each line.
fn question_mark_after_write(body: &[Token], out: &Ident) -> Option<Span> {
    if Locals::of(body).declares(out) {
        return None;
    }
    let mut first = None;
    tokens::walk(body, &mut |level, index| {
        let [name, _, arguments, mark, ..] = &level[index..] else { return };
        let is_write = (name.is_word("write") || name.is_word("writeln")) && mark.is_punct('?');
        let arguments =
            arguments.group().filter(|_| is_write).map(|group| tokens::read(group.stream()));
        if arguments.is_some_and(|arguments| arguments.first().and_then(Token::ident) == Some(out))
        {
            first = first.or(Some(mark.span()));
        }
    });
    first
}

fn built_in_kind(rust: &[Token]) -> Option<(&'static str, Option<Rust>)> {
    let kind = KINDS.into_iter().find(|kind| rust[0].is_word(kind))?;
    match &rust[1..] {
        [] => Some((kind, None)),
        [limits] if limits.is_group(Delimiter::Parenthesis) => Some((kind, Some(limits.inside()))),
        [options, _, method, _]
            if kind == "Choice" && (method.is_word("by_label") || method.is_word("by_number")) =>
        {
            Some((kind, Some(options.inside())))
        }
        _ => None,
    }
}

/// The pattern of an `answer` as Rust: `yes` and `no` are `true` and `false`, and nothing is `_`.
pub fn answer_pattern(written: &[Token]) -> Rust {
    if written.is_empty() {
        return tokens::read(quote::quote!(_));
    }
    tokens::read(rewrite_names(written, &|name| {
        let value =
            [("yes", "true"), ("no", "false")].into_iter().find(|(word, _)| name == word)?.1;
        Some(proc_macro2::TokenTree::from(Ident::new(value, name.span())).into())
    }))
}

/// Replaces the names that are a whole pattern in themselves, except between braces.
fn rewrite_names(
    pattern: &[Token],
    rewrite: &dyn Fn(&Ident) -> Option<TokenStream>,
) -> TokenStream {
    let rewritten = pattern.iter().enumerate().map(|(index, token)| {
        let is_whole = pattern
            .get(index + 1)
            .is_none_or(|next| next.is_punct(',') || next.is_punct('|'))
            && (index == 0
                || [",", "|", "@"].iter().any(|before| starts_with(&pattern[index - 1..], before)));
        match token.group().filter(|_| !token.is_group(Delimiter::Brace)) {
            Some(group) => {
                tokens::regroup(group, rewrite_names(&tokens::read(group.stream()), rewrite)).into()
            }
            None => token
                .ident()
                .filter(|_| is_whole)
                .and_then(rewrite)
                .unwrap_or_else(|| token.tree.clone().into()),
        }
    });
    rewritten.collect()
}

impl Graph {
    pub fn answers_of(&self, state: StateId) -> impl Iterator<Item = &Rule> {
        let rules = self[state].rules.iter().map(|&rule| &self[rule]);
        rules.filter(|rule| matches!(rule.trigger, Trigger::Answer { .. }))
    }

    /// Whether `rule` is taken whenever its trigger matches.
    pub fn is_sure(&self, rule: &Rule) -> bool {
        let (mut waiting, mut seen) = (vec![rule.target()], HashSet::new());
        while let Some(target) = waiting.pop() {
            match target {
                Some(&Target::Conduit(id, ..))
                    if self[id].condition.is_none() && seen.insert(id) =>
                {
                    let unguarded =
                        self[id].branches.iter().filter(|branch| branch.guard.is_none());
                    waiting.extend(unguarded.map(|branch| branch.target.as_ref()));
                }
                Some(Target::Conduit(..) | Target::Pop(_, None)) => {}
                _ => return rule.guard.is_none(),
            }
        }
        false
    }

    /// The first `ask`, `open` or `answer` of `state`.
    pub fn first_question_or_answer(&self, state: StateId) -> Option<Span> {
        let question = self[state].page.question.as_ref().map(|question| question.span);
        question.or_else(|| self.answers_of(state).next().map(|rule| rule.span))
    }

    /// The region that takes the input. The others run beside it.
    pub fn asking_region(&self, parallel: StateId) -> StateId {
        let regions = &self[parallel].children;
        let find = |has: &dyn Fn(StateId) -> bool| {
            regions.iter().copied().find(|&region| has(region) || self.descendants(region).any(has))
        };
        find(&|state| self.first_question_or_answer(state).is_some())
            .or_else(|| find(&|state| self[state].mount.is_some()))
            .unwrap_or(regions[0])
    }

    /// The leaves in `state` that have the word while they are active: one of them always is.
    pub fn speakers(&self, state: StateId) -> Vec<StateId> {
        let speakers = self.tips(state).into_iter().gather(|tip| {
            if self.is_parallel(tip) { self.speakers(self.asking_region(tip)) } else { vec![tip] }
        });
        speakers.collect()
    }

    pub fn speech(&self, leaf: StateId) -> Speech {
        let state = &self[leaf];
        let has_question_or_answer = self.first_question_or_answer(leaf).is_some();
        let moves_on = state.rules.iter().map(|&rule| &self[rule]).any(|rule| {
            matches!(rule.trigger, Trigger::Always) && !matches!(rule.effect, Effect::Stay)
        });
        match self
            .lineage(leaf)
            .find_map(|owner| Some((owner, self[owner].page.question.as_ref()?)))
        {
            _ if state.kind == StateKind::Final => Speech::Silent,
            _ if state.mount.is_some() && !has_question_or_answer => Speech::Mounted,
            _ if moves_on && !has_question_or_answer && state.page.shows.is_empty() => {
                Speech::Silent
            }
            Some((_, question)) if question.is_open => Speech::Opens,
            Some((owner, _)) => Speech::Asks(owner),
            None => Speech::Lacking,
        }
    }

    /// The states whose answers apply in `leaf`, innermost first. An `open`, or an `ask` that
    /// replaces an outer one, has a value of its own, which the answers further out do not expect.
    pub fn answering(&self, leaf: StateId) -> Vec<StateId> {
        let mut lineage: Vec<StateId> = self.lineage(leaf).collect();
        let mut questions = lineage
            .iter()
            .enumerate()
            .filter_map(|(index, &state)| Some((index, self[state].page.question.as_ref()?)));
        if let Some((index, nearest)) = questions.next() {
            if nearest.is_open || questions.next().is_some() {
                lineage.truncate(index + 1);
            }
        }
        lineage
    }
}
