//! CMSSW's track container, byte for byte.

use super::tracks::{FittedTracks, StoredTracks};
use crate::Error;
use crate::buffers::head;
use isokern::{Buffer, Device, KernelHandle, View, ViewMut};
use isokern_hep::pixel::soa::{Byte, store_bytes, store_floats, store_vectors, store_words};
use isokern_hep::pixel::{PACKED_COVARIANCE, PARAMETERS, Topology};

/// Every member starts at a multiple of 128 bytes.
const ALIGNMENT_WORDS: usize = 32;

pub(super) fn kernels() -> Vec<KernelHandle> {
    vec![
        KernelHandle::of::<store_bytes<u8>>(),
        KernelHandle::of::<store_bytes<i8>>(),
        KernelHandle::of::<store_floats>(),
        KernelHandle::of::<store_vectors<PARAMETERS>>(),
        KernelHandle::of::<store_vectors<PACKED_COVARIANCE>>(),
        KernelHandle::of::<store_words>(),
    ]
}

/// The words of a container of `rows` rows. With 0 there is none.
pub(super) fn fill<T: Topology>(
    device: &Device,
    rows: usize,
    fitted: &FittedTracks<'_>,
    stored: &StoredTracks,
) -> Result<Buffer<u32>, Error> {
    if rows == 0 {
        return Ok(device.zeroed(0)?);
    }
    let byte_column = rows.div_ceil(4).next_multiple_of(ALIGNMENT_WORDS);
    let float_column = rows.next_multiple_of(ALIGNMENT_WORDS);
    // Its offsets, a word of scratch, and its content.
    let association =
        (T::CAPACITY + 2 + T::HIT_SLOTS * T::CAPACITY).next_multiple_of(ALIGNMENT_WORDS);
    let float_columns = 3 + PARAMETERS + PACKED_COVARIANCE;
    let size = 2 * byte_column + float_columns * float_column + ALIGNMENT_WORDS + 2 * association;

    let mut members = Members { device, words: device.zeroed(size)?, next: 0 };
    members.bytes(byte_column, stored.quality.view())?;
    members.floats(float_column, stored.chi2.view())?;
    members.bytes(byte_column, stored.layers.view())?;
    members.floats(float_column, fitted.eta.view())?;
    members.floats(float_column, stored.pt.view())?;
    members.vectors(float_column, stored.state.view())?;
    members.vectors(float_column, stored.covariance.view())?;
    members.words(1, head(&stored.entry_modules, 0), fitted.len() as u32)?;
    members.align();
    for content in [fitted.entries.view(), stored.entry_modules.view()] {
        let end = members.next + association;
        members.words(T::CAPACITY + 1, fitted.offsets.view(), content.len() as u32)?;
        members.next += 1;
        members.words(content.len(), content, 0)?;
        members.next = end;
    }
    Ok(members.words)
}

/// Fills one member after another.
struct Members<'a> {
    device: &'a Device,
    words: Buffer<u32>,
    next: usize,
}

impl Members<'_> {
    fn take(&mut self, len: usize) -> ViewMut<'_, u32> {
        self.next += len;
        self.words.view_mut().get(self.next - len..self.next).expect("the size covers every member")
    }

    fn align(&mut self) {
        self.next = self.next.next_multiple_of(ALIGNMENT_WORDS);
    }

    fn bytes<B: Byte>(&mut self, len: usize, values: View<'_, B>) -> Result<(), isokern::Error> {
        self.device.launch::<store_bytes<B>>(len, (values, self.take(len)))
    }

    fn floats(&mut self, len: usize, values: View<'_, f32>) -> Result<(), isokern::Error> {
        self.device.launch::<store_floats>(len, (values, self.take(len)))
    }

    fn vectors<const N: usize>(
        &mut self,
        len: usize,
        values: View<'_, [f32; N]>,
    ) -> Result<(), isokern::Error> {
        self.device.launch::<store_vectors<N>>(len, (values, self.take(N * len)))
    }

    fn words(
        &mut self,
        len: usize,
        values: View<'_, u32>,
        rest: u32,
    ) -> Result<(), isokern::Error> {
        self.device.launch::<store_words>(len, (values, rest, self.take(len)))
    }
}
