//! The small pieces of the grammar, each with its answer to a slip.

use proc_macro2::{Delimiter, Group, Ident, Span, TokenStream};

use super::extent::{self, Braces};
use super::syntax::{Callback, Lint, Number, Parameter, Rust};
use super::{Parsed, Parser, is_keyword};
use crate::errors::Reported;
use crate::tokens::{self, Cursor, Token};

pub const RESERVED: [&str; 53] = [
    "_", "Self", "abstract", "as", "async", "await", "become", "box", "break", "const", "continue",
    "crate", "do", "dyn", "else", "enum", "extern", "false", "final", "fn", "for", "if", "impl",
    "in", "let", "loop", "macro", "match", "mod", "move", "mut", "override", "priv", "pub", "ref",
    "return", "self", "static", "struct", "super", "trait", "true", "try", "type", "typeof",
    "unsafe", "unsized", "use", "virtual", "where", "while", "yield", "$crate",
];

impl Parser<'_> {
    pub(super) fn expected(&mut self, input: &Cursor, what: &str) -> Reported {
        self.errors.report(input.span(), format!("expected {what}, found {}", input.found()))
    }

    pub(super) fn name(&mut self, input: &mut Cursor, what: &str) -> Parsed<Ident> {
        match input.word() {
            Some(word) if !RESERVED.contains(&word) => {
                input.take(1)[0].ident().cloned().ok_or(Reported)
            }
            _ => Err(self.expected(input, what)),
        }
    }

    /// A name, or `_`.
    fn binding(&mut self, input: &mut Cursor, what: &str) -> Parsed<Ident> {
        match input.eat_word("_") {
            Some(span) => Ok(Ident::new("_", span)),
            None => self.name(input, what),
        }
    }

    pub(super) fn group(
        &mut self,
        input: &mut Cursor,
        delimiter: Delimiter,
        what: &str,
    ) -> Parsed<Group> {
        input.eat_group(delimiter).ok_or_else(|| self.expected(input, what))
    }

    pub(super) fn block(&mut self, input: &mut Cursor) -> Parsed<Rust> {
        if !input.at_group(Delimiter::Brace) {
            return Err(self.expected(input, "a block in `{ … }`"));
        }
        let block = input.take(1).to_vec();
        input.eat(";");
        Ok(block)
    }

    pub(super) fn piece(&mut self, input: &mut Cursor, length: usize, what: &str) -> Parsed<Rust> {
        if length == 0 { Err(self.expected(input, what)) } else { Ok(input.take(length).to_vec()) }
    }

    pub(super) fn expression(&mut self, input: &mut Cursor, what: &str) -> Parsed<Rust> {
        self.piece(input, extent::expression(input.rest(), Braces::StructLiteral), what)
    }

    pub(super) fn expression_before_body(
        &mut self,
        input: &mut Cursor,
        what: &str,
    ) -> Parsed<Rust> {
        self.piece(input, extent::expression(input.rest(), Braces::Body), what)
    }

    pub(super) fn ty(&mut self, input: &mut Cursor) -> Parsed<Rust> {
        let ty = self.piece(input, extent::ty(input.rest()), "a type")?;
        self.check_complete(ty)
    }

    pub(super) fn path(&mut self, input: &mut Cursor, what: &str) -> Parsed<Rust> {
        let path = self.piece(input, extent::path(input.rest()), what)?;
        self.check_complete(path)
    }

    /// rustc recovers from a broken expression, but a broken type takes the whole expansion with it.
    fn check_complete(&mut self, ty: Rust) -> Parsed<Rust> {
        let count =
            |operator| (0..ty.len()).filter(|&at| tokens::starts_with(&ty[at..], operator)).count();
        let Some(last) = ty.last() else { return Ok(ty) };
        let dangles = [':', '&', '*', '+', '?'].into_iter().any(|punct| last.is_punct(punct))
            || ["mut", "dyn"].into_iter().any(|word| last.is_word(word));
        if count("<") + count("->") > count(">") {
            Err(self.errors.report(last.span(), "this type is not closed; add `>`"))
        } else if dangles {
            Err(self.errors.report(last.span(), "this type is not finished; add the rest of it"))
        } else {
            Ok(ty)
        }
    }

    pub(super) fn parameter(&mut self, input: &mut Cursor, what: &str) -> Parsed<Parameter> {
        let name = self.binding(input, what)?;
        if input.at("::") || !input.eat(":") {
            return Err(self
                .errors
                .report(name.span(), format!("expected a name and a type for {what}")));
        }
        Ok(Parameter { name, ty: self.ty(input)? })
    }

    /// `(name) { … }`, after `update` or `fault`.
    pub(super) fn callback(
        &mut self,
        input: &mut Cursor,
        keyword: &str,
        usual: &str,
    ) -> Parsed<Callback> {
        let span = input.previous_span();
        let mut inside =
            input.eat_group(Delimiter::Parenthesis).map(|group| Cursor::inside(&group));
        let parameter = match &mut inside {
            Some(inside) if !inside.is_done() => self.binding(inside, "a name")?,
            _ => {
                self.errors.report(
                    span,
                    format!("`{keyword}` names its argument; write `{keyword}({usual}) {{ … }}`"),
                );
                Ident::new(usual, span)
            }
        };
        if let Some(extra) = inside.filter(|inside| !inside.is_done()) {
            self.errors.report(
                extra.span(),
                format!(
                    "`{keyword}` takes one name and no type; write `{keyword}({parameter}) {{ … }}`"
                ),
            );
        }
        Ok(Callback { parameter, body: self.block(input)? })
    }

    /// `N;`, after `keyword`.
    pub(super) fn number(&mut self, input: &mut Cursor, keyword: &str, max: u32) -> Parsed<Number> {
        let span = input.previous_span();
        let literal = input.peek().filter(|token| token.kind == tokens::Kind::Literal);
        let Some(Ok(literal)) =
            literal.map(|token| syn::parse2::<syn::LitInt>(token.tree.clone().into()))
        else {
            return Err(self.expected(input, &format!("an integer literal after `{keyword}`")));
        };
        let value = literal.base10_parse().ok().filter(|value| (1..=max).contains(value));
        if value.is_none() {
            self.errors.report(
                input.span(),
                format!("`{keyword}` is out of range; give a number from 1 to {max}"),
            );
        }
        input.take(1);
        self.end_of_clause(input)?;
        Ok(Number { value: value.unwrap_or(1), span })
    }

    pub(super) fn visibility(input: &mut Cursor) -> TokenStream {
        let start = input.position();
        if input.eat_word("pub").is_some() {
            input.eat_group(Delimiter::Parenthesis);
        }
        tokens::stream(input.since(start))
    }

    /// Eats `=>`, or what is commonly typed for it.
    pub(super) fn arrow(&mut self, input: &mut Cursor) -> bool {
        if input.eat("=>") {
            return true;
        }
        let Some(slip) = ["->", "=", ":"].into_iter().find(|slip| input.at(slip)) else {
            return false;
        };
        self.errors
            .report(input.span(), format!("expected `=>`, found `{slip}`; a target follows `=>`"));
        input.eat(slip)
    }

    pub(super) fn end_of_clause(&mut self, input: &mut Cursor) -> Parsed<()> {
        if input.eat(";") {
            return Ok(());
        }
        if input.at(",") {
            self.errors
                .report(input.span(), "expected `;`, found `,`; a clause ends with a semicolon");
            input.take(1);
        } else if is_between_clauses(input) {
            self.errors.report(input.previous_span(), "this clause has no end; add `;` after it");
        } else {
            return Err(self.expected(input, "`;`"));
        }
        Ok(())
    }

    /// Items with commas between them, to the end of `input`.
    pub(super) fn separated<T>(
        &mut self,
        input: &mut Cursor,
        mut item: impl FnMut(&mut Self, &mut Cursor) -> Parsed<T>,
    ) -> Parsed<Vec<T>> {
        let mut items = Vec::new();
        while !input.is_done() {
            items.push(item(self, input)?);
            if !input.is_done() && !input.eat(",") {
                return Err(self.expected(input, "`,`"));
            }
        }
        Ok(items)
    }

    /// Reports and passes a macro call, if one stands where a clause or an item belongs.
    pub(super) fn skip_macro_call(&mut self, input: &mut Cursor) -> bool {
        let rest = input.rest();
        let length = extent::alternative(rest);
        let is_keyword = input.word().is_some_and(is_keyword) && length == 3;
        let [.., name, bang, arguments] = &rest[..length] else { return false };
        if is_keyword || !bang.is_punct('!') || arguments.group().is_none() {
            return false;
        }
        let message = format!(
            "the macro `{}!` cannot be expanded here; write its clauses out, or let a macro write the whole `state_machine!` call",
            name.tree
        );
        self.errors.report(input.span(), message);
        input.take(length);
        let _ = input.eat(";") || input.eat(",");
        self.gaps.has_macro_call = true;
        self.gaps.unsure.extend(Lint::ALL);
        self.gaps
            .skipped
            .extend(["events", "device", "error", "remember", "stack"].map(str::to_owned));
        true
    }

    /// Notes every word from `start` to the cursor as one that the definition may have meant.
    pub(super) fn note_skipped(&mut self, input: &Cursor, start: usize) {
        tokens::walk(input.since(start), &mut |level, index| {
            self.gaps.skipped.extend(level[index].word().map(str::to_owned));
        });
    }

    pub(super) fn once(&mut self, is_repeated: bool, span: Span, keyword: &str) -> bool {
        if is_repeated {
            self.errors.report(span, format!("`{keyword}` is given twice; keep one"));
        }
        !is_repeated
    }
}

pub(super) fn is_between_clauses(input: &Cursor) -> bool {
    input.is_done()
        || input.at("#")
        || input.peek().and_then(Token::word).is_some_and(|word| word == "pub" || is_keyword(word))
}
