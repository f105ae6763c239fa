//! The context of every device: the hero, and what has become of the world.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize};

pub const FULL_HEALTH: u32 = 12;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Game {
    pub name: String,
    pub health: u32,
    pub gold: u32,
    pub bag: BTreeMap<Item, u32>,
    pub has_found_purse: bool,
    pub has_beaten_troll: bool,
    /// What has happened since the last frame. The front end prints it and clears it.
    pub news: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Item {
    Crepe,
    Potion,
    Sword,
}

impl Game {
    pub fn new() -> Self {
        Self {
            name: String::new(),
            health: FULL_HEALTH,
            gold: 12,
            bag: BTreeMap::new(),
            has_found_purse: false,
            has_beaten_troll: false,
            news: Vec::new(),
        }
    }

    pub fn tell(&mut self, news: impl Into<String>) {
        self.news.push(news.into());
    }

    pub fn affordable(&self, item: Item) -> u32 {
        self.gold / item.price()
    }

    pub fn buy(&mut self, item: Item, count: u32) {
        self.gold -= count * item.price();
        *self.bag.entry(item).or_default() += count;
        self.tell(format!("You put {count} x {item} in your bag."));
    }

    pub fn consume(&mut self, item: Item) {
        self.bag.entry(item).and_modify(|count| *count -= 1);
        self.bag.retain(|_, count| *count > 0);
        self.health = FULL_HEALTH.min(self.health + item.healing());
        self.tell(format!("The {item} leaves you with {} health.", self.health));
    }

    pub fn damage(&self) -> u32 {
        if self.bag.contains_key(&Item::Sword) { 5 } else { 2 }
    }
}

impl Item {
    pub const ALL: [Self; 3] = [Self::Crepe, Self::Potion, Self::Sword];

    pub fn price(self) -> u32 {
        match self {
            Self::Crepe => 1,
            Self::Potion => 4,
            Self::Sword => 15,
        }
    }

    pub fn healing(self) -> u32 {
        match self {
            Self::Crepe => 2,
            Self::Potion => 8,
            Self::Sword => 0,
        }
    }
}

impl fmt::Display for Item {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Crepe => "Crêpe",
            Self::Potion => "Potion",
            Self::Sword => "Sword",
        })
    }
}

/// The options of a menu of items, and a way out of it.
pub fn items_or(
    way_out: &str,
    items: impl IntoIterator<Item = Item>,
) -> impl Iterator<Item = (String, Option<Item>)> {
    let items = items.into_iter().map(|item| (item.to_string(), Some(item)));
    items.chain([(way_out.to_owned(), None)])
}
