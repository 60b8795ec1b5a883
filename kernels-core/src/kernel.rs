use crate::describe::{Function, Type};
use crate::{Argument, Plain, gpu_hd};
use core::ops::Range;

/// What each item or block of a launch does. `#[kernel]` on a function implements it.
///
/// An `impl` by hand needs `#[gpu_d]`:
///
/// ```
/// use isokern_core::{LaunchBounds, prelude::*};
///
/// struct Reverse;
///
/// #[gpu_d]
/// impl Kernel for Reverse {
///     type Unit = Block;
///     type Shared = [u32; 64];
///     type Args<'a> = &'a mut [u32; 64];
///
///     #[host_only]
///     fn bounds(architecture: &str) -> LaunchBounds {
///         LaunchBounds::new(if architecture.starts_with("gfx") { 64 } else { 32 })
///     }
///
///     fn run(block: Block, tile: &mut [u32; 64], values: &mut [u32; 64]) {
///         block.for_each_mut(&mut *tile, |i, slot| *slot = values[63 - i]);
///         block.for_each_mut(values, |i, slot| *slot = tile[i]);
///     }
/// }
/// ```
#[gpu_hd]
pub trait Kernel: Sized + 'static {
    /// [`Item`](crate::Item), [`Block`](crate::Block) or [`Thread`](crate::Thread). The last needs
    /// [`KernelOptions::with_threads`].
    type Unit: Unit;

    /// What a block's threads share. It starts as zeros. An item kernel has `()`.
    type Shared: Plain;

    /// What one item or block sees of the launch's arguments.
    type Args<'a>: Argument<'a>;

    /// The guarantees that this kernel gives up.
    const OPTIONS: KernelOptions = KernelOptions::new();

    /// What errors call the fields of a tuple of arguments.
    #[doc(hidden)]
    const ARGUMENT_NAMES: &'static [&'static str] = &[];

    /// The kernel's geometry on an architecture such as `sm_90` or `gfx90a`. No result depends
    /// on it.
    #[host_only]
    fn bounds(architecture: &str) -> LaunchBounds {
        let _ = architecture;
        LaunchBounds::DEFAULT
    }

    /// Does the work of one item or block.
    fn run(unit: Self::Unit, shared: &mut Self::Shared, args: Self::Args<'_>);

    /// The CPU's code for the oldest processors. These three are methods so that a profiler shows the
    /// kernel's name.
    ///
    /// # Safety
    /// As for the loop, and the processor has the instructions.
    #[doc(hidden)]
    #[host_only]
    unsafe fn on_baseline<L: NativeLoop>(bound: *const (), units: Range<usize>, count: usize) {
        // SAFETY: the arguments are those of this kernel, and no other call has these units.
        unsafe { L::run::<Self>(bound, units, count) }
    }

    #[doc(hidden)]
    #[host_only]
    #[cfg_attr(target_arch = "x86_64", target_feature(enable = "avx2,fma,bmi1,bmi2,lzcnt,popcnt"))]
    unsafe fn on_avx2<L: NativeLoop>(bound: *const (), units: Range<usize>, count: usize) {
        // SAFETY: the arguments are those of this kernel, and no other call has these units.
        unsafe { L::run::<Self>(bound, units, count) }
    }

    #[doc(hidden)]
    #[host_only]
    #[cfg_attr(target_arch = "x86_64", target_feature(enable = "avx2,fma,bmi1,bmi2,lzcnt,popcnt"))]
    #[cfg_attr(
        target_arch = "x86_64",
        target_feature(enable = "avx512f,avx512bw,avx512cd,avx512dq,avx512vl")
    )]
    unsafe fn on_avx512<L: NativeLoop>(bound: *const (), units: Range<usize>, count: usize) {
        // SAFETY: the arguments are those of this kernel, and no other call has these units.
        unsafe { L::run::<Self>(bound, units, count) }
    }
}

/// One of the CPU backend's loops over a kernel's units.
#[doc(hidden)]
pub trait NativeLoop {
    /// # Safety
    /// `bound` points to the [`Bound`] of `K`, and for each unit all holds that [`enter`] needs.
    unsafe fn run<K: Kernel>(bound: *const (), units: Range<usize>, count: usize);
}

/// What a kernel describes: one [`Item`](crate::Item), [`Block`](crate::Block) or
/// [`Thread`](crate::Thread).
#[gpu_hd]
pub trait Unit: sealed::Sealed + Copy {
    #[doc(hidden)]
    const KIND: UnitKind;

    /// # Safety
    /// Only a launch of this kind of unit, or host code, makes one. Any other kernel would learn its
    /// geometry from it.
    #[doc(hidden)]
    unsafe fn at(index: usize, count: usize) -> Self;
}

pub(crate) mod sealed {
    pub trait Sealed {}
}

#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UnitKind {
    Item,
    Block,
    Thread,
}

/// How many threads a GPU gives each block of a kernel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct LaunchBounds {
    /// Threads in a block. A device that cannot have as many uses fewer.
    pub block_size: u32,
    /// How many blocks should fit on one multiprocessor, or 0 to leave that to the compiler.
    pub min_resident_blocks: u32,
}

impl LaunchBounds {
    /// Blocks of 256 threads.
    pub const DEFAULT: Self = Self::new(256);

    /// Blocks of `block_size` threads, or of one if that is 0.
    pub const fn new(block_size: u32) -> Self {
        Self { block_size: if block_size == 0 { 1 } else { block_size }, min_resident_blocks: 0 }
    }

    /// Limits the registers of each thread so that `blocks` blocks fit on one multiprocessor.
    #[must_use]
    pub const fn with_min_resident_blocks(self, blocks: u32) -> Self {
        Self { min_resident_blocks: blocks, ..self }
    }
}

/// The guarantees that a kernel gives up.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct KernelOptions {
    fast_math: bool,
    racy_atomics: bool,
    threads: bool,
    unchecked_indexing: bool,
}

impl KernelOptions {
    /// Gives up nothing.
    pub const fn new() -> Self {
        Self { fast_math: false, racy_atomics: false, threads: false, unchecked_indexing: false }
    }

    /// Lets a device's compiler fuse and approximate, so that backends may disagree.
    #[must_use]
    pub const fn with_fast_math(self) -> Self {
        Self { fast_math: true, ..self }
    }

    /// Allows atomics that return a value, and different kinds of update on one cell. Results may
    /// then depend on the schedule.
    #[must_use]
    pub const fn with_racy_atomics(self) -> Self {
        Self { racy_atomics: true, ..self }
    }

    /// Allows a kernel whose unit is a [`Thread`](crate::Thread), and with it any use of atomics.
    ///
    /// ```compile_fail,E0277
    /// # use isokern_core::prelude::*;
    /// #[kernel] // It needs `#[kernel(unsafe(threads))]`.
    /// fn count(thread: Thread, threads: &mut usize) {
    ///     *threads = thread.count();
    /// }
    /// ```
    ///
    /// # Safety
    /// For any size of block and warp: a barrier lies between one thread's write and another's use
    /// of the same place, unless both are atomic; all threads of a block reach the same barriers;
    /// and all lanes of a warp reach the same warp functions.
    #[must_use]
    pub const unsafe fn with_threads(self) -> Self {
        Self { threads: true, racy_atomics: true, ..self }
    }

    /// Drops the bounds checks from printed source. The CPU backend runs what rustc compiled, and
    /// keeps them.
    ///
    /// # Safety
    /// No index in the kernel is ever out of bounds.
    #[must_use]
    pub const unsafe fn with_unchecked_indexing(self) -> Self {
        Self { unchecked_indexing: true, ..self }
    }

    /// Whether [`with_fast_math`](Self::with_fast_math) was chosen.
    pub const fn fast_math(self) -> bool {
        self.fast_math
    }

    /// Whether [`with_racy_atomics`](Self::with_racy_atomics) or
    /// [`with_threads`](Self::with_threads) was chosen.
    pub const fn racy_atomics(self) -> bool {
        self.racy_atomics
    }

    /// Whether [`with_threads`](Self::with_threads) was chosen.
    pub const fn threads(self) -> bool {
        self.threads
    }

    /// Whether [`with_unchecked_indexing`](Self::with_unchecked_indexing) was chosen.
    pub const fn unchecked_indexing(self) -> bool {
        self.unchecked_indexing
    }

    /// As a constant, it stops the build unless a kernel with these options may have the unit `U`.
    ///
    /// ```compile_fail,E0080
    /// # use isokern_core::{KernelOptions, Thread};
    /// const _: KernelOptions = KernelOptions::new().checked_for::<Thread>();
    /// ```
    #[doc(hidden)]
    #[must_use]
    #[track_caller]
    pub const fn checked_for<U: Unit>(self) -> Self {
        assert!(
            self.threads || !matches!(U::KIND, UnitKind::Thread),
            "the threads of a `Thread` kernel can race: write `#[kernel(unsafe(threads))]`, or in an \
             `impl Kernel`, `const OPTIONS: KernelOptions = unsafe {{ \
             KernelOptions::new().with_threads() }};`"
        );
        self
    }

    /// The same as a bound, which `cargo check` sees, and which holds without a launch.
    #[doc(hidden)]
    #[must_use]
    pub const fn without_threads<U: RaceFree>(self) -> Self {
        self
    }
}

/// A unit that needs no promise from the kernel's author.
#[diagnostic::on_unimplemented(
    message = "a safe kernel's first parameter is an `Item` or a `Block`",
    label = "this is `{Self}`",
    note = "the threads of a `Thread` kernel can race: write `#[kernel(unsafe(threads))]`"
)]
pub trait RaceFree {}

#[diagnostic::do_not_recommend]
impl RaceFree for crate::Item {}
#[diagnostic::do_not_recommend]
impl RaceFree for crate::Block {}

/// What the host passes to a launch of `K`.
#[doc(hidden)]
pub type Host<'a, K> = <<K as Kernel>::Args<'a> as Argument<'a>>::Host;

/// What a launch of `K` holds once its arguments are bound.
#[doc(hidden)]
pub type Bound<'a, K> = <<K as Kernel>::Args<'a> as Argument<'a>>::Bound;

/// Runs one unit of a launch. Every backend starts here.
///
/// # Safety
/// As for [`Argument::part`].
#[doc(hidden)]
#[gpu_hd]
pub unsafe fn enter<'a, K: Kernel>(
    bound: &Bound<'a, K>,
    shared: &mut K::Shared,
    index: usize,
    count: usize,
) {
    // SAFETY: the index is below the launch's count, and is taken once.
    let args = unsafe { <K::Args<'a> as Argument<'a>>::part(bound, index) };
    // SAFETY: this is a launch of that kind of unit.
    K::run(unsafe { <K::Unit as Unit>::at(index, count) }, shared, args);
}

/// Where the code generator starts.
#[doc(hidden)]
#[derive(Clone, Copy)]
pub struct KernelDescription {
    /// The type name, with its path.
    pub name: &'static str,
    pub unit: UnitKind,
    pub options: KernelOptions,
    /// [`enter`] for this kernel.
    pub entry: Function,
    pub bound: Type,
    pub shared: Type,
}

impl KernelDescription {
    pub fn of<K: Kernel>() -> Self {
        Self {
            name: core::any::type_name::<K>(),
            unit: K::Unit::KIND,
            options: K::OPTIONS,
            entry: Function::probed(enter::marked_gpu_hd::<K>),
            bound: Type::full::<Bound<'static, K>>(),
            shared: Type::full::<K::Shared>(),
        }
    }
}
