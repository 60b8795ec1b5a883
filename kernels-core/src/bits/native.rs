//! In printed source each of these declines, as it does on a processor that lacks the instructions.

#[cfg(target_arch = "x86_64")]
use super::{avx2, avx512};
use crate::{Plain, gpu_hd};

/// The first of these results whose level the processor has, or the last.
macro_rules! by_level {
    ($($level:ident $(if $guard:expr)? => $result:expr,)* _ => $otherwise:expr) => {{
        $(
            #[cfg(target_arch = "x86_64")]
            if $($guard &&)? crate::processor::Level::$level.is_available() {
                return $result;
            }
        )*
        $otherwise
    }};
}

/// Sixteen bits or more from each start, given at most 64 bytes.
#[gpu_hd]
#[builtin(Zeroed)]
pub fn unpack<const N: usize>(bytes: &[u8], starts: &[u16; N], fields: &mut [u32; N]) -> bool {
    by_level! {
        Vbmi2 if N <= 32 => {
            // Where this call is not inlined it takes a copy, so that the starts stay constants below.
            // SAFETY: the processor has the instructions.
            *fields = unsafe { avx512::unpack(bytes, *starts) };
            true
        },
        // SAFETY: the processor has the instructions.
        Avx2 => unsafe { avx2::unpack(bytes, starts, fields) },
        _ => false
    }
}

/// # Safety
/// `count` bits are set, each has a value, and each value has room.
#[gpu_hd]
#[builtin(Zeroed)]
pub unsafe fn compact<T: Plain, const WORDS: usize>(
    values: &[T],
    mask: &[u64; WORDS],
    count: usize,
    kept: &mut [T],
) -> bool {
    by_level! {
        Vbmi2 if T::VERBATIM && matches!(size_of::<T>(), 1 | 2 | 4 | 8) => {
            // SAFETY: the processor has the instructions, each bit has a value, and each value has room.
            unsafe { avx512::compact(values, mask, kept) };
            true
        },
        // SAFETY: the processor has the instructions, and a verbatim value has no padding.
        Avx2 if T::VERBATIM => unsafe { avx2::compact(values, mask, count, kept) },
        _ => false
    }
}

#[gpu_hd]
#[builtin(Zeroed)]
pub fn spread_bytes(packed: u64, present: u8) -> Option<u64> {
    by_level! {
        // SAFETY: the processor has the instructions.
        Deposit => Some(unsafe { avx2::spread_bytes(packed, present) }),
        _ => None
    }
}
