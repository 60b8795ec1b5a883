//! Results that IEEE 754 or the documentation fixes. These need no MPFR.

use std::cmp::Ordering;
use std::f64::consts::{FRAC_PI_2, FRAC_PI_4, PI};

use isokern::math::{self, Real};
use isokern_math_tools::measure::{Function, Width, hard_inputs, random_inputs};

const INFINITY: f64 = f64::INFINITY;
const NAN: f64 = f64::NAN;

/// Checks the bits of each `function(arguments) = result` at both widths.
macro_rules! check {
    ($($function:ident($($argument:expr),*) = $result:expr;)*) => {$(
        let call = stringify!($function($($argument),*));
        assert_same(math::$function($(f32::from_f64($argument)),*), $result, call);
        assert_same(math::$function($(f64::from_f64($argument)),*), $result, call);
    )*};
}

#[track_caller]
fn assert_same<T: Real>(found: T, expected: f64, call: &str) {
    assert_eq!(
        math::to_bits(found),
        math::to_bits(T::from_f64(expected)),
        "{call} is {found}, not {expected}"
    );
}

#[test]
fn odd_functions_keep_the_sign_of_zero_and_pass_nan_on() {
    macro_rules! each {
        ($($function:ident)*) => { check! { $($function(0.0) = 0.0; $function(-0.0) = -0.0; $function(NAN) = NAN;)* } };
    }
    each!(sqrt cbrt expm1 ln_1p sin tan asin atan sinh tanh asinh erf floor ceil trunc round round_ties_even);
}

#[test]
fn poles_limits_and_domains_follow_ieee_754() {
    check! {
        sqrt(-1.0) = NAN; sqrt(INFINITY) = INFINITY; cbrt(-INFINITY) = -INFINITY;
        inverse_sqrt(-0.0) = -INFINITY; inverse_sqrt(INFINITY) = 0.0; inverse_sqrt(-1.0) = NAN;
        exp(-INFINITY) = 0.0; exp(INFINITY) = INFINITY; exp(710.0) = INFINITY; exp(-746.0) = 0.0; exp(NAN) = NAN;
        exp2(1024.0) = INFINITY; exp2(-1075.0) = 0.0; expm1(-INFINITY) = -1.0; expm1(INFINITY) = INFINITY;
        ln(-0.0) = -INFINITY; ln(1.0) = 0.0; ln(-1.0) = NAN; ln(INFINITY) = INFINITY; ln(NAN) = NAN;
        log2(0.0) = -INFINITY; log10(-INFINITY) = NAN; ln_1p(-1.0) = -INFINITY; ln_1p(-2.0) = NAN;
        sin(INFINITY) = NAN; cos(-INFINITY) = NAN; tan(INFINITY) = NAN; cos(-0.0) = 1.0;
        asin(-1.0) = -FRAC_PI_2; asin(1.5) = NAN; acos(1.0) = 0.0; acos(-1.0) = PI; atan(-INFINITY) = -FRAC_PI_2;
        sinh(-INFINITY) = -INFINITY; cosh(-INFINITY) = INFINITY; tanh(-INFINITY) = -1.0;
        asinh(-INFINITY) = -INFINITY; erf(-INFINITY) = -1.0;
    }
}

#[test]
fn functions_of_two_arguments_follow_ieee_754() {
    check! {
        hypot(NAN, -INFINITY) = INFINITY; hypot(NAN, 1.0) = NAN; hypot(-0.0, -0.0) = 0.0; hypot(-3.0, 4.0) = 5.0;
        atan2(0.0, -0.0) = PI; atan2(-0.0, 0.0) = -0.0; atan2(-1.0, 0.0) = -FRAC_PI_2; atan2(NAN, 0.0) = NAN;
        atan2(INFINITY, INFINITY) = FRAC_PI_4; atan2(-1.0, -INFINITY) = -PI; atan2(0.0, NAN) = NAN;
        pow(NAN, 0.0) = 1.0; pow(1.0, NAN) = 1.0; pow(-1.0, INFINITY) = 1.0; pow(0.5, -INFINITY) = INFINITY;
        pow(-0.0, -3.0) = -INFINITY; pow(-0.0, 0.5) = 0.0; pow(-INFINITY, 3.0) = -INFINITY; pow(-8.0, 0.5) = NAN;
        fmod(-6.0, 3.0) = -0.0; fmod(5.5, -2.0) = 1.5; fmod(1.0, 0.0) = NAN; fmod(INFINITY, 1.0) = NAN;
        fmod(2.0, INFINITY) = 2.0;
    }
}

#[test]
fn operations_have_one_answer() {
    check! {
        round(2.5) = 3.0; round(-0.25) = -0.0; round_ties_even(2.5) = 2.0; round_ties_even(-3.5) = -4.0;
        floor(-0.5) = -1.0; ceil(-0.5) = -0.0; trunc(-1.75) = -1.0; abs(-0.0) = 0.0;
        min(0.0, -0.0) = -0.0; min(-0.0, 0.0) = -0.0; max(0.0, -0.0) = 0.0; max(-0.0, 0.0) = 0.0;
        min(NAN, 1.0) = 1.0; max(1.0, NAN) = 1.0; copysign(-2.0, -NAN) = 2.0; copysign(2.0, -0.0) = -2.0;
    }
    assert_eq!(math::round(0.5f32.next_down()), 0.0);
    assert_eq!(
        math::mul_add(1.0 + f32::EPSILON, 1.0 - f32::EPSILON, -1.0),
        -f32::EPSILON * f32::EPSILON
    );
    assert_eq!(
        (math::to_bits(-f32::NAN), math::to_bits(-NAN)),
        (0x7FC0_0000, 0x7FF8_0000_0000_0000)
    );
    assert_eq!(math::total_cmp(-NAN, INFINITY), Ordering::Greater);
    assert_eq!(math::total_cmp(-0.0f32, 0.0), Ordering::Less);
}

#[test]
fn representable_results_are_exact() {
    for n in (1..=10).map(f64::from) {
        let power_of = |base: u64| base.pow(n as u32) as f64;
        check! {
            exp2(-n) = 1.0 / power_of(2); log2(power_of(2)) = n; log10(power_of(10)) = n; cbrt(-n * n * n) = -n;
            pow(3.0, n) = power_of(3); pow(-n, 3.0) = -n * n * n; pow(n * n, 0.5) = n; hypot(5.0 * n, 12.0 * n) = 13.0 * n;
        }
    }
}

#[test]
fn an_f32_square_breaks_ties_as_a_product_does() {
    for x in (4097..5793u16).step_by(2).map(f32::from) {
        assert_eq!(math::pow(x, 2.0), x * x);
    }
}

#[test]
fn sin_cos_has_the_bits_of_sin_and_cos() {
    fn check<T: Real>(width: Width) {
        for function in ["sin", "cos"].map(|name| Function::named(name).unwrap()) {
            for [x, _] in hard_inputs(function, width)
                .into_iter()
                .chain(random_inputs(function, width).take(1000))
            {
                let x = T::from_f64(x);
                let together = <[T; 2]>::from(math::sin_cos(x));
                assert_eq!(
                    together.map(math::to_bits),
                    [math::sin(x), math::cos(x)].map(math::to_bits),
                    "at {x}"
                );
            }
        }
    }
    check::<f32>(Width::F32);
    check::<f64>(Width::F64);
}
