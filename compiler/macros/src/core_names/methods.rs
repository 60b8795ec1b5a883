//! Methods of `core`, other than those of numbers.

use proc_macro2::TokenStream;
use quote::quote;

/// Those of the prelude's traits that a type of a user's may well have.
pub const METHODS_OF_ANY_TYPE: &str =
    "clone clone_from into try_into into_iter eq ne lt le gt ge cmp partial_cmp min max clamp";

pub const TAKE_A_FUNCTION_LAST: [&str; 4] = ["map", "map_err", "map_or", "map_or_else"];

/// A `for` over what one of these gives needs no `impl` of a user's.
pub const MAKE_AN_ITERATOR: [&str; 5] = ["iter_mut", "enumerate", "rev", "step_by", "zip"];

/// Those that give an iterator over the numbers of an array, a slice or a range.
pub const LIST_NUMBERS: [&str; 4] = ["iter", "iter_mut", "rev", "step_by"];

/// The adaptors whose items are numbers if those of their source are.
pub const KEEP_NUMBERS: [&str; 6] = ["rev", "step_by", "filter", "copied", "take", "skip"];

/// Those that hand a closure each item, or a reference to it.
pub const PASS_ITEMS: [&str; 5] = ["filter", "map", "any", "all", "for_each"];

/// Those that device code often calls, by their count of arguments after the receiver. For any
/// other, a function declares its own decoy.
const COMMON: [&str; 3] = [
    "as_mut as_mut_slice as_ref as_slice by_ref clone cloned copied count cycle each_mut \
     each_ref end enumerate err first first_mut flatten fuse index into into_iter is_empty \
     is_eq is_err is_ge is_gt is_le is_lt is_ne is_none is_ok is_some is_sorted iter iter_mut \
     last last_mut len new next next_back ok peek peekable product rev reverse sort sort_unstable \
     split_first split_last start sum try_into unwrap unwrap_or_default",
    "all and and_then any binary_search binary_search_by chain chunks chunks_exact \
     chunks_exact_mut chunks_mut clone_from_slice cmp contains copy_from_slice ends_with eq \
     expect fill fill_with filter filter_map find find_map flat_map for_each ge get get_mut \
     get_or_insert get_or_insert_with get_unchecked get_unchecked_mut gt insert inspect \
     is_none_or is_ok_and is_some_and le lt map map_err map_while max_by max_by_key min_by \
     min_by_key ne nth ok_or or or_else partial_cmp partition_point position reduce replace \
     skip skip_while sort_by sort_by_key sort_unstable_by sort_unstable_by_key split_at \
     split_at_mut starts_with step_by take take_while then then_some then_with unwrap_or \
     unwrap_or_else windows xor zip",
    "binary_search_by_key copy_within fold map_or map_or_else scan swap",
];

/// Each with its count of arguments.
pub fn common_methods() -> impl Iterator<Item = (&'static str, usize)> {
    let lists = COMMON.iter().enumerate();
    let others =
        lists.flat_map(|(count, names)| names.split_whitespace().map(move |it| (it, count)));
    others.chain(super::numbers::all().map(|(name, count)| (name, count - 1)))
}

/// A kind of type that has methods of its own.
pub struct CoreType {
    /// Its variant of `CoreType` in `isokern-core`.
    pub variant: &'static str,
    /// One such type, to ask rustc about.
    pub example: &'static str,
    /// The methods that rustc cannot be asked about: those with generic parameters, those that the
    /// example lacks, and those that need `alloc`.
    pub unaskable: &'static str,
}

const fn core_type(
    variant: &'static str,
    example: &'static str,
    unaskable: &'static str,
) -> CoreType {
    CoreType { variant, example, unaskable }
}

pub const CORE_TYPES: [CoreType; 12] = [
    core_type("Float", "f32", "to_int_unchecked"),
    core_type("Byte", "u8", ""),
    core_type("Unsigned", "u32", ""),
    core_type("Signed", "i32", ""),
    core_type("Bool", "bool", "then then_some"),
    core_type(
        "Slice",
        "[u8]",
        "align_to align_to_mut array_windows as_array as_chunks as_chunks_mut as_chunks_unchecked \
         as_chunks_unchecked_mut as_flattened as_flattened_mut as_mut_array as_rchunks as_rchunks_mut \
         binary_search_by binary_search_by_key chunk_by chunk_by_mut concat connect copy_within \
         fill_with first_chunk first_chunk_mut get get_disjoint_mut get_disjoint_unchecked_mut get_mut \
         get_unchecked get_unchecked_mut into_vec is_sorted_by is_sorted_by_key join last_chunk \
         last_chunk_mut partition_point repeat rsplit rsplit_mut rsplitn rsplitn_mut \
         select_nth_unstable_by select_nth_unstable_by_key sort sort_by sort_by_cached_key sort_by_key \
         sort_unstable_by sort_unstable_by_key split split_first_chunk split_first_chunk_mut \
         split_inclusive split_inclusive_mut split_last_chunk split_last_chunk_mut split_mut split_off \
         split_off_mut splitn splitn_mut strip_prefix strip_suffix to_vec",
    ),
    core_type("Array", "[u8; 1]", "map"),
    core_type(
        "Option",
        "::core::option::Option<u8>",
        "and and_then as_deref as_deref_mut cloned copied filter flatten get_or_insert_with inspect \
         is_none_or is_some_and map map_or map_or_else ok_or ok_or_else or_else take_if transpose \
         unwrap_or_else unzip zip",
    ),
    core_type(
        "Result",
        "::core::result::Result<u8, u8>",
        "and and_then as_deref as_deref_mut cloned copied flatten inspect inspect_err is_err_and \
         is_ok_and map map_err map_or map_or_else or or_else transpose unwrap_or_else",
    ),
    core_type("Ordering", "::core::cmp::Ordering", "then_with"),
    core_type("Range", "::core::ops::Range<u8>", "contains"),
    core_type("RangeInclusive", "::core::ops::RangeInclusive<u8>", "contains"),
];

impl CoreType {
    /// A constant expression, for a module that has `lookup::fallbacks`.
    pub fn has(&self, method: &syn::Ident) -> TokenStream {
        if self.unaskable.split_whitespace().any(|name| method == name) {
            return quote!(true);
        }
        crate::lookup::is_inherent(&crate::origin::lex(self.example), method)
    }
}
