use super::fact::Facts;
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

/// Stands for a type parameter of a method in such an `impl`, as for the `B` of `fold`. The code
/// generator takes the real type from the values that it is given.
pub struct AnyType;

/// Compiles only if both paths name one function.
pub fn same_function<F>(_: &F, _: &F) {}

/// A type whose operators the code generator knows.
pub trait Scalar {}

impl<T: Scalar> Scalar for &T {}

macro_rules! scalars {
    // rustc may have to choose an offer before it has settled on the type of a number.
    (@ $T:ty: $($op:ident)*) => {$(
        #[diagnostic::do_not_recommend]
        impl Operator<op::$op, $T> for $T {
            fn offer(_: &mut dyn Sink) {}
        }
    )*};
    ($($T:ty)*) => {$(
        impl Scalar for $T {}
        scalars!(@ $T: PartialEq PartialOrd);
    )*};
}

scalars!(() bool u8 u16 u32 u64 usize i8 i16 i32 i64 isize f32 f64);

macro_rules! operators {
    (arithmetic: $($arithmetic:ident)*; other: $($other:ident)*;) => {
        /// One marker for each of `core`'s traits that a marked `impl` may implement.
        pub mod op {
            $(pub struct $arithmetic;)*
            $(pub struct $other;)*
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
    other: Deref DerefMut Index IndexMut PartialEq PartialOrd Ord Clone Default From TryFrom
        Iterator DoubleEndedIterator ExactSizeIterator FusedIterator IntoIterator;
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

/// One use of an operator, with the types of its operands.
pub type Operands<Op, L, R> = (Op, Slot<L>, Slot<R>);

/// The operand of a `?`, and the result of the function around it.
pub struct Propagation<A, B>(Slot<(A, B)>);

pub fn propagation<A, B>(_: Slot<A>, _: Slot<B>) -> Propagation<A, B> {
    Propagation(Slot::NEW)
}

/// A marked `impl` applies to these operands.
pub struct Offer<Op, L: ?Sized, R: ?Sized>(Slot<Operands<Op, L, R>>);

impl<Op, L: Operator<Op, R> + ?Sized, R: ?Sized> Offer<Op, L, R> {
    pub fn make(self, sink: &mut dyn Sink) {
        L::offer(sink);
    }
}

impl<Op, L: Operator<Op, R> + ?Sized, R: ?Sized> Facts for Offer<Op, L, R> {
    fn tell(to: &mut dyn FnMut(Fact)) {
        to(Fact::Offers(Some(L::offer)));
    }
}

/// None does.
pub struct Nothing;

impl Nothing {
    pub fn make(self, _: &mut dyn Sink) {}
}

impl Facts for Nothing {
    fn tell(to: &mut dyn FnMut(Fact)) {
        to(Fact::Offers(None));
    }
}

pub trait Offered<Op, L: ?Sized, R: ?Sized>: Sized {
    fn __offer(self) -> Offer<Op, L, R> {
        Offer(Slot::NEW)
    }

    fn __require(self) -> Offer<Op, L, R> {
        self.__offer()
    }
}

pub trait NoOffer: Sized {
    fn __offer(self) -> Nothing {
        Nothing
    }
}

/// Where no generic parameter can hide the `impl`, rustc reports an unmarked one.
pub trait Unmarked<Op, L: ?Sized, R: ?Sized>: Sized {
    fn __require(self) -> Nothing
    where
        L: Operator<Op, R>,
    {
        Nothing
    }
}

// `operands.__offer()` prefers these two.
impl<Op, L: Operator<Op, R> + ?Sized, R: ?Sized> Offered<Op, L, R> for Operands<Op, L, R> {}
impl<T, U, E, F> Offered<op::From, F, E> for Propagation<Result<T, E>, Result<U, F>> where
    F: Operator<op::From, E>
{
}

impl<Op, L: ?Sized, R: ?Sized> NoOffer for &Operands<Op, L, R> {}
impl<Op, L: ?Sized, R: ?Sized> Unmarked<Op, L, R> for &Operands<Op, L, R> {}
impl<A, B> NoOffer for &Propagation<A, B> {}

impl<T, E> Slot<Result<T, E>> {
    /// The type that a `try_from` with this result makes.
    pub fn converted(self) -> Slot<T> {
        Slot::NEW
    }
}

/// Offers the marked `impl`s that a type's values may need wherever they go, even into generic
/// code. The traits of `lookup` must be in scope.
#[doc(hidden)]
#[macro_export]
macro_rules! __offer_standard_traits {
    ($T:ty, $sink:ident) => {
        $crate::__offer_standard_traits!($T, $sink: PartialEq $T, PartialOrd $T, Ord (), Clone (),
            Default (), Iterator (), DoubleEndedIterator (), ExactSizeIterator (),
            FusedIterator (), IntoIterator (), Deref (), DerefMut ());
        $crate::__offer_standard_traits!(&$T, $sink: IntoIterator ());
        $crate::__offer_standard_traits!(&mut $T, $sink: IntoIterator ());
    };
    ($T:ty, $sink:ident: $($op:ident $Right:ty),*) => {$(
        (
            $crate::__private::op::$op,
            $crate::__private::Slot::<$T>::NEW,
            $crate::__private::Slot::<$Right>::NEW,
        )
            .__offer()
            .make($sink);
    )*};
}
