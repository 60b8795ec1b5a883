//! All that the macros know of `core` by name.
//!
//! A name only ever leads to a guess, which rustc or the code generator then checks. So what a later
//! Rust adds to `core` can make a program fail to compile, but cannot change a result.

mod functions;
mod imports;
mod methods;
mod numbers;
mod ordering;
mod routed;
#[cfg(test)]
mod toolchain;
mod traits;

pub use functions::{CONSTRUCTORS, NUMBER_FUNCTIONS, model_owner};
pub use methods::*;
pub use numbers::{gives_scalar, parameter_count};
pub use ordering::{Orders, orders};
pub use routed::{LEFT_OPEN, NEED_STD, UNSPECIFIED};
pub use traits::{CoreTrait, Operands, STEERING_TRAITS, has_model, has_parameter};

/// In the order in which the copy of a function tells what they mean there.
pub const PRIMITIVES: [&str; 13] =
    ["bool", "u8", "u16", "u32", "u64", "usize", "i8", "i16", "i32", "i64", "isize", "f32", "f64"];

pub const HEAP_TYPES: [&str; 11] = [
    "Vec",
    "VecDeque",
    "Box",
    "Rc",
    "Arc",
    "HashMap",
    "HashSet",
    "BTreeMap",
    "BTreeSet",
    "BinaryHeap",
    "String",
];

/// Whether an attribute on a function is one that rustc or a tool reads, and no macro.
pub fn leaves_the_body_alone(attribute: &syn::Path) -> bool {
    const INERT: &str = "allow automatically_derived cfg cfg_attr clippy cold coverage deny deprecated diagnostic doc \
        expect export_name forbid inline link_section must_use no_mangle rust_analyzer rustfmt \
        target_feature track_caller unsafe warn";
    attribute.segments.first().is_some_and(|first| INERT.split(' ').any(|name| first.ident == name))
}
