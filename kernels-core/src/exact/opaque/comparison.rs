//! What `#[gpu_hd]` puts around `<`, `contains` and their kin.

use super::constant::KindOf;
use super::{Ieee, copied, is, is_integer, through_memory, unknown_zero};
use core::cmp::Ordering;
use core::hint::black_box;
use core::{mem, ptr};

/// One comparison. It hides an operand that is a float, and the result if floats may lie deeper.
#[derive(Default)]
pub struct Comparison {
    room: u64,
    is_safe: bool,
}

impl Comparison {
    #[inline(always)]
    pub fn new() -> Self {
        Self { room: 0, is_safe: false }
    }

    #[inline(always)]
    pub fn operand<'a, T: ?Sized>(&'a mut self, operand: &'a T) -> &'a T {
        let copy = copied(operand, &mut self.room);
        self.is_safe = copy.is_some() || is_integer::<T>();
        copy.unwrap_or(operand)
    }

    /// An argument that is not spelled `&…`, so a user's function may take it by value. If it does point
    /// to a float, that is most likely in a slice, and it is enough to hide where.
    #[inline(always)]
    pub fn argument<A>(&mut self, argument: A) -> A {
        self.is_safe = is::<A, &f32>() || is::<A, &f64>() || is::<A, &&f32>() || is::<A, &&f64>();
        if !self.is_safe {
            return argument;
        }
        // SAFETY: it is a reference, and gets back its address and its provenance.
        unsafe {
            let address = mem::transmute_copy::<A, *const u8>(&argument).expose_provenance();
            mem::transmute_copy(&ptr::with_exposed_provenance::<u8>(
                address ^ unknown_zero() as usize,
            ))
        }
    }

    /// A user's function that has the name of a comparison may give any type.
    #[inline(always)]
    pub fn result<R>(self, result: R) -> R {
        if self.is_safe {
            result
        } else if is::<R, bool>() {
            // SAFETY: `R` is `bool`.
            unsafe { mem::transmute_copy(&opaque_truth(mem::transmute_copy(&result))) }
        } else if is::<R, Option<Ordering>>() {
            through_memory(result)
        } else {
            result
        }
    }
}

/// A hidden operand, where it is also what `if` chooses. Then a minimum is still one instruction.
#[inline(always)]
pub fn chosen<T>(value: T) -> T {
    match copied(&value, &mut 0) {
        // SAFETY: it is a float, and so `Copy`.
        Some(copy) => unsafe { mem::transmute_copy(copy) },
        None => value,
    }
}

/// An `xor` would not do: a branch on a constant's would tell the optimiser what the zero is.
#[inline(always)]
fn opaque_truth(holds: bool) -> bool {
    (if holds { 3.0f32 } else { 1.0 }) > 2.0.opaque()
}

/// A number, or a reference to one, that is matched against a range with this bound.
#[inline(always)]
pub fn scrutinee<'a, T, Bound: KindOf<Bound>>(value: &'a T, _: Bound, room: &'a mut u64) -> &'a T {
    match copied(value, room) {
        Some(copy) => copy,
        None if Bound::IS_FLOAT => black_box(value),
        None => value,
    }
}
