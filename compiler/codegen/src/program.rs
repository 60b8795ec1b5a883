use crate::{Check, Footprint, Location};
use std::ops::Range;

/// A kernel printed for one target, and what a host needs to launch it.
///
/// The entry takes a parameter block by value, a pointer to a [`Status`](crate::Status), and one
/// pointer for each of [`buffer_slots`](Self::buffer_slots). The parameter block is four `u64` (the
/// first unit of this run, the unit after its last, the count of the whole launch, and the run's
/// ticket) and then the kernel's arguments, padded to a multiple of 8. If it is
/// [serial](PrintOptions::serial), an item kernel shares the run's units out among however many
/// blocks there are.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Program {
    /// The source text.
    pub text: String,
    /// The name of its kernel function.
    pub entry: String,
    /// The size of the arguments, without the four words before them or the padding after.
    pub argument_size: usize,
    /// Their alignment, which may leave a gap after those words.
    pub argument_align: usize,
    /// Where the arguments hold pointers, as byte offsets in ascending order. The host puts there
    /// an offset in bytes into the buffer that it passes for that slot. For CUDA and HIP it also
    /// adds that offset to the pointer, which saves a small kernel a third of its instructions.
    pub buffer_slots: Vec<usize>,
    /// The bytes of shared memory that a block declares.
    pub shared_size: usize,
    /// The private memory of each thread.
    pub footprint: Footprint,
    /// If the kernel is right for only one block size, the one that it was printed for.
    pub block_size: Option<u32>,
    /// How many of the kernel's blocks lie side by side in one of the device's.
    pub groups: u32,
    /// How many items a thread of an item kernel takes.
    pub items_per_thread: u32,
    /// Those that can fail.
    pub checks: Vec<Check>,
    /// Whether the kernel computes with `f64`.
    pub uses_f64: bool,
    /// Whether it uses `device_println!`.
    pub prints: bool,
    /// If it has shared memory whose length the launch gives.
    pub shared_slice: Option<SharedRoom>,
    /// The bytes of the arguments that are marked `Specialized`.
    pub specialized: Vec<Range<usize>>,
    /// One entry for each line of the text.
    pub(crate) origins: Vec<Option<Location>>,
}

/// What a program has for a slice of shared memory.
#[derive(Clone, Copy, Debug)]
pub struct SharedRoom {
    /// Where the arguments hold the slice's length, as a byte offset.
    pub position: usize,
    /// The most elements that it can have.
    pub capacity: usize,
}

impl Program {
    /// The text with a blank line for each `#line`, so that a compiler counts its lines as they are.
    pub fn text_without_line_marks(&self) -> String {
        let kept = |line: &str| !line.trim_start().starts_with("#line ");
        self.text.split_inclusive('\n').map(|line| if kept(line) { line } else { "\n" }).collect()
    }

    /// The Rust function or check that a line of the text, counted from 1, came from.
    pub fn origin(&self, line: u32) -> Option<Location> {
        *self.origins.get(line.checked_sub(1)? as usize)?
    }
}

/// What the printed entry promises the vendor's compiler.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct PrintOptions {
    /// No block has more threads.
    pub max_block_size: u32,
    /// No block has fewer, either. A phase's stride is then a constant.
    pub exact_block_size: bool,
    /// How many blocks should fit on one multiprocessor, or 0 to leave that open.
    pub min_resident_blocks: u32,
    /// Leaves contraction to the compiler.
    pub fast_math: bool,
    /// Computes indices in 32 bits where they must fit, which is faster on a GPU. Neither the count
    /// of a launch nor the length of any of its views may then exceed [`Self::MAX_NARROW`], and each
    /// view starts at its [`vector_alignment`](Self::vector_alignment).
    pub narrow_indices: bool,
    /// Gives a block one thread, whose phases and items are plain loops that a compiler for a
    /// processor can vectorise.
    pub serial: bool,
    /// False for OpenCL on a processor, whose compilers need some values hidden from them.
    pub is_for_gpu: bool,
    /// Whether the lanes of a warp can exchange values without shared memory.
    pub has_warps: bool,
}

impl PrintOptions {
    /// The most that a narrow index may be. Adding a block's size to one cannot wrap.
    pub const MAX_NARROW: u64 = i32::MAX as u64;

    /// The bytes of a GPU's widest load.
    pub const WIDEST_VECTOR: usize = 16;

    /// What any view of a buffer of isokern's own is aligned to, given the size of its elements. A
    /// GPU can then read a small array or struct with few loads.
    pub fn vector_alignment(element_size: usize) -> usize {
        1 << element_size.trailing_zeros().min(Self::WIDEST_VECTOR.ilog2())
    }

    /// Whether a block of this size fits evenly in every warp, so that it can be a *group* of lanes.
    pub fn is_group(block_size: u32) -> bool {
        block_size.is_power_of_two() && (2..=32).contains(&block_size)
    }
}
