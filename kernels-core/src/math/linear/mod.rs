//! Vectors and matrices of a few elements, with their sizes in their types.
//!
//! Every sum runs in ascending order of its index with no fused operation, so results are fixed to
//! the bit.

mod any_symmetric;
mod elimination;
mod matrix;
mod mixed;
mod symmetric;
mod vector;

pub use any_symmetric::AnySymmetric;
pub use matrix::Matrix;
pub use symmetric::{Symmetric, Symmetric2, Symmetric3, Symmetric4, Symmetric5, Symmetric6};
pub use vector::Vector;
