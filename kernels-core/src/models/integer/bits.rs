//! Bit counts, rotations and byte order. Every device is little-endian.

use crate::models::device::Device;
use crate::models::number::Int;
use crate::models::select::Integer;
use isokern_macros::{by_path, model};

#[by_path(BitsPaths)]
#[model(of = T)]
impl<T: Int> Integer<T> {
    pub fn count_ones(self) -> u32 {
        let word: T::Word = Device::cast(self);
        if T::BITS <= 32 {
            Device::count_ones::<u32>(Device::cast(word))
        } else {
            Device::count_ones::<u64>(Device::cast(word))
        }
    }

    pub fn leading_zeros(self) -> u32 {
        let word: T::Word = Device::cast(self);
        if T::BITS <= 32 {
            Device::leading_zeros::<u32>(Device::cast(word)) + T::BITS - 32
        } else {
            Device::leading_zeros::<u64>(Device::cast(word))
        }
    }

    pub fn trailing_zeros(self) -> u32 {
        (!self & (self - T::ONE)).count_ones()
    }

    pub fn count_zeros(self) -> u32 {
        (!self).count_ones()
    }

    pub fn leading_ones(self) -> u32 {
        (!self).leading_zeros()
    }

    pub fn trailing_ones(self) -> u32 {
        (!self).trailing_zeros()
    }

    pub fn rotate_left(self, n: u32) -> T {
        let word: T::Word = Device::cast(self);
        Device::cast((word << n) | (word >> (T::BITS - n)))
    }

    pub fn rotate_right(self, n: u32) -> T {
        let word: T::Word = Device::cast(self);
        Device::cast((word >> n) | (word << (T::BITS - n)))
    }

    pub fn reverse_bits(self) -> T {
        Device::cast(Device::reverse_groups::<T::Word>(Device::cast(self), 1))
    }

    pub fn swap_bytes(self) -> T {
        Device::cast(Device::reverse_groups::<T::Word>(Device::cast(self), 8))
    }

    pub fn to_be(self) -> T {
        self.swap_bytes()
    }

    pub fn to_le(self) -> T {
        self
    }

    pub fn to_le_bytes(self) -> T::ByteArray {
        let mut bytes: T::ByteArray = Device::zeroed();
        for index in 0..T::BITS >> 3 {
            bytes[index as usize] = Device::cast(self >> (8 * index));
        }
        bytes
    }

    pub fn to_be_bytes(self) -> T::ByteArray {
        self.swap_bytes().to_le_bytes()
    }

    pub fn to_ne_bytes(self) -> T::ByteArray {
        self.to_le_bytes()
    }
}
