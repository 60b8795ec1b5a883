//! Code that a vendor's compiler gets wrong, unless isokern works around it.

use crate::support::{assert_agrees, devices};
use isokern::prelude::*;
use isokern_test_support::options;

/// Without its workaround, NVRTC ends each of these loops after one turn.
#[test]
fn a_loop_that_compares_a_sum_with_its_start() {
    #[gpu_hd]
    fn turns((start, count): (u32, u32)) -> [u32; 2] {
        let (mut wrapping, mut checked) = (0_u32, 0_u32);
        for step in 0..count {
            if start.wrapping_add(step) < start {
                break;
            }
            wrapping = wrapping.rotate_left(1) ^ step;
        }
        for step in 0..u64::from(count) {
            let Some(sum) = (u64::from(start) << 32).checked_add(step) else { break };
            checked = checked.rotate_left(1) ^ sum as u32;
        }
        [wrapping, checked]
    }

    assert_agrees!(turns, [(5, 9), (u32::MAX - 3, 9)]);
}

/// Without its workaround, NVRTC does not finish.
#[test]
fn a_large_array_of_arrays() {
    #[gpu_hd]
    fn visits(seed: u32) -> [u32; 3] {
        let mut table = [[(seed as f32, seed); 32]; 256];
        let mut built: [[u32; 32]; 256] = core::array::from_fn(|_| [seed; 32]);
        let mut filled = [[0; 32]; 128];
        filled.fill([seed; 32]);
        for step in 0..seed as usize {
            table[step * 7 % 256][step % 32].1 += 1;
            built[step * 7 % 256][step % 32] += 2;
            filled[step * 7 % 128][step % 32] += 3;
        }
        let row = seed as usize % 128;
        [table[row][1].1, built[row][1], filled[row][1]]
    }

    let expected = [7, 100].map(visits);
    for device in devices(&options()).filter(|it| it.info().backend.starts_with("cuda")) {
        assert_eq!(map!(&device, visits, &[7, 100]).unwrap(), expected, "{device:?}");
    }
}

/// hiprtc divides in 24 or 32 bits if it can tell that the upper ones are all alike.
#[test]
fn a_division_of_values_that_were_widened() {
    #[gpu_hd]
    fn quotients((a, b): (i32, i32)) -> [u64; 14] {
        let [tiny, small] = [(a >> 24) as i8, (b >> 24) as i8 | 1];
        let [short, b] = [a >> 16, b | 1];
        [
            short as u64 % 3,
            short as u64 / 7,
            a as u64 / 10,
            a as u64 / b as u64,
            a as u64 % b as u64,
            tiny as u64 / small as u64,
            u64::from(tiny as u8) / small as u64,
            u64::from(tiny as u32 / small as u32),
            u64::from(tiny as u32 % small as u32),
            u64::from(short as u32 % 3),
            (i64::from(a) / i64::from(b)) as u64,
            (i64::from(a) % i64::from(b)) as u64,
            (i64::from(tiny) / i64::from(small)) as u64,
            (i32::from(tiny) / i32::from(small)) as u64,
        ]
    }

    let edges = [i32::MIN, -0x3700_0000, -7, -1, 0, 5, 0x0300_0000, i32::MAX];
    assert_agrees!(quotients, Vec::from_iter(edges.iter().flat_map(|&a| edges.map(|b| (a, b)))));
}

#[gpu_hd]
#[inline(never)]
pub fn keep_last((list, count, last): &mut ([u8; 3], usize, u8)) {
    *last = (*list).into_iter().take(*count % 4).fold(*last, |_, element| !element);
}

/// For gfx942, hiprtc reads the last of `count` elements from the bottom of the caller's stack.
#[test]
fn an_index_below_a_variable_in_a_function_that_is_not_inlined() {
    #[gpu_hd]
    fn last((list, count): ([u8; 3], usize)) -> u8 {
        let mut all = [(list, count, 7); 40];
        keep_last(&mut all[count]);
        all[count].2
    }

    assert_agrees!(last, [0, 1, 2, 3].map(|count| ([4, 9, 128], count)));
}

/// The optimiser knows that the highest bit is set, and must not undo the workaround for it.
#[test]
fn a_division_of_a_value_that_is_known_to_be_huge() {
    #[gpu_hd]
    fn parts(byte: u8) -> [u64; 4] {
        let huge = u64::from(byte) ^ (u64::MAX - 2);
        [huge % 37, huge / 37, !u64::from(byte) % 5, huge / (u64::from(byte) | 1)]
    }

    assert_agrees!(parts, [0, 1, 7, 200, 255]);
}

/// Each is a difference from zero, as written or once optimised, that another operation uses.
macro_rules! signs {
    ($name:ident, $T:ident) => {
        #[gpu_hd]
        fn $name(x: $T, y: $T) -> u32 {
            let written = [y / (0.0 - x), (0.0 - x) - x, (0.0 - x).sqrt()];
            let made = [(-x + 0.0) * y, (x * -2.0 + 0.0) * y, x.mul_add(-1.0, 0.0) * y];
            let is_negative = written.iter().chain(&made).map(|it| it.is_sign_negative());
            is_negative.fold(0, |signs, it| signs << 1 | u32::from(it))
        }
    };
}
signs!(single_signs, f32);
signs!(double_signs, f64);

#[gpu_hd]
pub fn signs_of_zero(seed: u32) -> u32 {
    let (x, y) = (f32::from_bits((seed & 1) * 0xC000_0000), seed | 1);
    single_signs(x, y as f32) << 8 | double_signs(x.into(), y.into())
}

/// Without its workaround, hiprtc gives `-0.0` for `0.0 - 0.0`.
#[test]
fn a_difference_from_zero() {
    assert_agrees!(signs_of_zero, [0, 1, 2, 3]);
}

/// Without its workaround, hiprtc takes `len` from the flag of an earlier instruction.
#[test]
fn one_wide_comparison_for_a_choice_and_a_branch() {
    #[kernel]
    fn read(item: Item, start: u64, end: u64, values: &[[u32; 4]; 2], found: &mut u32) {
        let left = end.wrapping_sub(start);
        let (len, index) = (if left < 2048 { left as u32 } else { 2048 }, item.index() as u32);
        let at = |step: u32| values[step as usize % 2][index as usize % 4];
        let own: [u32; 4] = if len == 2048 {
            core::array::from_fn(|step| at(step as u32))
        } else {
            core::array::from_fn(|step| at(len.wrapping_sub(1).min(index ^ step as u32)))
        };
        *found = own.into_iter().fold(len, u32::wrapping_add);
    }

    for device in devices(&options()) {
        let values = device.upload(&[[[10; 4], [200; 4]]; 2]).unwrap();
        let run = |end| {
            device.collect(2, |found| device.launch::<read>(2, (5, end, values.view(), found)))
        };
        assert_eq!([7, 9000].map(|end| run(end).unwrap()), [[612; 2], [2468; 2]], "{device:?}");
    }
}

/// Without its workaround, hiprtc adds the negated byte.
#[test]
fn a_float_from_the_bits_of_a_signed_byte() {
    #[gpu_hd]
    fn is_nan(([low, high], x): ([i8; 2], f32)) -> bool {
        (x + f32::from_bits((low | high) as u32)).is_nan()
    }

    assert_agrees!(is_nan, [([-3, 3], 0.5), ([4, 3], 0.5)]);
}

/// Without its workaround, hiprtc ends the outer loop for a lane that has only left the inner one.
#[test]
#[allow(clippy::double_ended_iterator_last, reason = "it makes the loops")]
fn an_outer_loop_that_only_its_inner_one_ends() {
    #[gpu_hd]
    #[inline(never)]
    fn by_label(pair: &mut (bool, bool)) {
        let (mut first, mut second, mut is_past) = (0_u32, 0_u32, false);
        let (mut is_found, mut last, (wanted, value)) = (false, false, *pair);
        'outer: loop {
            loop {
                if !is_past && first < 3 {
                    first += 1;
                } else {
                    is_past = true;
                    if second >= 3 {
                        break 'outer;
                    }
                    second += 1;
                }
                if wanted {
                    break;
                }
            }
            (is_found, last) = (true, wanted & value);
        }
        pair.0 = if is_found { last } else { wanted };
    }

    /// Gives a flag that the inner loop has a use for too.
    #[gpu_hd]
    fn draw(state: &mut u32) -> bool {
        loop {
            *state = state.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
            let is_last = *state >> 30 == 0;
            *state ^= if is_last { 77 } else { *state >> 9 };
            if (*state >> 20) & 3 == 0 {
                return is_last;
            }
        }
    }

    #[gpu_hd]
    #[inline(never)]
    fn by_flag(mut state: u32) -> u32 {
        let (mut total, mut is_last) = (0_u32, false);
        while !is_last {
            is_last = draw(&mut state);
            total = total.wrapping_add(state);
        }
        total
    }

    #[gpu_hd]
    #[inline(never)]
    fn by_return(mut state: u32) -> u32 {
        let mut total = 0_u32;
        loop {
            let is_last = draw(&mut state);
            total = total.wrapping_add(state);
            if is_last {
                return total;
            }
        }
    }

    #[gpu_hd]
    #[inline(never)]
    fn count(is_wanted: bool) -> u32 {
        (0..3).filter(|_| is_wanted).count() as u32
    }

    #[gpu_hd]
    fn all(seed: u32) -> [u32; 5] {
        let (wanted, value) = (seed & 1 == 1, seed & 2 == 2);
        let mut pair = (wanted, value);
        by_label(&mut pair);
        let found = (0..3).chain(0..3).filter_map(|_| wanted.then_some(value)).last();
        [
            pair.0 as u32,
            found.unwrap_or(wanted) as u32,
            by_flag(seed),
            by_return(seed),
            count(wanted),
        ]
    }

    assert_agrees!(all, Vec::from_iter(0..100));
}

/// The count is alike for all lanes that are still in the outer loop, and leaves from the inner one.
#[gpu_hd]
pub fn fold_or_count(seed: u32) -> u32 {
    let items = (0..seed % 7).flat_map(|i| 0..i % 3);
    if seed & 8 == 0 {
        items.fold(1, |digest, item| digest * 3 + item)
    } else {
        items.count() as u32
    }
}

/// Without its workaround, hiprtc counts one more.
#[test]
fn a_count_that_leaves_two_loops() {
    assert_agrees!(fold_or_count, Vec::from_iter(0..100));
}

/// Without its workaround, hiprtc saves the thread's index from the call for one branch's lanes only.
#[test]
fn a_call_right_after_two_branches_meet() {
    #[gpu_hd]
    fn toss(state: &mut u32) -> bool {
        *state = state.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        (*state >> 24) & 1 == 0
    }

    #[gpu_hd]
    fn rounds(mut state: u32) -> u32 {
        let mut count = 0_u32;
        loop {
            while !toss(&mut state) {
                if toss(&mut state) {
                    return count;
                }
            }
            count = count.wrapping_add(1);
        }
    }

    #[gpu_hd]
    #[inline(never)]
    fn rounds_apart(seed: u32) -> u32 {
        rounds(seed)
    }

    #[gpu_hd]
    #[inline(never)]
    fn look_up(seed: u32, table: &[u32]) -> u32 {
        table[rounds(seed) as usize % 4]
    }

    #[gpu_hd]
    fn all(seed: u32, table: &[u32]) -> [u32; 4] {
        let first = if seed & 8 == 0 { rounds(seed) } else { seed };
        [first, rounds_apart(seed), rounds(seed.wrapping_add(1)), look_up(seed, table)]
    }

    #[kernel]
    fn each(item: Item, found: &mut [u32; 4], table: &[u32]) {
        *found = all(item.index() as u32, table);
    }

    let table = [3, 5, 7, 11];
    let expected = Vec::from_iter((0..256).map(|seed| all(seed, &table)));
    for device in devices(&options()) {
        let (mut found, table) = (device.zeroed(256).unwrap(), device.upload(&table).unwrap());
        device.launch::<each>(256, (found.view_mut(), table.view())).unwrap();
        assert_eq!(found.to_vec().unwrap(), expected, "{device:?}");
    }
}

/// Without their workarounds, both compilers make a minimum or a maximum of each choice.
#[gpu_hd]
pub fn choices_of_zero(seed: u32) -> u32 {
    let x = f32::from_bits(seed << 31);
    let least = |a: f64, b: f64| if a < b { a } else { b };
    let chosen = [if x < 0.0 { x } else { 0.0 }, if -x > -0.0 { -x } else { -0.0 }];
    let [single, negated] = chosen.map(|it| it.to_bits() >> 31);
    single
        | negated << 1
        | u32::from(least(f64::from_bits(u64::from(seed) << 63), 0.0).is_sign_negative()) << 2
}

#[test]
fn a_choice_between_zeros() {
    assert_agrees!(choices_of_zero, [0, 1]);
}

/// Without its workaround, NVRTC holds that the quotient cannot be negative.
#[test]
fn a_division_by_negative_zero() {
    #[gpu_hd]
    fn is_negative(byte: u8) -> [bool; 2] {
        [f32::from(byte) / -0.0 < 0.0, f64::from(byte) / -0.0 < -1.0]
    }

    assert_agrees!(is_negative, [0, 2]);
}
