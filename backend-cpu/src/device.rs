use crate::entry::MAX_SHARED_MEMORY;
use crate::memory::Allocation;
use crate::module::Kernel;
use crate::trial::Trial;
use crate::workers::Workers;
use crate::{Entry, stack};
use isokern_runtime::{Backend, Code, DeviceClass, DeviceInfo, Failure, Memory, Module, Target};
use isokern_runtime::{InstructionSet, Schedule, ThreadPool};
use std::num::NonZero;
use std::sync::Arc;

const MAX_THREADS: usize = 4096;

/// How kernels are run. No result depends on it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    /// By default, the newest that the processor has.
    pub instruction_set: Option<InstructionSet>,
    /// The launching thread is one of them. 0 means as many as the process may use.
    pub threads: usize,
    /// The order of items and blocks.
    pub schedule: Schedule,
}

impl Options {
    fn instruction_set(self) -> InstructionSet {
        let newest = InstructionSet::available().last().copied();
        self.instruction_set.or(newest).unwrap_or(InstructionSet::Baseline)
    }

    fn threads(self) -> usize {
        let all = || std::thread::available_parallelism().ok();
        NonZero::new(self.threads).or_else(all).map_or(1, NonZero::get)
    }
}

pub(crate) fn describe(options: Options) -> DeviceInfo {
    let name = match options.threads() {
        1 => format!("{}, 1 thread", std::env::consts::ARCH),
        threads => format!("{}, {threads} threads", std::env::consts::ARCH),
    };
    let mut info = DeviceInfo::new("cpu", 0, name, DeviceClass::Cpu);
    info.architecture = options.instruction_set().to_string();
    info.max_shared_memory = MAX_SHARED_MEMORY;
    info.blocks = isokern_runtime::Blocks::SingleThread { at_once: options.threads() };
    info
}

pub(crate) struct Device {
    info: DeviceInfo,
    instruction_set: InstructionSet,
    schedule: Schedule,
    workers: Arc<Workers>,
}

impl Device {
    pub fn open(options: Options, pool: Option<Box<dyn ThreadPool>>) -> Result<Self, Failure> {
        let instruction_set = options.instruction_set();
        if !InstructionSet::available().contains(&instruction_set) {
            let reason = format!("this processor lacks {instruction_set}");
            return Err(Failure::unavailable(reason, "choose from InstructionSet::available()"));
        }
        let threads = options.threads();
        Failure::limit("the number of threads", threads, MAX_THREADS)?;
        let workers = match pool {
            Some(pool) => Workers::borrowed(pool, threads),
            None => Workers::shared(threads)?,
        };
        let info = describe(Options { threads, ..options });
        Ok(Self { info, instruction_set, schedule: options.schedule, workers })
    }
}

impl Backend for Device {
    fn info(&self) -> &DeviceInfo {
        &self.info
    }

    fn target(&self) -> Option<Target> {
        None
    }

    fn is_guest(&self) -> bool {
        self.workers.host_pool().is_some()
    }

    fn allocate(&self, bytes: usize) -> Result<Box<dyn Memory>, Failure> {
        let allocation = Allocation::zeroed(bytes, Arc::clone(&self.workers));
        Ok(Box::new(allocation.ok_or(Failure::out_of_memory(bytes))?))
    }

    fn load(&self, code: Code<'_>) -> Result<Box<dyn Module>, Failure> {
        let entry = match code {
            Code::Native(entry) => entry.downcast_ref::<Entry>(),
            Code::Source(_) => None,
        };
        let entry =
            entry.ok_or_else(|| Failure::compile("the CPU backend loads only native code"))?;
        let (units, staged) = entry.compiled_for(self.instruction_set);
        Ok(Box::new(Kernel {
            handle: entry.handle,
            stack: entry.handle.generate(stack::size_for)?,
            units,
            trial: staged.map(|staged| Trial::new(units, staged)),
            schedule: self.schedule,
            workers: Arc::clone(&self.workers),
            is_watched: false.into(),
            brief_units: 0.into(),
        }))
    }
}
