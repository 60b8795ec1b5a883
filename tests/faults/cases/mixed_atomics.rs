// With no `unsafe` and no opt-out, this must be refused or not depend on the schedule.
use isokern::{Scatter, Thread, prelude::*};
#[kernel]
fn k(item: Item, cell: Atomics<'_, u32>) {
    if item.index() % 2 == 0 { cell.add(0, 1) } else { cell.max(0, item.index() as u32) }
}
fn work(d: &Device) -> Result<Vec<u32>, isokern::Error> {
    let mut c = d.zeroed::<u32>(1)?;
    d.launch::<k>(1001, (c.view_mut(),))?;
    c.to_vec()
}
pub fn run() {
    crate::harness::agree("cells", work);
}
