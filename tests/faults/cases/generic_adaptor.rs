use isokern::prelude::*;
#[derive(DeviceType)]
struct EveryOther<I>(I);
#[gpu_hd]
impl<I: Iterator> Iterator for EveryOther<I> {
    type Item = I::Item;
    fn next(&mut self) -> Option<I::Item> {
        self.0.next()?;
        self.0.next()
    }
}
#[gpu_hd]
fn odd_sum(n: u32) -> u32 {
    EveryOther(0..n).map(|i| i + 1).sum()
}
pub fn run() {
    same!(odd_sum, [6u32]);
}
