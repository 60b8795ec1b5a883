//! Makes the NaNs of a large download canonical on the GPU, which reads memory many times faster
//! than a core of the host's.
//!
//! One kernel serves every type, so that a bundle always has it. It writes a copy, since other
//! readers of the buffer may be at work.

use crate::allocation::{Backing, Contents};
use crate::elements::{self, Element};
use crate::{Allocation, Buffer, Context, DeviceClass, Failure, KernelHandle};
use isokern_core::__private::Transfer;
use isokern_core::prelude::*;
use std::ptr;
use std::sync::Arc;

const WORD: usize = size_of::<u32>();

/// The host is done with fewer bytes before a kernel has started.
const LEAST_BYTES: usize = 1 << 20;

/// The size of the copy.
const PIECE_WORDS: usize = 8 << 20;

/// Where the floats lie in a value of up to 64 words.
#[derive(Clone, Copy, DeviceType)]
pub(crate) struct FloatWords {
    len: u32,
    /// One bit for each word that is an `f32`.
    singles: u64,
    /// One bit for each word with which an `f64` starts.
    doubles: u64,
}

#[kernel]
fn canonical_words(item: Item, floats: FloatWords, words: &[u32], canonical: &mut u32) {
    let (index, place) = (item.index(), item.index() as u32 % floats.len);
    let double = |low: usize| f64::from_bits(words[low] as u64 | (words[low + 1] as u64) << 32);
    *canonical = if floats.singles >> place & 1 == 1 {
        f32::from_bits(words[index]).to_bits()
    } else if floats.doubles >> place & 1 == 1 {
        double(index).to_bits() as u32
    } else if floats.doubles << 1 >> place & 1 == 1 {
        (double(index - 1).to_bits() >> 32) as u32
    } else {
        words[index]
    };
}

pub(crate) fn kernel() -> KernelHandle {
    KernelHandle::of::<canonical_words>()
}

impl FloatWords {
    /// Those of a verbatim type, if the device should see to so many bytes of it.
    pub fn worth_a_kernel<T: Transfer>(context: &Context, bytes: usize) -> Option<Self> {
        let (info, len) = (context.info(), T::LAYOUT.size / WORD);
        let is_able = info.class == DeviceClass::Gpu && info.has_f64 && len <= u64::BITS as usize;
        (T::HAS_FLOATS && bytes >= LEAST_BYTES && is_able).then(Self::of::<T>)
    }

    /// It has a `T` on its stack, so it is a function of its own that large types never enter.
    #[inline(never)]
    fn of<T: Transfer>() -> Self {
        // With all bits set, each float is a NaN. A canonical `f64` starts with a word of zeros.
        let mut probe = vec![u8::MAX; T::LAYOUT.size];
        let mut value = T::load(&probe);
        value.canonicalize();
        value.store(&mut probe);
        let mask = |test: fn(u32) -> bool| {
            let words = probe.as_chunks().0.iter().rev().map(|word| u32::from_le_bytes(*word));
            words.fold(0, |mask, word| mask << 1 | u64::from(test(word)))
        };
        let (changed, doubles) = (mask(|word| word != u32::MAX), mask(|word| word == 0));
        let len = (T::LAYOUT.size / WORD) as u32;
        Self { len, singles: changed & !(doubles | doubles << 1), doubles }
    }

    /// Room for a piece of so many bytes, unless the device is too full.
    pub fn room(self, context: &Arc<Context>, bytes: usize) -> Option<Buffer<u32>> {
        let len = (bytes / WORD).min(PIECE_WORDS / self.len as usize * self.len as usize);
        let element = Element::of::<u32>(context);
        let room = Allocation::without_waiting(context, len, element, Contents::Anything).ok()?;
        Some(Buffer::over(room, len))
    }

    /// Copies whole values to the host, through their [`room`](Self::room).
    ///
    /// # Safety
    /// As for [`elements::read_bytes`].
    pub unsafe fn read(
        self,
        mut copy: Buffer<u32>,
        allocation: &Arc<Allocation>,
        offset: usize,
        bytes: *mut [u8],
    ) -> Result<(), Failure> {
        allocation.pay_zeros()?;
        let (context, count) = (allocation.context(), bytes.len() / WORD);
        let (first, piece) = (offset / WORD, copy.len());
        let element = Element::of::<u32>(context);
        let alias = Allocation::at(Backing::Alias(Arc::clone(allocation)), context, element);
        let words = Buffer::<u32>::over(alias, first + count);
        let cause = |error: crate::Error| error.failure().clone();
        for start in (0..count).step_by(piece) {
            let len = piece.min(count - start);
            let views = words
                .view()
                .get(first + start..first + start + len)
                .zip(copy.view_mut().get(0..len));
            let (from, to) = views.expect("both buffers have the piece");
            // SAFETY: a device that compiles source asks for no native code, and the piece lies
            // inside the copy and inside `bytes`.
            unsafe {
                context
                    .launch::<canonical_words>(|| Box::new(()), len, (self, from, to))
                    .map_err(cause)?;
                context.finish().map_err(cause)?;
                let to =
                    ptr::slice_from_raw_parts_mut(bytes.cast::<u8>().add(start * WORD), len * WORD);
                elements::read_bytes(copy.allocation(), 0, to)?;
            }
        }
        Ok(())
    }
}
