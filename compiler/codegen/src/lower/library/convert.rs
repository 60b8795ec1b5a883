//! `From` and `TryFrom`.

use crate::ir::Expr;
use crate::lower::Flow;
use crate::lower::frame::Frame;
use crate::lower::types::{Kind, Ty, scalar};
use crate::lower::value::{Value, at_most, both, equal, index};
use isokern_core::__private::Primitive;

impl Frame<'_> {
    pub fn convert_from(&mut self, value: Value, target: &Ty) -> Flow<Value> {
        if value.ty == Ty::Unknown {
            return self.unreachable();
        }
        if *target == Ty::Unknown && !matches!(value.ty, Ty::Text(_)) {
            return self.refuse(format!(
                "device code cannot use the type that `{}` is converted to; put \
                 `#[derive(DeviceType)]` on its definition",
                value.ty
            ));
        }
        if value.ty.merge(target).is_some() {
            return Ok(value);
        }
        if let Some(source) = self.overload("from", std::slice::from_ref(&value.ty), target)? {
            return self.call_overload(&source, &[value]);
        }
        match (&value.ty, target) {
            (Ty::Primitive(_), Ty::Primitive(to)) => self.cast(value, *to),
            (from, Ty::Data(to))
                if to.kind == Kind::Option && from.merge(&to.fields[0]).is_some() =>
            {
                Ok(self.some(value))
            }
            (Ty::Array(_, len), Ty::Data(to)) if to.kind == Kind::Tuple => {
                let (len, array) = (*len, self.temporary(value));
                Ok(self.tuple((0..len).map(|i| array.element(index(i)).read()).collect()))
            }
            (Ty::Data(from), Ty::Array(_, len)) if from.kind == Kind::Tuple => {
                let (ty, tuple) =
                    (Ty::Array(from.fields[0].clone().into(), *len), self.temporary(value));
                Ok(self.compose(ty, (0..*len as usize).map(|i| tuple.field(i).read()).collect()))
            }
            (from, _) => self.unmarked(&format!("From<{from}>"), target),
        }
    }

    pub(super) fn try_from(&mut self, value: Value, result: &Ty) -> Flow<Value> {
        if let Some(source) = self.overload("try_from", std::slice::from_ref(&value.ty), result)? {
            return self.call_overload(&source, &[value]);
        }
        let Ty::Data(result) = result else { return self.internal("a `Result` was expected") };
        let value = self.settle(value);
        let (fits, converted) = match (&value.ty, &result.fields[0]) {
            (&Ty::Primitive(from), &Ty::Primitive(to)) => {
                (in_range(from, &value.expr, to), self.cast(value, to)?)
            }
            (Ty::Reference { target, .. }, &Ty::Array(_, len))
                if matches!(**target, Ty::Slice(_)) =>
            {
                let slice = self.follow(value);
                let elements = (0..len).map(|i| slice.element(index(i)).read()).collect();
                let array =
                    self.compose(Ty::Array(slice.element(index(0)).ty.into(), len), elements);
                (equal(slice.length(), index(len)), array)
            }
            (_, Ty::Reference { .. }) => {
                return self.refuse("device code cannot borrow a slice as an array; convert it to an array by value");
            }
            (from, to) => {
                return self.refuse(format!(
                    "device code has no `TryFrom<{from}>` for `{to}`; put `#[gpu_hd]` on the `impl`"
                ));
            }
        };
        let ok = self.variant(result, 0, vec![converted]);
        let (Ty::Data(result), error) = (&ok.ty, self.zero(&result.fields[1])) else {
            return self.internal("a `Result` was expected");
        };
        let failed = self.variant(result, 1, vec![error]);
        Ok(Value { expr: Expr::select(fits, ok.expr, failed.expr), ty: ok.ty })
    }
}

/// Whether a number of the type `from` is also one of the type `to`.
fn in_range(from: Primitive, value: &Expr, to: Primitive) -> Expr {
    let limits = |ty: Primitive| {
        let ty = scalar(ty);
        let most = i128::from(ty.mask() >> u32::from(ty.is_signed()));
        (if ty.is_signed() { -most - 1 } else { 0 }, most)
    };
    if scalar(to).is_float() || from == Primitive::Bool {
        return Expr::TRUE;
    }
    let ((own_least, own_most), (least, most)) = (limits(from), limits(to));
    let bound = |limit: i128| Value::literal(from, limit as u64).expr;
    let above = if own_least < least { at_most(bound(least), value.clone()) } else { Expr::TRUE };
    both(above, if own_most > most { at_most(value.clone(), bound(most)) } else { Expr::TRUE })
}
