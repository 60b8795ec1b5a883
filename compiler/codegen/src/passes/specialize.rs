//! Turns the `Specialized` parts of a kernel's arguments into literals.
//!
//! The launch interface stays as it is: the host still sends those parts, and they go unread.

use crate::SharedRoom;
use crate::ir::{Arena, Expr, Function, Inlining, Local, Module, Place, Projection, Scalar};
use crate::ir::{Statement, Type, TypeId, Types};
use isokern_core::__private::Transfer;
use std::ops::Range;

/// A value among the arguments.
struct Part {
    ty: TypeId,
    place: Place,
    /// In bytes, from the start of the arguments.
    position: usize,
}

/// The bytes of the arguments that [`specialize`] reads.
pub(super) fn byte_ranges(module: &Module) -> Vec<Range<usize>> {
    let arguments = module.functions[module.entry.function].parameters[0];
    let parts = marked_parts(module, Place::pointee(Expr::local(arguments)));
    parts
        .iter()
        .map(|part| part.position..part.position + module.types.layout(part.ty).size)
        .collect()
}

/// Puts a new entry before the old one, which then gets a copy of the arguments with literals in it.
pub(super) fn specialize(module: &mut Module, bytes: &[u8]) {
    let inner = &mut module.functions[module.entry.function];
    inner.inlining = Inlining::Always;
    let (name, location) = (inner.name.clone(), inner.location);
    let mut locals = Arena::default();
    let parameters: Vec<_> = inner
        .parameters
        .iter()
        .map(|&parameter| locals.push(inner.locals[parameter].clone()))
        .collect();
    let copy = locals.push(Local { name: None, ty: module.entry.arguments });

    let mut body =
        vec![Statement::set(copy, Expr::Read(Place::pointee(Expr::local(parameters[0]))))];
    for part in marked_parts(module, Place::local(copy)) {
        let value = literal(&module.types, &part, bytes);
        body.push(Statement::Assign(part.place, value));
    }
    let mut arguments: Vec<_> = parameters.iter().copied().map(Expr::local).collect();
    arguments[0] = Expr::Address(Place::local(copy));
    body.push(Statement::Call { result: None, function: module.entry.function, arguments });

    let inlining = Inlining::Always;
    let entry = Function { name, location, inlining, parameters, result: None, locals, body };
    module.entry.function = module.functions.push(entry);
}

/// Gives a slice of shared memory the capacity that the arguments ask for, or else a fixed one.
pub(super) fn size_shared_slice(module: &mut Module, bytes: Option<&[u8]>) -> Option<SharedRoom> {
    /// It leaves room for the collectives in the 32 KiB that every device has.
    const FIXED_BYTES: usize = 24 << 10;
    let (room, path) = module.entry.shared_room.zip(module.entry.shared_lengths.first())?;
    let position = part_at(module, Place::pointee(Expr::FALSE), path).position;
    let mut sized = module.types[room].clone();
    let Type::Struct { fields, .. } = &mut sized else { return None };
    let Type::Array { element, .. } = module.types[fields[0].ty] else { return None };
    let asked =
        bytes.map(|bytes| <[usize; 2]>::load(&bytes[position..][..size_of::<[u64; 2]>()])[1]);
    let capacity = asked.unwrap_or(FIXED_BYTES / module.types.layout(element).size).max(1);
    fields[0].ty = module.types.intern(Type::Array { element, len: capacity as u64 });
    module.types.redefine(room, sized);
    Some(SharedRoom { position, capacity })
}

fn marked_parts(module: &Module, arguments: Place) -> Vec<Part> {
    module.entry.specialized.iter().map(|path| part_at(module, arguments.clone(), path)).collect()
}

fn part_at(module: &Module, arguments: Place, path: &[Projection]) -> Part {
    let whole = Part { ty: module.entry.arguments, place: arguments, position: 0 };
    path.iter().fold(whole, |part, step| {
        let index = match *step {
            Projection::Field(index) => index,
            Projection::Element(Expr::Literal(_, index)) => index as usize,
            Projection::Element(_) => unreachable!("a marked part has a fixed place"),
        };
        part.children(&module.types).swap_remove(index)
    })
}

fn literal(types: &Types, part: &Part, bytes: &[u8]) -> Expr {
    if let Type::Scalar(scalar) = types[part.ty] {
        let mut word = [0; size_of::<u64>()];
        word[..scalar.size()].copy_from_slice(&bytes[part.position..][..scalar.size()]);
        return Expr::Literal(scalar, u64::from_le_bytes(word));
    }
    let children = part.children(types);
    if children.is_empty() {
        return Expr::Zero(part.ty);
    }
    Expr::Compose(part.ty, children.iter().map(|child| literal(types, child, bytes)).collect())
}

impl Part {
    fn children(&self, types: &Types) -> Vec<Self> {
        let child = |ty, projection, offset| {
            let mut place = self.place.clone();
            place.path.push(projection);
            Self { ty, place, position: self.position + offset }
        };
        match &types[self.ty] {
            Type::Scalar(_) | Type::Pointer(_) | Type::PointerInto(..) => Vec::new(),
            &Type::Array { element, len } => {
                let size = types.layout(element).size;
                let at = |index| Projection::Element(Expr::Literal(Scalar::U64, index));
                (0..len).map(|index| child(element, at(index), index as usize * size)).collect()
            }
            Type::Struct { fields, .. } => {
                let fields = fields.iter().zip(types.struct_layout(fields).1).enumerate();
                fields
                    .map(|(index, (field, at))| child(field.ty, Projection::Field(index), at))
                    .collect()
            }
        }
    }
}
