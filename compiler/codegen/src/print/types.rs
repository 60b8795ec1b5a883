//! An array is printed inside a struct, so that it is a value in C as it is in Rust.

use super::file::{File, Struct};
use super::namer::Namer;
use super::text::Text;
use crate::ir::{Field, Layout, Scalar, Space, Type, TypeId};

/// The one member of an array's struct.
pub(super) const ELEMENTS: &str = "at";

/// What follows a member's name. Every dialect has this spelling.
pub(super) fn alignment(field: &Field) -> String {
    match field.align {
        1 => String::new(),
        bytes => format!(" __attribute__((aligned({bytes})))"),
    }
}

impl File<'_> {
    pub fn scalar(&mut self, scalar: Scalar) -> &'static str {
        self.uses_f64 |= scalar == Scalar::F64;
        match scalar {
            Scalar::Bool => "b8",
            Scalar::U8 => "u8",
            Scalar::U16 => "u16",
            Scalar::U32 => "u32",
            Scalar::U64 => "u64",
            Scalar::I8 => "i8",
            Scalar::I16 => "i16",
            Scalar::I32 => "i32",
            Scalar::I64 => "i64",
            Scalar::F32 => "f32",
            Scalar::F64 => "f64",
        }
    }

    pub fn ty(&mut self, ty: TypeId) -> String {
        match self.module.types[ty] {
            Type::Scalar(scalar) => self.scalar(scalar).to_owned(),
            Type::PointerInto(space, pointee) => self.pointer(space, pointee),
            Type::Pointer(_) => unreachable!("the passes give every pointer a space"),
            Type::Array { .. } | Type::Struct { .. } => self.definition(ty).name.clone(),
        }
    }

    pub fn pointer(&mut self, space: Space, pointee: TypeId) -> String {
        let (qualifier, pointee) = ((self.dialect.qualifier)(space), self.ty(pointee));
        if pointee.ends_with('*') && !qualifier.is_empty() {
            format!("{pointee} {qualifier}*")
        } else {
            format!("{qualifier}{pointee}*")
        }
    }

    pub fn definition(&mut self, ty: TypeId) -> &mut Struct {
        if !self.structs.contains_key(&ty) {
            let definition = self.define(ty);
            self.structs.insert(ty, definition);
        }
        self.structs.get_mut(&ty).expect("it is defined by now")
    }

    fn define(&mut self, ty: TypeId) -> Struct {
        let (mut members, mut fields) = (Vec::new(), Vec::new());
        let name = match &self.module.types[ty] {
            Type::Array { element, len } => {
                let element = self.ty(*element);
                members.push(format!("{element} {ELEMENTS}[{}];", len.max(&1)));
                &format!("Array {} {len}", element.trim_end_matches("_t"))
            }
            Type::Struct { name, fields: declared } => {
                let mut namer = Namer::default();
                for field in declared {
                    let name = namer.variable(&field.name);
                    members.push(format!("{} {name}{};", self.ty(field.ty), alignment(field)));
                    fields.push(name);
                }
                name
            }
            other => unreachable!("{other:?} needs no definition"),
        };
        if members.is_empty() {
            members.push("u8 unused;".to_owned());
        }

        let name = self.namer.ty(name);
        if members.len() <= 2 {
            self.types.add(format!("typedef struct {{ {} }} {name};", members.join(" ")));
        } else {
            self.types.add("typedef struct {");
            self.types.indented(Text::of(members.join("\n")));
            self.types.add(format!("}} {name};"));
        }
        Struct { name, fields, layout_is_asserted: false }
    }

    /// Makes the vendor's compiler confirm the layout of a type that the host also sees.
    pub fn assert_layout(&mut self, ty: TypeId) {
        let types = &self.module.types;
        let parts = match &types[ty] {
            Type::Array { element, .. } => vec![*element],
            Type::Struct { fields, .. } => fields.iter().map(|field| field.ty).collect(),
            Type::Scalar(_) | Type::Pointer(_) | Type::PointerInto(..) => return,
        };
        let definition = self.definition(ty);
        if !std::mem::replace(&mut definition.layout_is_asserted, true) {
            let (name, Layout { size, align }) = (definition.name.clone(), types.layout(ty));
            parts.into_iter().for_each(|part| self.assert_layout(part));
            self.types.add(format!("ASSERT_LAYOUT({name}, {size}, {align});"));
        }
    }

    /// The initialiser of a struct or an array. Without parts, it is all zeros.
    pub fn braces(&self, ty: TypeId, parts: &[String]) -> String {
        match (parts, &self.module.types[ty]) {
            ([], _) => if self.dialect.is_cpp { "{}" } else { "{0}" }.to_owned(),
            (_, Type::Array { .. }) => format!("{{{{{}}}}}", parts.join(", ")),
            _ => format!("{{{}}}", parts.join(", ")),
        }
    }
}
