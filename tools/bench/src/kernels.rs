//! Each kernel is written once, for every backend, with its bounds checks on.

use isokern::prelude::*;
use isokern::{PerItem, Scatter, math};

pub const SCALAR: f32 = 0.4;

#[cfg(feature = "opencl")]
#[kernel]
pub fn empty(_: Item, _out: &mut f32, _a: &f32, _b: &f32) {}

macro_rules! elementwise {
    ($($name:ident = |$a:ident, $b:ident| $value:expr;)*) => {$(
        #[kernel]
        pub fn $name(_: Item, out: &mut f32, $a: &f32, $b: &f32) {
            *out = $value;
        }
    )*};
}

elementwise! {
    copy = |a, _b| *a;
    mul = |a, _b| SCALAR * *a;
    add = |a, b| *a + *b;
    triad = |a, b| *a + SCALAR * *b;
    exp = |a, _b| math::exp(*a);
    ln = |a, _b| math::ln(*a);
    sin = |a, _b| math::sin(*a);
    atan2 = |a, b| math::atan2(*a, *b);
}

pub const TABLE: usize = 4096;

#[gpu_hd]
pub fn table_index(key: f32) -> usize {
    (key.to_bits() >> 8) as usize % TABLE
}

/// It does little but index a slice whose length no compiler knows: the worst case for a check.
#[kernel]
pub fn lookup(_: Item, out: &mut f32, a: &f32, table: &[f32]) {
    *out = table[table_index(*a)];
}

/// One sum for each of a GPU's threads. On a processor they fill half the registers of AVX-512.
const DOT_LANES: usize = 256;
/// Long, since a processor's prefetcher takes some pages to get up to speed.
pub const DOT_BLOCK: usize = 512 * DOT_LANES;

/// Neighbouring steps read neighbouring elements, which suits both vectors and warps.
#[kernel]
pub fn dot(
    block: Block,
    #[shared] sums: &mut [f32; DOT_LANES],
    partial: &mut f32,
    a: &[f32],
    b: &[f32],
) {
    let first = block.index() * DOT_BLOCK;
    let (a, b) = (&a[first..][..DOT_BLOCK], &b[first..][..DOT_BLOCK]);
    let mut held = PerItem::<f32, DOT_LANES>::new(block, DOT_LANES, 0.0);
    for round in 0..DOT_BLOCK / DOT_LANES {
        block.for_each_mut(&mut held, |lane, sum| {
            let at = round * DOT_LANES + lane;
            *sum = a[at].mul_add(b[at], *sum);
        });
    }
    block.for_each_mut((&mut *sums, &mut held), |_, (sum, held)| *sum = *held);
    *partial = total(block, sums);
}

#[kernel]
pub fn dot_total(block: Block, out: &mut f32, partials: &[f32]) {
    *out = total(block, partials);
}

#[gpu_d]
fn total(block: Block, values: &[f32]) -> f32 {
    block.reduce(values.len(), 0.0, |i| values[i], |a, b| a + b)
}

/// The mean of five points. The grid has a border of one, and a block makes one row.
#[kernel]
pub fn stencil(block: Block, row: &mut [f32], grid: &[f32]) {
    let (width, pitch) = (row.len(), row.len() + 2);
    let start = (block.index() + 1) * pitch + 1;
    let line = |from: usize| &grid[from..][..width];
    let (up, down) = (line(start - pitch), line(start + pitch));
    let (left, centre, right) = (line(start - 1), line(start), line(start + 1));
    block.for_each_mut(row, |x, out| {
        *out = 0.2 * (up[x] + left[x] + centre[x] + right[x] + down[x])
    });
}

/// A block makes a square of the product with this side.
pub const TILE: usize = 64;

/// `TILE` rows of one factor and `TILE` columns of the other, each in `RUNS` runs of `RUN` terms.
#[derive(Clone, Copy, DeviceType)]
pub struct Tiles<const RUN: usize, const RUNS: usize> {
    a: [[f32; RUN]; RUNS],
    b: [[f32; RUN]; RUNS],
}

/// Vectors want long rows of sums.
pub type CpuMatmul = matmul<16, 64, 64, 64>;
/// AVX-512 has room for four times the sums.
pub type WideMatmul = matmul<64, 16, 64, 64>;
/// One step and one run for each thread.
pub type GpuMatmul = matmul<4, 256, 4, 256>;

/// Each of the `STEPS` keeps 4 × `WIDTH` sums. No result depends on the four constants.
#[kernel]
pub fn matmul<const WIDTH: usize, const STEPS: usize, const RUN: usize, const RUNS: usize>(
    block: Block,
    #[shared] tiles: &mut Tiles<RUN, RUNS>,
    product: Scatter<'_, f32>,
    a: &[f32],
    b: &[f32],
    n: u32,
) {
    let across = n / TILE as u32;
    let (top, left) = (block.index() as u32 / across, block.index() as u32 % across);
    let (top, left, n) = (top as usize * TILE, left as usize * TILE, n as usize);
    let depth = RUN * RUNS / TILE;
    let corner = |step: usize| (step / (TILE / WIDTH) * 4, step % (TILE / WIDTH) * WIDTH);

    let mut sums = PerItem::<[[f32; WIDTH]; 4], STEPS>::new(block, STEPS, [[0.0; WIDTH]; 4]);
    for round in 0..n / depth {
        block.for_each_mut((&mut tiles.a, &mut tiles.b), |run, (a_run, b_run)| {
            let (at, done) = (run * RUN, round * depth);
            a_run.copy_from_slice(&a[(top + at / depth) * n + done + at % depth..][..RUN]);
            b_run.copy_from_slice(&b[(done + at / TILE) * n + left + at % TILE..][..RUN]);
        });
        let (a_tile, b_tile) = (&tiles.a, &tiles.b);
        block.for_each_mut(&mut sums, |step, sums| {
            let ((y, x), mut held) = (corner(step), *sums);
            for k in 0..depth {
                let terms = &b_tile[k * (TILE / RUN) + x / RUN][x % RUN..][..WIDTH];
                for r in 0..4 {
                    let factor = a_tile[(y + r) * (depth / RUN) + k / RUN][k % RUN];
                    for c in 0..WIDTH {
                        held[r][c] = factor.mul_add(terms[c], held[r][c]);
                    }
                }
            }
            *sums = held;
        });
    }
    block.for_each_mut(&mut sums, |step, sums| {
        let (y, x) = corner(step);
        let write = |r: usize| {
            // SAFETY: no other step of any block has this part of the row.
            let part = unsafe { product.slice((top + y + r) * n + left + x, WIDTH) };
            part.copy_from_slice(&sums[r]);
        };
        // hiprtc does not unroll a loop with a check in it, and would keep the sums in memory.
        write(0);
        write(1);
        write(2);
        write(3);
    });
}

pub const SOFTENING: f32 = 0.01;

/// An item has `BODIES` bodies. Each one's pulls are summed in order, so a processor's vectors go
/// across those bodies, and a GPU's thread needs only one.
#[kernel]
pub fn nbody<const BODIES: usize>(
    item: Item,
    accelerations: &mut [f32],
    positions: &[f32],
    masses: &[f32],
) {
    let (first, n) = (item.index() * BODIES, masses.len());
    let (x, y, z) = (&positions[..n], &positions[n..][..n], &positions[2 * n..][..n]);
    let own_x = &x[first..][..BODIES];
    let own_y = &y[first..][..BODIES];
    let own_z = &z[first..][..BODIES];
    let mut sums = [[0.0_f32; BODIES]; 3];
    for other in 0..n {
        for own in 0..BODIES {
            let (dx, dy, dz) =
                (x[other] - own_x[own], y[other] - own_y[own], z[other] - own_z[own]);
            let squared = dx.mul_add(dx, dy.mul_add(dy, dz.mul_add(dz, SOFTENING)));
            let pull = masses[other] / (squared * squared.sqrt());
            sums[0][own] = pull.mul_add(dx, sums[0][own]);
            sums[1][own] = pull.mul_add(dy, sums[1][own]);
            sums[2][own] = pull.mul_add(dz, sums[2][own]);
        }
    }
    for own in 0..BODIES {
        for axis in 0..3 {
            accelerations[3 * own + axis] = sums[axis][own];
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use isokern::KernelHandle;

    #[test]
    fn the_kernels_are_in_the_device_language() {
        let kernels = [
            KernelHandle::of::<triad>(),
            KernelHandle::of::<dot>(),
            KernelHandle::of::<dot_total>(),
            KernelHandle::of::<stencil>(),
            KernelHandle::of::<CpuMatmul>(),
            KernelHandle::of::<nbody<16>>(),
        ];
        kernels.iter().for_each(|kernel| kernel.check().unwrap());
    }
}
