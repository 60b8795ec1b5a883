//! What passes between the emulator and the C++ in `shim/`, which declares the same types.

use std::ffi::{c_char, c_void};

#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(u32)]
#[expect(dead_code, reason = "the shim makes the values")]
pub(crate) enum Kind {
    /// Answered with the sum of the block's values.
    Barrier,
    /// Answered with the value of the source lane.
    Shuffle,
    /// Answered with each lane's value as one bit.
    Ballot,
    /// Never answered.
    Undefined,
}

/// What a suspended thread waits for.
#[derive(Clone, Copy)]
#[repr(C)]
pub(crate) struct Request {
    pub kind: Kind,
    /// In the printed source.
    pub line: u32,
    /// The lanes that take part in a warp function.
    pub lanes: u64,
    pub value: u64,
    pub source_lane: u32,
    /// A string literal that describes an undefined operation.
    pub fault: *const c_char,
}

#[derive(Clone, Copy)]
#[repr(C)]
pub(crate) struct Thread {
    pub index: u32,
    pub block: u32,
    pub block_size: u32,
    pub blocks: u32,
    pub warp_width: u32,
    pub parameters: *const c_void,
    pub buffers: *const *mut u8,
    pub yielder: *const c_void,
    pub suspend: unsafe extern "C" fn(yielder: *const c_void, request: &Request) -> u64,
}

pub(crate) type RunThread = unsafe extern "C" fn(&Thread);

#[repr(C)]
pub(crate) struct Exports {
    pub run_thread: RunThread,
    pub shared_start: *mut u8,
    pub shared_end: *mut u8,
    pub parameter_size: usize,
    pub buffer_count: usize,
}
