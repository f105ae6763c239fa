//! Stage 4: a [`Checked`] graph to a [`Plan`].
//!
//! Everything that can be decided at compile time is decided here: where each state's contents are
//! stored, who gets a trigger next, the operations of each step, and which machinery the machine
//! needs at all. It reports nothing and makes no tokens.

pub mod choices;
pub mod devices;
pub mod duties;
pub mod generics;
pub mod layout;
pub mod moves;
pub mod needs;
pub mod passing;
pub mod selection;
pub mod sharing;
pub mod size;
pub mod splicing;
pub mod step;
pub mod strides;
pub mod typestate;
pub mod writes;

use choices::Bundle;
use devices::Conversations;
use duties::Duties;
use generics::GenericsSplit;
use layout::Layout;
use moves::Move;
use needs::Needs;
use passing::Passing;
use selection::Selection;
use sharing::Sharing;
use size::Size;
use splicing::Splicing;
use typestate::Typestates;

use crate::check::Checked;
use crate::resolve::graph::{Graph, RuleId};

pub struct Plan<'g> {
    pub graph: &'g Graph,
    pub size: Size,
    pub layout: Layout,
    pub generics: GenericsSplit,
    pub selection: Selection<'g>,
    pub duties: Duties<'g>,
    /// For each rule, the transitions that it may turn out to be.
    moves: Vec<Vec<Move<'g>>>,
    pub bundles: Vec<Bundle>,
    /// For each rule.
    pub sharing: Vec<Sharing>,
    pub passing: Passing,
    pub needs: Needs,
    pub splicing: Option<Splicing<'g>>,
    pub typestates: Option<Typestates>,
    pub conversations: Conversations,
}

pub fn plan(Checked(graph): &Checked) -> Plan<'_> {
    let size = Size::of(graph);
    let mut moves: Vec<_> = graph.rule_ids().map(|rule| moves::of_rule(graph, rule)).collect();
    let sharing = sharing::of_rules(graph, &moves);
    let bundles = choices::assign(graph, &mut moves, &sharing);
    let needs = Needs::new(graph, &moves, &sharing);
    let layout = Layout::new(graph, &moves, &needs);
    let selection = Selection::new(graph, &sharing, &needs, size);
    Plan {
        generics: GenericsSplit::new(graph, &layout, &needs),
        duties: Duties::new(graph, &layout, &needs),
        splicing: Splicing::new(graph, &needs, size),
        typestates: graph.typestate.map(|_| Typestates::new(graph, &moves, &needs)),
        passing: Passing::new(graph, &sharing),
        conversations: devices::conversations(graph),
        graph,
        size,
        layout,
        selection,
        moves,
        bundles,
        sharing,
        needs,
    }
}

impl<'g> Plan<'g> {
    pub fn moves_of(&self, rule: RuleId) -> &[Move<'g>] {
        &self.moves[rule.0]
    }

    /// A move for each choice of `rule`, in their order. That of a bundle stands for all its ways.
    pub fn choices_of(&self, rule: RuleId) -> Vec<&Move<'g>> {
        let mut choices = Vec::new();
        for way in self.moves_of(rule) {
            if way.choice == choices.len() {
                choices.push(way);
            }
        }
        choices
    }

    pub fn is_shared(&self, rule: RuleId) -> bool {
        self.sharing[rule.0].is_shared
    }
}
