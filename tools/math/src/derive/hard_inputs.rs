//! The `f32` inputs at which an `f64` approximation is not enough.
//!
//! After a change to an `f32` function, `cargo xtask math-errors --only NAME` prints the inputs
//! that it misrounds. They belong here, as magnitudes for an odd or even function. Their results
//! come from MPFR.

pub(crate) const HARD_INPUTS: &[(&str, &[f32])] = &[
    ("exp", &[]),
    ("exp2", &[0.0029695758, -0.029743774]),
    ("expm1", &[]),
    ("ln", &[58037908.0, 1.2783784e23, 5.498306e28]),
    ("log2", &[]),
    ("log10", &[9.8848554e-33, 6.284548e-30, 1.3512416e-10]),
    (
        "ln_1p",
        &[
            -7.1525557e-7,
            7.152559e-7,
            -8.583044e-6,
            8.583093e-6,
            -0.0021787146,
            1.2783784e23,
            5.498306e28,
        ],
    ),
    ("sin", &[9830.398, 2.7897511e13, 1.4669413e22, 1.5974942e24]),
    ("cos", &[2.8616508e15, 4.439496e34]),
    ("tan", &[4.0455155, 3013.517, 3.6490214e19]),
    ("asin", &[]),
    ("acos", &[1.5893255e-8, 0.00024868647]),
    ("atan", &[0.069052]),
    ("sinh", &[0.0005589425]),
    ("cosh", &[]),
    ("tanh", &[]),
    ("asinh", &[29018954.0, 6.391892e22, 2.749153e28]),
    ("erf", &[]),
    ("erfc", &[-1.4103805e-5]),
    ("ln_gamma", &[-1.5639554e-9, 0.0038502016]),
];
