use isokern::prelude::*;
#[gpu_hd]
fn f(x: u32) -> u32 {
    assert!(x != 900, "late item");
    assert!(x != 3, "early item");
    x
}
#[gpu_hd]
fn g(x: u32) -> u32 {
    assert!(x != 3, "early item");
    assert!(x != 900, "late item");
    x
}
pub fn run() {
    let v: Vec<u32> = (0..1000).collect();
    crate::harness::expect("the lowest item", [true, true], |d| {
        Ok([map!(d, f, &v), map!(d, g, &v)]
            .map(|r| r.unwrap_err().to_string().contains("early item")))
    });
}
