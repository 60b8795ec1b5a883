//! Shortcuts that only native code takes. Each gives the same result as the plain code beside it.

mod tiles;

pub use tiles::{TILE, transpose, transpose_tile};

use crate::gpu_hd;
use core::ops::Range;

/// Calls `step` for each of `indices`, which are below `N`. Natively a few are spelt out: LLVM leaves
/// nests of small loops rolled, and then neither keeps a matrix in registers nor vectorises across items.
#[gpu_hd]
pub fn unrolled<const N: usize>(indices: Range<usize>, mut step: impl FnMut(usize)) {
    if !is_spelt_out::<N>(&indices, &mut step) {
        for index in indices {
            step(index);
        }
    }
}

#[gpu_hd]
#[builtin(Zeroed)]
fn is_spelt_out<const N: usize>(indices: &Range<usize>, step: &mut impl FnMut(usize)) -> bool {
    spell_out::<N>(indices, step)
}

#[inline(always)]
fn spell_out<const N: usize>(indices: &Range<usize>, step: &mut impl FnMut(usize)) -> bool {
    macro_rules! steps {
        ($($index:literal)*) => {$(
            if const { $index < N && N <= 8 } && indices.contains(&$index) {
                step($index);
            }
        )*};
    }
    steps!(0 1 2 3 4 5 6 7);
    N <= 8
}

/// Whether the processor has all these features of x86-64. Without `std` that is not known.
macro_rules! has {
    ($($feature:tt)*) => {{
        #[cfg(all(target_arch = "x86_64", feature = "std", not(miri)))]
        let has_all = $(std::is_x86_feature_detected!($feature))&*;
        #[cfg(not(all(target_arch = "x86_64", feature = "std", not(miri))))]
        let has_all = false;
        has_all
    }};
}

pub(crate) use has;
