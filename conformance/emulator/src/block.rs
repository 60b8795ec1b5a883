use crate::Order;
use crate::protocol::{Kind, Request, RunThread, Thread};
use crate::rendezvous::{self, State};
use corosensei::stack::DefaultStack;
use corosensei::{Coroutine, CoroutineResult, Yielder};
use std::cell::RefCell;
use std::ffi::{CStr, c_void};
use std::ptr;

/// A GPU thread can have 512 KiB of private memory, of which a host's compiler makes copies. Pages
/// that stay untouched cost nothing.
const STACK_SIZE: usize = 16 << 20;

thread_local! {
    /// Mapping a stack takes longer than running most threads.
    static SPARE_STACKS: RefCell<Vec<DefaultStack>> = const { RefCell::new(Vec::new()) };
}

type Fiber = Coroutine<u64, Request, ()>;

/// The threads of one block after another.
pub(crate) struct Block {
    run_thread: RunThread,
    order: Order,
    states: Vec<State>,
    /// Only a thread that has been suspended has one, so a kernel without barriers uses one stack.
    fibers: Vec<Option<Fiber>>,
    stacks: Vec<DefaultStack>,
}

/// What the shim calls to wait for other threads.
///
/// # Safety
/// `yielder` is that of the running [`Thread`].
pub(crate) unsafe extern "C" fn suspend(yielder: *const c_void, request: &Request) -> u64 {
    // SAFETY: the shim passes back the yielder of the running coroutine.
    unsafe { &*yielder.cast::<Yielder<u64, Request>>() }.suspend(*request)
}

impl Block {
    pub fn new(run_thread: RunThread, size: u32, order: Order) -> Self {
        let states = vec![State::Finished; size as usize];
        let fibers = states.iter().map(|_| None).collect();
        Self { run_thread, order, states, fibers, stacks: SPARE_STACKS.take() }
    }

    /// Runs each thread of a block to its end. After an error, the value is only fit to be dropped.
    ///
    /// # Safety
    /// `block` has the arguments that the kernel expects, and nothing else runs in its library.
    pub unsafe fn run(&mut self, block: Thread) -> Result<(), String> {
        self.states.fill(State::Ready { reply: 0 });
        loop {
            for index in self.order.indices(block.block_size) {
                if let State::Ready { reply } = self.states[index as usize] {
                    // SAFETY: the entry and its arguments match, and outlive the block.
                    self.states[index as usize] = unsafe { self.resume(&block, index, reply)? };
                }
            }
            if self.states.iter().all(|state| matches!(state, State::Finished)) {
                return Ok(());
            }
            rendezvous::release(&mut self.states, block.warp_width as usize)?;
        }
    }

    /// # Safety
    /// As for [`run`](Self::run).
    unsafe fn resume(&mut self, block: &Thread, index: u32, reply: u64) -> Result<State, String> {
        let slot = &mut self.fibers[index as usize];
        let fiber = match slot {
            Some(fiber) => fiber,
            None => {
                let stack = self.stacks.pop().map_or_else(|| DefaultStack::new(STACK_SIZE), Ok);
                let stack =
                    stack.map_err(|error| format!("thread {index} got no stack: {error}"))?;
                let (run_thread, block) = (self.run_thread, *block);
                slot.insert(Fiber::with_stack(stack, move |yielder, _| {
                    let thread = Thread { index, yielder: ptr::from_ref(yielder).cast(), ..block };
                    // SAFETY: the entry and its arguments match, and outlive the block.
                    unsafe { run_thread(&thread) };
                }))
            }
        };
        match fiber.resume(reply) {
            CoroutineResult::Yield(Request { kind: Kind::Undefined, line, fault, .. }) => {
                // SAFETY: the shim passes a string literal with this kind.
                let fault = unsafe { CStr::from_ptr(fault) }.to_string_lossy();
                Err(format!("{fault} on line {line} of the printed source, in thread {index}"))
            }
            CoroutineResult::Yield(request) => Ok(State::Waiting(request)),
            CoroutineResult::Return(()) => {
                self.stacks.extend(slot.take().map(Fiber::into_stack));
                Ok(State::Finished)
            }
        }
    }
}

impl Drop for Block {
    fn drop(&mut self) {
        for mut fiber in self.fibers.drain(..).flatten() {
            // SAFETY: a kernel's stack holds nothing that must be dropped.
            unsafe { fiber.force_reset() };
            self.stacks.push(fiber.into_stack());
        }
        SPARE_STACKS.set(std::mem::take(&mut self.stacks));
    }
}
