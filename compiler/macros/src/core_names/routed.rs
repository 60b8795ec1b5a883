//! The methods that marked functions call in isokern's own version, natively too.

/// Those of floats. Each with its count of arguments, after the receiver.
pub const UNSPECIFIED: [(&str, usize); 10] = [
    ("min", 1),
    ("max", 1),
    ("copysign", 1),
    ("total_cmp", 1),
    ("to_bits", 0),
    ("to_le_bytes", 0),
    ("to_be_bytes", 0),
    ("to_ne_bytes", 0),
    ("is_sign_negative", 0),
    ("is_sign_positive", 0),
];

/// Exact, but missing from floats unless some crate links `std`.
pub const NEED_STD: [&str; 10] = [
    "sqrt",
    "mul_add",
    "floor",
    "ceil",
    "round",
    "round_ties_even",
    "trunc",
    "fract",
    "div_euclid",
    "rem_euclid",
];

/// The sorts and searches of slices.
pub const LEFT_OPEN: [&str; 11] = [
    "sort",
    "sort_by",
    "sort_by_key",
    "sort_unstable",
    "sort_unstable_by",
    "sort_unstable_by_key",
    "is_sorted",
    "binary_search",
    "binary_search_by",
    "binary_search_by_key",
    "partition_point",
];
