//! glam stores a matrix column by column, and aligns `Vec3A` and `Vec4` to 16 bytes.

use super::{SameLayout, convert};
use crate::math::{Matrix, Vector};

macro_rules! vectors {
    ($($Theirs:ident: $T:ty, $N:literal;)*) => {$(
        convert!([] glam::$Theirs, Vector<$T, $N>: |v| Self(v.to_array()), |v| Self::from_array(v.0));
    )*};
}

macro_rules! packed_vectors {
    ($($Theirs:ident: $T:ty, $N:literal;)*) => {$(
        vectors!($Theirs: $T, $N;);

        // SAFETY: it is `repr(C)`, and its fields are the elements in order.
        unsafe impl SameLayout for glam::$Theirs {
            type Ours = Vector<$T, $N>;
        }
    )*};
}

macro_rules! matrices {
    ($($Theirs:ident: $T:ty, $N:literal;)*) => {$(
        convert!([] glam::$Theirs, Matrix<$T, $N, $N>:
            |matrix| Self(matrix.to_cols_array_2d()).transpose(),
            |matrix| Self::from_cols_array_2d(&matrix.transpose().0));
    )*};
}

vectors!(Vec3A: f32, 3; Vec4: f32, 4;);
packed_vectors!(Vec2: f32, 2; Vec3: f32, 3; DVec2: f64, 2; DVec3: f64, 3; DVec4: f64, 4;);
matrices!(Mat2: f32, 2; Mat3: f32, 3; Mat4: f32, 4; DMat2: f64, 2; DMat3: f64, 3; DMat4: f64, 4;);
