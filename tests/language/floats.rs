use crate::edges::{float_edges, pairs};
use isokern::gpu_hd;

macro_rules! float {
    ($T:ident) => {
        table! {
            fn $T((a, b): ($T, $T)) for pairs(&float_edges!($T), &float_edges!($T));
            with {
                let bound = if b.is_nan() { 2.0 } else { b.abs() };
            }
            cases {
                a + b, a - b, a * b, a / b, a % b, -a, a * b + a, a * 0.1, a / 3.0, a + 0.0, 0.0 - a,
                // GCC 12 would reduce each to a negation, which gives the wrong zero.
                0.0 - (a as i16) as $T, 0.0 - a.abs(), -((a as u16) as $T) + 0.0, 0.0 + -a.abs(),
                (a as i32) as $T * -1.0 + 0.0, -((a as u8) as $T) - -0.0,
                (b as u32 >> 16 >> 16) as $T - (a as i32) as $T,
                (a < b, a <= b, a == b), (a > b, a >= b, a != b), (!(a < b), !(a >= b)),
                a.partial_cmp(&b), a.total_cmp(&b), a.min(b), a.max(b), a.clamp(-bound, bound),
                ($T::min(a, b), $T::max(a, b), $T::abs(a)), if a < b { a } else { b },
                ((&a).min(b), (&&a).total_cmp(&b), (&a).abs()),

                a.abs(), a.sqrt(), a.recip(), a.signum(), a.copysign(b), a.mul_add(b, -(a * b)),
                a.mul_add(b, b), a.floor(), a.ceil(), a.trunc(), a.round(), a.round_ties_even(),
                a.fract(), a.to_degrees(), a.to_radians(), a.div_euclid(b), a.rem_euclid(b),
                // A compiler that can see the NaN may treat it differently.
                ($T::NAN.trunc(), $T::NAN.floor(), $T::NAN.ceil()), $T::NAN.round(),
                $T::NAN.round_ties_even(), $T::INFINITY.fract(),
                a.midpoint(b), a.next_up(), a.next_down(),

                (a.is_nan(), a.is_infinite(), a.is_finite()), (a.is_normal(), a.is_subnormal()),
                (a.is_sign_negative(), a.is_sign_positive()), $T::from_bits(a.to_bits() >> 1),
                a.to_le_bytes(), a.to_be_bytes(), a.to_ne_bytes(),
                $T::from_le_bytes(a.to_be_bytes()), $T::from_be_bytes(a.to_le_bytes()),

                (a as u8, a as u16, a as u32), (a as i8, a as i16, a as i32),
                (a as u64, a as i64), (a as usize, a as isize), a as f32, a as f64, f64::from(a),
                ($T::EPSILON, $T::MAX, $T::MIN_POSITIVE), ($T::NAN, $T::NEG_INFINITY, -0.0 as $T),
                [a, b].iter().sum::<$T>(), [a, b].into_iter().product::<$T>(),
                [a; 0].iter().sum::<$T>(), [a, b].into_iter().fold(0.0, $T::max),
            }
        }
    };
}

float!(f32);
float!(f64);

table! {
    fn rounding_happens_once(x: u64) for [0, 1 << 39, (1 << 39) + 1, 3 << 39, (1 << 10) + 1];
    cases {
        // Going by way of `f64` would round each of these twice.
        ((1 << 63) + x) as f32,
        ((1 << 62) + x as i64 / 2) as f32,
        1.00000005960464477539062500001 as f32,
        1.00000005960464477539062500001_f32,
        (1e-45_f32, 5e-324, 1_f32),
    }
}

/// The table's reference is `exact` for these methods, so their values are stated here.
#[test]
fn unspecified_methods_are_pinned() {
    #[gpu_hd]
    fn pinned((a, b): (f32, f32)) -> (f32, f32, f32, bool, i8) {
        (a.min(b), a.max(b), 1.0_f32.copysign(a), a.is_sign_negative(), a.total_cmp(&b) as i8)
    }

    let (nan, infinity) = (f32::NAN, f32::INFINITY);
    assert_maps!(
        pinned,
        [(0.0, -0.0), (-0.0, 0.0), (-nan, infinity), (-2.0, nan), (-nan, nan)],
        [
            (-0.0, 0.0, 1.0, false, 1),
            (-0.0, 0.0, -1.0, true, -1),
            (infinity, infinity, 1.0, false, 1),
            (-2.0, -2.0, -1.0, true, -1),
            (nan, nan, 1.0, false, 0),
        ]
    );
}

#[test]
fn they_are_pinned_on_a_receiver_that_is_no_place() {
    #[gpu_hd]
    fn pinned((a, b): (f32, f32)) -> (f32, f32, f32, u32, i8) {
        let signalling = f32::from_bits(0x7F80_0001 + u32::from(a == 1.0));
        let lowest = [a, b].first().unwrap().min(b);
        let order = (a * 1.0).total_cmp(&b) as i8;
        (lowest, { a }.max(0f32), { signalling }.max(1e-3), { b }.to_bits(), order)
    }

    let nan = f32::NAN;
    assert_maps!(
        pinned,
        [(0.0, -0.0), (-0.0, 0.0), (-nan, -nan)],
        [
            (-0.0, 0.0, 1e-3, 1u32 << 31, 1),
            (-0.0, 0.0, 1e-3, 0, -1),
            (nan, 0.0, 1e-3, 0x7FC0_0000, 0)
        ]
    );
}

#[test]
fn other_types_keep_their_methods_of_those_names() {
    #[derive(isokern::DeviceType)]
    struct Span(f32, f32);

    #[gpu_hd]
    impl Span {
        fn min(self, other: Self) -> f32 {
            self.0 - other.0
        }

        fn max(&mut self, step: f32) -> &f32 {
            self.1 += step;
            &self.1
        }
    }

    #[gpu_hd]
    fn spans(x: f32) -> (f32, f32, i32) {
        let mut calls = 0;
        let mut next = || {
            calls += 1;
            calls
        };
        let ordered = (next() * 10).min(next() * 100);
        (Span(x, 0.0).min(Span(1.0, 0.0)), *Span(0.0, x).max(0.5), ordered)
    }

    assert_maps!(spans, [3.0], [(2.0, 3.5, 10)]);
}
