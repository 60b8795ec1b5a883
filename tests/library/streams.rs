//! Known answers, and the streams that releases must keep.

use expect_test::expect;
use isokern::prelude::*;
use isokern::random::{Generator, philox4x32};
use isokern_test_support::{failure, on_every_device};

#[gpu_hd]
fn philox((counter, key): ([u32; 4], [u32; 2])) -> [u32; 4] {
    philox4x32(counter, key)
}

on_every_device!(philox_gives_its_authors_answers);

/// They are published with the Random123 library.
fn philox_gives_its_authors_answers(device: &Device) {
    let pi = ([0x243f_6a88, 0x85a3_08d3, 0x1319_8a2e, 0x0370_7344], [0xa409_3822, 0x299f_31d0]);
    let inputs = [([0; 4], [0; 2]), ([u32::MAX; 4], [u32::MAX; 2]), pi];
    let expected = [
        [0x6627_e8d5, 0xe169_c58d, 0xbc57_ac4c, 0x9b00_dbd8],
        [0x408f_276d, 0x41c8_3b0e, 0xa20b_c7c6, 0x6d54_51fd],
        [0xd16c_fe09, 0x94fd_cceb, 0x5001_e420, 0x2412_6ea1],
    ];
    assert_eq!(map!(device, philox, &inputs).unwrap(), expected);
}

#[test]
fn a_stream_is_philox_of_its_position() {
    let mut random = Generator::new(2 << 32 | 1, 4 << 32 | 3);
    let expected = [0, 1, 2].map(|position| philox4x32([position, 0, 3, 4], [1, 2]));
    assert_eq!([(); 4].map(|()| random.next_u32()), expected[0]);
    let [a, b, c, d] = expected[1].map(u64::from);
    assert_eq!(random.split(), Generator::new(b << 32 | a, d << 32 | c));
    assert_eq!(random.next_u32(), expected[2][0]);
}

const KINDS: u64 = 12;

#[gpu_hd]
fn draw(stream: u64) -> u64 {
    let mut random = Generator::new(2026, stream / KINDS);
    match stream % KINDS {
        0 => random.uniform::<f32>().to_bits().into(),
        1 => random.uniform::<f64>().to_bits(),
        2 => random.below(3 << 30).into(),
        3 => random.below_u64(3 << 62),
        4 => random.normal(1.0f64, 2.0).to_bits(),
        5 => random.exponential(3.0f64).to_bits(),
        kind @ (6 | 7) => random.gamma(if kind == 6 { 0.3f64 } else { 4.5 }, 2.0).to_bits(),
        kind @ (8 | 9) => random.poisson(if kind == 8 { 2.5f32 } else { 40.0 }).into(),
        kind => random.binomial(if kind == 10 { 12 } else { 1000 }, 0.7f32).into(),
    }
}

on_every_device!(the_streams_are_frozen);

fn the_streams_are_frozen(device: &Device) {
    let draws = map!(device, draw, &Vec::from_iter(0..KINDS * 500)).unwrap();
    let digests = (0..KINDS as usize).map(|kind| {
        let own = draws.iter().skip(kind).step_by(KINDS as usize);
        let digest = own.fold(0u64, |digest, it| digest.rotate_left(5).wrapping_mul(33) ^ it);
        format!("{digest:016x}\n")
    });
    expect![[r#"
        2dc7ae5878b8dc90
        9e03c6c57205e6f6
        cae7b77043a29509
        79cd4fa3dcee6b68
        451e69065496e402
        578b36459a361e98
        6344999d3d627513
        d13887aa6dcccab5
        68ee9a2ad7221c0a
        b0e7ceeaa861f45d
        fefad69689318cd9
        1ef088d6cb1c298e
    "#]]
    .assert_eq(&digests.collect::<String>());
}

#[gpu_hd]
fn draw_with((kind, parameter): (u8, f32)) -> u32 {
    let mut random = Generator::new(0, 0);
    match kind {
        0 => random.poisson(parameter),
        1 => random.binomial(5, parameter),
        2 => random.gamma(parameter, 1.0) as u32,
        _ => random.below(parameter as u32),
    }
}

on_every_device!(impossible_parameters_are_errors);

fn impossible_parameters_are_errors(device: &Device) {
    for (input, message) in [
        ((0, f32::NAN), "a Poisson variate cannot have the mean NaN"),
        ((0, -1.0), "a Poisson variate cannot have the mean -1"),
        ((0, f32::INFINITY), "a Poisson variate cannot have the mean inf"),
        ((1, 1.5), "1.5 is no probability"),
        ((2, 0.0), "a gamma variate cannot have the shape 0"),
        ((3, 0.0), "no integer is below 0"),
    ] {
        let found = failure(map!(device, draw_with, &[input]));
        assert!(found.ends_with(message) && found.contains(file!()), "{found}");
    }
    let certain = [(0, 0.0), (1, 0.0), (1, 1.0), (3, 1.0)];
    assert_eq!(map!(device, draw_with, &certain).unwrap(), [0, 0, 5, 0]);
}
