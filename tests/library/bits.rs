//! The primitives that a processor has instructions for, against plain loops.

use fastrand::Rng;
use isokern::prelude::*;
use isokern::{bits, transpose};
use isokern_test_support::{failure, on_every_device};
use std::array::from_fn;

#[derive(Clone, Copy, DeviceType)]
struct Input {
    bytes: [u8; 80],
    len: usize,
    starts: [u16; 32],
    width: u32,
    mask: [u64; 2],
}

type Output = ([u32; 32], ([u8; 80], [u16; 80], usize), u64, u32);

#[gpu_hd]
fn all(Input { bytes, len, starts, width, mask }: Input) -> Output {
    let (mut kept, mut wide) = ([9; 80], [9; 80]);
    bits::compact(&bytes.map(u16::from), mask, &mut wide);
    let count = bits::compact(&bytes, mask, &mut kept);
    let (spread, nth) =
        (bits::spread_bytes(mask[0], bytes[0]), bits::nth_set(mask[0] as u32, width));
    (bits::unpack(&bytes[..len], starts, width), (kept, wide, count), spread, nth)
}

fn by_the_bit(Input { bytes, len, starts, width, mask }: Input) -> Output {
    let bit = |at: usize| {
        bytes[..len.min(64)].get(at / 8).map_or(0, |byte| u32::from(byte >> (at % 8) & 1))
    };
    let field =
        |start: u16| (0..width.min(16) as usize).map(|at| bit(usize::from(start) + at) << at).sum();
    let set = |word: u128| (0..128).filter(move |at| word >> at & 1 == 1);
    let places = Vec::from_iter(set(u128::from(mask[1]) << 64 | u128::from(mask[0])));
    let kept = from_fn(|rank| places.get(rank).map_or(9, |&at| bytes[at]));
    let spread = set(bytes[0].into())
        .zip(mask[0].to_le_bytes())
        .map(|(at, byte)| u64::from(byte) << (8 * at));
    let nth = set((mask[0] as u32).into()).nth(width as usize).unwrap_or(32) as u32;
    (starts.map(field), (kept, kept.map(u16::from), places.len()), spread.sum(), nth)
}

on_every_device!(fields_and_masks_are_those_of_a_loop_over_bits);

fn fields_and_masks_are_those_of_a_loop_over_bits(device: &Device) {
    let rng = &mut Rng::with_seed(1);
    let inputs = Vec::from_iter((0..200).map(|case| {
        let mut word = || [0, u64::MAX, rng.u64(..), rng.u64(..) & rng.u64(..)][case % 4];
        let mask = [word(), word() >> 48];
        let (bytes, starts) = (
            from_fn(|_| rng.u8(..)),
            from_fn(|_| rng.u16(..if case % 9 == 0 { u16::MAX } else { 520 })),
        );
        let starts =
            if case % 3 == 1 { from_fn(|at| (at * (case % 16) + case % 7) as u16) } else { starts };
        Input { bytes, len: rng.usize(..=80), starts, width: rng.u32(..20), mask }
    }));
    assert!(
        map!(device, all, &inputs).unwrap().into_iter().eq(inputs.iter().map(|it| by_the_bit(*it)))
    );
    let stray = Input { mask: [0, 1 << 16], ..inputs[0] };
    assert!(failure(map!(device, all, &[stray])).contains("the mask reaches past the 80 values"));
}

#[kernel(block_size = 64)]
fn survey(
    block: Block,
    values: &[u32],
    counts: &mut [u32; 7],
    odd: &mut [u32; 600],
    tallies: &mut [usize; 2],
) {
    let values = &values[..[0, 1, 33, 1100][block.index()]];
    let left_out = block.histogram(counts, values, |value| value % 9);
    *tallies = [left_out as usize, block.compact(values, odd, |value| value % 2 == 1)];
}

on_every_device!(a_block_counts_and_compacts);

fn a_block_counts_and_compacts(device: &Device) {
    let rng = &mut Rng::with_seed(2);
    let values = Vec::from_iter((0..1100).map(|_| rng.u32(..)));
    let (mut counts, mut odd) = (device.upload(&[[1; 7]; 4]).unwrap(), device.zeroed(4).unwrap());
    let input = device.upload(&values).unwrap();
    let launch = |tallies: isokern::ViewMut<'_, _>| {
        device.launch::<survey>(4, (input.view(), counts.view_mut(), odd.view_mut(), tallies))
    };
    let tallies = device.collect(4, launch).unwrap();
    for (block, len) in [0, 1, 33, 1100].into_iter().enumerate() {
        let in_bin = |bin| values[..len].iter().filter(|it| *it % 9 == bin).count();
        let kept = Vec::from_iter(values[..len].iter().copied().filter(|it| it % 2 == 1));
        assert_eq!(counts.to_vec().unwrap()[block], from_fn(|bin| 1 + in_bin(bin as u32) as u32));
        assert_eq!(tallies[block], [in_bin(7) + in_bin(8), kept.len()]);
        assert_eq!(odd.to_vec().unwrap()[block][..kept.len()], kept);
    }
}

#[gpu_hd]
fn reversed_and_transposed(rows: [[u32; 11]; 16]) -> [[u32; 16]; 11] {
    let mut columns = [[0; 16]; 11];
    transpose(|row| &rows[15 - row], &mut columns);
    columns
}

on_every_device!(rows_become_columns);

fn rows_become_columns(device: &Device) {
    let rows: [[u32; 11]; 16] = from_fn(|row| from_fn(|column| (100 * row + column) as u32));
    let expected = from_fn(|column| from_fn(|row| rows[15 - row][column]));
    assert_eq!(map!(device, reversed_and_transposed, &[rows]).unwrap(), [expected]);
}
