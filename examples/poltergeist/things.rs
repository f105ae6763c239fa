//! What the ghost can possess.

use serde::{Deserialize, Serialize};
use statemachine::dynamic::Nested;

use super::ghost::Power;

/// The ghost's context. Each type of thing answers the same urges in its own way.
pub trait Thing {
    /// The states that the ghost has while it is in this thing.
    fn powers(&self) -> Vec<(&'static str, Power)>;
    fn rattle(&mut self);
    fn heave(&mut self);
    fn slump(&mut self);
    /// What it has done since the last call.
    fn take_deeds(&mut self) -> Vec<String>;
    fn save(&self) -> SavedThing;
}

#[derive(Serialize, Deserialize)]
pub enum SavedThing {
    Teapot(Teapot),
    Armour(Armour),
}

impl SavedThing {
    pub fn load(self) -> Box<dyn Thing> {
        match self {
            Self::Teapot(teapot) => Box::new(teapot),
            Self::Armour(armour) => Box::new(armour),
        }
    }
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Teapot {
    cups_poured: u32,
    deeds: Vec<String>,
}

impl Thing for Teapot {
    fn powers(&self) -> Vec<(&'static str, Power)> {
        vec![("rattle", Power::Rattle), ("pour", Power::Heave { seconds: 2.0 })]
    }

    fn rattle(&mut self) {
        self.deeds.push("The teapot's lid chatters.".into());
    }

    fn heave(&mut self) {
        self.cups_poured += 1;
        self.deeds.push(format!("The teapot rises and pours cup {}.", self.cups_poured));
    }

    fn slump(&mut self) {
        self.deeds.push("The teapot drops onto its tray.".into());
    }

    fn take_deeds(&mut self) -> Vec<String> {
        std::mem::take(&mut self.deeds)
    }

    fn save(&self) -> SavedThing {
        SavedThing::Teapot(self.clone())
    }
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Armour {
    paces: u32,
    deeds: Vec<String>,
}

impl Thing for Armour {
    fn powers(&self) -> Vec<(&'static str, Power)> {
        vec![("rampage", Power::Rampage(Nested::new(())))]
    }

    fn rattle(&mut self) {
        self.deeds.push("The armour's visor clanks shut.".into());
    }

    fn heave(&mut self) {
        self.paces += 1;
        self.deeds.push(format!("The armour takes pace {}.", self.paces));
    }

    fn slump(&mut self) {
        self.deeds.push(format!("The armour collapses after {} paces.", self.paces));
    }

    fn take_deeds(&mut self) -> Vec<String> {
        std::mem::take(&mut self.deeds)
    }

    fn save(&self) -> SavedThing {
        SavedThing::Armour(self.clone())
    }
}
