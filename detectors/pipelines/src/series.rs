use crate::arrays::Arrays;
use crate::inputs::Inputs;
use crate::tpc_dedx::CalibrationTables;
use crate::{Error, Loaded, Options, Pipeline};
use isokern::Device;

/// One pipeline on one device, for many time frames that share some arrays. A calibration among those
/// is checked and moved to the device once.
pub struct Series<'a> {
    pipeline: &'a Pipeline,
    device: &'a Device,
    shared: &'a Arrays,
    options: &'a Options,
    calibration: Option<CalibrationTables<'a>>,
}

impl<'a> Series<'a> {
    /// An array of `shared` takes the place of a frame's own of that name.
    pub fn new(
        pipeline: &'a Pipeline,
        device: &'a Device,
        shared: &'a Arrays,
        options: &'a Options,
    ) -> Self {
        let inputs = Inputs::new(device, pipeline, [shared, Arrays::NONE]);
        let fields = CalibrationTables::FIELDS;
        let has_calibration =
            fields.iter().all(|field| pipeline.inputs().any(|it| it == field.name))
                && fields.iter().any(|field| inputs.has(field.name));
        // A frame may have what is missing here. If not, loading that gives the error.
        let calibration = has_calibration.then(|| CalibrationTables::load(&inputs).ok()).flatten();
        Self { pipeline, device, shared, options, calibration }
    }

    /// [`Pipeline::load`] for one frame.
    pub fn load<'f>(&'f self, frame: &'f Arrays) -> Result<Loaded<'f>, Error> {
        let mut inputs = Inputs::new(self.device, self.pipeline, [self.shared, frame]);
        inputs.calibration = self.calibration.as_ref();
        self.pipeline.load_from(&inputs, self.options)
    }
}
