//! Brings values of any type to one word, so that one kernel can return many.

use core::cmp::Ordering;
use isokern::gpu_hd;

#[gpu_hd]
pub trait Digest {
    /// For a number, its bits.
    fn digest(self) -> u64;
}

/// Changes whenever one of its arguments does.
#[gpu_hd]
pub fn mix(so_far: u64, next: u64) -> u64 {
    (so_far ^ (so_far >> 29)).wrapping_mul(0x9E37_79B9_7F4A_7C15).wrapping_add(next)
}

/// The digest of all the items, in order.
#[gpu_hd]
pub fn sequence<I: IntoIterator<Item: Digest>>(items: I) -> u64 {
    let mut digest = 1;
    for item in items {
        digest = mix(digest, item.digest());
    }
    digest
}

macro_rules! digests {
    ($([$($generics:tt)*] $Type:ty: |$value:pat_param| $digest:expr;)*) => {$(
        #[gpu_hd]
        impl<$($generics)*> Digest for $Type {
            fn digest(self) -> u64 {
                let $value = self;
                $digest
            }
        }
    )*};
}

digests! {
    [] f32: |value| value.to_bits() as u64;
    [] f64: |value| value.to_bits();
    [] (): |_| 0;
    [] Ordering: |value| value as u64;
    [T: Digest + Copy] &T: |value| T::digest(*value);
    [T: Digest + Copy] &[T]: |values| sequence(values);
    [T: Digest, const N: usize] [T; N]: |values| sequence(values);
    [A: Digest, B: Digest] (A, B): |(a, b)| mix(a.digest(), b.digest());
    [A: Digest, B: Digest, C: Digest] (A, B, C): |(a, b, c)| mix((a, b).digest(), c.digest());
    [A: Digest, B: Digest, C: Digest, D: Digest] (A, B, C, D): |(a, b, c, d)| ((a, b), (c, d)).digest();
    [T: Digest] Option<T>: |option| match option {
        Some(value) => mix(1, value.digest()),
        None => 0,
    };
    [T: Digest, E: Digest] Result<T, E>: |result| match result {
        Ok(value) => mix(1, value.digest()),
        Err(error) => mix(2, error.digest()),
    };
}

macro_rules! integer_digests {
    ($($Integer:ident)*) => { digests!($([] $Integer: |value| value as u64;)*); };
}

integer_digests!(bool u8 u16 u32 u64 usize i8 i16 i32 i64 isize);
