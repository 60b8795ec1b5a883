//! The machine code of AMD's gfx90a and gfx942, as ROCm's disassembler spells it.
//!
//! `object` reads a code object, and `syntax` the text of an instruction. `vector`, `scalar` and
//! `transfer` give it its meaning, and `wave` runs it.

mod division;
mod object;
mod scalar;
mod syntax;
mod transfer;
mod vector;
mod wave;

use crate::Simulator;
use crate::lanewise::{Kind, Operation};
use crate::memory::{Access, Space};
use isokern_backend_hip::ForDevice;

/// The devices `hip-simulated:0` and `hip-simulated:1`.
pub const HIP: Simulator = Simulator {
    name: "hip-simulated",
    architectures: ["gfx90a", "gfx942"],
    warp_width: LANES as u32,
    max_shared_memory: 64 << 10,
    compiler: |it| Box::new(ForDevice { target_id: it.to_owned(), runtime_version: None }),
    load: |code, architecture, heap| Ok(Box::new(object::read(code, architecture, heap)?)),
};

const LANES: usize = 64;

/// The numbers of some scalar registers. The hardware does not count the last among them.
const VCC: usize = 106;
const EXEC: usize = 126;
const SCC: usize = 128;

/// The accumulation registers follow the vector ones.
const FIRST_ACCUMULATOR: usize = 256;

struct Instruction {
    text: String,
    address: u64,
    action: Action,
}

enum Action {
    /// Every value is computed before any is stored.
    Vector(Vec<Assignment>),
    Scalar(Vec<Assignment>),
    /// It takes the lane that the operand names, or else the first active one.
    ReadLane {
        result: usize,
        vector: usize,
        lane: Option<Operand>,
    },
    WriteLane {
        vector: usize,
        value: Operand,
        lane: Operand,
    },
    /// Each lane gets the value of the one at its byte address.
    Permute {
        result: Operand,
        address: Operand,
        offset: u64,
        value: Operand,
    },
    /// To an address, if a value is or is not zero. It may store the address of the next instruction.
    Jump {
        to: Operand,
        condition: Option<(Operand, bool)>,
        link: Option<Operand>,
    },
    ScalarLoad {
        first: usize,
        words: usize,
        address: Vec<Operand>,
    },
    Transfer(Vec<Transfer>),
    Barrier,
    End,
    Trap,
    Nothing,
}

struct Assignment {
    target: Operand,
    operation: Operation,
    operands: Vec<Operand>,
    /// Moves the first operand between lanes.
    shift: Option<LaneShift>,
}

/// What the manual calls DPP.
#[derive(Clone, Copy)]
struct LaneShift {
    sources: [Option<u8>; LANES],
    /// The lanes that may be written.
    enabled: u64,
    /// Whether a lane without an active source takes 0. Otherwise it is not written.
    takes_zero: bool,
}

#[derive(Clone, Copy)]
struct Operand {
    location: Location,
    /// A `Bool` in scalar registers is a mask with one bit for each lane.
    kind: Kind,
    field: Option<Field>,
    is_absolute: bool,
    is_negated: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Location {
    Vector(usize),
    Scalar(usize),
    Constant(u64),
    Lane,
}

/// Some bits of a register.
#[derive(Clone, Copy)]
struct Field {
    start: u32,
    bits: u32,
    is_signed: bool,
    /// Whether a write leaves the other bits alone.
    keeps_rest: bool,
}

/// One access to memory by each active lane.
struct Transfer {
    /// `None` for a generic address.
    space: Option<Space>,
    access: Access,
    bytes: usize,
    /// The address is their sum.
    address: Vec<Operand>,
    /// An offset into the stacks of the whole wave, of which a lane has its share.
    wave_offset: Option<Operand>,
    payload: Payload,
}

enum Payload {
    Load {
        first: usize,
        is_signed: bool,
    },
    /// From so many bits up.
    Store {
        first: usize,
        shift: u32,
    },
    /// The operation is given the old value, and then the operands.
    Update {
        operation: Operation,
        operands: [Operand; 2],
        result: Option<Operand>,
    },
}

impl Operand {
    const fn new(location: Location, kind: Kind) -> Self {
        Self { location, kind, field: None, is_absolute: false, is_negated: false }
    }

    const fn constant(value: u64) -> Self {
        Self::new(Location::Constant(value), Kind::Unsigned(64))
    }

    const fn scalar(number: usize, bits: u32) -> Self {
        Self::new(Location::Scalar(number), Kind::Unsigned(bits))
    }
}
