//! Rules, conduit branches and their targets.

use proc_macro2::{Ident, Span};

use super::code::{Code, Role, Scope};
use super::devices::answer_pattern;
use super::graph::{
    Alternative, Attempt, Binding, Effect, FieldId, FieldValue, Goal, GoalKind, Link, Lint, Rule,
    RuleId, Rust, StateId, Target, TickClause, Trigger,
};
use super::patterns::collect_bindings;
use super::{Resolver, key};
use crate::errors::{closest, list};
use crate::parse::syntax;
use crate::tokens;

impl Resolver<'_> {
    pub(super) fn rule(&mut self, state: StateId, mut rule: syntax::Rule) {
        self.sort_alternatives(state, &mut rule);
        let saved_as = self.saved_timer(state, &rule);
        if matches!(rule.trigger, syntax::Trigger::Answer(_))
            && !self.graph.is_async
            && self.graph[state].awaits.is_none()
        {
            self.require_device(rule.span, "answer");
        }
        let bindings = bindings(&rule.trigger);
        let guard_scope =
            Scope { sees_mount: true, bindings: &bindings, ..Scope::within(state, Role::Guard) };
        let keeps_state = !matches!(rule.effect, syntax::Effect::Go { ref target, .. } if !matches!(target, syntax::Target::Push(..)));
        let mut seen_by_action = bindings.clone();
        if let Some(pattern) = rule.attempt.as_ref().and_then(|attempt| attempt.pattern.as_ref()) {
            collect_bindings(pattern, &mut seen_by_action);
        }
        let action_scope = Scope {
            role: Role::Action,
            sees_mount: keeps_state,
            bindings: &seen_by_action,
            ..guard_scope
        };

        let written = std::mem::replace(&mut rule.trigger, syntax::Trigger::Always);
        let mut trigger = self
            .trigger(state, rule.span, written, Scope { bindings: &[], ..guard_scope })
            .unwrap_or(Trigger::Broken);
        if !self.fits_its_delegate(&rule, &trigger) {
            self.break_trigger(&mut trigger);
            rule.attempt = None;
        }
        let guard = rule.guard.map(|guard| self.code(&guard, guard_scope));
        let attempt = rule.attempt.map(|Attempt { span, pattern, ty, value }| {
            if self.graph.error.is_none() {
                self.report_no_error_type(span, "try");
            }
            Attempt {
                span,
                pattern,
                ty,
                value: self.code(&value, guard_scope.with_role(Role::Attempt)),
            }
        });
        // What a broken `try` binds has no type.
        if attempt
            .as_ref()
            .is_some_and(|attempt| self.graph.error.is_none() || attempt.value.uses.is_broken)
        {
            self.break_trigger(&mut trigger);
        }
        let mut effect = self.effect(rule.effect, &trigger, guard_scope, action_scope);
        self.refuse_tried_arguments(&mut effect, attempt.as_ref());
        let action = rule.action.map(|action| self.code(&action, action_scope));

        let saved_as = saved_as
            .map(|parts| super::saved_names::timer_key(parts, &trigger))
            .unwrap_or_default();
        let id = RuleId(self.graph.rules.len());
        self.graph[state].rules.push(id);
        if matches!(
            trigger,
            Trigger::When(_) | Trigger::WhenLet(_) | Trigger::After(_) | Trigger::Every(_)
        ) {
            self.graph[state].tick.push(TickClause::Rule(id));
        }
        let (span, attributes) = (rule.span, rule.attributes);
        self.graph.rules.push(Rule {
            state,
            span,
            attributes,
            trigger,
            bindings,
            guard,
            attempt,
            effect,
            action,
            saved_as,
        });
    }

    fn effect(
        &mut self,
        effect: syntax::Effect,
        trigger: &Trigger,
        guard_scope: Scope,
        action_scope: Scope,
    ) -> Effect {
        match effect {
            syntax::Effect::Stay => Effect::Stay,
            syntax::Effect::Defer(Some((span, _))) if self.graph.external_events().is_some() => {
                self.errors.report(span, "`for` keeps one event of each variant, so it has to see the variants; declare them with `events { … }`");
                Effect::Defer(None)
            }
            syntax::Effect::Defer(time) => {
                Effect::Defer(time.map(|(_, time)| {
                    Box::new(self.code(&time, guard_scope.with_role(Role::Delay)))
                }))
            }
            syntax::Effect::Forward(event) => {
                Effect::Forward(event.map(|event| {
                    Box::new(self.code(&event, action_scope.with_role(Role::Argument)))
                }))
            }
            syntax::Effect::Return(_, value) => match *trigger {
                Trigger::Bind { delegate, .. } => {
                    Effect::Return(Box::new(self.query_value(delegate, &value, guard_scope)))
                }
                _ => Effect::Broken,
            },
            syntax::Effect::Go { reenter, target } => self
                .target(target, action_scope)
                .map_or(Effect::Broken, |target| Effect::Go { reenter, target }),
        }
    }

    fn break_trigger(&mut self, trigger: &mut Trigger) {
        match std::mem::replace(trigger, Trigger::Broken) {
            Trigger::Event { .. } => self.graph.doubts.unsure.push(Lint::UnhandledEvent),
            Trigger::Bind { .. } => self.graph.doubts.unsure.push(Lint::UnboundDelegate),
            _ => {}
        }
    }

    fn trigger(
        &mut self,
        state: StateId,
        span: Span,
        trigger: syntax::Trigger,
        scope: Scope,
    ) -> Option<Trigger> {
        Some(match trigger {
            syntax::Trigger::Event { alternatives, is_priority } => {
                let unsound = alternatives
                    .iter()
                    .filter(|alternative| self.check_alternative(alternative).is_none())
                    .count();
                if unsound > 0 {
                    self.graph
                        .doubts
                        .names
                        .extend(alternatives.iter().filter_map(Alternative::variant).map(key));
                    return None;
                }
                Trigger::Event { alternatives, is_priority }
            }
            syntax::Trigger::Done { span, state: None } => Trigger::Done(state, span),
            syntax::Trigger::Done { state: Some(name), .. } => {
                Trigger::Done(self.state(&name)?, name.span())
            }
            syntax::Trigger::Bind { delegate, patterns } => self.bind(&delegate, patterns)?,
            syntax::Trigger::Answer(written) => {
                Trigger::Answer { pattern: answer_pattern(&written), written }
            }
            syntax::Trigger::Error(pattern) if self.graph.error.is_some() => {
                Trigger::Error(pattern)
            }
            syntax::Trigger::Error(_) => {
                self.report_no_error_type(span, "on error");
                return None;
            }
            syntax::Trigger::Always => Trigger::Always,
            syntax::Trigger::When(condition) => Trigger::When(self.code(&condition, scope)),
            syntax::Trigger::WhenLet(links) => Trigger::WhenLet(self.links(links, scope)?),
            syntax::Trigger::After(delay) => {
                Trigger::After(self.code(&delay, scope.with_role(Role::Delay)))
            }
            syntax::Trigger::Every(period) => {
                Trigger::Every(self.code(&period, scope.with_role(Role::Delay)))
            }
        })
    }

    /// Each link sees what those before it bind.
    fn links(&mut self, written: Vec<Link<Rust>>, scope: Scope) -> Option<Vec<Link<Code>>> {
        let (mut links, mut bindings) = (Vec::new(), Vec::new());
        for Link { pattern, value } in written {
            let value = self.code(
                &value,
                Scope { bindings: &bindings, is_matched: pattern.is_some(), ..scope },
            );
            collect_bindings(pattern.as_deref().unwrap_or_default(), &mut bindings);
            links.push(Link { pattern, value });
        }
        links.iter().all(|link| !link.value.uses.is_broken).then_some(links)
    }

    fn bind(&mut self, name: &Ident, mut patterns: Vec<Rust>) -> Option<Trigger> {
        let delegate = self.delegate(name)?;
        let parameters = &self.graph.delegates[delegate].parameters;
        let rest = patterns
            .iter()
            .position(|pattern| pattern.len() == 2 && tokens::starts_with(pattern, ".."));
        if let Some(rest) = rest {
            let skipped = (parameters.len() + 1).saturating_sub(patterns.len());
            patterns.splice(rest..=rest, vec![tokens::read(quote::quote!(_)); skipped]);
        }
        if patterns.len() == parameters.len() {
            return Some(Trigger::Bind { delegate, span: name.span(), patterns });
        }
        let usage: Vec<String> =
            parameters.iter().map(|parameter| parameter.name.to_string()).collect();
        let (count, plural) = (usage.len(), if usage.len() == 1 { "" } else { "s" });
        self.errors.report(
            name.span(),
            format!(
                "delegate `{name}` has {count} argument{plural}, not {}; write `bind {name}({})`",
                patterns.len(),
                usage.join(", ")
            ),
        );
        self.graph.doubts.names.insert(key(name));
        None
    }

    pub(super) fn target(&mut self, target: syntax::Target, scope: Scope) -> Option<Target> {
        let guard_scope = Scope { role: Role::Guard, sees_mount: true, ..scope };
        Some(match target {
            syntax::Target::Goals(goals) => match self.conduit_named(&goals) {
                Some(conduit) => self.conduit_target(conduit, &goals[0], guard_scope)?,
                None => Target::Goals(self.goals(goals, scope)?),
            },
            syntax::Target::Push(span, goals) => Target::Push(span, self.goals(goals, scope)?),
            syntax::Target::Pop(span, fallback) => {
                Target::Pop(span, self.fallback(fallback, scope).ok()?)
            }
            syntax::Target::Revert { span, steps, fallback } => Target::Revert {
                span,
                steps: steps.map(|steps| Box::new(self.code(&steps, guard_scope))),
                fallback: self.fallback(fallback, scope).ok()?,
            },
        })
    }

    fn fallback(
        &mut self,
        goals: Option<Vec<syntax::Goal>>,
        scope: Scope,
    ) -> Result<Option<Vec<Goal>>, ()> {
        goals.map(|goals| self.goals(goals, scope).ok_or(())).transpose()
    }

    pub(super) fn goals(&mut self, goals: Vec<syntax::Goal>, scope: Scope) -> Option<Vec<Goal>> {
        let mut names = Vec::new();
        let goals: Vec<Option<Goal>> =
            goals.into_iter().map(|goal| self.goal(goal, scope, &mut names)).collect();
        let goals: Option<Vec<Goal>> = goals.into_iter().collect();
        if goals.is_none() {
            self.graph.doubts.names.extend(names);
        }
        goals
    }

    fn goal(&mut self, goal: syntax::Goal, scope: Scope, names: &mut Vec<String>) -> Option<Goal> {
        let (syntax::Goal::State { name, .. } | syntax::Goal::History { name, .. }) = &goal;
        names.push(key(name));
        if self.is_variable(name, scope) {
            self.errors.report(name.span(), crate::parse::COMPUTED_TARGET);
            self.graph.doubts.unsure.push(Lint::UnreachableState);
            return None;
        }
        let (state, span) = (self.state(name), name.span());
        let kind = match goal {
            syntax::Goal::State { name, arguments: Some((span, _)), .. } => {
                state?;
                let message =
                    format!("a target's fields have names; write `{name} {{ field: value }}`");
                self.errors.report(span, message);
                return None;
            }
            syntax::Goal::State { fields, .. } => {
                GoalKind::Enter(self.field_values(state?, fields, scope)?)
            }
            syntax::Goal::History { is_deep, fallback, .. } => {
                GoalKind::History { is_deep, fallback: self.fallback(fallback, scope).ok()? }
            }
        };
        Some(Goal { state: state?, span, kind })
    }

    fn field_values(
        &mut self,
        state: StateId,
        written: Vec<(Ident, Rust)>,
        scope: Scope,
    ) -> Option<Vec<FieldValue>> {
        let (mut values, mut is_sound): (Vec<FieldValue>, _) = (Vec::new(), true);
        let role = if scope.role == Role::Action { Role::Field } else { scope.role };
        for (name, value) in written {
            match self.own_field(state, &name) {
                None => is_sound = false,
                Some(field) if values.iter().any(|value| value.field == field) => {
                    self.errors
                        .report(name.span(), format!("field `{name}` is given twice; keep one"));
                }
                Some(field) => {
                    self.value_count += 1;
                    values.push(FieldValue {
                        field,
                        value: self.code(&value, scope.with_role(role)),
                        number: self.value_count,
                    });
                }
            }
        }
        is_sound.then_some(values)
    }

    fn own_field(&mut self, state: StateId, name: &Ident) -> Option<FieldId> {
        let (word, own) = (key(name), &self.graph[state].name);
        let fields: Vec<String> = match self.visible_field(state, &word) {
            Some(field) if field.state == state => return Some(field),
            _ if self.lost_fields.contains(&word) => return None,
            _ => self.graph[state].fields.iter().map(|field| key(&field.name)).collect(),
        };
        let advice = match (
            self.visible_field(state, &word),
            closest(&word, fields.iter().map(String::as_str)),
        ) {
            (Some(field), _) if field.state != super::graph::ROOT => {
                let owner = &self.graph[field.state].name;
                format!("it belongs to `{owner}`, so write `({owner} {{ {name}: … }}, {own})`")
            }
            (_, Some(meant)) => format!("did you mean `{meant}`?"),
            _ if fields.is_empty() => format!("declare it in `{own}` with `data {name}: Type;`"),
            _ => format!("it has {}", list(&fields)),
        };
        self.errors.report(name.span(), format!("state `{own}` has no field `{name}`; {advice}"));
        None
    }
}

fn bindings(trigger: &syntax::Trigger) -> Vec<Binding> {
    let mut bindings = Vec::new();
    match trigger {
        syntax::Trigger::Event { alternatives, .. } => {
            for alternative in alternatives {
                collect_bindings(&alternative.binding, &mut bindings);
                collect_bindings(&alternative.inner_pattern(), &mut bindings);
            }
        }
        syntax::Trigger::Bind { patterns, .. } => {
            for pattern in patterns {
                collect_bindings(pattern, &mut bindings);
            }
        }
        syntax::Trigger::WhenLet(links) => {
            for pattern in links.iter().filter_map(|link| link.pattern.as_ref()) {
                collect_bindings(pattern, &mut bindings);
            }
        }
        syntax::Trigger::Error(pattern) => collect_bindings(pattern, &mut bindings),
        syntax::Trigger::Answer(written) => {
            collect_bindings(&answer_pattern(written), &mut bindings);
        }
        _ => {}
    }
    bindings
}
