//! Keeps rustc's optimiser from knowing one side of a comparison of floats.
//!
//! LLVM takes `if x < 0.0 { 0.0 } else { x }` and `if x > 0.0 { x } else { 0.0 }` for the same maximum,
//! though they differ for a NaN and for `-0.0`. If one follows the other, it drops the second. That needs
//! the value that is compared to be the one that is chosen, so `<` and its kin get a copy.
//!
//! The attribute does that for users' code. In this crate, a choice between an argument and a limit must
//! either keep the argument for a NaN and a tie, as `clamp` does, or compare with `Ieee::opaque`.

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

/// The operand itself, or if it is a float, an opaque copy of it in `room`.
#[inline(always)]
pub fn compared<'a, T: ?Sized>(operand: &'a T, room: &'a mut u64) -> &'a T {
    let ty = typeid::of::<T>();
    if ty == TypeId::of::<f32>() {
        // SAFETY: `T` is `f32`.
        unsafe { copied::<T, f32>(operand, room) }
    } else if ty == TypeId::of::<f64>() {
        // SAFETY: `T` is `f64`.
        unsafe { copied::<T, f64>(operand, room) }
    } else {
        operand
    }
}

/// The same for the result of a function called `clamp`, whose comparisons may be out of reach.
#[inline(always)]
pub fn clamped<T>(result: T) -> T {
    let result = ManuallyDrop::new(result);
    // SAFETY: this moves it, or the copy of it, and nothing drops the original.
    unsafe { ptr::read(compared::<T>(&result, &mut 0)) }
}

/// # Safety
/// `T` is `F`.
#[inline(always)]
unsafe fn copied<'a, T: ?Sized, F: Ieee>(operand: &T, room: &'a mut u64) -> &'a T {
    let copy = ptr::from_mut(room).cast::<F>();
    // SAFETY: `operand` is an `F`, a `u64` has the size and alignment for one, and `&F` is `&T`.
    unsafe {
        copy.write(ptr::from_ref(operand).cast::<F>().read().opaque());
        mem::transmute_copy(&copy)
    }
}
