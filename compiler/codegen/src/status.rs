//! Where a launch records its first failure.

/// The record of a failed check. It starts as zero bytes, and stays so unless a check fails.
///
/// In memory it is a `u32` for the code, another that is a lock, and then `u64`s: the unit and the
/// step, both with their bits inverted, and the values. Of all failures it ends up with that of the
/// lowest unit, and within the unit that of the lowest step.
///
/// Two `u32` *gates* follow, by which the runs that share a status skip themselves behind a failure.
/// Each run has a *ticket*, whose lowest bit differs from that of the run before. A run reads the
/// gate that this bit names, and writes only the other: its own ticket if it fails, or what it read
/// if that is not 0. So all its threads agree on whether to run.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Status {
    /// An index into [`Program::checks`](crate::Program::checks).
    pub check: usize,
    /// The item or block.
    pub unit: u64,
    /// The bits of the values that the check's message shows, and then zeros.
    pub values: Vec<u64>,
    /// That of the run in which it failed.
    pub ticket: u32,
}

impl Status {
    /// In bytes.
    pub const SIZE: usize = 4 * (Self::GATES + 2);

    // In words of 32 bits.
    pub(crate) const LOCK: usize = 1;
    pub(crate) const UNIT: usize = 2;
    pub(crate) const STEP: usize = 4;
    pub(crate) const VALUES: usize = 6;
    pub(crate) const GATES: usize = 32;

    pub(crate) const MAX_VALUES: usize = (Self::GATES - Self::VALUES) / 2;

    /// Reads the first [`SIZE`](Self::SIZE) bytes. `None` if no check has failed.
    pub fn read(bytes: &[u8]) -> Option<Self> {
        let (words, _) = bytes[..Self::SIZE].as_chunks();
        let word = |at: usize| u64::from(u32::from_le_bytes(words[at]));
        let pair = |at| word(at) | word(at + 1) << 32;
        Some(Self {
            check: word(0).checked_sub(1)? as usize,
            unit: !pair(Self::UNIT),
            values: (0..Self::MAX_VALUES).map(|index| pair(Self::VALUES + 2 * index)).collect(),
            ticket: (word(Self::GATES) | word(Self::GATES + 1)) as u32,
        })
    }
}
