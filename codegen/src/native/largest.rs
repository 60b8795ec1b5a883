use isokern_core::__private::{
    Fact, Function, KernelDescription, Method, Outline, Shape, Sink, Type,
};
use std::any::TypeId;
use std::collections::{HashMap, HashSet};

/// What a scalar, a reference or a type without an outline counts as.
const WORD: usize = size_of::<u64>();

/// About the size, in bytes, of the largest type that a kernel mentions.
///
/// It reads no syntax tree and no constant, so it is far quicker than lowering.
pub fn largest_value(kernel: &KernelDescription) -> usize {
    let mut survey = Survey { pending: vec![kernel.entry], ..Survey::default() };
    survey.mention(kernel.bound);
    survey.mention(kernel.shared);
    let mut seen = HashSet::new();
    while let Some(function) = survey.pending.pop() {
        if seen.insert(function.id) {
            ((function.describe)().facts)(&mut |fact| survey.learn(fact));
        }
    }
    let mut sizes = HashMap::new();
    survey.outlines.keys().map(|&id| survey.size(id, &mut sizes)).max().unwrap_or(0)
}

#[derive(Default)]
struct Survey {
    pending: Vec<Function>,
    /// The parts that each type holds, and how many times over.
    outlines: HashMap<TypeId, (Vec<TypeId>, usize)>,
    explored: HashSet<TypeId>,
}

impl Survey {
    fn learn(&mut self, fact: Fact) {
        match fact {
            Fact::Type(ty) | Fact::Constant { ty, .. } => self.mention(ty),
            Fact::Call { callee, result, .. } => {
                self.pending.push(callee);
                self.mention(result);
            }
            Fact::Answer(_) => {}
            Fact::Offers(offer) => offer.into_iter().for_each(|offer| offer(self)),
        }
    }

    fn size(&self, id: TypeId, known: &mut HashMap<TypeId, usize>) -> usize {
        if let Some(&size) = known.get(&id) {
            return size;
        }
        let Some((parts, times)) = self.outlines.get(&id) else { return WORD };
        let once = parts.iter().map(|&part| self.size(part, known)).fold(0, usize::saturating_add);
        let size = once.saturating_mul(*times).max(WORD);
        known.insert(id, size);
        size
    }
}

impl Sink for Survey {
    fn mention(&mut self, ty: Type) {
        if let Some(outline) = ty.outline.filter(|_| !self.outlines.contains_key(&ty.id)) {
            outline(self);
        }
        if let Some(parts) = ty.parts.filter(|_| self.explored.insert(ty.id)) {
            parts(self);
        }
    }

    fn outline(&mut self, outline: &Outline<'_>) {
        let (held, times) = match outline.shape {
            Shape::Array(len) => (outline.parts, len),
            Shape::Reference { .. } | Shape::Slice { .. } => (&[][..], 1),
            _ => (outline.parts, 1),
        };
        self.outlines.insert(outline.ty.id, (held.iter().map(|part| part.id).collect(), times));
        outline.parts.iter().for_each(|&part| self.mention(part));
    }

    fn offer(&mut self, Method { function, .. }: Method) {
        self.pending.push(function);
    }
}
