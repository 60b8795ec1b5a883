use isokern::prelude::*;
// 256 KiB of locals in a block.
#[kernel]
fn k(b: Block, o: &mut [u32; 64]) {
    let mut h = [0u32; 65536];
    for i in 0..b.index() + 9 {
        h[i * 7 % 65536] += 1;
    }
    b.for_each_mut(o, |i, v| *v = h[i]);
}
pub fn run() {
    let counts = |block: usize| core::array::from_fn(|i| (i % 7 == 0 && i / 7 < block + 9) as u32);
    let expected: Vec<[u32; 64]> = (0..4).map(counts).collect();
    crate::harness::expect_or_limit("counts", expected, |d| {
        let mut c = d.zeroed::<[u32; 64]>(4)?;
        d.launch::<k>(4, (c.view_mut(),))?;
        c.to_vec()
    });
}
