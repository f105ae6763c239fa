//! The `firmware` example on the host: both versions do what it says, and never differ.

use firmware::by_hand::ByHand;
use firmware::generated::Generated;
use firmware::{Firmware, Leds};

/// Holds each reading for its milliseconds, and lists the times at which the LEDs change.
fn changes<F: Firmware>(readings: &[(bool, usize)]) -> Vec<(usize, Leds)> {
    let mut leds = Leds::default();
    let mut firmware = F::new(&mut leds);
    let samples = readings.iter().flat_map(|&(is_down, time)| std::iter::repeat_n(is_down, time));
    let step = |(now, is_down)| {
        let before = leds;
        firmware.step(1, is_down, &mut leds);
        (leds != before).then_some((now, leds))
    };
    samples.enumerate().filter_map(step).collect()
}

fn changes_in_both(readings: &[(bool, usize)]) -> Vec<(usize, Leds)> {
    let generated = changes::<Generated>(readings);
    assert_eq!(generated, changes::<ByHand>(readings));
    generated
}

#[test]
fn a_bouncing_click_flashes_three_times() {
    let bouncing_press = [(true, 3), (false, 2), (true, 19), (false, 1), (true, 50)];
    let bouncing_release = [(false, 5), (true, 30), (false, 2000)];
    let changes = changes_in_both(&[&bouncing_press[..], &bouncing_release].concat());
    let green: Vec<_> = changes.iter().map(|(now, leds)| (*now, leds.green)).collect();
    assert_eq!(
        green,
        [(45, true), (145, false), (295, true), (395, false), (545, true), (645, false)]
    );
}

#[test]
fn two_clicks_wait_and_a_third_is_a_fault() {
    let mut readings = [(true, 30), (false, 30)].repeat(4);
    readings.push((false, 5000));
    let changes = changes_in_both(&readings);
    assert_eq!(changes.iter().filter(|(_, leds)| leds.green).count(), 9);

    let first_red = changes.iter().position(|(_, leds)| leds.red).unwrap();
    let next_without = changes[first_red..].iter().find(|(_, leds)| !leds.red).unwrap();
    assert_eq!((changes[first_red].0, next_without.0), (200, 770));
}

#[test]
fn random_readings_at_random_intervals_light_the_same_leds() {
    let mut random = fastrand::Rng::with_seed(1);
    let (mut leds, mut leds_by_hand) = (Leds::default(), Leds::default());
    let (mut generated, mut by_hand) = (Generated::new(&mut leds), ByHand::new(&mut leds_by_hand));
    let (mut is_down, mut seen) = (false, [[false; 2]; 2]);
    for step in 0..500_000 {
        // Spells of hectic clicking alternate with calm ones.
        is_down ^= random.u32(..if step / 1000 % 2 == 0 { 4 } else { 200 }) == 0;
        let elapsed = match random.u32(..1000) {
            0 => u32::MAX,
            1..20 => random.u32(..400),
            _ => random.u32(..12),
        };
        generated.step(elapsed, is_down, &mut leds);
        by_hand.step(elapsed, is_down, &mut leds_by_hand);
        assert_eq!(leds, leds_by_hand, "in step {step}");
        seen[usize::from(leds.green)][usize::from(leds.red)] = true;
    }
    assert_eq!(seen, [[true; 2]; 2]);
}
