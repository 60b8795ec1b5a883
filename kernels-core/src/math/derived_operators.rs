//! The operators that follow from `+`, `-`, and `*` and `/` by a number.

/// `$Type` takes a number and then the constants.
macro_rules! derived_operators {
    ($Type:ident $(, $N:ident)*) => {
        derived_operators!(@assign $Type [$($N)*] AddAssign add_assign + Self);
        derived_operators!(@assign $Type [$($N)*] SubAssign sub_assign - Self);
        derived_operators!(@assign $Type [$($N)*] MulAssign mul_assign * T);
        derived_operators!(@assign $Type [$($N)*] DivAssign div_assign / T);
        derived_operators!(@left $Type [$($N)*] f32);
        derived_operators!(@left $Type [$($N)*] f64);

        #[gpu_hd]
        impl<T: Real $(, const $N: usize)*> Default for $Type<T $(, $N)*> {
            fn default() -> Self {
                Self::zero()
            }
        }
    };
    (@assign $Type:ident [$($N:ident)*] $Trait:ident $method:ident $op:tt $Other:ty) => {
        #[gpu_hd]
        impl<T: Real $(, const $N: usize)*> core::ops::$Trait<$Other> for $Type<T $(, $N)*> {
            fn $method(&mut self, other: $Other) {
                *self = *self $op other;
            }
        }
    };
    (@left $Type:ident [$($N:ident)*] $float:ident) => {
        #[gpu_hd]
        impl<$(const $N: usize),*> core::ops::Mul<$Type<$float $(, $N)*>> for $float {
            type Output = $Type<$float $(, $N)*>;

            fn mul(self, other: $Type<$float $(, $N)*>) -> $Type<$float $(, $N)*> {
                other * self
            }
        }
    };
}

use super::{Complex, Matrix, Real, Symmetric, Vector};
use crate::gpu_hd;

derived_operators!(Complex);
derived_operators!(Vector, N);
derived_operators!(Matrix, R, C);
derived_operators!(Symmetric, N, LEN);
