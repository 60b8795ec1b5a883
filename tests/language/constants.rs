use isokern::prelude::*;

#[derive(Clone, Copy, DeviceType)]
struct Layer {
    radius: f32,
    modules: u16,
    kind: Option<u8>,
}

const LAYERS: [Layer; 2] = [
    Layer { radius: 2.9, modules: 96, kind: None },
    Layer { radius: 6.8, modules: 224, kind: Some(3) },
];
const PRIMES: &[u32] = &[2, 3, 5, 7, 11];
const ROWS: [&[u8]; 2] = [&[1], &[2, 3, 4]];
const GRID: [[i8; 3]; 2] = [[1, -2, 3], [-128, 5, 127]];
const SPECIAL: [f64; 4] = [f64::NAN, f64::NEG_INFINITY, -0.0, 5e-324];
static SQUARES: [u64; 300] = squares();

/// Never marked, since the host evaluates constants.
const fn squares<const N: usize>() -> [u64; N] {
    let mut table = [0; N];
    let mut index = 0;
    while index < N {
        table[index] = (index * index) as u64;
        index += 1;
    }
    table
}

#[gpu_hd]
const fn cube(x: usize) -> usize {
    x * x * x
}

#[gpu_hd]
const fn low_byte(x: usize) -> u8 {
    x.to_le_bytes()[0]
}

mod detector {
    pub const PITCH: f32 = 0.01;

    pub mod pixel {
        #[isokern::gpu_hd]
        pub fn position(column: usize) -> f32 {
            column as f32 * super::PITCH
        }
    }
}

use detector::pixel::position as pixel_position;

#[gpu_hd]
fn total(values: &[u32]) -> u32 {
    values.iter().sum()
}

table! {
    fn constants_and_paths(i: usize) for Vec::from_iter(0..12);
    cases {
        (LAYERS[i % 2].radius, LAYERS[i % 2].modules, LAYERS[i % 2].kind),
        LAYERS.iter().map(|layer| layer.modules).sum::<u16>(),
        (PRIMES.get(i), PRIMES.len()), ROWS[i % 2], GRID[i % 2][i % 3], SPECIAL[i % 4],
        (SQUARES[i * 27], SQUARES.binary_search(&(i as u64))), b"ALICE"[i % 5],
        { let mut copy = GRID; copy[0][i % 3] = 0; (copy, GRID) },
        // One function, given memory of two kinds.
        { let local = [i as u32, 1]; (total(PRIMES), total(&local)) },
        { let local = [i as u32, 1]; total(if i % 2 == 0 { PRIMES } else { &local }) },
        low_byte(i * 100),
        (cube(i), const { cube(3) }, [i; cube(2)].len()),
        (core::f32::consts::PI * i as f32, core::f64::consts::LN_2, u32::BITS), i16::max_value(),
        (detector::pixel::position(i), pixel_position(i), self::detector::PITCH),
        isokern::math::exp(i as f32),
        (u8::default(), <(f32, bool)>::default()),
    }
}
