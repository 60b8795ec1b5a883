use isokern_core::prelude::*;

/// The coordinates that a topology factor depends on.
pub const AXES: usize = 5;
/// The terms of a full cubic in that many coordinates.
pub const COEFFICIENTS: usize = 56;

const LAST_QUADRATIC: usize = 20;

/// One axis of a [`Grid`].
#[derive(Clone, Copy, Debug, DeviceType)]
pub struct Axis {
    low: f32,
    high: f32,
    cells_per_unit: f32,
    cells: u32,
}

#[gpu_hd]
impl Axis {
    /// An axis of `points` equally spaced points, at least 2, from `low` up to `high`.
    pub fn new(low: f32, high: f32, points: u32) -> Self {
        let cells = points - 1;
        Self { low, high, cells_per_unit: cells as f32 / (high - low), cells }
    }

    /// The cell of `x`, and the coordinate to use for it.
    fn locate(self, x: f32) -> (u32, f32) {
        let index = (((x - self.low) * self.cells_per_unit) as i32).max(0) as u32;
        let inside = if x < self.low { self.low } else { x };
        (index.min(self.cells - 1), if index < self.cells { inside } else { self.high })
    }
}

/// A piecewise cubic: the topology factor for one kind of charge in one region.
#[derive(Clone, Copy, Debug, DeviceType)]
pub struct Grid {
    /// Cells are numbered with the first of these varying fastest.
    pub axes: [Axis; AXES],
    /// Where its cells start in the table of all grids' cells.
    pub first_cell: u32,
    /// A factor on the polynomial's value.
    pub scale: f32,
}

#[gpu_hd]
impl Grid {
    /// The value at `point`, which is first limited to the grid.
    pub fn evaluate(&self, cells: &[[f32; COEFFICIENTS]], point: [f32; AXES]) -> f32 {
        let mut limited = point;
        let mut cell = 0;
        for axis in (0..AXES).rev() {
            let (index, x) = self.axes[axis].locate(point[axis]);
            cell = cell * self.axes[axis].cells + index;
            limited[axis] = x;
        }
        self.scale * cubic(&cells[(self.first_cell + cell) as usize], limited)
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
