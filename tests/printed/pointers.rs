use crate::support::{devices, source};
use isokern::Target;
use isokern::prelude::*;

const TABLE: [u32; 3] = [1, 2, 3];

#[gpu_hd]
#[inline(never)]
fn total(values: &[u32]) -> u32 {
    let mut sum = 0;
    for value in values {
        sum += value;
    }
    sum
}

#[kernel]
fn any_space(block: Block, #[shared] tile: &mut [u32; 4], out: &mut [u32], input: &[u32]) {
    let mut local = [10, 20];
    block.for_each_mut(&mut *tile, |_, element| *element = 100);
    let which = block.index();
    let target = if which & 1 == 0 { &mut local[0] } else { &mut tile[0] };
    *target += 5;
    let chosen: &[u32] = match which {
        0 => &local,
        1 => tile,
        2 => &TABLE,
        _ => input,
    };
    block.for_each_mut(out, |i, element| *element = total(chosen) + chosen[i]);
}

#[test]
fn a_reference_may_point_to_any_space() {
    for device in devices(3) {
        let (mut out, input) = (device.zeroed(8).unwrap(), device.upload(&[7000, 8000]).unwrap());
        device.launch::<any_space>(4, (out.view_mut().chunks(2), input.view())).unwrap();
        assert_eq!(out.to_vec().unwrap(), [50, 55, 510, 505, 7, 8, 22000, 23000], "{device:?}");
    }
}

#[kernel]
fn each_space(_item: Item, out: &mut u32, a: &[u32], b: &[u32]) {
    *out = total(a) + total(b) + total(&TABLE) + total(&[*out, 1]);
}

#[test]
fn a_function_is_copied_once_for_each_space() {
    let text = source::<each_space>(Target::OpenCl);
    assert_eq!(text.matches("noinline))\nu32 fn_total").count(), 3, "{text}");
    assert!(!text.contains("AnyPointer"), "{text}");
}
