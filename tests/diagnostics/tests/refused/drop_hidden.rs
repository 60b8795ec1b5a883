#![allow(warnings)]
use isokern_core::prelude::*;
#[derive(DeviceType)]
struct Scope<'a, T> {
    n: &'a mut u32,
    items: T,
}
impl<T> Drop for Scope<'_, T> {
    fn drop(&mut self) {
        *self.n += 1
    }
}
#[gpu_hd]
fn f(mut n: u32) -> u32 {
    {
        let _s = Scope { n: &mut n, items: [1u8, 2].into_iter() };
    }
    n
}
fn main() {}
