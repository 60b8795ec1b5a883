//! A loop of launches that a flag on the device ends.

use super::Launcher;
use crate::prelude::*;
use crate::{Argument, Error, UpTo, View, ViewMut};

/// The host first looks after so many rounds, and then after twice as many each time.
const FIRST_BATCH: u32 = 4;
const LARGEST_BATCH: u32 = 32;

/// One round of [`repeat`]. Its launches do nothing once the loop has ended.
pub struct Round<'a> {
    on: Launcher<'a>,
    is_running: View<'a, u32>,
}

impl<'a> Round<'a> {
    /// Like [`Queue::launch`](crate::Queue::launch).
    pub fn launch<'v, K: Kernel>(
        &mut self,
        units: usize,
        arguments: <K::Args<'v> as Argument<'v>>::Host,
    ) -> Result<(), Error>
    where
        'a: 'v,
    {
        self.on.launch::<UpTo<K>>(units, (arguments, self.is_running, true))
    }

    /// For algorithms and counted launches, which run in the spare rounds too. So they must change
    /// nothing once the loop has ended, as is the case when they are given an empty list.
    pub fn always(&mut self) -> Launcher<'_> {
        (&mut self.on).into()
    }
}

/// Runs rounds until one leaves its flag at 0, and returns how many ran.
///
/// `round` is given one cell that starts as 0, which its kernels raise, as [`Atomics`], to ask for
/// another round. The host waits only after each batch of 4 to 32 rounds. So it calls `round` for some
/// spare ones, as many on every device, whose [launches](Round::launch) do nothing.
///
/// ```
/// use isokern::{algorithms::repeat, prelude::*};
///
/// #[kernel]
/// fn halve(_: Item, value: &mut u32, again: Atomics<'_, u32>) {
///     *value /= 2;
///     again.max(0, u32::from(*value > 3));
/// }
///
/// # fn main() -> Result<(), isokern::Error> {
/// let device = Device::open("cpu")?;
/// let mut values = device.upload(&[100, 40])?;
/// let rounds = repeat(&device, 99, |round, again| round.launch::<halve>(2, (values.view_mut(), again)))?;
/// assert_eq!((rounds, values.to_vec()?), (5, vec![3, 1]));
/// # Ok(())
/// # }
/// ```
///
/// # Errors
/// If the flag is still raised after `most` rounds.
pub fn repeat<'a>(
    on: impl Into<Launcher<'a>>,
    most: u32,
    mut round: impl FnMut(&mut Round<'_>, ViewMut<'_, u32>) -> Result<(), Error>,
) -> Result<u32, Error> {
    on.into().job(|on| {
        let (mut again, mut state) = (on.zeroed(1)?, on.device().upload(&[1, 0])?);
        let (mut done, mut batch) = (0, FIRST_BATCH);
        while done < most {
            for _ in 0..batch.min(most - done) {
                let is_running = state.view().get(0..1).expect("the state has two words");
                round(&mut Round { on: (&mut *on).into(), is_running }, again.view_mut())?;
                on.launch::<end_round>(1, (state.view_mut().chunks(2), again.view_mut()))?;
                done += 1;
            }
            if let [0, rounds] = state.to_vec()?[..] {
                return Ok(rounds);
            }
            batch = (2 * batch).min(LARGEST_BATCH);
        }
        Err(on.refusal(format!("the loop has not ended after {most} rounds")))
    })
}

/// The state is whether the loop is running, and how many rounds it has run.
#[kernel]
fn end_round(_: Item, state: &mut [u32], again: &mut u32) {
    state[1] += state[0];
    state[0] &= u32::from(*again != 0);
    *again = 0;
}
