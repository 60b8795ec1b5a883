//! Kernels with faults that conformance must find.

use crate::suite::Case;
use isokern::prelude::*;
use isokern_pipelines::arrays::Arrays;

#[kernel]
fn square_minus(_: Item, result: &mut f32, a: f32, b: f32) {
    *result = a * a - b;
}

/// It gives 0, or 2⁻²⁴ if its two operations are fused.
pub fn sensitive_to_contraction() -> Case {
    Case::new("contraction".to_owned(), |device| {
        let mut result = device.zeroed(1)?;
        let (a, b) = (1.0 + 1.0 / 4096.0, 1.0 + 1.0 / 2048.0);
        device.launch::<square_minus>(1, (result.view_mut(), a, b))?;
        Ok(Arrays::new().with("result", result.to_vec()?))
    })
}

#[kernel(racy_atomics)]
pub fn take_ticket(_: Item, ticket: &mut u32, counter: Scatter<'_, u32>) {
    *ticket = counter.fetch_add(0, 1);
}

/// Takes its slots from an atomic counter, as an append does.
pub fn schedule_dependent() -> Case {
    Case::new("append".to_owned(), |device| {
        let (mut tickets, mut counter) = (device.zeroed(100)?, device.zeroed(1)?);
        device.launch::<take_ticket>(100, (tickets.view_mut(), counter.view_mut()))?;
        Ok(Arrays::new().with("tickets", tickets.to_vec()?))
    })
}

#[kernel]
fn write_one_cell(item: Item, cell: Scatter<'_, u32>) {
    // SAFETY: it is not sound, and runs only where one item at a time does.
    unsafe { cell.write(0, item.index() as u32) };
}

/// Only for an interpreter.
pub fn race(device: &Device) -> Result<(), isokern::Error> {
    device.launch::<write_one_cell>(2, (device.zeroed(1)?.view_mut(),))
}

// SAFETY: it is not sound, and runs only in an interpreter that refuses the read.
#[kernel(unsafe(unchecked_indexing))]
fn read_past_the_end(_: Item, value: &mut u32, values: &[u32], index: usize) {
    *value = values[index];
}

/// Only for an interpreter.
pub fn bad_access(device: &Device) -> Result<(), isokern::Error> {
    let (mut value, values) = (device.zeroed(1)?, device.zeroed(4)?);
    device.launch::<read_past_the_end>(1, (value.view_mut(), values.view(), 1 << 20))
}
