mod calibration;
mod fields;
mod generate;
mod samples;
mod topology;

use crate::buffers::Offsets;
use crate::inputs::Inputs;
use crate::job::{Job, Results, with_outputs};
use crate::pipeline::{Pipeline, Sizes, Variant};
use crate::{Error, Options, Rejection};
pub(crate) use calibration::CalibrationTables;
use isokern::algorithms::{self, Sum};
use isokern::{KernelHandle, Queue, View};
use isokern_hep::tpc::dedx::{CALIBRATION_BATCH, accumulate, calibrate, encode_pad_maps};
use isokern_hep::tpc::dedx::{CalibrationHost, DedxColumnsHost, Storage, TraceHost, Truncation};
use isokern_hep::tpc::dedx::{count_traced, list_traced, trace};
use isokern_hep::tpc::geometry::{ROCS, ROWS};
use samples::SampleColumns;

const MAX_TRACKS: usize = u32::MAX as usize / ROWS;

pub(crate) const PIPELINE: Pipeline = Pipeline {
    name: "tpc-dedx",
    summary: "ALICE TPC: the specific energy loss of each track",
    inputs: &[fields::SETTINGS, fields::SAMPLES, fields::CALIBRATION],
    outputs: fields::OUTPUTS,
    plain: None,
    kernels,
    load,
    sizes: Sizes { unit: "tracks", unit_bytes: 4000, usual: 5000, sample: 40 },
    variants: &[
        Variant { name: "polynomial", max_size: MAX_TRACKS, generate: generate::polynomial },
        Variant { name: "analytic", max_size: MAX_TRACKS, generate: generate::analytic },
        Variant { name: "half", max_size: MAX_TRACKS, generate: generate::half },
    ],
};

fn kernels() -> Vec<KernelHandle> {
    let own = [
        KernelHandle::of::<encode_pad_maps>(),
        KernelHandle::of::<calibrate>(),
        KernelHandle::of::<accumulate>(),
        KernelHandle::of::<count_traced>(),
        KernelHandle::of::<list_traced>(),
        KernelHandle::of::<trace>(),
    ];
    [&own[..], &algorithms::kernels::scan::<u32, Sum>()].concat()
}

enum Calibration<'a> {
    Shared(&'a CalibrationTables<'a>),
    Own(Box<CalibrationTables<'a>>),
}

impl Calibration<'_> {
    fn views(&self) -> CalibrationHost<'_> {
        match self {
            Self::Shared(tables) => tables.views(),
            Self::Own(tables) => tables.views(),
        }
    }
}

struct EnergyLoss<'a> {
    samples: SampleColumns<'a>,
    calibration: Calibration<'a>,
    truncation: Truncation,
    storage: Storage,
    wants_trace: bool,
}

fn load<'a>(inputs: &Inputs<'a>, _: &Options) -> Result<Box<dyn Job + 'a>, Error> {
    let (low, high) = (inputs.setting("trunc_low")?, inputs.setting("trunc_high")?);
    Rejection::unless(high <= 128, "trunc_high", high, "it counts 128ths")?;
    let storage = match (inputs.setting("storage_u16")?, inputs.setting("storage_f16")?) {
        (false, false) => Storage::F32,
        (true, false) => Storage::U16,
        (false, true) => Storage::F16,
        (true, true) => {
            return Err(Rejection::new("storage_f16", "is 1, but so is `storage_u16`").into());
        }
    };
    Ok(Box::new(EnergyLoss {
        truncation: Truncation { low, high },
        storage,
        wants_trace: inputs.setting("trace")?,
        samples: SampleColumns::load(inputs)?,
        calibration: match inputs.calibration.filter(|_| inputs.are_shared(fields::CALIBRATION)) {
            Some(tables) => Calibration::Shared(tables),
            None => Calibration::Own(Box::new(CalibrationTables::load(inputs)?)),
        },
    }))
}

impl Job for EnergyLoss<'_> {
    fn compute(&self, queue: &mut Queue, results: &mut Results) -> Result<(), Error> {
        let Self { samples, calibration, truncation, storage, .. } = self;
        let device = queue.device().clone();
        // SAFETY: `calibrate` writes the charges of each cluster, and no others are read.
        let mut charges = unsafe { device.uncleared(samples.len())? };
        let batches = charges.view_mut().chunks(CALIBRATION_BATCH);
        let blocks = samples.len().div_ceil(CALIBRATION_BATCH);
        queue.launch::<calibrate>(blocks, (samples.views(), calibration.views(), batches))?;

        let tracks = samples.tracks();
        // SAFETY: `accumulate` writes all four for each track.
        let (mut tot, mut max, mut hits, mut entries) = unsafe {
            let (means, counts) = (|| device.uncleared(tracks), || device.uncleared(tracks));
            (means()?, means()?, counts()?, counts()?)
        };
        let columns = DedxColumnsHost {
            tot: tot.view_mut(),
            max: max.view_mut(),
            hits: hits.view_mut(),
            hits_with_subthreshold: entries.view_mut(),
        };
        let arguments = (samples.views(), charges.view(), *storage, *truncation, columns);
        queue.launch::<accumulate>(tracks, arguments)?;

        if self.wants_trace {
            self.trace(queue, hits.view(), results)?;
        }
        results.add("dedx_tot", tot);
        results.add("dedx_max", max);
        results.add("dedx_hits", hits);
        results.add("dedx_hits_with_subthreshold", entries);
        Ok(())
    }
}

impl EnergyLoss<'_> {
    fn trace(
        &self,
        queue: &mut Queue,
        hits: View<'_, [u8; ROCS]>,
        results: &mut Results,
    ) -> Result<(), Error> {
        let Self { samples, calibration, storage, .. } = self;
        let tracks = samples.tracks();
        let offsets = Offsets::from_counts(queue, tracks, |queue, records| {
            queue.launch::<count_traced>(tracks, (hits, records))
        })?;
        let mut traced = queue.device().zeroed(offsets.total()?)?;
        let lists = traced.view_mut().segments(offsets.view());
        queue.launch::<list_traced>(tracks, (samples.views(), lists))?;
        results.add("trace_offsets", offsets.into_buffer());

        // SAFETY: `trace` writes all of each record.
        unsafe {
            with_outputs!(queue.device(), results, traced.len(), |records: TraceHost {
                row: "trace_row",
                sector: "trace_sector",
                region: "trace_region",
                q_tot: "trace_q_tot",
                q_max: "trace_q_max",
                x: "trace_x",
                y: "trace_y",
                sin_phi: "trace_snp",
                tan_lambda: "trace_tgl",
                rel_time: "trace_rel_time",
                abs_z: "trace_abs_z",
                tan_theta: "trace_tan_theta",
                rel_pad: "trace_rel_pad",
                uncorrected_tot: "trace_q_tot_in",
                threshold: "trace_threshold",
                gain: "trace_gain",
                residual_gain: "trace_residual_gain",
                topology_tot: "trace_topology_tot",
                topology_max: "trace_topology_max",
                stack_tot: "trace_residual_tot",
                stack_max: "trace_residual_max",
            }| {
                let arguments = (traced.view(), samples.views(), calibration.views(), *storage, records);
                queue.launch::<trace>(traced.len(), arguments)?
            })
        };
        Ok(())
    }
}
