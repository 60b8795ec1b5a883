//! Literals, and expressions that put a value together.

use crate::ir::Expr as Ir;
use crate::lower::Flow;
use crate::lower::frame::{Frame, Join, is_zero};
use crate::lower::types::{Kind, Ty, scalar};
use crate::lower::value::{Value, index};
use isokern_core::__private::{Primitive, RangeKind};
use isokern_syntax::{Constructor, Expr, Literal, SlotId, TypeRef};

/// A longer array is filled by a loop.
const MAX_WRITTEN_OUT: u64 = 16;

impl Frame<'_> {
    pub(super) fn literal(
        &mut self,
        literal: &Literal,
        ty: &TypeRef,
        hint: Option<&Ty>,
    ) -> Flow<Value> {
        if matches!(ty, TypeRef::Expected) {
            return match hint.and_then(|it| it.peeled().as_primitive()) {
                None => self.refuse("device code cannot tell this number's type; give it a suffix"),
                expected => self.literal_as(literal, expected),
            };
        }
        let ty = self.resolve(self.source, ty)?;
        self.literal_as(literal, ty.map_or(self.cast_target, |ty| ty.as_primitive()))
    }

    /// A number takes the type if it is of the same kind, and else Rust's default.
    pub(super) fn literal_as(&mut self, literal: &Literal, ty: Option<Primitive>) -> Flow<Value> {
        let value = match (literal, ty) {
            (Literal::Bool(truth), _) => Some(Value::literal(Primitive::Bool, (*truth).into())),
            (Literal::Integer(bits), ty) => Some(Value::literal(
                ty.filter(|&it| !scalar(it).is_float()).unwrap_or(Primitive::I32),
                *bits,
            )),
            (Literal::Float(digits), Some(Primitive::F32)) => {
                digits.parse().ok().map(|x: f32| Value::literal(Primitive::F32, x.to_bits().into()))
            }
            (Literal::Float(digits), _) => {
                digits.parse().ok().map(|x: f64| Value::literal(Primitive::F64, x.to_bits()))
            }
        };
        value.map_or_else(|| self.internal("a float literal cannot be read"), Ok)
    }

    pub(super) fn tuple_expr(&mut self, parts: &[Expr], hint: Option<&Ty>) -> Flow<Value> {
        let hints = hint.map(Ty::fields).unwrap_or_default();
        let parts = self.in_order(parts.len(), |frame, i| {
            let value = frame.hinted(&parts[i], hints.get(i))?;
            Ok(frame.coerce(value, hints.get(i).unwrap_or(&Ty::Unknown)))
        })?;
        Ok(self.tuple(parts))
    }

    pub(super) fn array(
        &mut self,
        whole: &Expr,
        elements: &[Expr],
        ty: &TypeRef,
        hint: Option<&Ty>,
    ) -> Flow<Value> {
        if let Some(empty) = self.resolve(self.source, ty)? {
            return Ok(self.zero(&empty));
        }
        let hint = hint.and_then(Ty::element);
        let mut join = Join::new(whole, hint);
        let elements = self.in_order(elements.len(), |frame, i| {
            let element = frame.hinted(&elements[i], hint)?;
            frame.arrive(&mut join, element)
        })?;
        let ty = Ty::Array(join.ty.unwrap_or(Ty::Unknown).into(), elements.len() as u64);
        Ok(self.compose(ty, elements))
    }

    pub(super) fn repeated(&mut self, element: &Expr, slot: SlotId) -> Flow<Value> {
        let Ty::Array(expected, len) = self.slot_type(slot)? else {
            return self.internal("a repetition is not an array");
        };
        let element = self.expr_as(element, &expected)?;
        let ty = Ty::Array(element.ty.clone().into(), len);
        self.learn(self.source, &TypeRef::SlotId(slot), &ty);
        if is_zero(&element.expr) {
            return Ok(self.zero(&ty));
        }
        let element = self.settle(element);
        if len <= MAX_WRITTEN_OUT {
            return Ok(self.compose(ty, vec![element; len as usize]));
        }
        let array = self.local(None, &ty);
        self.count_up(index(len), |frame, i| frame.store(&array.element(i), element))?;
        Ok(array.read())
    }

    pub(super) fn build(
        &mut self,
        slot: SlotId,
        constructor: &Constructor,
        fields: &[(String, Expr)],
        rest: Option<&Expr>,
    ) -> Flow<Value> {
        let Ty::Data(data) = self.slot_type(slot)? else {
            return self.refuse(format!("`{}` needs `#[derive(DeviceType)]`", constructor.name));
        };
        let written: Vec<_> = fields.iter().map(|(name, _)| name.as_str()).collect();
        let variant = self.variant_of(&data, constructor, &written)?;
        let positions: Option<Vec<_>> =
            fields.iter().map(|(name, _)| data.field_named(variant, name)).collect();
        let Some(positions) = positions else { return self.internal("a field is not in its type") };
        let mut values =
            self.in_order(fields.len() + usize::from(rest.is_some()), |frame, i| {
                match (fields.get(i), rest) {
                    (Some((_, value)), _) => frame.expr_as(value, &data.fields[positions[i]]),
                    (None, Some(rest)) => frame.expr(rest),
                    (None, None) => frame.internal("an operand too many"),
                }
            })?;
        let base = rest.and_then(|_| values.pop()).map(|base| self.temporary(base));
        let mut ordered = Vec::new();
        for position in data.fields_of(variant) {
            let given = positions.iter().position(|&it| it == position).map(|i| values[i].clone());
            ordered.extend(given.or_else(|| base.as_ref().map(|base| base.field(position).read())));
        }
        let value = self.variant(&data, variant, ordered);
        self.learn(self.source, &TypeRef::SlotId(slot), &value.ty);
        Ok(value)
    }

    pub(super) fn range(
        &mut self,
        start: Option<&Expr>,
        end: Option<&Expr>,
        inclusive: bool,
    ) -> Flow<Value> {
        let kind = match (start, end, inclusive) {
            (Some(_), Some(_), false) => RangeKind::HalfOpen,
            (Some(_), Some(_), true) => RangeKind::Inclusive,
            (Some(_), None, _) => RangeKind::From,
            (None, Some(_), false) => RangeKind::To,
            (None, Some(_), true) => RangeKind::ToInclusive,
            (None, None, _) => RangeKind::Full,
        };
        let bounds: Vec<_> = start.into_iter().chain(end).collect();
        let bounds = self.peers(&bounds, Self::expr)?;
        Ok(self.range_of(kind, bounds))
    }

    pub fn range_of(&mut self, kind: RangeKind, mut fields: Vec<Value>) -> Value {
        fields.extend((kind == RangeKind::Inclusive).then_some(Value::truth(Ir::FALSE)));
        let types: Vec<_> = fields.iter().map(|field| field.ty.clone()).collect();
        self.compose(Ty::data(Kind::Range(kind), types), fields)
    }
}
