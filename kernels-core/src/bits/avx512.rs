//! Each function needs the instructions that it names.

use core::arch::x86_64::*;

#[target_feature(enable = "avx512f,avx512bw,bmi2")]
#[inline]
pub unsafe fn unpack<const N: usize>(bytes: &[u8], starts: [u16; N]) -> [u32; N] {
    let (mut all, each) = ([0; 32], _mm512_set1_epi16);
    all[..N].copy_from_slice(&starts);
    // SAFETY: the load is masked to the slice, and both casts are between integers.
    unsafe {
        let words =
            _mm512_maskz_loadu_epi8(_bzhi_u64(u64::MAX, bytes.len() as u32), bytes.as_ptr().cast());
        let starts: __m512i = core::mem::transmute::<[u16; 32], _>(all);
        let word =
            |at| _mm512_maskz_permutexvar_epi16(_mm512_cmplt_epu16_mask(at, each(32)), at, words);
        let (first, shift) = (_mm512_srli_epi16::<4>(starts), _mm512_and_si512(starts, each(15)));
        let low = _mm512_srlv_epi16(word(first), shift);
        let high = _mm512_sllv_epi16(
            word(_mm512_add_epi16(first, each(1))),
            _mm512_sub_epi16(each(16), shift),
        );
        let both = _mm512_or_si512(low, high);
        let halves = [
            _mm512_cvtepu16_epi32(_mm512_castsi512_si256(both)),
            _mm512_cvtepu16_epi32(_mm512_extracti64x4_epi64::<1>(both)),
        ];
        let fields = core::mem::transmute::<[__m512i; 2], [u32; 32]>(halves);
        *fields.first_chunk().expect("there are at most 32")
    }
}

#[target_feature(enable = "avx512f,avx512bw,avx512vbmi2,bmi2,popcnt")]
pub unsafe fn compact<T, const WORDS: usize>(values: &[T], mask: &[u64; WORDS], kept: &mut [T]) {
    let (lanes, mut to) = (64 / size_of::<T>(), kept.as_mut_ptr());
    for first in (0..64 * WORDS).step_by(lanes) {
        if first >= values.len() {
            break;
        }
        let bits = _bzhi_u64(mask[first / 64] >> (first % 64), lanes as u32);
        let (from, count) = (values.as_ptr().wrapping_add(first), bits.count_ones());
        macro_rules! with {
            ($load:ident $compress:ident $store:ident) => {
                $store(
                    to.cast(),
                    _bzhi_u64(u64::MAX, count) as _,
                    $compress(bits as _, $load(bits as _, from.cast())),
                )
            };
        }
        // SAFETY: the load is masked to values that exist, and the store to their room.
        unsafe {
            match size_of::<T>() {
                1 => {
                    with!(_mm512_maskz_loadu_epi8 _mm512_maskz_compress_epi8 _mm512_mask_storeu_epi8)
                }
                2 => {
                    with!(_mm512_maskz_loadu_epi16 _mm512_maskz_compress_epi16 _mm512_mask_storeu_epi16)
                }
                4 => {
                    with!(_mm512_maskz_loadu_epi32 _mm512_maskz_compress_epi32 _mm512_mask_storeu_epi32)
                }
                _ => {
                    with!(_mm512_maskz_loadu_epi64 _mm512_maskz_compress_epi64 _mm512_mask_storeu_epi64)
                }
            }
            to = to.add(count as usize);
        }
    }
}
