//! Spells a float as Rust does, in parts that a device's `printf` can only copy.
//!
//! The digits are the fewest that identify the value, by Steele and White's method on long integers.

use crate::describe::Function;
use crate::{DeviceType, gpu_hd};

/// Enough for the least subnormal `f64` times the power of ten that makes it a digit.
const WORDS: usize = 36;
/// The most zeros between the point and a digit.
const MOST_ZEROS: u32 = 324;
/// The most that can follow a point which has other digits before it.
const MOST_INNER_ZEROS: u32 = 16;

/// Where each text starts in [`texts`](Spelling::texts). A negative one starts a byte earlier.
const EMPTY: u32 = 1;
const ZERO: u32 = 3;
const ZERO_POINT: u32 = 6;
const INFINITY: u32 = 10;
const NAN: u32 = 14;
const EXPONENT: u32 = 18;
const ZEROS_END: u32 = 20 + MOST_ZEROS;

/// Printed in this order. Each number is left out if it is 0, and the others are places in the texts.
#[derive(Clone, Copy, DeviceType)]
pub struct Spelling {
    start: u32,
    leading_digits: u64,
    middle: u32,
    trailing_digits: u64,
    /// Only `{:?}` uses these two.
    end: u32,
    exponent: i32,
}

impl Spelling {
    /// Takes a float's bits, whether it is an `f32`, and whether the format is `{:?}`.
    pub fn function() -> Function {
        Function::probed(spell::marked_gpu_hd)
    }

    /// The pieces of one literal, in which a zero byte ends each text.
    pub fn texts() -> impl Iterator<Item = &'static str> {
        let zeros = |count: u32| core::iter::repeat_n("0", count as usize).chain(["\0"]);
        let inner =
            (0..=MOST_INNER_ZEROS).flat_map(move |count| ["."].into_iter().chain(zeros(count)));
        ["-\0-0\0-0.\0-inf\0NaN\0e\0"].into_iter().chain(zeros(MOST_ZEROS)).chain(inner)
    }
}

/// The place of a point and then so many zeros.
#[gpu_hd]
fn point_and_zeros(count: u32) -> u32 {
    ZEROS_END + 1 + count * (count + 3) / 2
}

#[gpu_hd]
#[inline(never)]
#[allow(dead_code, reason = "only devices run it")]
fn spell(bits: u64, is_single: bool, is_debug: bool) -> Spelling {
    let (fraction_bits, top) = if is_single { (23u32, 0xFFu64) } else { (52, 0x7FF) };
    let (fraction, field) = (bits & ((1u64 << fraction_bits) - 1), bits >> fraction_bits & top);
    let sign = u32::from(bits >> fraction_bits > top);
    let mut text = Spelling {
        start: EMPTY - sign,
        leading_digits: 0,
        middle: EMPTY,
        trailing_digits: 0,
        end: EMPTY,
        exponent: 0,
    };
    if field == top {
        return Spelling { start: if fraction == 0 { INFINITY - sign } else { NAN }, ..text };
    }
    if is_debug {
        text.middle = point_and_zeros(1);
    }
    if field == 0 && fraction == 0 {
        return Spelling { start: ZERO - sign, ..text };
    }

    let exponent = field.max(1) as i32 - (top / 2) as i32 - fraction_bits as i32;
    let significand = if field == 0 { fraction } else { fraction | 1u64 << fraction_bits };
    let is_inclusive = field == 0 || fraction & 1 == 0;
    // The value is 0.digits × 10^point.
    let (digits, point) = shortest(significand, exponent, field > 0 && fraction == 0, is_inclusive);
    let count = digits.ilog10() as i32 + 1;
    let is_scientific = is_debug && !(-3..=16).contains(&point);
    let before = if is_scientific { 1 } else { point };
    if is_scientific {
        (text.middle, text.end, text.exponent) = (EMPTY, EXPONENT, point - 1);
    }
    if before <= 0 {
        (text.start, text.middle) = (ZERO_POINT - sign, ZEROS_END - before.unsigned_abs());
        text.trailing_digits = digits;
    } else if before < count {
        let unit = 10u64.pow((count - before) as u32);
        (text.leading_digits, text.trailing_digits) = (digits / unit, digits % unit);
        text.middle = point_and_zeros((count - before - 1) as u32 - text.trailing_digits.ilog10());
    } else if is_debug {
        text.leading_digits = digits * 10u64.pow((before - count) as u32);
    } else {
        (text.leading_digits, text.middle) = (digits, ZEROS_END - (before - count) as u32);
    }
    text
}

/// The digits of `significand × 2^exponent`, with no zero at the end, and how many stand before the
/// point. A value half way to a neighbour identifies it only if it `is_inclusive`.
#[gpu_hd]
fn shortest(
    significand: u64,
    exponent: i32,
    starts_binade: bool,
    is_inclusive: bool,
) -> (u64, i32) {
    // All four are numerators over `scale`. `below` and `above` reach half way to the neighbours.
    let (mut rest, mut scale) = (Long::new(4 * significand), Long::new(4));
    let (mut below, mut above) = (Long::new(if starts_binade { 1 } else { 2 }), Long::new(2));
    for _ in 0..exponent.unsigned_abs() {
        if exponent < 0 {
            scale.multiply(2);
        } else {
            multiply_all(&mut rest, &mut below, &mut above, 2);
        }
    }
    let mut point = 0;
    while scale.is_below(&rest.plus(&above), is_inclusive) {
        scale.multiply(10);
        point += 1;
    }

    let mut digits = 0u64;
    loop {
        multiply_all(&mut rest, &mut below, &mut above, 10);
        digits *= 10;
        while scale.is_below(&rest, true) {
            rest.subtract(&scale);
            digits += 1;
        }
        point -= 1;
        let may_stop = rest.is_below(&below, is_inclusive);
        let may_round_up = scale.is_below(&rest.plus(&above), is_inclusive);
        if may_stop || may_round_up {
            digits +=
                u64::from(may_round_up && (!may_stop || scale.is_below(&rest.plus(&rest), true)));
            break;
        }
    }
    point += digits.ilog10() as i32 + 1;
    while digits.is_multiple_of(10) {
        digits /= 10;
    }
    (digits, point)
}

#[gpu_hd]
fn multiply_all(first: &mut Long, second: &mut Long, third: &mut Long, factor: u32) {
    first.multiply(factor);
    second.multiply(factor);
    third.multiply(factor);
}

/// An unsigned integer, its lowest word first.
#[derive(Clone, Copy, DeviceType)]
struct Long([u32; WORDS]);

#[gpu_hd]
impl Long {
    fn new(value: u64) -> Self {
        let mut words = [0; WORDS];
        (words[0], words[1]) = (value as u32, (value >> 32) as u32);
        Self(words)
    }

    #[inline(never)]
    fn multiply(&mut self, factor: u32) {
        let mut carry = 0u64;
        for word in &mut self.0 {
            carry += u64::from(*word) * u64::from(factor);
            (*word, carry) = (carry as u32, carry >> 32);
        }
    }

    #[inline(never)]
    fn plus(&self, other: &Self) -> Self {
        let (mut sum, mut carry) = (*self, 0u64);
        for (word, addend) in sum.0.iter_mut().zip(&other.0) {
            carry += u64::from(*word) + u64::from(*addend);
            (*word, carry) = (carry as u32, carry >> 32);
        }
        sum
    }

    #[inline(never)]
    fn subtract(&mut self, other: &Self) {
        let mut borrow = 0i64;
        for (word, subtrahend) in self.0.iter_mut().zip(&other.0) {
            borrow += i64::from(*word) - i64::from(*subtrahend);
            (*word, borrow) = (borrow as u32, borrow >> 32);
        }
    }

    #[inline(never)]
    fn is_below(&self, other: &Self, or_equal: bool) -> bool {
        let mut is_below = or_equal;
        for (own, others) in self.0.iter().zip(&other.0) {
            is_below = if own == others { is_below } else { own < others };
        }
        is_below
    }
}

#[cfg(test)]
mod tests {
    extern crate std;

    use super::{Spelling, spell};
    use crate::random::Generator;
    use std::format;
    use std::string::{String, ToString};

    fn printed(bits: u64, is_single: bool) -> [String; 2] {
        let texts = String::from_iter(Spelling::texts());
        let text = |at: u32| texts[at as usize..].split('\0').next().unwrap().to_string();
        let digits = |it: i64| if it == 0 { String::new() } else { it.to_string() };
        [false, true].map(|is_debug| spell(bits, is_single, is_debug)).map(|it| {
            let [leading, trailing] =
                [it.leading_digits, it.trailing_digits].map(|it| digits(it as i64));
            [
                text(it.start),
                leading,
                text(it.middle),
                trailing,
                text(it.end),
                digits(it.exponent.into()),
            ]
            .concat()
        })
    }

    #[test]
    fn floats_are_spelled_as_rust_does() {
        let mut random = Generator::new(1, 0);
        let any = (0..150).map(|_| f64::from_bits(random.next_u64()));
        let tens = (-8..24).map(|power| format!("1e{power}").parse::<f64>().unwrap());
        let ends = [0.0, 5e-324, f64::MIN_POSITIVE, f64::MAX, f64::INFINITY, f64::NAN, 0.3, 100.25];
        let singles = [1e-45, f32::MIN_POSITIVE, f32::MAX, 0.5, 1e-4].map(f64::from);
        let near =
            tens.chain(ends).chain(singles).flat_map(|x| [x, -x, x.next_up(), x.next_down()]);
        for x in near.chain(any) {
            assert_eq!(printed(x.to_bits(), false), [format!("{x}"), format!("{x:?}")]);
            for x in [x as f32, (x as f32).next_down(), f32::from_bits(x.to_bits() as u32)] {
                assert_eq!(printed(x.to_bits().into(), true), [format!("{x}"), format!("{x:?}")]);
            }
        }
    }
}
