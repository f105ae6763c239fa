//! Which enemy auto-aim picks.

use super::geometry::Vec2;

/// Angles that differ by no more than this are too close for the player to have meant one.
const TIE_DEGREES: f32 = 5.0;

/// The enemy at the smallest angle from the pointer's direction or, among those within five
/// degrees of that angle, the one nearest the pointer.
pub fn pick(
    archer: Vec2,
    pointer: Vec2,
    enemies: impl Iterator<Item = Vec2> + Clone,
) -> Option<Vec2> {
    let degrees_off = |enemy| archer.toward(pointer).angle_to(archer.toward(enemy)).to_degrees();
    let smallest = enemies.clone().map(degrees_off).min_by(f32::total_cmp)?;
    enemies
        .filter(|&enemy| degrees_off(enemy) <= smallest + TIE_DEGREES)
        .min_by(|a, b| a.distance(pointer).total_cmp(&b.distance(pointer)))
}
