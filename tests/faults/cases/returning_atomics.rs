// With no `unsafe` and no opt-out, this must be refused or not depend on the schedule.
use isokern::{Scatter, Thread, prelude::*};
#[kernel]
fn k(_: Item, slot: &mut u32, next: Scatter<'_, u32>) {
    *slot = next.fetch_add(0, 1);
}
fn work(d: &Device) -> Result<Vec<u32>, isokern::Error> {
    let (mut s, mut c) = (d.zeroed::<u32>(600)?, d.zeroed::<u32>(1)?);
    d.launch::<k>(600, (s.view_mut(), c.view_mut()))?;
    s.to_vec()
}
pub fn run() {
    crate::harness::agree("cells", work);
}
