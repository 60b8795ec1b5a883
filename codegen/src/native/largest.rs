use isokern_core::__private::{Fact, Function, KernelDescription, Method, Outline, Sink, Type};
use std::any::TypeId;
use std::collections::HashSet;

/// The size, in bytes, of the largest type that a kernel mentions.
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
    survey.largest
}

#[derive(Default)]
struct Survey {
    pending: Vec<Function>,
    largest: usize,
    outlined: HashSet<TypeId>,
    explored: HashSet<TypeId>,
}

impl Survey {
    fn learn(&mut self, fact: Fact) {
        match fact {
            Fact::Type(ty) | Fact::Constant { ty, .. } | Fact::Variant { ty, .. } => {
                self.mention(ty)
            }
            Fact::Call { callee, result, .. } => {
                self.pending.push(callee);
                self.mention(result);
            }
            Fact::Answer(_) | Fact::Variable => {}
            Fact::Offers(offer) => offer.into_iter().for_each(|offer| offer(self)),
        }
    }
}

impl Sink for Survey {
    fn mention(&mut self, ty: Type) {
        if let Some(outline) = ty.outline.filter(|_| self.outlined.insert(ty.id)) {
            outline(self);
        }
        if let Some(parts) = ty.parts.filter(|_| self.explored.insert(ty.id)) {
            parts(self);
        }
    }

    fn outline(&mut self, outline: &Outline<'_>) {
        self.largest = self.largest.max(outline.layout.size());
        outline.parts.iter().for_each(|&part| self.mention(part));
    }

    fn offer(&mut self, Method { function, .. }: Method) {
        self.pending.push(function);
    }
}
