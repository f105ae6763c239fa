//! Writes a piece of the user's code, after binding just the names that it mentions.

use proc_macro2::{Delimiter, Ident, Literal, Span, TokenStream, TokenTree};
use quote::quote_spanned;

use super::patterns;
use super::states::inspect;
use crate::collections::sort_by_key;
use crate::emit::writing::Writer;
use crate::emit::writing::access::Part;
use crate::emit::writing::lints::allow_owned_pointee;
use crate::emit::writing::locals::{CALL, CX, MOUNTED};
use crate::emit::writing::names::{Names, at};
use crate::emit::writing::routines::Function;
use crate::plan::layout::Slot;
use crate::resolve::code::{Code, Piece, Uses};
use crate::resolve::graph::{FieldId, StateId, TimeType};
use crate::resolve::key;
use crate::tokens;

/// The outermost state whose data `take!` has moved into locals, if any.
pub type Taken = Option<StateId>;

/// An expression: a guard, a delay, or anything else that only reads.
pub fn guard(w: &Writer, code: &Code) -> TokenStream {
    let facts = facts(w, &[code]);
    let value = expression(w, code, None);
    confine(w, code.uses.may_return, None, &code!(#facts #value))
}

/// An expression of type `ty`. Its facts are already answered.
pub fn value(w: &Writer, code: &Code, ty: Option<&TokenStream>, taken: Taken) -> TokenStream {
    let value = expression(w, code, taken);
    let Some((ty, mark)) = ty.zip(code.uses.question_mark) else {
        return confine(w, code.uses.may_return, ty, &value);
    };
    let support = &w.names.support;
    let escapable = tokens::located_at(code!(#support::escapable::<#ty>), mark);
    quote_spanned!(at(mark)=> #escapable(|| {
        let value: #ty = { #value };
        ::core::convert::Into::into(value)
    }))
}

/// The same as the body of a function.
pub fn whole_body(w: &Writer, code: &Code, ty: &TokenStream) -> TokenStream {
    if code.uses.question_mark.is_some() {
        value(w, code, Some(ty), None)
    } else {
        expression(w, code, None)
    }
}

/// A statement. Its facts are already answered.
pub fn action(w: &Writer, code: &Code, taken: Taken) -> TokenStream {
    let bindings = bindings(w, code, taken, true);
    let statement = statement(w, code);
    let body = code!(#bindings #statement);
    if code.uses.may_diverge && !code.uses.may_return {
        wait_in(w, code);
        // A call that never returns then does not make our own code look unreachable.
        return code!(if true { #body });
    }
    enclosed(w, code, &body)
}

/// A hook, in the routine that also sends its signals.
pub fn hook_body(w: &Writer, code: &Code) -> TokenStream {
    let facts = facts(w, &[code]);
    let bindings = bindings(w, code, None, true);
    let statement = statement(w, code);
    let hook = enclosed(w, code, &code!(#bindings #statement));
    code!(#facts #hook)
}

/// A `Result` with the value of a `try`, which has the type `ty`.
pub fn attempt(w: &Writer, code: &Code, ty: &TokenStream) -> TokenStream {
    let Names { support, option, .. } = w.names;
    let span = at(code.span);
    let bindings = bindings(w, code, None, true);
    let mut value = written(w, &code.pieces);
    value.extend(
        code.loose_end
            .map(|end| quote_spanned!(at(end)=> ; let value = #support::missing::<#ty>())),
    );
    let success =
        quote_spanned!(span=> #[allow(unreachable_code)] ::core::result::Result::Ok(value));
    let result = fallible(w, code, ty, &code!(#bindings let value: #ty = #value; #success));
    if !code.uses.context || (w.graph.is_async && code.uses.may_await) {
        return result;
    }
    // A value that borrows the context is then an error here, rather than wherever that is needed next.
    let cx = CX.at(span);
    quote_spanned!(span=> {
        let mut result = #option::None;
        #support::lend(#CX, |#cx| { #option::replace(&mut result, #result); });
        #support::given(result)
    })
}

/// The `statements` of `code` as one, which `return` and `?` do not leave. An error goes to the call.
pub fn enclosed(w: &Writer, code: &Code, statements: &TokenStream) -> TokenStream {
    if can_fail(w, code) {
        let result = fallible(
            w,
            code,
            &code!(()),
            &code!(if true { #statements } ::core::result::Result::Ok(())),
        );
        return code!({ let result = #result; #CALL.errors.check(result); });
    }
    if let Some(wait) = wait_in(w, code).filter(|_| code.uses.may_return) {
        return code!(let () = async { #statements } #wait;);
    }
    let block = confine(w, code.uses.may_return, None, statements);
    code!(#block;)
}

fn can_fail(w: &Writer, code: &Code) -> bool {
    w.needs.fails && code.role.can_fail() && code.uses.may_return
}

/// `.await`, if `code` may have one of its own.
fn wait_in(w: &Writer, code: &Code) -> Option<TokenStream> {
    (code.uses.may_await && code.role.can_wait()).then(|| w.wait())?
}

fn fallible(w: &Writer, code: &Code, ty: &TokenStream, body: &TokenStream) -> TokenStream {
    let support = &w.names.support;
    let error = w.error_type();
    let result = code!(::core::result::Result<#ty, #error>);
    match wait_in(w, code) {
        // A block has the type of its first `return`.
        Some(wait) => {
            code!(async { if false { return #support::missing::<#result>(); } #body } #wait)
        }
        None => confine(w, true, Some(&result), body),
    }
}

/// A method whose body is the user's block, so that `return` means what it says.
pub fn callback(w: &Writer, code: &Code, parameter: Option<(&Ident, &TokenStream)>) -> Function {
    let allow = code.uses.may_mislead.then(|| code!(#[allow(unused_variables)]));
    let context = w.context_type().zip(w.graph.context.as_ref()).map(|(ty, context)| {
        let name = &context.name;
        let owned = allow_owned_pointee(&context.ty);
        if code.uses.context {
            code!(#allow #owned #name: &mut #ty,)
        } else {
            code!(#owned _: &mut #ty,)
        }
    });
    // The grammar demands a name here, so the user is not at fault if it goes unused.
    let parameter =
        parameter.map(
            |(name, ty)| {
                if code.mentions(name) { code!(#allow #name: #ty,) } else { code!(_: #ty,) }
            },
        );
    let call = w.call_parameter();
    let facts = facts(w, &[code]);
    let bindings = bindings(w, code, None, false);
    let statement = statement(w, code);
    let mut body = code!(#bindings #statement);
    if can_fail(w, code) {
        body = enclosed(w, code, &body);
    }
    wait_in(w, code);
    Function::generic(code!(&mut self, #parameter #context #call), code!(#facts #body))
}

fn confine(
    w: &Writer,
    needs_closure: bool,
    ty: Option<&TokenStream>,
    body: &TokenStream,
) -> TokenStream {
    let ty = ty.into_iter();
    let support = &w.names.support;
    if needs_closure { code!(#support::run(|| #(-> #ty)* { #body })) } else { code!({ #body }) }
}

fn statement(w: &Writer, code: &Code) -> TokenStream {
    if code.uses.is_broken {
        return code!();
    }
    let ends_in_block = matches!(code.pieces.last(), Some(Piece::Token(TokenTree::Group(group)) | Piece::Group(group, _)) if group.delimiter() == Delimiter::Brace);
    let is_operand = starts_with_block(code) && !ends_in_block && code.loose_end.is_none();
    let tokens = if is_operand { operand(w, code) } else { written(w, &code.pieces) };
    let semicolon = quote_spanned!(at(code.loose_end.unwrap_or(code.span))=> ;);
    // A block that ends in `;` has no value to throw away.
    let ends_itself = matches!(code.pieces.as_slice(), [Piece::Token(TokenTree::Group(block)) | Piece::Group(block, _)]
        if block.delimiter() == Delimiter::Brace && tokens::read(block.stream()).last().is_none_or(|last| last.is_punct(';')));
    if ends_itself { tokens } else { code!(#tokens #semicolon) }
}

/// The bindings, and then the code as the tail of a block.
pub fn expression(w: &Writer, code: &Code, taken: Taken) -> TokenStream {
    let bindings = bindings(w, code, taken, true);
    let support = &w.names.support;
    let tokens = if starts_with_block(code) || code.uses.is_broken {
        operand(w, code)
    } else {
        let rest = code.loose_end.map(|end| quote_spanned!(at(end)=> ; #support::missing()));
        let tokens = written(w, &code.pieces);
        code!(#tokens #rest)
    };
    code!(#bindings #tokens)
}

/// The code in parentheses, without its bindings.
///
/// What follows a loose end keeps rustc's syntax error there, and hides the type that it recovers.
/// Nothing may go before the code on that account, or editors cannot complete it: see `editor`.
pub fn operand(w: &Writer, code: &Code) -> TokenStream {
    let support = &w.names.support;
    if code.uses.is_broken {
        return code!(#support::missing());
    }
    let tokens = written(w, &code.pieces);
    let Some(end) = code.loose_end else { return quote_spanned!(at(code.span)=> (#tokens)) };
    quote_spanned!(at(end)=> (#tokens, #support::missing()).1)
}

/// The same as the subject of a `match`. A closure would move out of a place, so that gets one only if it must.
pub fn scrutinee(w: &Writer, code: &Code) -> TokenStream {
    let support = &w.names.support;
    let subject = operand(w, code);
    let needs_closure = if code.is_place { code.uses.has_return } else { code.uses.may_return };
    if needs_closure { code!(#support::run(|| #subject)) } else { subject }
}

/// The `let`s that make the context, the data and the mounted machine visible by their names.
pub fn bindings(w: &Writer, code: &Code, taken: Taken, binds_context: bool) -> TokenStream {
    visible(w, &code.uses, !code.role.is_read_only(), taken, binds_context)
}

/// The arguments of a conduit, each with a comma, and what has to stand before the call that takes them.
pub fn arguments(w: &Writer, arguments: &[Code]) -> (TokenStream, TokenStream) {
    let mut all = Uses::default();
    for Code { uses, .. } in arguments {
        all.context |= uses.context;
        all.may_mislead |= uses.may_mislead;
        all.mount = all.mount.or(uses.mount);
        all.fields.extend(&uses.fields);
    }
    sort_by_key(&mut all.fields, |&own| own);
    all.fields.dedup();
    let facts = facts(w, &Vec::from_iter(arguments));
    let bindings = visible(w, &all, false, None, true);
    let operands = arguments.iter().map(|argument| operand(w, argument));
    (code!(#(#operands,)*), code!(#facts #bindings))
}

fn visible(
    w: &Writer,
    uses: &Uses,
    is_mut: bool,
    taken: Taken,
    binds_context: bool,
) -> TokenStream {
    let reference = if is_mut { code!(&mut) } else { code!(&) };
    let mut lets = Vec::new();
    if let Some(context) = w.graph.context.as_ref().filter(|_| binds_context && uses.context) {
        let name = &context.name;
        lets.push(code!(let #name = #reference *#CX;));
    }
    let (local, stored): (Vec<FieldId>, Vec<FieldId>) = uses
        .fields
        .iter()
        .partition(|field| taken.is_some_and(|outermost| field.state >= outermost));
    let mut parts = data_parts(w, &stored, |field| {
        let name = &w.graph[field].name;
        code!(#name)
    });
    parts.extend(uses.mount.map(|state| w.slot_part(state, Slot::Mounted)));
    lets.extend((!parts.is_empty()).then(|| w.borrow(is_mut, &parts)));
    for field in local {
        let name = &w.graph[field].name;
        let local = taken_local(w, field, Span::mixed_site());
        lets.push(code!(let #name = &mut #local;));
    }
    if let Some(name) = uses.mount.and_then(|state| w.graph[state].mount.as_ref()?.name.as_ref()) {
        lets.push(if is_mut {
            code!(let #name = #MOUNTED.get_mut();)
        } else {
            code!(let #name = #MOUNTED.get();)
        });
    }
    let allow = uses.may_mislead.then(|| code!(#[allow(unused_variables)]));
    code!(#(#allow #lets)*)
}

/// `data: HeroAirData { …, .. }` for each state among `fields`, which are sorted.
pub fn data_parts(
    w: &Writer,
    fields: &[FieldId],
    pattern: impl Fn(FieldId) -> TokenStream,
) -> Vec<Part> {
    let by_state = fields.chunk_by(|first, second| first.state == second.state);
    by_state
        .map(|fields| {
            let ty = w.data_name(fields[0].state);
            let patterns = fields.iter().map(|&field| pattern(field));
            (fields[0].state, code!(data: #ty { #(#patterns,)* .. }))
        })
        .collect()
}

pub fn taken_local(w: &Writer, field: FieldId, span: Span) -> Ident {
    Ident::new(&format!("taken_{}", key(&w.graph[field].name)), span)
}

/// Answers `is_in!` and its kin before any data is borrowed or moved.
pub fn facts(w: &Writer, pieces: &[&Code]) -> TokenStream {
    let mut asked = Vec::new();
    let mut lets = TokenStream::new();
    for code in pieces {
        for &(fact, _) in &code.uses.facts {
            if asked.contains(&fact) {
                continue;
            }
            asked.push(fact);
            let name = inspect::fact_name(w, fact);
            let is_noted = code.role.is_in_step() && w.needs.noted.contains(&fact);
            let answer = if is_noted { code!(#CALL.#name) } else { inspect::ask(w, fact) };
            lets.extend(code!(let #name = #answer;));
        }
    }
    lets
}

fn written(w: &Writer, pieces: &[Piece]) -> TokenStream {
    let mut stream = Vec::with_capacity(pieces.len());
    for piece in pieces {
        match piece {
            Piece::Token(token) => stream.push(token.clone()),
            Piece::Group(group, inner) => {
                stream.push(tokens::regroup(group, written(w, inner)));
            }
            Piece::Raise { span, variant, rest } => {
                let path = variant.as_ref().map(|name| patterns::variant_path(w, name));
                let rest = written(w, rest);
                let call = CALL.at(*span);
                stream.extend(quote_spanned!(at(*span)=> #call.raise(#path #rest)));
            }
            Piece::RaiseNamed(name, span) => {
                let event = patterns::named_value(w, name);
                let call = CALL.at(*span);
                stream.extend(quote_spanned!(at(*span)=> #call.raise(#event)));
            }
            Piece::Fact(fact, span) => {
                let mut name = inspect::fact_name(w, *fact);
                name.set_span(at(*span));
                stream.push(name.into());
            }
            Piece::Take(field, span) => {
                let local = taken_local(w, *field, at(*span));
                stream.extend(quote_spanned!(at(*span)=> ::core::convert::identity(#local)));
            }
            Piece::Return(span) => {
                let support = &w.names.support;
                stream.push(Ident::new("return", *span).into());
                stream.extend(quote_spanned!(at(*span)=> #support::Success::SUCCESS));
            }
            Piece::Nanoseconds(nanoseconds, span) => {
                stream.extend(time_literal(w, *nanoseconds, *span));
            }
        }
    }
    stream.into_iter().collect()
}

fn time_literal(w: &Writer, nanoseconds: u128, span: Span) -> TokenStream {
    let seconds = nanoseconds / 1_000_000_000;
    let rest = nanoseconds % 1_000_000_000;
    if w.graph.time == TimeType::Duration {
        let seconds = Literal::u128_unsuffixed(seconds);
        let rest = Literal::u128_unsuffixed(rest);
        return quote_spanned!(at(span)=> ::core::time::Duration::new(#seconds, #rest));
    }
    let fraction = format!("{rest:09}");
    let text = format!("{seconds}.{:0<1}_{}", fraction.trim_end_matches('0'), w.names.time);
    let literal = text.parse::<Literal>().ok().map(|mut literal| {
        literal.set_span(at(span));
        literal
    });
    code!(#literal)
}

/// At the start of a statement, `match a {} == b` would end at the brace.
fn starts_with_block(code: &Code) -> bool {
    match code.pieces.as_slice() {
        [Piece::Token(TokenTree::Ident(word)), ..] => {
            ["if", "match", "unsafe", "loop", "const"].iter().any(|keyword| word == keyword)
        }
        [Piece::Token(TokenTree::Group(group)) | Piece::Group(group, _), _, ..] => {
            group.delimiter() == Delimiter::Brace
        }
        _ => false,
    }
}
