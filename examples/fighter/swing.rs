//! One attack. The fighter mounts it three times, each with other frame data.

use serde::{Deserialize, Serialize};
use statemachine::state_machine;

use super::body::Body;
use super::tuning::Blow;

state_machine! {
    #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
    pub machine Swing(body: Body) {
        time u32;
        delegates { can_cancel() -> bool = false; }
        data blow: Blow;
        initial Startup;

        state Startup { after blow.startup => Active; }
        state Active {
            enter { body.blow = Some(*blow); }
            exit { body.blow = None; }
            after blow.active => CancelWindow;
        }
        state CancelWindow {
            bind can_cancel() return true;
            after blow.cancel_window => Recovery;
        }
        state Recovery { after blow.recovery => Over; }
        final Over;
    }
}
