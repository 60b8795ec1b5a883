use isokern_core::prelude::*;

type Real = f32;

#[gpu_hd]
const fn at_least_one(x: Real) -> Real {
    Real::max(x, 1.0)
}

fn main() {
    at_least_one(0.0);
}
