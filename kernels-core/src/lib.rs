//! What isokern kernels are written against, with no standard library or allocator.
