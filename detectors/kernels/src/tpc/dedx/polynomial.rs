use isokern_core::prelude::*;

/// The coordinates that a topology factor depends on.
pub const AXES: usize = 5;
/// The terms of a full cubic in that many coordinates.
pub const COEFFICIENTS: usize = 56;
/// The most cells in one grid: as many as an `f32` can count.
pub const MAX_CELLS: u32 = 1 << f32::MANTISSA_DIGITS;

/// Room for the coordinates and a scale, which fills a vector.
pub(super) const POINT: usize = 8;

const LAST_QUADRATIC: usize = 20;

/// A piecewise cubic: the topology factor for one kind of charge in one region.
///
/// Cells are counted in floats, so that a CPU finds a point on several axes at once.
#[derive(Clone, Copy, Debug, DeviceType)]
#[repr(align(16))]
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
    /// Its coordinates, limited to the grid, and then the grid's scale.
    pub point: [f32; POINT],
    /// Its place in the table of all grids' cells.
    pub cell: u32,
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
        let (mut limited, mut steps) = ([self.scale; POINT], [0.0f32; AXES]);
        for axis in 0..AXES {
            // All are read first, so that the choices below need no branch.
            let (x, low, high) = (point[axis], self.low[axis], self.high[axis]);
            let (cells, last_cell) = (self.cells[axis], self.cells[axis] - 1.0);
            let index = (x - low) * self.cells_per_unit[axis];
            let not_below = if x < low { low } else { x };
            limited[axis] = if index >= cells { high } else { not_below };
            let index = if index > 0.0 { index } else { 0.0 };
            let index = if index < last_cell { index } else { last_cell };
            steps[axis] = math::trunc(index) * self.strides[axis];
        }
        let within = (steps[0] + steps[1]) + (steps[2] + steps[3]) + steps[4];
        Located { point: limited, cell: self.first_cell.saturating_add(within as i32 as u32) }
    }
}

/// The factor at a located point. `c` gives the coefficients of its cell, and `x` its coordinates.
#[gpu_hd]
pub(super) fn evaluate(c: impl Fn(usize) -> f32, x: impl Fn(usize) -> f32) -> f32 {
    let mut cubic =
        Cubic { x: [x(0), x(1), x(2), x(3), x(4)], first: 0.0, second: 0.0, third: 0.0 };
    // Spelt out, so that every coefficient's index is a constant.
    cubic.add_terms::<4>(&c);
    cubic.add_terms::<3>(&c);
    cubic.add_terms::<2>(&c);
    cubic.add_terms::<1>(&c);
    cubic.add_terms::<0>(&c);
    x(AXES) * (c(0) + (cubic.first + (cubic.second + cubic.third)))
}

/// The coordinates, and the sum so far of each degree.
#[derive(DeviceType)]
struct Cubic {
    x: [f32; AXES],
    first: f32,
    second: f32,
    third: f32,
}

#[gpu_hd]
impl Cubic {
    /// Adds the terms whose lowest axis is `I`. The coefficients go by degree, and within one in
    /// dictionary order. Each degree is summed from the back, which fixes the rounding.
    fn add_terms<const I: usize>(&mut self, c: &impl Fn(usize) -> f32) {
        self.first += c(1 + I) * self.x[I];
        self.add_products::<I, 4>(c);
        self.add_products::<I, 3>(c);
        self.add_products::<I, 2>(c);
        self.add_products::<I, 1>(c);
        self.add_products::<I, 0>(c);
    }

    /// Adds the terms whose two lowest axes are `I` and `J`, in that order.
    fn add_products<const I: usize, const J: usize>(&mut self, c: &impl Fn(usize) -> f32) {
        if J >= I {
            let (x, above_i, above_j) = (self.x, AXES - 1 - I, AXES - 1 - J);
            let pairs = |axes: usize| axes * (axes + 1) / 2;
            let last_triple =
                COEFFICIENTS - 1 - pairs(above_i) * (above_i + 2) / 3 - pairs(above_j);
            self.second += c(LAST_QUADRATIC - pairs(above_i) - above_j) * (x[I] * x[J]);
            for back in 0..above_j + 1 {
                self.third += c(last_triple - back) * (x[I] * (x[J] * x[AXES - 1 - back]));
            }
        }
    }
}
