//! `core::num::Wrapping`. Its operators are offered as if their `impl`s were marked.

use super::device::Device;
use super::number::Int;
use crate::DeviceType;
use crate::describe::{Function, Method, Operator, Sink, op};
use core::num::Wrapping;
use isokern_macros::model;

pub enum Operators {}

/// An operand is a `Wrapping<T>` or a reference to one. That of an assignment may be a bare `T` too.
macro_rules! binary {
    ($($Op:ident $name:ident: |$a:ident, $b:ident| $value:expr;)*) => { pastey::paste! {
        #[model]
        impl Operators {$(
            pub fn $name<T: Int + DeviceType, A: DeviceType, B: DeviceType>(a: A, b: B) -> Wrapping<T> {
                let $a: T = Device::reinterpret::<A, Wrapping<T>>(a).0;
                let $b: T = Device::reinterpret::<B, Wrapping<T>>(b).0;
                Wrapping($value)
            }

            pub fn [<$name _assign>]<T: Int + DeviceType, B: DeviceType>(a: &mut Wrapping<T>, b: B) {
                *a = Operators::$name::<T, Wrapping<T>, B>(*a, b);
            }

            pub fn [<$name _bare>]<T: Int + DeviceType>(a: &mut Wrapping<T>, b: T) {
                *a = Operators::$name::<T, Wrapping<T>, Wrapping<T>>(*a, Wrapping(b));
            }
        )*}

        offer! {$(
            Wrapping<T>, $Op, Wrapping<T>: $name = $name<T, Self, Wrapping<T>>;
            Wrapping<T>, $Op, &Wrapping<T>: $name = $name<T, Self, &Wrapping<T>>;
            &Wrapping<T>, $Op, Wrapping<T>: $name = $name<T, Self, Wrapping<T>>;
            &Wrapping<T>, $Op, &Wrapping<T>: $name = $name<T, Self, &Wrapping<T>>;
            Wrapping<T>, [<$Op Assign>], Wrapping<T>: [<$name _assign>] = [<$name _assign>]<T, Self>;
            Wrapping<T>, [<$Op Assign>], &Wrapping<T>: [<$name _assign>] = [<$name _assign>]<T, &Self>;
            Wrapping<T>, [<$Op Assign>], T: [<$name _assign>] = [<$name _bare>]<T>;
        )*}
    } };
}

macro_rules! offer {
    ($($Left:ty, $Op:ident, $Right:ty: $name:ident = $model:ident<$($A:ty),*>;)*) => { pastey::paste! {$(
        #[diagnostic::do_not_recommend]
        impl<T: Int + DeviceType> Operator<op::$Op, $Right> for $Left {
            fn offer(sink: &mut dyn Sink) {
                let function = Function::probed(Operators::[<$model __marked_gpu_hd>]::<$($A),*>);
                sink.offer(Method { name: stringify!($name), operands: 2, is_generic: false, function });
            }
        }
    )*} };
}

binary! {
    Add add: |a, b| a + b;
    Sub sub: |a, b| a - b;
    Mul mul: |a, b| a * b;
    Div div: |a, b| if Device::division_overflows(a, b) { a } else { a / b };
    Rem rem: |a, b| if Device::division_overflows(a, b) { T::ZERO } else { a % b };
    BitAnd bitand: |a, b| a & b;
    BitOr bitor: |a, b| a | b;
    BitXor bitxor: |a, b| a ^ b;
}

#[model]
impl Operators {
    pub fn neg<T: Int + DeviceType>(a: Wrapping<T>) -> Wrapping<T> {
        Wrapping(T::ZERO - a.0)
    }

    pub fn not<T: Int + DeviceType>(a: Wrapping<T>) -> Wrapping<T> {
        Wrapping(!a.0)
    }

    pub fn shl<T: Int + DeviceType>(a: Wrapping<T>, amount: usize) -> Wrapping<T> {
        Wrapping(a.0 << amount as u32)
    }

    pub fn shr<T: Int + DeviceType>(a: Wrapping<T>, amount: usize) -> Wrapping<T> {
        Wrapping(a.0 >> amount as u32)
    }

    pub fn shl_assign<T: Int + DeviceType>(a: &mut Wrapping<T>, amount: usize) {
        *a = Operators::shl(*a, amount);
    }

    pub fn shr_assign<T: Int + DeviceType>(a: &mut Wrapping<T>, amount: usize) {
        *a = Operators::shr(*a, amount);
    }
}

offer! {
    Wrapping<T>, Neg, (): neg = neg<T>;
    Wrapping<T>, Not, (): not = not<T>;
    Wrapping<T>, Shl, usize: shl = shl<T>;
    Wrapping<T>, Shr, usize: shr = shr<T>;
    Wrapping<T>, ShlAssign, usize: shl_assign = shl_assign<T>;
    Wrapping<T>, ShrAssign, usize: shr_assign = shr_assign<T>;
}
