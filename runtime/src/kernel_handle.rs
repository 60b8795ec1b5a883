use crate::lock::lock;
use crate::{Error, Failure, Process, Program, StandardFloatMode, Target};
use isokern_codegen::{Observer, PrintOptions};
use isokern_core::__private::{Bound, KernelDescription, Transfer, UnitKind};
use isokern_core::{Argument, Kernel, KernelOptions, LaunchBounds, Unit};
use std::any::{TypeId, type_name};
use std::collections::BTreeMap;
use std::fmt;
use std::sync::Mutex;

/// On every device that CUDA or HIP drives.
const LARGEST_GPU_BLOCK: u32 = 1024;

/// A kernel as a value, to print or check without a device.
#[derive(Clone, Copy)]
pub struct KernelHandle {
    pub(crate) id: TypeId,
    pub(crate) unit: UnitKind,
    pub(crate) argument_size: usize,
    pub(crate) shared_size: usize,
    has_atomics: bool,
    bounds: fn(&str) -> LaunchBounds,
    type_name: &'static str,
    options: KernelOptions,
    describe: fn() -> KernelDescription,
}

impl KernelHandle {
    /// The handle of `K`.
    pub fn of<K: Kernel>() -> Self {
        Self {
            id: TypeId::of::<K>(),
            unit: K::Unit::KIND,
            argument_size: Bound::<K>::LAYOUT.size,
            shared_size: K::Shared::LAYOUT.size,
            has_atomics: K::Args::HAS_ATOMICS,
            bounds: K::bounds,
            type_name: type_name::<K>(),
            options: const { K::OPTIONS.checked_for::<K::Unit>() },
            describe: KernelDescription::of::<K>,
        }
    }

    /// The kernel's type name, with its path. For `map!` it is the function's.
    pub fn name(&self) -> &'static str {
        mapped_function(self.type_name).unwrap_or(self.type_name)
    }

    /// The guarantees that the kernel gives up.
    pub fn options(&self) -> KernelOptions {
        self.options
    }

    /// The source that a device of `target` is given.
    pub fn source(&self, target: Target) -> Result<String, Error> {
        self.program(target, "").map(|program| program.text)
    }

    /// Finds, with file and line, what rustc accepts but a device cannot run, such as recursion.
    pub fn check(&self) -> Result<(), Error> {
        Target::ALL.iter().try_for_each(|&target| self.source(target).map(drop))
    }

    /// The kernel as a device of `architecture` would be given it.
    #[doc(hidden)]
    pub fn program(&self, target: Target, architecture: &str) -> Result<Program, Error> {
        self.observe(target, architecture, &mut |_, _| {})
    }

    /// Like [`program`](Self::program), and shows the IR after each pass.
    #[doc(hidden)]
    pub fn observe(
        &self,
        target: Target,
        architecture: &str,
        observer: Observer<'_>,
    ) -> Result<Program, Error> {
        let options = self.print_options(target, architecture, target != Target::OpenCl);
        let program = self.generate(|it| it.compile(target, &options, None, observer));
        program.map_err(|it| Error::from(Failure::from(it)).in_kernel(self.name()))
    }

    /// Calls the code generator, which keeps what it has lowered for the rest of the process.
    #[doc(hidden)]
    pub fn generate<T>(&self, call: impl FnOnce(&'static isokern_codegen::Kernel) -> T) -> T {
        // A forked child starts anew, since a thread of its parent's may have been lowering.
        static ALL: Mutex<BTreeMap<(Process, TypeId), &isokern_codegen::Kernel>> =
            Mutex::new(BTreeMap::new());
        let new = || &*Box::leak(Box::new(isokern_codegen::Kernel::new((self.describe)())));
        let kernel = *lock(&ALL).entry((Process::current(), self.id)).or_insert_with(new);
        // The host evaluates the kernel's constants.
        let _mode = StandardFloatMode::enter();
        call(kernel)
    }

    /// Refuses for native code what could show the schedule or end the process: the atomics that
    /// printing would refuse, and recursion.
    pub(crate) fn check_native(&self) -> Result<(), Failure> {
        let has_atomics = self.has_atomics && !self.options.racy_atomics();
        if !has_atomics && !self.generate(|it| it.survey().is_doubtful) {
            return Ok(());
        }
        match self.generate(|it| it.check_atomics()) {
            Err(recursion @ isokern_codegen::Error::Recursion { .. }) => Err(recursion.into()),
            // Only native code can run this kernel, and there a block's steps have one order.
            Err(_) if !has_atomics => Ok(()),
            verdict => Ok(verdict??),
        }
    }

    /// What the kernel itself asks for.
    pub(crate) fn print_options(
        &self,
        target: Target,
        architecture: &str,
        narrow_indices: bool,
    ) -> PrintOptions {
        let bounds = (self.bounds)(architecture);
        PrintOptions {
            max_block_size: bounds.block_size,
            // Launch bounds make these compilers leave room for the whole block.
            exact_block_size: target != Target::OpenCl && bounds.block_size <= LARGEST_GPU_BLOCK,
            min_resident_blocks: bounds.min_resident_blocks,
            fast_math: self.options.fast_math(),
            narrow_indices,
            serial: false,
            is_for_gpu: true,
            has_warps: target != Target::OpenCl,
        }
    }

    /// Given the bytes of the arguments, it makes their `Specialized` parts constants.
    pub(crate) fn print(
        &self,
        target: Target,
        options: &PrintOptions,
        arguments: Option<&[u8]>,
    ) -> Result<Program, Failure> {
        Ok(self.generate(|it| it.compile(target, options, arguments, &mut |_, _| {}))?)
    }
}

/// The third generic argument of the kernel behind `map!`.
fn mapped_function(type_name: &str) -> Option<&str> {
    let mut depth = 0;
    let is_separator = move |character| {
        depth += i32::from("<([".contains(character)) - i32::from(">)]".contains(character));
        character == ',' && depth == 0
    };
    type_name.strip_prefix("isokern_core::map::Map<")?.split(is_separator).nth(2).map(str::trim)
}

impl PartialEq for KernelHandle {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

impl Eq for KernelHandle {}

impl fmt::Debug for KernelHandle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}
