//! What Monte Carlo code needs: random numbers, exact sums, and lists that grow; and the primitives for bits.

mod bits;
mod distributions;
#[cfg(all(feature = "glam", feature = "half", feature = "nalgebra", feature = "num-complex"))]
mod foreign;
mod lists;
mod loops;
mod shapes;
mod shared_slices;
mod streams;
mod sums;
