//! Turns rows of words into columns, between structs and vectors.

use super::Level;
use crate::{Plain, gpu_hd};

/// Copies some rows that lie anywhere, such as the entries of a table that several items look up, to
/// `columns`. A processor can then take a row in each lane of a vector.
///
/// It is quickest for elements of 4 bytes, in a multiple of 8 rows of at least 8.
#[gpu_hd]
pub fn transpose<'a, T: Plain, const ROWS: usize, const COLUMNS: usize>(
    rows: impl Fn(usize) -> &'a [T; COLUMNS],
    columns: &mut [[T; ROWS]; COLUMNS],
) {
    if !is_done_in_tiles(&rows, columns) {
        for row in 0..ROWS {
            columns.iter_mut().zip(rows(row)).for_each(|(column, element)| column[row] = *element);
        }
    }
}

#[gpu_hd]
#[builtin(Zeroed)]
fn is_done_in_tiles<'a, T: Plain, const ROWS: usize, const COLUMNS: usize>(
    rows: &impl Fn(usize) -> &'a [T; COLUMNS],
    columns: &mut [[T; ROWS]; COLUMNS],
) -> bool {
    if size_of::<T>() != 4 || !ROWS.is_multiple_of(TILE) || COLUMNS < TILE {
        return false;
    }
    let start = columns.as_mut_ptr().cast::<T>();
    for first in (0..ROWS).step_by(TILE) {
        let mut own = [core::ptr::null::<T>(); TILE];
        (0..TILE).for_each(|next| own[next] = rows(first + next).as_ptr());
        // The last tile overlaps the one before it.
        for column in (0..COLUMNS).step_by(TILE).map(|column| column.min(COLUMNS - TILE)) {
            let to = |next: usize| start.wrapping_add((column + next) * ROWS + first).cast();
            // SAFETY: an element is a word, and the tile lies inside both arrays.
            unsafe { transpose_tile(|next| own[next].wrapping_add(column).cast(), to) };
        }
    }
    true
}

/// The rows and the columns of a tile.
pub const TILE: usize = 8;

/// Word `j` of `from(i)` becomes word `i` of `to(j)`. A word has 4 bytes, which need not be initialised.
///
/// # Safety
/// Each of the sixteen pointers is to [`TILE`] words, and those that are written overlap no others.
#[inline(always)]
pub unsafe fn transpose_tile(from: impl Fn(usize) -> *const u8, to: impl Fn(usize) -> *mut u8) {
    if Level::Avx2.is_available() {
        let from = [from(0), from(1), from(2), from(3), from(4), from(5), from(6), from(7)];
        #[cfg(target_arch = "x86_64")]
        // SAFETY: the processor has the instructions, and the pointers are as they need.
        return unsafe { with_avx(from, [to(0), to(1), to(2), to(3), to(4), to(5), to(6), to(7)]) };
    }
    for (i, j) in (0..TILE).flat_map(|i| (0..TILE).map(move |j| (i, j))) {
        // SAFETY: both words lie in their rows.
        unsafe { from(i).add(4 * j).copy_to_nonoverlapping(to(j).add(4 * i), 4) };
    }
}

/// The loads are in assembly, which may read a struct's padding.
#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx")]
#[inline]
unsafe fn with_avx(from: [*const u8; TILE], to: [*mut u8; TILE]) {
    use core::arch::x86_64::{__m256, _mm256_shuffle_ps, _mm256_storeu_ps};
    use core::arch::x86_64::{_mm256_unpackhi_ps, _mm256_unpacklo_ps};

    macro_rules! halves {
        ($row:literal, $offset:literal) => {{
            let both: __m256;
            // SAFETY: it reads four words of each of two rows.
            unsafe {
                core::arch::asm!(
                    concat!("vmovups {both:x}, [{low} + ", $offset, "]"),
                    concat!("vinsertf128 {both}, {both}, [{high} + ", $offset, "], 1"),
                    both = out(ymm_reg) both,
                    low = in(reg) from[$row],
                    high = in(reg) from[$row + 4],
                    options(nostack, preserves_flags, pure, readonly),
                );
            }
            both
        }};
    }
    macro_rules! four_columns {
        ($first:literal, $offset:literal) => {
            let (a, b, c, d) = (
                halves!(0, $offset),
                halves!(1, $offset),
                halves!(2, $offset),
                halves!(3, $offset),
            );
            let (early, late) = (_mm256_unpacklo_ps(a, b), _mm256_unpacklo_ps(c, d));
            let (third, fourth) = (_mm256_unpackhi_ps(a, b), _mm256_unpackhi_ps(c, d));
            // SAFETY: each pointer is to a row of eight words.
            unsafe {
                _mm256_storeu_ps(to[$first].cast(), _mm256_shuffle_ps::<0x44>(early, late));
                _mm256_storeu_ps(to[$first + 1].cast(), _mm256_shuffle_ps::<0xEE>(early, late));
                _mm256_storeu_ps(to[$first + 2].cast(), _mm256_shuffle_ps::<0x44>(third, fourth));
                _mm256_storeu_ps(to[$first + 3].cast(), _mm256_shuffle_ps::<0xEE>(third, fourth));
            }
        };
    }
    four_columns!(0, 0);
    four_columns!(4, 16);
}
