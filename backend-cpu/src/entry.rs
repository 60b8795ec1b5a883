//! The loop over a kernel's items or blocks, compiled once for each instruction set.

use crate::panics::Witness;
use isokern_core::__private::{Bound, Transfer, enter};
use isokern_core::Kernel;
use isokern_runtime::{InstructionSet, KernelHandle};
use std::mem::MaybeUninit;
use std::ops::Range;

/// More than any GPU has. It lies on the kernel's stack.
pub(crate) const MAX_SHARED_MEMORY: usize = 256 << 10;

/// Runs some units of a launch, given its bound arguments and its count.
///
/// # Safety
/// As for [`enter`], and the processor has the instructions that the function is compiled for.
pub(crate) type Units = unsafe fn(bound: *const (), units: Range<usize>, count: usize);

/// The native code of one kernel.
pub struct Entry {
    pub(crate) handle: KernelHandle,
    baseline: Units,
    #[cfg(target_arch = "x86_64")]
    avx2: Units,
    #[cfg(target_arch = "x86_64")]
    avx512: Units,
}

impl Entry {
    /// Compiles `K` for each instruction set.
    pub fn of<K: Kernel>() -> Self {
        Self {
            handle: KernelHandle::of::<K>(),
            baseline: baseline::<K>,
            #[cfg(target_arch = "x86_64")]
            avx2: avx2::<K>,
            #[cfg(target_arch = "x86_64")]
            avx512: avx512::<K>,
        }
    }

    /// Where the code for an instruction set starts, for a disassembler.
    pub fn address(&self, instruction_set: InstructionSet) -> *const () {
        self.compiled_for(instruction_set) as *const ()
    }

    pub(crate) fn compiled_for(&self, instruction_set: InstructionSet) -> Units {
        match instruction_set {
            #[cfg(target_arch = "x86_64")]
            InstructionSet::Avx2 => self.avx2,
            #[cfg(target_arch = "x86_64")]
            InstructionSet::Avx512 => self.avx512,
            _ => self.baseline,
        }
    }
}

macro_rules! compile {
    ($(#[$attribute:meta])* $name:ident) => {
        $(#[$attribute])*
        unsafe fn $name<K: Kernel>(bound: *const (), units: Range<usize>, count: usize) {
            // SAFETY: the arguments are those of `K`, and no other call has these units.
            unsafe { run::<K>(bound, units, count) }
        }
    };
}

compile!(baseline);
compile!(
    #[cfg(target_arch = "x86_64")]
    #[target_feature(enable = "avx2,fma,bmi1,bmi2,lzcnt,popcnt")]
    avx2
);
compile!(
    #[cfg(target_arch = "x86_64")]
    #[target_feature(enable = "avx2,fma,bmi1,bmi2,lzcnt,popcnt")]
    #[target_feature(enable = "avx512f,avx512bw,avx512cd,avx512dq,avx512vl")]
    avx512
);

/// Keeps vector loads and stores of shared memory within one cache line.
#[repr(align(64))]
struct Aligned<T>(MaybeUninit<T>);

#[inline(always)]
unsafe fn run<K: Kernel>(bound: *const (), units: Range<usize>, count: usize) {
    // The compiler knows that no store reaches a local, so it keeps the arguments in registers.
    // SAFETY: `bound` points to the bound arguments of `K`.
    let bound = unsafe { bound.cast::<Bound<'_, K>>().read() };
    let is_zero_bytes = const { K::Shared::VERBATIM || size_of::<K::Shared>() == 0 };
    let zero = (!is_zero_bytes).then(|| Box::new(isokern_runtime::zero::<K::Shared>()));
    let mut shared = Aligned(MaybeUninit::<K::Shared>::uninit());
    for index in units {
        let (shared, witness) = (shared.0.as_mut_ptr(), Witness(index));
        // SAFETY: either arm leaves a valid value in the local. No other call has this unit.
        unsafe {
            match &zero {
                Some(zero) => shared.copy_from_nonoverlapping(&raw const **zero, 1),
                None => shared.write_bytes(0, 1),
            }
            enter::<K>(&bound, &mut *shared, index, count);
        }
        witness.dismiss();
    }
}
