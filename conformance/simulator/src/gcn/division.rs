//! The three instructions around an exact division.
//!
//! The manual's pseudocode for them has errors. This is the reading under which quotients come out
//! correctly rounded.

macro_rules! division {
    ($module:ident, $T:ident, scale: $scale:literal, wide_gap: $wide_gap:literal) => {
        pub(super) mod $module {
            const FRACTION_BITS: u32 = $T::MANTISSA_DIGITS - 1;
            const UP: $T =
                $T::from_bits(((($T::MAX_EXP - 1 + $scale) as u64) << FRACTION_BITS) as _);
            const DOWN: $T = 1.0 / UP;

            fn exponent(value: $T) -> i32 {
                (value.abs().to_bits() >> FRACTION_BITS) as i32
            }

            /// Moves `value`, which is one of the two others, to where the steps of a division neither
            /// overflow nor lose bits. It also tells whether the quotient must be scaled back.
            pub fn scale(value: $T, divisor: $T, dividend: $T) -> ($T, bool) {
                let only = |which: $T, factor: $T| {
                    (if value == which { value * factor } else { value }, true)
                };
                let is_divisor_huge = divisor.abs() > 1.0 / $T::MIN_POSITIVE;
                let is_quotient_tiny = (dividend * UP / divisor).abs() < $T::MIN_POSITIVE * UP;
                match (is_divisor_huge, is_quotient_tiny) {
                    _ if dividend == 0.0 || divisor == 0.0 => ($T::NAN, false),
                    _ if exponent(dividend) - exponent(divisor) >= $wide_gap => only(divisor, UP),
                    _ if exponent(divisor) == 0 => (value * UP, false),
                    (true, true) => only(divisor, DOWN),
                    (true, false) => (value * DOWN, false),
                    (false, true) => only(dividend, UP),
                    _ if exponent(dividend)
                        <= $T::MANTISSA_DIGITS as i32 - i32::from($scale == 64) =>
                    {
                        (value * UP, false)
                    }
                    _ => (value, false),
                }
            }

            /// A fused multiply-add that is scaled back before it is rounded.
            pub fn last_step(a: $T, b: $T, quotient: $T, is_scaled: bool) -> $T {
                let sum = a.mul_add(b, quotient);
                if !is_scaled || quotient.abs() >= 2.0 {
                    return if is_scaled { sum * UP } else { sum };
                }
                // Rounding twice is wrong only where the first rounding makes a tie.
                let is_tie = (sum - sum * DOWN * UP).abs() == $T::from_bits(1) * (UP / 2.0);
                match a.mul_add(b, quotient - sum) {
                    lost if is_tie && lost > 0.0 => sum.next_up() * DOWN,
                    lost if is_tie && lost < 0.0 => sum.next_down() * DOWN,
                    _ => sum * DOWN,
                }
            }

            /// Gives the special cases their results.
            pub fn fix_up(quotient: $T, divisor: $T, dividend: $T) -> $T {
                let is_ordinary = |value: $T| value.is_finite() && value != 0.0;
                let least_gap = $T::MIN_EXP - $T::MANTISSA_DIGITS as i32 - 1;
                let magnitude = match quotient {
                    _ if !is_ordinary(divisor) || !is_ordinary(dividend) => {
                        return dividend / divisor
                    }
                    _ if exponent(dividend) - exponent(divisor) < least_gap => 0.0,
                    _ if quotient.is_nan() => $T::INFINITY,
                    _ => quotient,
                };
                magnitude.copysign(dividend.signum() * divisor.signum())
            }
        }
    };
}

division!(single, f32, scale: 64, wide_gap: 96);
division!(double, f64, scale: 128, wide_gap: 768);
