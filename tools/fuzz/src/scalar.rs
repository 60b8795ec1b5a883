use proptest::prelude::*;
use proptest::sample::select;
use std::fmt;

/// A primitive type. Its values are handled as words: integers extended, and floats as bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Scalar {
    Bool,
    U8,
    U16,
    U32,
    U64,
    Usize,
    I8,
    I16,
    I32,
    I64,
    Isize,
    F32,
    F64,
}

use Scalar::*;

impl Scalar {
    pub const ALL: [Self; 13] =
        [Bool, U8, U16, U32, U64, Usize, I8, I16, I32, I64, Isize, F32, F64];
    pub const INTEGERS: [Self; 10] = [U8, U16, U32, U64, Usize, I8, I16, I32, I64, Isize];
    pub const FLOATS: [Self; 2] = [F32, F64];

    pub fn is_float(self) -> bool {
        matches!(self, F32 | F64)
    }

    pub fn is_signed(self) -> bool {
        matches!(self, I8 | I16 | I32 | I64 | Isize)
    }

    pub fn is_unsigned(self) -> bool {
        matches!(self, U8 | U16 | U32 | U64 | Usize)
    }

    fn bits(self) -> u32 {
        match self {
            Bool => 1,
            U8 | I8 => 8,
            U16 | I16 => 16,
            U32 | I32 | F32 => 32,
            U64 | I64 | Usize | Isize | F64 => 64,
        }
    }

    /// Edge cases, small numbers and arbitrary bits.
    pub fn words(self) -> BoxedStrategy<u64> {
        if !self.is_float() {
            let top = 1_u64 << (self.bits() - 1);
            let limits = select(vec![0, u64::MAX, top, top - 1]);
            let near_power = (0..self.bits(), 0..3_u64).prop_map(|(n, d)| (1 << n) + d - 1);
            let small = (-3..9_i64).prop_map(i64::cast_unsigned);
            let unused = u64::BITS - self.bits();
            let extend = move |word: u64| match self.is_signed() {
                true => ((word << unused).cast_signed() >> unused).cast_unsigned(),
                false => word << unused >> unused,
            };
            return prop_oneof![1 => limits, 1 => near_power, 3 => small, 1 => any::<u64>()]
                .prop_map(extend)
                .boxed();
        }
        let (largest, least) = match self {
            F32 => (f32::MAX.into(), f32::from_bits(1).into()),
            _ => (f64::MAX, f64::from_bits(1)),
        };
        let special = select(vec![0.0, f64::NAN, f64::INFINITY, largest, least]);
        let power = (0..=64).prop_map(|exponent| 2_f64.powi(exponent));
        let halves = (0..12).prop_map(|count| f64::from(count) / 2.0);
        let magnitudes = prop_oneof![2 => special, 1 => power, 2 => halves, 2 => 0.0..300.0];
        let chosen = (magnitudes, select(vec![1.0, -1.0])).prop_map(move |(size, sign)| {
            let value = f64::copysign(size, sign);
            if self == F32 { (value as f32).to_bits().into() } else { value.to_bits() }
        });
        prop_oneof![6 => chosen, 1 => 0..=u64::MAX >> (u64::BITS - self.bits())].boxed()
    }

    /// A word's value, as a Rust expression.
    pub fn literal(self, word: u64) -> String {
        let digits = match self {
            Bool => return (word == 1).to_string(),
            F32 => format!("{:?}", f32::from_bits(word as u32)),
            F64 => format!("{:?}", f64::from_bits(word)),
            _ if self.is_signed() => word.cast_signed().to_string(),
            _ => word.to_string(),
        };
        match digits.as_str() {
            "NaN" => format!("{self}::NAN"),
            "inf" => format!("{self}::INFINITY"),
            "-inf" => format!("{self}::NEG_INFINITY"),
            negative if negative.starts_with('-') => format!("({negative}_{self})"),
            _ => format!("{digits}_{self}"),
        }
    }

    /// Code that turns a word into a value.
    pub fn decode(self, word: &str) -> String {
        match self {
            Bool => format!("{word} == 1_u64"),
            F32 => format!("f32::from_bits({word} as u32)"),
            F64 => format!("f64::from_bits({word})"),
            _ => format!("{word} as {self}"),
        }
    }

    /// Code that turns a value into a word.
    pub fn encode(self, value: &str) -> String {
        format!("{value}{} as u64", if self.is_float() { ".to_bits()" } else { "" })
    }
}

impl fmt::Display for Scalar {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&format!("{self:?}").to_lowercase())
    }
}
