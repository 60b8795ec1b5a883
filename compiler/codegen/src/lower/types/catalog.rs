use super::name::guess;
use super::{Data, Kind, Ty, User};
use isokern_core::__private::{
    AnyType, Example, Method, Outline, RangeKind, Shape, Sink, Split, Type,
};
use rustc_hash::{FxHashMap, FxHashSet};
use std::alloc::Layout;
use std::any::{TypeId, type_name};
use std::mem::MaybeUninit;
use std::ops::Range;

/// What is known of the types that rustc has named, and of their marked operators.
///
/// Generic code can tell only the identity of a type parameter. Its structure comes from wherever
/// it is concrete, or is learnt from a value that turns out to have it.
pub struct Catalog {
    outlines: FxHashMap<TypeId, Entry>,
    explored: FxHashSet<TypeId>,
    learnt: FxHashMap<TypeId, Ty>,
    /// The types that had to be guessed at, in order, with each guess.
    guesses: Vec<(Type, Ty)>,
    offers: Vec<Method>,
}

struct Entry {
    form: Form,
    parts: Vec<Type>,
    split: Split,
    example: Example,
    layout: Layout,
}

enum Form {
    Complete(Ty),
    Array(u64),
    Reference { mutable: bool, slice: bool },
    Data(Kind),
}

impl Default for Catalog {
    fn default() -> Self {
        let (outlines, explored, learnt) = Default::default();
        let mut catalog =
            Self { outlines, explored, learnt, guesses: Vec::new(), offers: Vec::new() };
        catalog.mention(Type::full::<((u8, u16, u32, u64, usize), (i8, i16, i32, i64, isize))>());
        catalog.mention(Type::full::<(f32, f64, bool, ())>());
        catalog
    }
}

impl Catalog {
    /// Fails, with the reason, for a type that contains itself.
    pub fn resolve(&mut self, ty: Type) -> Result<Ty, String> {
        let mut guesses = Vec::new();
        let resolved = self.build(ty, &mut Vec::new(), &mut guesses);
        self.guesses.append(&mut guesses);
        resolved
    }

    fn build(
        &self,
        ty: Type,
        outer: &mut Vec<TypeId>,
        guesses: &mut Vec<(Type, Ty)>,
    ) -> Result<Ty, String> {
        let Some(entry) = self.outlines.get(&ty.id) else {
            let guess = self.learnt.get(&ty.id).cloned().unwrap_or_else(|| guess(ty.name));
            guesses.push((ty, guess.clone()));
            return Ok(guess);
        };
        if outer.contains(&ty.id) {
            return Err(format!("`{}` refers to itself; link such values by index", ty.name));
        }
        outer.push(ty.id);
        let parts = entry.parts.iter().map(|&part| self.build(part, outer, guesses));
        let mut parts = parts.collect::<Result<Vec<_>, _>>()?;
        outer.pop();
        Ok(match &entry.form {
            Form::Complete(ty) => ty.clone(),
            Form::Array(len) => Ty::Array(parts.remove(0).into(), *len),
            Form::Reference { mutable, slice: false } => parts[0].reference(*mutable),
            Form::Reference { mutable, slice: true } => parts[0].slice().reference(*mutable),
            Form::Data(kind) => {
                if let Kind::Range(range @ (RangeKind::HalfOpen | RangeKind::Inclusive)) = kind {
                    parts.push(parts[0].clone());
                    parts.extend((*range == RangeKind::Inclusive).then_some(Ty::BOOL));
                }
                Ty::data(kind.clone(), parts)
            }
        })
    }

    /// Notes that a value of the type `named` has turned out to be a `ty`.
    pub fn learn(&mut self, named: Type, ty: &Ty) {
        let Some(entry) = self.outlines.get(&named.id) else {
            let merged = self.learnt.get(&named.id).and_then(|known| known.merge(ty));
            // Each string is a type of its own here, so one says nothing of the next. Nor does one
            // use of a stand-in for a type parameter.
            let varies = matches!(ty.peeled(), Ty::Text(_))
                || named.name.contains(type_name::<AnyType>())
                || named.name.contains("fn(")
                || self.holds_closure_of_generic_override(ty);
            if !varies && *ty != Ty::Unknown {
                self.learnt.insert(named.id, merged.unwrap_or_else(|| ty.clone()));
            }
            return;
        };
        let found = match (&entry.form, ty) {
            (Form::Array(_), Ty::Array(element, _)) => vec![(**element).clone()],
            (Form::Reference { slice, .. }, Ty::Reference { target, .. }) => {
                (if *slice { target.element() } else { Some(&**target) })
                    .into_iter()
                    .cloned()
                    .collect()
            }
            (Form::Data(kind), Ty::Data(data)) if *kind == data.kind => data.fields.clone(),
            _ => Vec::new(),
        };
        for (part, ty) in entry.parts.clone().into_iter().zip(found) {
            self.learn(part, &ty);
        }
    }

    /// Such a closure has one name, whatever it captures in place of the stand-ins.
    fn holds_closure_of_generic_override(&self, ty: &Ty) -> bool {
        let is_generic = |id| self.offers.iter().any(|it| it.is_generic && it.function.id == id);
        holds_closure(ty, &is_generic)
    }

    /// An exported function has a description of its own, so its closures are other types here than
    /// when another function calls it.
    pub fn forget_closures(&mut self) {
        self.learnt.retain(|_, ty| !holds_closure(ty, &|_| true));
    }

    /// Marks the start of an attempt to lower a function.
    pub fn guess_count(&self) -> usize {
        self.guesses.len()
    }

    /// Ends that attempt, and tells whether any of its guesses could now be bettered.
    pub fn has_learnt_since(&mut self, mark: usize) -> bool {
        let guesses = self.guesses.split_off(mark);
        guesses.into_iter().any(|(ty, guess)| {
            self.build(ty, &mut Vec::new(), &mut Vec::new()).is_ok_and(|now| now != guess)
        })
    }

    /// How to take a value of the type apart, and the types of its parts.
    pub fn split(&self, ty: Type) -> Option<(Split, Vec<Type>)> {
        self.outlines.get(&ty.id).map(|entry| (entry.split, entry.parts.clone()))
    }

    /// Shows `inspect` some value of a variant, if one can be made.
    pub fn with_example<T>(
        &self,
        ty: Type,
        variant: usize,
        inspect: impl FnOnce(*const ()) -> T,
    ) -> Option<T> {
        let mut memory = Vec::new();
        self.example(ty.id, variant..variant + 1, &mut memory).map(|address| inspect(address))
    }

    /// The first of some variants that has one. It ends, since no resolved type contains itself.
    fn example(
        &self,
        id: TypeId,
        mut variants: Range<usize>,
        memory: &mut Vec<Vec<MaybeUninit<u8>>>,
    ) -> Option<*mut ()> {
        let Entry { example, layout, .. } = self.outlines.get(&id)?;
        memory.push(vec![MaybeUninit::uninit(); layout.size() + layout.align()]);
        let start = memory.last_mut()?.as_mut_ptr();
        let address = start.wrapping_add(start.addr().wrapping_neg() % layout.align()).cast();
        let mut part = |id| self.example(id, 0..self.variant_count(id), memory);
        // SAFETY: `address` is aligned, and has room for the type.
        variants.any(|variant| unsafe { example(variant, &mut part, address) }).then_some(address)
    }

    fn variant_count(&self, id: TypeId) -> usize {
        match self.outlines.get(&id).map(|entry| &entry.form) {
            Some(Form::Data(kind)) => {
                Data { kind: kind.clone(), fields: Vec::new() }.variants().len()
            }
            _ => 1,
        }
    }

    /// The marked `impl`s of `core`'s traits that have a method of this name.
    pub fn offers(&self, name: &str) -> Vec<Method> {
        self.offers.iter().filter(|method| method.name == name).copied().collect()
    }
}

/// Whether there is one whose function passes the test.
fn holds_closure(ty: &Ty, test: &impl Fn(TypeId) -> bool) -> bool {
    let ty = ty.peeled();
    matches!(ty, Ty::Closure(closure) if test(closure.source))
        || ty.element().into_iter().chain(&ty.fields()).any(|part| holds_closure(part, test))
}

impl Sink for Catalog {
    fn mention(&mut self, ty: Type) {
        if let Some(outline) = ty.outline.filter(|_| !self.outlines.contains_key(&ty.id)) {
            outline(self);
        }
        if let Some(parts) = ty.parts.filter(|_| self.explored.insert(ty.id)) {
            parts(self);
        }
    }

    fn outline(&mut self, outline: &Outline<'_>) {
        let Outline { ty: Type { id, name, .. }, split, example, layout, .. } = *outline;
        let form = match outline.shape {
            Shape::Primitive(primitive) => Form::Complete(Ty::Primitive(primitive)),
            Shape::Array(len) => Form::Array(len as u64),
            Shape::Reference { mutable } => Form::Reference { mutable, slice: false },
            Shape::Slice { mutable } => Form::Reference { mutable, slice: true },
            Shape::Tuple => Form::Data(Kind::Tuple),
            Shape::Option => Form::Data(Kind::Option),
            Shape::Result => Form::Data(Kind::Result),
            Shape::Ordering => Form::Data(Kind::Ordering),
            Shape::Range(kind) => Form::Data(Kind::Range(kind)),
            Shape::Data { is_specialized, tag, align, variants, derived } => {
                let (derived, host_methods) = (*derived, outline.host_methods.into());
                let private_fields = outline.private_fields.into();
                let user = User {
                    id,
                    name,
                    is_specialized,
                    tag,
                    align,
                    variants,
                    derived,
                    host_methods,
                    private_fields,
                };
                Form::Data(Kind::User(user))
            }
        };
        self.outlines
            .insert(id, Entry { form, parts: outline.parts.to_vec(), split, example, layout });
        outline.parts.iter().for_each(|&part| self.mention(part));
    }

    fn offer(&mut self, method: Method) {
        if !self.offers.iter().any(|known| known.function.id == method.function.id) {
            self.offers.push(method);
        }
    }
}
