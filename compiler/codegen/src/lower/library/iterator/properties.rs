//! What an iterator's type says about how `core` runs it, and about what a program can see of that.

use super::{Form, range_kind};
use crate::lower::Flow;
use crate::lower::frame::Frame;
use crate::lower::library::clone::is_cloned_by_copying;
use crate::lower::types::Ty;
use isokern_core::__private::Adaptor::{self, *};
use isokern_core::__private::RangeKind;

pub fn adaptor_of(ty: &Ty) -> Option<Adaptor> {
    if let Ty::Iterator(adaptor, _) = ty { Some(*adaptor) } else { None }
}

/// Whether it counts off the parts of an array or a slice with a range, which is its second field.
pub fn is_counted(adaptor: Adaptor) -> bool {
    matches!(adaptor, Elements | Values | Chunks | ChunksExact | Windows)
}

/// The iterators that it draws from.
pub fn sources(ty: &Ty) -> &[Ty] {
    match ty {
        Ty::Reference { target, .. } => std::slice::from_ref(target),
        Ty::Iterator(Zip | Chain | Flatten | FlattenArrays, fields) => &fields[..2],
        Ty::Iterator(Once | Repeat | FromFn | Successors | Step(_), _) => &[],
        Ty::Iterator(adaptor, fields) if !is_counted(*adaptor) => &fields[..1],
        _ => &[],
    }
}

/// Whether it, or any iterator beneath it, is one of these.
pub fn involves(ty: &Ty, adaptors: &[Adaptor]) -> bool {
    adaptor_of(ty).is_some_and(|it| adaptors.contains(&it))
        || sources(ty).iter().any(|source| involves(source, adaptors))
}

/// Whether it is all `core`'s and borrows no iterator, so that only its closures see it work.
pub fn is_sealed(ty: &Ty) -> bool {
    (adaptor_of(ty).is_some() || range_kind(ty).is_some()) && sources(ty).iter().all(is_sealed)
}

/// Whether `zip` and `take` fetch its items by index.
pub fn is_indexed(ty: &Ty) -> bool {
    has_indices(ty) && !involves(ty, &[Values])
}

/// Whether the `fold` of `zip` may do so, which allows an array's values too if they are `Copy`.
pub fn has_indices(ty: &Ty) -> bool {
    match adaptor_of(ty) {
        Some(Map | Copied | Cloned | Enumerate | Fuse | Skip | Zip) => {
            sources(ty).iter().all(has_indices)
        }
        Some(adaptor) => is_counted(adaptor),
        None => range_kind(ty) == Some(RangeKind::HalfOpen),
    }
}

/// Whether `core` relies on its `size_hint`.
pub fn has_trusted_length(ty: &Ty) -> bool {
    match adaptor_of(ty) {
        Some(Skip | StepBy) => is_indexed(&sources(ty)[0]),
        Some(FlattenArrays) => has_trusted_length(&sources(ty)[0]),
        Some(Map | Copied | Cloned | Enumerate | Fuse | Zip | Chain | Rev | Take | Peekable) => {
            sources(ty).iter().all(has_trusted_length)
        }
        Some(adaptor) => is_counted(adaptor) || matches!(adaptor, Once | Repeat),
        None => range_kind(ty).is_some() || ty.target().is_some_and(has_trusted_length),
    }
}

/// Whether `flatten` knows it to have at most one item.
pub fn is_single(ty: &Ty) -> bool {
    match ty {
        Ty::Iterator(Values, fields) => matches!(fields[0], Ty::Array(_, 0 | 1)),
        Ty::Iterator(Map | Copied | Cloned | Filter | FilterMap, _) | Ty::Reference { .. } => {
            is_single(&sources(ty)[0])
        }
        _ => adaptor_of(ty) == Some(Once),
    }
}

/// Whether it iterates over an array, or over a slice, whose elements satisfy `holds`.
pub fn has_elements(ty: &Ty, holds: fn(&Ty) -> bool) -> bool {
    match ty {
        Ty::Iterator(Elements | Values, fields) => fields[0].peeled().element().is_some_and(holds),
        _ => false,
    }
}

impl Frame<'_> {
    /// Whether it is a `FusedIterator`, which `fuse` goes on calling after its end.
    pub(super) fn is_fused(&mut self, ty: &Ty) -> Flow<bool> {
        match self.form(ty)? {
            Form::User => self.overrides("is_fused", &ty.reference(false)),
            Form::Adaptor(Fuse | Cycle) => Ok(true),
            Form::Adaptor(FromFn | MapWhile | Scan | StepBy) => Ok(false),
            Form::Adaptor(Flatten | FlattenArrays) => self.is_fused(&sources(&sources(ty)[0])[0]),
            _ => sources(ty).iter().try_fold(true, |all, source| Ok(all && self.is_fused(source)?)),
        }
    }

    /// Whether nothing can tell how many of its items have been made.
    pub(super) fn is_inert(&self, ty: &Ty) -> bool {
        match adaptor_of(ty) {
            Some(Rev | Copied | Enumerate | Fuse | Take | Skip | StepBy | Zip | Chain) => {
                sources(ty).iter().all(|source| self.is_inert(source))
            }
            Some(Cloned) => has_elements(&sources(ty)[0], is_cloned_by_copying),
            Some(adaptor) => is_counted(adaptor) || adaptor == Once,
            None => range_kind(ty).is_some_and(|it| it != RangeKind::From || !self.checks_overflow),
        }
    }

    /// Whether a program can tell in which `Way` its items are drawn.
    pub(super) fn shows_way(&self, ty: &Ty) -> bool {
        !self.is_inert(ty) && (!is_sealed(ty) || involves(ty, &[Zip, Take]))
    }
}
