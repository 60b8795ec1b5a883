//! The types that device code may use.

mod compound;
mod layout;
mod primitive;
mod reference;
mod standard;

pub(crate) use compound::each_tuple;
pub(crate) use layout::canonicalize_bytes;
pub use layout::{Layout, Reader, Transfer, Writer};

use crate::Argument;
use crate::describe::{Examples, Outline, Shape, Sink, Split, Type, example};

/// A type that device code may use. Derive it for a struct or an enum.
#[diagnostic::on_unimplemented(
    message = "device code cannot use `{Self}`",
    label = "not a device type",
    note = "a struct or enum needs `#[derive(DeviceType)]`; in place of a heap type, use an array or a slice"
)]
pub trait DeviceType: Outlined {
    #[doc(hidden)]
    fn mention_parts(sink: &mut dyn Sink);
}

/// A [`DeviceType`] that is `Copy` and holds no reference, so that it can lie in a buffer, lie in
/// shared memory, or be passed to a kernel by value. `#[derive(DeviceType)]` implements it for
/// every type that qualifies.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot cross to a device",
    label = "not plain data",
    note = "it needs `#[derive(Clone, Copy, DeviceType)]`, and may hold no reference"
)]
pub trait Plain: Transfer + for<'a> Argument<'a, Host = Self> + 'static {}

/// What the derive asks of each field. As a bound, `Plain` itself would be ambiguous once two
/// fields name one type in different ways.
#[doc(hidden)]
pub trait PlainField: Transfer + 'static {}

impl<T: Plain> PlainField for T {}

/// A type whose outermost layer is known, whatever its generic arguments are.
///
/// # Safety
/// The outline is that of `Self`: its `split` passes on values of the types in its `parts`.
#[doc(hidden)]
#[diagnostic::on_unimplemented(
    message = "device code cannot use `{Self}`",
    label = "not a device type",
    note = "put `#[derive(DeviceType)]` on its definition"
)]
pub unsafe trait Outlined: Sized {
    fn outline(sink: &mut dyn Sink);

    /// Some value of a variant, on which the code generator can try a pattern.
    fn example(_variant: usize, _: &mut Examples<'_>) -> Option<Self> {
        None
    }
}

pub(crate) fn outline<T: Outlined>(
    sink: &mut dyn Sink,
    shape: Shape<'_>,
    parts: &[Type],
    split: Split,
) {
    let (ty, example) = (Type::identity::<T>(), example::<T>());
    let layout = core::alloc::Layout::new::<T>();
    sink.outline(&Outline {
        ty,
        shape,
        parts,
        split,
        example,
        layout,
        host_methods: &[],
        private_fields: &[],
    });
}

/// Writes a [`Split`] for `Self` from a body that sees the value and passes on its parts.
macro_rules! split {
    (|$value:pat_param, $pass:ident| $body:expr) => {
        |address: *const (), to: &mut dyn FnMut(*const ())| {
            // SAFETY: a `Split` is given the address of a live value of its type.
            let $value = unsafe { &*address.cast::<Self>() };
            #[allow(unused_mut, unused_variables, reason = "some types have no parts")]
            let mut $pass = $crate::types::Passer(to);
            $body
        }
    };
}

pub(crate) use split;

pub(crate) struct Passer<'a>(pub &'a mut dyn FnMut(*const ()));

impl Passer<'_> {
    pub fn part<T>(&mut self, part: &T) {
        self.0(core::ptr::from_ref(part).cast());
    }
}
