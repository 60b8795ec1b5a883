use super::{SameLayout, convert};
use crate::math::F16;
use half::f16;

convert!([] f16, F16: |x| Self::from_bits(x.to_bits()), |x| Self::from_bits(x.to_bits()));

// SAFETY: both are `repr(transparent)` over any `u16`.
unsafe impl SameLayout for f16 {
    type Ours = F16;
}
