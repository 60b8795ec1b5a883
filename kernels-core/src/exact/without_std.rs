/// The exact methods that floats have only if some crate links `std`. Where they do, those win.
pub trait WithoutStd: Sized {
    fn sqrt(self) -> Self;
    fn mul_add(self, factor: Self, addend: Self) -> Self;
    fn floor(self) -> Self;
    fn ceil(self) -> Self;
    fn round(self) -> Self;
    fn round_ties_even(self) -> Self;
    fn trunc(self) -> Self;
    fn fract(self) -> Self;
    fn div_euclid(self, divisor: Self) -> Self;
    fn rem_euclid(self, divisor: Self) -> Self;
}

macro_rules! float {
    ($Float:ident, $roundeven:ident) => {
        impl WithoutStd for $Float {
            float!(@ $Float: sqrt floor ceil round trunc);

            fn mul_add(self, factor: Self, addend: Self) -> Self {
                libm::Libm::<Self>::fma(self, factor, addend)
            }

            fn round_ties_even(self) -> Self {
                libm::$roundeven(self)
            }

            fn fract(self) -> Self {
                self - WithoutStd::trunc(self)
            }

            fn div_euclid(self, divisor: Self) -> Self {
                let quotient = WithoutStd::trunc(self / divisor);
                if self % divisor < 0.0 { quotient - divisor.signum() } else { quotient }
            }

            fn rem_euclid(self, divisor: Self) -> Self {
                let remainder = self % divisor;
                if remainder < 0.0 { remainder + divisor.abs() } else { remainder }
            }
        }
    };
    (@ $Float:ident: $($name:ident)*) => {$(
        fn $name(self) -> Self {
            libm::Libm::<$Float>::$name(self)
        }
    )*};
}

float!(f32, roundevenf);
float!(f64, roundeven);
