//! The tables of `erf`, `erfc` and `ln_gamma`.

use super::fit::fit;
use super::listing::{Listing, literals, wide_literal, wrapped};
use crate::big::{Big, Precision};

pub(super) fn list(listing: &mut Listing, precision: Precision) {
    // These functions are slow at the precision that the digits of π need.
    let precision = Precision { bits: 512, ..precision };
    error_functions(listing, precision);
    gamma(listing, precision);
}

fn piece(
    precision: Precision,
    centre: f64,
    radius: f64,
    function: impl Fn(&Big) -> Big,
    slope: impl Fn(&Big) -> Big,
) -> String {
    let centre = precision.number(centre);
    let (value, slope) = (function(&centre), slope(&centre));
    let curve = fit(precision, -radius..radius, 12, |h| {
        ((function(&(&centre + h)) - &value) / h - &slope) / h
    });
    let (value, slope, curve) =
        (wide_literal(&value), wide_literal(&slope), wrapped(&literals(&curve), 8));
    format!(
        "Piece {{\n        value: {value},\n        slope: {slope},\n        curve: {curve},\n    }}"
    )
}

fn error_functions(listing: &mut Listing, precision: Precision) {
    let peak = precision.number(2.0) / &precision.pi().apply("sqrt");
    let slope = |x: &Big| (x * x * -1.0).apply("exp") * &peak;
    let erf =
        |index: u32| piece(precision, f64::from(index) / 4.0, 0.125, |x| x.apply("erf"), slope);
    let pieces: Vec<String> = (0..=24).map(erf).collect();
    listing.array("ERF_PIECES", "`erf` within ⅛ of 0, ¼, ½, …, 6.", "Piece", &pieces);

    let scaled = |x: &Big| x.apply("erfc") * &(x * x).apply("exp");
    let erfc = |index: u32| {
        let radius = f64::from(1 << (index / 4)) / 16.0;
        let centre = radius * f64::from(9 + 2 * (index % 4));
        piece(precision, centre, radius, scaled, |x| scaled(x) * x * 2.0 - &peak)
    };
    let pieces: Vec<String> = (0..23).map(erfc).collect();
    listing.array(
        "ERFC_PIECES",
        "`e^(x²) erfc x` on each quarter of a binade, from ½ to 28.",
        "Piece",
        &pieces,
    );
}

fn gamma(listing: &mut Listing, precision: Precision) {
    let constant = (precision.pi() * 2.0).apply("log") / 2.0;
    listing.wide("HALF_LN_TWO_PI", "`ln √(2π)`.", &constant);
    let series = fit(precision, 0.0..1.0 / 64.0, 8, |square| {
        let z = square.apply("rec_sqrt");
        let rest = z.apply("lgamma") - &((&z - 0.5) * &z.apply("log") - &z + &constant);
        (rest * &z * 12.0 - 1.0) / 12.0 / square
    });
    listing.numbers(
        "STIRLING",
        "What follows `1 / 12z` in Stirling's series, times `z³`, in `1/z² ≤ 1/64`.",
        &series,
    );

    // Each negative zero lies about 1/n! from the pole at −n.
    let negative = (5..34u32).map(|half| {
        let (pole, side) = (half / 2, if half % 2 == 1 { -1.0 } else { 1.0 });
        let distance = precision.number(1.0) / (1..=pole).map(f64::from).product::<f64>();
        let step = |x: Big, _| &x - &(x.apply("lgamma") / &x.apply("digamma"));
        (0..12).fold(distance * side - f64::from(pole), step).to_f64()
    });
    let zeros: Vec<f64> = [2.0, 1.0].into_iter().chain(negative).collect();
    let radii: Vec<f64> = zeros.iter().map(|x| (x - x.round().min(0.0)).abs() / 16.0).collect();
    let around = |(&zero, &radius)| {
        piece(precision, zero, radius, |x| x.apply("lgamma"), |x| x.apply("digamma"))
    };
    listing.numbers(
        "LN_GAMMA_ZEROS",
        "The values nearest to the zeros of `ln |Γ|`, down to −16.",
        &zeros,
    );
    listing.numbers("LN_GAMMA_RADII", "A sixteenth of the way from each to a pole.", &radii);
    let pieces: Vec<String> = zeros.iter().zip(&radii).map(around).collect();
    listing.array("LN_GAMMA_PIECES", "`ln |Γ|` within that distance of each.", "Piece", &pieces);
}
