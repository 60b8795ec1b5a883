//! `Default`: by a marked `impl`, or else part by part.

use crate::lower::Flow;
use crate::lower::frame::{Frame, is_zero};
use crate::lower::types::{Kind, Ty};
use crate::lower::value::{Value, index};

impl Frame<'_> {
    pub(super) fn default_of(&mut self, ty: &Ty) -> Flow<Value> {
        match ty {
            // The only references that have one are empty slices.
            Ty::Primitive(_) | Ty::Reference { .. } | Ty::Array(_, 0) => Ok(self.zero(ty)),
            Ty::Array(element, len) => {
                let (statements, value) = self.nested(|frame| frame.default_of(element))?;
                if statements.is_empty() && value.is_some_and(|value| is_zero(&value.expr)) {
                    return Ok(self.zero(ty));
                }
                let array = self.local(None, ty);
                self.count_up(index(*len), |frame, i| {
                    let value = frame.default_of(element)?;
                    frame.store(&array.element(i), value)
                })?;
                Ok(array.read())
            }
            Ty::Data(data) => {
                let variant = match &data.kind {
                    Kind::User(user) => match user.derived.default {
                        Some(variant) => variant,
                        None => {
                            return match self.overload("default", &[], ty)? {
                                Some(source) => self.call_overload(&source, &[]),
                                None => self.not_derived("Default", ty),
                            };
                        }
                    },
                    _ => 0,
                };
                let fields = data.fields_of(variant).map(|i| self.default_of(&data.fields[i]));
                let fields = fields.collect::<Flow<_>>()?;
                Ok(self.variant(data, variant, fields))
            }
            _ => self.refuse(
                "device code cannot make the default of this type; a struct or an enum needs \
                 `#[derive(DeviceType)]`, and a type parameter the bound `DeviceType`",
            ),
        }
    }
}
