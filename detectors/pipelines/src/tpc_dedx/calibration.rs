use super::topology::{KINDS, Topology};
use crate::inputs::Inputs;
use crate::resident::Resident;
use crate::{Error, Field, pad_maps};
use isokern::Buffer;
use isokern_hep::tpc::dedx::{
    CalibrationHost, MapRange, PadMaps, STACK_PARAMETERS, encode_pad_maps,
};
use isokern_hep::tpc::geometry::{PADS, ROCS, SECTORS};

pub(super) const STACKS_SHAPE: [usize; 4] = [KINDS, ROCS, SECTORS, STACK_PARAMETERS];

/// The calibration, as the kernels read it.
pub(crate) struct CalibrationTables<'a> {
    pad_codes: Buffer<PadMaps<u16>>,
    ranges: PadMaps<MapRange>,
    use_full_gain_map: bool,
    topology: Topology<'a>,
    stacks: Resident<'a, [f32; STACK_PARAMETERS]>,
    stack_dimensions: i8,
}

impl<'a> CalibrationTables<'a> {
    pub const FIELDS: &'static [Field] = super::fields::CALIBRATION;

    pub fn load(inputs: &Inputs<'a>) -> Result<Self, Error> {
        let device = inputs.device;
        let use_full_gain_map = inputs.setting("use_full_gain_map")?;
        let stack_dimensions: i8 = inputs.setting("residual_dims")?;
        let stacks = if stack_dimensions >= 0 || inputs.has("residual_params") {
            inputs.array("residual_params")?.finite()?.resident()?
        } else {
            Resident::Owned(device.zeroed(0)?)
        };
        let topology = Topology::load(inputs)?;

        let ranges = PadMaps {
            threshold: pad_maps::range(inputs, "threshold_range")?,
            gain: pad_maps::range(inputs, "gain_range")?,
            residual_gain: pad_maps::range(inputs, "residual_gain_range")?,
        };
        let threshold = pad_maps::values(inputs, "threshold_map")?;
        let gain = pad_maps::values(inputs, "gain_map")?;
        let residual_gain = pad_maps::values(inputs, "residual_gain_map")?;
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
