mod generate;

use crate::buffers::Offsets;
use crate::cluster_table::ClusterTable;
use crate::field::{Field, fields};
use crate::inputs::Inputs;
use crate::job::{Job, Results};
use crate::pipeline::{Pipeline, Sizes, Variant};
use crate::{Error, Options, Rejection};
use isokern::algorithms::{self, Sum};
use isokern::{KernelHandle, Queue};
use isokern_hep::tpc::clusters::{GROUPS, LAST_TIME_BIN};
use isokern_hep::tpc::geometry::{ROWS, SECTORS};
use isokern_hep::tpc::occupancy::{BLOCK_GROUPS, Counters, Slicing, fill, fold, sum_slice};
use std::num::NonZeroU16;

const TRIGGERED_LAST_TIME_BIN: u32 = 600;
const BLOCKS: usize = GROUPS / BLOCK_GROUPS;

const SETTINGS: &[Field] = fields! {
    time_bins_per_bin: u16 = Is(&[16.0]), "The width of a time slice. With 0 the outputs are empty";
    average_bins: u16 = Is(&[0.0]), "The slices on either side that enter the average";
    continuous: bool = Is(&[0.0]), "Continuous readout. Triggered readout ends at time bin 600";
    max_time_bin: u32 = Is(&[0.0]), "Where continuous readout ends: at most 262,143";
};

const OUTPUTS: &[Field] = fields! {
    counts: u16 [slices, 36, 152], "Clusters by sector and row, modulo 65,536";
    occupancy: u32 [slices], "The mean number of clusters in the slices around each";
};

pub(crate) const PIPELINE: Pipeline = Pipeline {
    name: "tpc-occupancy",
    summary: "ALICE TPC: the density of clusters over time",
    inputs: &[ClusterTable::FIELDS, SETTINGS],
    outputs: OUTPUTS,
    plain: None,
    kernels,
    load,
    sizes: Sizes { unit: "clusters", unit_bytes: 4, usual: 10_000_000, sample: 20_000 },
    variants: &[
        Variant { name: "continuous", max_size: u32::MAX as usize, generate: generate::continuous },
        Variant { name: "triggered", max_size: u32::MAX as usize, generate: generate::triggered },
    ],
};

fn kernels() -> Vec<KernelHandle> {
    let own =
        [KernelHandle::of::<fill>(), KernelHandle::of::<sum_slice>(), KernelHandle::of::<fold>()];
    [&own[..], &algorithms::kernels::scan::<u32, Sum>()].concat()
}

struct Occupancy<'a> {
    clusters: ClusterTable<'a>,
    /// In time bins. `None` switches the pipeline off.
    slice_width: Option<NonZeroU16>,
    slices: usize,
    reach: u16,
}

fn load<'a>(inputs: &Inputs<'a>, _: &Options) -> Result<Box<dyn Job + 'a>, Error> {
    let slice_width = NonZeroU16::new(inputs.setting("time_bins_per_bin")?);
    let reach = inputs.setting("average_bins")?;
    let max_time_bin = inputs.setting("max_time_bin")?;
    let last_time_bin =
        if inputs.setting("continuous")? { max_time_bin } else { TRIGGERED_LAST_TIME_BIN };
    let rule = format_args!("no cluster can be later than {LAST_TIME_BIN}");
    Rejection::unless(last_time_bin <= LAST_TIME_BIN, "max_time_bin", last_time_bin, rule)?;
    let slices = slice_width.map_or(0, |width| last_time_bin / u32::from(width.get()) + 1) as usize;
    Ok(Box::new(Occupancy { clusters: ClusterTable::load(inputs)?, slice_width, slices, reach }))
}

impl Job for Occupancy<'_> {
    fn compute(&self, queue: &mut Queue, results: &mut Results) -> Result<(), Error> {
        let slices = self.slices;
        // SAFETY: each block of `fill` writes its counters of every slice.
        let mut counts = unsafe { queue.device().uncleared::<Counters>(slices * BLOCKS)? };
        let mut occupancy = queue.device().zeroed(slices)?;
        if let Some(width) = self.slice_width {
            let mut late = queue.device().zeroed(1)?;
            let (clusters, slicing) = (self.clusters.views(), Slicing::new(width));
            queue
                .launch::<fill>(BLOCKS, (clusters, slicing, counts.view_mut(), late.view_mut()))?;
            let sums = Offsets::from_counts(queue, slices, |queue, totals| {
                queue.launch::<sum_slice>(slices, (counts.view(), totals))
            })?;
            queue.launch::<fold>(slices, (sums.view(), self.reach.into(), occupancy.view_mut()))?;
            let cluster = !late.to_vec()?[0];
            if cluster != u32::MAX {
                let last = slices * usize::from(width.get()) - 1;
                let reason = format!(
                    "element [{cluster}] lies after time bin {last}, where the last slice ends \
                     (see `continuous` and `max_time_bin`)"
                );
                return Err(Rejection::new("cluster_time_flags", reason).into());
            }
        }
        results.add_shaped("counts", vec![slices, SECTORS, ROWS], counts);
        results.add("occupancy", occupancy);
        Ok(())
    }
}
