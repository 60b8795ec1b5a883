//! Several dimensions, scattering in shared memory, and arguments that serve many launches.

use isokern::prelude::*;
use isokern::{Position, Reborrow, Shaped};
use isokern_test_support::{failure, on_every_device};

#[gpu_hd]
mod stencil {
    use isokern::prelude::*;
    use isokern::{Position, Shaped};

    #[kernel]
    pub fn add_neighbours(_: Item, at: Position<'_, 3>, grid: Shaped<'_, u32, 3>, sum: &mut u32) {
        let steps = [[-1, 0, 0], [0, 1, 0], [0, 0, -1]];
        *sum = steps.into_iter().map(|step| inner::beside(at, grid, step)).sum();
    }

    mod inner {
        use super::*;

        pub fn beside(at: Position<'_, 3>, grid: Shaped<'_, u32, 3>, step: [isize; 3]) -> u32 {
            at.neighbour(step).map_or(0, |cell| grid[cell])
        }

        #[cfg(any())]
        fn left_out() -> Missing {}
    }

    #[host_only]
    pub fn numbered(len: u32) -> Vec<u32> {
        (1..=len).collect()
    }
}

#[kernel]
fn look_up(_: Item, cell: [usize; 2], grid: Shaped<'_, u32, 2>, found: &mut (Option<u32>, u32)) {
    *found = (grid.get([cell[1], cell[0]]).copied(), grid[cell]);
}

#[kernel]
fn locate(block: Block, at: Position<'_, 2>, found: &mut [usize; 2]) {
    block.for_each_mut(found, |axis, index| *index = 10 * at.shape()[axis] + at.indices()[axis]);
}

on_every_device!(launches_and_views_have_shapes);

fn launches_and_views_have_shapes(device: &Device) {
    let (grid, mut sums) =
        (device.upload(&stencil::numbered(12)).unwrap(), device.zeroed(12).unwrap());
    let mut add = |launch, view| {
        let arguments = (launch, (grid.view(), view), sums.view_mut());
        device.launch::<stencil::add_neighbours>(12, arguments).and_then(|()| sums.to_vec())
    };
    assert_eq!(add([2, 2, 3], [2, 2, 3]).unwrap(), [4, 6, 8, 0, 4, 5, 11, 20, 23, 4, 15, 17]);
    for (launch, view, name) in [([2, 2, 2], [2, 2, 3], "`at`"), ([2, 2, 3], [2, 2, 2], "`grid`")] {
        let found = failure(add(launch, view));
        assert!(
            found.contains(name) && found.ends_with("its shape has 8 cells, but needs 12"),
            "{found}"
        );
    }

    let mut found = device.zeroed(1).unwrap();
    let mut look = |cell| {
        device.launch::<look_up>(1, (cell, (grid.view(), [3, 4]), found.view_mut()))?;
        found.to_vec()
    };
    assert_eq!([look([1, 2]).unwrap(), look([0, 3]).unwrap()], [[(Some(10), 7)], [(None, 4)]]);
    let outside = failure(look([0, 4]));
    assert!(
        outside.ends_with("the len is 4 but the index is 4") && outside.contains(file!()),
        "{outside}"
    );

    let places = device.collect(4, |found| device.launch::<locate>(4, ([2, 2], found))).unwrap();
    assert_eq!(places, [[20, 20], [20, 21], [21, 20], [21, 21]]);
}

/// Counts the different values in a hash table, and reverses them by scattering.
#[kernel(racy_atomics)]
fn count_distinct(
    block: Block,
    #[shared] table: &mut [u32; 128],
    #[shared] reversed: &mut [u32; 100],
    values: &[u32; 100],
    found: &mut [u32; 2],
) {
    let (slots, places) = (block.scatter(table), block.scatter(reversed));
    block.for_each(100, |i| {
        let mut slot = values[i] as usize % 128;
        while ![0, values[i]].contains(&slots.compare_swap(slot, 0, values[i])) {
            slot = (slot + 1) % 128;
        }
        // SAFETY: each step has a place of its own.
        unsafe { places.write(99 - i, values[i]) };
    });
    *found = [block.sum(128, |slot| u32::from(slots.load(slot) != 0)), reversed[0]];
}

#[kernel]
fn takes_tickets(block: Block, #[shared] next: &mut [u32; 1], tickets: &mut [u32; 4]) {
    let next = block.scatter(next);
    block.for_each_mut(tickets, |_, ticket| *ticket = next.fetch_add(0, 1));
}

#[kernel]
fn scatters_to_a_local(block: Block, found: &mut u32) {
    let mut local = [0; 4];
    let places = block.scatter(&mut local);
    // SAFETY: each step has a place of its own.
    block.for_each(4, |i| unsafe { places.write(i, 7) });
    *found = local[3];
}

on_every_device!(a_block_scatters_to_shared_memory);

fn a_block_scatters_to_shared_memory(device: &Device) {
    let values = device.upload(&[std::array::from_fn(|i| 64 * (i as u32 % 37 + 1))]).unwrap();
    let found =
        device.collect(1, |found| device.launch::<count_distinct>(1, (values.view(), found)));
    assert_eq!(found.unwrap(), [[37, 64 * 26]]);
    let refusal =
        failure(device.collect(1, |tickets| device.launch::<takes_tickets>(1, (tickets,))));
    assert!(refusal.contains("racy_atomics"), "{refusal}");
}

#[test]
fn a_local_cannot_be_scattered_to() {
    let refusal = failure(isokern::KernelHandle::of::<scatters_to_a_local>().check());
    assert!(refusal.contains("local"), "{refusal}");
}

#[derive(DeviceType, Arguments)]
struct Drift<'a, T: math::Real> {
    position: &'a mut T,
    speed: &'a T,
    step: T,
}

#[kernel]
fn drift(_: Item, of: Drift<'_, f32>) {
    *of.position += *of.speed * of.step;
}

#[test]
fn arguments_serve_many_launches() {
    let device = Device::open("cpu").unwrap();
    let (mut positions, speeds) = (device.zeroed(2).unwrap(), device.upload(&[1.0, 3.0]).unwrap());
    let mut arguments =
        DriftHost { position: positions.view_mut(), speed: speeds.view(), step: 0.5 };
    for _ in 0..3 {
        device.launch::<drift>(2, (arguments.reborrow(),)).unwrap();
        arguments.step *= 2.0;
    }
    assert_eq!(positions.to_vec().unwrap(), [3.5, 10.5]);
}
