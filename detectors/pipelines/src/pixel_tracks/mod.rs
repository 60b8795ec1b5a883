mod container;
mod cuts;
mod fields;
mod generate;
mod tracks;

use crate::inputs::Inputs;
use crate::job::{Job, Results};
use crate::pipeline::{Pipeline, Sizes, Variant};
use crate::resident::Resident;
use crate::{Error, Options, Rejection};
use cuts::FromSettings;
use isokern::algorithms::{self, ListOrder, fill_from_pairs};
use isokern::soa::ListsParts;
use isokern::{Buffer, KernelHandle, Queue};
use isokern_hep::pixel::{HeavyIon, PARAMETERS, Phase1, Phase2, Topology};
use isokern_hep::pixel::{pack_dense, store_tracks, unpack_dense};
use tracks::{FittedTracks, StoredTracks};

pub(crate) const PIPELINE: Pipeline = Pipeline {
    name: "pixel-tracks",
    summary: "CMS pixel tracker: store fitted tracks and grade them",
    inputs: &[fields::INPUTS],
    outputs: fields::OUTPUTS,
    plain: None,
    kernels,
    load,
    sizes: Sizes { unit: "tracks", unit_bytes: 256, usual: Phase1::CAPACITY - 1, sample: 300 },
    variants: &[
        Variant { name: "phase1", max_size: Phase1::CAPACITY - 1, generate: generate::phase1 },
        Variant {
            name: "heavy-ion",
            max_size: HeavyIon::CAPACITY - 1,
            generate: generate::heavy_ion,
        },
        Variant { name: "phase2", max_size: Phase2::CAPACITY - 1, generate: generate::phase2 },
    ],
};

fn kernels() -> Vec<KernelHandle> {
    let own = [
        KernelHandle::of::<store_tracks<Phase1>>(),
        KernelHandle::of::<store_tracks<HeavyIon>>(),
        KernelHandle::of::<store_tracks<Phase2>>(),
        KernelHandle::of::<pack_dense>(),
        KernelHandle::of::<unpack_dense>(),
    ];
    [&own[..], &container::kernels(), &algorithms::kernels::fill_from_pairs::<u32>()].concat()
}

struct PixelTracks<'a, T: Topology> {
    fitted: FittedTracks<'a>,
    cuts: T::Cuts,
    /// The rows of CMSSW's container, or 0 if none is wanted.
    container_rows: usize,
    fill_container: container::Fill,
    dense_states: Resident<'a, [f64; PARAMETERS]>,
    dense_covariances: Resident<'a, [[f64; PARAMETERS]; PARAMETERS]>,
}

fn load<'a>(inputs: &Inputs<'a>, _: &Options) -> Result<Box<dyn Job + 'a>, Error> {
    // Generic code cannot put a topology's constants in a type, so they are spelt out here.
    macro_rules! load_for {
        ($T:ident) => {
            load_for::<$T>(
                inputs,
                container::fill::<{ $T::CAPACITY }, { $T::CAPACITY * $T::HIT_SLOTS }>,
            )
        };
    }
    match (inputs.setting::<u8>("topology")?, inputs.setting("heavy_ion")?) {
        (1, false) => load_for!(Phase1),
        (1, true) => load_for!(HeavyIon),
        (2, false) => load_for!(Phase2),
        (2, true) => {
            Err(Rejection::new("heavy_ion", "is 1, but only Phase 1 has that variant").into())
        }
        (other, _) => {
            let reason = format!("is {other}, but it is 1 (Phase 1) or 2 (Phase 2)");
            Err(Rejection::new("topology", reason).into())
        }
    }
}

fn load_for<'a, T>(
    inputs: &Inputs<'a>,
    fill_container: container::Fill,
) -> Result<Box<dyn Job + 'a>, Error>
where
    T: Topology<Cuts: FromSettings>,
{
    let cuts = T::Cuts::from_settings(inputs)?;
    let fitted = FittedTracks::load::<T>(inputs)?;
    let (rows, tracks) = (inputs.setting::<i32>("soa_rows")?, fitted.len());
    let rule = format_args!("it is 0, or more than the {tracks} tracks");
    Rejection::unless(rows == 0 || i64::from(rows) > tracks as i64, "soa_rows", rows, rule)?;
    let (dense_states, dense_covariances) =
        if inputs.has("dense_state") || inputs.has("dense_covariance") {
            (inputs.rows("dense_state")?, inputs.rows("dense_covariance")?)
        } else {
            (Resident::Owned(inputs.device.zeroed(0)?), Resident::Owned(inputs.device.zeroed(0)?))
        };
    let container_rows = rows as usize;
    Ok(Box::new(PixelTracks::<T> {
        fitted,
        cuts,
        container_rows,
        fill_container,
        dense_states,
        dense_covariances,
    }))
}

impl<T: Topology> Job for PixelTracks<'_, T> {
    fn compute(&self, queue: &mut Queue, results: &mut Results) -> Result<(), Error> {
        let stored = StoredTracks::compute::<T>(queue, &self.fitted, self.cuts)?;
        self.invert_hit_lists(queue, &stored.entry_tracks, results)?;
        self.convert_dense(queue, results)?;
        (self.fill_container)(queue, self.container_rows, &self.fitted, &stored, results)?;
        stored.add_to(results);
        Ok(())
    }
}

impl<T: Topology> PixelTracks<'_, T> {
    fn invert_hit_lists(
        &self,
        queue: &mut Queue,
        entry_tracks: &Buffer<u32>,
        results: &mut Results,
    ) -> Result<(), Error> {
        let (hits, hit_count) = (self.fitted.entries.view(), self.fitted.modules.len());
        // SAFETY: the fill writes each offset, and a track for each entry.
        let (mut offsets, mut tracks) = unsafe {
            (queue.device().uncleared(hit_count + 1)?, queue.device().uncleared(hits.len())?)
        };
        let lists = ListsParts { offsets: offsets.view_mut(), content: tracks.view_mut() };
        fill_from_pairs(&mut *queue, lists, hits, entry_tracks.view(), ListOrder::Reversed)?;
        results.add("hit_track_offsets", offsets);
        results.add("hit_tracks", tracks);
        Ok(())
    }

    fn convert_dense(&self, queue: &mut Queue, results: &mut Results) -> Result<(), Error> {
        let (vectors, matrices) = (self.dense_states.view(), self.dense_covariances.view());
        let rows = vectors.len();
        let (mut states, mut covariances) =
            (queue.device().zeroed(rows)?, queue.device().zeroed(rows)?);
        let arguments = (vectors, matrices, states.view_mut(), covariances.view_mut());
        queue.launch::<pack_dense>(rows, arguments)?;
        let (mut vectors, mut matrices) =
            (queue.device().zeroed(rows)?, queue.device().zeroed(rows)?);
        let arguments =
            (states.view(), covariances.view(), vectors.view_mut(), matrices.view_mut());
        queue.launch::<unpack_dense>(rows, arguments)?;
        results.add("packed_state", states);
        results.add("packed_covariance", covariances);
        results.add("unpacked_state", vectors);
        results.add("unpacked_covariance", matrices);
        Ok(())
    }
}
