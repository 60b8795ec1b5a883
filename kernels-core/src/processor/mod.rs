//! Shortcuts that only native code takes. Each gives the same result as the plain code beside it.

mod tiles;

pub use tiles::{TILE, transpose, transpose_tile};

use crate::gpu_hd;
use core::ops::Range;
use core::sync::atomic::{AtomicU8, Ordering};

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

/// The instructions of x86-64 that the shortcuts use. Each level has those of the ones before.
#[derive(Clone, Copy)]
pub(crate) enum Level {
    Avx2 = 2,
    /// BMI2, unless its deposit takes hundreds of cycles.
    Deposit,
    /// AVX-512, with BW and VBMI2.
    Vbmi2,
}

impl Level {
    /// It is asked in inner loops, so it reads just one byte. Without `std` the answer is no.
    #[inline(always)]
    pub fn is_available(self) -> bool {
        static HIGHEST: AtomicU8 = AtomicU8::new(0);

        #[cold]
        fn detect() -> u8 {
            #[cfg(all(target_arch = "x86_64", feature = "std", not(miri)))]
            let levels = {
                use std::is_x86_feature_detected as has;
                // AMD's slow deposit went with Zen 3, which brought VAES.
                let deposit = has!("bmi2") && has!("vaes");
                [has!("avx2") && has!("popcnt"), deposit, has!("avx512bw") && has!("avx512vbmi2")]
            };
            #[cfg(not(all(target_arch = "x86_64", feature = "std", not(miri))))]
            let levels = [false];
            let highest = 1 + levels.into_iter().take_while(|&has| has).count() as u8;
            HIGHEST.store(highest, Ordering::Relaxed);
            highest
        }
        let highest = HIGHEST.load(Ordering::Relaxed);
        highest >= self as u8 || (highest == 0 && detect() >= self as u8)
    }
}
