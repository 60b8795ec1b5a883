//! Finds the parts of a kernel's arguments that the passes treat specially.

use super::types::{Kind, Ty};
use super::value::{TypedPlace, index};
use crate::ir::{self, Entry, Expr};
use isokern_core::__private::SharedLength;
use std::any::TypeId;

pub(super) fn mark(entry: &mut Entry, arguments: &Ty) {
    // Only the paths matter, so any root will do.
    mark_within(entry, TypedPlace::new(arguments.clone(), ir::Place::pointee(Expr::FALSE)));
}

fn mark_within(entry: &mut Entry, part: TypedPlace) {
    if is_shared_length(&part.ty) {
        entry.shared_lengths.push(part.at.path.clone());
    }
    match &part.ty {
        ty if is_specialized(ty) => entry.specialized.push(part.at.path),
        ty if is_view(ty) => entry.lengths.push(part.at.field(1).path),
        Ty::Array(element, len) if holds(element, is_specialized) => {
            (0..*len).for_each(|i| mark_within(entry, part.element(index(i))));
        }
        Ty::Data(data) => (0..data.fields.len()).for_each(|i| mark_within(entry, part.field(i))),
        _ => {}
    }
}

fn is_shared_length(ty: &Ty) -> bool {
    let kind = ty.as_data().map(|data| &data.kind);
    matches!(kind, Some(Kind::User(user)) if user.id == TypeId::of::<SharedLength>())
}

fn is_view(ty: &Ty) -> bool {
    matches!(ty.target(), Some(Ty::Slice(_)))
}

/// A view's address is not known until the launch, so what holds one stays an argument.
fn is_specialized(ty: &Ty) -> bool {
    matches!(ty.as_data().map(|data| &data.kind), Some(Kind::User(user)) if user.is_specialized)
        && !holds(ty, |part| part.target().is_some())
}

fn holds(ty: &Ty, test: fn(&Ty) -> bool) -> bool {
    test(ty)
        || match ty {
            Ty::Array(element, _) => holds(element, test),
            Ty::Data(data) => data.fields.iter().any(|field| holds(field, test)),
            _ => false,
        }
}
