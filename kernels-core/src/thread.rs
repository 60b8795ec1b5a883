use crate::describe::ThreadOp;
use crate::kernel::{UnitKind, sealed::Sealed};
use crate::{AtomicInteger, BlockAtomics, DeviceType, Plain, Scatter, Unit, gpu_d};
use core::marker::PhantomData;

/// One thread of a block. A kernel whose first parameter is a `Thread` is written as in CUDA: it
/// launches blocks, and every thread of each runs it. It needs `#[kernel(unsafe(threads))]`.
///
/// This gives up what a [`Block`](crate::Block) guarantees. All threads hold the same `&mut` to
/// shared memory and to the block's outputs, so the author answers for every barrier. The CPU runs
/// one thread for each block, so the kernel must be right for any [`count`](Self::count), and for
/// warps of 1, 32 and 64.
///
/// All threads of the block must reach the same barrier, and all lanes of a warp the same warp
/// function. A failed check is the exception: it stops the others when they get there.
///
/// No other kernel can come by a `Thread`:
///
/// ```compile_fail,E0277
/// # use isokern_core::prelude::*;
/// #[kernel]
/// fn lanes(_: Block, #[shared] thread: &mut Thread, votes: &mut u64) {
///     *votes = thread.ballot(true);
/// }
/// ```
#[derive(Clone, Copy, Debug, DeviceType)]
pub struct Thread {
    block: usize,
    blocks: usize,
    index: u32,
    count: u32,
    warp_size: u32,
    /// It is not plain data, or any kernel could find one in a buffer or in shared memory.
    not_plain: PhantomData<*const ()>,
}

/// A number that the lanes of a warp can exchange: an integer or a float of 32 or 64 bits.
pub trait WarpValue: Plain + Sealed {}

macro_rules! warp_values {
    ($($T:ty),*) => {$(
        impl Sealed for $T {}
        impl WarpValue for $T {}
    )*};
}

warp_values!(u32, i32, f32, u64, i64, f64, usize, isize);

#[gpu_d]
impl Thread {
    /// Which block this thread is in, from 0.
    pub fn block_index(self) -> usize {
        self.block
    }

    /// How many blocks the launch has.
    pub fn block_count(self) -> usize {
        self.blocks
    }

    /// Which thread of its block this is, from 0.
    pub fn index(self) -> usize {
        self.index as usize
    }

    /// How many threads the block has.
    pub fn count(self) -> usize {
        self.count as usize
    }

    /// How many lanes a full warp has: 1 on the CPU, 32 or 64 on a GPU, and 32 through OpenCL.
    pub fn warp_size(self) -> usize {
        self.warp_size as usize
    }

    /// Which warp of its block this thread is in, from 0.
    pub fn warp_index(self) -> usize {
        self.warp_of(self.index)
    }

    /// How many warps the block has.
    pub fn warp_count(self) -> usize {
        self.warp_of(self.count.wrapping_sub(1)).wrapping_add(1)
    }

    /// Which lane of its warp this thread is, from 0.
    pub fn lane(self) -> usize {
        (self.index & self.warp_size.wrapping_sub(1)) as usize
    }

    /// How many lanes this warp has. Only a block's last warp can be short.
    pub fn lane_count(self) -> usize {
        let first = self.index & !self.warp_size.wrapping_sub(1);
        self.warp_size.min(self.count.wrapping_sub(first)) as usize
    }

    /// Waits for the block's threads, and for what they wrote.
    #[builtin(Thread(ThreadOp::Barrier))]
    pub fn barrier(self) {}

    /// The `value` that another lane passes, or this lane's own if the warp has no such lane.
    pub fn shuffle<T: WarpValue>(self, value: T, lane: usize) -> T {
        Self::exchange(value, if lane < self.lane_count() { lane } else { self.lane() } as u32)
    }

    /// One bit for each lane that passes `true`, with lane 0 lowest.
    pub fn ballot(self, vote: bool) -> u64 {
        Self::votes(vote)
    }

    /// Whether the warp functions are the hardware's. Otherwise each makes the whole block wait.
    #[doc(hidden)]
    pub fn has_warps(self) -> bool {
        Self::warps_are_real()
    }

    /// Combines the values of lanes 0 up to and including this one. `combine` gets the earlier
    /// lanes first. Unless it is exactly associative, the result depends on the warp's size.
    pub fn warp_scan<T: WarpValue>(self, value: T, combine: impl Fn(T, T) -> T) -> T {
        // Spelled out, because a loop around a shuffle would have to vote on each round.
        let step = |total: T, distance: u32| {
            if distance >= self.warp_size {
                return total;
            }
            let lane = self.lane() as u32;
            let earlier = Self::exchange(total, lane.saturating_sub(distance));
            if lane >= distance { combine(earlier, total) } else { total }
        };
        step(step(step(step(step(step(value, 1), 2), 4), 8), 16), 32)
    }

    /// Lets the block's threads update any of `cells`, which lie in shared memory or in the block's
    /// own output.
    pub fn atomics<T: AtomicInteger>(self, cells: &mut [T]) -> BlockAtomics<'_, T> {
        BlockAtomics::new(cells)
    }

    /// Like [`atomics`](Self::atomics), but for any elements, with reads and writes, and with atomics
    /// that return the old value.
    pub fn scatter<T: Plain>(self, elements: &mut [T]) -> Scatter<'_, T> {
        Scatter::new(elements)
    }

    /// A division would need a check, and a kernel without checks is printed more simply.
    fn warp_of(self, index: u32) -> usize {
        index.wrapping_shr(31u32.wrapping_sub(self.warp_size.leading_zeros())) as usize
    }

    #[builtin(Thread(ThreadOp::Ballot))]
    pub(crate) fn votes(vote: bool) -> u64 {
        u64::from(vote)
    }

    #[builtin(Thread(ThreadOp::HasWarps))]
    pub(crate) fn warps_are_real() -> bool {
        false
    }

    #[builtin(Thread(ThreadOp::Shuffle))]
    pub(crate) fn exchange<T: WarpValue>(value: T, _lane: u32) -> T {
        value
    }

    #[builtin(Thread(ThreadOp::Index))]
    pub(crate) fn own_index() -> u32 {
        0
    }

    #[builtin(Thread(ThreadOp::Count))]
    pub(crate) fn own_count() -> u32 {
        1
    }

    #[builtin(Thread(ThreadOp::WarpSize))]
    pub(crate) fn own_warp_size() -> u32 {
        1
    }
}

impl Sealed for Thread {}

#[gpu_d]
impl Unit for Thread {
    const KIND: UnitKind = UnitKind::Thread;

    unsafe fn at(block: usize, blocks: usize) -> Self {
        let (index, count) = (Self::own_index(), Self::own_count());
        Self {
            block,
            blocks,
            index,
            count,
            warp_size: Self::own_warp_size(),
            not_plain: PhantomData,
        }
    }
}
