#![allow(warnings)]
// With no `unsafe` and no opt-out, this must be refused or not depend on the schedule.
use isokern_core::prelude::*;
#[kernel(block_size = 64)]
fn k(t: Thread, out: &mut u32) {
    *out += t.warp_size() as u32 + t.index() as u32;
}

fn main() {}
