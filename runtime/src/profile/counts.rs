use std::ops::AddAssign;

/// What a kernel did on a simulated device, summed over its launches.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Counts {
    /// Instructions that warps ran. On `cuda-simulated` they are PTX, which is compiled further.
    pub instructions: u64,
    /// The lanes that were active in each of those, summed.
    pub active_lanes: u64,
    /// The 32-byte sectors of global memory that each instruction of a warp asked for, summed.
    pub sectors: u64,
    /// The different sectors that each block asked for, summed. A perfect cache would move these.
    pub distinct_sectors: u64,
    /// The extra turns that shared memory took because lanes asked one bank for different words.
    pub bank_conflicts: u64,
    /// The barriers that blocks passed.
    pub barriers: u64,
    /// The threads that were launched.
    pub threads: u64,
    /// The most bytes of stack that a thread had.
    pub stack_bytes: u64,
}

impl AddAssign for Counts {
    fn add_assign(&mut self, other: Self) {
        self.instructions += other.instructions;
        self.active_lanes += other.active_lanes;
        self.sectors += other.sectors;
        self.distinct_sectors += other.distinct_sectors;
        self.bank_conflicts += other.bank_conflicts;
        self.barriers += other.barriers;
        self.threads += other.threads;
        self.stack_bytes = self.stack_bytes.max(other.stack_bytes);
    }
}
