//! The body of the machine or of a state, and the clauses in it other than rules.

use proc_macro2::{Delimiter, Ident, Span, TokenStream};

use super::expect::is_between_clauses;
use super::syntax::{
    Attributes, Branch, Clause, Conduit, Data, HookKind, Invariant, Lint, Mount, Rust, State,
    StateKeyword,
};
use super::{MAX_DEPTH, MAX_STATES, Parsed, Parser, keywords};
use crate::errors::{Reported, closest};
use crate::tokens::{Cursor, Token};

/// What other libraries call our keywords.
const SYNONYMS: [(&str, &str); 12] = [
    ("entry", "enter"),
    ("on_enter", "enter"),
    ("on_entry", "enter"),
    ("on_exit", "exit"),
    ("leave", "exit"),
    ("tick", "update"),
    ("on_update", "update"),
    ("start", "initial"),
    ("init", "initial"),
    ("region", "state"),
    ("invoke", "awaits"),
    ("assert", "invariant"),
];

impl Parser<'_> {
    pub(super) fn clauses(&mut self, input: &mut Cursor) -> Vec<Clause> {
        let mut clauses = Vec::new();
        while !input.is_done() {
            let attributes = self.attributes(input);
            let (start, is_disabled) = (input.position(), attributes.is_disabled);
            match self.clause(input, attributes) {
                Ok(Some(clause)) if is_disabled => self.note_disabled(&clause),
                Ok(clause) => clauses.extend(clause),
                Err(Reported) if self.is_refused => skip_to_next_clause(input, start),
                Err(Reported) => {
                    skip_to_next_clause(input, start);
                    self.note_skipped(input, start);
                    let mut words = input
                        .since(start)
                        .iter()
                        .filter_map(Token::word)
                        .filter(|word| !matches!(*word, "pub" | "mut"));
                    if matches!(words.next(), Some("data" | "let")) {
                        self.gaps.fields.extend(words.next().map(str::to_owned));
                    }
                    clauses.push(Clause::Skipped);
                }
            }
        }
        clauses
    }

    fn note_disabled(&mut self, clause: &Clause) {
        let name = match clause {
            Clause::State(state) => {
                state.clauses.iter().for_each(|clause| self.note_disabled(clause));
                &state.name
            }
            Clause::Conduit(Conduit { name, .. }) | Clause::Data(Data { name, .. }) => name,
            _ => return,
        };
        self.gaps.disabled.insert(name.to_string());
    }

    /// A setting goes to `self.settings` and gives no clause.
    fn clause(&mut self, input: &mut Cursor, attributes: Attributes) -> Parsed<Option<Clause>> {
        let visibility_span = input.span();
        let visibility = Self::visibility(input);
        let span = input.span();
        if self.skip_macro_call(input) {
            return Ok(Some(Clause::Skipped));
        }
        let keyword = self.keyword(input)?;
        if !visibility.is_empty() && keyword != "data" {
            self.errors
                .report(visibility_span, "only `data` has a visibility of its own; remove `pub`");
        }
        self.check_attributes(&attributes, keyword);
        Ok(Some(match keyword {
            "state" => self.state(input, attributes, StateKeyword::State)?,
            "parallel" => self.state(input, attributes, StateKeyword::Parallel)?,
            "final" => self.state(input, attributes, StateKeyword::Final)?,
            "conduit" => self.conduit(input, attributes)?,
            "data" => self.data(input, attributes, visibility)?,
            "initial" => self.initial(input, span)?,
            "enter" | "exit" | "suspend" | "resume" => self.hook(input, keyword)?,
            "update" => Clause::Update(self.callback(input, keyword, "dt")?),
            "always_update" => self.end_of_clause(input).map(|()| Clause::AlwaysUpdate(span))?,
            "remember" => Clause::Remember(self.number(input, keyword, u16::MAX.into())?),
            "stack" => Clause::Stack(self.number(input, keyword, u8::MAX.into())?),
            "awaits" => self.awaits(input, span)?,
            "invariant" => self.invariant(input, span, attributes)?,
            "show" | "ask" | "open" | "result" | "cancel" => self.device_clause(input, keyword)?,
            "events" | "delegates" | "time" | "queue" | "settle" | "fault" | "typestate"
            | "device" | "error" | "dry_run" => {
                return self.setting(input, keyword, attributes).map(|()| None);
            }
            _ => Clause::Rule(Box::new(self.rule(input, keyword, attributes)?)),
        }))
    }

    /// Eats a clause's keyword, or a misspelling of one.
    fn keyword(&mut self, input: &mut Cursor) -> Parsed<&'static str> {
        const CLAUSE: &str = "a clause such as `state`, `on`, `when`, `enter` or `data`";
        let Some(word) = input.word() else { return Err(self.expected(input, CLAUSE)) };
        if let Some(keyword) = keywords().find(|keyword| *keyword == word) {
            input.take(1);
            return Ok(keyword);
        }
        let (span, after) = (input.span(), &input.rest()[1..]);
        if word.starts_with(char::is_uppercase)
            && after.first().is_none_or(|next| next.word().is_none())
        {
            let is_rule = after.iter().take(2).any(|token| token.is_punct('='));
            let keyword = if is_rule { "on" } else { "state" };
            let message =
                format!("a clause starts with a keyword; did you mean `{keyword} {word}`?");
            return Err(self.errors.report(span, message));
        }
        if after.first().is_some_and(|next| next.is_punct(':')) {
            self.gaps.fields.insert(word.to_owned());
            return Err(self.errors.report(
                span,
                format!("a clause starts with a keyword; did you mean `data {word}`?"),
            ));
        }
        let synonym = SYNONYMS.into_iter().find(|(other, _)| *other == word).map(|(_, ours)| ours);
        match (word, synonym.or_else(|| closest(word, keywords()))) {
            ("let", _) => Err(self.errors.report(span, "a state has no `let`; declare a field as `data name: Type = value;`")),
            ("if", _) => Err(self.errors.report(span, "a rule starts with its trigger; write `when` to check on each tick, or `always if` to check after each call")),
            ("fn", _) | (_, None) => Err(self.expected(input, CLAUSE)),
            (_, Some(keyword)) => {
                self.errors.report(span, format!("no clause `{word}`; did you mean `{keyword}`?"));
                input.take(1);
                Ok(keyword)
            }
        }
    }

    fn check_attributes(&mut self, attributes: &Attributes, keyword: &str) {
        let is_state = matches!(keyword, "state" | "parallel" | "final");
        if let Some(span) = attributes.forget.filter(|_| !is_state) {
            self.errors.report(span, "`#[forget]` belongs on a state; remove it here");
        }
        let is_misplaced = |other: &&Rust| match keyword {
            "after" | "every" => !other[0].is_word("serde"),
            _ => !is_state && !matches!(keyword, "events" | "data"),
        };
        if let Some(other) = attributes.others.iter().find(is_misplaced) {
            self.errors.report(other[0].span(), format!("this attribute means nothing on `{keyword}`; only docs, `cfg` and lint levels such as `allow` do"));
        }
        if let Some(derive) = attributes.derives.first().filter(|_| keyword != "events") {
            self.errors.report(
                derive[0].span(),
                "`derive` belongs on the machine or on `events`; move it there",
            );
        }
    }

    fn state(
        &mut self,
        input: &mut Cursor,
        attributes: Attributes,
        keyword: StateKeyword,
    ) -> Parsed<Clause> {
        if keyword != StateKeyword::State {
            if let Some(span) = input.eat_word("state") {
                self.errors.report(
                    span,
                    "`parallel` and `final` stand in place of `state`; remove `state`",
                );
            }
        }
        let name = self.declared_name(input, "the name of a state")?;
        self.count_state(name.span())?;
        if input.at_group(Delimiter::Parenthesis) {
            self.errors.report(
                input.span(),
                "a state has no parentheses; declare its fields inside it, as `data name: Type;`",
            );
            crate::tokens::walk(input.take(1), &mut |level, index| {
                self.gaps.fields.extend(level[index].word().map(str::to_owned));
            });
        }
        let mount = match input.eat_word("runs") {
            Some(span) => {
                let is_plain = keyword == StateKeyword::State;
                if !is_plain {
                    self.errors.report(
                        span,
                        "only a plain `state` runs a machine; write `state` before the name",
                    );
                }
                Some(self.mount(input)?).filter(|_| is_plain)
            }
            None => None,
        };
        let mut clauses = Vec::new();
        if let Some(body) = input.eat_group(Delimiter::Brace) {
            self.depth += 1;
            clauses = self.clauses(&mut Cursor::inside(&body));
            self.depth -= 1;
            if input.at(",") {
                self.errors.report(input.span(), "nothing stands between clauses; remove this `,`");
            }
            let _ = input.eat(";") || input.eat(",");
        } else {
            self.end_of_clause(input)?;
        }
        Ok(Clause::State(State { attributes, keyword, name, mount, clauses }))
    }

    fn declared_name(&mut self, input: &mut Cursor, what: &str) -> Parsed<Ident> {
        self.name(input, what).inspect_err(|_| self.gaps.has_nameless = true)
    }

    fn count_state(&mut self, span: Span) -> Parsed<()> {
        self.states += 1;
        let limit = if self.is_refused {
            return Err(Reported);
        } else if self.states > MAX_STATES {
            "a machine has at most 4,096 states".to_owned()
        } else if self.depth >= MAX_DEPTH {
            format!("states nest at most {MAX_DEPTH} deep")
        } else {
            return Ok(());
        };
        self.is_refused = true;
        Err(self.errors.report(
            span,
            format!("{limit}; move a part to a machine of its own, and mount it with `runs`"),
        ))
    }

    fn mount(&mut self, input: &mut Cursor) -> Parsed<Mount> {
        const MACHINE: &str = "the machine that the state runs";
        let is_named = matches!(input.rest(), [name, colon, next, ..]
            if name.word().is_some() && colon.is_punct(':')
                && !(crate::tokens::starts_with(&input.rest()[1..], "::") && next.is_punct(':')));
        let name = if is_named { Some(self.name(input, MACHINE)?) } else { None };
        input.take(usize::from(is_named));
        let ty = self.path(input, MACHINE)?;
        let arguments = match input.eat_group(Delimiter::Parenthesis) {
            Some(group) => self.separated(&mut Cursor::inside(&group), |parser, input| {
                parser.expression(input, "an argument")
            })?,
            None => Vec::new(),
        };
        let with = match input.eat_word("with") {
            Some(_) => Some(self.expression_before_body(input, "the mounted machine's context")?),
            None => None,
        };
        Ok(Mount { name, ty, arguments, with })
    }

    fn conduit(&mut self, input: &mut Cursor, attributes: Attributes) -> Parsed<Clause> {
        let name = self.declared_name(input, "the name of a conduit")?;
        let parameters = match input.eat_group(Delimiter::Parenthesis) {
            Some(group) => self
                .separated(&mut Cursor::inside(&group), |parser, input| {
                    parser.parameter(input, "a parameter, as in `roll: f32`")
                })
                .inspect_err(|_| self.gaps.unsure.push(Lint::UnreachableState))?,
            None => Vec::new(),
        };
        let condition = match input.eat_word("if") {
            Some(_) => Some(self.expression_before_body(input, "a condition")?),
            None => None,
        };
        if let Some(condition) = &condition {
            self.refuse_let(condition)?;
        }
        let body = self.group(input, Delimiter::Brace, "the conduit's branches in `{ … }`")?;
        input.eat(";");
        let (input, mut branches) = (&mut Cursor::inside(&body), Vec::new());
        if input.is_done() {
            self.errors.report(
                name.span(),
                format!(
                    "conduit `{name}` leads nowhere; add `if … => Target;` or `else => Target;`"
                ),
            );
        }
        while !input.is_done() {
            let is_disabled = self.attributes(input).is_disabled;
            if self.skip_macro_call(input) {
                continue;
            }
            let start = input.position();
            if let Ok(branch) = self.branch(input) {
                branches.extend((!is_disabled).then_some(branch));
            } else {
                while !input.is_done() && !input.eat(";") {
                    input.take(1);
                }
                self.note_skipped(input, start);
            }
        }
        Ok(Clause::Conduit(Conduit { attributes, name, parameters, condition, branches }))
    }

    fn branch(&mut self, input: &mut Cursor) -> Parsed<Branch> {
        let span = input.span();
        let is_else = input.eat_word("else").is_some();
        if is_else && input.word() == Some("if") {
            self.errors.report(span, "branches are tried in order; remove `else` before `if`");
        }
        let guard = self.guard(input)?;
        if guard.is_none() && !is_else {
            return Err(self.expected(input, "`if` or `else` to start a branch"));
        }
        if !self.arrow(input) {
            return Err(self.expected(input, "`=>` and the branch's target"));
        }
        if let Some(span) = input.eat_word("reenter") {
            self.errors.report(
                span,
                "a branch cannot say `reenter`; put it on the rule that targets the conduit",
            );
        }
        let target = self.target(input)?;
        Ok(Branch { span, guard, target, action: self.action_and_end(input)? })
    }

    fn data(
        &mut self,
        input: &mut Cursor,
        attributes: Attributes,
        visibility: TokenStream,
    ) -> Parsed<Clause> {
        if let Some(span) = input.eat_word("mut") {
            self.errors.report(span, "hooks and actions can always change a field; remove `mut`");
        }
        let name = self.name(input, "the name of a field")?;
        if !input.eat(":") {
            return Err(self.errors.report(
                name.span(),
                format!("field `{name}` has no type; write `data {name}: Type`"),
            ));
        }
        let ty = self.ty(input)?;
        let default =
            if input.eat("=") { Some(self.expression(input, "a default value")?) } else { None };
        self.end_of_clause(input)?;
        Ok(Clause::Data(Data { attributes, visibility, name, ty, default }))
    }

    fn initial(&mut self, input: &mut Cursor, span: Span) -> Parsed<Clause> {
        if let Some(slip) = ["=>", "->", "=", ":"].into_iter().find(|slip| input.at(slip)) {
            self.errors.report(
                input.span(),
                format!("the state follows `initial` directly; remove `{slip}`"),
            );
            input.eat(slip);
        }
        let goals = self.goals(input)?;
        self.end_of_clause(input)?;
        Ok(Clause::Initial(span, goals))
    }

    fn awaits(&mut self, input: &mut Cursor, span: Span) -> Parsed<Clause> {
        let future = self.expression(input, "a future")?;
        if !future[future.len() - 1].is_group(Delimiter::Brace) || input.at(";") {
            self.end_of_clause(input)?;
        }
        Ok(Clause::Awaits(span, future))
    }

    fn invariant(
        &mut self,
        input: &mut Cursor,
        span: Span,
        attributes: Attributes,
    ) -> Parsed<Clause> {
        let condition = self.expression(input, "a condition")?;
        self.refuse_let(&condition)?;
        if !condition[condition.len() - 1].is_group(Delimiter::Brace) || input.at(";") {
            self.end_of_clause(input)?;
        }
        Ok(Clause::Invariant(Invariant { span, attributes, condition }))
    }

    fn hook(&mut self, input: &mut Cursor, first: &str) -> Parsed<Clause> {
        let kind = |word: &str| HookKind::ALL.into_iter().find(|kind| kind.name() == word);
        let mut kinds = Vec::from_iter(kind(first));
        while input.eat("|") {
            let Some(next) = input.word().and_then(kind) else {
                return Err(self.expected(input, "`enter`, `exit`, `suspend` or `resume`"));
            };
            if self.once(kinds.contains(&next), input.span(), next.name()) {
                kinds.push(next);
            }
            input.take(1);
        }
        if input.at_group(Delimiter::Parenthesis) {
            self.errors.report(
                input.span(),
                format!("`{first}` takes no arguments; write `{first} {{ … }}`"),
            );
            input.take(1);
        }
        Ok(Clause::Hook(kinds, self.block(input)?))
    }
}

/// Goes past the next `;`, or to a keyword that cannot be part of the broken clause.
fn skip_to_next_clause(input: &mut Cursor, start: usize) {
    if input.position() == start && input.take(1).first().is_some_and(|token| token.is_punct(';')) {
        return;
    }
    while !input.is_done() && !input.eat(";") {
        let follows_block =
            input.since(0).last().is_some_and(|token| token.is_group(Delimiter::Brace));
        let precedes_name = input
            .rest()
            .get(1)
            .and_then(Token::word)
            .is_some_and(|word| word.starts_with(char::is_uppercase));
        if is_between_clauses(input) && (follows_block || precedes_name) {
            return;
        }
        input.take(1);
    }
}
