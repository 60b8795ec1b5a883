use crate::describe::ThreadOp;
use crate::kernel::{UnitKind, sealed::Sealed};
use crate::{AtomicInteger, BlockAtomics, DeviceType, Parts, Plain, Scatter, Unit, gpu_d};
use core::marker::PhantomData;

/// One block of a launch. A kernel whose first parameter is a `Block` runs once for each, in any
/// order.
///
/// Its code runs as if on one thread, except for its *phases*, whose steps run in parallel. A
/// phase is over before the code after it starts, so there is no barrier to forget.
#[derive(Clone, Copy, Debug, DeviceType)]
pub struct Block {
    index: usize,
    count: usize,
    /// A phase's closure must be `Sync`, so it cannot hold the block and start a phase of its own.
    not_sync: PhantomData<*const ()>,
}

#[gpu_d]
impl Block {
    /// Which block this is, from 0.
    pub fn index(self) -> usize {
        self.index
    }

    /// How many blocks the launch has.
    pub fn count(self) -> usize {
        self.count
    }

    /// Whether the block is one thread of a processor, as `DeviceInfo::blocks` tells the host. Such a block
    /// gains nothing from shared memory, and does best with plain loops over neighbouring elements.
    ///
    /// It is a constant for each device, so the branch that is not taken costs nothing.
    ///
    /// # Safety
    /// No result may depend on the answer, or devices would differ.
    #[builtin(Thread(ThreadOp::IsAlone))]
    pub unsafe fn is_single_thread(self) -> bool {
        true
    }

    /// A phase that calls `step` for each index below `count`.
    #[builtin(Phase)]
    pub fn for_each(self, count: usize, step: impl Fn(usize) + Sync) {
        for i in 0..count {
            step(i);
        }
    }

    /// A phase that hands each of `parts` to one call of `step`, with its index. The parts lie in
    /// shared memory or in the block's own output, not in a local variable.
    #[track_caller]
    pub fn for_each_mut<P: Parts>(self, parts: P, step: impl Fn(usize, P::Part) + Sync) {
        let (whole, count) = parts.split();
        // SAFETY: each index below the count is taken once, while `parts` is still borrowed.
        self.for_each(count, |i| step(i, unsafe { P::part(whole, i) }));
    }

    /// Lets the steps of a phase update any of `cells`, which lie in shared memory or in the
    /// block's own output.
    pub fn atomics<T: AtomicInteger>(self, cells: &mut [T]) -> BlockAtomics<'_, T> {
        BlockAtomics::new(cells)
    }

    /// Like [`atomics`](Self::atomics), but for any elements, with `unsafe` reads and writes, and with
    /// atomics that return a value and so need `#[kernel(racy_atomics)]`.
    pub fn scatter<T: Plain>(self, elements: &mut [T]) -> Scatter<'_, T> {
        Scatter::new(elements)
    }
}

impl Sealed for Block {}

#[gpu_d]
impl Unit for Block {
    const KIND: UnitKind = UnitKind::Block;

    unsafe fn at(index: usize, count: usize) -> Self {
        Self { index, count, not_sync: PhantomData }
    }
}
