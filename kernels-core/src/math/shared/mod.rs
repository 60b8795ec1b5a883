//! What several functions have in common. Everything here works in `f64` or wider.
//!
//! Names that end in `_plain` are accurate to a few units of 2⁻⁵³ and serve the `f32` functions.
//! They have no fused operation, no table look-up and no float-to-integer cast, so loops over them
//! vectorise at every instruction set. Names that end in `_wide` are accurate to 2⁻⁵⁶ or better and
//! serve the `f64` functions. Those fuse, and every branch in them can become a select.

pub(super) mod angle;
pub(super) mod exponential;
pub(super) mod half_turns;
pub(super) mod hard_cases;
pub(super) mod logarithm;
pub(super) mod piece;
pub(super) mod quadrant;
pub(super) mod representation;
pub(super) mod series;
pub(super) mod wide;
