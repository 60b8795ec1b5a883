//! Kernels that several tests use.

use isokern::prelude::*;

#[kernel]
pub fn add(_: Item, value: &mut u32, amount: u32) {
    *value = value.wrapping_add(amount);
}

#[kernel]
pub fn copy(_: Item, to: &mut u32, from: &u32) {
    *to = *from;
}

#[kernel]
pub fn number(item: Item, value: &mut u32) {
    *value = item.index() as u32;
}

pub const GATHER_LINE: u32 = line!() + 4;

#[kernel]
pub fn gather(_: Item, value: &mut u32, index: &u32, table: &[u32]) {
    *value = table[*index as usize];
}

#[kernel]
pub fn number_segments(block: Block, segment: &mut [u32]) {
    let index = block.index() as u32;
    block.for_each_mut(segment, |_, value| *value = index);
}
