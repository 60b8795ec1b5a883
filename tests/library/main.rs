//! What Monte Carlo code needs: random numbers, exact sums, and lists that grow.

mod distributions;
mod lists;
mod shapes;
mod streams;
mod sums;
