//! The processor's floating-point mode, which a host program may have changed: one library built
//! with `-ffast-math` is enough to flush denormals in the whole process.

use std::marker::PhantomData;

/// While it lives, this thread rounds to nearest, keeps denormals and traps on nothing.
///
/// The compiler may move arithmetic across the switch, so what depends on it belongs behind a call
/// that cannot be inlined.
pub struct StandardFloatMode {
    previous: register::Bits,
    thread_bound: PhantomData<*const ()>,
}

impl StandardFloatMode {
    /// Switches to the standard mode, until the result is dropped.
    pub fn enter() -> Self {
        let previous = register::get();
        register::set(register::STANDARD);
        Self { previous, thread_bound: PhantomData }
    }
}

impl Drop for StandardFloatMode {
    fn drop(&mut self) {
        register::set(self.previous);
    }
}

#[cfg(all(target_arch = "x86_64", not(miri)))]
mod register {
    use std::arch::asm;

    pub type Bits = u32;

    /// MXCSR with its six exception masks set, and nothing else.
    pub const STANDARD: Bits = 0b11_1111 << 7;

    pub fn get() -> Bits {
        let mut bits = 0;
        // SAFETY: it writes four bytes to a local.
        unsafe { asm!("stmxcsr [{}]", in(reg) &raw mut bits, options(nostack, preserves_flags)) };
        bits
    }

    pub fn set(bits: Bits) {
        // SAFETY: the mode is the one that Rust assumes, or the one that the thread came with.
        unsafe { asm!("ldmxcsr [{}]", in(reg) &raw const bits, options(nostack)) };
    }
}

#[cfg(all(target_arch = "aarch64", not(miri)))]
mod register {
    use std::arch::asm;

    pub type Bits = u64;

    pub const STANDARD: Bits = 0;

    pub fn get() -> Bits {
        let bits;
        // SAFETY: it only reads a register.
        unsafe { asm!("mrs {}, fpcr", out(reg) bits, options(nostack, preserves_flags)) };
        bits
    }

    pub fn set(bits: Bits) {
        // SAFETY: the mode is the one that Rust assumes, or the one that the thread came with.
        unsafe { asm!("msr fpcr, {}", in(reg) bits, options(nostack)) };
    }
}

/// Elsewhere the mode is left as it is.
#[cfg(any(miri, not(any(target_arch = "x86_64", target_arch = "aarch64"))))]
mod register {
    pub type Bits = u8;

    pub const STANDARD: Bits = 0;

    pub fn get() -> Bits {
        STANDARD
    }

    pub fn set(_: Bits) {}
}
