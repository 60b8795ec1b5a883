//! Small programs as a new user would write them, each of a kind that once gave a wrong value, a
//! crash or a hang. Those that rustc refuses are in `tests/diagnostics`.

#[macro_use]
mod harness;
#[allow(dead_code, unused_macros, reason = "only its devices are needed")]
#[path = "../language/support.rs"]
mod support;

/// Each case gives the right result on every device, or else is refused with these words.
macro_rules! cases {
    ($($name:ident $(: $refusal:literal)?,)*) => {$(
        #[test]
        fn $name() {
            harness::run(cases::$name::run, None$(.or(Some($refusal)))?);
        }
    )*};
}

#[allow(warnings, clippy::all, reason = "the cases break conventions on purpose")]
mod cases {
    pub mod associated_field;
    pub mod big_element;
    pub mod big_local_assert_identical;
    pub mod big_local_cpu;
    pub mod big_local_opencl;
    pub mod big_local_thread;
    pub mod camel_const_pattern;
    pub mod capital_variants;
    pub mod cfg_attr_derive;
    pub mod chain_exponential;
    pub mod closure_dangling;
    pub mod closure_inference;
    pub mod closure_moved_capture;
    pub mod closure_precise_capture;
    pub mod commented_derive;
    pub mod default_frozen;
    pub mod default_panics;
    pub mod derived_clone_copy;
    pub mod enum_without_zero;
    pub mod fill_clones_last;
    pub mod flatten_not_fused;
    pub mod float_alias_paths;
    pub mod fork_after_open;
    pub mod generic_adaptor;
    pub mod host_only_override;
    pub mod inner_item_shadows;
    pub mod iter_eq_consumes;
    pub mod iter_max_uses_partial_ord;
    pub mod iterator_override;
    pub mod long_else_if;
    pub mod lowercase_const_pattern;
    pub mod lowercase_variant_pattern;
    pub mod macro_hygiene;
    pub mod mixed_atomics;
    pub mod ord_max_override;
    pub mod over_aligned_layout;
    pub mod overflow_in_dev_build;
    pub mod own_primitive_name;
    pub mod own_trait_named_index;
    pub mod own_variant_names;
    pub mod returning_atomics;
    pub mod skipped_work_ok;
    pub mod soa_nan_bytes;
    pub mod sort_by_nan;
    pub mod sort_unstable_equal_keys;
    pub mod sort_unstable_ties;
    pub mod sort_uses_cmp;
    pub mod unmarked_hides_by_path;
    pub mod unmarked_index_mut;
    pub mod unmarked_inherent_max;
    pub mod unmarked_inherent_over_trait;
    pub mod variant_alias;
    pub mod variant_named_ok;
    pub mod which_failure;
    pub mod zip_extra_item;
}

cases! {
    associated_field,
    big_element,
    big_local_assert_identical,
    big_local_cpu,
    big_local_opencl,
    big_local_thread,
    camel_const_pattern,
    capital_variants,
    chain_exponential,
    closure_dangling,
    closure_inference,
    closure_moved_capture,
    closure_precise_capture,
    derived_clone_copy,
    enum_without_zero,
    fill_clones_last,
    flatten_not_fused,
    float_alias_paths,
    fork_after_open,
    generic_adaptor,
    inner_item_shadows,
    iter_eq_consumes,
    iter_max_uses_partial_ord,
    iterator_override,
    long_else_if,
    lowercase_const_pattern,
    lowercase_variant_pattern,
    macro_hygiene,
    ord_max_override,
    over_aligned_layout,
    overflow_in_dev_build,
    own_primitive_name,
    own_trait_named_index,
    own_variant_names,
    skipped_work_ok,
    soa_nan_bytes,
    sort_by_nan,
    sort_unstable_equal_keys,
    sort_unstable_ties,
    sort_uses_cmp,
    variant_alias,
    variant_named_ok,
    which_failure,
    zip_extra_item,

    cfg_attr_derive: "cannot use this `PartialEq`",
    commented_derive: "cannot use this `PartialEq`",
    default_frozen: "cannot use this `Default`",
    default_panics: "cannot use this `Default`",
    host_only_override: "`#[host_only]`",
    mixed_atomics: "racy_atomics",
    returning_atomics: "racy_atomics",
    unmarked_hides_by_path: "hides a device function",
    unmarked_index_mut: "cannot use this `IndexMut`",
    unmarked_inherent_max: "has a method `max` of its own",
    unmarked_inherent_over_trait: "`#[gpu_hd]`",
}
