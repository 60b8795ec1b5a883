use isokern_core::prelude::*;

/// The place of the set bit that has `rank` others below it. There must be one.
#[gpu_hd]
pub(crate) fn nth_set_bit(bits: u32, rank: u32) -> u32 {
    // A binary search for the least shift that leaves no more than `rank` bits.
    let mut shift = 32;
    for step in 0..5 {
        let less = shift - (16 >> step);
        if (bits << less).count_ones() <= rank {
            shift = less;
        }
    }
    32 - shift
}
