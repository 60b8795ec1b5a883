// isokern's own kernels call a method of this name, which must not bring their decoys into the advice.
fn main() {
    isokern_core::KernelOptions::new().own_copy();
}
