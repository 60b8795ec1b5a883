// What the code of a block works on, besides its variables.

/// More than a warp, and no multiple of any block size.
const TILE: usize = 37;

/// Both the shared memory and the output of a block.
#[derive(Clone, Copy, Debug, DeviceType)]
struct Tiles {
    tile_u8: [u8; TILE],
    spare_u8: [u8; TILE],
    tile_u32: [u32; TILE],
    spare_u32: [u32; TILE],
    tile_i64: [i64; TILE],
    spare_i64: [i64; TILE],
    tile_f32: [f32; TILE],
    spare_f32: [f32; TILE],
    counts: [u32; 4],
    peaks: [i64; 4],
}

/// Cells for all blocks. Each type has one kind of update, so their order cannot matter.
#[derive(Clone, Copy, DeviceType, Arguments)]
struct Totals<'a> {
    counts: Atomics<'a, u32>,
    peaks: Atomics<'a, i64>,
    troughs: Atomics<'a, i32>,
    parities: Atomics<'a, u64>,
}

#[kernel]
fn run_block(
    block: Block,
    #[shared] shared: &mut Tiles,
    state: &mut State,
    out: &mut Tiles,
    totals: Totals<'_>,
) {
    let mut variables = load(state);
    run(state[isokern::harness::SELECTOR], &mut variables, block, shared, out, totals);
    *state = store(&variables);
}

fn launch(device: &Device, inputs: &[State]) -> Result<Outputs, isokern::Error> {
    let (mut states, mut out) = (device.upload(inputs)?, device.zeroed::<Tiles>(inputs.len())?);
    let mut cells = (device.zeroed(4)?, device.zeroed(4)?, device.zeroed(4)?, device.zeroed(4)?);
    let totals = TotalsHost {
        counts: cells.0.view_mut(),
        peaks: cells.1.view_mut(),
        troughs: cells.2.view_mut(),
        parities: cells.3.view_mut(),
    };
    device.launch::<run_block>(inputs.len(), (states.view_mut(), out.view_mut(), totals))?;
    let cells = (cells.0.to_vec()?, cells.1.to_vec()?, cells.2.to_vec()?, cells.3.to_vec()?);
    Ok(Outputs {
        states: states.to_vec()?,
        tiles: out.to_vec()?.iter().map(|tiles| format!("{tiles:?}")).collect(),
        totals: format!("{cells:?}"),
    })
}
