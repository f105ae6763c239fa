//! Each piece is found whole, wherever it stands in a definition.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};

use super::sources::Corpus;
use crate::errors::Errors;
use crate::parse::syntax::{
    Clause, Definition, DeviceClause, Effect, Events, Goal, Rust, Shape, Target, Trigger,
};
use crate::parse::{Configuration, parse};
use crate::tokens;

/// Every run of Rust that the parser has cut out, in written order.
fn pieces(definition: Definition) -> Vec<Rust> {
    let mut pieces = Vec::from_iter(definition.context.map(|context| context.ty));
    match definition.settings.events {
        Some(Events::External(ty)) => pieces.push(ty),
        Some(Events::Declared { variants, .. }) => {
            pieces.extend(variants.into_iter().filter_map(|variant| variant.discriminant));
        }
        None => {}
    }
    let parameters =
        definition.settings.delegates.into_iter().flat_map(|delegate| delegate.parameters);
    pieces.extend(parameters.map(|parameter| parameter.ty));
    pieces.extend(definition.settings.device.and_then(|device| device.output));
    for clause in definition.clauses {
        match clause {
            Clause::Data(data) => pieces.extend([data.ty].into_iter().chain(data.default)),
            Clause::State(state) => {
                pieces.extend(
                    state
                        .mount
                        .into_iter()
                        .flat_map(|mount| mount.arguments.into_iter().chain(mount.with)),
                );
            }
            Clause::Conduit(conduit) => {
                pieces.extend(conduit.condition);
                pieces.extend(
                    conduit
                        .branches
                        .into_iter()
                        .flat_map(|branch| branch.guard.into_iter().chain(branch.action)),
                );
            }
            Clause::Device(
                _,
                DeviceClause::Ask(rust) | DeviceClause::Open(rust) | DeviceClause::Result(rust),
            ) => {
                pieces.push(rust);
            }
            Clause::Rule(rule) => {
                pieces.extend(pieces_of_trigger(rule.trigger).into_iter().chain(rule.guard));
                pieces.extend(pieces_of_effect(rule.effect).into_iter().chain(rule.action));
            }
            _ => {}
        }
    }
    pieces
}

fn pieces_of_trigger(trigger: Trigger) -> Vec<Rust> {
    match trigger {
        Trigger::When(rust)
        | Trigger::After(rust)
        | Trigger::Every(rust)
        | Trigger::Answer(rust) => vec![rust],
        Trigger::WhenLet(links) => links
            .into_iter()
            .flat_map(|link| link.pattern.into_iter().chain([link.value]))
            .collect(),
        Trigger::Bind { patterns, .. } => patterns,
        Trigger::Event { alternatives, .. } => {
            let written = alternatives.into_iter().map(|alternative| {
                let shape = match alternative.shape {
                    Shape::Variant { name, payload } => quote!(#name #payload),
                    Shape::Value(value) => tokens::stream(&value),
                    _ => quote!(_),
                };
                let binding = tokens::stream(&alternative.binding);
                quote!(#binding #shape)
            });
            vec![tokens::read(quote!(#(#written)|*))]
        }
        _ => Vec::new(),
    }
}

fn pieces_of_effect(effect: Effect) -> Vec<Rust> {
    match effect {
        Effect::Forward(event) => Vec::from_iter(event),
        Effect::Go { target: Target::Revert { steps, .. }, .. } => Vec::from_iter(steps),
        Effect::Go { target: Target::Goals(goals), .. } => {
            let fields = goals.into_iter().flat_map(|goal| {
                if let Goal::State { fields, .. } = goal { fields } else { Vec::new() }
            });
            fields.map(|(_, value)| value).collect()
        }
        _ => Vec::new(),
    }
}

/// Puts each piece in place of every `$` of `template`, and expects to get just those back.
/// A `_0` stands for some other piece.
fn assert_found<T: ToTokens>(all: &[T], is_allowed: impl Fn(&T) -> bool, template: &str) {
    let text = |tokens: TokenStream| tokens.to_string().replace(' ', "");
    let mut failures = Vec::new();
    for piece in all.iter().filter(|piece| is_allowed(piece)).map(ToTokens::to_token_stream) {
        let definition = template.replace('$', &piece.to_string());
        let mut errors = Errors::default();
        let parsed = parse(
            definition.parse().unwrap(),
            &mut Configuration::new(vec![true; 16]),
            &mut errors,
        );
        let found = parsed.map(pieces).unwrap_or_default();
        let found: Vec<String> = found
            .iter()
            .map(|rust| text(tokens::stream(rust)))
            .filter(|text| text != "_0")
            .collect();
        if !errors.is_empty() || found != vec![text(piece.clone()); template.matches('$').count()] {
            failures.push(piece.to_string().chars().take(200).collect::<String>());
        }
    }
    assert!(
        failures.is_empty(),
        "{} failed in `{template}`:\n{}",
        failures.len(),
        failures[..failures.len().min(20)].join("\n")
    );
}

/// Whether Rust takes the expression between `before` and `after`, and takes no more than that.
fn fits(expression: &syn::Expr, before: &str, after: &str) -> bool {
    let whole = format!("{before} {} {after}", expression.to_token_stream());
    let condition = match syn::parse_str(&whole) {
        Ok(syn::Expr::If(parsed)) => parsed.cond,
        _ => return false,
    };
    let operand = match *condition {
        syn::Expr::Binary(chain) if after.contains("&&") => chain.left,
        other => Box::new(other),
    };
    let operand = match *operand {
        syn::Expr::Let(binding) if before.contains("let") => binding.expr,
        other => Box::new(other),
    };
    operand.to_token_stream().to_string() == expression.to_token_stream().to_string()
}

fn has_let(expression: &syn::Expr) -> bool {
    match expression {
        syn::Expr::Binary(binary) => has_let(&binary.left) || has_let(&binary.right),
        other => matches!(other, syn::Expr::Let(_)),
    }
}

/// Where one of these ends before a body is a quirk of rustc's, and none of them is a condition.
fn is_jump(expression: &syn::Expr) -> bool {
    matches!(expression, syn::Expr::Break(_) | syn::Expr::Return(_))
}

/// Whether it could take the `if` of a guard as its operand.
fn is_open_ended(expression: &syn::Expr) -> bool {
    syn::parse2::<syn::Expr>(quote!(#expression if a {})).is_ok()
}

#[test]
fn every_piece_is_found_whole_in_every_position() {
    let Corpus { mut expressions, types, patterns, .. } = Corpus::read();
    expressions.retain(|expression| !has_let(expression));
    let found = |is_allowed: &dyn Fn(&syn::Expr) -> bool, clauses: &str| {
        assert_found(&expressions, is_allowed, &format!("machine M {{ {clauses} }}"));
    };
    found(
        &|_| true,
        "events { A = $, B } data a: _0 = $; state A runs B($, $) with _0; ask $; open $; result $;",
    );
    found(
        &|_| true,
        "on _0 if $ => A { a: $, b: $ }; always if $ do _0; when $ => revert($); forward _0 if $ => $;",
    );
    found(&|_| true, "after $ => A; every $ do _0; when $; conduit C { if $ => A; }");
    found(&|expression| !is_open_ended(expression), "after $ if _0;");
    // A brace after `do` opens a block, which is the whole action.
    found(
        &|expression| !expression.to_token_stream().to_string().starts_with('{'),
        "always do $; conduit C { else => A do $; }",
    );
    found(
        &|expression| !is_jump(expression) && fits(expression, "if", "{}"),
        "state A runs B with $ {} conduit C if $ { else => A; }",
    );
    found(
        &|expression| fits(expression, "if let _ =", "&& a {}"),
        "when let _0 = $ && $ && let _0 = $ => A;",
    );

    assert_found(
        &types,
        |_| true,
        "machine M(cx: _0) { events = $; delegates { a(b: $, c: $); } device -> $; data a: $ = _0; data b: $; }",
    );
    let is_lent = |ty: &syn::Type| matches!(ty, syn::Type::Reference(reference) if reference.mutability.is_some());
    assert_found(&types, |ty| !is_lent(ty), "machine M(cx: $) {}");

    let clauses = "machine M { answer $; answer $ if _0 => A; answer $ do _0; bind a($, $); when let $ = _0; }";
    assert_found(&patterns, |_| true, clauses);
    // The parser opens `name @ (A | B)`, and drops a leading `|`.
    let is_regrouped = |pattern: &syn::Pat| match pattern {
        syn::Pat::Or(or) => or.leading_vert.is_some() || or.cases.iter().any(is_grouped),
        other => is_grouped(other),
    };
    assert_found(
        &patterns,
        |pattern| !is_regrouped(pattern),
        "machine M { on $; on $ => A; on $ do _0; defer $ if _0; }",
    );
}

fn is_grouped(pattern: &syn::Pat) -> bool {
    match pattern {
        syn::Pat::Ident(binding) => {
            binding.subpat.as_ref().is_some_and(|(_, inner)| is_grouped(inner))
        }
        other => matches!(other, syn::Pat::Paren(_)),
    }
}
