//! Quick, seeded checks of `isokern::math`. `cargo xtask math-errors` is the thorough one.

mod accuracy;
mod backends;
mod complex;
mod half;
mod linear;
mod values;
