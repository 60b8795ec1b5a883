//! Arithmetic on few bits, for which a vendor's compiler picks a special instruction that does not fit.

use crate::support::assert_agrees;
use isokern::prelude::*;

/// Without their workarounds, NVRTC gets the first wrong and hiprtc the second.
#[gpu_hd]
pub fn sums_of_products(([a, b, c, d], total): ([u8; 4], u64)) -> [u64; 2] {
    let product = |x: u8, y: u8| u32::from(x) * u32::from(y);
    let wide = u64::from(a) * u64::from(b) + u64::from(c) * u64::from(d) + total;
    [wide, (product(a, c) + (product(b, d) & total as u32)).into()]
}

#[test]
fn products_of_bytes_in_a_sum() {
    assert_agrees!(
        sums_of_products,
        [([2, 152, 7, 255], 0x5_0000_0F0F), ([200, 3, 99, 1], 1 << 40)]
    );
}

/// Without its workaround, hiprtc finds `u32::MAX` / 3 to be 128.
#[gpu_hd]
pub fn quotients((word, byte): (u32, u8)) -> [u64; 3] {
    let (top, divisor) = (word >> 8, u32::from(byte) | 1);
    [(top / divisor).into(), (top % divisor).into(), u64::from(u32::MAX) / u64::from(divisor)]
}

#[test]
fn a_division_that_does_not_fit_a_float() {
    assert_agrees!(quotients, [(0xFFFF_FE00, 3), (0xFFFF_FF00, 7), (77_777, 255)]);
}

#[test]
fn a_quotient_of_signed_bytes_in_sixteen_bits() {
    #[gpu_hd]
    fn quotient((a, b): (i8, i8)) -> i16 {
        i16::from(a) / i16::from(b)
    }

    assert_agrees!(quotient, [(-128, -1), (-128, 1), (77, -3)]);
}

/// Without their workarounds, hiprtc loses the masks, and finds an overflow in the wrong sum.
#[gpu_hd]
pub fn wide_sums((a, b, c): (u32, u32, u64)) -> [u64; 2] {
    let product = u64::from(a & 0xFF_FFFF) * u64::from(b & 0xFF_FFFF);
    let (low, carry) = a.overflowing_add(c as u32);
    let (high, overflows) = a.wrapping_add(b).overflowing_add(carry.into());
    [product + c, (high ^ low).wrapping_add(overflows.into()).into()]
}

#[test]
fn a_product_of_masked_factors_and_a_carry_into_a_sum() {
    assert_agrees!(wide_sums, [(0x8765_4321, 0x9000_0007, 5), (u32::MAX, 0, 1), (u32::MAX, 1, 0)]);
}

/// The widening is hidden from hiprtc and so is the dividend. The one must not undo the other.
#[test]
fn a_dividend_that_was_widened() {
    #[gpu_hd]
    fn remainders(byte: i8) -> [u64; 2] {
        [byte as u64 % 3, 5_u64.wrapping_sub(byte as u64) % 7]
    }

    assert_agrees!(remainders, [-128, -1, 0, 77]);
}

/// Without its workaround, hiprtc takes the copies of a sign for zeros, or for other bytes.
#[gpu_hd]
pub fn gathered((a, b): (u32, u32)) -> [u32; 3] {
    let [_, _, third, top] = a.to_le_bytes();
    [
        (a as i32 >> 24) as u32 | b << 8,
        (a.swap_bytes() as i32 >> 16) as u32 | b << 16,
        i16::from_le_bytes([third, top]) as u32 | b.swap_bytes() << 16,
    ]
}

#[test]
fn bytes_that_are_copies_of_a_sign() {
    assert_agrees!(gathered, [(0x8765_43A1, 0x1234_5678), (0x1765_4321, 0x1234_5678)]);
}

/// Without its workaround, hiprtc loses the ones in the upper half.
#[gpu_hd]
pub fn with_upper_ones((wide, narrow): (u64, u32)) -> u64 {
    wide | !u64::from(narrow.max(6))
}

#[test]
fn a_half_that_is_all_ones() {
    assert_agrees!(with_upper_ones, [(4, 5), (1 << 40, 77)]);
}

/// The same fault, where the operand is itself made by a wide `or`.
#[test]
fn a_half_that_becomes_all_ones() {
    #[gpu_hd]
    fn merged((a, b): (u64, u64)) -> [u64; 2] {
        let high = ((8 * i64::from(a as i32)) >> 33) as u64;
        let (mask, borrows) = high.wrapping_add(0x248D_3C9A_1B55_6146).overflowing_sub(1);
        let (mask, narrow) = (mask ^ u64::from(borrows), u64::from((b >> 48) as u8) << 8);
        let chosen = narrow & mask | a & !mask;
        [chosen, a | !chosen]
    }

    assert_agrees!(merged, [(5, 4), (1 << 40, u64::MAX)]);
}
