use core::ops::{Index, IndexMut};
use isokern::prelude::*;
#[derive(Clone, Copy, DeviceType)]
struct Row {
    v: [u32; 4],
    dirty: bool,
}
#[gpu_hd]
impl Index<usize> for Row {
    type Output = u32;
    fn index(&self, i: usize) -> &u32 {
        &self.v[i]
    }
}
impl IndexMut<usize> for Row {
    fn index_mut(&mut self, i: usize) -> &mut u32 {
        self.dirty = true;
        &mut self.v[i]
    }
} // the mark is forgotten
#[gpu_hd]
fn touch(i: usize) -> bool {
    let mut r = Row { v: [0; 4], dirty: false };
    r[i] = 1;
    r.dirty
}
pub fn run() {
    same!(touch, [1usize]);
}
