//! From the words of a cell to the nearest float.

use super::LIMB_BITS;
use crate::math::{Format, Real};
use crate::{DeviceType, gpu_hd};
use core::ops::Range;

/// The highest 96 bits of a magnitude, on the grid of its limbs.
#[derive(Clone, Copy, DeviceType)]
struct Leading {
    limb: u32,
    digit: u32,
    next_digits: u64,
    /// Whether any lower bit is set.
    has_more: bool,
}

/// The nearest value, or the even one of two. An exact zero is +0.
#[gpu_hd]
pub fn rounded<T: Real>(words: &[i64]) -> T {
    let (limbs, infinities) = words.split_at(Format::<T>::LIMBS);
    match (infinities[0] != 0, infinities[1] != 0) {
        (true, true) => return T::NAN,
        (true, false) => return T::INFINITY,
        (false, true) => return -T::INFINITY,
        (false, false) => {}
    }
    let Some(last) = limbs.iter().rposition(|limb| *limb != 0) else { return T::ZERO };
    let first = limbs.iter().position(|limb| *limb != 0).unwrap_or(last);
    if last > 0
        && last - first < 2
        && let Some(sum) = of_two_limbs(limbs[last - 1], limbs[last], last as u32)
    {
        return sum;
    }
    // The upper half of the last limb and its carry reach two digits further.
    let end = last + 3;
    let (mut leading, is_negative) = leading_bits(limbs, first..end, 1);
    if is_negative {
        leading = leading_bits(limbs, first..end, -1).0;
    }
    let magnitude = T::of_encoding(if leading.digit == 0 { 0 } else { encode::<T>(leading) });
    if is_negative { -magnitude } else { magnitude }
}

/// Most sums have no more, and the hardware can round those. `None` near the ends of the range.
#[gpu_hd]
fn of_two_limbs<T: Real>(low: i64, high: i64, high_limb: u32) -> Option<T> {
    let top = high.checked_add(low >> LIMB_BITS)?;
    let shift = ((top ^ top >> 63).leading_zeros() - 1).min(LIMB_BITS);
    let below = u64::from(low as u32) << shift;
    // Where bits are dropped, 63 are left, and the last stands for all below it.
    let window = top << shift | (below >> LIMB_BITS) as i64 | i64::from(below as u32 != 0);
    let exponent = (high_limb * LIMB_BITS).checked_sub(shift + Format::<T>::PRECISION - 2)?;
    let scale = T::of_encoding(u64::from(exponent) << (Format::<T>::PRECISION - 1));
    (0 < exponent && exponent < Format::<T>::TOP_EXPONENT).then(|| T::nearest_to(window) * scale)
}

/// The digit of `sign · limb + carry`, and the next carry.
#[gpu_hd]
pub fn digit(limb: i64, sign: i64, carry: i64) -> (u32, i64) {
    let low = sign * i64::from(limb as u32) + carry;
    (low as u32, sign * (limb >> LIMB_BITS) + (low >> LIMB_BITS))
}

/// Those of `sign` times the value, unless that is negative, which it also tells.
#[gpu_hd]
fn leading_bits(limbs: &[i64], range: Range<usize>, sign: i64) -> (Leading, bool) {
    let mut latest = Leading { limb: 0, digit: 0, next_digits: 0, has_more: false };
    let (mut leading, mut carry) = (latest, 0);
    for index in range {
        latest.has_more |= latest.next_digits as u32 != 0;
        latest.next_digits = u64::from(latest.digit) << LIMB_BITS | latest.next_digits >> LIMB_BITS;
        latest.limb = index as u32;
        (latest.digit, carry) = digit(limbs.get(index).map_or(0, |limb| *limb), sign, carry);
        if latest.digit != 0 {
            leading = latest;
        }
    }
    (leading, carry < 0)
}

#[gpu_hd]
fn encode<T: Real>(leading: Leading) -> u64 {
    let width = LIMB_BITS - leading.digit.leading_zeros();
    let window = u64::from(leading.digit) << (64 - width) | leading.next_digits >> width;
    let has_more = leading.has_more || leading.next_digits << (64 - width) != 0;

    // A subnormal value keeps all of its bits.
    let length = leading.limb * LIMB_BITS + width;
    let kept = length.min(Format::<T>::PRECISION);
    let (significand, rest) = (window >> (64 - kept), window << kept);
    let rounds_up = (rest | u64::from(has_more) | significand & 1) > 1 << 63;
    // The leading bit adds the last 1 to the exponent, and so does a carry out of the significand.
    let exponent = u64::from(length - kept) << (Format::<T>::PRECISION - 1);
    (exponent + significand + u64::from(rounds_up)).min(Format::<T>::INFINITY)
}
