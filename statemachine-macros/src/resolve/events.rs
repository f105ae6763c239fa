//! What the names in an event pattern stand for.
//!
//! With `events = Type;` the macro sees only how the type is spelt. A name is taken for a variant,
//! unless that spelling or the other patterns show that the type is no enum.

use proc_macro2::{Delimiter, Ident};

use super::declarations::Body;
use super::graph::{Alternative, Events, Graph, Lint, Rust, Shape, StateId};
use super::patterns::{PRIMITIVES, check_payload};
use super::{Resolver, key, locals};
use crate::parse::extent;
use crate::parse::syntax::{Clause, Effect, Goal, Rule, Target, Trigger};
use crate::tokens::{self, Token, starts_with};

pub struct EventType {
    pub ty: Rust,
    /// How many `&` the type begins with.
    pub references: usize,
    /// The path of the type behind them, without generic arguments, if it can be an enum.
    pub path: Option<Rust>,
    /// That type has no generic parameter or argument, so an item can name it.
    is_plain: bool,
    /// A rule names a variant, so every other bare name is one too.
    is_enum: bool,
}

impl EventType {
    pub fn new(ty: Rust, is_parameter: impl Fn(&str) -> bool) -> Self {
        let (mut referent, mut references) = (tokens::unwrapped(&ty), 0);
        while starts_with(&referent, "&") {
            let lifetime = if starts_with(&referent[1..], "'") { 3 } else { 1 };
            let is_mut = referent.get(lifetime).is_some_and(|next| next.is_word("mut"));
            referent = tokens::unwrapped(
                referent.get(lifetime + usize::from(is_mut)..).unwrap_or_default(),
            );
            references += 1;
        }
        let path = path_before_arguments(&referent).filter(|path| {
            let name = path[path.len() - 1].word().unwrap_or_default();
            !PRIMITIVES.contains(&name) && name != "str"
        });
        let is_plain = path.is_some_and(|path| {
            path.len() == referent.len() && !path[0].word().is_some_and(is_parameter)
        });
        Self { path: path.map(<[Token]>::to_vec), ty, references, is_plain, is_enum: false }
    }

    fn is_own_name(&self, name: &Ident) -> bool {
        self.path
            .as_ref()
            .and_then(|path| path.last()?.ident())
            .is_some_and(|own| key(own) == key(name))
    }

    /// Whether `name`, with a payload, is the struct itself and not a variant.
    pub fn is_struct(&self, name: &Ident) -> bool {
        !self.is_enum && self.is_own_name(name)
    }

    /// Whether `name`, without a payload, could be a constant or a unit struct as well as a variant.
    pub fn is_ambiguous(&self, name: &Ident) -> bool {
        self.is_plain && !self.is_enum && (is_in_capitals(name) || self.is_own_name(name))
    }

    /// The last name of `path`, if the rest is the type's own path.
    pub fn member<'p>(&self, path: &'p [Token]) -> Option<&'p Ident> {
        let own = self.path.as_ref()?;
        let is_own =
            path.len() == own.len() + 3 && path.iter().zip(own).all(|(a, b)| a.kind == b.kind);
        path.last()?.ident().filter(|_| is_own)
    }

    /// The variant that a pattern such as `Wire::Bytes(_)` names by the type's path.
    fn qualified_variant(&self, pattern: &[Token]) -> Option<Shape> {
        let (path, _, payload) = split_path(pattern)?;
        let name = self.member(path)?;
        (payload.is_some() || !is_in_capitals(name)).then(|| Shape::Variant {
            name: name.clone(),
            payload: payload.and_then(Token::group).cloned(),
        })
    }

    fn sort(&self, shape: Shape, is_used: &dyn Fn(&Ident) -> bool) -> Shape {
        match shape {
            Shape::Variant { name, payload: None } => {
                let path = tokens::read(quote::quote!(#name));
                if is_lowercase(&name)
                    && (self.path.is_none() || self.references > 0 || is_used(&name))
                {
                    Shape::Value(path)
                } else if self.path.is_none() {
                    Shape::Constant { name, path }
                } else if self.is_ambiguous(&name) {
                    Shape::VariantOrConstant(name)
                } else {
                    Shape::Variant { name, payload: None }
                }
            }
            Shape::Value(pattern) => {
                self.qualified_variant(&pattern).unwrap_or_else(|| match split_path(&pattern) {
                    Some((_, name, None)) if pattern.len() > 1 => {
                        Shape::Constant { name: name.clone(), path: pattern }
                    }
                    _ => Shape::Value(pattern),
                })
            }
            other => other,
        }
    }

    fn learn_from(&mut self, shapes: &[&Shape], raised: &[Ident]) {
        let (mut has_capitals, mut has_own_tuple) = (false, false);
        for shape in shapes {
            match shape {
                Shape::Variant { name, payload } if self.is_own_name(name) => {
                    has_own_tuple |= payload
                        .as_ref()
                        .is_some_and(|payload| payload.delimiter() == Delimiter::Parenthesis);
                }
                Shape::Variant { name, payload: None } if is_in_capitals(name) => {
                    has_capitals = true;
                }
                Shape::Variant { .. } => self.is_enum = true,
                Shape::Value(pattern) if fits_no_enum(pattern) => self.path = None,
                Shape::Value(pattern) => self.is_enum |= self.qualified_variant(pattern).is_some(),
                _ => {}
            }
        }
        self.is_enum |=
            has_own_tuple && (has_capitals || raised.iter().any(|name| !self.is_own_name(name)));
        self.is_plain &= self.path.is_some();
    }
}

fn is_lowercase(name: &Ident) -> bool {
    !key(name).starts_with(char::is_uppercase)
}

/// Adds the capitalised names that `raise!` is given without a path.
fn collect_raised(rust: &[Token], names: &mut Vec<Ident>) {
    tokens::walk(rust, &mut |level, index| {
        let [word, bang, arguments, ..] = &level[index..] else { return };
        if word.is_word("raise") && bang.is_punct('!') {
            let arguments = arguments.inside();
            let bare = split_path(&arguments)
                .filter(|(path, name, _)| path.len() == 1 && !is_lowercase(name));
            names.extend(bare.map(|(_, name, _)| name.clone()));
        }
    });
}

/// Whether the code of `rule` has `name` where a variable can stand.
fn uses_as_variable(rule: &Rule, name: &Ident) -> bool {
    let mut code: Vec<&Rust> = rule.guard.iter().chain(&rule.action).collect();
    code.extend(rule.attempt.iter().map(|attempt| &attempt.value));
    match &rule.effect {
        Effect::Forward(event) => code.extend(event),
        Effect::Go { target: Target::Goals(goals) | Target::Push(_, goals), .. } => {
            for goal in goals {
                if let Goal::State { fields, arguments, .. } = goal {
                    code.extend(arguments.as_ref().map_or(&[][..], |(_, arguments)| arguments));
                    code.extend(fields.iter().map(|(_, value)| value));
                }
            }
        }
        _ => {}
    }
    code.into_iter().any(|rust| locals::has_variable(rust, name))
}

fn is_in_capitals(name: &Ident) -> bool {
    let name = key(name);
    name.starts_with(char::is_uppercase) && !name.contains(char::is_lowercase)
}

/// A literal, a range, a tuple or a slice.
fn fits_no_enum(pattern: &[Token]) -> bool {
    let first = &pattern[0];
    let is_range = (0..pattern.len()).any(|index| starts_with(&pattern[index..], ".."));
    is_range
        || first.is_word("true")
        || first.is_word("false")
        || (first.word().is_none()
            && !['&', ':', '<'].into_iter().any(|punct| first.is_punct(punct)))
}

/// `a::B` in `a::B<C>`, if that is all that `ty` is.
fn path_before_arguments(ty: &[Token]) -> Option<&[Token]> {
    let start = ty.iter().position(|token| token.is_punct('<')).unwrap_or(ty.len());
    let end = ty[..start].iter().rposition(|token| token.word().is_some())?;
    let is_path = ty[..start].iter().all(|token| token.word().is_some() || token.is_punct(':'))
        && !ty[0].is_word("dyn")
        && start + extent::angles(&ty[start..]) == ty.len();
    is_path.then(|| &ty[..=end])
}

/// The path, its last name and the payload of a pattern that is no more than those.
fn split_path(pattern: &[Token]) -> Option<(&[Token], &Ident, Option<&Token>)> {
    let payload = pattern
        .last()
        .filter(|last| last.is_group(Delimiter::Parenthesis) || last.is_group(Delimiter::Brace));
    let path = &pattern[..pattern.len() - usize::from(payload.is_some())];
    let name = path.last()?.ident()?;
    let is_path = path.iter().enumerate().all(|(index, token)| {
        token.is_punct(':')
            || (token.word().is_some() && (index == 0 || path[index - 1].is_punct(':')))
    });
    is_path.then_some((path, name, payload))
}

impl Resolver<'_> {
    /// Looks at every pattern before any is resolved.
    pub(super) fn learn_event_type(&mut self, bodies: &[Body]) {
        let Some(Events::External(events)) = &mut self.graph.events else { return };
        let (mut shapes, mut raised) = (Vec::new(), Vec::new());
        for body in bodies {
            for clause in &body.clauses {
                let Clause::Rule(rule) = clause else { continue };
                collect_raised(rule.action.as_deref().unwrap_or_default(), &mut raised);
                if let Trigger::Event { alternatives, .. } = &rule.trigger {
                    let binds = |shape: &Shape| matches!(shape, Shape::Variant { name, payload: None } if is_lowercase(name) && uses_as_variable(rule, name));
                    shapes.extend(
                        alternatives
                            .iter()
                            .map(|alternative| &alternative.shape)
                            .filter(|shape| !binds(shape)),
                    );
                }
            }
        }
        events.learn_from(&shapes, &raised);
    }

    pub(super) fn sort_alternatives(&self, state: StateId, rule: &mut Rule) {
        let (Some(Events::External(events)), Trigger::Event { alternatives, .. }) =
            (&self.graph.events, &mut rule.trigger)
        else {
            return;
        };
        let written = std::mem::take(alternatives);
        let is_used = |name: &Ident| {
            let is_taken = self.visible_field(state, &key(name)).is_some()
                || self.graph.context.as_ref().is_some_and(|context| context.name == *name);
            !is_taken && uses_as_variable(rule, name)
        };
        let mut sorted = Vec::new();
        for Alternative { binding, shape } in written {
            sorted.push(Alternative { binding, shape: events.sort(shape, &is_used) });
        }
        if let Trigger::Event { alternatives, .. } = &mut rule.trigger {
            *alternatives = sorted;
        }
    }

    pub(super) fn check_alternative(&mut self, alternative: &Alternative) -> Option<()> {
        match (&alternative.shape, &self.graph.events) {
            (Shape::Any(span), None) => {
                self.report_no_events(*span, "…");
                None
            }
            (_, Some(Events::External(_))) => Some(()),
            (Shape::Value(value), _) => {
                let message = match split_path(value) {
                    Some((path, name, _)) if path.len() > 1 && self.event_ids.contains_key(&key(name)) => {
                        format!("an event is named without a path; write just `{name}`")
                    }
                    _ => "expected the name of an event; a value or a constant needs a setting such as `events = char;`".to_owned(),
                };
                self.errors.report(value[0].span(), message);
                self.graph.doubts.unsure.push(Lint::UnhandledEvent);
                None
            }
            (Shape::Variant { name, payload }, _) => {
                let index = self.event(name)?;
                match (payload, &self.graph.events) {
                    (Some(payload), Some(Events::Declared { variants, .. })) => {
                        check_payload(name, payload, &variants[index], self.errors).ok()
                    }
                    _ => Some(()),
                }
            }
            _ => Some(()),
        }
    }
}

impl Graph {
    /// The type of `events = Type;`.
    pub fn external_events(&self) -> Option<&EventType> {
        if let Some(Events::External(events)) = &self.events { Some(events) } else { None }
    }
}

impl Alternative {
    /// The variant that it surely names. It matches no event that another variant's pattern does.
    pub fn variant(&self) -> Option<&Ident> {
        if let Shape::Variant { name, .. } = &self.shape { Some(name) } else { None }
    }

    /// What a signal calls the events that it matches.
    pub fn name(&self) -> Option<&Ident> {
        match &self.shape {
            Shape::Variant { name, .. }
            | Shape::Constant { name, .. }
            | Shape::VariantOrConstant(name) => Some(name),
            Shape::Any(_) | Shape::Value(_) => None,
        }
    }

    /// The pattern of the payload, or of the whole value.
    pub fn inner_pattern(&self) -> Rust {
        match &self.shape {
            Shape::Variant { payload: Some(payload), .. } => tokens::read(payload.stream()),
            Shape::Value(pattern) | Shape::Constant { path: pattern, .. } => pattern.clone(),
            Shape::Variant { payload: None, .. } | Shape::VariantOrConstant(_) | Shape::Any(_) => {
                Vec::new()
            }
        }
    }
}
