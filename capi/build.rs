//! Names the shared library as it is installed.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    if std::env::var("CARGO_CFG_TARGET_OS").is_ok_and(|system| system == "linux") {
        // Worker threads may still be leaving its code when a program unloads it.
        println!("cargo::rustc-link-arg-cdylib=-Wl,-soname,libisokern.so.1,-z,nodelete");
    }
}
