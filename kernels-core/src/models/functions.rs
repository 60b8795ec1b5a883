use super::device::Device;
use isokern_macros::model;

/// The free functions of `core`, other than those that make iterators.
pub enum Functions {}

#[model]
impl Functions {
    pub fn swap<T>(x: &mut T, y: &mut T) {
        let held = *x;
        *x = *y;
        *y = held;
    }

    pub fn replace<T>(dest: &mut T, src: T) -> T {
        let held = *dest;
        *dest = src;
        held
    }

    pub fn take<T: Default>(dest: &mut T) -> T {
        Functions::replace(dest, T::default())
    }

    pub fn drop<T>(_: T) {}

    pub fn min<T: Ord>(a: T, b: T) -> T {
        a.min(b)
    }

    pub fn max<T: Ord>(a: T, b: T) -> T {
        a.max(b)
    }

    pub fn from_fn<T, const N: usize, F: FnMut(usize) -> T>(mut f: F) -> [T; N] {
        let mut array: [T; N] = Device::zeroed();
        for index in 0..N {
            array[index] = f(index);
        }
        array
    }
}
