//! Errors against MPFR.

use isokern_math_tools::measure::{FUNCTIONS, Width, sample, sweep};
use isokern_math_tools::{Mpfr, derive};
use isokern_test_support::skip;

const SAMPLES: usize = 4000;
/// A prime, so that the batches fall differently in each binade.
const SWEEP_STRIDE: usize = 16381;

fn mpfr(subject: &str) -> Option<&'static Mpfr> {
    Mpfr::load().inspect_err(|why| skip(subject, why)).ok()
}

fn check_samples(width: Width) {
    let Some(mpfr) = mpfr(&format!("the errors of {width} functions")) else { return };
    for function in FUNCTIONS {
        assert_eq!(sample(mpfr, function, width, SAMPLES).shortfall(function, width), None);
    }
}

#[test]
fn f32_functions_are_as_accurate_as_promised() {
    check_samples(Width::F32);
}

#[test]
fn f64_functions_are_as_accurate_as_promised() {
    check_samples(Width::F64);
}

#[test]
fn a_thinned_sweep_finds_every_f32_result_correctly_rounded() {
    let Some(mpfr) = mpfr("the sweep of f32 functions") else { return };
    for function in FUNCTIONS.iter().filter(|function| function.is_unary()) {
        assert_eq!(
            sweep(mpfr, function, SWEEP_STRIDE).unwrap().shortfall(function, Width::F32),
            None
        );
    }
}

#[test]
fn the_coefficients_are_what_their_program_derives() {
    let Some(mpfr) = mpfr("the derivation of the coefficients") else { return };
    let stored = include_str!("../../kernels-core/src/math/coefficients.rs");
    assert!(
        derive::coefficients(mpfr) == stored,
        "run `cargo run -p isokern-math-tools -- derive`"
    );
}
