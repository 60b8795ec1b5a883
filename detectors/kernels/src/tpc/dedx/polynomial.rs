use isokern_core::{prefetch, prelude::*};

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

/// A point on a [`Grid`]. Its two arrays lie apart, so that each is written as one vector.
#[derive(Clone, Copy, Debug, DeviceType)]
#[repr(C)]
pub(super) struct Located {
    /// Limited to the grid.
    point: [f32; AXES],
    first_cell: u32,
    /// How far each axis leads from the grid's first cell.
    steps: [f32; AXES],
    scale: f32,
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
        Located { point: limited, steps, first_cell: self.first_cell, scale: self.scale }
    }
}

#[gpu_hd]
impl Located {
    /// Its place in the table of all grids' cells.
    fn cell(&self) -> u32 {
        let steps = &self.steps;
        let within = (steps[0] + steps[1]) + (steps[2] + steps[3]) + steps[4];
        self.first_cell.saturating_add(within as i32 as u32)
    }
}

/// `N` points, axis by axis. They advance side by side, because each sum is one long chain that
/// would leave a CPU waiting.
#[derive(Clone, Copy, Debug, DeviceType)]
pub(super) struct Points<const N: usize> {
    x: [[f32; N]; AXES],
    cells: [u32; N],
    scales: [f32; N],
}

#[gpu_hd]
#[allow(clippy::needless_range_loop, reason = "a lane has its place in several arrays")]
impl<const N: usize> Points<N> {
    pub fn of(located: &[Located]) -> Self {
        let mut points = Self { x: [[0.0; N]; AXES], cells: [0; N], scales: [0.0; N] };
        for lane in 0..N {
            for axis in 0..AXES {
                points.x[axis][lane] = located[lane].point[axis];
            }
            points.cells[lane] = located[lane].cell();
            points.scales[lane] = located[lane].scale;
        }
        points
    }

    /// Starts to load their coefficients.
    pub fn prefetch(&self, cells: &[[f32; COEFFICIENTS]]) {
        for lane in 0..N {
            prefetch(cells, self.cells[lane] as usize);
        }
    }

    /// The factor at each.
    pub fn evaluate(&self, cells: &[[f32; COEFFICIENTS]]) -> [f32; N] {
        let (c, x) = ([&cells[self.cells[0] as usize]; N], self.x);
        let mut cubics = Cubics { c, x, first: [0.0; N], second: [0.0; N], third: [0.0; N] };
        for lane in 0..N {
            cubics.c[lane] = &cells[self.cells[lane] as usize];
        }
        // Spelt out, so that every coefficient's index is a constant.
        cubics.add_terms::<4>();
        cubics.add_terms::<3>();
        cubics.add_terms::<2>();
        cubics.add_terms::<1>();
        cubics.add_terms::<0>();
        let Cubics { c, first, second, third, .. } = cubics;
        let mut factors = [0.0; N];
        for lane in 0..N {
            factors[lane] =
                self.scales[lane] * (c[lane][0] + (first[lane] + (second[lane] + third[lane])));
        }
        factors
    }
}

/// The coefficients, the coordinates, and the sum so far of each degree.
#[derive(DeviceType)]
struct Cubics<'a, const N: usize> {
    c: [&'a [f32; COEFFICIENTS]; N],
    x: [[f32; N]; AXES],
    first: [f32; N],
    second: [f32; N],
    third: [f32; N],
}

#[gpu_hd]
#[allow(clippy::needless_range_loop, reason = "the indices are those of the formula")]
impl<const N: usize> Cubics<'_, N> {
    /// Adds the terms whose lowest axis is `I`. The coefficients go by degree, and within one in
    /// dictionary order. Each degree is summed from the back, which fixes the rounding.
    fn add_terms<const I: usize>(&mut self) {
        for lane in 0..N {
            self.first[lane] += self.c[lane][1 + I] * self.x[I][lane];
        }
        self.add_products::<I, 4>();
        self.add_products::<I, 3>();
        self.add_products::<I, 2>();
        self.add_products::<I, 1>();
        self.add_products::<I, 0>();
    }

    /// Adds the terms whose two lowest axes are `I` and `J`, in that order.
    fn add_products<const I: usize, const J: usize>(&mut self) {
        if J >= I {
            let (c, x) = (&self.c, &self.x);
            let (above_i, above_j) = (AXES - 1 - I, AXES - 1 - J);
            let pairs = |axes: usize| axes * (axes + 1) / 2;
            let pair = LAST_QUADRATIC - pairs(above_i) - above_j;
            let last_triple =
                COEFFICIENTS - 1 - pairs(above_i) * (above_i + 2) / 3 - pairs(above_j);
            for lane in 0..N {
                self.second[lane] += c[lane][pair] * (x[I][lane] * x[J][lane]);
            }
            for back in 0..above_j + 1 {
                let (k, triple) = (AXES - 1 - back, last_triple - back);
                for lane in 0..N {
                    self.third[lane] += c[lane][triple] * (x[I][lane] * (x[J][lane] * x[k][lane]));
                }
            }
        }
    }
}
