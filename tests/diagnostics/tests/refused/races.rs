use isokern_core::prelude::*;

#[kernel]
fn reads_what_it_writes(block: Block, values: &mut [u32; 64]) {
    block.for_each_mut(&mut *values, |i, slot| *slot = values[63 - i]);
}

#[kernel]
fn sums_in_any_order(block: Block, total: &mut f32) {
    block.for_each(64, |i| *total += i as f32);
}

fn main() {}
