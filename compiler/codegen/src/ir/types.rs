use super::{Arena, Id};
use rustc_hash::FxHashMap;
use std::ops::Index;

pub type TypeId = Id<Type>;

/// `usize` and `isize` are 64 bits wide. A `bool` in memory is one byte, 0 or 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Scalar {
    Bool,
    U8,
    U16,
    U32,
    U64,
    I8,
    I16,
    I32,
    I64,
    F32,
    F64,
}

impl Scalar {
    pub fn size(self) -> usize {
        match self {
            Self::Bool | Self::U8 | Self::I8 => 1,
            Self::U16 | Self::I16 => 2,
            Self::U32 | Self::I32 | Self::F32 => 4,
            Self::U64 | Self::I64 | Self::F64 => 8,
        }
    }

    pub fn is_float(self) -> bool {
        matches!(self, Self::F32 | Self::F64)
    }

    pub fn is_signed(self) -> bool {
        matches!(self, Self::I8 | Self::I16 | Self::I32 | Self::I64)
    }

    pub fn bits(self) -> u32 {
        8 * self.size() as u32
    }

    /// The integer that a literal of this type stands for.
    pub fn value(self, bits: u64) -> i128 {
        let unused = 64 - self.bits();
        if self.is_signed() { ((bits << unused) as i64 >> unused).into() } else { bits.into() }
    }

    /// All of the type's bits set.
    pub fn mask(self) -> u64 {
        u64::MAX >> (64 - 8 * self.size())
    }
}

/// Laid out as C does it, with 8-byte pointers. No type is empty: a struct without fields takes
/// one byte, and an array of length 0 has room for one element.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    Scalar(Scalar),
    Array {
        element: TypeId,
        len: u64,
    },
    /// The name is the one in Rust, such as `Option<f32>` or `&[u8]`, and need not be unique.
    Struct {
        name: String,
        fields: Vec<Field>,
    },
    /// No type reaches itself through a pointer.
    Pointer(TypeId),
    /// What the passes make of a `Pointer`, once they know where it points.
    PointerInto(Space, TypeId),
}

/// A kind of memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Space {
    /// One thread's locals.
    Private,
    Constant,
    /// One block's.
    Shared,
    /// A buffer that the kernel only reads.
    Input,
    /// A buffer that the kernel may write.
    Output,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Field {
    /// Unique in its struct, but not always valid in C: a tuple's are `0`, `1`, …
    pub name: String,
    pub ty: TypeId,
    /// Its least alignment. That of a first field is how a struct gets its `repr(align)`.
    pub align: usize,
}

impl Field {
    pub fn new(name: String, ty: TypeId) -> Self {
        Self { name, ty, align: 1 }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Layout {
    pub size: usize,
    pub align: usize,
}

/// Holds each type once, after the types that it is made of.
#[derive(Clone, Debug, Default)]
pub struct Types {
    arena: Arena<Type>,
    ids: FxHashMap<Type, TypeId>,
    /// The structs through which atomic updates are made.
    pub atomic_views: FxHashMap<TypeId, Sharers>,
}

/// Who updates the cells behind a view at the same time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Sharers {
    /// All items or blocks, whatever phase each is in.
    Launch,
    /// The steps of one phase.
    Phase,
    /// All items or blocks, but only isokern sees in what order, and it hides that.
    Log,
}

impl Types {
    pub fn intern(&mut self, ty: Type) -> TypeId {
        *self.ids.entry(ty).or_insert_with_key(|ty| self.arena.push(ty.clone()))
    }

    /// Changes what a type is, wherever it is used.
    pub fn redefine(&mut self, id: TypeId, ty: Type) {
        self.ids.remove(&self.arena[id]);
        self.ids.insert(ty.clone(), id);
        self.arena[id] = ty;
    }

    /// The fields of a struct. Other types have none.
    pub fn fields(&self, ty: TypeId) -> &[Field] {
        if let Type::Struct { fields, .. } = &self[ty] { fields } else { &[] }
    }

    /// How many pointers a value holds or reaches, counting one element of each array.
    pub fn pointer_count(&self, ty: TypeId) -> usize {
        match &self[ty] {
            Type::Scalar(_) => 0,
            Type::Array { element, .. } => self.pointer_count(*element),
            Type::Struct { fields, .. } => fields.iter().map(|f| self.pointer_count(f.ty)).sum(),
            Type::Pointer(to) | Type::PointerInto(_, to) => 1 + self.pointer_count(*to),
        }
    }

    pub fn layout(&self, ty: TypeId) -> Layout {
        match &self[ty] {
            Type::Scalar(scalar) => Layout { size: scalar.size(), align: scalar.size() },
            Type::Pointer(_) | Type::PointerInto(..) => Layout { size: 8, align: 8 },
            Type::Array { element, len } => {
                let Layout { size, align } = self.layout(*element);
                Layout { size: size * (*len).max(1) as usize, align }
            }
            Type::Struct { fields, .. } => self.struct_layout(fields).0,
        }
    }

    /// The layout of a struct, and the offset of each field.
    pub fn struct_layout(&self, fields: &[Field]) -> (Layout, Vec<usize>) {
        let (mut end, mut align) = (0usize, 1);
        let place = |field: &Field| {
            let layout = self.layout(field.ty);
            let own = layout.align.max(field.align);
            let offset = end.next_multiple_of(own);
            (end, align) = (offset + layout.size, align.max(own));
            offset
        };
        let offsets = fields.iter().map(place).collect();
        (Layout { size: end.max(1).next_multiple_of(align), align }, offsets)
    }
}

impl Index<TypeId> for Types {
    type Output = Type;

    fn index(&self, id: TypeId) -> &Type {
        &self.arena[id]
    }
}
