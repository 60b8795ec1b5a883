use super::scratch;
use crate::{Block, Plain, gpu_d};

/// Neighbouring values go to neighbouring lanes, so that a GPU's reads coalesce.
const LANES: usize = 128;

/// The lanes are folded onto this many, which every thread then adds up for itself.
const LAST_LANES: usize = 16;

#[gpu_d]
impl Block {
    /// Combines `value(i)` for each index below `count`, or gives `identity` if there is none.
    ///
    /// `combine` should be associative and commutative. If it is not quite, as for floats, the
    /// result still depends only on the values: they are combined in an order that `count` fixes.
    pub fn reduce<T: Plain>(
        self,
        count: usize,
        identity: T,
        value: impl Fn(usize) -> T + Sync,
        combine: impl Fn(T, T) -> T + Sync,
    ) -> T {
        if count == 0 {
            return identity;
        }
        let mut local = [identity; LANES];
        let lanes = &mut scratch(&mut local)[..count.min(LANES)];
        self.for_each_mut(&mut *lanes, |lane, total| {
            let later = (lane + LANES..count).step_by(LANES);
            *total = later.fold(value(lane), |sum, i| combine(sum, value(i)));
        });

        let (last, others) = lanes.split_at_mut(count.min(LAST_LANES));
        self.for_each_mut(&mut *last, |lane, total| {
            let later = (lane..others.len()).step_by(LAST_LANES);
            *total = later.fold(*total, |sum, i| combine(sum, others[i]));
        });
        last[1..].iter().fold(last[0], |sum, &total| combine(sum, total))
    }
}
