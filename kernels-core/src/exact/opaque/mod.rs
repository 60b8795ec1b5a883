//! Keeps rustc's optimiser from dropping a choice between a float and a constant.
//!
//! LLVM takes `if x < 0.0 { 0.0 } else { x }` and `if x > 0.0 { x } else { 0.0 }` for the same maximum,
//! though they differ for a NaN and for `-0.0`. If the second follows the first, it is dropped. That
//! needs a constant on one side of the comparison, the first choice on the other, and the comparison
//! to be the whole condition. The attribute takes one of these away wherever users' code orders floats.
//!
//! In this crate, a choice between an argument and a limit must either keep the argument for a NaN and
//! a tie, which is right even if it is dropped, or compare with `Ieee::opaque`.

mod comparison;
mod constant;
mod selection;

pub use comparison::{Comparison, chosen, scrutinee};
pub use constant::{limit_in_const, passes, unfolded};
pub use selection::{Asked, MayBeRange, argument, limit, selections, tested};

use super::Ieee;
use core::any::TypeId;
use core::mem::{self, ManuallyDrop};
use core::ptr;

/// Zero, which only the linker knows. Unlike an `asm!` or a read, it lets a loop use vectors.
#[inline(always)]
pub(super) fn unknown_zero() -> u32 {
    static ANCHOR: u8 = 0;
    u32::from(ptr::from_ref(&ANCHOR).addr() == 1)
}

#[inline(always)]
fn is<T: ?Sized, U: 'static>() -> bool {
    typeid::of::<T>() == TypeId::of::<U>()
}

#[inline]
pub(super) fn is_integer<T: ?Sized>() -> bool {
    macro_rules! is_one_of {
        ($($Integer:ty)*) => { $(is::<T, $Integer>())||* };
    }
    is_one_of!(usize u32 i32 u64 u8 u16 i8 i16 i64 isize)
}

/// An opaque copy in `room`, if the value is a float.
#[inline(always)]
fn copied<'a, T: ?Sized>(value: &T, room: &'a mut u64) -> Option<&'a T> {
    #[inline(always)]
    fn copied_if<'a, T: ?Sized, F: Ieee + 'static>(value: &T, room: *mut F) -> Option<&'a T> {
        if !is::<T, F>() {
            return None;
        }
        // SAFETY: `T` is `F`, and a `u64` has the size and the alignment for one.
        unsafe {
            room.write(ptr::from_ref(value).cast::<F>().read().opaque());
            Some(mem::transmute_copy(&room))
        }
    }
    let room = ptr::from_mut(room);
    copied_if::<T, f32>(value, room.cast()).or(copied_if::<T, f64>(value, room.cast()))
}

/// The same value, with any float in it hidden. That costs a loop its vectors.
#[inline(always)]
fn through_memory<T>(value: T) -> T {
    let value = ManuallyDrop::new(value);
    // SAFETY: this moves it, since nothing drops the original.
    unsafe { ptr::read_volatile(&raw const *value) }
}
