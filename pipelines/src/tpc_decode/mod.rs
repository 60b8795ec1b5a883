//! What `tpc-decode` offers besides its run: the channel mapping, and an encoder for each format.

mod encode;
mod generate;
mod mapping;

pub use encode::{Digit, Format, Unencodable, encode};
pub use mapping::ChannelMap;

use crate::buffers::{Offsets, head_mut};
use crate::inputs::Inputs;
use crate::job::{Job, Results};
use crate::pipeline::{Pipeline, Sizes, Variant};
use crate::resident::Resident;
use crate::{Error, Options, Rejection};
use isokern::algorithms::{self, Sum};
use isokern::{Buffer, Device, KernelHandle};
use isokern_hep::tpc::decode::format::{CHANNELS, PAGE_BYTES};
use isokern_hep::tpc::decode::{DigitsHost, FrameHost, PadPosition, Page, needs_channel_map};
use isokern_hep::tpc::decode::{decode_page, list_records, survey};

/// No page gives as many digits as it has bytes, so those of so many can be counted in 32 bits.
const MAX_PAGES: usize = (1 << 32) / PAGE_BYTES;
/// What fits in that many generated pages.
const MAX_DIGITS: usize = 500_000_000;

const fn variant(name: &'static str, generate: generate::Generator) -> Variant {
    Variant { name, max_size: MAX_DIGITS, generate }
}

pub(crate) const PIPELINE: Pipeline = Pipeline {
    name: "tpc-decode",
    summary: "ALICE TPC: zero-suppressed raw pages to digits",
    kernels,
    load,
    sizes: Sizes { unit: "digits", unit_bytes: 8, usual: 10_000_000, sample: 30_000 },
    variants: &[
        variant("dense", |size, random| generate::pages(Format::Dense, size, random)),
        variant("link", |size, random| generate::pages(Format::Link, size, random)),
        variant("row12", |size, random| generate::pages(Format::Row12, size, random)),
        variant("row10", |size, random| generate::pages(Format::Row10, size, random)),
    ],
};

fn kernels() -> Vec<KernelHandle> {
    let own = [
        KernelHandle::of::<survey>(),
        KernelHandle::of::<list_records>(),
        KernelHandle::of::<decode_page>(),
    ];
    [&own[..], &algorithms::kernels::scan::<u32, Sum>()].concat()
}

struct Decoding<'a> {
    pages: Resident<'a, Page>,
    first_orbit: u32,
    last_time_bin: u32,
    /// Empty unless a page needs it.
    channel_map: Buffer<[PadPosition; CHANNELS]>,
}

fn load<'a>(inputs: &Inputs<'a>, options: &Options) -> Result<Box<dyn Job + 'a>, Error> {
    let pages = inputs.required::<u8>("pages", &[None, Some(PAGE_BYTES)])?;
    let count = pages.len() / PAGE_BYTES;
    if count > MAX_PAGES {
        let reason = format!("has {count} pages, but one run takes at most {MAX_PAGES}");
        return Err(Rejection::new("pages", reason).into());
    }
    let first_orbit = inputs.required_setting("first_hbf")?;
    let cut = inputs.setting("time_bin_cut", 0i32)?;
    let is_synthetic = inputs.setting("synthetic_mapping", false)?;
    let channel_map = if !pages.as_chunks().0.iter().any(needs_channel_map) {
        inputs.device.zeroed(0)?
    } else if is_synthetic {
        inputs.device.upload(&ChannelMap::synthetic().links)?
    } else {
        let folder = options.mapping_folder().ok_or(Error::NoMapping)?;
        inputs.device.upload(&ChannelMap::read(folder)?.links)?
    };
    let last_time_bin = if cut > 0 { cut as u32 } else { u32::MAX };
    Ok(Box::new(Decoding { pages: pages.resident()?, first_orbit, last_time_bin, channel_map }))
}

impl Decoding<'_> {
    fn frame(&self) -> FrameHost<'_> {
        let Self { first_orbit, last_time_bin, .. } = *self;
        FrameHost { pages: self.pages.view(), first_orbit, last_time_bin }
    }
}

impl Job for Decoding<'_> {
    fn compute(&self, device: &Device, results: &mut Results) -> Result<(), Error> {
        let pages = self.pages.len();
        let (mut status, mut page_digits) = (device.zeroed(pages)?, device.zeroed(pages)?);
        let mut first_digits = device.zeroed(pages + 1)?;
        let first_records = Offsets::from_counts(device, pages, |records| {
            let (digits, again) = (page_digits.view_mut(), head_mut(&mut first_digits, pages));
            let arguments = (self.frame(), status.view_mut(), records, digits, again);
            Ok(device.launch::<survey>(pages, arguments)?)
        })?;
        let first_digits = Offsets::add_up(device, first_digits)?;
        let (record_count, digit_count) = (first_records.total()?, first_digits.total()?);

        // SAFETY: `list_records` lists all that `survey` counted, and the last offset comes here.
        let (mut records, mut offsets) =
            unsafe { (device.uncleared(record_count)?, device.uncleared(record_count + 1)?) };
        offsets.write_from(record_count, &[digit_count as u32])?;
        let arguments = (
            self.frame(),
            first_digits.starts(),
            records.view_mut().segments(first_records.view()),
            offsets.view_mut().segments(first_records.view()),
        );
        device.launch::<list_records>(pages, arguments)?;

        // SAFETY: the records cover all digits, and `decode_page` fills each of their columns.
        let (mut sector, mut row, mut pad, mut time, mut charge) = unsafe {
            let bytes = || device.uncleared(digit_count);
            let (time, charge) = (device.uncleared(digit_count)?, device.uncleared(digit_count)?);
            (bytes()?, bytes()?, bytes()?, time, charge)
        };
        let digits = DigitsHost {
            sector: sector.view_mut().segments(first_digits.view()),
            row: row.view_mut().segments(first_digits.view()),
            pad: pad.view_mut().segments(first_digits.view()),
            time: time.view_mut().segments(first_digits.view()),
            charge: charge.view_mut().segments(first_digits.view()),
        };
        let (map, listed) = (self.channel_map.view(), first_records.view());
        let arguments = (listed, records.view(), offsets.view(), self.frame(), map, digits);
        device.launch::<decode_page>(pages, arguments)?;

        results.add("sector", sector);
        results.add("row", row);
        results.add("pad", pad);
        results.add("time", time);
        results.add("charge", charge);
        results.add("page_digits", page_digits);
        results.add("page_status", status);
        Ok(())
    }
}
