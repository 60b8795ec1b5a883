use super::{Data, Kind, Ty};
use crate::ir::{self, Field, Scalar, Sharers};
use crate::lower::library::state_names;
use isokern_core::__private::{Primitive, Unordered};
use isokern_core::{AtomicInteger, Atomics, BlockAtomics};
use rustc_hash::FxHashMap;
use std::any::TypeId;

/// The form that each type has in the IR.
#[derive(Default)]
pub struct IrTypes {
    pub table: ir::Types,
    lowered: FxHashMap<Ty, ir::TypeId>,
}

impl IrTypes {
    pub fn lower(&mut self, ty: &Ty) -> ir::TypeId {
        if let Some(&id) = self.lowered.get(ty) {
            return id;
        }
        let lowered = match ty {
            Ty::Primitive(primitive) => ir::Type::Scalar(scalar(*primitive)),
            Ty::Array(element, len) => ir::Type::Array { element: self.lower(element), len: *len },
            // A slice's place is that of its first element.
            Ty::Slice(element) => return self.lower(element),
            Ty::Reference { target, .. } if matches!(**target, Ty::Slice(_)) => {
                let element = target.element().unwrap_or(target);
                self.structure(
                    ty,
                    [("ptr".into(), element.reference(false)), ("len".into(), Ty::USIZE)],
                )
            }
            Ty::Reference { target, .. } => ir::Type::Pointer(self.lower(target)),
            Ty::Data(data) => {
                let tag = data.tag().map(|tag| ("tag".into(), Ty::Primitive(tag)));
                self.structure(
                    ty,
                    tag.into_iter().chain(field_names(data).into_iter().zip(ty.fields())),
                )
            }
            Ty::Closure(closure) => self
                .structure(ty, closure.captures.iter().map(|it| (it.name.clone(), it.ty.clone()))),
            Ty::Iterator(adaptor, _) => self.structure(
                ty,
                state_names(*adaptor).iter().map(|&name| name.into()).zip(ty.fields()),
            ),
            Ty::Unknown | Ty::Function(_) | Ty::Text(_) => return self.lower(&Ty::unit()),
        };
        let id = self.table.intern(lowered);
        self.table.atomic_views.extend(sharers(ty).map(|sharers| (id, sharers)));
        self.lowered.insert(ty.clone(), id);
        id
    }

    fn structure(&mut self, ty: &Ty, named: impl IntoIterator<Item = (String, Ty)>) -> ir::Type {
        let mut fields: Vec<Field> = Vec::new();
        for (mut name, ty) in named {
            while fields.iter().any(|field| field.name == name) {
                name.push('_');
            }
            fields.push(Field::new(name, self.lower(&ty)));
        }
        if let Some(Data { kind: Kind::User(user), .. }) = ty.as_data().map(|data| &**data)
            && let Some(first) = fields.first_mut()
        {
            first.align = user.align;
        }
        ir::Type::Struct { name: ty.to_string(), fields }
    }
}

fn sharers(ty: &Ty) -> Option<Sharers> {
    fn views<T: AtomicInteger>() -> [(TypeId, Sharers); 3] {
        [
            (TypeId::of::<Atomics<'_, T>>(), Sharers::Launch),
            (TypeId::of::<BlockAtomics<'_, T>>(), Sharers::Phase),
            (TypeId::of::<Unordered<'_, T>>(), Sharers::Log),
        ]
    }
    let Kind::User(user) = &ty.as_data()?.kind else { return None };
    let all = [views::<u32>(), views::<i32>(), views::<u64>(), views::<i64>()];
    all.as_flattened().iter().find(|(id, _)| *id == user.id).map(|&(_, sharers)| sharers)
}

pub fn scalar(primitive: Primitive) -> Scalar {
    match primitive {
        Primitive::Bool => Scalar::Bool,
        Primitive::U8 => Scalar::U8,
        Primitive::U16 => Scalar::U16,
        Primitive::U32 => Scalar::U32,
        Primitive::U64 | Primitive::Usize => Scalar::U64,
        Primitive::I8 => Scalar::I8,
        Primitive::I16 => Scalar::I16,
        Primitive::I32 => Scalar::I32,
        Primitive::I64 | Primitive::Isize => Scalar::I64,
        Primitive::F32 => Scalar::F32,
        Primitive::F64 => Scalar::F64,
    }
}

fn field_names(data: &Data) -> Vec<String> {
    if data.kind == Kind::Tuple {
        return (0..data.fields.len()).map(|index| index.to_string()).collect();
    }
    let mut names = Vec::new();
    for variant in data.variants() {
        names.extend(variant.fields.iter().map(|&field| match (data.tag(), variant.fields) {
            (None, _) => field.into(),
            (Some(_), ["0"]) => variant.name.into(),
            (Some(_), _) => format!("{}_{field}", variant.name),
        }));
    }
    names
}
