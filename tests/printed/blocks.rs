use crate::support::{devices, source};
use isokern::prelude::*;
use isokern::{KernelHandle, Target};
use isokern_test_support::failure;

#[kernel]
fn rounds(block: Block, #[shared] tile: &mut [u32; 8], out: &mut u32, limit: u32) {
    // It starts as zeros, and this happens once.
    tile[0] += 1;
    while tile[7] < limit {
        let step = tile[0];
        block.for_each_mut(&mut *tile, |i, element| *element += step + i as u32);
        if tile[1] % 2 == block.index() as u32 {
            continue;
        }
        *out += tile[3];
    }
}

#[test]
fn code_between_phases_runs_as_if_on_one_thread() {
    let run = |device: &Device| {
        let mut out = device.upload(&[1000, 2000]).unwrap();
        device.launch::<rounds>(2, (out.view_mut(), 100)).unwrap();
        out.to_vec().unwrap()
    };
    let expected = run(&Device::open("cpu").unwrap());
    assert_ne!(expected, [1000, 2000]);
    for device in [1, 3, 64].into_iter().flat_map(devices) {
        assert_eq!(run(&device), expected, "{device:?}");
    }
}

#[kernel]
fn prefix_sum(block: Block, #[shared] tile: &mut [u32; 64], out: &mut [u32]) {
    block.for_each_mut(&mut *tile, |i, element| *element = i as u32);
    let mut sum = 0_u32;
    for element in tile.iter_mut() {
        sum = element.wrapping_add(sum);
        *element = sum;
    }
    block.for_each_mut(out, |i, element| *element = tile[i % 64]);
}

#[test]
fn a_serial_loop_has_no_barrier_inside() {
    let text = source::<prefix_sum>(Target::Cuda);
    let depth = |code| text.lines().filter_map(move |line| line.find(code));
    let outermost = depth("if (thread == 0)").min();
    assert_eq!(depth("__syncthreads").max(), outermost, "{text}");
    for device in devices(5) {
        let mut out = device.zeroed::<u32>(6).unwrap();
        device.launch::<prefix_sum>(1, (out.view_mut().chunks(6),)).unwrap();
        assert_eq!(out.to_vec().unwrap(), [0, 1, 3, 6, 10, 15]);
    }
}

#[kernel]
fn writes_a_local(block: Block, out: &mut u32) {
    let mut local = [0; 4];
    block.for_each_mut(&mut local, |i, element| *element = i as u32);
    *out = local[3];
}

#[test]
fn a_phase_cannot_write_to_a_local_of_the_block() {
    let message = failure(KernelHandle::of::<writes_a_local>().check());
    let (file, line) = (file!(), line!() - 7);
    let expected = format!("{file}:{line}: this phase writes to a local variable of the block");
    assert!(message.contains(&expected), "{message}");
}
