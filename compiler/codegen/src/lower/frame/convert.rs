//! Rust's coercions, and the meeting of branches.

use super::Frame;
use crate::ir::Expr;
use crate::lower::Flow;
use crate::lower::types::Ty;
use crate::lower::value::{TypedPlace, Value, index};
use rustc_hash::FxHashMap;

/// The types that earlier attempts at a function found for its joins, by their syntax's address.
pub type Joins = FxHashMap<usize, Ty>;

/// Where values from several branches become one.
#[derive(Clone)]
pub struct Join {
    key: usize,
    pub expected: Option<Ty>,
    /// The type, once a value has arrived.
    pub ty: Option<Ty>,
    place: Option<TypedPlace>,
}

impl Join {
    pub fn new<T>(syntax: &T, expected: Option<&Ty>) -> Self {
        let key = std::ptr::from_ref(syntax).addr();
        Self { key, expected: expected.cloned(), ty: None, place: None }
    }
}

impl Frame<'_> {
    /// Dereferences and unsizes a reference as Rust does where `expected` is asked for.
    pub fn coerce(&mut self, value: Value, expected: &Ty) -> Value {
        let Ty::Reference { mutable, target } = expected else { return value };
        if value.ty.depth() < expected.depth() {
            return value;
        }
        let mut place = self.follow(value);
        while place.ty.depth() > target.depth() {
            place = self.follow(place.read());
        }
        if matches!((&place.ty, &**target), (Ty::Array(..), Ty::Slice(_))) {
            place = place.as_slice();
        }
        self.borrow(&place, *mutable)
    }

    /// Coerces, and fills in what `expected` knows of the type and the value does not.
    pub fn convert(&mut self, value: Value, expected: &Ty) -> Flow<Value> {
        let value = self.coerce(value, expected);
        match value.ty.merge(expected) {
            Some(ty) => self.widen(value, &ty),
            None if value.ty.depth() == 1
                && value.ty.peeled().is_user()
                && expected.depth() > 0 =>
            {
                let mutable = expected.is_mutable_reference();
                let target = self.through_deref(&self.follow(value), mutable)?;
                let reference = self.borrow(&target, mutable);
                self.convert(reference, expected)
            }
            None => self.mismatch(&value.ty, expected),
        }
    }

    /// Like `convert`, for a place whose type is fixed.
    pub fn store(&mut self, place: &TypedPlace, value: Value) -> Flow<()> {
        let value = self.convert(value, &place.ty)?;
        if self.ir_type(&value.ty) != self.ir_type(&place.ty) {
            return self.refuse(format!(
                "the type `{}` was first seen as `{}`; give its parameters the bound `DeviceType`",
                value.ty, place.ty
            ));
        }
        self.set(place, value.expr);
        Ok(())
    }

    /// rustc has accepted the code, so it has made a coercion that devices lack.
    fn mismatch<T>(&self, found: &Ty, expected: &Ty) -> Flow<T> {
        let is_callable = |ty: &Ty| matches!(ty.peeled(), Ty::Closure(_) | Ty::Function(_));
        if is_callable(found) || is_callable(expected) {
            self.refuse("device code cannot choose between functions; call each in its own branch")
        } else if matches!(found, Ty::Text(_)) {
            self.refuse("device code has no strings; use an enum")
        } else {
            self.refuse(format!(
                "device code cannot turn `{found}` into `{expected}` here; write `&*x`, or call a \
                 method"
            ))
        }
    }

    /// Gives a value a type that differs from its own only in what is unknown of that.
    fn widen(&mut self, value: Value, ty: &Ty) -> Flow<Value> {
        let lowered = self.ir_type(ty);
        if self.ir_type(&value.ty) == lowered {
            return Ok(Value { ty: ty.clone(), expr: value.expr });
        }
        // No value of an unknown type exists, so such a part holds nothing to keep.
        if matches!(value.expr, Expr::Zero(_)) || *value.ty.peeled() == Ty::Unknown {
            return Ok(self.zero(ty));
        }
        let source = self.temporary(value);
        let mut parts = Vec::new();
        match ty {
            Ty::Array(element, len) => {
                for position in 0..*len {
                    parts.push(self.widen(source.element(index(position)).read(), element)?.expr);
                }
            }
            Ty::Data(_) | Ty::Iterator(..) => {
                parts.extend(ty.as_data().and_then(|data| data.tag()).map(|_| source.tag()));
                for (position, field) in ty.fields().iter().enumerate() {
                    parts.push(self.widen(source.field(position).read(), field)?.expr);
                }
            }
            _ => {
                return self
                    .refuse(format!("`{ty}` needs the bound `DeviceType` on its parameters"));
            }
        }
        Ok(Value { ty: ty.clone(), expr: Expr::Compose(lowered, parts) })
    }

    /// Gives a value the join's type. If that must change, the function will be lowered again.
    pub fn arrive(&mut self, join: &mut Join, mut value: Value) -> Flow<Value> {
        if let Some(expected) = &join.expected {
            value = self.coerce(value, expected);
        }
        let so_far = join.ty.as_ref().or(self.joins.get(&join.key)).unwrap_or(&value.ty);
        let Some(ty) = so_far.join(&value.ty) else { return self.mismatch(&value.ty, so_far) };
        if join.ty.as_ref().is_some_and(|earlier| *earlier != ty) {
            self.joins.insert(join.key, ty.clone());
        }
        self.convert(value, join.ty.insert(ty))
    }

    /// Ends a branch with its value.
    pub fn deliver(&mut self, join: &mut Join, value: Value) -> Flow<()> {
        let value = self.arrive(join, value)?;
        if !value.ty.is_unit() {
            let place = join.place.take().unwrap_or_else(|| self.local(None, &value.ty));
            self.set(&place, value.expr);
            join.place = Some(TypedPlace { ty: value.ty, ..place });
        }
        Ok(())
    }

    /// The value that the branches have delivered.
    pub fn joined(&mut self, join: Join) -> Value {
        join.place.map_or_else(|| self.unit(), |place| place.read())
    }
}
