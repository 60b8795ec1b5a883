use super::{Fact, Sink, Slot};

/// Implemented beside each marked `impl` of one of `core`'s traits, which has no room for a probe.
#[diagnostic::on_unimplemented(
    message = "device code cannot use this operator on `{Self}`",
    label = "this operator's `impl` is not marked",
    note = "put `#[gpu_hd]` on the `impl`"
)]
pub trait Operator<Op, Rhs: ?Sized> {
    fn offer(sink: &mut dyn Sink);
}

/// A type whose operators the code generator knows.
pub trait Scalar {}

impl<T: Scalar> Scalar for &T {}

macro_rules! scalars {
    ($($T:ty)*) => { $(impl Scalar for $T {})* };
}

scalars!(() bool u8 u16 u32 u64 usize i8 i16 i32 i64 isize f32 f64);

macro_rules! operators {
    (arithmetic: $($arithmetic:ident)*; other: $($other:ident)*;) => {
        /// One marker for each of `core`'s traits that a marked `impl` may implement.
        pub mod op {
            $(pub enum $arithmetic {})*
            $(pub enum $other {})*
        }

        $(#[diagnostic::do_not_recommend]
        impl<L: Scalar, R: Scalar> Operator<op::$arithmetic, R> for L {
            fn offer(_: &mut dyn Sink) {}
        })*
    };
}

operators! {
    arithmetic: Add Sub Mul Div Rem BitAnd BitOr BitXor Shl Shr Neg Not
        AddAssign SubAssign MulAssign DivAssign RemAssign
        BitAndAssign BitOrAssign BitXorAssign ShlAssign ShrAssign;
    other: Index IndexMut PartialEq PartialOrd Ord Clone From TryFrom
        Iterator DoubleEndedIterator IntoIterator;
}

impl<T, I> Operator<op::Index, I> for [T] {
    fn offer(_: &mut dyn Sink) {}
}

impl<T, I, const N: usize> Operator<op::Index, I> for [T; N] {
    fn offer(_: &mut dyn Sink) {}
}

// Indexing and comparison look through references.
macro_rules! forward {
    ($($op:ident: $Left:ty, $Right:ty;)*) => {$(
        impl<T: Operator<op::$op, R> + ?Sized, R> Operator<op::$op, $Right> for $Left {
            fn offer(sink: &mut dyn Sink) {
                T::offer(sink);
            }
        }
    )*};
}

forward! {
    Index: &T, R;
    Index: &mut T, R;
    IndexMut: &mut T, R;
    PartialEq: &T, &R;
    PartialOrd: &T, &R;
}

/// The operand types at one use of an operator.
pub struct Operands<Op, L: ?Sized, R: ?Sized>(Slot<Op>, Slot<L>, Slot<R>);

impl<Op, L: ?Sized, R: ?Sized> Operands<Op, L, R> {
    pub const NEW: Self = Self(Slot::NEW, Slot::NEW, Slot::NEW);

    pub fn of(left: Slot<L>, right: Slot<R>) -> Self {
        Self(Slot::NEW, left, right)
    }

    /// Where no generic parameter can hide the `impl`, rustc reports an unmarked one.
    pub fn required(left: Slot<L>, right: Slot<R>) -> Fact
    where
        L: Operator<Op, R>,
    {
        (&Self::of(left, right)).offers()
    }
}

/// The operand of a `?`, and the result of the function around it.
pub struct Propagation<A, B>(pub Slot<A>, pub Slot<B>);

pub trait Offered {
    fn offers(self) -> Fact;
}

pub trait NoOffer: Sized {
    fn offers(self) -> Fact {
        Fact::Offers(None)
    }
}

// `(&operands).offers()` prefers these two.
impl<Op, L: Operator<Op, R> + ?Sized, R: ?Sized> Offered for &Operands<Op, L, R> {
    fn offers(self) -> Fact {
        Fact::Offers(Some(L::offer))
    }
}

impl<T, U, E, F: Operator<op::From, E>> Offered for &Propagation<Result<T, E>, Result<U, F>> {
    fn offers(self) -> Fact {
        Fact::Offers(Some(F::offer))
    }
}

impl<Op, L: ?Sized, R: ?Sized> NoOffer for &&Operands<Op, L, R> {}
impl<A, B> NoOffer for &&Propagation<A, B> {}

impl<T, E> Slot<Result<T, E>> {
    /// The type that a `try_from` with this result makes.
    pub fn converted(self) -> Slot<T> {
        Slot::NEW
    }
}

impl Fact {
    /// Makes the offers in this fact, if it holds any.
    pub fn offer_to(self, sink: &mut dyn Sink) {
        if let Self::Offers(Some(offer)) = self {
            offer(sink);
        }
    }
}

/// Offers the marked `impl`s that a type's values may need wherever they go, even into generic
/// code. The traits of `lookup` must be in scope.
#[doc(hidden)]
#[macro_export]
macro_rules! __offer_standard_traits {
    ($T:ty, $sink:ident) => {
        $crate::__offer_standard_traits!($T, $sink: PartialEq $T, PartialOrd $T, Ord (), Clone (),
            Iterator (), DoubleEndedIterator (), IntoIterator ());
    };
    ($T:ty, $sink:ident: $($op:ident $Right:ty),*) => {$(
        (&$crate::__private::Operands::<$crate::__private::op::$op, $T, $Right>::NEW)
            .offers()
            .offer_to($sink);
    )*};
}
