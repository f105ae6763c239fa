//! One character and its registry, addressed by name, with a log of what happens.

use statemachine::abilities::{
    Actor, AnyBody, Application, Character, Definition, EffectEnding, Ending, Names, Notice,
    Refusal, Registry, Run, Stack, Tag,
};

pub type Log = Vec<String>;
pub type Spell = AnyBody<Log>;

pub struct Game {
    pub registry: Registry<Spell>,
    pub hero: Character<Spell>,
    /// The bodies' world.
    pub log: Log,
    heard: Vec<Notice>,
}

impl Game {
    pub fn new(definitions: impl IntoIterator<Item = Definition>) -> Self {
        Self::with(Registry::new(), definitions)
    }

    /// The hero is granted every ability.
    pub fn with(mut registry: Registry<Spell>, more: impl IntoIterator<Item = Definition>) -> Self {
        registry.define_all(more).unwrap();
        let mut hero = Character::new();
        registry.abilities().for_each(|ability| hero.grant(ability, &registry).unwrap());
        Self { registry, hero, log: Log::new(), heard: Vec::new() }
    }

    /// With the definitions of a TOML file.
    pub fn of(file: &str) -> Self {
        let mut registry = Registry::new();
        registry.load(file, toml::from_str).unwrap();
        Self::with(registry, [])
    }

    pub fn tag(&mut self, path: &str) -> Tag {
        self.registry.tag(path).unwrap()
    }

    pub fn act<T>(&mut self, call: impl FnOnce(&mut Actor<'_, Spell, Log>) -> T) -> T {
        let mut observer = |notice| self.heard.push(notice);
        call(&mut self.hero.actor(&self.registry, &mut self.log).observed_by(&mut observer))
    }

    /// Also makes sure that asking gives the same answer as trying.
    pub fn start(&mut self, ability: &str) -> Result<Run, Refusal> {
        let ability = self.tag(ability);
        let forecast = self.hero.check(ability, &self.registry);
        let answer = self.act(|actor| actor.try_start(ability));
        assert_eq!(forecast, answer.map(|_| ()));
        answer
    }

    pub fn refusal(&mut self, ability: &str) -> String {
        self.start(ability).unwrap_err().describe(self.registry.names()).to_string()
    }

    pub fn commit(&mut self, run: Run) -> Result<(), Refusal> {
        self.act(|actor| actor.commit(run))
    }

    pub fn finish(&mut self, run: Run) -> Option<Ending> {
        self.act(|actor| actor.finish(run))
    }

    /// Starts, commits and finishes.
    pub fn perform(&mut self, ability: &str) {
        let run = self.start(ability).unwrap();
        self.commit(run).unwrap();
        self.finish(run);
    }

    pub fn update(&mut self, dt: f32) {
        self.act(|actor| actor.update(dt));
    }

    pub fn add(&mut self, path: &str) -> Tag {
        let tag = self.tag(path);
        self.hero.tags.add(tag, self.registry.names());
        tag
    }

    pub fn add_for(&mut self, path: &str, seconds: f32) -> Tag {
        let tag = self.tag(path);
        self.hero.tags.add_for(tag, seconds, self.registry.names());
        tag
    }

    pub fn set_stat(&mut self, path: &str, amount: f32) -> Tag {
        let stat = self.tag(path);
        self.hero.stats.set(stat, amount);
        stat
    }

    pub fn set_items(&mut self, path: &str, count: u32) -> Tag {
        let item = self.tag(path);
        self.hero.inventory.set(item, count);
        item
    }

    pub fn stat(&self, path: &str) -> f32 {
        self.hero.stats.get(self.registry.names()[path])
    }

    pub fn base(&self, path: &str) -> f32 {
        self.hero.stats.base(self.registry.names()[path])
    }

    pub fn try_apply(&mut self, effect: impl Into<Application>) -> Result<Stack, Refusal> {
        self.act(|actor| actor.effects().apply(effect))
    }

    pub fn apply(&mut self, effect: &str) -> Stack {
        self.try_apply(self.registry.names()[effect]).unwrap()
    }

    pub fn remove(&mut self, stack: Stack) -> bool {
        self.act(|actor| actor.effects().remove_stack(stack))
    }

    /// Of each stack, the oldest first.
    pub fn times_left(&self) -> Vec<f32> {
        self.hero.active_effects().iter().map(|stack| stack.time_left).collect()
    }

    pub fn is_running(&self, ability: &str) -> bool {
        self.hero.abilities.run_of(self.registry.names()[ability]).is_some()
    }

    /// The held paths, sorted, each as often as it is held.
    pub fn held(&self) -> Vec<&str> {
        let paths = self
            .hero
            .tags
            .iter()
            .flat_map(|(tag, count)| (0..count).map(move |_| self.registry.names().path(tag)));
        let mut paths: Vec<_> = paths.collect();
        paths.sort_unstable();
        paths
    }

    /// The notices since the last call.
    pub fn heard(&mut self) -> Vec<String> {
        self.heard.drain(..).map(|notice| line(notice, self.registry.names())).collect()
    }
}

fn line(notice: Notice, names: &Names) -> String {
    let path = |run: Run| names.path(run.ability());
    match notice {
        Notice::Started(run) => format!("{} started", path(run)),
        Notice::Refused(tag, why) => {
            format!("{} refused: {}", names.path(tag), why.describe(names))
        }
        Notice::Committed(run) => format!("{} committed", path(run)),
        Notice::CommitRefused(run, why) => format!("{} unpaid: {}", path(run), why.describe(names)),
        Notice::Ended(run, Ending::Finished) => format!("{} finished", path(run)),
        Notice::Ended(run, Ending::Canceled { by: None }) => format!("{} cancelled", path(run)),
        Notice::Ended(run, Ending::Canceled { by: Some(tag) }) => {
            format!("{} cancelled by {}", path(run), names.path(tag))
        }
        Notice::EffectApplied { effect, .. } => format!("{} applied", names.path(effect)),
        Notice::EffectRefused(effect, why) => {
            format!("{} refused: {}", names.path(effect), why.describe(names))
        }
        Notice::EffectTicked { effect, .. } => format!("{} ticked", names.path(effect)),
        Notice::EffectEnded { effect, ending: EffectEnding::Removed { by }, .. } => {
            let by = by.map(|by| format!(" by {}", names.path(by)));
            format!("{} removed{}", names.path(effect), by.unwrap_or_default())
        }
        Notice::EffectEnded { effect, ending, .. } => {
            format!("{} {}", names.path(effect), format!("{ending:?}").to_lowercase())
        }
        Notice::StatAtMin(stat) => format!("{} at min", names.path(stat)),
        Notice::StatAtMax(stat) => format!("{} at max", names.path(stat)),
        other => panic!("unexpected {other:?}"),
    }
}
