use core::marker::PhantomData;

use super::TickError;
use super::scale::Scale;
use crate::Time;

/// Cuts elapsed time into steps.
///
/// `T` is the time type of the machines that it ticks. Floats are seconds; `u32` and `u64` are in
/// any unit, as long as the step and the elapsed time share it. The loop is plain data and holds no
/// machine: whatever the closure of [`advance`](Self::advance) ticks takes part.
///
/// ```
/// use statemachine::ticking::TickLoop;
///
/// let mut ticks = TickLoop::<f32>::fixed(0.25, 8)?;
/// let mut height = 10.0;
/// let progress = ticks.advance(0.625, |step| height -= 4.0 * step.scaled)?;
/// assert_eq!((height, progress.steps, progress.fraction), (8.0, 2, 0.5));
/// # Ok::<(), statemachine::ticking::TickError>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct TickLoop<T = f32> {
    /// The fixed step, or the longest variable one.
    step_quanta: u128,
    mode: Mode,
    scale: Scale,
    paused: bool,
    time: PhantomData<T>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Mode {
    Fixed { max_steps: u32, leftover: u128 },
    Variable,
}

/// One step of a [`TickLoop`]: the `dt` for each of its participants.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Step<T = f32> {
    /// The `dt` for whatever follows the time scale.
    pub scaled: T,
    /// The `dt` for whatever is exempt from the time scale. It is never zero.
    pub real: T,
}

/// What one call of [`TickLoop::advance`] did.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Progress<T = f32> {
    /// How many steps ran.
    pub steps: u32,
    /// The real time that exceeded the cap on catch-up, and that no step will make up for.
    pub dropped: T,
    /// How much of the next fixed step has already passed, in `0.0..1.0`: the weight with which to
    /// blend the last two steps when drawing. A variable step leaves nothing over, so it is zero.
    pub fraction: f32,
}

impl<T: Time> TickLoop<T> {
    /// A loop that runs one step for each `step` of real time, and keeps the rest for later.
    ///
    /// One call of [`advance`](Self::advance) runs at most `max_steps`, so that a slow frame cannot
    /// cause ever slower ones. Whole steps beyond that are dropped.
    ///
    /// ```
    /// # use statemachine::ticking::TickLoop;
    /// let mut ticks = TickLoop::<u32>::fixed(10, 3)?;
    /// let progress = ticks.advance(75, |step| assert_eq!(step.real, 10))?;
    /// assert_eq!((progress.steps, progress.dropped, progress.fraction), (3, 40, 0.5));
    /// # Ok::<(), statemachine::ticking::TickError>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If `step` is zero, negative or not finite, or `max_steps` is zero.
    pub fn fixed(step: T, max_steps: u32) -> Result<Self, TickError> {
        if max_steps == 0 {
            return Err(TickError::ZeroMaxSteps);
        }
        Self::new(step, Mode::Fixed { max_steps, leftover: 0 })
    }

    /// A loop that runs one step per call of [`advance`](Self::advance), as long as the elapsed
    /// time. Time beyond `max_step` is dropped, and no step runs if no time has passed.
    ///
    /// ```
    /// # use statemachine::ticking::TickLoop;
    /// let mut ticks = TickLoop::<u32>::variable(100)?;
    /// ticks.advance(17, |step| assert_eq!(step.real, 17))?;
    /// let progress = ticks.advance(250, |step| assert_eq!(step.real, 100))?;
    /// assert_eq!(progress.dropped, 150);
    /// # Ok::<(), statemachine::ticking::TickError>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If `max_step` is zero, negative or not finite.
    pub fn variable(max_step: T) -> Result<Self, TickError> {
        Self::new(max_step, Mode::Variable)
    }

    fn new(step: T, mode: Mode) -> Result<Self, TickError> {
        let step_quanta = step_quanta(step)?;
        Ok(Self { step_quanta, mode, scale: Scale::REAL_TIME, paused: false, time: PhantomData })
    }

    /// Lets `elapsed` real time pass, and calls `tick` for each step that is then due.
    ///
    /// ```
    /// # use statemachine::ticking::TickLoop;
    /// let mut ticks = TickLoop::<f32>::fixed(0.02, 8)?;
    /// let mut updates = 0;
    /// for _frame in 0..100 {
    ///     ticks.advance(0.01, |_step| updates += 1)?;
    /// }
    /// assert_eq!(updates, 50);
    /// # Ok::<(), statemachine::ticking::TickError>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If `elapsed` is negative or not finite.
    pub fn advance(
        &mut self,
        elapsed: T,
        mut tick: impl FnMut(Step<T>),
    ) -> Result<Progress<T>, TickError> {
        let elapsed = elapsed.to_quanta().map_err(TickError::InvalidElapsed)?;
        let (steps, length, dropped) = match &mut self.mode {
            _ if self.paused => (0, 0, 0),
            Mode::Fixed { max_steps, leftover } => {
                let due;
                (due, *leftover) = divide::<T>(leftover.saturating_add(elapsed), self.step_quanta);
                let steps = u32::try_from(due).unwrap_or(u32::MAX).min(*max_steps);
                let dropped = (due - u128::from(steps)).saturating_mul(self.step_quanta);
                (steps, self.step_quanta, dropped)
            }
            Mode::Variable => {
                let length = elapsed.min(self.step_quanta);
                (u32::from(length > 0), length, elapsed - length)
            }
        };
        for _ in 0..steps {
            tick(self.step_of(length));
        }
        Ok(Progress { steps, dropped: T::from_quanta(dropped), fraction: self.fraction() })
    }

    /// Takes one step by hand, also while paused: the fixed step, or the longest variable one.
    ///
    /// The time scale applies. The time kept for the next fixed step stays as it is.
    ///
    /// ```
    /// # use statemachine::ticking::TickLoop;
    /// let mut ticks = TickLoop::<u32>::fixed(10, 8)?;
    /// ticks.pause();
    /// assert_eq!(ticks.step().scaled, 10);
    /// # Ok::<(), statemachine::ticking::TickError>(())
    /// ```
    #[must_use = "a step does nothing until something is ticked with it"]
    pub fn step(&mut self) -> Step<T> {
        self.step_of(self.step_quanta)
    }

    /// Like [`step`](Self::step), for a step of `real` time. No cap applies.
    ///
    /// ```
    /// # use statemachine::ticking::TickLoop;
    /// let mut ticks = TickLoop::<u32>::variable(100)?;
    /// ticks.set_scale(0.5)?;
    /// assert_eq!(ticks.step_by(600)?.scaled, 300);
    /// # Ok::<(), statemachine::ticking::TickError>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If `real` is zero, negative or not finite.
    pub fn step_by(&mut self, real: T) -> Result<Step<T>, TickError> {
        Ok(self.step_of(step_quanta(real)?))
    }

    /// Sets how fast [`Step::scaled`] runs: 1 is real time, 0.1 slow motion, and 0 a standstill.
    ///
    /// The scale changes how long the steps are, not how often they come, so slow motion is smooth
    /// and [`Step::real`] is the same at any scale. What a step of an integer type or `Duration`
    /// cannot hold is carried into the next.
    ///
    /// ```
    /// # use statemachine::ticking::TickLoop;
    /// let mut ticks = TickLoop::<u32>::fixed(1, 8)?;
    /// ticks.set_scale(0.25)?;
    /// let steps: [u32; 8] = std::array::from_fn(|_| ticks.step().scaled);
    /// assert_eq!(steps, [0, 1, 0, 0, 0, 1, 0, 0]);
    /// # Ok::<(), statemachine::ticking::TickError>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If `scale` is negative or not finite.
    pub fn set_scale(&mut self, scale: f64) -> Result<(), TickError> {
        self.scale.set_factor(scale)
    }

    /// The time scale, which starts at 1.
    #[must_use]
    pub fn scale(&self) -> f64 {
        self.scale.factor()
    }

    /// Stops time for all participants, exempt ones too.
    ///
    /// Until [`resume`](Self::resume), `advance` runs no step. The time that it is given is neither
    /// kept nor reported as dropped.
    ///
    /// ```
    /// # use statemachine::ticking::TickLoop;
    /// let mut ticks = TickLoop::<u32>::fixed(10, 8)?;
    /// ticks.pause();
    /// assert_eq!(ticks.advance(5000, |_| ())?.steps, 0);
    /// ticks.resume();
    /// assert_eq!(ticks.advance(10, |_| ())?.steps, 1);
    /// # Ok::<(), statemachine::ticking::TickError>(())
    /// ```
    pub fn pause(&mut self) {
        self.paused = true;
    }

    /// Goes on from where [`pause`](Self::pause) stopped.
    pub fn resume(&mut self) {
        self.paused = false;
    }

    /// Whether the loop is paused.
    #[must_use]
    pub fn is_paused(&self) -> bool {
        self.paused
    }

    fn step_of(&mut self, quanta: u128) -> Step<T> {
        Step { scaled: T::from_quanta(self.scale.apply(quanta)), real: T::from_quanta(quanta) }
    }

    #[allow(clippy::cast_possible_truncation, clippy::cast_precision_loss)]
    fn fraction(&self) -> f32 {
        const JUST_BELOW_ONE: f32 = 1.0 - f32::EPSILON / 2.0;
        match self.mode {
            Mode::Fixed { leftover, .. } => {
                ((leftover as f64 / self.step_quanta as f64) as f32).min(JUST_BELOW_ONE)
            }
            Mode::Variable => 0.0,
        }
    }
}

fn step_quanta<T: Time>(step: T) -> Result<u128, TickError> {
    match step.to_quanta() {
        Ok(0) => Err(TickError::ZeroStep),
        Ok(quanta) => Ok(quanta),
        Err(invalid) => Err(TickError::InvalidStep(invalid)),
    }
}

/// The whole steps in `time`, and the rest. A step that only rounding keeps from being whole
/// counts: one second is ten steps of `0.1_f32`, although that is a little more than a tenth.
fn divide<T: Time>(time: u128, step: u128) -> (u128, u128) {
    let (whole, rest) = (time / step, time % step);
    if step - rest <= T::slack(time).min(rest) { (whole + 1, 0) } else { (whole, rest) }
}
