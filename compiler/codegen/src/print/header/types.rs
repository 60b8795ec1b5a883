//! The types that C++ code names.

use crate::export::{PublicType, Shape};
use crate::ir::{Layout, Scalar, Type};
use crate::print::file::{File, Struct};
use crate::print::namer::{Namer, capitalised};
use crate::print::text::{Text, comment};
use crate::print::types::{ELEMENTS, alignment};
use std::collections::HashSet;

const SLICE: &str = "\
// Rust's &[T] is a Slice<const T>, and &mut [T] a Slice<T>.
template <class T> struct Slice { T* ptr; unsigned long len; };";

/// Tests bits, which no flag lets a compiler assume away.
const CANONICALISE_FLOATS: &str = "\
// Gives every NaN the one pattern that isokern's buffers have. Results have it already.
ISOKERN_FUNCTION void canonicalise(float& x) {
    if ((detail::rs_to_bits(x) << 1) > 0xff000000u) x = detail::rs_to_f32(0x7fc00000u);
}
ISOKERN_FUNCTION void canonicalise(double& x) {
    if ((detail::rs_to_bits(x) << 1) > 0xffe0000000000000ul) x = detail::rs_to_f64(0x7ff8000000000000ul);
}";

pub(super) struct Types<'a> {
    pub namespace: &'a str,
    pub public: &'a [PublicType],
    pub names: Vec<String>,
}

impl Types<'_> {
    /// The type in C++, where a reference is a pointer.
    pub fn spell(&self, file: &File<'_>, shape: &Shape) -> String {
        let constant = |mutable: &bool| if *mutable { "" } else { "const " };
        match shape {
            Shape::Scalar(ty) => match file.module.types[*ty] {
                Type::Scalar(scalar) => spell_scalar(scalar).to_owned(),
                ref other => unreachable!("{other:?} is no scalar"),
            },
            Shape::Plain(index) | Shape::Views(index) => self.names[*index].clone(),
            Shape::Reference { mutable, target } => {
                format!("{}{}*", constant(mutable), self.spell(file, target))
            }
            Shape::Slice { mutable, element } => {
                format!("Slice<{}{}>", constant(mutable), self.spell(file, element))
            }
        }
    }

    /// Also tells the file to print its functions with these types.
    pub fn define(&self, file: &mut File<'_>) -> Text {
        let mut text = Text::of(SLICE);
        for (public, name) in self.public.iter().zip(&self.names) {
            let is_plain = public.parts.iter().all(Shape::is_plain);
            // The IR does not tell `usize` from `u64`.
            if let Some(same) = file.structs.get(&public.ty).filter(|_| is_plain) {
                text.paragraph(Text::of(format!("using {name} = {};", same.name)));
                continue;
            }
            let fields = field_names(file, public);
            text.paragraph(self.definition(file, public, name, &fields));
            if is_plain {
                let definition = Struct { name: name.clone(), fields, layout_is_asserted: true };
                file.structs.insert(public.ty, definition);
            }
        }
        text
    }

    fn definition(
        &self,
        file: &mut File<'_>,
        public: &PublicType,
        name: &str,
        fields: &[String],
    ) -> Text {
        let (types, mut members) = (&file.module.types, Text::default());
        if let Type::Array { len, .. } = types[public.ty] {
            let element = self.spell(file, &public.parts[0]);
            members.add(format!(
                "{element} {ELEMENTS}[{}];\n\
                 ISOKERN_METHOD {element}& operator[](unsigned long i) {{ return {ELEMENTS}[i]; }}\n\
                 ISOKERN_METHOD const {element}& operator[](unsigned long i) const {{ return {ELEMENTS}[i]; }}",
                len.max(1)
            ));
        } else if fields.is_empty() {
            members.add("unsigned char unused;");
        }
        let aligned = types.fields(public.ty).iter().map(alignment);
        for ((field, shape), aligned) in fields.iter().zip(&public.parts).zip(aligned) {
            members.add(format!("{} {field}{aligned};", self.member_type(file, public, shape)));
        }
        members.append(variants(file, public, name));

        let mut text = Text::of(comment(&public.rust_name));
        text.add(format!("struct {name} {{"));
        text.indented(members);
        text.add("};");
        let Layout { size, align } = types.layout(public.ty);
        let claim = |test: String| format!("static_assert({test}, \"the layout of {name}\");");
        text.add(claim(format!("sizeof({name}) == {size} && alignof({name}) == {align}")));
        // NVRTC has no `offsetof`. The fields are those that the host's compiler checks.
        text.add("#ifndef __CUDACC_RTC__");
        for (field, offset) in fields.iter().zip(types.struct_layout(types.fields(public.ty)).1) {
            text.add(claim(format!("__builtin_offsetof({name}, {field}) == {offset}")));
        }
        text.add("#endif");
        text
    }

    /// A variant may have the name of its field's type, and would hide it.
    fn member_type(&self, file: &File<'_>, owner: &PublicType, shape: &Shape) -> String {
        let spelled = self.spell(file, shape);
        if owner.variants.is_empty() {
            return spelled;
        }
        let qualify = |word: &str| match word.starts_with(char::is_uppercase) {
            true => format!("::{}::{word}", self.namespace),
            false => word.to_owned(),
        };
        spelled.split_inclusive(['<', ' ']).map(qualify).collect()
    }

    pub fn holds_floats(&self, file: &File<'_>, shape: &Shape) -> bool {
        match *shape {
            Shape::Scalar(ty) => matches!(file.module.types[ty], Type::Scalar(it) if it.is_float()),
            Shape::Plain(index) => {
                self.public[index].parts.iter().any(|part| self.holds_floats(file, part))
            }
            Shape::Views(_) | Shape::Reference { .. } | Shape::Slice { .. } => false,
        }
    }

    pub fn canonicalisers(&self, file: &File<'_>) -> Text {
        let (mut text, mut done) = (Text::of(CANONICALISE_FLOATS), HashSet::new());
        for (index, public) in self.public.iter().enumerate() {
            let is_plain = public.parts.iter().all(Shape::is_plain);
            if !is_plain
                || !self.holds_floats(file, &Shape::Plain(index))
                || !done.insert(public.ty)
            {
                continue;
            }
            let mut body = Text::default();
            if matches!(file.module.types[public.ty], Type::Array { .. }) {
                body.add(format!("for (auto& element : x.{ELEMENTS}) canonicalise(element);"));
            }
            for (field, part) in field_names(file, public).iter().zip(&public.parts) {
                if self.holds_floats(file, part) {
                    body.add(format!("canonicalise(x.{field});"));
                }
            }
            text.block(
                &format!("ISOKERN_FUNCTION void canonicalise({}& x)", self.names[index]),
                body,
            );
        }
        text
    }
}

pub(super) fn field_names(file: &File<'_>, public: &PublicType) -> Vec<String> {
    let mut namer = Namer::default();
    file.module.types.fields(public.ty).iter().map(|field| namer.variable(&field.name)).collect()
}

/// The values of an enum's tag.
fn variants(file: &mut File<'_>, public: &PublicType, owner: &str) -> Text {
    let types = &file.module.types;
    let tag = types.fields(public.ty).first().filter(|_| !public.variants.is_empty());
    let Some(&Type::Scalar(tag)) = tag.map(|tag| &types[tag.ty]) else { return Text::default() };
    let mut taken = HashSet::from([owner.to_owned()]);
    let values = public.variants.iter().map(|&(name, discriminant)| {
        let mut name = capitalised(name, "Variant");
        while !taken.insert(name.clone()) {
            name.push('_');
        }
        format!("{name} = {}", file.literal(tag, discriminant as u64 & tag.mask()))
    });
    let values = values.collect::<Vec<_>>().join(", ");
    Text::of(format!("enum : {} {{ {values} }};", spell_scalar(tag)))
}

/// The types behind `<cstdint>`'s names on 64-bit Linux, which run-time compilers lack.
fn spell_scalar(scalar: Scalar) -> &'static str {
    match scalar {
        Scalar::Bool => "bool",
        Scalar::U8 => "unsigned char",
        Scalar::U16 => "unsigned short",
        Scalar::U32 => "unsigned",
        Scalar::U64 => "unsigned long",
        Scalar::I8 => "signed char",
        Scalar::I16 => "short",
        Scalar::I32 => "int",
        Scalar::I64 => "long",
        Scalar::F32 => "float",
        Scalar::F64 => "double",
    }
}
