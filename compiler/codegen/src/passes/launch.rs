//! Turns what the host sends into the arguments that the kernel's own entry expects.

use super::inline::Inliner;
use crate::PrintOptions;
use crate::ir::{
    Arena, BinaryOp, Expr, Field, Function, Inlining, Local, LocalId, Module, Place, Projection,
    Scalar, Statement, Type, TypeId, Types, walk_mut,
};

/// The parameters of a prepared module's entry function.
pub(crate) struct Launch<'a> {
    /// By value, with a byte offset in place of each pointer.
    pub arguments: LocalId,
    pub shared: LocalId,
    pub index: LocalId,
    pub count: LocalId,
    /// How many items the block has, in a [serial](super::serial) kernel or one with
    /// [vectors](super::vectors).
    pub share: LocalId,
    /// Points to a `u64` of shared memory, for the first thread to tell the others a value.
    pub mailbox: LocalId,
    /// One for each slot, already moved on by its offset. Those of the vectors follow.
    pub buffers: &'a [LocalId],
}

impl<'a> Launch<'a> {
    pub fn of(entry: &'a Function) -> Self {
        let [arguments, shared, index, count, share, mailbox, ref buffers @ ..] =
            entry.parameters[..]
        else {
            unreachable!("`wrap_entry` made this function")
        };
        Self { arguments, shared, index, count, share, mailbox, buffers }
    }
}

/// A pointer among the arguments.
pub(crate) struct BufferArgument {
    /// In bytes, from the start of the arguments.
    pub position: usize,
    /// Where the entry function finds the offset that the host put there.
    pub offset: Place,
}

pub(super) fn wrap_entry(module: &mut Module, is_narrow: bool) -> Vec<BufferArgument> {
    let Module { types, functions, entry, .. } = module;
    let sent = without_pointers(types, entry.arguments);
    let shared = types.intern(Type::Pointer(entry.shared));
    let word = types.intern(Type::Scalar(Scalar::U64));

    let mut locals = Arena::default();
    let parameters = [(Some("arguments"), sent), (None, shared), (None, word), (None, word)]
        .map(|(name, ty)| locals.push(Local { name: name.map(str::to_owned), ty }));
    let share = locals.push(Local { name: None, ty: word });
    let mailbox = locals.push(Local { name: None, ty: types.intern(Type::Pointer(word)) });
    let arguments = locals.push(Local { name: None, ty: entry.arguments });
    let inner = &functions[entry.function];
    let mut wrapper = Function {
        name: entry.name.clone(),
        location: inner.location,
        inlining: Inlining::Always,
        parameters: [&parameters[..], &[share, mailbox]].concat(),
        result: None,
        locals,
        body: Vec::new(),
    };

    let narrow_parts = if is_narrow { &entry.lengths[..] } else { &[] };
    let mut unpacker = Unpacker { types, wrapper: &mut wrapper, slots: Vec::new(), narrow_parts };
    let value = unpacker.unpack(entry.arguments, Place::local(parameters[0]), 0);
    let slots = unpacker.slots;
    let mut values = parameters.map(Expr::local);
    values[0] = Expr::Address(Place::local(arguments));
    if is_narrow {
        values[2..].iter_mut().for_each(narrow);
    }
    wrapper.body.push(Statement::set(arguments, value));
    let call = Inliner::new(&wrapper).expand(&mut wrapper.locals, inner, values.to_vec(), None);
    wrapper.body.extend(call);

    entry.function = functions.push(wrapper);
    entry.arguments = sent;
    slots
}

/// Tells later passes, and the vendor's compiler, what the host has promised of a count.
fn narrow(count: &mut Expr) {
    *count = Expr::Cast(Scalar::U64, Box::new(masked(low(count.take()))));
}

fn low(count: Expr) -> Expr {
    Expr::Cast(Scalar::U32, Box::new(count))
}

fn masked(low: Expr) -> Expr {
    Expr::binary(BinaryOp::And, low, Expr::Literal(Scalar::U32, PrintOptions::MAX_NARROW))
}

/// Drops the mask from the unit's index, once the passes have learnt from it. NVRTC would merge it
/// with the scaling of each address, which otherwise takes one instruction.
pub(super) fn unmask_index(module: &mut Module) {
    let entry = &mut module.functions[module.entry.function];
    let index = low(Expr::local(Launch::of(entry).index));
    let with_mask = masked(index.clone());
    walk_mut(&mut entry.body, &mut |statement| {
        for operand in statement.operands_mut() {
            operand.rewrite(&mut |expr| {
                if *expr == with_mask {
                    *expr = index.clone();
                }
            });
        }
    });
}

fn without_pointers(types: &mut Types, ty: TypeId) -> TypeId {
    match types[ty].clone() {
        Type::Pointer(_) => types.intern(Type::Scalar(Scalar::U64)),
        Type::Struct { fields, .. } if types.pointer_count(ty) > 0 => {
            let send = |field: Field| Field { ty: without_pointers(types, field.ty), ..field };
            let fields = fields.into_iter().map(send).collect();
            types.intern(Type::Struct { name: "Arguments".to_owned(), fields })
        }
        _ => ty,
    }
}

struct Unpacker<'a> {
    types: &'a Types,
    wrapper: &'a mut Function,
    slots: Vec<BufferArgument>,
    narrow_parts: &'a [Vec<Projection>],
}

impl Unpacker<'_> {
    fn unpack(&mut self, ty: TypeId, sent: Place, position: usize) -> Expr {
        let types = self.types;
        match &types[ty] {
            Type::Pointer(_) => {
                let buffer = self.wrapper.locals.push(Local { name: None, ty });
                self.wrapper.parameters.push(buffer);
                self.slots.push(BufferArgument { position, offset: sent });
                Expr::local(buffer)
            }
            Type::Struct { fields, .. } if types.pointer_count(ty) > 0 => {
                let offsets = types.struct_layout(fields).1;
                let values = fields.iter().zip(offsets).enumerate().map(|(index, (field, at))| {
                    self.unpack(field.ty, sent.clone().field(index), position + at)
                });
                Expr::Compose(ty, values.collect())
            }
            _ => {
                let is_narrow = self.narrow_parts.contains(&sent.path);
                let mut value = Expr::Read(sent);
                if is_narrow {
                    narrow(&mut value);
                }
                value
            }
        }
    }
}
