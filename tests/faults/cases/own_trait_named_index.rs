use isokern::prelude::*;
#[gpu_hd]
trait Index {
    fn flat(self) -> usize;
}
#[gpu_hd]
impl Index for (usize, usize) {
    fn flat(self) -> usize {
        self.0 * 8 + self.1
    }
}
#[gpu_hd]
fn flat(row: usize) -> usize {
    (row, 3usize).flat()
}
pub fn run() {
    same!(flat, [2usize]);
}
