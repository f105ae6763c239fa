//! What a patch may do to a definition.

use super::tree::{Maker, Node};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Edit {
    GiveChildren,
    /// Or a region.
    AddChild,
    Reorder,
    Wrap,
    Mount,
    AddField,
    AddTimer,
    RemoveTimer,
    ReorderTimers,
    Retune,
    Shrink,
    Remove,
    RemoveChildren,
    Move,
    SwitchKind,
    Unmount,
    RemoveField,
}

use Edit::{
    AddChild, AddField, AddTimer, GiveChildren, Mount, Move, Remove, RemoveChildren, RemoveField,
    RemoveTimer, Reorder, ReorderTimers, Retune, Shrink, SwitchKind, Unmount, Wrap,
};

impl Edit {
    pub const ALL: [Self; 17] = [
        GiveChildren,
        AddChild,
        Reorder,
        Wrap,
        Mount,
        AddField,
        AddTimer,
        RemoveTimer,
        ReorderTimers,
        Retune,
        Shrink,
        Remove,
        RemoveChildren,
        Move,
        SwitchKind,
        Unmount,
        RemoveField,
    ];

    /// Whether a save may then have the user's values in it with no place for them.
    pub fn strands_values(self) -> bool {
        matches!(self, Remove | RemoveChildren | Move | SwitchKind | Unmount | RemoveField)
    }

    /// Makes this edit at a random state, and tells whether there was one that it fits.
    pub fn apply(self, machine: &mut Node, maker: &mut Maker) -> bool {
        let mut ids = machine.all().iter().map(|node| node.id).collect::<Vec<_>>();
        maker.random.shuffle(&mut ids);
        ids.into_iter()
            .any(|id| self.apply_at(machine.find(id).expect("it was just listed"), maker))
    }

    fn apply_at(self, node: &mut Node, maker: &mut Maker) -> bool {
        let (children, timers, is_machine) =
            (node.children.len(), node.timers.len(), node.queue > 0);
        let is_bare = children == 0 && node.mounted.is_none();
        let (child, timer) =
            (maker.random.usize(..children.max(1)), maker.random.usize(..timers.max(1)));
        match self {
            GiveChildren if is_bare => {
                let is_parallel = maker.random.bool();
                maker.give_children(node, 1, is_parallel);
            }
            AddChild if children > 0 => node.children.insert(child, maker.state(1)),
            Reorder if children > 1 => node.children.reverse(),
            Wrap if children > 0 => {
                let inner = std::mem::take(&mut node.children[child]);
                node.children[child] = Node { children: vec![inner], ..maker.state(0) };
            }
            Mount if is_bare => node.mounted = Some(Box::new(maker.machine(1))),
            AddField => node.fields.push(maker.id()),
            AddTimer if timers > 0 => node.timers.insert(timer, maker.timer()),
            RemoveTimer if timers > 1 => drop(node.timers.remove(timer)),
            ReorderTimers if timers > 1 => node.timers.reverse(),
            Retune if timers > 0 => node.timers[timer].length = maker.length(),
            Shrink if is_machine => shrink(node),
            Remove if children > 1 => drop(node.children.remove(child)),
            RemoveChildren if children > 0 && !is_machine => node.children.clear(),
            Move if is_machine => return move_within(node, maker),
            SwitchKind if children > 0 && !is_machine => node.is_parallel ^= true,
            Unmount if node.mounted.is_some() => node.mounted = None,
            RemoveField if !node.fields.is_empty() => drop(node.fields.pop()),
            _ => return false,
        }
        true
    }
}

fn shrink(node: &mut Node) {
    [node.stack, node.ring, node.queue] =
        [node.stack, node.ring, node.queue].map(|size| size.min(1));
    node.children.iter_mut().chain(node.mounted.as_deref_mut()).for_each(shrink);
}

fn parents(node: &Node) -> Vec<u32> {
    let own = (!node.children.is_empty()).then_some(node.id);
    own.into_iter().chain(node.children.iter().flat_map(parents)).collect()
}

fn move_within(machine: &mut Node, maker: &mut Maker) -> bool {
    let source = maker.random.choice(parents(machine)).and_then(|id| machine.find(id));
    let Some(source) = source.filter(|source| source.children.len() > 1) else { return false };
    let moved = source.children.remove(maker.random.usize(..source.children.len()));
    let target = maker.random.choice(parents(machine)).and_then(|id| machine.find(id));
    target.expect("the machine is a parent").children.push(moved);
    true
}
