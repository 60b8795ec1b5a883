use isokern::prelude::*;
#[derive(Clone, Copy, DeviceType)]
struct Table<'a> {
    values: &'a [u32],
}
#[gpu_hd]
fn lookup<'a>(t: Table<'a>) -> impl Fn(usize) -> u32 + 'a {
    |i| t.values[i]
} // captures `*t.values`
#[gpu_hd]
fn both(v: [u32; 4]) -> [u32; 2] {
    let fs: [_; 2] = core::array::from_fn(|k| lookup(Table { values: &v[2 * k..] }));
    [fs[0](0), fs[1](0)]
}
pub fn run() {
    same!(both, [[1u32, 2, 3, 4]]);
}
