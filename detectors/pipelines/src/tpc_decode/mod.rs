//! What `tpc-decode` offers besides its run: the channel mapping, and an encoder for each format.

mod charge_map;
mod encode;
mod generate;
mod mapping;

pub use encode::{Digit, Format, Unencodable, encode};
pub use mapping::ChannelMap;
pub(crate) use mapping::TABLES;

use crate::buffers::Offsets;
use crate::field::{Field, fields};
use crate::inputs::Inputs;
use crate::job::{Job, Results};
use crate::pipeline::{Pipeline, Sizes, Variant};
use crate::resident::Resident;
use crate::{Error, Options, Rejection};
use charge_map::ChargeMap;
use isokern::algorithms::{self, Sum};
use isokern::{Buffer, KernelHandle, Queue};
use isokern_hep::tpc::charge_map::PlacesHost;
use isokern_hep::tpc::decode::format::{CHANNELS, PAGE_BYTES};
use isokern_hep::tpc::decode::{DigitsHost, FrameHost, Page, needs_channel_map};
use isokern_hep::tpc::decode::{decode_page, promised_digits};

/// No page gives as many digits as it has bytes, so those of so many can be counted in 32 bits.
const MAX_PAGES: usize = (1 << 32) / PAGE_BYTES;
/// What fits in that many generated pages.
const MAX_DIGITS: usize = 500_000_000;

const fn variant(name: &'static str, generate: generate::Generator) -> Variant {
    Variant { name, max_size: MAX_DIGITS, generate }
}

const INPUTS: &[Field] = fields! {
    pages: u8 [pages, 8192], "Raw pages. They may be flat, or a file by themselves";
    first_hbf: u32, "The orbit in which time bin 0 starts";
    time_bin_cut: i32 = Is(&[0.0]), "If positive, later samples are dropped";
    synthetic_mapping: bool = Is(&[0.0]), "Use the made-up wiring of generated pages";
};

const OUTPUTS: &[Field] = fields! {
    sector: u8 [digits], "Each digit's sector, in the order of the pages and of their samples";
    row: u8 [digits], "Its row";
    pad: u8 [digits], "Its pad in that row";
    time: u32 [digits], "Its time bin";
    charge: f32 [digits], "Its ADC counts, without gain or threshold";
    page_digits: u32 [pages], "The digits that each page gave";
    page_status: u8 [pages], "0, or the page's fault";
    charge_map: u16 [map_time_bins, 14560], "With `map_time_bins`: 16 · gain · charge, by time and pad";
};

pub(crate) const PIPELINE: Pipeline = Pipeline {
    name: "tpc-decode",
    summary: "ALICE TPC: zero-suppressed raw pages to digits",
    inputs: &[INPUTS, ChargeMap::FIELDS],
    outputs: OUTPUTS,
    plain: Some(("pages", PAGE_BYTES)),
    kernels,
    load,
    sizes: Sizes { unit: "digits", unit_bytes: 8, usual: 10_000_000, sample: 30_000 },
    variants: &[
        variant("dense", |size, random| generate::pages(Format::Dense, size, random)),
        variant("link", |size, random| generate::pages(Format::Link, size, random)),
        variant("row12", |size, random| generate::pages(Format::Row12, size, random)),
        variant("row10", |size, random| generate::pages(Format::Row10, size, random)),
        variant("mapped", generate::mapped),
    ],
};

fn kernels() -> Vec<KernelHandle> {
    let own = [KernelHandle::of::<promised_digits>(), KernelHandle::of::<decode_page>()];
    [&own[..], &charge_map::kernels(), &algorithms::kernels::scan::<u32, Sum>()].concat()
}

struct Decoding<'a> {
    pages: Resident<'a, Page>,
    first_orbit: u32,
    last_time_bin: u32,
    /// Empty unless a page needs it.
    channel_map: Buffer<[u16; CHANNELS]>,
    charge_map: Option<ChargeMap<'a>>,
}

fn load<'a>(inputs: &Inputs<'a>, options: &Options) -> Result<Box<dyn Job + 'a>, Error> {
    let pages = inputs.array::<u8>("pages")?;
    let count = pages.len() / PAGE_BYTES;
    if count > MAX_PAGES {
        let reason = format!("has {count} pages, but one run takes at most {MAX_PAGES}");
        return Err(Rejection::new("pages", reason).into());
    }
    let first_orbit = inputs.setting("first_hbf")?;
    let cut: i32 = inputs.setting("time_bin_cut")?;
    let is_synthetic = inputs.setting("synthetic_mapping")?;
    let channel_map = if !pages.as_chunks().0.iter().any(needs_channel_map) {
        inputs.device.zeroed(0)?
    } else if is_synthetic {
        inputs.device.upload(&ChannelMap::synthetic().links)?
    } else {
        inputs.device.upload(&options.channel_map()?.links)?
    };
    let last_time_bin = if cut > 0 { cut as u32 } else { u32::MAX };
    let (pages, charge_map) = (pages.resident()?, ChargeMap::load(inputs)?);
    Ok(Box::new(Decoding { pages, first_orbit, last_time_bin, channel_map, charge_map }))
}

impl Decoding<'_> {
    fn frame(&self) -> FrameHost<'_> {
        let Self { first_orbit, last_time_bin, .. } = *self;
        FrameHost { pages: self.pages.view(), first_orbit, last_time_bin }
    }
}

impl Job for Decoding<'_> {
    /// The headers tell where each page's digits go. If a page then gives fewer, a second round has
    /// the true counts. A time cut would all but ensure that, so its first round only counts.
    fn compute(&self, queue: &mut Queue, results: &mut Results) -> Result<(), Error> {
        let pages = self.pages.len();
        let device = queue.device().clone();
        // SAFETY: `decode_page` writes both for each page.
        let (mut status, mut page_digits) =
            unsafe { (device.uncleared(pages)?, device.uncleared(pages)?) };
        let mut offsets = Offsets::from_counts(queue, pages, |queue, counts| {
            let promising = if self.last_time_bin == u32::MAX { pages } else { 0 };
            queue.launch::<promised_digits>(promising, (self.frame(), counts))
        })?;
        loop {
            let room = offsets.total()?;
            // SAFETY: they are kept only if each page has just enough room, and then fills it.
            let (mut sector, mut row, mut pad, mut time, mut charge) = unsafe {
                let bytes = || device.uncleared(room);
                (bytes()?, bytes()?, bytes()?, device.uncleared(room)?, device.uncleared(room)?)
            };
            offsets = Offsets::from_counts(queue, pages, |queue, counts| {
                let digits = DigitsHost {
                    sector: sector.view_mut().segments(offsets.view()),
                    row: row.view_mut().segments(offsets.view()),
                    pad: pad.view_mut().segments(offsets.view()),
                    time: time.view_mut().segments(offsets.view()),
                    charge: charge.view_mut().segments(offsets.view()),
                };
                let (map, counts) = (self.channel_map.view(), (page_digits.view_mut(), counts));
                let arguments = (self.frame(), map, digits, status.view_mut(), counts);
                queue.launch::<decode_page>(pages, arguments)
            })?;
            // A round's errors all have one sign, so equal totals leave none.
            if offsets.total()? == room {
                if let Some(map) = &self.charge_map {
                    let (sector, row, pad, time) =
                        (sector.view(), row.view(), pad.view(), time.view());
                    map.fill(queue, PlacesHost { sector, row, pad, time }, charge.view(), results)?;
                }
                results.add("sector", sector);
                results.add("row", row);
                results.add("pad", pad);
                results.add("time", time);
                results.add("charge", charge);
                results.add("page_digits", page_digits);
                results.add("page_status", status);
                return Ok(());
            }
        }
    }
}
