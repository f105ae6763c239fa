//! An expression means the same when its parts arrive as fragments of a `macro_rules!` call.

use proc_macro2::{Delimiter, Group, TokenStream, TokenTree};
use quote::ToTokens;
use syn::visit_mut::{self, VisitMut};
use syn::{Expr, Pat, Type};

use super::sources::Corpus;
use crate::tokens;

/// Puts every expression, type and pattern in brackets of one kind, in place of any parentheses.
struct Enclose(Delimiter);

impl Enclose {
    fn around(&self, part: &impl ToTokens) -> TokenStream {
        TokenTree::from(Group::new(self.0, part.to_token_stream())).into()
    }
}

impl VisitMut for Enclose {
    fn visit_expr_mut(&mut self, expression: &mut Expr) {
        while let Expr::Paren(inner) = expression {
            *expression = (*inner.expr).clone();
        }
        visit_mut::visit_expr_mut(self, expression);
        let is_fragment =
            !matches!(expression, Expr::Let(_) | Expr::Binary(_) | Expr::If(_) | Expr::Block(_))
                || !expression
                    .to_token_stream()
                    .into_iter()
                    .any(|token| token.to_string() == "let");
        if is_fragment {
            *expression = Expr::Verbatim(self.around(expression));
        }
    }

    fn visit_type_mut(&mut self, ty: &mut Type) {
        while let Type::Paren(inner) = ty {
            *ty = (*inner.elem).clone();
        }
        visit_mut::visit_type_mut(self, ty);
        *ty = Type::Verbatim(self.around(ty));
    }

    fn visit_pat_mut(&mut self, pattern: &mut Pat) {
        while let Pat::Paren(inner) = pattern {
            *pattern = (*inner.pat).clone();
        }
        visit_mut::visit_pat_mut(self, pattern);
        if !matches!(pattern, Pat::Type(_) | Pat::Guard(_)) {
            *pattern = Pat::Verbatim(self.around(pattern));
        }
    }

    // The shorthand of a field is no fragment.
    fn visit_field_value_mut(&mut self, field: &mut syn::FieldValue) {
        field.colon_token.get_or_insert_default();
        self.visit_expr_mut(&mut field.expr);
    }

    fn visit_field_pat_mut(&mut self, field: &mut syn::FieldPat) {
        field.colon_token.get_or_insert_default();
        self.visit_pat_mut(&mut field.pat);
    }

    // The two spellings of a path in a type are one.
    fn visit_angle_bracketed_generic_arguments_mut(
        &mut self,
        arguments: &mut syn::AngleBracketedGenericArguments,
    ) {
        arguments.colon2_token.get_or_insert_default();
        visit_mut::visit_angle_bracketed_generic_arguments_mut(self, arguments);
    }

    // What follows `else` has to be a block or an `if`.
    fn visit_expr_if_mut(&mut self, branch: &mut syn::ExprIf) {
        self.visit_expr_mut(&mut branch.cond);
        self.visit_block_mut(&mut branch.then_branch);
        if let Some((_, other)) = &mut branch.else_branch {
            visit_mut::visit_expr_mut(self, other);
        }
    }

    // syn would print braces around these.
    fn visit_generic_argument_mut(&mut self, argument: &mut syn::GenericArgument) {
        if !matches!(argument, syn::GenericArgument::Const(_)) {
            visit_mut::visit_generic_argument_mut(self, argument);
        }
    }

    fn visit_expr_closure_mut(&mut self, closure: &mut syn::ExprClosure) {
        closure.inputs.iter_mut().for_each(|input| self.visit_pat_mut(input));
        match &mut closure.output {
            syn::ReturnType::Default => self.visit_expr_mut(&mut closure.body),
            syn::ReturnType::Type(_, output) => self.visit_type_mut(output),
        }
    }

    fn visit_local_init_mut(&mut self, init: &mut syn::LocalInit) {
        self.visit_expr_mut(&mut init.expr);
    }

    fn visit_attribute_mut(&mut self, _: &mut syn::Attribute) {}

    fn visit_item_mut(&mut self, _: &mut syn::Item) {}
}

fn enclosed(mut expression: Expr, delimiter: Delimiter) -> TokenStream {
    Enclose(delimiter).visit_expr_mut(&mut expression);
    expression.to_token_stream()
}

/// As if an intrinsic in each pair of brackets made the macro rebuild them all.
fn opened(stream: TokenStream) -> TokenStream {
    let trees = tokens::read(stream).into_iter().map(|token| match token.group() {
        Some(group) => tokens::regroup(group, opened(group.stream())),
        None => token.tree,
    });
    trees.collect()
}

#[test]
fn fragments_keep_their_grouping() {
    let structure =
        |expression| enclosed(expression, Delimiter::Bracket).to_string().replace([' ', ','], "");
    let mut failures = Vec::new();
    for expression in Corpus::read().expressions {
        // Within a pattern, `-1` was one literal.
        let expression: Expr = syn::parse_str(&expression.to_token_stream().to_string()).unwrap();
        let opened = opened(enclosed(expression.clone(), Delimiter::None)).to_string();
        if syn::parse_str(&opened).ok().map(structure) != Some(structure(expression.clone())) {
            failures.push(format!("{}\n  as {opened}", expression.to_token_stream()));
        }
    }
    failures.sort_by_key(String::len);
    assert!(
        failures.is_empty(),
        "{} failed:\n{}",
        failures.len(),
        failures[..failures.len().min(20)].join("\n")
    );
}
