//! A vendor's driver, in which all work is done at once.

use crate::fault::Fault;
use crate::grid::{self, Program};
use crate::heap::Heap;
use crate::races::Clock;
use isokern_runtime::gpu::{Driver, Handle, KernelLaunch};
use isokern_runtime::{Counts, Failure, Schedule, StandardFloatMode};
use std::collections::HashMap;
use std::ffi::{CStr, c_void};
use std::ops::Range;
use std::sync::{Mutex, MutexGuard, PoisonError};

/// How a simulated device works. No result of a right kernel depends on it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    /// The order of the blocks, and of a block's warps after each barrier.
    pub schedule: Schedule,
    /// Whether to count sectors and bank conflicts.
    pub counts_traffic: bool,
}

/// Reads a compiler's output for an architecture.
pub(crate) type Loader = fn(&[u8], &str, &mut Heap) -> Result<Box<dyn Program>, Fault>;

pub(crate) struct Simulated {
    load: Loader,
    architecture: &'static str,
    options: Options,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    heap: Heap,
    clock: Clock,
    /// A module has one kernel, so their handles are the same. It has the counts not yet taken.
    modules: HashMap<Handle, (Box<dyn Program>, Counts)>,
    loads: Handle,
}

impl Simulated {
    pub fn new(load: Loader, architecture: &'static str, options: Options) -> Self {
        Self { load, architecture, options, state: Mutex::default() }
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn copy(
        &self,
        address: Handle,
        len: usize,
        copy: impl FnOnce(&mut [u8]),
    ) -> Result<(), Failure> {
        let outside = || failure(format!("a copy of {len} bytes leaves its allocation"));
        self.state().heap.bytes(address as u64, len).map(copy).ok_or_else(outside)
    }
}

fn failure(cause: impl ToString) -> Failure {
    Failure::vendor("the simulation", cause.to_string())
}

impl Driver for Simulated {
    fn enter(&self) -> Result<Handle, Failure> {
        Ok(0)
    }

    unsafe fn leave(&self, _: Handle) {}

    unsafe fn adopt_stream(&self, _: Handle) -> Result<Handle, Failure> {
        Err(Failure::input("a simulated device cannot work on the host's stream".to_owned()))
    }

    unsafe fn create_stream(&self) -> Result<Handle, Failure> {
        Ok(0)
    }

    unsafe fn destroy_stream(&self, _: Handle) -> Result<(), Failure> {
        Ok(())
    }

    unsafe fn synchronize(&self, _: Handle) -> Result<(), Failure> {
        crate::waits::note_wait();
        Ok(())
    }

    unsafe fn is_busy(&self, _: Handle) -> bool {
        false
    }

    unsafe fn allocate(&self, bytes: usize, _: Option<Handle>) -> Result<Handle, Failure> {
        self.state()
            .heap
            .allocate(bytes)
            .map(|it| it as Handle)
            .ok_or(Failure::out_of_memory(bytes))
    }

    unsafe fn free(&self, address: Handle, _: Option<Handle>) -> Result<(), Failure> {
        self.state().heap.free(address as u64);
        Ok(())
    }

    unsafe fn allocation_around(&self, address: Handle) -> Result<Range<Handle>, Failure> {
        let unknown =
            || Failure::input("the borrowed memory is unknown to the simulator".to_owned());
        self.state().heap.around(address as u64).ok_or_else(unknown)
    }

    unsafe fn write(&self, to: Handle, from: &[u8], _: Handle) -> Result<(), Failure> {
        self.copy(to, from.len(), |to| to.copy_from_slice(from))
    }

    unsafe fn read(&self, to: *mut [u8], from: Handle, _: Handle) -> Result<(), Failure> {
        // SAFETY: `to` can be written, and is as long as what is copied.
        self.copy(from, to.len(), |from| unsafe { from.as_ptr().copy_to(to.cast(), to.len()) })
    }

    unsafe fn clear(&self, address: Handle, bytes: usize, _: Handle) -> Result<(), Failure> {
        self.copy(address, bytes, |all| all.fill(0))
    }

    unsafe fn pin(&self, _: *mut c_void, _: usize) -> Result<(), Failure> {
        Ok(())
    }

    unsafe fn unpin(&self, _: *mut c_void) -> Result<(), Failure> {
        Ok(())
    }

    unsafe fn load(&self, code: &[u8]) -> Result<Handle, Failure> {
        let State { heap, modules, loads, .. } = &mut *self.state();
        let program = (self.load)(code, self.architecture, heap).map_err(|fault| match fault {
            Fault::Unknown(_) => {
                Failure::unavailable(fault.to_string(), "run this kernel on a real GPU")
            }
            fault => failure(fault),
        })?;
        *loads += 1;
        modules.insert(*loads, (program, Counts::default()));
        Ok(*loads)
    }

    unsafe fn unload(&self, module: Handle) -> Result<(), Failure> {
        let State { heap, modules, .. } = &mut *self.state();
        if let Some((program, _)) = modules.remove(&module) {
            program.shape().constants.iter().for_each(|&address| heap.free(address));
        }
        Ok(())
    }

    unsafe fn function(&self, module: Handle, name: &CStr) -> Result<(Handle, u32), Failure> {
        let state = self.state();
        let shape = state.modules[&module].0.shape();
        let is_there = shape.name.as_bytes() == name.to_bytes();
        is_there
            .then_some((module, shape.max_threads))
            .ok_or(failure(format!("there is no kernel {name:?}")))
    }

    unsafe fn launch(&self, launch: &KernelLaunch<'_>, _: Handle) -> Result<(), Failure> {
        let State { heap, clock, modules, .. } = &mut *self.state();
        let (program, counts) = modules.get_mut(&launch.function).expect("the module is loaded");
        if launch.threads > program.shape().max_threads {
            return Err(failure(format!("a block of {} threads is too large", launch.threads)));
        }
        crate::waits::note_launch();
        let _mode = StandardFloatMode::enter();
        let outcome = grid::run(&**program, launch, heap, clock, self.options);
        *counts += outcome.map_err(|(block, fault)| failure(format!("block {block}: {fault}")))?;
        Ok(())
    }

    fn take_counts(&self, function: Handle) -> Option<Counts> {
        self.state().modules.get_mut(&function).map(|(_, counts)| std::mem::take(counts))
    }

    unsafe fn create_event(&self) -> Result<Handle, Failure> {
        Ok(0)
    }

    unsafe fn destroy_event(&self, _: Handle) -> Result<(), Failure> {
        Ok(())
    }

    unsafe fn record(&self, _: Handle, _: Handle) -> Result<(), Failure> {
        Ok(())
    }

    unsafe fn milliseconds(&self, _: Handle, _: Handle) -> Result<f32, Failure> {
        Ok(f32::NAN)
    }
}
