//! The collectives of integers, and blocks that are a few lanes of a warp.

use isokern::prelude::*;
use isokern::{Failure, LaunchBounds};
use isokern_test_support::{failure, on_every_device};

/// More than fill one block of a GPU's, and of lengths that keep neighbouring groups out of step.
const LISTS: usize = 37;

fn lengths() -> impl Iterator<Item = u32> {
    [0, 1, 7, 8, 9, 31, 32, 33, 64, 65, 300, 2].into_iter().cycle().take(LISTS)
}

/// The sum, the least, the greatest, whether any and all are odd, the odd ones among the first 32, and
/// the total of the scan.
type Summary = [u32; 7];

struct Summarise<const LANES: u32>;

#[gpu_d]
impl<const LANES: u32> Kernel for Summarise<LANES> {
    type Unit = Block;
    type Shared = [u32; 32];
    type Args<'a> = (&'a mut [u32], &'a mut Summary);

    #[host_only]
    fn bounds(_: &str) -> LaunchBounds {
        LaunchBounds::new(LANES)
    }

    fn run(block: Block, head: &mut [u32; 32], (values, summary): Self::Args<'_>) {
        let (len, short) = (values.len(), values.len().min(32));
        block.for_each_mut(&mut head[..short], |i, own| *own = values[short - 1 - i]);
        *summary = [
            block.sum(len, |i| values[i]),
            block.min(len, |i| values[i]),
            block.max(len, |i| values[i]),
            u32::from(block.any(len, |i| values[i] % 2 == 1)),
            u32::from(block.all(len, |i| values[i] % 2 == 1)),
            block.mask(short, |i| head[short - 1 - i] % 2 == 1),
            block.exclusive_sum(values),
        ];
    }
}

fn check_summaries<const LANES: u32>(device: &Device) {
    let mut random = fastrand::Rng::with_seed(LANES.into());
    let lists: Vec<Vec<u32>> =
        lengths().map(|len| (0..len).map(|_| random.u32(..)).collect()).collect();
    let offsets = Vec::from_iter((0..=LISTS).map(|lists| lengths().take(lists).sum::<u32>()));
    let (mut values, offsets) =
        (device.upload(&lists.concat()).unwrap(), device.upload(&offsets).unwrap());
    let summaries = device.collect(LISTS, |summaries| {
        device.launch::<Summarise<LANES>>(
            LISTS,
            (values.view_mut().segments(offsets.view()), summaries),
        )
    });

    let mut scanned = Vec::new();
    for (list, found) in lists.iter().zip(summaries.unwrap()) {
        let sum = list.iter().fold(0u32, |sum, value| {
            scanned.push(sum);
            sum.wrapping_add(*value)
        });
        let odd = || list.iter().map(|value| value % 2);
        let expected = [
            sum,
            list.iter().copied().min().unwrap_or(u32::MAX),
            list.iter().copied().max().unwrap_or(0),
            odd().max().unwrap_or(0),
            odd().min().unwrap_or(1),
            odd().take(32).rev().fold(0, |mask, bit| mask << 1 | bit),
            sum,
        ];
        assert_eq!(found, expected, "{LANES} lanes, {} values", list.len());
    }
    assert_eq!(values.to_vec().unwrap(), scanned, "{LANES} lanes");
}

on_every_device!(integers_add_up_in_any_geometry);

fn integers_add_up_in_any_geometry(device: &Device) {
    check_summaries::<4>(device);
    check_summaries::<32>(device);
    check_summaries::<48>(device);
    check_summaries::<128>(device);
}

struct ListOdd<const LANES: u32>;

#[gpu_d]
impl<const LANES: u32> Kernel for ListOdd<LANES> {
    type Unit = Block;
    type Shared = ();
    type Args<'a> = (&'a [u32], &'a [usize], &'a mut [[usize; 2]], &'a mut usize);

    #[host_only]
    fn bounds(_: &str) -> LaunchBounds {
        LaunchBounds::new(LANES)
    }

    fn run(block: Block, _: &mut (), (values, lens, kept, count): Self::Args<'_>) {
        let is_odd = |i: usize| values[i] % 2 == 1;
        *count = block.compact_with(lens[block.index()], kept, is_odd, |i, place| [i, place]);
    }
}

fn check_compaction<const LANES: u32>(device: &Device) {
    let mut random = fastrand::Rng::with_seed(LANES.into());
    // One run of 32 keeps all, and one none.
    let values = [vec![1; 32], vec![0; 32], (0..236).map(|_| random.u32(..)).collect()].concat();
    let odd = |len: usize| Vec::from_iter((0..len).filter(|i| values[*i] % 2 == 1));
    let lens = Vec::from_iter(lengths().map(|len| len as usize));
    let (input, all_lens) = (device.upload(&values).unwrap(), device.upload(&lens).unwrap());
    let compact = |room: usize| {
        let mut kept = device.zeroed(LISTS * room).unwrap();
        let counts = device.collect(LISTS, |counts| {
            let arguments = (input.view(), all_lens.view(), kept.view_mut().chunks(room), counts);
            device.launch::<ListOdd<LANES>>(LISTS, arguments)
        })?;
        Ok((counts, kept.to_vec()?))
    };

    let room = odd(values.len()).len();
    let (counts, kept) = compact(room).unwrap();
    for ((len, count), kept) in lens.iter().zip(counts).zip(kept.chunks(room)) {
        let mut expected = Vec::from_iter(odd(*len).into_iter().zip(0..).map(<[usize; 2]>::from));
        assert_eq!(count, expected.len(), "{LANES} lanes, {len} values");
        expected.resize(room, [0; 2]);
        assert_eq!(kept, expected, "{LANES} lanes, {len} values");
    }
    let message = failure(compact(room - 1));
    assert!(
        message.ends_with(&format!("{room} values are kept, but there is room for {}", room - 1)),
        "{message}"
    );
    assert!(message.contains("groups.rs"), "{message}");
}

on_every_device!(indices_are_compacted_in_any_geometry);

fn indices_are_compacted_in_any_geometry(device: &Device) {
    check_compaction::<4>(device);
    check_compaction::<32>(device);
    check_compaction::<48>(device);
}

on_every_device!(a_group_fails_by_itself);

fn a_group_fails_by_itself(device: &Device) {
    #[kernel(block_size = 8)]
    fn look_up(block: Block, indices: &[u32; 20], table: &[u32], total: &mut u32) {
        for round in 0..block.index() % 3 + 1 {
            *total += block.sum(20, |i| table[indices[i] as usize + round]);
        }
    }

    let mut indices = [[0; 20]; LISTS];
    // The lowest group that fails does so last, and in two steps.
    (indices[5][17], indices[5][3], indices[6][0], indices[30][1]) = (8, 8, 50, 60);
    indices[5][2] = 7;
    let (indices, table) = (device.upload(&indices).unwrap(), device.upload(&[1; 10]).unwrap());
    let totals = device.collect(LISTS, |totals| {
        device.launch::<look_up>(LISTS, (indices.view(), table.view(), totals))
    });
    let error = totals.unwrap_err();
    let Failure::Check { item, message, .. } = error.failure() else { panic!("{error}") };
    assert_eq!(
        (*item, &message[..]),
        (5, "index out of bounds: the len is 10 but the index is 10")
    );
}

#[test]
fn a_mask_of_more_than_32_fails() {
    #[kernel]
    fn vote(block: Block, votes: &mut u32) {
        *votes = block.mask(33, |_| true);
    }

    let device = Device::open("cpu").unwrap();
    let error = device.collect(1, |votes| device.launch::<vote>(1, (votes,))).unwrap_err();
    assert!(error.to_string().ends_with("a mask has 32 bits, not 33"), "{error}");
}
