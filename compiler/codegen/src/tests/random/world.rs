use crate::ir::{Field, Scalar, Type, TypeId, Types};
use fastrand::Rng;

/// How many items or blocks a launch has.
pub const UNITS: usize = 12;
/// The length of each array that a phase works on.
pub const LANES: u64 = 8;

pub const SCALARS: [Scalar; 11] = {
    use Scalar::*;
    [U8, F64, Bool, U64, I16, U32, I8, F32, U16, I64, I32]
};

/// The types that every random kernel uses.
pub struct World {
    pub types: Types,
    pub index: TypeId,
    /// Never written through a pointer, so that it may lie in a constant or an input.
    pub cell: TypeId,
    pub table: TypeId,
    pub lanes: TypeId,
    pub option: TypeId,
    /// One of each scalar, and of each other type that a pointer may point to.
    pub record: TypeId,
    pub record_pointer: TypeId,
    /// Holds pointers.
    pub holder: TypeId,
    pub holder_pointer: TypeId,
    /// A record and two arrays.
    pub state: TypeId,
    pub arguments: TypeId,
    /// The types of locals.
    pub all: Vec<TypeId>,
}

impl World {
    pub fn new() -> Self {
        let mut types = Types::default();
        let scalars = SCALARS.map(|scalar| types.intern(Type::Scalar(scalar)));
        let [byte, _, _, index, _, word, ..] = scalars;
        let cell = record(&mut types, "Cell<u32>", &[byte, index]);
        let option = record(&mut types, "Option<u32>", &[byte, word]);
        let empty = record(&mut types, "()", &[]);
        let [table, lanes, few] = [(cell, 4), (word, LANES), (word, 4)]
            .map(|(element, len)| types.intern(Type::Array { element, len }));
        let nested = record(&mut types, "(Option<u32>, (), u64)", &[option, empty, index]);
        let whole = record(&mut types, "FILE", &[&scalars[..], &[cell, option, few]].concat());
        let state = record(&mut types, "Parameters", &[whole, lanes, lanes]);

        let pointers = [word, cell, option, whole].map(|to| types.intern(Type::Pointer(to)));
        let holder = record(&mut types, "&[u32]", &[pointers[0], index, pointers[1]]);
        let [holder_pointer, states] = [holder, state].map(|to| types.intern(Type::Pointer(to)));
        let arguments = record(&mut types, "Arguments", &[states, pointers[1]]);

        let others = [index, index, word, cell, option, few, nested, holder, holder_pointer];
        let all = [&scalars[..], &pointers, &others].concat();
        let record_pointer = pointers[3];
        Self {
            types,
            index,
            cell,
            table,
            lanes,
            option,
            record: whole,
            record_pointer,
            holder,
            holder_pointer,
            state,
            arguments,
            all,
        }
    }

    pub fn pointer(&mut self, to: TypeId) -> TypeId {
        self.types.intern(Type::Pointer(to))
    }

    pub fn scalar(&mut self, scalar: Scalar) -> TypeId {
        self.types.intern(Type::Scalar(scalar))
    }
}

pub fn record(types: &mut Types, name: &str, fields: &[TypeId]) -> TypeId {
    let field = |(index, &ty): (usize, _)| {
        let name = ["local", "0", "X", "x"].get(index).map_or(index.to_string(), |n| n.to_string());
        Field::new(name, ty)
    };
    types.intern(Type::Struct {
        name: name.into(),
        fields: fields.iter().enumerate().map(field).collect(),
    })
}

/// The bits of a scalar, often small or at an edge of its type.
pub fn interesting(rng: &mut Rng, scalar: Scalar) -> u64 {
    let float = |value: f64| match scalar {
        Scalar::F32 => (value as f32).to_bits().into(),
        _ => value.to_bits(),
    };
    let power = 1_u64 << rng.u32(..scalar.bits());
    let bits = match (rng.u32(..8), scalar.is_float()) {
        _ if scalar == Scalar::Bool => rng.u64(..2),
        (0, _) => rng.u64(..),
        (1, _) => {
            rng.choice([power, power - 1, !0, scalar.mask() / 2, scalar.mask() / 2 + 1]).unwrap()
        }
        (2, false) => rng.i64(-4..0) as u64,
        (_, false) => rng.u64(..9),
        (2, true) => float(rng.choice([f64::INFINITY, f64::NEG_INFINITY, f64::NAN, -0.0]).unwrap()),
        (3, true) => {
            float(rng.choice([1.0, -1.0]).unwrap() * (2.0 * power as f64 - rng.u8(..2) as f64))
        }
        (4, true) => float(rng.f64() * 600.0 - 300.0),
        (_, true) => float(f64::from(rng.i32(-12..12)) / 4.0),
    };
    bits & scalar.mask()
}
