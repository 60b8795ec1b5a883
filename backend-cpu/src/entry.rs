//! The loop over a kernel's items or blocks, compiled once for each instruction set.

use crate::panics::Witness;
use crate::stage::Staged;
use isokern_core::__private::{Bound, NativeLoop, Transfer, enter};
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
    /// For each instruction set.
    plain: [Units; 3],
    /// For those with wide vectors, if the arguments have anything to [stage](crate::stage).
    staged: Option<[Units; 2]>,
}

impl Entry {
    /// Compiles `K` for each instruction set.
    pub fn of<K: Kernel>() -> Self {
        Self {
            handle: KernelHandle::of::<K>(),
            plain: if const { cfg!(target_arch = "x86_64") } {
                [K::on_baseline::<Plain>, K::on_avx2::<Plain>, K::on_avx512::<Plain>]
            } else {
                [K::on_baseline::<Plain>; 3]
            },
            staged: if const { Staged::suits::<K>() } {
                Some([K::on_avx2::<Staged>, K::on_avx512::<Staged>])
            } else {
                None
            },
        }
    }

    /// Where the code for an instruction set starts, for a disassembler.
    pub fn address(&self, instruction_set: InstructionSet) -> *const () {
        self.compiled_for(instruction_set).0 as *const ()
    }

    /// The plain loop, and the staged one if there is one.
    pub(crate) fn compiled_for(&self, instruction_set: InstructionSet) -> (Units, Option<Units>) {
        match instruction_set {
            InstructionSet::Avx2 => (self.plain[1], self.staged.map(|it| it[0])),
            InstructionSet::Avx512 => (self.plain[2], self.staged.map(|it| it[1])),
            _ => (self.plain[0], None),
        }
    }
}

/// Keeps vector loads and stores of shared memory within one cache line.
#[repr(align(64))]
pub(crate) struct Aligned<T>(pub MaybeUninit<T>);

/// Each unit works on its arguments where they lie.
struct Plain;

impl NativeLoop for Plain {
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
}
