//! Code that is not marked, and that natively runs in place of some that is.

#![allow(dead_code, non_camel_case_types)]

use isokern::KernelHandle;
use isokern::prelude::*;

/// Each expression, of `x`, is refused with these words.
macro_rules! refused {
    ($($name:ident: |$x:ident| $body:expr => $words:literal;)*) => {$(
        #[test]
        fn $name() {
            #[kernel]
            fn case(_: Item, output: &mut u32) {
                let $x = *output;
                *output = $body;
            }

            let error = KernelHandle::of::<case>().check().unwrap_err().to_string();
            assert!(error.contains($words) && error.contains(file!()), "{error}");
        }
    )*};
}

mod types {
    use isokern::prelude::*;

    #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, DeviceType)]
    pub struct Pad(pub u32);

    #[derive(Clone, Copy, DeviceType)]
    pub struct Pair<T>(pub T);

    #[derive(Clone, Copy, DeviceType)]
    pub struct Wrapper(u32, Pad);

    impl core::ops::Deref for Wrapper {
        type Target = Pad;

        fn deref(&self) -> &Pad {
            &self.1
        }
    }

    #[gpu_hd]
    pub fn wrap(x: u32) -> Wrapper {
        let wrapper = Wrapper(7, Pad(x));
        Wrapper(wrapper.0, wrapper.1)
    }
}

use types::{Pad, Pair, wrap};

impl Pad {
    fn min(self, _: Self) -> Self {
        self
    }
}

macro_rules! methods {
    ($T:ty, $name:ident) => {
        impl $T {
            pub fn $name(self, _: Self) -> Self {
                self
            }

            pub fn weight(&self) -> u32 {
                2
            }
        }
    };
}

methods!(Pad, max);

impl Pair<u32> {
    fn clone(&self) -> Self {
        Self(0)
    }
}

#[gpu_hd]
trait Weighted {
    fn weight(&self) -> u32 {
        1
    }

    fn as_slice(&self) -> &[u32] {
        &[]
    }
}

#[gpu_hd]
impl<T> Weighted for T {}

trait Heavy {
    fn weight(&self) -> u32 {
        3
    }
}

impl Heavy for u16 {}

#[gpu_hd]
fn by_bound<T: Heavy>(value: T) -> u32 {
    value.weight()
}

#[gpu_hd]
fn by_path_to_a_bound<T: Heavy>(value: T) -> u32 {
    T::weight(&value)
}

#[derive(Clone, Copy, DeviceType)]
enum Level {
    make(u32),
}

#[gpu_hd]
impl Level {
    fn make(_: u32) -> Self {
        Self::ZERO
    }

    const ZERO: Self = Self::make(0);
}

#[derive(Clone, Copy, DeviceType)]
struct Counter(u32);

#[gpu_hd]
impl Iterator for Counter {
    type Item = u32;

    fn next(&mut self) -> Option<u32> {
        Some(self.0)
    }

    #[host_only]
    fn nth(&mut self, _: usize) -> Option<u32> {
        None
    }
}

struct Guard;

impl Drop for Guard {
    fn drop(&mut self) {
        unreachable!("the code generator made a value that it cannot use");
    }
}

mod renamed {
    pub mod cmp {
        pub use core::cmp::max as min;
    }
}

refused! {
    a_private_method_in_another_module: |x| Pad(x).min(Pad(1)).0 => "a method `min` of its own";
    a_method_that_a_macro_names: |x| Pad(x).max(Pad(1)).0 => "a method `max` of its own";
    a_method_from_a_macro_over_a_blanket_impl: |x| Pad(x).weight() => "a method `weight` of its own";
    a_method_of_one_instance: |x| Pair(x).clone().0 => "a method `clone` of its own";
    a_method_of_core_without_a_model: |x| Some(x).as_slice().len() as u32 => "`Option<u32>` has a method";
    a_method_of_a_bound: |x| by_bound(x as u16) => "among the bounds";
    a_function_of_a_bound: |x| by_path_to_a_bound(x as u16) => "Heavy>::weight";
    a_private_field_behind_deref: |x| wrap(x).0 => "cannot use this `Deref` of `Wrapper`";
    a_variant_over_a_function: |x| { let Level::make(y) = Level::make(x); y } => "hides a device function";
    an_override_for_the_host: |x| Counter(x).skip(1).next().unwrap_or(0) => "cannot be `#[host_only]`";
    a_constant_with_a_destructor: |x| { let _guard = Guard; x } => "cannot use `Guard`";
    another_function_of_core: |x| renamed::cmp::min(x, 1) => "core::cmp::max";
}

#[gpu_hd]
fn by_path(x: u32) -> [u32; 3] {
    [Ord::max(Pad(x), Pad(5)).0, Weighted::weight(&Pad(x)), in_generic_code(Pad(x))]
}

#[gpu_hd]
fn in_generic_code<T: Ord + Weighted + Copy>(value: T) -> u32 {
    value.max(value).weight()
}

#[test]
fn a_path_or_a_bound_reaches_the_trait() {
    assert_maps!(by_path, [1u32, 9], [[5, 1, 1], [9, 1, 1]]);
}

#[gpu_hd]
fn far_from_the_array(x: u32) -> [usize; 2] {
    let (mut first, mut second) = ([x; 2], [x; 2]);
    let shared = [&first, &second].iter().filter(|row| row.contains(&1)).count();
    [shared, [&mut first, &mut second].iter().filter(|row| row.contains(&9)).count()]
}

#[test]
fn a_method_of_slices_is_reached_through_three_references() {
    assert_maps!(far_from_the_array, [1u32, 9], [[2, 0], [0, 2]]);
}
