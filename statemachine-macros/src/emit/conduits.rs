//! Conduits: one function each, which remembers its verdict for the rest of the selection.
//!
//! That keeps both the code and the time linear in the number of conduits, however many paths lead
//! through them.

use proc_macro2::{Ident, TokenStream};

use super::Emitter;
use super::names::{ident, number};
use super::routines::{Function, Routine};
use crate::plan::moves::Arrival;
use crate::resolve::code::Code;
use crate::resolve::graph::{ConduitId, RuleId, Target};
use crate::resolve::key;

impl Emitter<'_> {
    fn end_name(&self, (conduit, branch): (ConduitId, usize)) -> Ident {
        ident(&format!("{}Branch{}", key(&self.graph[conduit].name), branch + 1))
    }

    /// The end of a route, as a value or a pattern. That of `revert(n)` carries `steps`.
    fn route_end(&self, branch: (ConduitId, usize), target: &Target) -> TokenStream {
        let (ty, name) = (self.names.hidden("End"), self.end_name(branch));
        if target.steps().is_some() { code!(#ty::#name(steps)) } else { code!(#ty::#name) }
    }

    fn route_field(&self, conduit: ConduitId) -> Ident {
        ident(&format!("through_{}", self.names.conduit(conduit)))
    }

    fn guards_field(&self, conduit: ConduitId) -> Ident {
        ident(&format!("guards_of_{}", self.names.conduit(conduit)))
    }

    /// A bare `pop` matches for some rules and not for others, so each conduit then has two verdicts.
    fn verdict(&self, conduit: ConduitId) -> TokenStream {
        let field = self.route_field(conduit);
        if self.needs.conduits_pop {
            code!(routes.#field[can_pop as usize])
        } else {
            code!(routes.#field)
        }
    }

    pub(super) fn conduit_types(&self) -> Vec<TokenStream> {
        if self.graph.conduits.is_empty() {
            return Vec::new();
        }
        let (support, option, end) =
            (&self.names.support, &self.names.option, self.names.hidden("End"));
        let (mut ends, mut fields) = (Vec::new(), Vec::new());
        for (conduit, id) in self.graph.conduits.iter().zip((0..).map(ConduitId)) {
            for (index, branch) in conduit.branches.iter().enumerate() {
                let target =
                    branch.target.as_ref().filter(|target| !matches!(target, Target::Conduit(..)));
                let name = self.end_name((id, index));
                ends.extend(target.map(|target| {
                    if target.steps().is_some() { code!(#name(usize)) } else { code!(#name) }
                }));
            }
            let (route, untried) = (code!(#support::Route<#end>), code!(#support::Route::Untried));
            if self.needs.conduits_pop {
                let guards = number(conduit.branches.len() + 1);
                fields.push((self.route_field(id), code!([#route; 2]), code!([#untried; 2])));
                fields.push((
                    self.guards_field(id),
                    code!([#option<bool>; #guards]),
                    code!([#option::None; #guards]),
                ));
            } else {
                fields.push((self.route_field(id), route, untried));
            }
        }
        let mut items = vec![
            code!(#[derive(::core::clone::Clone, ::core::marker::Copy)] enum #end { #(#ends),* }),
        ];
        items.extend(Self::scratch_struct(
            &self.names.hidden("Routes"),
            &code!(),
            &code!(),
            &fields,
            &code!(),
        ));
        items
    }

    fn route_parameters(&self) -> TokenStream {
        let (ty, can_pop) =
            (self.names.hidden("Routes"), self.needs.conduits_pop.then(|| code!(can_pop: bool,)));
        code!(#can_pop routes: &mut #ty,)
    }

    /// Calls a conduit's routine, from a rule or from another conduit.
    fn follow(&self, routine: Routine, rule: Option<RuleId>) -> TokenStream {
        let can_pop = self.needs.conduits_pop.then(|| {
            let Some(rule) = rule else { return code!(can_pop) };
            let pop = self.moves(rule).iter().find(|option| matches!(option.arrival, Arrival::Pop));
            pop.map_or_else(|| code!(false), |pop| self.can_pop(pop))
        });
        let can_pop = can_pop.into_iter();
        self.invoke(routine, &code!(#(#can_pop,)* routes,))
    }

    fn conduit_guard(&self, conduit: ConduitId, index: usize, guard: &Code) -> TokenStream {
        let (guard, field, index) = (self.guard(guard), self.guards_field(conduit), number(index));
        if self.needs.conduits_pop {
            code!(*routes.#field[#index].get_or_insert_with(|| #guard))
        } else {
            guard
        }
    }

    pub(super) fn route(&self, id: ConduitId) -> Function {
        let (conduit, support, option) = (&self.graph[id], &self.names.support, &self.names.option);
        let branches = conduit.branches.iter().enumerate().map(|(index, branch)| {
            let open =
                |end: &TokenStream| code!(break 'branches #support::Route::Open(#index, #end););
            let body = match &branch.target {
                None => code!(),
                Some(Target::Conduit(next, _)) => {
                    let (next, open) =
                        (self.follow(Routine::Route(*next), None), open(&code!(end)));
                    code!(if let #option::Some(end) = #next { #open })
                }
                Some(target) => {
                    let (steps, open) = (
                        target.steps().map(|steps| self.guard(steps)).into_iter(),
                        open(&self.route_end((id, index), target)),
                    );
                    if matches!(target, Target::Pop(_, None)) {
                        code!(if can_pop { #open })
                    } else {
                        code!(#(let steps: usize = #steps;)* #open)
                    }
                }
            };
            let guard = branch
                .guard
                .as_ref()
                .map_or_else(|| code!(true), |guard| self.conduit_guard(id, index + 1, guard));
            code!(if #guard { #body })
        });
        let condition = conduit
            .condition
            .as_ref()
            .map_or_else(|| code!(true), |condition| self.conduit_guard(id, 0, condition));
        let (verdict, end) = (self.verdict(id), self.names.hidden("End"));
        let body = code! {
            if let #support::Route::Untried = #verdict {
                #verdict = 'branches: {
                    if #condition { #(#branches)* }
                    #support::Route::Closed
                };
            }
            #verdict.end()
        };
        self.method(&self.route_parameters(), body).returning(&code!(#option<#end>))
    }

    /// The choice that a rule makes by where its conduit leads.
    pub(super) fn conduit_decision(&self, rule: RuleId, conduit: ConduitId) -> TokenStream {
        let option = &self.names.option;
        let ways = self.moves(rule).chunk_by(|first, second| first.way.branch == second.way.branch);
        let arms = ways.filter_map(|moves| {
            let way = moves[0].way;
            let (end, skip) = (
                self.route_end(way.branch?, way.target),
                self.is_not_skipped(rule, Some(way.target)).into_iter(),
            );
            let decision = self.decision_on_way(moves, way.target.steps().map(|_| code!(steps)));
            Some(code!(#option::Some(#end) #(if #skip)* => #decision,))
        });
        let (route, choice) =
            (self.follow(Routine::Route(conduit), Some(rule)), self.names.hidden("Choice"));
        code!(match #route { #(#arms)* _ => #choice::None })
    }

    /// The actions of the branches that a rule's selection went through.
    pub(super) fn conduit_actions(&self, rule: RuleId) -> Option<TokenStream> {
        let &Target::Conduit(conduit, _) =
            self.graph[rule].target().filter(|_| self.needs.conduits_act)?
        else {
            return None;
        };
        let actions = self.follow(Routine::RouteActions(conduit), Some(rule));
        Some(code!(#actions;))
    }

    pub(super) fn route_actions(&self, id: ConduitId) -> Function {
        let support = &self.names.support;
        let arms = self.graph[id].branches.iter().enumerate().filter_map(|(index, branch)| {
            let (queries, action) = (
                self.queries(&branch.action),
                branch.action.as_ref().map(|action| self.action(action, None)),
            );
            let next = match branch.target {
                Some(Target::Conduit(next, _)) => {
                    Some(self.follow(Routine::RouteActions(next), None))
                }
                _ => None,
            };
            let (is_idle, next) = (action.is_none() && next.is_none(), next.into_iter());
            (!is_idle)
                .then(|| code!(#support::Route::Open(#index, _) => { #queries #action #(#next;)* }))
        });
        let verdict = self.verdict(id);
        self.method(&self.route_parameters(), code!(match #verdict { #(#arms)* _ => {} }))
    }

    pub(super) fn branch_value(
        &self,
        conduit: ConduitId,
        branch: usize,
        number: usize,
    ) -> Function {
        let values = self.graph[conduit].branches[branch].target.iter().flat_map(Target::values);
        let mut function = self.method(&code!(), code!());
        for value in values.filter(|value| value.number == number) {
            let (queries, expression) =
                (self.queries([&value.value]), self.expression(&value.value, None));
            function = self
                .method(&code!(), code!(#queries #expression))
                .returning(&self.field_type(value));
        }
        function
    }
}
