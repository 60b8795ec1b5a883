use crate::edges::{integer_edges, pairs};

/// Shifts and exponents on both sides of each width.
const COUNTS: [u32; 13] = [0, 1, 2, 3, 7, 8, 15, 16, 31, 32, 63, 64, u32::MAX];

macro_rules! integer {
    ($T:ident, |$a:ident, $b:ident| $($own:expr,)*) => {
        table! {
            fn $T((($a, $b), n): (($T, $T), u32))
                for pairs(&pairs(&integer_edges!($T), &integer_edges!($T)), &COUNTS);
            with {
                let (a, b) = ($a, $b);
                let nonzero = if b == 0 { 5 } else { b };
                let divisor = if a.checked_div(b).is_some() { b } else { 5 };
                let (shift, positive) = (n % $T::BITS, if a > 0 { a } else { 1 });
            }
            cases {
                (a & b, a | b, a ^ b), !a, (a << shift, a >> shift), (a / divisor, a % divisor),
                (a < b, a <= b, a == b), (a > b, a >= b, a != b), (a.cmp(&b), a.partial_cmp(&b)),
                (a.min(b), a.max(b), a.clamp(b.min(7), b.max(7))),

                a.wrapping_add(b), a.overflowing_add(b), a.checked_add(b), a.saturating_add(b),
                a.wrapping_sub(b), a.overflowing_sub(b), a.checked_sub(b), a.saturating_sub(b),
                a.wrapping_mul(b), a.overflowing_mul(b), a.checked_mul(b), a.saturating_mul(b),
                a.wrapping_neg(), a.overflowing_neg(), a.checked_neg(),
                a.wrapping_shl(n), a.overflowing_shl(n), a.checked_shl(n), a.unbounded_shl(n),
                a.wrapping_shr(n), a.overflowing_shr(n), a.checked_shr(n), a.unbounded_shr(n),
                ((a & 7).strict_add(b & 7), (a | 7).strict_sub(b & 7), (a & 7).strict_mul(b & 7)),
                a.abs_diff(b), a.midpoint(b),

                a.div_euclid(divisor), a.rem_euclid(divisor), a.saturating_div(nonzero),
                a.wrapping_div(nonzero), a.overflowing_div(nonzero), a.checked_div(b),
                a.wrapping_rem(nonzero), a.overflowing_rem(nonzero), a.checked_rem(b),
                a.wrapping_div_euclid(nonzero), a.overflowing_div_euclid(nonzero),
                a.wrapping_rem_euclid(nonzero), a.overflowing_rem_euclid(nonzero),
                a.checked_div_euclid(b), a.checked_rem_euclid(b),

                (a % 5).pow(n % 4), a.wrapping_pow(n), a.overflowing_pow(n), a.checked_pow(n),
                a.saturating_pow(n), a.max(0).isqrt(),
                positive.ilog2(), positive.ilog10(), positive.ilog(b.max(2)),
                a.checked_ilog2(), a.checked_ilog10(), a.checked_ilog(b),

                (a.count_ones(), a.count_zeros()), (a.leading_zeros(), a.leading_ones()),
                (a.trailing_zeros(), a.trailing_ones()), a.rotate_left(n), a.rotate_right(n),
                a.reverse_bits(), a.swap_bytes(), (a.to_be(), a.to_le()),
                ($T::from_be(a), $T::from_le(a)), a.to_le_bytes(), a.to_be_bytes(), a.to_ne_bytes(),
                $T::from_le_bytes(a.to_be_bytes()), $T::from_be_bytes(a.to_le_bytes()),
                $T::from_ne_bytes(a.to_be_bytes()),

                (a as u8, a as u16, a as u32), (a as i8, a as i16, a as i32),
                (a as usize, a as i64), a as f32, a as f64, $T::from(a < b),
                (u8::try_from(a).ok(), i8::try_from(a).ok(), u32::try_from(a).ok()),
                (i32::try_from(a).ok(), usize::try_from(a).ok(), i64::try_from(a).ok()),
                { let narrow: Result<u16, _> = a.try_into(); narrow.is_ok() },
                ($T::wrapping_add(a, b), $T::max(a, b), (&&a).count_ones()),
                $($own,)*
            }
        }
    };
}

macro_rules! unsigned {
    ($($T:ident)*) => {$(
        integer! { $T, |a, b|
            a.div_ceil(b.max(1)), a.is_multiple_of(b), (a / 2).next_multiple_of(b / 2 + 1),
            a.checked_next_multiple_of(b), a.is_power_of_two(), (a / 2).next_power_of_two(),
            a.checked_next_power_of_two(), a.cast_signed(),
            a.wrapping_add_signed(b.cast_signed()), a.overflowing_add_signed(b.cast_signed()),
            a.checked_add_signed(b.cast_signed()), a.saturating_add_signed(b.cast_signed()),
            (a.carrying_add(b, true), a.borrowing_sub(b, true)), a.carrying_mul(b, a),
        }
    )*};
}

macro_rules! signed {
    ($($T:ident)*) => {$(
        integer! { $T, |a, b|
            (-(a | 1), (a | 1).abs()), a.wrapping_abs(), a.unsigned_abs(), a.overflowing_abs(),
            a.checked_abs(), a.saturating_abs(), a.saturating_neg(), a.signum(),
            (a.is_positive(), a.is_negative()), a.checked_isqrt(), a.cast_unsigned(),
            a.wrapping_add_unsigned(b.cast_unsigned()), a.wrapping_sub_unsigned(b.cast_unsigned()),
            a.checked_add_unsigned(b.cast_unsigned()), a.checked_sub_unsigned(b.cast_unsigned()),
            a.overflowing_add_unsigned(b.cast_unsigned()),
            a.overflowing_sub_unsigned(b.cast_unsigned()),
            a.saturating_add_unsigned(b.cast_unsigned()),
            a.saturating_sub_unsigned(b.cast_unsigned()),
        }
    )*};
}

unsigned!(u8 u16 u32 u64 usize);
signed!(i8 i16 i32 i64 isize);

table! {
    fn literals_and_conversions(byte: u8) for Vec::from_iter(0..=255);
    cases {
        (u16::from(byte), i64::from(byte as i8), usize::from(byte)),
        (f32::from(byte), f64::from(byte as i8)),
        { let wide: u64 = byte.into(); wide << 40 },
        (0xFFFF_FFFF_FFFF_FFFF_u64, -9_223_372_036_854_775_808_i64, -2_147_483_648),
        (0b1010_u8, 0o17, b'a'),
        1 << (byte % 31),
        1_u64 << (byte % 64),
        (3_000_000_000 as u32, -1_i32 as u64, 255 as u8 as i8),
        byte as u64 * 5_000_000_000,
        (byte << 4_i64 >> 2_u8, !byte >> 1, (byte as i8) << 7 >> 7),
        (byte.is_ascii_digit(), byte.is_ascii_alphabetic(), byte.is_ascii_whitespace()),
        (byte.is_ascii_uppercase(), byte.is_ascii_lowercase()),
        (byte.to_ascii_uppercase(), byte.to_ascii_lowercase()),
        (byte > 7) as u8 + (byte > 70) as u8,
        ((byte > 7) & (byte < 9), (byte > 7) ^ (byte < 9), (byte > 7) < (byte < 9)),
        { let mut x = byte; x ^= 0x5A; x <<= 1; x |= 3; x >>= 1; x %= 13; x *= 7; x -= x / 2; x },
    }
}
