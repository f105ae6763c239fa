//! Saves a machine and loads it again.

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::output::say;

/// All that a save prints when it goes well. A hook that ran would add a line.
pub const LOADED: &str = "loaded an equal machine";

pub trait Format {
    fn save(machine: &impl Serialize) -> Vec<u8>;
    fn load<M: DeserializeOwned>(save: &[u8]) -> Result<M, String>;
}

pub struct Json;
pub struct Ron;
pub struct Postcard;

impl Format for Json {
    fn save(machine: &impl Serialize) -> Vec<u8> {
        serde_json::to_vec(machine).expect("a machine can be saved")
    }

    fn load<M: DeserializeOwned>(save: &[u8]) -> Result<M, String> {
        serde_json::from_slice(save).map_err(|error| error.to_string())
    }
}

impl Format for Ron {
    fn save(machine: &impl Serialize) -> Vec<u8> {
        ron::to_string(machine).expect("a machine can be saved").into()
    }

    fn load<M: DeserializeOwned>(save: &[u8]) -> Result<M, String> {
        ron::de::from_bytes(save).map_err(|error| error.to_string())
    }
}

impl Format for Postcard {
    fn save(machine: &impl Serialize) -> Vec<u8> {
        postcard::to_stdvec(machine).expect("a machine can be saved")
    }

    fn load<M: DeserializeOwned>(save: &[u8]) -> Result<M, String> {
        postcard::from_bytes(save).map_err(|error| error.to_string())
    }
}

pub fn round_trip<F: Format, M: Serialize + DeserializeOwned + PartialEq>(original: &M) -> M {
    let save = F::save(original);
    let loaded = F::load::<M>(&save).unwrap_or_else(|error| refused(&save, &error));
    judge(&save, &F::save(&loaded), loaded == *original);
    loaded
}

fn refused(save: &[u8], error: &str) -> ! {
    println!("{error} in {}", save.escape_ascii());
    panic!("a save does not load");
}

fn judge(save: &[u8], second_save: &[u8], is_equal: bool) {
    let (save_text, second_text) = (save.escape_ascii(), second_save.escape_ascii());
    if save != second_save {
        println!("saved {save_text}, but the loaded machine saves {second_text}");
    } else if is_equal {
        say(LOADED);
    } else {
        println!("loaded an unequal machine from {save_text}");
    }
}
