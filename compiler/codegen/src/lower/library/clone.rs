//! `Clone`: a copy, except for the parts that have a marked `impl`.

use crate::lower::Flow;
use crate::lower::frame::Frame;
use crate::lower::types::{Kind, Ty};
use crate::lower::value::{TypedPlace, Value, equal};

impl Frame<'_> {
    pub(super) fn clone_of(&mut self, original: &TypedPlace) -> Flow<Value> {
        if is_cloned_by_copying(&original.ty) {
            return Ok(original.read());
        }
        let reference = self.borrow(original, false);
        if let Some(clone) = self.try_overloaded("clone", &[reference])? {
            return Ok(clone);
        }
        let clone = self.temporary(original.read());
        let replace = |frame: &mut Self, from: TypedPlace, to: TypedPlace| {
            let part = frame.clone_of(&from)?;
            frame.store(&to, part)
        };
        match &original.ty {
            Ty::Data(data) if !data.derives(|it| it.clone) => {
                return self.not_derived("Clone", &original.ty);
            }
            Ty::Data(data) => {
                for variant in 0..data.variants().len() {
                    self.when(original.is_variant(data, variant), |frame| {
                        data.fields_of(variant)
                            .try_for_each(|i| replace(frame, original.field(i), clone.field(i)))
                    })?;
                }
            }
            Ty::Array(..) => self.count_up(original.length(), |frame, i| {
                replace(frame, original.element(i.clone()), clone.element(i))
            })?,
            other => (0..other.fields().len())
                .try_for_each(|i| replace(self, original.field(i), clone.field(i)))?,
        }
        Ok(clone.read())
    }

    /// `clone_from`, which arrays, `Option` and `Result` pass on to their parts.
    pub(super) fn clone_into(&mut self, target: &TypedPlace, source: &TypedPlace) -> Flow<()> {
        let whole = |frame: &mut Self| {
            let clone = frame.clone_of(source)?;
            frame.store(target, clone)
        };
        if is_cloned_by_copying(&target.ty) {
            return whole(self);
        }
        match &target.ty {
            Ty::Array(..) => self.count_up(target.length(), |frame, i| {
                frame.clone_into(&target.element(i.clone()), &source.element(i))
            }),
            Ty::Data(data) if matches!(data.kind, Kind::Option | Kind::Result) => {
                let by_parts = |frame: &mut Self| {
                    (0..data.variants().len()).try_for_each(|variant| {
                        frame.when(target.is_variant(data, variant), |frame| {
                            let mut fields = data.fields_of(variant);
                            fields.try_for_each(|i| {
                                frame.clone_into(&target.field(i), &source.field(i))
                            })
                        })
                    })
                };
                self.branch(equal(target.tag(), source.tag()), by_parts, whole)
            }
            _ => {
                let arguments = [self.borrow(target, true), self.borrow(source, false)];
                if self.call_override("clone_from", &arguments)?.is_some() {
                    Ok(())
                } else {
                    whole(self)
                }
            }
        }
    }
}

pub(super) fn is_cloned_by_copying(ty: &Ty) -> bool {
    let data = ty.as_data();
    data.is_some_and(|data| ty.is_user() && data.derives(|it| it.clone_is_copy))
        || (data.is_none_or(|data| data.derives(|it| it.clone))
            && ty.element().into_iter().chain(&ty.fields()).all(is_cloned_by_copying))
}
