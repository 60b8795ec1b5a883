use crate::memory::{Access, Space};

/// Why a simulated kernel cannot be loaded, or cannot go on.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Fault {
    #[error("the simulator does not know `{0}`")]
    Unknown(String),
    #[error("its code cannot be read: {0}")]
    Malformed(String),
    #[error("thread {thread} {access} {bytes} bytes outside its {space}, at {address:#x}")]
    OutOfBounds { thread: u32, access: Access, bytes: usize, space: Space, address: u64 },
    #[error("thread {thread} {access} {bytes} bytes at the misaligned address {address:#x}")]
    Misaligned { thread: u32, access: Access, bytes: usize, address: u64 },
    #[error("thread {thread} reads byte {offset} of shared memory, which nothing has written")]
    Uninitialised { thread: u32, offset: usize },
    #[error("a race: thread {thread} {access} byte {offset} of {space}, {rival}")]
    Race { thread: u32, access: Access, space: Space, offset: usize, rival: Rival },
    #[error("the threads of a block wait at different barriers or warp functions")]
    Deadlock,
    #[error("it trapped")]
    Trap,
    #[error("{0}, in `{1}`")]
    At(Box<Self>, String),
}

/// The other access of a race.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Rival {
    #[error("and another block uses it too")]
    Block,
    #[error("and another thread uses it with no barrier between them")]
    Thread,
}

impl Fault {
    pub fn at(self, instruction: &str) -> Self {
        match self {
            Self::At(..) => self,
            fault => Self::At(Box::new(fault), instruction.to_owned()),
        }
    }

    pub fn unknown(text: &str) -> Self {
        Self::Unknown(text.to_owned())
    }

    pub fn malformed(cause: impl ToString) -> Self {
        Self::Malformed(cause.to_string())
    }
}
