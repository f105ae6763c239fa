//! The sentry: its duties, and what interrupts them.

use statemachine::state_machine;

use super::combat::Combat;
use super::world::World;

state_machine! {
    pub machine Sentry(world: World) {
        events { Bash }
        time Duration;
        remember 1;
        stack 1;
        initial Patrol;

        on Bash => push Stunned;

        state Patrol {
            enter { world.tell("The sentry walks its round."); }
            when world.player_is_near() => Startled;
            after 3s => Sleep;
        }
        state Sleep {
            enter { world.tell("The sentry nods off."); }
            when world.player_is_near() && world.player.is_running => Startled;
            after 5s => Patrol;
        }

        /// Forgotten, so that `last` leads from `Fight` to the duty before it.
        #[forget]
        state Startled {
            enter { world.tell("\"Who goes there?\""); }
            after 500ms => Fight;
        }
        state Fight runs Combat {
            on done => last do world.tell("The sentry sheathes its sword.");
        }

        state Stunned {
            enter { world.tell("The sentry sees stars."); }
            // Starts the stun anew, where a second `push` would find the stack full.
            on Bash => Stunned;
            after 1500ms => pop;
        }
    }
}
