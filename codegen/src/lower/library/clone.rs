//! `Clone`: a copy, except for the parts that have a marked `impl`.

use crate::lower::Flow;
use crate::lower::frame::Frame;
use crate::lower::types::Ty;
use crate::lower::value::{Place, Value};

impl Frame<'_> {
    pub(super) fn clone_of(&mut self, original: &Place) -> Flow<Value> {
        if is_cloned_by_copying(&original.ty) {
            return Ok(original.read());
        }
        let reference = self.borrow(original, false);
        if let Some(clone) = self.try_overloaded("clone", &[reference])? {
            return Ok(clone);
        }
        let clone = self.temporary(original.read());
        let replace = |frame: &mut Self, from: Place, to: Place| {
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
}

fn is_cloned_by_copying(ty: &Ty) -> bool {
    ty.as_data().is_none_or(|data| data.derives(|it| it.clone))
        && ty.element().into_iter().chain(&ty.fields()).all(is_cloned_by_copying)
}
