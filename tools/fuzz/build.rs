//! Batches link this crate, so they must be built by the same compiler.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rustc-env=BATCH_RUSTC={}", std::env::var("RUSTC").expect("Cargo sets it"));
}
