//! Every backend gives the bits of a plain call.

use std::env;

use fastrand::Rng;
use isokern::math::{self, Matrix, Real, Symmetric2, Symmetric5, Vector};
use isokern::prelude::*;
use isokern::random::Generator;
use isokern_math_tools::measure::{Function, Width, hard_inputs, random_inputs};

use crate::linear::{random_covariance, random_matrix};
use isokern_test_support::on_every_device;

/// Defines `evaluate`, which reaches every function from one kernel so that a device compiles only
/// once.
macro_rules! functions {
    ($($Variant:ident like $inputs:literal: |$x:pat_param, $y:pat_param| $result:expr;)*) => {
        #[derive(Clone, Copy, Debug, DeviceType)]
        enum Operation {
            $($Variant),*
        }

        /// Each operation, and the measured function whose inputs suit it.
        const OPERATIONS: &[(Operation, &str)] = &[$((Operation::$Variant, $inputs)),*];

        #[gpu_hd]
        fn evaluate<T: Real>((operation, first, second): (Operation, T, T)) -> T {
            match operation {
                $(Operation::$Variant => {
                    let ($x, $y) = (first, second);
                    $result
                })*
            }
        }
    };
}

functions! {
    Sqrt like "sqrt": |x, _| math::sqrt(x);
    InverseSqrt like "inverse_sqrt": |x, _| math::inverse_sqrt(x);
    Cbrt like "cbrt": |x, _| math::cbrt(x);
    Hypot like "hypot": |x, y| math::hypot(x, y);
    Exp like "exp": |x, _| math::exp(x);
    Exp2 like "exp2": |x, _| math::exp2(x);
    Expm1 like "expm1": |x, _| math::expm1(x);
    Ln like "ln": |x, _| math::ln(x);
    Log2 like "log2": |x, _| math::log2(x);
    Log10 like "log10": |x, _| math::log10(x);
    Ln1p like "ln_1p": |x, _| math::ln_1p(x);
    Pow like "pow": |x, y| math::pow(x, y);
    Sin like "sin": |x, _| math::sin(x);
    Cos like "cos": |x, _| math::cos(x);
    SinOfPair like "sin": |x, _| math::sin_cos(x).0;
    CosOfPair like "cos": |x, _| math::sin_cos(x).1;
    Tan like "tan": |x, _| math::tan(x);
    Asin like "asin": |x, _| math::asin(x);
    Acos like "acos": |x, _| math::acos(x);
    Atan like "atan": |x, _| math::atan(x);
    Atan2 like "atan2": |y, x| math::atan2(y, x);
    Sinh like "sinh": |x, _| math::sinh(x);
    Cosh like "cosh": |x, _| math::cosh(x);
    Tanh like "tanh": |x, _| math::tanh(x);
    Asinh like "asinh": |x, _| math::asinh(x);
    Erf like "erf": |x, _| math::erf(x);
    Erfc like "erfc": |x, _| math::erfc(x);
    LnGamma like "ln_gamma": |x, _| math::ln_gamma(x);
    Fmod like "fmod": |x, y| math::fmod(x, y);
    Abs like "cbrt": |x, _| math::abs(x);
    Floor like "exp2": |x, _| math::floor(x);
    Ceil like "exp2": |x, _| math::ceil(x);
    Trunc like "exp2": |x, _| math::trunc(x);
    Round like "exp2": |x, _| math::round(x);
    RoundTiesEven like "exp2": |x, _| math::round_ties_even(x);
    Min like "atan2": |x, y| math::min(x, y);
    Max like "atan2": |x, y| math::max(x, y);
    Copysign like "atan2": |x, y| math::copysign(x, y);
    MulAdd like "atan2": |x, y| math::mul_add(x, y, -x);
    TotalCmp like "atan2": |x, y| T::from_i32(math::total_cmp(x, y) as i32);
}

/// A helix, its covariance, a transport matrix and a measurement of two of its parameters.
type Step<T> = (Vector<T, 5>, Symmetric5<T>, Matrix<T, 5, 5>, Vector<T, 2>);

/// A step of a Kalman filter: the new helix, its weight matrix, and the measurement's `χ²`.
#[gpu_hd]
fn filter<T: Real>(
    (state, covariance, transport, measured): Step<T>,
) -> Option<(Vector<T, 5>, Symmetric5<T>, T)> {
    let projection = Matrix::<T, 2, 5>::identity();
    let predicted = transport * state;
    let spread: Symmetric5<T> = covariance.similarity(&transport);
    let residual = measured - projection * predicted;
    let residual_covariance = Symmetric2::<T>::identity() + spread.similarity(&projection);
    let weight = residual_covariance.inverse()?;
    let gain = spread.to_matrix() * projection.transpose() * weight.to_matrix();
    let narrowed = spread - residual_covariance.similarity(&gain);
    Some((predicted + gain * residual, narrowed.inverse()?, weight.quadratic_form(residual)))
}

/// `ISOKERN_MATH_SAMPLES` raises the number of random inputs for each function, for a long run.
fn sample_count() -> usize {
    env::var("ISOKERN_MATH_SAMPLES").map_or(2000, |count| count.parse().expect("a count"))
}

macro_rules! comparisons {
    ($compare:ident, $T:ident, $width:expr) => {
        fn $compare(device: &Device) {
            for &(operation, like) in OPERATIONS {
                let function = Function::named(like).unwrap();
                let hard = hard_inputs(function, $width).into_iter();
                let inputs = hard.chain(random_inputs(function, $width).take(sample_count()));
                let calls: Vec<_> =
                    inputs.map(|[x, y]| (operation, $T::from_f64(x), $T::from_f64(y))).collect();
                let results: Vec<$T> = map!(device, evaluate::<$T>, &calls).unwrap();
                assert_eq!(results.len(), calls.len());
                for (call, result) in calls.into_iter().zip(results) {
                    assert_eq!(
                        result.to_bits(),
                        math::to_bits(evaluate(call)),
                        "{call:?} on {}",
                        device.info()
                    );
                }
            }

            let mut rng = Rng::with_seed(1);
            let step = |index: usize| {
                let [state, measured] = random_matrix::<$T, 2, 5>(&mut rng).0;
                let covariance =
                    random_covariance(&mut rng) * if index.is_multiple_of(8) { -1.0 } else { 1.0 };
                (
                    Vector(state),
                    covariance,
                    random_matrix(&mut rng),
                    Vector([measured[0], measured[1]]),
                )
            };
            let steps: Vec<Step<$T>> = (0..200).map(step).collect();
            let expected: Vec<_> = steps.iter().map(|&step| filter(step)).collect();
            assert!(expected.iter().any(Option::is_some) && expected.iter().any(Option::is_none));
            // The shortest decimals that identify each float tell zeros apart, as `==` would not.
            assert_eq!(
                format!("{:?}", map!(device, filter::<$T>, &steps).unwrap()),
                format!("{expected:?}")
            );
        }
    };
}

/// A change to any of these is a change to users' results, and belongs in the changelog.
#[test]
fn the_results_are_pinned() {
    fn digest<T: Real>(operation: Operation, bits: impl Fn(T) -> u64) -> u64 {
        let mut random = Generator::new(1, 0);
        let mut input = || {
            let (reach, fraction) =
                ([3, 12, 120, 1070][random.below(4) as usize], random.uniform::<f64>());
            let exponent = random.below(2 * reach) as i32 - reach as i32;
            T::from_f64(
                math::powi(2.0, exponent / 2)
                    * (2.0 * fraction - 1.0)
                    * math::powi(2.0, exponent / 2),
            )
        };
        let results = (0..4000).map(|_| bits(evaluate((operation, input(), input()))));
        results
            .fold(0, |digest, it| (digest.rotate_left(23) ^ it).wrapping_mul(0x9E37_79B9_7F4A_7C15))
    }
    let line = |&(operation, _): &(Operation, &str)| {
        let single = digest::<f32>(operation, |it| math::to_bits(it).into());
        format!("{single:016x} {:016x} {operation:?}\n", digest::<f64>(operation, math::to_bits))
    };
    expect_test::expect_file!["digests.txt"]
        .assert_eq(&String::from_iter(OPERATIONS.iter().map(line)));
}

comparisons!(compare_f32, f32, Width::F32);
comparisons!(compare_f64, f64, Width::F64);

fn results_have_the_bits_of_a_plain_call(device: &Device) {
    compare_f32(device);
    compare_f64(device);
}

on_every_device!(results_have_the_bits_of_a_plain_call);

#[test]
fn a_second_opencl_gives_the_same_bits() {
    let test =
        || isokern_test_support::TestDevice::OpenCl.run(results_have_the_bits_of_a_plain_call);
    isokern_test_support::OpenCl::Intel.run(test);
}

/// Fast arithmetic may fuse and flush, but must not undo the reductions, as reassociating would.
#[test]
fn fast_arithmetic_costs_only_the_last_bits() {
    let opened = Device::open_with("opencl", &isokern_test_support::options().fast_math(true));
    let Some(device) = isokern_test_support::or_skip("OpenCL", opened) else { return };
    let calls: Vec<_> = OPERATIONS.iter().map(|&(operation, _)| (operation, 0.7f32, 0.3)).collect();
    for (&call, fast) in calls.iter().zip(map!(device, evaluate::<f32>, &calls).unwrap()) {
        assert!((fast - evaluate(call)).abs() < 1e-6, "{call:?} is {fast}");
    }
}
