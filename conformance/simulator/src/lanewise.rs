//! Operations that each lane does by itself. Both interpreters keep a lane's value in a `u64`.

/// The type of an operand.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Kind {
    Bool,
    Unsigned(u32),
    Signed(u32),
    Float(u32),
}

impl Kind {
    pub fn bits(self) -> u32 {
        match self {
            Self::Bool => 1,
            Self::Unsigned(bits) | Self::Signed(bits) | Self::Float(bits) => bits,
        }
    }
}

/// It is read from the low bits, and a signed integer is written with its sign extended.
pub(crate) trait Word: Copy + 'static {
    const KIND: Kind;

    fn read(word: u64) -> Self;
    fn written(self) -> u64;
}

macro_rules! words {
    ($($Type:ty: $kind:expr, $read:expr, $written:expr;)*) => {$(
        impl Word for $Type {
            const KIND: Kind = $kind;

            #[inline(always)]
            fn read(word: u64) -> Self {
                ($read)(word)
            }

            #[inline(always)]
            fn written(self) -> u64 {
                ($written)(self)
            }
        }
    )*};
}

words! {
    bool: Kind::Bool, |word| word & 1 == 1, u64::from;
    u8: Kind::Unsigned(8), |word| word as u8, u64::from;
    u16: Kind::Unsigned(16), |word| word as u16, u64::from;
    u32: Kind::Unsigned(32), |word| word as u32, u64::from;
    u64: Kind::Unsigned(64), u64::from, u64::from;
    i8: Kind::Signed(8), |word| word as i8, |it| it as u64;
    i16: Kind::Signed(16), |word| word as i16, |it| it as u64;
    i32: Kind::Signed(32), |word| word as i32, |it| it as u64;
    i64: Kind::Signed(64), |word| word as i64, |it| it as u64;
    f32: Kind::Float(32), |word| f32::from_bits(word as u32), |it: f32| it.to_bits().into();
    f64: Kind::Float(64), f64::from_bits, f64::to_bits;
}

pub(crate) const MAX_OPERANDS: usize = 4;

/// Fills its first argument from as many lanes of each operand. It must not panic on any value,
/// since it may be given those of idle lanes.
type Run = dyn Fn(&mut [u64], [&[u64]; MAX_OPERANDS]) + Send;

pub(crate) struct Operation {
    pub operands: &'static [Kind],
    pub result: Kind,
    pub run: Box<Run>,
}

/// A closure from up to four [`Word`]s to another.
pub(crate) trait Lanewise<Operands> {
    fn operation(self) -> Operation;
}

macro_rules! arities {
    ($($($Operand:ident $operand:ident)*;)*) => {$(
        impl<$($Operand: Word,)* R: Word, F> Lanewise<($($Operand,)*)> for F
        where
            F: Fn($($Operand),*) -> R + Send + 'static,
        {
            fn operation(self) -> Operation {
                let run = move |results: &mut [u64], [$($operand,)* ..]: [&[u64]; MAX_OPERANDS]| {
                    $(let $operand = &$operand[..results.len()];)*
                    for (lane, result) in results.iter_mut().enumerate() {
                        *result = self($($Operand::read($operand[lane])),*).written();
                    }
                };
                Operation { operands: &[$($Operand::KIND),*], result: R::KIND, run: Box::new(run) }
            }
        }
    )*};
}

arities! { A a; A a B b; A a B b C c; A a B b C c D d; }

/// A table from names to operations, as a function's body or a part of it. It returns on a match.
macro_rules! table {
    ($name:expr; $($pattern:pat $(if $guard:expr)? => $closure:expr,)*) => {
        match $name {
            $($pattern $(if $guard)? => return Some($crate::lanewise::Lanewise::operation($closure)),)*
            _ => {}
        }
    };
}
pub(crate) use table;

impl Operation {
    pub fn once(&self, operands: [u64; MAX_OPERANDS]) -> u64 {
        let mut result = [0];
        (self.run)(&mut result, operands.each_ref().map(std::slice::from_ref));
        result[0]
    }

    /// Passes each result through `then`.
    pub fn map(self, result: Kind, then: impl Fn(u64) -> u64 + Send + 'static) -> Self {
        let Self { operands, run, .. } = self;
        let run = move |results: &mut [u64], all: [&[u64]; MAX_OPERANDS]| {
            run(results, all);
            results.iter_mut().for_each(|word| *word = then(*word));
        };
        Self { operands, result, run: Box::new(run) }
    }

    /// Takes each subnormal `f32` that goes in or comes out for zero.
    pub fn flushing(self) -> Self {
        let Self { operands, result, .. } = self;
        let flushed = |kind: Option<&Kind>, word: u64| match kind {
            Some(Kind::Float(32)) if f32::read(word).is_subnormal() => word & 1 << 31,
            _ => word,
        };
        let run = move |results: &mut [u64], all: [&[u64]; MAX_OPERANDS]| {
            for (lane, word) in results.iter_mut().enumerate() {
                let operand =
                    |at: usize| flushed(operands.get(at), all[at].get(lane).copied().unwrap_or(0));
                *word = flushed(Some(&result), self.once(std::array::from_fn(operand)));
            }
        };
        Self { operands, result, run: Box::new(run) }
    }
}

/// The lowest `bits` of a word, extended to all of it.
#[inline]
pub(crate) fn extend(word: u64, bits: u32, is_signed: bool) -> u64 {
    match bits {
        0 => 0,
        64.. => word,
        _ if is_signed => ((word << (64 - bits)) as i64 >> (64 - bits)) as u64,
        _ => word & ((1 << bits) - 1),
    }
}

/// The lesser or the greater of two floats on either vendor's GPUs: a NaN is ignored, and `-0.0`
/// is below `0.0`.
macro_rules! extreme {
    ($a:ident, $b:ident, $wanted:ident) => {
        if $b.is_nan() || (!$a.is_nan() && $a.total_cmp(&$b).$wanted()) { $a } else { $b }
    };
}
pub(crate) use extreme;
