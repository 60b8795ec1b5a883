use super::topology::{KINDS, Topology};
use crate::inputs::Inputs;
use crate::resident::Resident;
use crate::{Error, Rejection};
use isokern::Buffer;
use isokern_hep::tpc::dedx::{
    CalibrationHost, MapRange, PadMaps, STACK_PARAMETERS, encode_pad_maps,
};
use isokern_hep::tpc::geometry::{PADS, ROCS, SECTORS};

pub(super) const STACKS_SHAPE: [usize; 4] = [KINDS, ROCS, SECTORS, STACK_PARAMETERS];

/// The calibration, as the kernels read it.
pub(super) struct CalibrationTables<'a> {
    pad_codes: Buffer<PadMaps<u16>>,
    ranges: PadMaps<MapRange>,
    use_full_gain_map: bool,
    topology: Topology<'a>,
    stacks: Resident<'a, [f32; STACK_PARAMETERS]>,
    stack_dimensions: i8,
}

impl<'a> CalibrationTables<'a> {
    pub fn load(inputs: &Inputs<'a>) -> Result<Self, Error> {
        let device = inputs.device;
        let use_full_gain_map = inputs.setting("use_full_gain_map", false)?;
        let stack_dimensions = inputs.setting("residual_dims", -1)?;
        let stacks = if stack_dimensions >= 0 || inputs.has("residual_params") {
            inputs.required("residual_params", &STACKS_SHAPE.map(Some))?.finite()?.resident()?
        } else {
            Resident::Owned(device.zeroed(0)?)
        };
        let topology = Topology::load(inputs)?;

        let ranges = PadMaps {
            threshold: range(inputs, "threshold_range")?,
            gain: range(inputs, "gain_range")?,
            residual_gain: range(inputs, "residual_gain_range")?,
        };
        let threshold = map(inputs, "threshold_map")?;
        let gain = map(inputs, "gain_map")?;
        let residual_gain = map(inputs, "residual_gain_map")?;
        let mut pad_codes = device.zeroed(SECTORS * PADS)?;
        device.launch::<encode_pad_maps>(
            SECTORS * PADS,
            (ranges, threshold.view(), gain.view(), residual_gain.view(), pad_codes.view_mut()),
        )?;
        Ok(Self { pad_codes, ranges, use_full_gain_map, topology, stacks, stack_dimensions })
    }

    pub fn views(&self) -> CalibrationHost<'_> {
        CalibrationHost {
            pad_codes: self.pad_codes.view(),
            ranges: self.ranges,
            use_full_gain_map: self.use_full_gain_map,
            grids: self.topology.grids.view(),
            cells: self.topology.cells.view(),
            stacks: self.stacks.view(),
            stack_dimensions: self.stack_dimensions,
        }
    }
}

fn range(inputs: &Inputs<'_>, name: &'static str) -> Result<MapRange, Rejection> {
    let Some(ends) = inputs.optional::<f32>(name, &[Some(2)])? else {
        return Ok(MapRange { low: 0.0, high: 2.0 });
    };
    let ends = ends.finite()?;
    let (low, high) = (ends[0], ends[1]);
    Rejection::unless(low < high, name, format_args!("[{low:?}, {high:?}]"), "a range must rise")?;
    Ok(MapRange { low, high })
}

fn map<'a>(inputs: &Inputs<'a>, name: &'static str) -> Result<Resident<'a, f32>, Error> {
    match inputs.optional::<f32>(name, &[Some(SECTORS), Some(PADS)])? {
        Some(values) => values.finite()?.resident(),
        None => Ok(Resident::Owned(inputs.device.upload(&vec![1.0; SECTORS * PADS])?)),
    }
}
