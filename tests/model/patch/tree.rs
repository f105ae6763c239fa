//! Random definitions in which every state logs its hooks and can be reached by an event.

use std::fmt::Write;

use fastrand::Rng;

#[derive(Clone, Default, PartialEq)]
pub struct Node {
    pub id: u32,
    pub is_parallel: bool,
    pub children: Vec<Node>,
    pub fields: Vec<u32>,
    pub timers: Vec<Timer>,
    pub stack: usize,
    pub ring: usize,
    /// Of a machine.
    pub queue: usize,
    /// The machine that a leaf runs.
    pub mounted: Option<Box<Node>>,
}

#[derive(Clone, PartialEq)]
pub struct Timer {
    pub id: u32,
    pub length: u32,
    pub repeats: bool,
}

pub struct Maker {
    pub random: Rng,
    last_id: u32,
    /// No two timers get one length, or nothing could tell a replaced timer from an edited one.
    lengths: Vec<u32>,
}

impl Maker {
    pub fn new(seed: u64) -> Self {
        let mut random = Rng::with_seed(seed);
        let mut lengths = (1..=100).collect::<Vec<_>>();
        random.shuffle(&mut lengths);
        Self { random, last_id: 0, lengths }
    }

    pub fn id(&mut self) -> u32 {
        self.last_id += 1;
        self.last_id
    }

    pub fn length(&mut self) -> u32 {
        self.lengths.pop().expect("a definition has fewer timers")
    }

    pub fn timer(&mut self) -> Timer {
        Timer { id: self.id(), length: self.length(), repeats: self.random.u8(..4) == 0 }
    }

    pub fn machine(&mut self, depth: usize) -> Node {
        let mut machine = Node { id: self.id(), queue: 3, ..Node::default() };
        self.give_children(&mut machine, depth, false);
        machine
    }

    pub fn state(&mut self, depth: usize) -> Node {
        let mut state = Node { id: self.id(), ..Node::default() };
        state.fields = (0..self.random.usize(..3)).map(|_| self.id()).collect();
        state.timers =
            (0..self.random.usize(..4).saturating_sub(1)).map(|_| self.timer()).collect();
        match self.random.u8(..8) {
            _ if depth == 0 => {}
            0..3 => self.give_children(&mut state, depth, false),
            3..6 => self.give_children(&mut state, depth, true),
            6 => state.mounted = Some(Box::new(self.machine(depth))),
            _ => {}
        }
        state
    }

    pub fn give_children(&mut self, state: &mut Node, depth: usize, is_parallel: bool) {
        state.is_parallel = is_parallel;
        state.children = (0..2).map(|_| self.state(depth - 1)).collect();
        [state.stack, state.ring] = [2, 3].map(|size| if self.random.bool() { size } else { 0 });
    }
}

impl Node {
    pub fn is_compound(&self) -> bool {
        !self.is_parallel && !self.children.is_empty()
    }

    /// Its children, or the machine that it runs.
    pub fn inner(&self) -> impl Iterator<Item = &Node> {
        self.children.iter().chain(self.mounted.as_deref())
    }

    /// Itself and all that is inside it, in mounted machines too.
    pub fn all(&self) -> Vec<&Node> {
        [self].into_iter().chain(self.inner().flat_map(Self::all)).collect()
    }

    pub fn find(&mut self, id: u32) -> Option<&mut Node> {
        if self.id == id {
            return Some(self);
        }
        self.children.iter_mut().chain(self.mounted.as_deref_mut()).find_map(|inner| inner.find(id))
    }

    /// The definitions of all the machines, which derive `Serialize` after these.
    pub fn source(&self, derives: &str) -> String {
        let machines = self.all().into_iter().filter(|node| node.queue > 0);
        machines.fold(String::new(), |source, machine| {
            let (id, queue, body) = (machine.id, machine.queue, machine.body());
            format!(
                "{source}state_machine! {{\n#[derive({derives}Serialize)]\n\
                 #[allow(unreachable_state, shadowed_rule)]\npub machine M{id}(log: Log) {{\n\
                 events = Event; time u32; queue {queue}; fault(_) {{}} defer Keep;\n{body}}} }}\n"
            )
        })
    }

    fn body(&self) -> String {
        let (id, mut text) = (self.id, String::new());
        let mut line = |line: String| writeln!(text, "{line}").expect("a string takes it");
        for hook in ["enter", "exit", "suspend", "resume"].into_iter().filter(|_| self.queue == 0) {
            line(format!("{hook} {{ log.push(({hook:?}, {id})); }}"));
        }
        line(format!("update(_) {{ log.push((\"update\", {id})); }}"));
        for field in &self.fields {
            line(format!("data f{field}: u32 = {field}; update(_) {{ *f{field} += 1; }}"));
        }
        for Timer { id, length, repeats } in &self.timers {
            let keyword = if *repeats { "every" } else { "after" };
            line(format!("{keyword} {length} do log.push(({keyword:?}, {id}));"));
        }
        if let Some(machine) = &self.mounted {
            let ids = machine.all().iter().map(|node| node.id).collect::<Vec<_>>();
            line(format!("forward To(_, id) if {ids:?}.contains(&id);"));
        }
        if self.is_compound() {
            line(format!("initial S{};", self.children[0].id));
            if self.stack > 0 {
                line(format!("stack {}; on To(Way::Pop, {id}) => pop;", self.stack));
            }
            if self.ring > 0 {
                line(format!("remember {}; on To(Way::Last, {id}) => last;", self.ring));
            }
        }
        for child in &self.children {
            let id = child.id;
            if self.is_compound() {
                line(format!("on To(Way::Enter, {id}) => S{id};"));
                if self.stack > 0 {
                    line(format!("on To(Way::Push, {id}) => push S{id};"));
                }
                if !child.children.is_empty() && id % 3 > 0 {
                    line(format!(
                        "on To(Way::Back, {id}) => {}history S{id};",
                        if id % 3 == 1 { "deep " } else { "" }
                    ));
                }
            }
            let keyword =
                if child.is_parallel && !child.children.is_empty() { "parallel" } else { "state" };
            let runs = child
                .mounted
                .as_ref()
                .map_or(String::new(), |machine| format!("runs M{}", machine.id));
            line(format!("{keyword} S{id} {runs} {{\n{}}}", child.body()));
        }
        text
    }
}
