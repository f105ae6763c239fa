//! Stage 4: a [`Checked`] graph to a [`Plan`].
//!
//! Everything that can be decided at compile time is decided here: where each state's contents are
//! stored, what each transition exits and enters, which rules may share a step, and which
//! machinery the machine needs at all. It reports nothing and makes no tokens.

pub mod devices;
pub mod generics;
pub mod layout;
pub mod moves;
pub mod needs;
pub mod sharing;
pub mod typestate;

use devices::Conversations;
use generics::GenericsSplit;
use layout::Layout;
use moves::Move;
use needs::Needs;
use sharing::Sharing;
use typestate::Typestates;

use crate::check::Checked;
use crate::resolve::graph::Graph;

pub struct Plan<'g> {
    pub graph: &'g Graph,
    pub layout: Layout,
    pub generics: GenericsSplit,
    /// For each rule, the transitions that it may turn out to be.
    pub moves: Vec<Vec<Move<'g>>>,
    /// For each rule.
    pub sharing: Vec<Sharing>,
    pub needs: Needs,
    pub typestates: Option<Typestates>,
    pub conversations: Conversations,
}

pub fn plan(Checked(graph): &Checked) -> Plan<'_> {
    let moves: Vec<_> = graph.rule_ids().map(|rule| moves::of_rule(graph, rule)).collect();
    let sharing = sharing::of_rules(graph, &moves);
    let needs = Needs::new(graph, &moves, &sharing);
    let layout = Layout::new(graph, &moves, &needs);
    let generics = GenericsSplit::new(graph, &layout, &needs);
    let typestates = graph.typestate.map(|_| Typestates::new(graph, &moves, &needs));
    let conversations = devices::conversations(graph);
    Plan { graph, layout, generics, moves, sharing, needs, typestates, conversations }
}
