//! The device's versions of `core`'s methods, written in device Rust.
//!
//! `#[model]` emits only a probe for each method, so no body here runs on the host, and none is
//! borrow-checked. In them `+`, `-`, `*` and the shifts wrap, while `/`, `%` and indexing are
//! checked. Each signature is that of `core`, so that rustc infers the same types in the dead copy
//! of a function as in the function. `tests/language` compares each model with `core`.

#![allow(missing_docs, reason = "each method is the one of `core` that has its name")]

mod array;
mod compare;
mod convert;
mod device;
mod float;
mod functions;
mod integer;
mod iterator;
mod number;
mod option;
mod range;
mod refused;
mod result;
mod select;
mod slice;
mod sort;
mod wrapping;

pub use array::ArrayModel;
pub use compare::{BoolModel, OrdModel, OrderingModel, PartialEqModel, PartialOrdModel};
pub use convert::DefaultModel;
pub use convert::{CloneModel, FromModel, IntoModel, NumberFunctions, TryFromModel, TryIntoModel};
pub use functions::{Functions, IteratorFunctions};
pub use iterator::{
    DoubleEndedIteratorModel, ExactSizeIteratorModel, IntoIteratorModel, IteratorModel,
    PeekableModel,
};
pub use option::{NestedOptionModel, OptionModel, OptionMutModel, OptionRefModel};
pub use range::{HalfOpenRangeModel, InclusiveRangeModel, RangeModel};
pub use refused::{IteratorRefusals, SliceRefusals};
pub use result::ResultModel;
pub use select::{Float, Integer};
pub use slice::{ChunksExactModel, SliceModel};
pub use sort::SortModel;

/// What the dead copy of a function imports.
pub mod traits {
    pub use super::DefaultModel as _;
    pub use super::float::FloatPaths as _;
    pub use super::integer::{
        ascii::AsciiPaths as _, bits::BitsPaths as _, division::DivisionPaths as _,
        overflow::OverflowPaths as _, powers::PowersPaths as _, signed::SignedPaths as _,
        unsigned::UnsignedPaths as _,
    };
    pub use super::select::{AnyFloat as _, AnyNumber as _, Otherwise as _};
    pub use super::{
        ArrayModel as _, BoolModel as _, ChunksExactModel as _, CloneModel as _,
        DoubleEndedIteratorModel as _, ExactSizeIteratorModel as _, FromModel as _,
        HalfOpenRangeModel as _, InclusiveRangeModel as _, IntoIteratorModel as _, IntoModel as _,
        IteratorModel as _, IteratorRefusals as _, NestedOptionModel as _, NumberFunctions as _,
        OptionModel as _, OptionMutModel as _, OptionRefModel as _, OrdModel as _,
        OrderingModel as _, PartialEqModel as _, PartialOrdModel as _, PeekableModel as _,
        RangeModel as _, ResultModel as _, SliceModel as _, SliceRefusals as _, SortModel as _,
        TryFromModel as _, TryIntoModel as _,
    };
}
