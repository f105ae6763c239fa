use statemachine::state_machine;

use crate::log::{Log, Token};

state_machine! {
    machine Link(cx: Log) {
        events { Dial, Accept, Again, Hang { attempts: u8 } }
        data calls: u32 = 0;
        initial Idle;

        state Idle {
            on Dial => (Busy { attempts: 5 }, Dialing { socket: cx.token("socket") }) do *calls += 1;
        }
        state Busy {
            data attempts: u8;
            data line: Token = cx.token("line");
            initial Dialing { socket: cx.token("spare") };
            enter { cx.say(format!("+busy:{attempts}:{}", line.name)); }
            on Hang { attempts } => Idle do cx.say(format!("hang:{attempts}"));

            state Dialing {
                data socket: Token;
                data tone: Token = cx.token("tone");
                exit { cx.say(format!("-dialing:{}", tone.name)); }
                on Again if *attempts > 0 => Dialing { socket: take!(socket) } do *attempts -= 1;
                on Accept => Talking { socket: take!(socket) }
                    do cx.say(format!("accept:{}:{}:{}", socket.name, tone.name, is_in!(Dialing)));
            }
            state Talking {
                data socket: Token;
                enter { cx.say(format!("+talking:{}", socket.name)); }
            }
        }
    }
}

fn dialing() -> (Link, Log) {
    let mut log = Log::default();
    let mut link = Link::start(&mut log);
    link.send(LinkEvent::Dial, &mut log);
    assert_eq!(log.take(), "new:socket new:line new:tone +busy:5:line", "fields, defaults, hooks");
    (link, log)
}

#[test]
fn take_moves_a_field_into_the_next_state() {
    let (mut link, mut log) = dialing();
    link.send(LinkEvent::Accept, &mut log);
    assert_eq!(log.take(), "-dialing:tone accept:socket:tone:true drop:tone +talking:socket");
}

#[test]
fn old_data_is_dropped_before_new_defaults_are_made() {
    let (mut link, mut log) = dialing();
    link.send(LinkEvent::Again, &mut log);
    assert_eq!(log.take(), "-dialing:tone drop:tone new:tone");
    assert_eq!(link.data::<LinkBusyData>().unwrap().attempts, 4);
}

#[test]
fn a_binding_shadows_a_field_and_data_outlives_the_action() {
    let (mut link, mut log) = dialing();
    link.send(LinkEvent::Hang { attempts: 9 }, &mut log);
    assert_eq!(log.take(), "-dialing:tone hang:9 drop:socket drop:tone drop:line");
}

#[test]
fn data_is_visible_from_outside_while_its_state_is_active() {
    let (mut link, mut log) = dialing();
    assert_eq!(link.data::<LinkData>().unwrap().calls, 1);
    assert!(link.data::<LinkTalkingData>().is_none());
    link.data_mut::<LinkBusyData>().unwrap().attempts = 0;
    assert_eq!(link.send(LinkEvent::Again, &mut log), statemachine::Outcome::Ignored);
}

#[test]
fn a_machine_is_safe_to_drop_after_a_panic_in_an_action() {
    state_machine! {
        machine Fragile(cx: Log) {
            events { Go }
            initial First;
            state First {
                data kept: Token = cx.token("kept");
                data moved: Token = cx.token("moved");
                on Go => Second do { let _moved = take!(moved); panic!("with {}", kept.name); }
            }
            state Second;
        }
    }
    let log = &mut Log::default();
    let mut fragile = Fragile::start(log);
    log.take();
    let send = std::panic::AssertUnwindSafe(|| fragile.send(FragileEvent::Go, log));
    assert!(std::panic::catch_unwind(send).is_err());
    drop(fragile);
    assert_eq!(log.take(), "drop:moved drop:kept");
}
