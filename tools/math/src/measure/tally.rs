//! Compares results with MPFR's, and keeps the score.

use super::catalogue::{Function, Shape};
use super::width::Width;
use crate::Mpfr;
use crate::big::{Big, Precision};
use crate::mpfr::{Binary, Unary};

const KEPT_MISROUNDED: usize = 64;
const APPEAL_BITS: u32 = 256;

/// What a measurement found.
#[derive(Debug, Default)]
pub struct Tally {
    /// How many inputs were tried.
    pub inputs: u64,
    /// How many of them MPFR decided.
    pub decided_by_mpfr: u64,
    /// The largest error among those, in ULP. Infinite for a wrong NaN, infinity or sign of zero.
    pub worst_error: f64,
    /// Where it was. The second argument means nothing to a function of one.
    pub worst_input: [f64; 2],
    /// How many results were not the nearest value.
    pub misrounded: u64,
    /// The first few inputs with such a result.
    pub misrounded_inputs: Vec<[f64; 2]>,
}

impl Tally {
    /// How `function` falls short of what the documentation promises, if it does.
    pub fn shortfall(&self, function: &Function, width: Width) -> Option<String> {
        let name = format!("{} ({width})", function.name);
        let call = |input: &[f64; 2]| width.arguments(function, *input);
        if self.worst_error > 1.0 {
            Some(format!(
                "{name} is off by {} ULP at {}",
                self.worst_error,
                call(&self.worst_input)
            ))
        } else if self.misrounded > 0 && function.is_correctly_rounded(width) {
            let inputs: Vec<String> = self.misrounded_inputs.iter().map(call).collect();
            Some(format!(
                "{name} misrounds {} inputs, among them {}",
                self.misrounded,
                inputs.join("; ")
            ))
        } else {
            None
        }
    }
}

enum Reference {
    Unary(Unary),
    Binary(Binary),
}

/// Judges the results of one function at one width.
pub(super) struct Judge {
    name: &'static str,
    precision: Precision,
    reference: Reference,
    width: Width,
    pub tally: Tally,
}

impl Judge {
    pub fn new(mpfr: &'static Mpfr, function: &Function, width: Width, bits: u32) -> Judge {
        let reference = match function.shape {
            Shape::Unary { .. } => Reference::Unary(mpfr.unary(function.mpfr_name)),
            Shape::Binary { .. } => Reference::Binary(mpfr.binary(function.mpfr_name)),
        };
        Judge {
            name: function.name,
            precision: Precision { mpfr, bits },
            reference,
            width,
            tally: Tally::default(),
        }
    }

    pub fn judge(&mut self, input: [f64; 2], result: f64) {
        let mut exact = self.exact(input, self.precision);
        if self.error(result, &exact, self.width.round_big(&exact)) >= 0.5 {
            // The reference may itself have been rounded onto a midpoint, which hides the side.
            exact = self.exact(input, Precision { bits: APPEAL_BITS, ..self.precision });
        }
        let nearest = self.width.round_big(&exact);
        let error = self.error(result, &exact, nearest);
        let tally = &mut self.tally;
        tally.decided_by_mpfr += 1;
        if error > tally.worst_error {
            (tally.worst_error, tally.worst_input) = (error, input);
        }
        if !identical(result, nearest) {
            tally.misrounded += 1;
            if tally.misrounded_inputs.len() < KEPT_MISROUNDED {
                tally.misrounded_inputs.push(input);
            }
        }
    }

    fn exact(&self, [first, second]: [f64; 2], precision: Precision) -> Big {
        match self.reference {
            // MPFR departs from IEEE 754 in one place: it makes the inverse square root of −0
            // positive.
            _ if first == 0.0 && self.name == "inverse_sqrt" => precision.number(1.0 / first),
            Reference::Unary(function) => precision.number(first).unary(function),
            Reference::Binary(function) => {
                precision.number(first).binary(function, &precision.number(second))
            }
        }
    }

    fn error(&self, result: f64, exact: &Big, nearest: f64) -> f64 {
        if !result.is_finite() || !nearest.is_finite() {
            return if identical(result, nearest) { 0.0 } else { f64::INFINITY };
        }
        if result.is_sign_negative() != nearest.is_sign_negative() {
            return f64::INFINITY;
        }
        let last_place = exact.exponent().max(self.width.min_exponent()) - self.width.digits();
        (exact - result).times_power_of_two(-last_place).to_f64().abs()
    }
}

fn identical(a: f64, b: f64) -> bool {
    a.to_bits() == b.to_bits() || (a.is_nan() && b.is_nan())
}

#[cfg(test)]
mod tests {
    use super::*;
    use isokern_test_support::skip;

    #[test]
    fn a_value_just_past_a_midpoint_is_not_taken_for_a_tie() {
        let Ok(mpfr) = Mpfr::load().inspect_err(|why| skip("near ties", why)) else { return };
        // The root is 1 + 3 × 2⁻⁵³ − 9 × 2⁻¹⁰⁷: ties-to-even would go up, and the truth goes down.
        let mut judge = Judge::new(mpfr, Function::named("sqrt").unwrap(), Width::F64, 64);
        judge.judge([1.0 + 3.0 * f64::EPSILON, 0.0], 1.0 + 2.0 * f64::EPSILON);
        assert_eq!(judge.tally.misrounded, 1);
    }

    #[test]
    fn wrong_results_are_measured_as_wrong() {
        let Ok(mpfr) = Mpfr::load().inspect_err(|why| skip("the measure of error", why)) else {
            return;
        };
        let error = |name, width, input, result| {
            let mut judge = Judge::new(mpfr, Function::named(name).unwrap(), width, 64);
            judge.judge([input, 0.0], result);
            (judge.tally.worst_error, judge.tally.misrounded)
        };
        assert_eq!(error("sqrt", Width::F64, 9.0, 3.0), (0.0, 0));
        assert_eq!(error("sqrt", Width::F64, 9.0, 3f64.next_up()), (1.0, 1));
        assert_eq!(error("sqrt", Width::F32, 4.0, 2f32.next_down().into()), (0.5, 1));
        assert_eq!(error("exp2", Width::F64, -1074.0, f64::from_bits(4)), (3.0, 1));
        assert_eq!(error("sin", Width::F64, -0.0, 0.0), (f64::INFINITY, 1));
        assert_eq!(error("ln", Width::F32, -1.0, 0.0), (f64::INFINITY, 1));
        assert_eq!(error("exp", Width::F32, 100.0, f32::MAX.into()), (f64::INFINITY, 1));
    }
}
