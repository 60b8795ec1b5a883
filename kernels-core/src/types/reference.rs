//! References and slices.

use super::{DeviceType, Outlined, outline, split};
use crate::describe::{Examples, Shape, Sink, Type, example_in};

macro_rules! reference {
    ($Reference:ty, $shape:expr, |$value:ident| $targets:expr, |$examples:pat_param| $example:expr) => {
        // SAFETY: the parts are what it refers to.
        unsafe impl<T> Outlined for $Reference {
            fn outline(sink: &mut dyn Sink) {
                let split = split!(|$value, pass| {
                    $targets.iter().for_each(|target| pass.part::<T>(target));
                    0
                });
                outline::<Self>(sink, $shape, &[Type::identity::<T>()], split);
            }

            fn example(_: usize, $examples: &mut Examples<'_>) -> Option<Self> {
                Some($example)
            }
        }

        impl<T: DeviceType> DeviceType for $Reference {
            fn mention_parts(sink: &mut dyn Sink) {
                sink.mention(Type::full::<T>());
            }
        }
    };
}

reference!(&T, Shape::Reference { mutable: false }, |one| core::slice::from_ref::<T>(one), |it| {
    example_in(it)?.1
});
reference!(
    &mut T,
    Shape::Reference { mutable: true },
    |one| core::slice::from_ref::<T>(one),
    |it| example_in(it)?.1
);
reference!(&[T], Shape::Slice { mutable: false }, |slice| slice, |_| &mut []);
reference!(&mut [T], Shape::Slice { mutable: true }, |slice| slice, |_| &mut []);
