mod copied;
mod fields;
mod generate;
mod hits;
mod loopers;
mod settings;

use crate::buffers::{Offsets, head};
use crate::cluster_table::ClusterTable;
use crate::inputs::Inputs;
use crate::job::{Job, Results, with_outputs};
use crate::pipeline::{Pipeline, Sizes, Variant};
use crate::resident::Resident;
use crate::{Error, Options, Rejection};
use copied::CopiedColumns;
use hits::{HitColumns, LabelColumns};
use isokern::algorithms::{self, sort_pairs};
use isokern::{Buffer, KernelHandle, Queue, View};
use isokern_hep::tpc::geometry::ROWS;
use isokern_hep::tpc::tracks::{Parameters, PlacedHost, TimingHost};
use isokern_hep::tpc::tracks::{identify, label, locate_references, order_keys, place_all, select};
use isokern_hep::tpc::tracks::{link_segments, skip_segments, write_references};
use loopers::Loopers;
use settings::Settings;

const MAX_TRACKS: usize = u32::MAX as usize / (2 * ROWS);

pub(crate) const PIPELINE: Pipeline = Pipeline {
    name: "tpc-tracks",
    summary: "ALICE TPC: select, order, identify and label the fitted tracks",
    inputs: &[fields::SETTINGS, ClusterTable::FIELDS, fields::TRACKS],
    outputs: fields::OUTPUTS,
    plain: None,
    kernels,
    load,
    sizes: Sizes { unit: "tracks", unit_bytes: 8000, usual: 20_000, sample: 300 },
    variants: &[
        Variant { name: "continuous", max_size: MAX_TRACKS, generate: generate::continuous },
        Variant { name: "triggered", max_size: MAX_TRACKS, generate: generate::triggered },
    ],
};

fn kernels() -> Vec<KernelHandle> {
    let own = [
        KernelHandle::of::<select>(),
        KernelHandle::of::<order_keys>(),
        KernelHandle::of::<write_references>(),
        KernelHandle::of::<locate_references>(),
        KernelHandle::of::<link_segments>(),
        KernelHandle::of::<skip_segments>(),
        KernelHandle::of::<place_all>(),
        KernelHandle::of::<identify>(),
        KernelHandle::of::<label>(),
    ];
    [&own[..], &copied::kernels(), &algorithms::kernels::sort_pairs::<f32, u32>()].concat()
}

struct Tracks<'a> {
    settings: Settings,
    clusters: ClusterTable<'a>,
    hits: HitColumns<'a>,
    labels: Option<LabelColumns<'a>>,
    loopers: Loopers<'a>,
    flags: Resident<'a, u8>,
    time_offsets: Resident<'a, f32>,
    inner: Resident<'a, Parameters>,
    outer: Resident<'a, Parameters>,
    copied: CopiedColumns<'a>,
}

fn load<'a>(inputs: &Inputs<'a>, _: &Options) -> Result<Box<dyn Job + 'a>, Error> {
    let settings = Settings::load(inputs)?;
    let clusters = ClusterTable::load(inputs)?;
    let flags = inputs.rows("track_flags")?;
    let (hits, loopers) = HitColumns::load(inputs, &clusters)?;
    Ok(Box::new(Tracks {
        labels: LabelColumns::load(inputs)?,
        time_offsets: inputs.rows("track_time_offset")?,
        inner: inputs.rows("inner_params")?,
        outer: inputs.rows("outer_params")?,
        copied: CopiedColumns::load(inputs, &settings)?,
        settings,
        clusters,
        hits,
        loopers,
        flags,
    }))
}

impl Job for Tracks<'_> {
    fn compute(&self, queue: &mut Queue, results: &mut Results) -> Result<(), Error> {
        let tracks = self.flags.len();
        let device = queue.device().clone();
        // SAFETY: `select` writes it for each track.
        let mut kept_hits = unsafe { device.uncleared(tracks)? };
        let word_offsets = Offsets::from_counts(queue, tracks, |queue, words| {
            let cut = self.settings.dedx_cut.zip(self.copied.means());
            let dedx = cut.map(|(cut, (tot, max))| (cut, tot, max));
            let (hits, flags, inner) = (self.hits.views(), self.flags.view(), self.inner.view());
            let arguments =
                (self.settings.selection, dedx, hits, flags, inner, kept_hits.view_mut(), words);
            queue.launch::<select>(tracks, arguments)
        })?;
        let Order { order, kept, words } = self.order(queue, kept_hits.view())?;
        let sources = head(&order, kept);

        // SAFETY: `write_references` writes each word of a kept track, and the others have none.
        let mut references = unsafe { device.uncleared(words)? };
        let blocks = references.view_mut().segments(word_offsets.view());
        let arguments =
            (self.hits.views(), self.clusters.views().offsets, kept_hits.view(), blocks);
        queue.launch::<write_references>(tracks, arguments)?;
        // SAFETY: `locate_references` writes both for each kept track.
        let (mut first_words, mut counts) =
            unsafe { (device.uncleared(kept)?, device.uncleared(kept)?) };
        let (to_first_words, to_counts) = (first_words.view_mut(), counts.view_mut());
        let arguments = (sources, word_offsets.view(), kept_hits.view(), to_first_words, to_counts);
        queue.launch::<locate_references>(kept, arguments)?;

        self.copied.gather(queue, sources, results)?;
        self.place(queue, sources, results)?;
        self.identify(queue, sources, results)?;
        results.add("mc_label", self.label(queue, sources, counts.view())?);
        results.add("cluster_refs", references);
        results.add("cluster_ref_first", first_words);
        results.add("cluster_count", counts);
        results.add_shaped("source_track", vec![kept], order);
        Ok(())
    }
}

struct Order {
    /// All tracks, with the kept ones first and in output order.
    order: Buffer<u32>,
    /// How many those are.
    kept: usize,
    /// The size of all their references.
    words: usize,
}

impl Tracks<'_> {
    /// The one place where the host waits, since the size of every output depends on it.
    fn order(&self, queue: &mut Queue, kept_hits: View<'_, u16>) -> Result<Order, Error> {
        let (tracks, device) = (kept_hits.len(), queue.device());
        // SAFETY: `order_keys` writes both for each track.
        let (mut keys, mut order) =
            unsafe { (device.uncleared(tracks)?, device.uncleared(tracks)?) };
        let mut tally = device.zeroed(2)?;
        let (flags, times) = (self.flags.view(), self.time_offsets.view());
        let arguments =
            (kept_hits, flags, times, keys.view_mut(), order.view_mut(), tally.view_mut());
        queue.launch::<order_keys>(tracks, arguments)?;
        sort_pairs(queue, &mut keys, order.view_mut())?;

        let mut found = [0; 2];
        tally.read_into(0, &mut found)?;
        let [counts, timeless] = found;
        if timeless != 0 {
            let reason = format!("element [{}] is not finite, but that track is kept", !timeless);
            return Err(Rejection::new("track_time_offset", reason).into());
        }
        Ok(Order { order, kept: counts as u32 as usize, words: (counts >> 32) as usize })
    }

    fn place(
        &self,
        queue: &mut Queue,
        sources: View<'_, u32>,
        results: &mut Results,
    ) -> Result<(), Error> {
        let first_segments = self.loopers.first_segments(queue)?;
        let timing = TimingHost {
            drift: self.settings.drift,
            flags: self.flags.view(),
            time_offsets: self.time_offsets.view(),
            first_segments: first_segments.view(),
            inner: self.inner.view(),
            outer: self.outer.view(),
        };
        // SAFETY: `place_all` writes all of each track.
        unsafe {
            with_outputs!(queue.device(), results, sources.len(), |placed: PlacedHost {
                inner: "inner_params",
                outer: "outer_params",
                time0: "time0",
                delta_forward: "delta_t_forward",
                delta_backward: "delta_t_backward",
                sides: "side_flags",
            }| {
                let arguments = (sources, timing, self.hits.views(), self.clusters.views(), placed);
                queue.launch::<place_all>(sources.len(), arguments)?
            })
        };
        Ok(())
    }

    fn identify(
        &self,
        queue: &mut Queue,
        sources: View<'_, u32>,
        results: &mut Results,
    ) -> Result<(), Error> {
        let (kept, device) = (sources.len(), queue.device());
        // SAFETY: `identify` writes both for each track.
        let (mut species, mut charges) =
            unsafe { (device.uncleared(kept)?, device.uncleared(kept)?) };
        let dedx = self.settings.identification.zip(self.copied.means().map(|(tot, _)| tot));
        let arguments = (sources, self.inner.view(), dedx, species.view_mut(), charges.view_mut());
        queue.launch::<identify>(kept, arguments)?;
        results.add("pid", species);
        results.add("abs_charge", charges);
        Ok(())
    }

    fn label(
        &self,
        queue: &mut Queue,
        sources: View<'_, u32>,
        good_hits: View<'_, u16>,
    ) -> Result<Buffer<u64>, Error> {
        let Some(labels) = &self.labels else { return Ok(queue.device().zeroed(0)?) };
        // SAFETY: `label` writes it for each track.
        let mut winners = unsafe { queue.device().uncleared(sources.len())? };
        let arguments = (sources, good_hits, self.hits.views(), labels.views(), winners.view_mut());
        queue.launch::<label>(sources.len(), arguments)?;
        Ok(winners)
    }
}
