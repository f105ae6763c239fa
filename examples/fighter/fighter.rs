//! The fighter. One region says what it does, and two small ones count down beside that.

use serde::{Deserialize, Serialize};
use statemachine::state_machine;

use super::body::Body;
use super::swing::Swing;
use super::tuning::Blow;

state_machine! {
    #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
    pub machine Fighter(body: Body) {
        time u32;
        #[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
        events { Jump, Attack, Dash, Hit(Blow) }
        delegates { animation() -> &'static str = "knocked out"; }
        dry_run;
        initial Fighting;

        parallel Fighting {
            // A press that no state can use yet waits a few frames for one that can.
            defer Jump | Attack for body.tuning.input_buffer;
            when body.is_lost() => KnockedOut;

            state Action {
                initial Standing;
                update(_) { if !is_in!(Hanging | Dashing) { body.fall(); } }
                on Hit(blow) if !is_in!(Invulnerable | Dashing) => TakeHit(blow);

                conduit TakeHit(blow: Blow) {
                    if blow.damage >= body.health => KnockedOut do body.health = 0;
                    else => Stunned { frames: blow.stun } do body.health -= blow.damage;
                }
                conduit Resume {
                    if body.is_on_ground() => Standing;
                    else => Falling;
                }

                state Free {
                    initial Standing;
                    update(_) { body.steer(); }
                    on Dash if is_in!(DashReady) => Dashing;

                    state Grounded {
                        initial Standing;
                        when !body.is_on_ground() => Coyote;
                        on Jump => Rising;
                        on Attack => Jab;

                        state Standing {
                            bind animation() return "idle";
                            when body.stick != 0 => Running;
                        }
                        state Running {
                            bind animation() return "run";
                            when body.stick == 0 => Standing;
                        }
                    }
                    state Airborne {
                        initial Falling;
                        bind animation() return "fall";
                        when body.is_on_ground() => Standing;

                        state Coyote {
                            on Jump => Rising;
                            after body.tuning.coyote_time => Falling;
                        }
                        state Rising {
                            bind animation() return "jump";
                            enter { body.rise = body.tuning.jump_speed; }
                            when body.rise <= 0 => Falling;
                        }
                        state Falling { when body.is_at_ledge() => Hanging; }
                    }
                }
                state Combo {
                    initial Jab;
                    on done(Jab) => Resume;
                    on done(Cross) => Resume;
                    on done(Uppercut) => Resume;

                    state Jab runs swing: Swing(body.tuning.jab) {
                        bind animation() return "jab";
                        on Attack if swing.can_cancel(body) => Cross;
                    }
                    state Cross runs swing: Swing(body.tuning.cross) {
                        bind animation() return "cross";
                        on Attack if swing.can_cancel(body) => Uppercut;
                    }
                    state Uppercut runs swing: Swing(body.tuning.uppercut) {
                        bind animation() return "uppercut";
                        on Jump if swing.can_cancel(body) => Rising;
                    }
                }
                state Dashing {
                    bind animation() return "dash";
                    update(_) { body.dash(); }
                    after body.tuning.dash_time => Resume;
                }
                state Hanging {
                    bind animation() return "hang";
                    enter { body.hang(); }
                    on Jump => Rising;
                    after body.tuning.longest_hang => Falling;
                }
                state Stunned {
                    data frames: u32;
                    bind animation() return "stunned";
                    after *frames => GettingUp;
                }
                state GettingUp {
                    bind animation() return "get up";
                    after body.tuning.getting_up => Resume;
                }
            }

            state DashCooldown {
                initial DashReady;
                state DashReady { always if is_in!(Dashing) => DashSpent; }
                state DashSpent { after body.tuning.dash_cooldown => DashReady; }
            }

            state Protection {
                initial Vulnerable;
                state Vulnerable { always if is_in!(GettingUp | Hanging) => Invulnerable; }
                state Invulnerable { after body.tuning.invulnerability => Vulnerable; }
            }
        }
        final KnockedOut;
    }
}
