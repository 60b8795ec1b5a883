#![allow(warnings)]
use isokern_core::prelude::*;
trait Vector {
    fn len(&self) -> usize;
}
impl Vector for [u32; 4] {
    fn len(&self) -> usize {
        self.iter().filter(|x| **x != 0).count()
    }
} // the mark is forgotten
#[gpu_hd]
fn used(v: [u32; 4]) -> usize {
    v.len()
}
fn main() {}
