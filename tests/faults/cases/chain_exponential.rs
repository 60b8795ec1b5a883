// Each `.map(..).skip(1)` doubles the generated code. Fails above 30 KB for 8 of them.
use isokern::prelude::*;
#[kernel]
fn k(_: Item, x: &mut u32) {
    *x = (0..*x)
        .map(|v| v + 1)
        .skip(1)
        .map(|v| v + 2)
        .skip(1)
        .map(|v| v + 3)
        .skip(1)
        .map(|v| v + 4)
        .skip(1)
        .map(|v| v + 5)
        .skip(1)
        .map(|v| v + 6)
        .skip(1)
        .map(|v| v + 7)
        .skip(1)
        .map(|v| v + 8)
        .skip(1)
        .sum();
}
pub fn run() {
    let n =
        isokern::KernelHandle::of::<k>().source(isokern::Target::Cuda).unwrap().to_string().len();
    assert!(n <= 30_000, "{n} bytes");
}
