use isokern_core::prelude::*;

/// The coordinates that a topology factor depends on.
pub const AXES: usize = 5;
/// The terms of a full cubic in that many coordinates.
pub const COEFFICIENTS: usize = 56;
/// The most cells in one grid: as many as an `f32` can count.
pub const MAX_CELLS: u32 = 1 << f32::MANTISSA_DIGITS;

const LAST_QUADRATIC: usize = 20;

/// A piecewise cubic: the topology factor for one kind of charge in one region.
///
/// Cells are counted in floats, so that a CPU finds a point on several axes at once.
#[derive(Clone, Copy, Debug, DeviceType)]
pub struct Grid {
    low: [f32; AXES],
    high: [f32; AXES],
    cells_per_unit: [f32; AXES],
    cells: [f32; AXES],
    strides: [f32; AXES],
    first_cell: u32,
    scale: f32,
}

/// A point on a [`Grid`].
#[derive(Clone, Copy, Debug, DeviceType)]
pub(super) struct Located {
    /// In the table of all grids' cells.
    pub cell: u32,
    /// Limited to the grid.
    pub point: [f32; AXES],
    pub scale: f32,
}

impl Grid {
    /// A grid with at least 2 equally spaced `points` from `low` up to `high` on each axis, and at
    /// most [`MAX_CELLS`]. Its cells start at `first_cell` in the table of all grids' cells, with
    /// the first axis varying fastest. `scale` is a factor on the polynomial's value.
    pub fn new(
        low: [f32; AXES],
        high: [f32; AXES],
        points: [u32; AXES],
        first_cell: u32,
        scale: f32,
    ) -> Self {
        let cells = points.map(|points| (points - 1) as f32);
        let cells_per_unit = core::array::from_fn(|axis| cells[axis] / (high[axis] - low[axis]));
        let strides = core::array::from_fn(|axis| cells[..axis].iter().product());
        Self { low, high, cells_per_unit, cells, strides, first_cell, scale }
    }
}

#[gpu_hd]
impl Grid {
    pub(super) fn locate(&self, point: [f32; AXES]) -> Located {
        let (mut limited, mut steps) = (point, [0.0f32; AXES]);
        for axis in 0..AXES {
            let (x, low, last_cell) = (point[axis], self.low[axis], self.cells[axis] - 1.0);
            let index = (x - low) * self.cells_per_unit[axis];
            let not_below = if x < low { low } else { x };
            limited[axis] = if index >= self.cells[axis] { self.high[axis] } else { not_below };
            let index = if index > 0.0 { index } else { 0.0 };
            let index = if index < last_cell { index } else { last_cell };
            steps[axis] = math::trunc(index) * self.strides[axis];
        }
        let cell = (steps[0] + steps[1]) + (steps[2] + steps[3]) + steps[4];
        Located { cell: self.first_cell + cell as u32, point: limited, scale: self.scale }
    }
}

#[gpu_hd]
impl Located {
    pub fn evaluate(&self, cells: &[[f32; COEFFICIENTS]]) -> f32 {
        self.scale * cubic(&cells[self.cell as usize], self.point)
    }
}

/// The coefficients go by degree, and within one in dictionary order. Each degree is summed from
/// the back, which fixes the rounding.
#[gpu_hd]
fn cubic(c: &[f32; COEFFICIENTS], x: [f32; AXES]) -> f32 {
    let (mut first, mut second, mut third) = (0.0f32, 0.0f32, 0.0f32);
    let (mut pair, mut triple) = (LAST_QUADRATIC, COEFFICIENTS - 1);
    for i in (0..AXES).rev() {
        first += c[1 + i] * x[i];
        for j in (i..AXES).rev() {
            second += c[pair] * (x[i] * x[j]);
            pair -= 1;
            for k in (j..AXES).rev() {
                third += c[triple] * (x[i] * (x[j] * x[k]));
                triple -= 1;
            }
        }
    }
    c[0] + (first + (second + third))
}
