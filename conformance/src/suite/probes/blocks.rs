//! A block kernel that needs each of its barriers, zeroed shared memory and both kinds of atomics.

use super::inputs;
use crate::suite::Case;
use isokern::prelude::*;
use isokern_pipelines::arrays::Arrays;

/// More than the default block has threads, and no multiple of a warp.
const TILE: usize = 300;
const BINS: usize = 16;
const BLOCKS: usize = 12;

#[derive(Clone, Copy, DeviceType)]
struct Scratch {
    tile: [u32; TILE],
    counts: [u32; BINS],
}

#[kernel]
fn phases_and_atomics(
    block: Block,
    #[shared] scratch: &mut Scratch,
    mirrored: &mut [u32; TILE],
    histogram: Atomics<'_, u32>,
    values: &[u32; TILE],
) {
    block.for_each_mut(&mut scratch.tile, |i, slot| *slot = values[i]);
    let tile = &scratch.tile;
    let counts = block.atomics(&mut scratch.counts);
    block.for_each(TILE, |i| counts.add(tile[TILE - 1 - i] as usize % BINS, 1));
    let counts = &scratch.counts;
    block.for_each_mut(mirrored, |i, slot| *slot = tile[TILE - 1 - i] ^ counts[i % BINS]);
    block.for_each(BINS, |bin| histogram.add(bin, counts[bin]));
}

pub(super) fn case() -> Case {
    Case::new("probe phases_and_atomics".to_owned(), |device| {
        let mut rng = inputs::generator();
        let values = device.upload(&[[(); TILE]; BLOCKS].map(|tile| tile.map(|()| rng.u32(..))))?;
        let (mut mirrored, mut histogram) = (device.zeroed(BLOCKS)?, device.zeroed(BINS)?);
        let arguments = (mirrored.view_mut(), histogram.view_mut(), values.view());
        device.launch::<phases_and_atomics>(BLOCKS, arguments)?;
        Ok(Arrays::new()
            .with("mirrored", mirrored.to_vec()?)
            .with("histogram", histogram.to_vec()?))
    })
}
