//! Reads constants out of the host's memory.

use super::frame::Frame;
use super::types::{Kind, Ty, scalar};
use super::value::{TypedPlace, Value};
use super::{Flow, Stop};
use crate::Error;
use crate::ir::{self, Expr, Root, Scalar};
use isokern_core::__private::{Fact, Primitive, RangeKind, Split, Type};
use isokern_syntax::SlotId;

/// A table is printed as source text, which vendors' compilers are slow to read.
const MAX_ELEMENTS: usize = 1 << 20;

/// A constant without its types, or any references in it.
pub enum Shown {
    Scalar(u64),
    /// A variant, and its fields or elements.
    Parts(usize, Vec<Shown>),
}

type Parts = (Ty, usize, Vec<(Type, *const ())>);
type Lend = fn(&mut dyn FnMut(*const ()));

impl Frame<'_> {
    /// A constant that a device cannot use is not evaluated, since it may have a destructor.
    fn lender(&self, slot: SlotId, what: &str) -> Flow<(Type, Lend)> {
        match self.source.facts[slot.0] {
            Fact::Constant { ty, lend } => self.splitter(ty, what).map(|_| (ty, lend)),
            Fact::Variable => self.refuse(
                "this name is a new variable, but is spelled like a variant; write it in lower case",
            ),
            _ => self.internal("the slot holds no constant"),
        }
    }

    pub fn shown(&mut self, slot: SlotId) -> Flow<Shown> {
        let (ty, lend) = self.lender(slot, "this constant")?;
        let mut shown = Err(Stop::Diverged);
        // SAFETY: `lend` gives the address of a live value of the fact's type.
        lend(&mut |address| shown = unsafe { self.show_host(ty, address) });
        shown
    }

    /// # Safety
    /// `address` is that of a live value of the type `named`.
    unsafe fn show_host(&mut self, named: Type, address: *const ()) -> Flow<Shown> {
        // SAFETY: `address` is that of a live value of the type.
        let (ty, variant, parts) = unsafe { self.take_apart(named, address, "this constant") }?;
        if let Ty::Primitive(primitive) = ty {
            // SAFETY: that type is this primitive.
            return Ok(Shown::Scalar(unsafe { read_bits(primitive, address) }));
        }
        // SAFETY: each part is a live value of the type beside it.
        let parts = parts.into_iter().map(|(ty, address)| unsafe { self.show_host(ty, address) });
        let mut parts = parts.collect::<Flow<Vec<_>>>()?;
        Ok(match ty.target() {
            Some(Ty::Slice(_)) | None => Shown::Parts(variant, parts),
            Some(_) => parts.remove(0),
        })
    }

    pub fn constant(&mut self, slot: SlotId, name: &str) -> Flow<Value> {
        let (ty, lend) = self.lender(slot, &format!("`{name}`"))?;
        let mut value = Err(Stop::Diverged);
        // SAFETY: `lend` gives the address of a live value of the fact's type.
        lend(&mut |address| value = unsafe { self.read_host(ty, address, name) });
        let value = value?;
        let table = matches!(value.ty, Ty::Array(..) | Ty::Data(_)) && self.size_of(&value.ty) > 32;
        Ok(if table {
            self.promote(&value, name).map_or(value, |place| place.read())
        } else {
            value
        })
    }

    /// # Safety
    /// `address` is that of a live value of the type `named`.
    unsafe fn read_host(&mut self, named: Type, address: *const (), name: &str) -> Flow<Value> {
        // SAFETY: `address` is that of a live value of the type.
        let (ty, variant, parts) =
            unsafe { self.take_apart(named, address, &format!("`{name}`")) }?;
        if let Ty::Primitive(primitive) = ty {
            // SAFETY: that type is this primitive.
            return Ok(Value::literal(primitive, unsafe { read_bits(primitive, address) }));
        }
        // SAFETY: each part is a live value of the type beside it.
        let parts = parts.into_iter().map(|(ty, at)| unsafe { self.read_host(ty, at, name) });
        let parts = parts.collect::<Flow<_>>()?;
        self.assemble(ty, variant, parts, name)
    }

    fn splitter(&self, named: Type, what: &str) -> Flow<(Split, Vec<Type>)> {
        let advice = || {
            format!(
                "device code cannot use {what}, of type `{}`: a struct or an enum needs \
                 `#[derive(DeviceType)]`, a type parameter the bound `DeviceType`, and a \
                 constructor or a function a closure around it",
                named.name
            )
        };
        self.compiler.catalog.split(named).map_or_else(|| self.refuse(advice()), Ok)
    }

    /// A value's type, its variant, and the type and address of each of its parts.
    ///
    /// # Safety
    /// `address` is that of a live value of the type `named`.
    unsafe fn take_apart(&mut self, named: Type, address: *const (), what: &str) -> Flow<Parts> {
        let (split, part_types) = self.splitter(named, what)?;
        let (ty, mut addresses) = (self.resolve_named(named)?, Vec::new());
        // SAFETY: `address` is that of a live value of the outlined type.
        let variant = unsafe { split(address, &mut |part| addresses.push(part)) };
        if addresses.len() > MAX_ELEMENTS {
            let (location, what) = (self.location(), "the length of a constant table");
            return Err(Error::Limit { location, what, limit: MAX_ELEMENTS }.into());
        }
        let first = ty.as_data().map_or(0, |data| data.fields_of(variant).start);
        // An array, a slice or a range lists the type of its parts once.
        let types = (first..).map(|position| part_types[position.min(part_types.len() - 1)]);
        let parts = addresses.into_iter().zip(types).map(|(address, ty)| (ty, address)).collect();
        Ok((ty, variant, parts))
    }

    fn assemble(
        &mut self,
        ty: Ty,
        variant: usize,
        mut parts: Vec<Value>,
        name: &str,
    ) -> Flow<Value> {
        let target = match &ty {
            Ty::Data(data) => {
                if data.kind == Kind::Range(RangeKind::Inclusive) {
                    parts.push(Value::truth(Expr::FALSE));
                }
                return Ok(self.variant(data, variant, parts));
            }
            Ty::Reference { target, .. } => target,
            _ => return Ok(self.compose(ty, parts)),
        };
        let referent = match target.element().filter(|_| matches!(**target, Ty::Slice(_))) {
            Some(element) => {
                self.compose(Ty::Array(element.clone().into(), parts.len() as u64), parts)
            }
            None => parts.remove(0),
        };
        let place = self.promote(&referent, name).unwrap_or_else(|| self.temporary(referent));
        let reference = self.borrow(&place, false);
        Ok(self.coerce(reference, &ty))
    }

    /// A place that outlives every call, for a value that is known at compile time.
    pub fn promote(&mut self, value: &Value, name: &str) -> Option<TypedPlace> {
        let at = match &value.expr {
            Expr::Read(place) if matches!(place.root, Root::Constant(_)) => place.clone(),
            expr => {
                let ty = self.ir_type(&value.ty);
                if self.compiler.types.table.pointer_count(ty) > 0 {
                    return None;
                }
                let value = self.folded(expr)?;
                let constants = &mut self.compiler.constants;
                let known = constants.iter().find(|(_, it)| it.ty == ty && it.value == value);
                let known = known.map(|(id, _)| id);
                let id = known.unwrap_or_else(|| {
                    constants.push(ir::Constant { name: name.into(), ty, value })
                });
                ir::Place { root: Root::Constant(id), path: Vec::new() }
            }
        };
        Some(TypedPlace::new(value.ty.clone(), at))
    }

    /// The expression as literals alone, if it is made of nothing that can change.
    pub fn folded(&self, expr: &Expr) -> Option<Expr> {
        match expr {
            Expr::Literal(..) | Expr::Zero(_) => Some(expr.clone()),
            Expr::Compose(ty, parts) => Some(Expr::Compose(
                *ty,
                parts.iter().map(|part| self.folded(part)).collect::<Option<_>>()?,
            )),
            Expr::Read(ir::Place { root: Root::Constant(id), path }) if path.is_empty() => {
                Some(self.compiler.constants[*id].value.clone())
            }
            Expr::Binary(op, left, right) => fold(*op, &self.folded(left)?, &self.folded(right)?),
            _ => None,
        }
    }

    fn size_of(&mut self, ty: &Ty) -> usize {
        let ty = self.ir_type(ty);
        self.compiler.types.table.layout(ty).size
    }
}

/// # Safety
/// `address` is that of a live value of the primitive.
unsafe fn read_bits(primitive: Primitive, address: *const ()) -> u64 {
    let (mut bytes, size) = ([0; 8], scalar(primitive).size());
    // SAFETY: the value is live, and a primitive has no padding.
    bytes[..size].copy_from_slice(unsafe { std::slice::from_raw_parts(address.cast(), size) });
    u64::from_le_bytes(bytes)
}

/// The arithmetic that people write inside a borrowed table, as in `&[1.0 / 3.0, 1 << 4]`.
fn fold(op: ir::BinaryOp, left: &Expr, right: &Expr) -> Option<Expr> {
    use ir::BinaryOp::{Add, Divide, Multiply, Or, ShiftLeft, Subtract};
    let (&Expr::Literal(scalar, a), &Expr::Literal(_, b)) = (left, right) else { return None };
    macro_rules! float {
        ($Float:ident) => {{
            let (a, b) = ($Float::from_bits(a as _), $Float::from_bits(b as _));
            let results = [(Add, a + b), (Subtract, a - b), (Multiply, a * b), (Divide, a / b)];
            results.into_iter().find(|it| it.0 == op)?.1.to_bits().into()
        }};
    }
    let bits: u64 = match (scalar, op) {
        (Scalar::F32, _) => float!(f32),
        (Scalar::F64, _) => float!(f64),
        (_, Add) => a.wrapping_add(b),
        (_, Subtract) => a.wrapping_sub(b),
        (_, Multiply) => a.wrapping_mul(b),
        (_, Or) => a | b,
        (_, ShiftLeft) => a << (b % u64::from(scalar.bits())),
        _ => return None,
    };
    Some(Expr::Literal(scalar, bits & scalar.mask()))
}
