use crate::Machine;
use crate::block::{self, Block};
use crate::library::Library;
use crate::memory::Allocation;
use crate::protocol::Thread;
use isokern_runtime::{Dispatch, Failure, Memory, Module, Source, StandardFloatMode};
use std::ptr;
use std::sync::Arc;

const MAX_BLOCK_SIZE: u32 = 1024;
const MAX_BLOCKS: u64 = i32::MAX as u64;
/// A GPU leaves in shared memory whatever was there. Zeros would hide a kernel that relies on them.
const LEFTOVER: u8 = 0xA5;

pub(crate) struct Kernel {
    library: Arc<Library>,
    machine: Machine,
    max_block_size: u32,
}

impl Kernel {
    pub fn load(source: Source<'_>, machine: Machine, limit: usize) -> Result<Self, Failure> {
        let library = Library::get(source, machine.target)?;
        let shared = library.shared_size;
        if shared > limit {
            return Err(Failure::compile(format!(
                "the kernel uses {shared} bytes of shared memory, and the device has {limit}"
            )));
        }
        let max_block_size = launch_bound(source.text).unwrap_or(u32::MAX).min(MAX_BLOCK_SIZE);
        Ok(Self { library, machine, max_block_size })
    }
}

fn launch_bound(text: &str) -> Option<u32> {
    let (_, arguments) = text.rsplit_once("__launch_bounds__(")?;
    arguments.split([',', ')']).next()?.trim().parse().ok()
}

impl Module for Kernel {
    fn max_block_size(&self) -> u32 {
        self.max_block_size
    }

    unsafe fn run(&self, dispatch: &Dispatch<'_>) -> Result<(), Failure> {
        let failed = |why: String| Failure::vendor("the emulated launch", why);
        let &Dispatch { blocks, block_size, parameters, buffers, .. } = dispatch;
        if !(1..=self.max_block_size).contains(&block_size) || !(1..=MAX_BLOCKS).contains(&blocks) {
            return Err(failed(format!("it cannot have {blocks} blocks of {block_size} threads")));
        }
        let exports = self.library.enter();
        let (given, taken) =
            ((parameters.len(), buffers.len()), (exports.parameter_size, exports.buffer_count));
        if given != taken {
            let why = format!("the kernel takes (bytes, buffers) {taken:?}, and got {given:?}");
            return Err(failed(why));
        }

        let aligned = Allocation::new(parameters.len());
        let aligned = aligned.ok_or(Failure::out_of_memory(parameters.len()))?;
        // SAFETY: the allocation is new, and has this size.
        unsafe { aligned.write(0, parameters)? };
        let addresses: Vec<_> = dispatch
            .pointers()
            .map(|(it, offset)| Allocation::argument(it).wrapping_byte_add(offset))
            .collect();
        let launch = Thread {
            index: 0,
            block: 0,
            block_size,
            blocks: blocks as u32,
            warp_width: self.machine.warp_width as u32,
            parameters: Allocation::argument(Some(&aligned)).cast(),
            buffers: addresses.as_ptr(),
            yielder: ptr::null(),
            suspend: block::suspend,
        };
        // A GPU's arithmetic does not depend on the mode of the thread that launches.
        let _mode = StandardFloatMode::enter();
        let mut threads = Block::new(exports.run_thread, block_size, self.machine.order);
        for block in self.machine.order.indices(launch.blocks) {
            // SAFETY: the range is the library's shared memory, and the lock is held. The caller
            // vouches for the arguments, which outlive the loop.
            let outcome = unsafe {
                exports.shared_start.write_bytes(LEFTOVER, self.library.shared_size);
                threads.run(Thread { block, ..launch })
            };
            outcome.map_err(|why| failed(format!("in block {block}, {why}")))?;
        }
        Ok(())
    }
}
