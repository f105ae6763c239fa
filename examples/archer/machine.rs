//! The archer: how it moves and how it shoots, side by side.

use statemachine::state_machine;

use super::geometry::Vec2;
use super::world::{JUMP_TIME, RUN_SPEED, WALK_SPEED, World};

state_machine! {
    pub machine Archer(world: World) {
        delegates {
            stride(step: Vec2); run(); jump(); orbit(); turn(angle: f32);
            point(at: Vec2); free_aim(); aim(); draw(); loose();
        }
        initial Playing;

        parallel Playing {
            when world.gate_is_open => Won;
            when world.body.hearts == 0 => Lost;
            bind point(at) do world.point_at(at);
            bind free_aim() do world.free_aim = !world.free_aim;

            state Locomotion {
                initial Walk;

                state Walk {
                    bind stride(step) do world.move_archer(step * WALK_SPEED);
                    bind run() => Run;
                    bind jump() => Jump { speed: WALK_SPEED };
                    bind orbit() => Orbit;
                }
                state Run {
                    bind stride(step) do world.move_archer(step * RUN_SPEED);
                    bind run() => Walk;
                    bind jump() => Jump { speed: RUN_SPEED };
                    bind orbit() => Orbit;
                }
                state Jump {
                    data speed: f32;
                    bind stride(step) do world.move_archer(step * *speed);
                    update(_dt) { world.body.leap(time_in!(Jump)); }
                    after JUMP_TIME if *speed > WALK_SPEED => Run;
                    after JUMP_TIME => Walk;
                    exit { world.body.height = 0.0; }
                }
                /// Binds no `stride`, and that is all it takes to switch movement off.
                state Orbit {
                    enter { world.time_scale = 0.1; }
                    exit { world.time_scale = 1.0; }
                    bind turn(angle) do world.camera.turn(angle);
                    bind orbit() => Walk;
                }
            }

            state Mechanics {
                initial AimReady;
                always if is_in!(Run) => Empty;
                update(dt) { world.quiver.refill(dt); }

                state Empty { always if is_in!(Walk) => AimReady; }
                state AimReady {
                    bind aim() if world.free_aim => FreeAim;
                    bind aim() => AutoAim;
                }
                state Aiming {
                    initial AutoAim;
                    pub data drawn: bool = false;
                    bind aim() => AimReady;
                    // Entering anew restarts the clock, so `after` times the hold.
                    bind draw() if !*drawn && world.quiver.arrows() > 0 => Aiming { drawn: true };
                    after 250ms if *drawn => PrecisionAim;
                    bind loose() if *drawn => Aiming;

                    state AutoAim {
                        always if world.free_aim => FreeAim;
                        always if world.auto_aim().is_none() => AimReady;
                        bind loose() if *drawn do world.shoot_enemy();
                    }
                    state FreeAim {
                        always if !world.free_aim => AutoAim;
                        bind loose() if *drawn do world.shoot_pointer();
                    }
                    state PrecisionAim { bind loose() do world.shoot_piercing(); }
                }
            }
        }
        final Won;
        final Lost;
    }
}
