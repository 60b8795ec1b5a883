//! Kernels whose printed form depends on the size of a block or of a warp, while their results
//! must not.

use super::inputs;
use crate::suite::Case;
use isokern::PerItem;
use isokern::prelude::*;
use isokern_pipelines::arrays::Arrays;

/// Around each warp's size, and beyond that of the default block.
const LENGTHS: [u32; 9] = [0, 1, 31, 32, 33, 64, 65, 257, 600];
const LONGEST: usize = 600;
const MOST_WARPS: usize = 32;

/// A running sum of each segment, by a scan in each warp, and the count of its odd values.
#[kernel(unsafe(threads))]
fn warp_functions(
    thread: Thread,
    #[shared] totals: &mut [u32; MOST_WARPS],
    values: &mut [u32],
    odd: &mut [u32; 1],
) {
    let mut carry = 0_u32;
    for first in (0..values.len()).step_by(thread.count()) {
        let i = first + thread.index();
        let value = if i < values.len() { values[i] } else { 0 };
        let votes = thread.ballot(value % 2 == 1);
        let mut sum = thread.warp_scan(value, |a, b| a.wrapping_add(b));
        let total = thread.shuffle(sum, thread.lane_count() - 1);
        if thread.lane() == 0 {
            totals[thread.warp_index()] = total;
            thread.atomics(odd).add(0, votes.count_ones());
        }
        thread.barrier();
        for (warp, &total) in totals[..thread.warp_count()].iter().enumerate() {
            if warp == thread.warp_index() {
                sum = sum.wrapping_add(carry);
            }
            carry = carry.wrapping_add(total);
        }
        if i < values.len() {
            values[i] = sum;
        }
        thread.barrier();
    }
}

/// Reverses each segment in place, and mixes in what each step worked out two phases before.
#[kernel]
fn per_item_state(block: Block, values: &mut [u32]) {
    let len = values.len();
    let mut held = PerItem::<(u32, u8), LONGEST>::new(block, len, (0, 3));
    block.for_each_mut(&mut held, |i, own| own.1 ^= values[i] as u8);
    block.for_each_mut(&mut held, |i, own| own.0 = values[len - 1 - i]);
    block.for_each_mut((values, &mut held), |_, (value, own)| *value = own.0 ^ u32::from(own.1));
}

pub(super) fn case() -> Case {
    Case::new("probe warp_functions and per_item_state".to_owned(), |device| {
        let ends = (0..=LENGTHS.len()).map(|count| LENGTHS[..count].iter().sum());
        let offsets: Vec<u32> = ends.collect();
        let mut rng = inputs::generator();
        let values: Vec<u32> = (0..offsets[LENGTHS.len()]).map(|_| rng.u32(..)).collect();
        let (mut sums, mut mixed) = (device.upload(&values)?, device.upload(&values)?);
        let (offsets, mut odd) = (device.upload(&offsets)?, device.zeroed(LENGTHS.len())?);
        let arguments = (sums.view_mut().segments(offsets.view()), odd.view_mut());
        device.launch::<warp_functions>(LENGTHS.len(), arguments)?;
        let arguments = (mixed.view_mut().segments(offsets.view()),);
        device.launch::<per_item_state>(LENGTHS.len(), arguments)?;
        Ok(Arrays::new()
            .with("sums", sums.to_vec()?)
            .with("odd", odd.to_vec()?)
            .with("mixed", mixed.to_vec()?))
    })
}
