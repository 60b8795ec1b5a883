//! Each kernel is written once, for every backend, with its bounds checks on.

use isokern::math;
use isokern::prelude::*;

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

const DOT_LANES: usize = 1024;
const DOT_ROWS: usize = 4;
/// Long, since a processor's prefetcher takes some pages to get up to speed on each.
const DOT_ROW: usize = 32 * DOT_LANES;
pub const DOT_BLOCK: usize = DOT_ROWS * DOT_ROW;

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
    for start in (first..first + DOT_ROW).step_by(DOT_LANES) {
        let reach = (DOT_ROWS - 1) * DOT_ROW + DOT_LANES;
        let (a, b) = (&a[start..][..reach], &b[start..][..reach]);
        block.for_each_mut(&mut *sums, |lane, sum| {
            let mut part = 0.0;
            for row in 0..DOT_ROWS {
                part += a[row * DOT_ROW + lane] * b[row * DOT_ROW + lane];
            }
            *sum += part;
        });
    }
    *partial = total(sums);
}

#[kernel]
pub fn dot_total(_: Item, out: &mut f32, partials: &[f32]) {
    *out = total(partials);
}

#[gpu_hd]
fn total(values: &[f32]) -> f32 {
    let mut sum = 0.0;
    for value in values {
        sum += *value;
    }
    sum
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

/// A block makes this many rows of the product, and a step makes 4 × 16 sums at a time.
pub const TILE: usize = 64;
const DEPTH: usize = 64;

#[derive(Clone, Copy, DeviceType)]
pub struct Tiles {
    a: [[f32; DEPTH]; TILE],
    b: [[f32; TILE]; DEPTH],
    sums: [[[f32; 16]; 4]; TILE],
}

#[kernel(block_size = 64)]
pub fn matmul(block: Block, #[shared] tiles: &mut Tiles, rows: &mut [f32], a: &[f32], b: &[f32]) {
    let n = rows.len() / TILE;
    let top = block.index() * TILE;
    for left in (0..n).step_by(TILE) {
        for depth in (0..n).step_by(DEPTH) {
            block.for_each_mut((&mut tiles.a, &mut tiles.b), |r, (a_row, b_row)| {
                a_row.copy_from_slice(&a[(top + r) * n + depth..][..DEPTH]);
                b_row.copy_from_slice(&b[(depth + r) * n + left..][..TILE]);
            });
            let (a_tile, b_tile) = (&tiles.a, &tiles.b);
            block.for_each_mut(&mut tiles.sums, |step, sums| {
                let (y, x) = (step / 4 * 4, step % 4 * 16);
                let mut held = if depth == 0 { [[0.0; 16]; 4] } else { *sums };
                for k in 0..DEPTH {
                    for r in 0..4 {
                        for c in 0..16 {
                            held[r][c] = a_tile[y + r][k].mul_add(b_tile[k][x + c], held[r][c]);
                        }
                    }
                }
                *sums = held;
            });
        }
        let sums = &tiles.sums;
        block.for_each_mut(isokern::Chunks::new(&mut *rows, n), |r, row| {
            for x in 0..4 {
                row[left + 16 * x..][..16].copy_from_slice(&sums[r / 4 * 4 + x][r % 4]);
            }
        });
    }
}

pub const SOFTENING: f32 = 0.01;
pub const BODIES_PER_ITEM: usize = 16;

/// Each body's pulls are summed in order, so the vectors go across the bodies of an item.
#[kernel]
pub fn nbody(item: Item, accelerations: &mut [f32], positions: &[f32], masses: &[f32]) {
    let (first, n) = (item.index() * BODIES_PER_ITEM, masses.len());
    let (x, y, z) = (&positions[..n], &positions[n..][..n], &positions[2 * n..][..n]);
    let own_x = &x[first..][..BODIES_PER_ITEM];
    let own_y = &y[first..][..BODIES_PER_ITEM];
    let own_z = &z[first..][..BODIES_PER_ITEM];
    let mut sums = [[0.0_f32; BODIES_PER_ITEM]; 3];
    for other in 0..n {
        for own in 0..BODIES_PER_ITEM {
            let (dx, dy, dz) =
                (x[other] - own_x[own], y[other] - own_y[own], z[other] - own_z[own]);
            let squared = dx.mul_add(dx, dy.mul_add(dy, dz.mul_add(dz, SOFTENING)));
            let pull = masses[other] / (squared * squared.sqrt());
            sums[0][own] = pull.mul_add(dx, sums[0][own]);
            sums[1][own] = pull.mul_add(dy, sums[1][own]);
            sums[2][own] = pull.mul_add(dz, sums[2][own]);
        }
    }
    for own in 0..BODIES_PER_ITEM {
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
            KernelHandle::of::<matmul>(),
            KernelHandle::of::<nbody>(),
        ];
        kernels.iter().for_each(|kernel| kernel.check().unwrap());
    }
}
