use isokern::prelude::*;
use isokern::soa::{Layout, Soa};
#[derive(Soa)]
struct Rows {
    x: f32,
    y: f32,
}
#[kernel]
fn k(_: Item, r: RowsMut<'_>) {
    let zero = 0.0f32;
    *r.x = zero / zero;
    *r.y = 1.0 - -(*r.y / *r.y);
}
pub fn run() {
    let l = Layout::<Rows>::new(1).unwrap();
    crate::harness::agree("bytes", |d| {
        let mut b = d.zeroed::<u8>(l.bytes())?;
        d.launch::<k>(1, (l.parts(b.view_mut()).unwrap().rows,))?;
        let v = b.to_vec()?;
        Ok([v[3], v[131]])
    });
}
