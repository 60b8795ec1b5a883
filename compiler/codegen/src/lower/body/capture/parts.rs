//! What a pattern, or the `..` of a struct, does with each part of a place.

use super::uses::{Access, Step};
use crate::lower::Flow;
use crate::lower::body::pattern::field_positions;
use crate::lower::frame::Frame;
use crate::lower::types::{Data, Kind, Ty};
use isokern_syntax::{BindingMode, Expr, Pattern};

#[derive(Clone)]
pub struct Part {
    /// From the variable.
    pub path: Vec<Step>,
    pub access: Access,
}

impl Part {
    pub fn overlaps(&self, path: &[Step]) -> bool {
        self.path.starts_with(path) || path.starts_with(&self.path)
    }
}

impl Frame<'_> {
    pub(super) fn find_parts(
        &mut self,
        pattern: &Pattern,
        ty: &Ty,
        path: &[Step],
        parts: &mut Vec<Part>,
    ) -> Flow<()> {
        let access = match (pattern, ty) {
            (Pattern::Wild, _) => return Ok(()),
            (Pattern::Bind(_, BindingMode::Reference { mutable: true }, _), _) => Access::Mutate,
            (Pattern::Bind(_, BindingMode::Reference { mutable: false }, _), _) => Access::Borrow,
            (Pattern::Or(_), _) => {
                return pattern
                    .children()
                    .iter()
                    .try_for_each(|it| self.find_parts(it, ty, path, parts));
            }
            (_, Ty::Reference { .. }) => Access::Snapshot,
            (Pattern::Bind(..), _) if self.source.binds(pattern) => by_value(ty),
            (Pattern::Data(constructor, fields), Ty::Data(data)) => {
                let variant = self.variant_in_pattern(data, constructor, fields)?;
                for (inner, position) in field_positions(data, variant, fields) {
                    self.find_parts(inner, &data.fields[position], &field(path, position), parts)?;
                }
                if data.tag().is_none() {
                    return Ok(());
                }
                Access::Copy
            }
            (Pattern::Slice { .. }, Ty::Array(element, _)) => {
                return pattern
                    .children()
                    .iter()
                    .try_for_each(|it| self.find_parts(it, element, path, parts));
            }
            _ => Access::Copy,
        };
        parts.push(Part { path: path.into(), access });
        if let Pattern::Bind(_, _, Some(inner)) = pattern {
            self.find_parts(inner, ty, path, parts)?;
        }
        Ok(())
    }
}

pub fn other_fields(data: &Data, written: &[(String, Expr)], path: &[Step]) -> Vec<Part> {
    let is_written = |at| written.iter().any(|(name, _)| data.field_named(0, name) == Some(at));
    let others = data.fields.iter().enumerate().filter(|&(at, _)| !is_written(at));
    others.map(|(at, ty)| Part { path: field(path, at), access: by_value(ty) }).collect()
}

fn field(path: &[Step], position: usize) -> Vec<Step> {
    [path, &[Step::Field(position)]].concat()
}

fn by_value(ty: &Ty) -> Access {
    if is_always_copy(ty) { Access::Copy } else { Access::Move }
}

fn is_always_copy(ty: &Ty) -> bool {
    match ty {
        Ty::Unknown | Ty::Primitive(_) | Ty::Function(_) | Ty::Text(_) => true,
        Ty::Reference { mutable, .. } => !mutable,
        Ty::Array(element, _) => is_always_copy(element),
        Ty::Data(data) => match &data.kind {
            Kind::User(user) => user.derived.copy,
            Kind::Range(_) => false,
            _ => data.fields.iter().all(is_always_copy),
        },
        Ty::Slice(_) | Ty::Closure(_) | Ty::Iterator(..) => false,
    }
}
