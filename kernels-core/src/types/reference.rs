//! References and slices.

use super::{DeviceType, Outlined, outline, split};
use crate::describe::{Shape, Sink, Type};

macro_rules! reference {
    ($Reference:ty, $shape:expr, |$value:ident| $targets:expr) => {
        // SAFETY: the parts are what it refers to.
        unsafe impl<T> Outlined for $Reference {
            fn outline(sink: &mut dyn Sink) {
                let split = split!(|$value, pass| {
                    $targets.iter().for_each(|target| pass.part::<T>(target));
                    0
                });
                outline::<Self>(sink, $shape, &[Type::identity::<T>()], split);
            }
        }

        impl<T: DeviceType> DeviceType for $Reference {
            fn mention_parts(sink: &mut dyn Sink) {
                sink.mention(Type::full::<T>());
            }
        }
    };
}

reference!(&T, Shape::Reference { mutable: false }, |one| core::slice::from_ref::<T>(one));
reference!(&mut T, Shape::Reference { mutable: true }, |one| core::slice::from_ref::<T>(one));
reference!(&[T], Shape::Slice { mutable: false }, |slice| slice);
reference!(&mut [T], Shape::Slice { mutable: true }, |slice| slice);
