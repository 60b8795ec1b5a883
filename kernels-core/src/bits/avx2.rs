//! Eight values at a time. Each function needs the instructions that it names, and gives `false` for
//! arguments that do not suit it.

use core::arch::x86_64::*;

const GROUP: usize = 8;

/// The places of the set bits of each byte.
static PLACES: [[u8; GROUP]; 256] = {
    let (mut places, mut byte) = ([[0; GROUP]; 256], 0);
    while byte < places.len() {
        let (mut left, mut rank) = (byte, 0);
        while left != 0 {
            places[byte][rank] = left.trailing_zeros() as u8;
            (left, rank) = (left & (left - 1), rank + 1);
        }
        byte += 1;
    }
    places
};

/// The same for values of two bytes: the places of both.
static PLACES_OF_PAIRS: [[u16; GROUP]; 256] = {
    let (mut pairs, mut at) = ([[0; GROUP]; 256], 0);
    while at < pairs.len() * GROUP {
        pairs[at / GROUP][at % GROUP] = 0x0100 + 0x0202 * PLACES[at / GROUP][at % GROUP] as u16;
        at += 1;
    }
    pairs
};

/// The fields of a group must lie in the 16 bytes from its first on.
#[target_feature(enable = "avx2")]
#[inline]
pub fn unpack<const N: usize>(bytes: &[u8], starts: &[u16; N], fields: &mut [u32; N]) -> bool {
    const LAST_START: i32 = 8 * 13 + 7;
    let (each, mut strays) = (_mm256_set1_epi32, _mm256_setzero_si256());
    for (starts, fields) in
        starts.as_chunks::<GROUP>().0.iter().zip(fields.as_chunks_mut::<GROUP>().0)
    {
        let first = usize::from(starts[0]) / 8;
        let Some(window) = bytes.get(first..first + 16) else { return false };
        // SAFETY: the window has 16 bytes, and the others a group.
        unsafe {
            let window = _mm256_broadcastsi128_si256(_mm_loadu_si128(window.as_ptr().cast()));
            let starts = _mm256_cvtepu16_epi32(_mm_loadu_si128(starts.as_ptr().cast()));
            let starts = _mm256_sub_epi32(starts, each(8 * first as i32));
            strays = _mm256_max_epu32(strays, starts);
            let places = _mm256_mullo_epi32(_mm256_srli_epi32::<3>(starts), each(0x0101_0101));
            let words = _mm256_shuffle_epi8(window, _mm256_add_epi32(places, each(0x0302_0100)));
            let words = _mm256_srlv_epi32(words, _mm256_and_si256(starts, each(7)));
            _mm256_storeu_si256(fields.as_mut_ptr().cast(), words);
        }
    }
    let are_near = _mm256_cmpeq_epi32(_mm256_min_epu32(strays, each(LAST_START)), strays);
    N.is_multiple_of(GROUP) && _mm256_movemask_epi8(are_near) == -1
}

/// It writes whole groups, and then puts back what lay after the `count` values that are kept.
///
/// # Safety
/// `T` has no padding, and so many bits are set.
#[target_feature(enable = "avx2,popcnt")]
#[inline]
pub unsafe fn compact<T: Copy, const WORDS: usize>(
    values: &[T],
    mask: &[u64; WORDS],
    count: usize,
    kept: &mut [T],
) -> bool {
    let ((groups, []), 1 | 2 | 4) = (values.as_chunks::<GROUP>(), size_of::<T>()) else {
        return false;
    };
    if kept.len() < count + GROUP {
        return false;
    }
    let (mut to, mut after) = (kept.as_mut_ptr(), _mm256_setzero_si256());
    let after = (&raw mut after).cast::<u8>();
    // SAFETY: a group fits the vector, and one lies there.
    unsafe { after.copy_from_nonoverlapping(to.add(count).cast(), GROUP * size_of::<T>()) };
    // SAFETY: this processor is little-endian, and any bytes are a `u8`.
    let mask = unsafe { core::slice::from_raw_parts(mask.as_ptr().cast::<u8>(), 8 * WORDS) };
    for (&bits, group) in mask.iter().zip(groups) {
        // SAFETY: each load and store is of one group, and `to` is at most `count` into `kept`.
        unsafe {
            let (places, from) =
                (_mm_loadl_epi64(PLACES[usize::from(bits)].as_ptr().cast()), group.as_ptr());
            match size_of::<T>() {
                1 => _mm_storel_epi64(
                    to.cast(),
                    _mm_shuffle_epi8(_mm_loadl_epi64(from.cast()), places),
                ),
                2 => {
                    let places =
                        _mm_loadu_si128(PLACES_OF_PAIRS[usize::from(bits)].as_ptr().cast());
                    _mm_storeu_si128(
                        to.cast(),
                        _mm_shuffle_epi8(_mm_loadu_si128(from.cast()), places),
                    );
                }
                _ => {
                    let (values, places) =
                        (_mm256_loadu_si256(from.cast()), _mm256_cvtepu8_epi32(places));
                    _mm256_storeu_si256(to.cast(), _mm256_permutevar8x32_epi32(values, places));
                }
            }
            to = to.add(bits.count_ones() as usize);
        }
    }
    // SAFETY: `to` is now `count` into `kept`, where that group came from.
    unsafe { after.copy_to_nonoverlapping(to.cast(), GROUP * size_of::<T>()) };
    true
}

#[target_feature(enable = "bmi2")]
#[inline]
pub fn spread_bytes(packed: u64, present: u8) -> u64 {
    _pdep_u64(packed, _pdep_u64(present.into(), 0x0101_0101_0101_0101) * 0xFF)
}
