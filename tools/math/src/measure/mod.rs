//! Measures errors against MPFR, in units of the last place (ULP) of the exact result.

mod catalogue;
mod exhaustive;
mod inputs;
mod sampled;
mod screen;
mod tally;
mod width;

pub use catalogue::{FUNCTIONS, Function};
pub use exhaustive::sweep;
pub use inputs::{hard_inputs, random_inputs};
pub use sampled::sample;
pub use tally::Tally;
pub use width::Width;
