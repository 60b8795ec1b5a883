//! NVIDIA's virtual instruction set, as NVRTC writes it.
//!
//! `parse` reads a module, `decode` and `arithmetic` give each instruction its meaning, `order`
//! finds where lanes meet again after a branch, and `warp` runs them.

mod arithmetic;
mod decode;
mod order;
mod parse;
mod tokens;
mod warp;

use crate::Simulator;
use crate::grid::{Program, Shape, Warp};
use crate::lanewise::{MAX_OPERANDS, Operation};
use crate::memory::{Access, Space};
use isokern_backend_cuda::ForDevice;
use isokern_runtime::gpu::KernelLaunch;
use std::ops::Range;

/// The devices `cuda-simulated:0` and `cuda-simulated:1`.
pub const CUDA: Simulator = Simulator {
    name: "cuda-simulated",
    architectures: ["sm_90", "sm_75"],
    warp_width: LANES as u32,
    max_shared_memory: 48 << 10,
    compiler: |architecture| {
        let capability = architecture["sm_".len()..].parse().expect("it is one of the two");
        Box::new(ForDevice { capability, driver: i32::MAX, wants_ptx: true })
    },
    load: |code, _, heap| Ok(Box::new(parse::module(code, heap)?)),
};

const LANES: usize = 32;

/// The first registers hold these.
const SPECIAL: [&str; 5] = ["%tid.x", "%ctaid.x", "%ntid.x", "%nctaid.x", "%laneid"];

/// An index into a warp's registers. Each constant has one too.
type Register = usize;

#[derive(Default)]
struct Module {
    shape: Shape,
    code: Vec<Instruction>,
    entry: usize,
    registers: usize,
    constants: Vec<(Register, u64)>,
    /// Where each of the kernel's parameters lies among its arguments.
    parameters: Vec<Range<usize>>,
}

struct Instruction {
    text: String,
    /// The predicate, and the value that it must have.
    guard: Option<(Register, bool)>,
    action: Action,
    /// Where control goes unless it branches.
    next: Edge,
    /// Whether other lanes may be waiting at `next`.
    ends_block: bool,
}

/// Of the lanes that could go on, those whose edge has the lowest rank do.
#[derive(Clone, Copy, Default, PartialEq)]
struct Edge {
    to: usize,
    rank: usize,
}

enum Action {
    Compute {
        operation: Operation,
        result: Register,
        operands: [Register; MAX_OPERANDS],
    },
    /// Cuts a register into equal parts of so many bits.
    Unpack {
        parts: Vec<Register>,
        bits: u32,
        whole: Register,
    },
    Load {
        place: Place,
        is_signed: bool,
        results: Vec<Register>,
    },
    Store {
        place: Place,
        values: Vec<Register>,
    },
    /// The operation is given the old value, and then the operands.
    Atomic {
        place: Place,
        operation: Operation,
        result: Option<Register>,
        operands: [Register; 2],
    },
    /// With several targets, a register chooses.
    Branch {
        targets: Vec<Edge>,
        choice: Option<Register>,
    },
    /// Arguments and results are copied within the stack, to an offset from a range.
    Call {
        start: usize,
        arguments: Vec<(usize, Range<usize>)>,
        results: Vec<(usize, Range<usize>)>,
    },
    Return,
    Trap,
    /// It may tell, in the first register, whether the second is true in any thread.
    Barrier {
        vote: Option<(Register, Register)>,
    },
    /// It waits for the lanes in `members`.
    Exchange {
        exchange: Exchange,
        members: Register,
    },
    Nothing,
}

enum Exchange {
    /// It puts their accesses to memory in order.
    Barrier,
    /// The operation is given the ballot and the members.
    Vote { operation: Operation, result: Register, vote: Register },
    /// `source` gives a lane's source, if it is in range, from the lane, the operand and the limits.
    Shuffle {
        source: SourceLane,
        operands: [Register; 2],
        in_range: Option<Register>,
        result: Register,
        value: Register,
    },
}

struct Place {
    /// `None` for a generic address.
    space: Option<Space>,
    access: Access,
    base: Register,
    offset: u64,
    /// Of one element.
    bytes: usize,
}

impl Program for Module {
    fn shape(&self) -> &Shape {
        &self.shape
    }

    fn arguments(&self, launch: &KernelLaunch<'_>) -> Vec<u8> {
        let mut all = vec![0; self.parameters.last().map_or(0, |last| last.end)];
        for (range, argument) in self.parameters.iter().zip(crate::grid::each_argument(launch)) {
            all[range.clone()].iter_mut().zip(argument).for_each(|(to, byte)| *to = byte);
        }
        all
    }

    fn new_warp(&self) -> Box<dyn Warp + '_> {
        Box::new(warp::State::new(self))
    }
}

/// The lane that a shuffle reads, if it is in range, given the own lane and two operands.
type SourceLane = fn(u32, u32, u32) -> Option<u32>;
