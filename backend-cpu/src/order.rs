use isokern_runtime::Schedule;

/// A [`Schedule`] for one launch: the unit at position `p` is `(first + p × step) mod count`.
///
/// With a step that is coprime to the count, that is a permutation which needs no memory.
#[derive(Clone, Copy)]
pub(crate) struct Order {
    first: usize,
    step: usize,
    count: usize,
}

impl Order {
    /// `None` where each position is its own unit, so that a run of them can be one loop.
    pub fn new(schedule: Schedule, count: usize) -> Option<Self> {
        match schedule {
            Schedule::Reversed => Some(Self { first: count - 1, step: count - 1, count }),
            Schedule::Shuffled(seed) => {
                let scale = |fraction: u64| ((u128::from(fraction) * count as u128) >> 64) as usize;
                // Multiples of the golden ratio spread evenly, whatever the seeds are.
                let fraction = seed.wrapping_add(1).wrapping_mul(0x9E37_79B9_7F4A_7C15);
                let step = (scale(fraction)..count).find(|&step| gcd(step, count) == 1)?;
                Some(Self { first: scale(fraction.rotate_left(32)), step, count })
            }
            _ => None,
        }
    }

    pub fn unit_at(self, position: usize) -> usize {
        ((self.first as u128 + position as u128 * self.step as u128) % self.count as u128) as usize
    }
}

fn gcd(a: usize, b: usize) -> usize {
    if b == 0 { a } else { gcd(b, a % b) }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn units(schedule: Schedule, count: usize) -> Vec<usize> {
        let order = Order::new(schedule, count).unwrap();
        (0..count).map(|position| order.unit_at(position)).collect()
    }

    #[test]
    fn reversed_counts_down() {
        assert_eq!(units(Schedule::Reversed, 1), [0]);
        assert_eq!(units(Schedule::Reversed, 4), [3, 2, 1, 0]);
    }

    #[test]
    fn a_shuffle_takes_each_unit_once() {
        for count in 1..70 {
            for seed in 0..8 {
                let mut units = units(Schedule::Shuffled(seed), count);
                assert!(count < 60 || !units.is_sorted());
                units.sort_unstable();
                assert!(units.into_iter().eq(0..count));
            }
        }
    }
}
