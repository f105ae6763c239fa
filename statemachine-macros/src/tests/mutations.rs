//! However a definition is damaged, the macro expands it or reports an error at one of its tokens.

use fastrand::Rng;
use proc_macro2::{Group, TokenStream, TokenTree};

use super::{compile, expand};

const DEFINITIONS: [&str; 4] = [
    "#[derive(Clone)] pub machine Hero<'a, T: Clone = u8, const N: usize>(cx: Frame<'a, T>) where T: Copy {
        #[derive(Clone)] events { Jump, Hit { damage: u32 }, Say(&'a str, T), #[cfg(test)] Pause }
        delegates { walk(axis: f32, out: &mut String); }
        time Duration; queue 4; settle 9; stack 1; remember 2;
        data lives: u8;
        initial Alive;
        fault(fault) { log(fault); }
        priority on Pause => push Paused;
        state Alive {
            initial history Alive else Ground;
            on Hit { damage } if damage >= cx.hp => Dead do *lives -= 1;
            defer Say(text, _) if text.is_empty();
            state Ground {
                bind walk(axis, _) do cx.x += axis;
                on Jump | Say => Air { jumps: 1 };
                when let Some(foe) = cx.foe() => revert(foe) else Ground;
            }
            state Air {
                data jumps: u8 = 0;
                always_update;
                update(dt) { cx.fall(dt, time_in!(Air)); }
                after 800ms if is_in!(Air) => Air { jumps: take!(jumps) };
                every 1s do raise!(Jump);
            }
        }
        #[forget] state Paused { on Pause => pop else Alive; suspend | resume {} }
        final Dead;
    }",
    "machine Crew(cx: dyn Ship) {
        events = Order;
        initial (Pilot, Idle);
        conduit Pick if cx.ready() { if cx.near() => Next do cx.log(); else => deep history Both; }
        conduit Next { if is_done!(Both) => Over; }
        parallel Both {
            on done => Pick;
            state Pilot runs helm: ship::Helm<u8>(3, 4) with cx.helm {
                forward Turn(angle) => HelmEvent::Turn(angle);
                forward any @ _ if helm.is_finished();
            }
            state Gunner {
                initial Idle;
                on done(Pilot) => reenter Pilot;
                state Idle { always if cx.armed() => Fired; on Turn(1 | 2) do { cx.aim(); } }
                final Fired;
            }
        }
        state Over;
    }",
    "machine Door(cx: Hall) {
        typestate;
        events { Open, Lock { code: u32 }, Unlock(u32), Back }
        delegates { knock(); }
        stack 1; remember 1;
        initial Shut;
        conduit Way { if cx.ok => pop; else => last; }
        state Shut {
            initial Closed;
            bind knock() => push Opened;
            on done => Opened do raise!(Back);
            state Closed { on Lock { code } => Locked { code }; defer Back; }
            state Locked { data code: u32 = 0; on Unlock(tried) if tried == *code => Free; }
            final Free;
        }
        state Opened { on Back => Way; on Open => history Shut; after 1.0 => Shut; }
    }",
    "machine Shop(cx: Game) {
        device -> u32;
        remember 1;
        initial Inside;
        show(out) { write!(out, \"{}\", cx.gold) }
        conduit Pick { if cx.is_rich => Counting; else => Left; }
        parallel Inside {
            state Sign { show(_) {} }
            state Talk {
                initial Menu;
                ask Int(-1..=2);
                answer n @ (0 | 1) if n > 0 => last;
                state Menu { show(out) { list(out); } answer -1..2 => Sure; answer 2 => Pick; }
                state Sure { show(_) {} ask YesNo; answer yes => Haggling; answer no => Menu; }
            }
        }
        state Haggling runs Haggle with &mut cx.purse { on done => Passing; }
        state Passing { always => Inside; }
        state Counting { open Count::start(cx); answer Some(n) => Sold { n }; answer => Left; }
        #[forget] final Sold { data n: u32; result *n; }
        final Left { cancel; }
    }",
];

fn level_count(tokens: &TokenStream) -> usize {
    let inner = tokens.clone().into_iter().map(|token| {
        if let TokenTree::Group(group) = token { level_count(&group.stream()) } else { 0 }
    });
    1 + inner.sum::<usize>()
}

/// Damages the level of brackets that comes `skip` levels on, in written order.
fn damage(tokens: TokenStream, skip: &mut Option<usize>, random: &mut Rng) -> TokenStream {
    let mut level: Vec<TokenTree> = tokens.into_iter().collect();
    if *skip == Some(0) && !level.is_empty() {
        let (first, second) = (random.usize(..level.len()), random.usize(..level.len()));
        match random.u8(..5) {
            0 => drop(level.remove(first)),
            1 => level.swap(first, second),
            2 => level.insert(first, level[first].clone()),
            3 => level[first] = level[second].clone(),
            _ => level.truncate(first),
        }
    }
    *skip = skip.and_then(|skip| skip.checked_sub(1));
    let rebuild = |token| match token {
        TokenTree::Group(group) => {
            let mut damaged = Group::new(group.delimiter(), damage(group.stream(), skip, random));
            damaged.set_span(group.span());
            damaged.into()
        }
        other => other,
    };
    level.into_iter().map(rebuild).collect()
}

#[test]
fn damaged_definitions_expand_or_get_a_located_error() {
    let rounds = std::env::var("MUTATIONS").map_or(300, |rounds| rounds.parse().unwrap());
    for definition in DEFINITIONS {
        syn::parse2::<syn::File>(expand(definition)).unwrap();
        let (original, mut refused): (TokenStream, _) = (definition.parse().unwrap(), 0);
        for seed in 0..rounds {
            let (random, mut tokens) = (&mut Rng::with_seed(seed), original.clone());
            for _ in 0..random.u8(1..=3) {
                let skip = &mut Some(random.usize(..level_count(&tokens)));
                tokens = damage(tokens, skip, random);
            }
            let compiled = std::panic::catch_unwind(|| compile(&tokens));
            let (code, errors) =
                compiled.unwrap_or_else(|_| panic!("seed {seed} panics: {tokens}"));
            assert!(!code.is_empty() || !errors.is_empty(), "seed {seed} gives nothing: {tokens}");
            for error in errors.iter().filter(|_| !tokens.is_empty()) {
                assert!(
                    !error.span().byte_range().is_empty(),
                    "seed {seed} gives `{error}` no place: {tokens}"
                );
            }
            refused += u64::from(!errors.is_empty());
        }
        assert!((rounds / 2..rounds).contains(&refused), "{refused} of {rounds} were refused");
    }
}
