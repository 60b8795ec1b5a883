use crate::gpu_hd;

/// Fails the launch as indexing a slice would.
#[gpu_hd]
#[track_caller]
pub(crate) fn check_index(index: usize, len: usize) {
    // Copies that only a failure makes, so that neither has its address taken before.
    assert!(index < len, "index out of bounds: the len is {} but the index is {}", { len }, {
        index
    });
}
