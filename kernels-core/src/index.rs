use crate::gpu_hd;

/// Fails the launch as indexing a slice would.
#[gpu_hd]
#[track_caller]
pub(crate) fn check_index(index: usize, len: usize) {
    if checks_indices() && index >= len {
        // Only these copies have their addresses taken, and only a failure makes them.
        let (index, len) = (index, len);
        panic!("index out of bounds: the len is {len} but the index is {index}");
    }
}

#[gpu_hd]
#[builtin(ChecksIndices)]
fn checks_indices() -> bool {
    true
}
