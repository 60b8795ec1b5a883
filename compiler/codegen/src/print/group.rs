//! Blocks that are *groups*: a few lanes of a warp, side by side in one block of the device's.
//!
//! A group waits only for its own lanes, which `rs_lanes` names.

use super::file::File;
use super::text::Text;

/// Enough for a multiprocessor to fill up before it runs out of room for blocks.
const THREADS: u32 = 128;
/// What every CUDA and HIP device gives a block.
const SHARED_BYTES: usize = 48 << 10;

/// A dialect's warp functions for a group. In a template, `$` stands for the operands.
pub(super) struct GroupCalls {
    pub mask_type: &'static str,
    /// How many lanes a mask covers.
    pub mask_width: &'static str,
    pub barrier: &'static str,
    pub ballot: &'static str,
    /// Its last operand is the size of the group.
    pub shuffle: &'static str,
}

/// How many groups of this size go in one block of the device's.
pub(super) fn count(size: u32, shared_bytes: usize) -> u32 {
    let most = (THREADS / size).min((SHARED_BYTES / shared_bytes.max(1)).max(1) as u32);
    1 << most.ilog2()
}

impl File<'_> {
    /// The size of a block, if it is a group.
    pub fn group_size(&self) -> Option<u32> {
        self.geometry.block_size.filter(|_| self.geometry.is_group)
    }

    /// The thread's index in its block.
    pub fn thread_index(&self) -> String {
        let thread = self.dialect.thread;
        self.group_size().map_or(thread.to_owned(), |size| format!("{thread} % {size}"))
    }

    pub fn barrier(&self) -> &'static str {
        if self.geometry.is_group { self.dialect.group.barrier } else { self.dialect.barrier }
    }

    pub fn declare_group(&self, size: u32) -> Text {
        let (thread, GroupCalls { mask_type, mask_width, .. }) =
            (self.dialect.thread, &self.dialect.group);
        let lanes = u32::MAX >> (32 - size);
        Text::of(format!(
            "const u32 rs_group = {thread} / {size};\n\
             const u32 rs_first_lane = rs_group * {size} % {mask_width};\n\
             const {mask_type} rs_lanes = ({mask_type}){lanes:#x}u << rs_first_lane;"
        ))
    }

    /// One bit for each lane of the group, from bit 0 on.
    pub fn group_ballot(&self, vote: &str) -> String {
        format!(
            "(u64)(({} & rs_lanes) >> rs_first_lane)",
            self.dialect.group.ballot.replace('$', vote)
        )
    }
}
