//! Kinds of fault that other frameworks have shipped. Here the right results are stated.

use crate::support::devices;
use isokern::prelude::*;

#[test]
fn the_right_side_of_an_update_runs_first() {
    #[gpu_hd]
    fn next(counter: &mut usize) -> usize {
        *counter += 1;
        *counter
    }

    #[gpu_hd]
    fn update(mut counter: usize) -> [usize; 3] {
        let mut list = [10; 3];
        list[next(&mut counter)] += next(&mut counter);
        list
    }

    assert_maps!(update, [0], [[10, 10, 11]]);
}

#[test]
fn a_parameter_by_value_is_a_copy() {
    #[gpu_hd]
    fn bump(mut x: u32, mut list: [u32; 2]) -> u32 {
        x += 1;
        list[0] += x;
        let x = x * list[0];
        x
    }

    #[gpu_hd]
    fn caller(x: u32) -> (u32, u32, [u32; 2]) {
        let list = [x; 2];
        (bump(x, list), x, list)
    }

    assert_maps!(caller, [3], [(28, 3, [3, 3])]);
}

#[test]
#[allow(nonstandard_style)]
fn names_that_c_reserves_just_work() {
    #[derive(Clone, Copy, DeviceType)]
    struct float4 {
        int: u32,
        r#struct: u32,
    }

    #[gpu_hd]
    fn barrier(half: u32) -> u32 {
        half + 1
    }

    #[gpu_hd]
    fn main(kernel: u32) -> u32 {
        let (global, threadIdx, local, private) = (kernel + 1, kernel + 2, 3, 4);
        let (class, __shared__, NULL, M_PI, größe, u32) = (5, 6, 7, 8, 9, 10);
        let double = float4 { int: global, r#struct: threadIdx };
        barrier(double.int * double.r#struct)
            + local
            + private
            + class
            + __shared__
            + NULL
            + M_PI
            + größe
            + u32
    }

    assert_maps!(main, [1], [59]);
}

#[test]
fn a_short_circuit_reads_nothing() {
    #[gpu_hd]
    fn follows_positive((list, i): ([i32; 2], usize)) -> bool {
        i == 0 || list[i - 1] > 0
    }

    assert_maps!(follows_positive, [([-1, 1], 0), ([-1, 1], 1), ([-1, 1], 2)], [true, false, true]);
}

#[test]
fn narrow_integers_are_not_promoted() {
    #[gpu_hd]
    fn narrow((byte, half): (u8, u16)) -> (u8, u16) {
        (byte.wrapping_add(100) >> 1, half.wrapping_mul(half))
    }

    assert_maps!(narrow, [(200, 65535)], [(22, 1)]);
}

#[test]
fn casts_from_floats_saturate() {
    #[gpu_hd]
    fn cast(x: f32) -> u32 {
        x as u32
    }

    assert_maps!(cast, [f32::NAN, -1.0, 1e30], [0, 0, u32::MAX]);
}

#[derive(Clone, Copy, Debug, PartialEq, DeviceType)]
struct Padded {
    byte: u8,
    word: u64,
    half: u16,
}

#[test]
fn padding_moves_no_field() {
    const PADDED: [Padded; 2] = [
        Padded { byte: 1, word: 1 << 40, half: 300 },
        Padded { byte: 2, word: 2 << 40, half: 600 },
    ];

    #[kernel]
    fn add(item: Item, element: &mut Padded, argument: Padded) {
        let constant = &PADDED[item.index()];
        element.byte += argument.byte + constant.byte;
        element.word += argument.word + constant.word;
        element.half += argument.half + constant.half;
    }

    for device in devices() {
        let mut elements = device.upload(&[Padded { byte: 10, word: 20, half: 30 }; 2]).unwrap();
        let argument = Padded { byte: 100, word: 1 << 60, half: 10_000 };
        device.launch::<add>(2, (elements.view_mut(), argument)).unwrap();
        let expected = [
            Padded { byte: 111, word: (1 << 60) + (1 << 40) + 20, half: 10_330 },
            Padded { byte: 112, word: (1 << 60) + (2 << 40) + 20, half: 10_630 },
        ];
        assert_eq!(elements.to_vec().unwrap(), expected, "on {}", device.info());
    }
}

#[test]
fn a_product_and_a_sum_are_not_fused() {
    #[gpu_hd]
    fn residuals((a, b): (f32, f32)) -> (f32, f32) {
        (a * a - b, a.mul_add(a, -b))
    }

    let power = |exponent: u32| 1.0 / (1 << exponent) as f32;
    assert_maps!(residuals, [(1.0 + power(12), 1.0 + power(11))], [(0.0, power(24))]);
}

#[test]
fn every_nan_has_one_pattern() {
    #[gpu_hd]
    fn nans((zero, signalling): (f32, f32)) -> ([f32; 4], [u32; 4], f64) {
        let nans = [zero / zero, (zero - 1.0).sqrt(), signalling + 1.0, -signalling];
        (nans, nans.map(f32::to_bits), zero as f64 / 0.0)
    }

    for device in devices() {
        let (nans, seen, wide) =
            map!(device, nans, &[(0.0, f32::from_bits(0x7F80_0001))]).unwrap()[0];
        assert_eq!([nans.map(f32::to_bits), seen], [[0x7FC0_0000; 4]; 2], "on {}", device.info());
        assert_eq!(wide.to_bits(), 0x7FF8_0000_0000_0000, "on {}", device.info());
    }
}
