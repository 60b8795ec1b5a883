use isokern::prelude::*;
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, DeviceType)]
struct Cell2 {
    x: i32,
    y: i32,
}
impl Cell2 {
    fn max(self, o: Self) -> Self {
        Cell2 { x: self.x.max(o.x), y: self.y.max(o.y) }
    }
} // the mark is forgotten
#[gpu_hd]
fn corner(x: i32) -> Cell2 {
    Cell2 { x, y: 9 }.max(Cell2 { x: 5, y: 1 })
}
pub fn run() {
    same!(corner, [1, 7]);
}
