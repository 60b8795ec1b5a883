use crate::{Auditor, Bundle, DiskCache};
use std::fmt;
use std::sync::Arc;

/// How a [`Context`](crate::Context) uses its backend.
#[derive(Clone, Debug, Default)]
pub struct Settings {
    /// Threads in a block, in place of what each kernel asks for.
    pub block_size: Option<u32>,
    /// Compiles every kernel as if it had opted for fast arithmetic.
    pub fast_math: bool,
    /// Leaves what a failed launch wrote readable, for tests of how a kernel stops.
    pub keep_failed_outputs: bool,
    /// Splits launches at fewer threads than a device could take.
    pub max_threads: Option<u64>,
    /// Whether indices have 32 bits where a launch allows, in place of what suits the device.
    pub narrow_indices: Option<bool>,
    /// The most bytes that buffers may take.
    pub memory_limit: Option<usize>,
    /// Where compiled kernels are kept.
    pub cache: DiskCache,
    /// Takes the place of the compiler and the cache.
    pub bundle: Option<Bundle>,
    /// Whether to record what the device does.
    pub profile: bool,
    /// Runs some launches again on the CPU.
    pub auditor: Option<Arc<Auditor>>,
}

/// The instructions that the CPU backend runs kernels with. No result depends on them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum InstructionSet {
    /// What the program itself is compiled for.
    Baseline,
    /// x86-64-v3: AVX2, FMA, BMI1, BMI2 and LZCNT.
    Avx2,
    /// x86-64-v4: those, and AVX-512 F, BW, CD, DQ and VL.
    Avx512,
}

impl InstructionSet {
    /// Those that this processor has, from the oldest to the newest. The first is `Baseline`.
    pub fn available() -> &'static [Self] {
        const ALL: &[InstructionSet] =
            &[InstructionSet::Baseline, InstructionSet::Avx2, InstructionSet::Avx512];
        #[cfg(target_arch = "x86_64")]
        {
            macro_rules! has {
                ($($feature:tt)*) => { $(is_x86_feature_detected!($feature))&&* };
            }
            if has!("avx2" "fma" "bmi1" "bmi2" "lzcnt" "popcnt") {
                let wide = has!("avx512f" "avx512bw" "avx512cd" "avx512dq" "avx512vl");
                return if wide { ALL } else { &ALL[..2] };
            }
        }
        &ALL[..1]
    }

    /// `baseline`, `avx2` or `avx512`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Baseline => "baseline",
            Self::Avx2 => "avx2",
            Self::Avx512 => "avx512",
        }
    }
}

impl fmt::Display for InstructionSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// The order in which the CPU backend takes the items or blocks of a launch.
///
/// The unusual orders are slow. They exist to expose a kernel whose result depends on the order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Schedule {
    /// Each thread works upwards through its share.
    #[default]
    Forward,
    /// Each thread works downwards.
    Reversed,
    /// A scrambled order, chosen by this seed.
    Shuffled(u64),
}
