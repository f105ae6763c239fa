//! Saving and loading change nothing, so all there is to do is to tally what was saved.

use super::{Machine, States, World};
use crate::feature::Feature;
use crate::rig::saving::LOADED;

impl Machine<'_> {
    pub(super) fn save(&mut self) {
        self.tally_saved();
        self.world.print(LOADED.into());
    }

    fn tally_saved(&mut self) {
        self.world.saw_if(!self.kept.is_empty(), Feature::SavedKeptEvent);
        self.world.saw_if(self.kept.iter().any(|it| it.deadline.is_some()), Feature::SavedBuffered);
        // A real machine has records only where history is used, so these count when they are read.
        for record in self.records.values_mut() {
            record.was_saved = true;
        }
        tally_states(self.world, &mut self.active, Feature::SavedMounted);
    }
}

fn tally_states(world: &World, states: &mut States, if_mounted: Feature) {
    for live in states.values_mut() {
        world.saw_if(!live.ring.is_empty(), Feature::SavedRing);
        world.saw_if(live.timers.iter().any(|it| it.fired || it.held_back), Feature::SavedTimer);
        for timer in &mut live.timers {
            timer.meanwhile.saved = true;
        }
        for frame in &mut live.frames {
            world.saw(Feature::SavedFrame);
            tally_states(world, frame, Feature::SavedSuspendedMounted);
        }
        if let Some(mounted) = &mut live.mounted {
            world.saw(if_mounted);
            mounted.tally_saved();
        }
    }
}
