//! Exported headers on GPUs. Their user compiles them in one go, so the source must avoid the faults
//! that the HIP backend mends in the compiler.

use crate::narrow::{gathered, quotients, sums_of_products, wide_sums, with_upper_ones};
use crate::support::installed;
use crate::vendors::{choices_of_zero, fold_or_count, keep_last, signs_of_zero};
use isokern::prelude::*;
use isokern::{Header, device_fn};
use isokern_test_support::{options, with_header};

const SEEDS: u32 = 256;

#[gpu_hd]
fn toss(state: &mut u32, sides: u32) -> bool {
    *state = state.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
    (*state >> 24).is_multiple_of(sides)
}

/// One exit is not enough for this: the flag is the same constant on two ways out.
#[gpu_hd]
fn flag_set_in_the_inner_loop(mut state: u32, start: u32, table: &[u32]) -> u32 {
    let (mut digest, mut count, mut flag) = (0_u32, 0_u32, false);
    'outer: loop {
        loop {
            if toss(&mut state, 2) {
                toss(&mut state, 2);
                break;
            }
            if toss(&mut state, 4) {
                if toss(&mut state, 2) {
                    digest = digest.wrapping_add(table[state as usize % 4]);
                }
                break 'outer;
            }
            flag = true;
        }
        count = start;
        digest = digest.wrapping_mul(31).wrapping_add(state);
    }
    digest.wrapping_add(count.wrapping_mul(100)).wrapping_add(u32::from(flag))
}

#[gpu_hd]
fn from_the_callers_frame(seed: u32) -> u32 {
    let count = seed as usize % 4;
    let mut all = [([4, 9, 128], count, 7); 40];
    keep_last(&mut all[count]);
    all[count].2.into()
}

/// The caller's zeros are alike for a whole wave too.
#[gpu_hd]
fn tally(seed: u32, total: &mut u32, bins: &mut [u32], table: &mut [u32; 200]) {
    for item in (0..seed % 7).flat_map(|i| 0..i % 3) {
        *total += 1;
        bins[0] += item;
        table[(seed + item) as usize % 200] += 3;
    }
}

#[gpu_hd]
fn narrow(seed: u32) -> u32 {
    let word = seed.wrapping_mul(0x9E37_79B9);
    let [wide, masked] = sums_of_products((word.to_le_bytes(), seed.into()));
    let ([.., quotient], [bytes, ..]) = (quotients((word, seed as u8)), gathered((word, seed)));
    let [product, carried] = wide_sums((word, word.swap_bytes(), seed.into()));
    let ones = with_upper_ones((product, seed)).rotate_left(16);
    (wide ^ masked ^ quotient ^ product ^ carried ^ ones) as u32 ^ bytes ^ choices_of_zero(seed)
}

#[kernel]
fn stand_in(_: Item, _: &mut [u32; 8]) {}

const KERNEL: &str = r#"
__device__ const unsigned primes[] = {3, 5, 7, 11};
struct Parameters { unsigned long first, end; };
extern "C" __global__ void isokern_stand_in(Parameters p, unsigned*, unsigned (*all)[8]) {
    const unsigned seed = p.first + blockIdx.x * blockDim.x + threadIdx.x;
    if (seed >= p.end) return;
    exported::Status status;
    unsigned *found = all[seed], total = 0, bin = 0;
    exported::Array_u32_200 table{};
    found[0] = exported::count(seed, status);
    found[1] = exported::flag(seed, p.end, {primes, p.end / 64}, status);
    found[2] = exported::frame(seed, status);
    exported::tally(seed, total, {&bin, 1}, table, status);
    found[3] = total, found[4] = bin, found[5] = table[seed % 200] + status.code;
    found[6] = exported::signs(seed, status);
    found[7] = exported::narrow(seed, status);
}"#;

fn expected(seed: u32) -> [u32; 8] {
    let (mut total, mut bins, mut table) = (0, [0], [0; 200]);
    tally(seed, &mut total, &mut bins, &mut table);
    let flag = flag_set_in_the_inner_loop(seed, SEEDS, &[3, 5, 7, 11]);
    let (count, frame) = (fold_or_count(seed), from_the_callers_frame(seed));
    let entry = table[seed as usize % 200];
    [count, flag, frame, total, bins[0], entry, signs_of_zero(seed), narrow(seed)]
}

#[test]
fn a_header_gives_the_values_that_rust_does() {
    let header = Header::new("exported")
        .function("count", device_fn!(fold_or_count))
        .function("flag", device_fn!(flag_set_in_the_inner_loop))
        .function("frame", device_fn!(from_the_callers_frame))
        .function("narrow", device_fn!(narrow))
        .function("signs", device_fn!(signs_of_zero))
        .function("tally", device_fn!(tally));
    let text = header.print().unwrap() + KERNEL;
    for device in installed() {
        let device = with_header(device, &options(), text.clone()).unwrap();
        let count = SEEDS as usize;
        let found = device.collect(count, |all| device.launch::<stand_in>(count, (all,))).unwrap();
        for (seed, found) in (0..).zip(found) {
            assert_eq!(found, expected(seed), "seed {seed} on {device:?}");
        }
    }
}
