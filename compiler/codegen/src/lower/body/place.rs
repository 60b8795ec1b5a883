//! Expressions that name a place, and those that borrow or assign one.

use crate::lower::Flow;
use crate::lower::frame::Frame;
use crate::lower::types::Ty;
use crate::lower::value::{TypedPlace, Value};
use isokern_syntax::{Expr, ExprKind, SlotId, VariableId};

pub fn is_place(expr: &Expr) -> bool {
    matches!(
        expr.kind,
        ExprKind::Variable(_) | ExprKind::Field(..) | ExprKind::Index(..) | ExprKind::Deref(_)
    )
}

/// Tells an expression from all others.
pub fn address_of(expr: &Expr) -> usize {
    std::ptr::from_ref(expr).addr()
}

impl Frame<'_> {
    /// Any other expression gets a temporary. `mutable` tells whether the place may be written.
    pub(super) fn place(&mut self, expr: &Expr, mutable: bool) -> Flow<TypedPlace> {
        let place = self.at_line(expr.line, |frame| match &expr.kind {
            _ if let Some(place) = frame.captured.get(&address_of(expr)) => Ok(place.clone()),
            ExprKind::Variable(id) => frame.variable(*id),
            ExprKind::Field(base, name) => frame.field(base, name, mutable),
            ExprKind::Index(base, position, has_own_index) => {
                frame.indexed(base, position, *has_own_index, mutable)
            }
            ExprKind::Deref(base) => {
                let value = if is_place(base) {
                    let place = frame.place(base, mutable)?;
                    if place.ty.target().is_none() {
                        frame.overloaded_bases.insert(address_of(base));
                        return frame.through_deref(&place, mutable);
                    }
                    place.read()
                } else {
                    frame.expr(base)?
                };
                if value.ty.target().is_some() {
                    return Ok(frame.follow(value));
                }
                frame.overloaded_bases.insert(address_of(base));
                let place = frame.temporary(value);
                frame.through_deref(&place, mutable)
            }
            kind => {
                let value = frame.expr(expr)?;
                // Only an array is indexed, and so gains from staying where it is.
                let table = match (kind, &value.ty) {
                    (ExprKind::Constant(_, name), Ty::Array(..) | Ty::Data(_)) if !mutable => {
                        frame.promote(&value, name)
                    }
                    _ => None,
                };
                Ok(table.unwrap_or_else(|| frame.temporary(value)))
            }
        })?;
        if place.ty == Ty::Unknown && !mutable { self.unreachable() } else { Ok(place) }
    }

    pub(super) fn read_place(&mut self, expr: &Expr) -> Flow<Value> {
        let place = self.place(expr, false)?;
        if place.len.is_some() {
            return self.refuse(
                "device code sees a borrowed part of an array as a slice; copy its elements",
            );
        }
        Ok(place.read())
    }

    pub(super) fn variable(&mut self, id: VariableId) -> Flow<TypedPlace> {
        if let Some(slot) = self.source.constant_named(id) {
            let value = self.constant(slot, &self.source.syntax.variables[id.0].name)?;
            return Ok(self.temporary(value));
        }
        // rustc has checked that it is assigned on every path that gets here.
        self.variables.get(&id).cloned().map_or_else(|| self.unreachable(), Ok)
    }

    /// Assigns a variable, which takes the type of its first value.
    pub(super) fn bind_variable(&mut self, id: VariableId, value: Value) -> Flow<()> {
        let known = self.variables.get(&id).cloned();
        let place = known.unwrap_or_else(|| self.declare(id, &value.ty));
        self.store(&place, value)
    }

    pub(super) fn declare(&mut self, id: VariableId, ty: &Ty) -> TypedPlace {
        let place = self.local(Some(&self.source.syntax.variables[id.0].name), ty);
        self.variables.insert(id, place.clone());
        place
    }

    fn field(&mut self, base: &Expr, name: &str, mutable: bool) -> Flow<TypedPlace> {
        let (written, base) = (address_of(base), self.place(base, mutable)?);
        let position = |ty: &Ty| ty.as_data().and_then(|data| data.field_named(0, name));
        let mut base = self.peel(base);
        // rustc has found the field, so the chain ends.
        loop {
            if let Some(found) = position(&base.ty).filter(|_| self.can_see_field(&base.ty, name)) {
                return Ok(base.field(found));
            }
            self.overloaded_bases.insert(written);
            let target = self.through_deref(&base, mutable)?;
            base = self.peel(target);
        }
    }

    /// The target of a marked `impl` of `Deref`.
    pub fn through_deref(&mut self, place: &TypedPlace, mutable: bool) -> Flow<TypedPlace> {
        let (name, method) = if mutable { ("DerefMut", "deref_mut") } else { ("Deref", "deref") };
        let arguments = [self.borrow(place, mutable)];
        let reference = self.overloaded(name, method, &arguments)?;
        Ok(self.follow(reference))
    }

    fn indexed(
        &mut self,
        base: &Expr,
        position: &Expr,
        has_own_index: Option<SlotId>,
        mutable: bool,
    ) -> Flow<TypedPlace> {
        let (written, base) = (address_of(base), self.place(base, mutable)?);
        let lacks_index =
            base.ty.depth() <= 1 && has_own_index.is_some_and(|slot| !self.source.answer(slot));
        let mut base = self.peel(base);
        let is_behind_deref = lacks_index && base.ty.is_user();
        if is_behind_deref {
            self.overloaded_bases.insert(written);
            base = self.through_deref(&base, mutable)?;
        }
        let position = self.expr(position)?;
        if base.ty.element().is_some() && !position.ty.peeled().is_user() {
            return self.index(&base, position);
        }
        if is_behind_deref {
            return self.refuse(
                "through `Deref`, device code indexes only arrays and slices; write `(*x)[i]`",
            );
        }
        self.overloaded_bases.insert(written);
        let (name, method) = if mutable { ("IndexMut", "index_mut") } else { ("Index", "index") };
        let arguments = [self.borrow(&base, mutable), position];
        let reference = self.overloaded(name, method, &arguments)?;
        Ok(self.follow(reference))
    }

    pub(super) fn borrow_expr(
        &mut self,
        target: &Expr,
        mutable: bool,
        hint: Option<&Ty>,
    ) -> Flow<Value> {
        let place = if is_place(target) {
            self.place(target, mutable)?
        } else {
            let value = self.hinted(target, hint.and_then(Ty::target))?;
            // Rust gives a borrowed constant expression a static lifetime.
            let name =
                if let ExprKind::Constant(_, name) = &target.kind { name } else { "constant" };
            let promoted = if mutable { None } else { self.promote(&value, name) };
            promoted.unwrap_or_else(|| self.temporary(value))
        };
        Ok(self.borrow(&place, mutable))
    }

    pub(super) fn assign(&mut self, target: &Expr, value: &Expr) -> Flow<Value> {
        if let ExprKind::Variable(id) = target.kind
            && !self.captured.contains_key(&address_of(target))
        {
            let hint = self.variables.get(&id).map(|place| place.ty.clone());
            let value = self.hinted(value, hint.as_ref())?;
            self.bind_variable(id, value)?;
        } else {
            let hint = self.captured.get(&address_of(target)).map(|place| place.ty.clone());
            let value = self.hinted(value, hint.as_ref())?;
            let (target, value) = self.target_after(value, target)?;
            self.store(&target, value)?;
        }
        Ok(self.unit())
    }

    /// Rust evaluates the value of an assignment before its target.
    pub(super) fn target_after(
        &mut self,
        mut value: Value,
        target: &Expr,
    ) -> Flow<(TypedPlace, Value)> {
        let mark = self.mark();
        let target = self.place(target, true)?;
        self.hold(&mut value, mark);
        Ok((target, value))
    }
}
