//! The attributes and derives of isokern. Programs use them through `isokern` or `isokern-core`.
//!
//! `item` takes a marked item apart. For each function in it, `native` adjusts what rustc compiles
//! and `body` describes it for the code generator.

mod body;
mod core_names;
mod crate_index;
mod decoys;
mod derive;
mod grouping;
mod invocation;
mod item;
mod kernel;
mod lookup;
mod names;
mod native;
mod number_paths;
mod origin;
mod soa;
mod source_text;
mod tokens;

use corosensei::stack::DefaultStack;
use names::Root;
use proc_macro::TokenStream;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Mutex;

/// Defines a macro twice, since its expansion must name the crate that its user depends on.
macro_rules! attribute {
    ($(#[$doc:meta])* $name:ident, $via_isokern:ident, $expand:path) => {
        $(#[$doc])*
        #[proc_macro_attribute]
        pub fn $name(options: TokenStream, item: TokenStream) -> TokenStream {
            on_deep_stack(|| $expand(Root::Core, options.into(), item.into()))
        }

        $(#[$doc])*
        #[proc_macro_attribute]
        pub fn $via_isokern(options: TokenStream, item: TokenStream) -> TokenStream {
            on_deep_stack(|| $expand(Root::Facade, options.into(), item.into()))
        }
    };
}

macro_rules! derive {
    ($(#[$doc:meta])* $Name:ident $name:ident, $Via:ident $via_isokern:ident) => {
        $(#[$doc])*
        #[proc_macro_derive($Name, attributes(__specialized))]
        pub fn $name(item: TokenStream) -> TokenStream {
            finish(derive::parse(item.into()).and_then(|item| derive::$name(Root::Core, &item)))
        }

        $(#[$doc])*
        #[proc_macro_derive($Via)]
        pub fn $via_isokern(item: TokenStream) -> TokenStream {
            finish(derive::parse(item.into()).and_then(|item| derive::$name(Root::Facade, &item)))
        }
    };
}

attribute! {
    /// Lets device code use a function, an `impl` or a trait. It stays an ordinary Rust item.
    ///
    /// Marked functions are inlined unless they say `#[inline(never)]`. In an `impl` or a trait,
    /// `#[host_only]` leaves a method out. A trait that is implemented for slices needs
    /// `#[gpu_hd(unsized_self)]`, and then cannot be used as `dyn`.
    ///
    /// On an inline module, it marks each of those in it that has no mark and is not `#[host_only]`.
    gpu_hd, gpu_hd_via_isokern, item::host_and_device
}

attribute! {
    /// Like `#[gpu_hd]`, for code that is meant for kernels, such as code that takes a `Block`.
    ///
    /// `#[gpu_d(inline(never))]` and `#[gpu_d(inline(always))]` set inlining for printed source
    /// alone.
    gpu_d, gpu_d_via_isokern, item::device
}

attribute! {
    /// Makes a function a kernel: a type of the same name implements `Kernel`.
    ///
    /// The first parameter is an `Item`, a `Block` or a `Thread`. A block's parameters may include
    /// `#[shared] name: &mut T`, for shared memory. The rest are the arguments of the launch.
    ///
    /// The options are `block_size = N`, `fast_math`, `racy_atomics`, `unsafe(unchecked_indexing)`
    /// and `unsafe(threads)`, which a `Thread` needs. `KernelOptions` explains them.
    kernel, kernel_via_isokern, kernel::expand
}

derive! {
    /// Lets device code use a struct or an enum. If it is `Copy` and holds no reference, it can
    /// also lie in a buffer and be passed to a kernel.
    DeviceType device_type, DeviceTypeViaIsokern device_type_via_isokern
}

derive! {
    /// Lets a kernel take a struct of arguments, `Name<'a>`. The host fills in `NameHost<'a>`,
    /// which has the same fields and implements `Reborrow`.
    Arguments arguments, ArgumentsViaIsokern arguments_via_isokern
}

/// Makes a struct the description of a structure of arrays, in which each field is a column.
///
/// `#[soa(matrix)]`, `#[soa(scalar)]` and `#[soa(lists)]` mark the other kinds of member. The
/// struct takes `#[soa(alignment = BYTES)]` and `#[soa(row_derive(TRAITS))]`.
#[proc_macro_derive(Soa, attributes(soa))]
pub fn soa(item: TokenStream) -> TokenStream {
    finish(soa::derive(Root::Core, item.into()))
}

/// Makes a struct the description of a structure of arrays, in which each field is a column.
///
/// `#[soa(matrix)]`, `#[soa(scalar)]` and `#[soa(lists)]` mark the other kinds of member. The
/// struct takes `#[soa(alignment = BYTES)]` and `#[soa(row_derive(TRAITS))]`.
#[proc_macro_derive(SoaViaIsokern, attributes(soa))]
pub fn soa_via_isokern(item: TokenStream) -> TokenStream {
    finish(soa::derive(Root::Facade, item.into()))
}

/// Describes the device's version of methods that `core` defines.
#[doc(hidden)]
#[proc_macro_attribute]
pub fn model(options: TokenStream, item: TokenStream) -> TokenStream {
    finish(item::model(options.into(), item.into()))
}

/// Adds a trait of this name, through which paths reach the models of a number's methods.
#[doc(hidden)]
#[proc_macro_attribute]
pub fn by_path(name: TokenStream, item: TokenStream) -> TokenStream {
    finish(number_paths::expand(name.into(), item.into()))
}

/// The decoys for the names of `core`'s methods.
#[doc(hidden)]
#[proc_macro]
pub fn decoys_for_core(_: TokenStream) -> TokenStream {
    decoys::for_core().into()
}

/// The kernel that applies a marked function to each element, as a value.
#[doc(hidden)]
#[proc_macro]
pub fn map_kernel(function: TokenStream) -> TokenStream {
    finish(kernel::map(function.into()))
}

/// The description of a marked function, as a value.
#[doc(hidden)]
#[proc_macro]
pub fn described(function: TokenStream) -> TokenStream {
    finish(kernel::described(function.into()))
}

/// Expansion recurses as deep as expressions nest, with far larger frames than rustc's own. A few
/// hundred `else if` or `&&` would overflow its stack. Tokens cannot move to another thread.
fn on_deep_stack(expand: impl FnOnce() -> syn::Result<proc_macro2::TokenStream>) -> TokenStream {
    const BYTES: usize = 256 << 20;
    // Kept, since its pages would fault again in each expansion.
    static SPARE: Mutex<Option<DefaultStack>> = Mutex::new(None);
    let spare = SPARE.lock().ok().and_then(|mut it| it.take());
    let Ok(mut stack) = spare.map_or_else(|| DefaultStack::new(BYTES), Ok) else {
        return finish(expand());
    };
    // No unwinding may leave that stack.
    let caught = || panic::catch_unwind(AssertUnwindSafe(expand));
    let outcome = corosensei::on_stack(&mut stack, caught);
    drop(SPARE.lock().map(|mut it| it.replace(stack)));
    finish(outcome.unwrap_or_else(|it| panic::resume_unwind(it)))
}

fn finish(expansion: syn::Result<proc_macro2::TokenStream>) -> TokenStream {
    expansion.unwrap_or_else(syn::Error::into_compile_error).into()
}
