use crate::inputs::Inputs;
use crate::resident::Resident;
use crate::{Error, Rejection};
use isokern::Buffer;
use isokern_hep::tpc::dedx::{AXES, COEFFICIENTS, Grid, MAX_CELLS};
use isokern_hep::tpc::geometry::REGIONS;
use std::ops::Range;

/// The peak charge, and the total.
pub(super) const KINDS: usize = 2;
pub(super) const GRIDS: usize = KINDS * REGIONS;
pub(super) const AXES_SHAPE: [usize; 3] = [KINDS, REGIONS, AXES];

/// O2's default grid, by kind and axis.
pub(super) const DEFAULT_LOW: [[f32; AXES]; KINDS] =
    [[0.0, 0.0, 0.0, 0.0, -0.5], [0.0, 0.0, 0.0, 2.0, 30.0]];
pub(super) const DEFAULT_HIGH: [[f32; AXES]; KINDS] =
    [[250.0, 1.5, 0.9, 0.5, 0.5], [250.0, 1.5, 0.9, 5.0, 200.0]];
pub(super) const DEFAULT_POINTS: [[u32; AXES]; KINDS] = [[6, 5, 5, 5, 5]; KINDS];

/// The piecewise polynomials. There are no grids if the analytic path length is wanted.
pub(super) struct Topology<'a> {
    pub grids: Buffer<Grid>,
    pub cells: Resident<'a, [f32; COEFFICIENTS]>,
}

impl<'a> Topology<'a> {
    pub fn load(inputs: &Inputs<'a>) -> Result<Self, Error> {
        let device = inputs.device;
        let mode: u8 = inputs.setting("topology_mode")?;
        let rule = "it is 0 (analytic) or 1 (polynomials)";
        Rejection::unless(mode <= 1, "topology_mode", mode, rule)?;

        let finite = |name| inputs.optional::<f32>(name)?.map(|values| values.finite()).transpose();
        let limits = |name, default| -> Result<_, Rejection> {
            Ok(finite(name)?.map_or_else(|| in_each_region(default), |it| it.to_vec()))
        };
        let axes = Axes {
            low: limits("topology_min", DEFAULT_LOW)?,
            high: limits("topology_max", DEFAULT_HIGH)?,
            points: (inputs.optional("topology_vertices")?)
                .map_or_else(|| in_each_region(DEFAULT_POINTS), |points| points.to_vec()),
        };
        let scales = inputs.array::<f32>("topology_scale")?.finite()?;
        let coefficients = finite("topology_coefficients")?;
        let count = coefficients.as_ref().map_or(0, |coefficients| coefficients.len());
        let read_offsets = || inputs.offsets("topology_offsets", count);

        if mode == 0 {
            inputs.has("topology_offsets").then(read_offsets).transpose()?;
            return Ok(Self {
                grids: device.zeroed(0)?,
                cells: Resident::Owned(device.zeroed(0)?),
            });
        }
        let coefficients = coefficients.ok_or_else(|| inputs.missing("topology_coefficients"))?;
        let offsets = read_offsets()?;
        let grid = |grid: usize| axes.grid(grid, offsets[grid]..offsets[grid + 1], scales[grid]);
        let grids = (0..GRIDS).map(grid).collect::<Result<Vec<_>, Rejection>>()?;
        Ok(Self { grids: device.upload(&grids)?, cells: coefficients.resident()? })
    }
}

/// The axes of all grids, by kind, region and axis.
struct Axes {
    low: Vec<f32>,
    high: Vec<f32>,
    points: Vec<u32>,
}

impl Axes {
    /// A grid whose cells lie at `coefficients`.
    fn grid(&self, grid: usize, coefficients: Range<u32>, scale: f32) -> Result<Grid, Rejection> {
        let (first_cell, coefficients) =
            (coefficients.start / COEFFICIENTS as u32, coefficients.len());
        let (kind, region) = (grid / REGIONS, grid % REGIONS);
        let mut cells = 1u64;
        for axis in 0..AXES {
            let at = grid * AXES + axis;
            let (low, high, points) = (self.low[at], self.high[at], self.points[at]);
            let element = format!("element [{kind}, {region}, {axis}]");
            if points < 2 {
                let reason = format!("{element} is {points}, but an axis needs 2 points or more");
                return Err(Rejection::new("topology_vertices", reason));
            }
            if low >= high {
                let reason = format!("{element} is {high:?}, but `topology_min` there is {low:?}");
                return Err(Rejection::new("topology_max", reason));
            }
            cells = cells.saturating_mul(u64::from(points) - 1);
        }
        if cells > MAX_CELLS.into() {
            let reason = format!("kind {kind}, region {region} has more than {MAX_CELLS} cells");
            return Err(Rejection::new("topology_vertices", reason));
        }
        if cells as usize * COEFFICIENTS != coefficients {
            let reason = format!(
                "kind {kind}, region {region} has {coefficients} coefficients, but needs \
                 {COEFFICIENTS} for each of its {cells} cells"
            );
            return Err(Rejection::new("topology_offsets", reason));
        }
        let (low, high) = (self.low.as_chunks().0[grid], self.high.as_chunks().0[grid]);
        Ok(Grid::new(low, high, self.points.as_chunks().0[grid], first_cell, scale))
    }
}

pub(super) fn in_each_region<T: Copy>(by_kind: [[T; AXES]; KINDS]) -> Vec<T> {
    by_kind.map(|axes| [axes; REGIONS]).as_flattened().as_flattened().to_vec()
}
