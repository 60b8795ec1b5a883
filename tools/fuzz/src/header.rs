//! Calls a batch's function as a C++ program does, through an exported header.

use crate::state::{SELECTOR, State};
use isokern::prelude::*;
use isokern::{Error, Header};

const WORDS: usize = SELECTOR + 1;

#[derive(Clone, Copy, DeviceType)]
struct Row {
    state: State,
    status: u64,
}

/// The user's kernel takes its place.
#[kernel]
fn stand_in(_: Item, _: &mut Row) {}

/// The header, whose function is `exported::run`, and a kernel that calls it.
pub fn users_source(header: &Header) -> anyhow::Result<String> {
    Ok(format!(
        r#"{}
struct Parameters {{ unsigned long first, end, unused[4]; }};
struct Row {{ exported::Array_u64_{WORDS} state; unsigned long status; }};
extern "C" __global__ void isokern_stand_in(Parameters p, unsigned*, Row* rows) {{
    const unsigned long at = p.first + blockIdx.x * blockDim.x + threadIdx.x;
    if (at >= p.end) return;
    exported::Status status;
    rows[at].state = exported::run(rows[at].state, status);
    rows[at].status = status.code;
}}"#,
        header.print()?
    ))
}

/// The result for each input, or `None` where a check failed.
pub fn call(device: &Device, inputs: &[State]) -> Result<Vec<Option<State>>, Error> {
    let rows = Vec::from_iter(inputs.iter().map(|&state| Row { state, status: 0 }));
    let mut rows = device.upload(&rows)?;
    device.launch::<stand_in>(inputs.len(), (rows.view_mut(),))?;
    Ok(rows.to_vec()?.iter().map(|row| (row.status == 0).then_some(row.state)).collect())
}
