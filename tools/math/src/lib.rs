//! Derives the constants of `isokern_core::math`, and measures its errors. MPFR is the authority
//! for both.

mod big;
pub mod derive;
pub mod measure;
mod mpfr;

pub use big::exact_sum;
pub use mpfr::{MissingMpfr, Mpfr};
